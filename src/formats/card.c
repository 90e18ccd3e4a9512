#include "formats/card.h"

enum { CARD_SIZE = CARD_BLOCKS * CARD_BLOCK_SIZE, CARD_FILE_LIMIT = 8 * CARD_SIZE, DEXDRIVE_HEADER = 0xF40 };
enum { FRAME_SIZE = 0x80, FRAME_NAME = 0x0A, FIRST_OF_SAVE = 0x51, FREE = 0xA0 };

typedef enum { NO_CARD, BARE, DEXDRIVE, SINGLE_SAVE, SIGNED_SAVE } Shape;

/* Two letters could begin anything, so the first frame must be one too. */
static Shape shape_of(Bytes file)
{
    uint32_t usage = bytes_le(file, FRAME_SIZE, 4) & ~3U;
    if (BYTES_MATCH(file, 0, "MC") &&
        (usage == FREE || usage == (FIRST_OF_SAVE & ~3U) || file.size == CARD_SIZE))
        return BARE;
    if (BYTES_MATCH(file, 0, "123-456-STD")) return DEXDRIVE;
    if (file.size % CARD_BLOCK_SIZE == FRAME_SIZE && BYTES_MATCH(file, FRAME_SIZE, "SC")) return SINGLE_SAVE;
    return BYTES_MATCH(file, 0, "\0VSP") ? SIGNED_SAVE : NO_CARD;
}

bool card_recognise(Bytes file)
{
    return shape_of(file) != NO_CARD;
}

static void add_save(Card *card, int block, size_t frame, size_t offset)
{
    CardSave save = {.block = block, .offset = offset};
    memcpy(save.name, card->file.items + frame + FRAME_NAME, CARD_NAME_LENGTH);
    array_push(&card->saves, save);
}

static void read_directory(Card *card, size_t start)
{
    /* A DexDrive leaves out the empty blocks at the end. */
    buffer_extend(&card->file, start + CARD_SIZE - MIN(card->file.count, start + CARD_SIZE));
    for (size_t block = 1; block < CARD_BLOCKS; block++) {
        size_t frame = start + block * FRAME_SIZE;
        if (load_le(card->file.items + frame, 4) == FIRST_OF_SAVE)
            add_save(card, (int)block, frame, start + block * CARD_BLOCK_SIZE);
    }
}

bool card_parse(Bytes file, Card *card, Error *error)
{
    *card = (Card){0};
    Shape shape = shape_of(file);
    if (shape == NO_CARD || file.size > CARD_FILE_LIMIT)
        return fail(error, "not a memory card in the .mcr, .mcd, .srm, .gme or .mcs format");
    if (shape == SIGNED_SAVE)
        return fail(error, "a PS3's signed save; convert it to .mcs, as MemcardRex does");
    if (shape == BARE && file.size < CARD_SIZE)
        return fail(error, "the card is cut short: it has %zu of %d bytes", file.size, CARD_SIZE);
    buffer_add(&card->file, file);
    if (shape == SINGLE_SAVE)
        add_save(card, 1, 0, FRAME_SIZE);
    else
        read_directory(card, shape == DEXDRIVE ? DEXDRIVE_HEADER : 0);
    return true;
}

void card_free(Card *card)
{
    array_free(&card->file);
    array_free(&card->saves);
}

const CardSave *card_save(const Card *card, int64_t block)
{
    array_each (save, &card->saves)
        if (save->block == block) return save;
    return NULL;
}
