/* PlayStation memory cards: a directory block, then fifteen blocks for saves. A file holds a whole card, bare
 * or behind the header of a DexDrive, a PSP or VGS, or else one save behind its frame of the directory. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

enum { CARD_BLOCKS = 16, CARD_BLOCK_SIZE = 0x2000, CARD_NAME_LENGTH = 20 };

typedef struct {
    int block;
    char name[CARD_NAME_LENGTH + 1]; /* such as BASCUS-94254PRO-00 */
    size_t offset;                   /* of its first block, in the file */
    const char *problem;             /* why that block cannot be read, or NULL */
} CardSave;

/* A zeroed card is no card. */
typedef struct {
    Buffer file;
    bool cut_short;        /* the file ended before some block that is in use */
    ARRAY(CardSave) saves; /* those not deleted, by block */
} Card;

/* The second copies the file, and leaves no card if it fails. */
bool card_recognise(Bytes file);
bool card_parse(Bytes file, Card *card, Error *error);
void card_free(Card *card);

/* The save that starts in a block, or NULL. */
const CardSave *card_save(const Card *card, int64_t block);

/* Appends the card in the format that the extension of `path` names, or in its own if that names none.
 * A PSP's is signed, so it becomes a bare one. `block` takes the place of the save's, and is the only one in
 * a .mcs. */
bool card_export(const Card *card, const CardSave *save, Bytes block, const char *path, Buffer *out,
                 Error *error);

static inline Bytes card_block(const Card *card, const CardSave *save)
{
    return bytes_slice(buffer_bytes(&card->file), save->offset, CARD_BLOCK_SIZE);
}
