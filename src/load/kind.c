/* What a file is, in either game, told from its content without opening it as one. */
#include "base/utf8.h"
#include "formats/packing.h"
#include "formats/sniff.h"
#include "load/load.h"

static FileKind ask_games(Bytes bytes, bool by_size)
{
    FileKind kind = FILE_OTHER;
    for (const Loader *const *loader = loaders; *loader; loader++) {
        FileKind claim = (*loader)->classify ? (*loader)->classify(bytes, by_size) : FILE_OTHER;
        kind = MAX(kind, claim);
    }
    return kind;
}

FileKind load_classify(Bytes bytes)
{
    FileKind kind = ask_games(bytes, false);
    if (kind != FILE_OTHER) return kind;
    SCOPED Buffer decoded = {0};
    bool is_text =
        is_typed_text(bytes) || (bytes.size <= TEXT_FILE_LIMIT && utf8_from_utf16(bytes, &decoded));
    return is_text ? FILE_TEXT : ask_games(bytes, true);
}

bool load_is_misplaced(const char *word, Error *error)
{
    static const struct {
        const char *noun, *option;
    } places[] = {[FILE_SAVE] = {"a card or a battery save", "--save"},
                  [FILE_STATE] = {"a save state", "--state"},
                  [FILE_PATCH] = {"a patch", "--patch"}};
    int block = NOWHERE;
    SCOPED char *path = split_block(word, &block);
    SCOPED_BY(file_close) File file = {0};
    FileKind kind = !path_is_special(path) && file_open_unpacked(&file, path, NULL, IGNORED)
                        ? load_classify(file_bytes(&file))
                        : FILE_OTHER;
    if (kind == FILE_GAME)
        error_set(error, "%s is a game; name it first, and a save or a state with --save or --state", word);
    else if (places[kind].option)
        error_set(error, "%s is %s; give it as `%s %s`", word, places[kind].noun, places[kind].option, word);
    return kind == FILE_GAME || places[kind].option;
}
