#include "games/legaia/formats/card.h"

#include "base/file.h"

enum { CARD_SIZE = CARD_BLOCKS * CARD_BLOCK_SIZE, CARD_FILE_LIMIT = 8 * CARD_SIZE };
enum { FRAME_SIZE = 0x80, FRAME_NAME = 0x0A, FIRST_OF_SAVE = 0x51, LAST_OF_SAVE = 0x53, FREE = 0xA0 };

typedef enum { NO_CARD, BARE, DEXDRIVE, VGS, SIGNED_CARD, SINGLE_SAVE, SIGNED_SAVE, SHAPE_COUNT } CardFormat;

static const size_t header_sizes[SHAPE_COUNT] = {[DEXDRIVE] = 0xF40, [VGS] = 0x40, [SIGNED_CARD] = 0x80};

/* Two letters could begin anything, so the first frame must be one too. */
static bool is_bare(Bytes file)
{
    uint32_t usage = bytes_le(file, FRAME_SIZE, 4) & ~3U;
    return BYTES_MATCH(file, 0, "MC") &&
           (usage == FREE || usage == (FIRST_OF_SAVE & ~3U) || file.size == CARD_SIZE);
}

static CardFormat shape_of(Bytes file)
{
    static const uint8_t blank[FRAME_SIZE]; /* some tools write no DexDrive header, but leave its room */
    if (is_bare(file)) return BARE;
    if (BYTES_MATCH(file, 0, "123-456-STD") ||
        (bytes_match(file, 0, blank, sizeof blank) && is_bare(bytes_from(file, header_sizes[DEXDRIVE]))))
        return DEXDRIVE;
    if (BYTES_MATCH(file, 0, "VgsM") && BYTES_MATCH(file, header_sizes[VGS], "MC")) return VGS;
    if (BYTES_MATCH(file, 0, "\0PMV")) return SIGNED_CARD;
    if (file.size % CARD_BLOCK_SIZE == FRAME_SIZE && BYTES_MATCH(file, FRAME_SIZE, "SC")) return SINGLE_SAVE;
    return BYTES_MATCH(file, 0, "\0VSP") ? SIGNED_SAVE : NO_CARD;
}

bool card_recognise(Bytes file)
{
    return shape_of(file) != NO_CARD;
}

static void add_save(Card *card, Bytes file, int block, size_t frame, size_t offset)
{
    CardSave save = {.block = block, .offset = offset};
    save.problem = !bytes_hold(file, offset, CARD_BLOCK_SIZE) ? "cut short"
                   : !BYTES_MATCH(file, offset, "SC")         ? "damaged"
                                                              : NULL;
    memcpy(save.name, card->file.items + frame + FRAME_NAME, CARD_NAME_LENGTH);
    array_push(&card->saves, save);
}

static void read_directory(Card *card, Bytes file, size_t start)
{
    /* A DexDrive leaves out the empty blocks at the end. */
    buffer_extend(&card->file, start + CARD_SIZE - MIN(card->file.count, start + CARD_SIZE));
    for (size_t block = 1; block < CARD_BLOCKS; block++) {
        size_t frame = start + block * FRAME_SIZE, offset = start + block * CARD_BLOCK_SIZE;
        uint32_t usage = bytes_le(file, frame, 4);
        if (usage == FIRST_OF_SAVE) add_save(card, file, (int)block, frame, offset);
        if (usage >= FIRST_OF_SAVE && usage <= LAST_OF_SAVE && !bytes_hold(file, offset, CARD_BLOCK_SIZE))
            card->cut_short = true;
    }
}

bool card_parse(Bytes file, Card *card, Error *error)
{
    *card = (Card){0};
    CardFormat shape = shape_of(file);
    if (shape == NO_CARD || file.size > CARD_FILE_LIMIT)
        return fail(error, "not a memory card in the .mcr, .mcd, .srm, .gme, .vmp, .mem or .mcs format");
    if (shape == SIGNED_SAVE)
        return fail(error, "a PS3's signed save; convert it to .mcs, as MemcardRex does");
    size_t start = header_sizes[shape];
    if (shape != DEXDRIVE && shape != SINGLE_SAVE && file.size < start + CARD_SIZE)
        return fail(error, "the card is cut short: it has %zu of %zu bytes", file.size, start + CARD_SIZE);
    if (shape == DEXDRIVE && file.size < start + (size_t)CARD_BLOCKS * FRAME_SIZE)
        return fail(error, "the card is cut short: its %zu bytes end before its directory does", file.size);
    buffer_add(&card->file, file);
    if (shape == SINGLE_SAVE)
        add_save(card, file, 1, 0, FRAME_SIZE);
    else
        read_directory(card, file, start);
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

static CardFormat shape_named(const char *path, CardFormat otherwise)
{
    static const char *const bare[] = {".mcr", ".mcd", ".srm", ".mc", NULL};
    static const char *const vgs[] = {".mem", ".vgs", NULL};
    static const char *const foreign[] = {".psv", ".vmp", ".mcx", ".psx", NULL};
    if (path_has_any_extension(path, bare)) return BARE;
    if (path_has_any_extension(path, vgs)) return VGS;
    if (path_has_extension(path, ".gme")) return DEXDRIVE;
    if (path_has_extension(path, ".mcs")) return SINGLE_SAVE;
    return path_has_any_extension(path, foreign) ? NO_CARD : otherwise;
}

bool card_export(const Card *card, const CardSave *save, Bytes block, const char *path, Buffer *out,
                 Error *error)
{
    Bytes file = buffer_bytes(&card->file);
    CardFormat own = shape_of(file), wanted = shape_named(path, own == SIGNED_CARD ? BARE : own);
    size_t start = header_sizes[own];
    if (wanted == SINGLE_SAVE && own != SINGLE_SAVE) {
        buffer_add(out, bytes_slice(file, start + (size_t)save->block * FRAME_SIZE, FRAME_SIZE));
        buffer_add(out, block);
        return true;
    }
    if (wanted != own && (wanted != BARE || own == SINGLE_SAVE))
        return fail(error, "%s: this card can be written as %s%s.mcs", path,
                    own == DEXDRIVE ? ".gme, "
                    : own == VGS    ? ".mem, "
                                    : "",
                    own == SINGLE_SAVE ? "" : ".mcr, .mcd, .srm or ");
    if (card->cut_short)
        return fail(error,
                    "the card is cut short, so a copy would have empty saves; a .mcs takes this one alone");
    size_t first = wanted == own ? 0 : start, end = wanted == own ? file.size : start + CARD_SIZE;
    size_t after = save->offset + CARD_BLOCK_SIZE;
    buffer_add(out, bytes_slice(file, first, save->offset - first));
    buffer_add(out, block);
    buffer_add(out, bytes_slice(file, after, end - after));
    return true;
}
