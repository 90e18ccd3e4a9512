/* PlayStation memory cards: a directory block, then fifteen blocks for saves. A file holds a whole card, bare
 * or behind a DexDrive's header, or else one save behind its frame of the directory. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

enum { CARD_BLOCKS = 16, CARD_BLOCK_SIZE = 0x2000, CARD_NAME_LENGTH = 20 };

typedef struct {
    int block;
    char name[CARD_NAME_LENGTH + 1]; /* such as BASCUS-94254PRO-00 */
    size_t offset;                   /* of its first block, in the file */
} CardSave;

/* A zeroed card is no card. */
typedef struct {
    Buffer file;
    ARRAY(CardSave) saves; /* those not deleted, by block */
} Card;

/* Both take a file with its wrappers off. The second copies it, and leaves no card if it fails. */
bool card_recognise(Bytes file);
bool card_parse(Bytes file, Card *card, Error *error);
void card_free(Card *card);

/* The save that starts in a block, or NULL. */
const CardSave *card_save(const Card *card, int64_t block);

static inline Bytes card_block(const Card *card, const CardSave *save)
{
    return bytes_slice(buffer_bytes(&card->file), save->offset, CARD_BLOCK_SIZE);
}
