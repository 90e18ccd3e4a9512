/* What a file is, in either game, told from its content without opening it as one. */
#include "formats/archive.h"
#include "formats/battery.h"
#include "formats/bess.h"
#include "formats/card.h"
#include "formats/man.h"
#include "formats/ppf.h"
#include "formats/psx_state.h"
#include "formats/rom_patch.h"
#include "formats/wrapper.h"
#include "load/chd.h"
#include "load/loader.h"

typedef enum { FILE_OTHER, FILE_TEXT, FILE_GAME, FILE_SAVE, FILE_STATE, FILE_PATCH } FileKind;

static bool is_stray(uint8_t byte)
{
    return byte < ' ' && (!byte || !strchr("\t\n\r\f\x1A", byte));
}

bool is_typed_text(Bytes bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        if (is_stray(bytes.data[i])) return false;
    return bytes.size <= TEXT_FILE_LIMIT;
}

bool check_source_is_text(const File *file, Error *error)
{
    enum { BYTES_PER_STRAY = 32 }; /* bytecode has far more */
    if (!path_has_extension(file->path, ".s") && !path_has_extension(file->path, ".field") &&
        !path_has_extension(file->path, ".acc24"))
        return true;
    size_t strays = 0, line = 1, first_line = 0;
    for (size_t i = 0; i < file->size; i++) {
        if (is_stray(file->data[i]) && !strays++) first_line = line;
        line += file->data[i] == '\n';
    }
    return !strays || line == 1 || strays > file->size / BYTES_PER_STRAY ||
           fail(error, "%s:%zu: there is a control character in this line of source", file->path, first_line);
}

bool is_utf16(Bytes bytes)
{
    return BYTES_MATCH(bytes, 0, "\xFF\xFE") && bytes.size % 2 == 0 && bytes_le(bytes, 2, 2) - 1 < 0x7F &&
           bytes_le(bytes, 4, 2) - 1 < 0x7F;
}

bool is_patch(Bytes bytes)
{
    return (ppf_recognise(bytes) || rom_patch_recognise(bytes)) && !is_typed_text(bytes);
}

const char *packing_advice(Bytes bytes)
{
    static const struct {
        const char *magic;
        size_t size;
        const char *advice;
    } formats[] = {
        {"ECM", 4, "an ECM image; restore the .bin with `unecm`"},
        {"\0PBP", 4, "a PSP eboot; extract the .bin with a PBP unpacker such as PSXPackager"},
        {"PK\3\4", 4, "a zip archive; unpack it first"},
        {"7z\xBC\xAF", 4, "a 7-Zip archive; unpack it first"},
        {"Rar!", 4, "a RAR archive; unpack it first"},
        {"\3757zXZ", 5, "compressed; unpack it with `xz -dk`"},
    };
    for (size_t i = 0; i < COUNT(formats); i++)
        if (bytes_match(bytes, 0, formats[i].magic, formats[i].size)) return formats[i].advice;
    return NULL;
}

/* Bytecode can start as an archive or a ROM does by chance, so those must have a fitting size too. */
static bool is_game(Bytes bytes)
{
    Image image;
    CueSheet sheet;
    Extent extent = extent_of_bytes(bytes);
    return image_recognise(bytes, 0, &image) || chd_recognise(bytes) || cue_parse(bytes, &sheet) ||
           (bytes.size % SECTOR_SIZE == 0 && archive_recognise(&extent)) ||
           (bytes.size % ROM_BANK_SIZE == 0 && !is_typed_text(bytes) && gb_rom_recognise(bytes));
}

static bool is_wrapped_card(Bytes bytes)
{
    Buffer store = {0};
    Error ignored;
    bool is_card = unwrap(&bytes, &store, &ignored) && card_recognise(bytes);
    array_free(&store);
    return is_card;
}

static FileKind kind_of(Bytes bytes)
{
    if (is_wrapped(bytes)) return is_wrapped_card(bytes) ? FILE_SAVE : FILE_STATE;
    if (psx_state_recognise(bytes) || bess_recognise(bytes)) return FILE_STATE;
    if (is_patch(bytes)) return FILE_PATCH;
    if (card_recognise(bytes)) return FILE_SAVE;
    if (is_game(bytes)) return FILE_GAME;
    if (is_typed_text(bytes) || is_utf16(bytes)) return FILE_TEXT;
    if (psx_dump_recognise(bytes)) return FILE_STATE;
    return battery_recognise(bytes) ? FILE_SAVE : FILE_OTHER;
}

bool is_misplaced(const char *word, Error *error)
{
    static const struct {
        const char *noun, *option;
    } places[] = {[FILE_SAVE] = {"a card or a battery save", "--save"},
                  [FILE_STATE] = {"a save state", "--state"},
                  [FILE_PATCH] = {"a patch", "--patch"}};
    int block = NOWHERE;
    char *path = split_block(word, &block);
    File file = {0};
    Error ignored;
    FileKind kind =
        !path_is_special(path) && file_open(&file, path, &ignored) ? kind_of(file_bytes(&file)) : FILE_OTHER;
    file_close(&file);
    free(path);
    if (kind == FILE_GAME)
        error_set(error, "%s is a game; name it first, and a save or a state with --save or --state", word);
    else if (places[kind].option)
        error_set(error, "%s is %s; give it as `%s %s`", word, places[kind].noun, places[kind].option, word);
    return kind == FILE_GAME || places[kind].option;
}

/* Plain bytecode has no mark, so it is whatever is of a likely size and nothing else. */
bool load_could_be_assembled(const char *path, Bytes old, Bytes fresh)
{
    enum { USUAL_CODE_LIMIT = 0x10000, FEW_BYTES = 8 };
    if (bytes_equal(old, fresh)) return true;
    FileKind kind = kind_of(old);

    /* A few bytes of code can be printable too, and then only the name tells. */
    if (kind == FILE_TEXT)
        return old.size <= FEW_BYTES && !memchr(old.data, '\n', old.size) && path_has_extension(path, ".bin");
    Man man;
    Error ignored;
    return kind == FILE_OTHER && !packing_advice(old) &&
           (old.size <= MAX(USUAL_CODE_LIMIT, 2 * fresh.size) ||
            (old.size <= MAN_SIZE_LIMIT && man_parse(old, &man, &ignored)));
}
