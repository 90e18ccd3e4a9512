#include "games/ffl3/data/text.h"

enum {
    TEXT_END = 0x00,
    TEXT_NEW_LINE = 0x06,
    TEXT_SPACES = 0x09,
    TEXT_WAIT_AND_END = 0x10,
    TEXT_SPECIES = 0x1D,
    TEXT_ACTION = 0x1E,
    TEXT_COMBATANT = 0x1F,
    TEXT_CLASS = 0x22,
    TEXT_NUMBER = 0x30,
    TEXT_ITEM = 0x31,
    TEXT_TYPED_SPACE = 0x4C, /* in a name that the player gave */
    FIRST_WORD = 0x4E,
    FIRST_ICON = 0x88,
    FIRST_CHARACTER = 0xAC,
    TEXT_SPACE = 0xFF,
};

enum { MESSAGE_SIZE_LIMIT = 512, WORD_DEPTH_LIMIT = 2 };

/* From FIRST_CHARACTER on. The gaps are parts of the window's frame. */
/* clang-format off */
static const char *const characters[0x100 - FIRST_CHARACTER] = {
    ",", "'", "…", ".", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
    "”", "“", ":", "/", "-", "!", "?", "○", "×", [0xFD - FIRST_CHARACTER] = "©", ".”", " ",
};
/* clang-format on */

static bool is_icon(uint8_t code)
{
    return code >= FIRST_ICON && code < FIRST_CHARACTER;
}

/* What the user's table says of the bytes, or NULL. */
static const TblEntry *users_entry(const Program *program, Bytes bytes)
{
    const Tbl *table = acc24_program(program)->characters;
    return table ? tbl_match_bytes(table, bytes) : NULL;
}

/* Returns how many bytes it has taken. */
static size_t add_character(const Program *program, Bytes bytes, Text *text)
{
    const TblEntry *entry = users_entry(program, bytes);
    uint8_t code = bytes.data[0] == TEXT_TYPED_SPACE ? TEXT_SPACE : bytes.data[0];
    if (entry)
        text_add(text, entry->text);
    else if (code >= FIRST_CHARACTER && characters[code - FIRST_CHARACTER])
        text_add(text, characters[code - FIRST_CHARACTER]);
    else if (!is_icon(code))
        text_printf(text, "{%02x}", code);
    return entry ? entry->size : 1;
}

static void trim(Text *text, size_t start, const char *blanks)
{
    while (text->count > start && strchr(blanks, text->items[text->count - 1]))
        text_truncate(text, text->count - 1);
}

void text_add_game_name(const Program *program, Bytes name, Text *text)
{
    size_t start = text->count;
    for (size_t at = 0; at < name.size && name.data[at] != TEXT_END;)
        at += add_character(program, bytes_from(name, at), text);
    trim(text, start, " ");
}

/* Appends the bytes of the character that `name` starts with, and returns its length; 0 if there is none. */
static size_t encode_character(const Program *program, const char *name, Buffer *bytes)
{
    const Tbl *table = acc24_program(program)->characters;
    const TblEntry *entry = table ? tbl_match_text(table, bytes_of_string(name)) : NULL;
    if (entry && entry->bytes[0] >= FIRST_ICON) {
        buffer_add(bytes, (Bytes){entry->bytes, entry->size});
        return strlen(entry->text);
    }
    for (size_t i = 0; i < COUNT(characters); i++) {
        if (!characters[i] || !starts_with(name, characters[i])) continue;
        array_push(bytes, (uint8_t)(FIRST_CHARACTER + i));
        return strlen(characters[i]);
    }
    return 0;
}

bool game_name_encode(const Program *program, const char *name, uint8_t *bytes, size_t size, Error *error)
{
    SCOPED Buffer encoded = {0};
    size_t icon = is_icon(bytes[0]) && !users_entry(program, (Bytes){bytes, 1});
    for (size_t length = 0; *name; name += length)
        if (!(length = encode_character(program, name, &encoded)))
            return fail(error, "the game has no character for the start of `%s`", name);
    if (encoded.count == 0 || icon + encoded.count > size)
        return fail(error, "that name may have from 1 to %zu characters", size - icon);
    memset(bytes + icon, TEXT_SPACE, size - icon);
    memcpy(bytes + icon, encoded.items, encoded.count);
    return true;
}

void text_add_record_name(const Program *program, const uint8_t *record, bool is_enemy, Text *text)
{
    Bytes name = is_enemy ? (Bytes){record + FIELD_ENEMY_NAME, 8} : (Bytes){record + FIELD_NAME, 6};
    text_add_game_name(program, name, text);
}

bool message_place(const Program *program, int message, RomPlace *place)
{
    if (!table_row_place(program, TABLE_MESSAGES, message, place)) return false;
    place->address = (uint16_t)bytes_le(acc24_rom_from(program, *place), 0, 2);
    return true;
}

typedef struct {
    const Program *program;
    const uint8_t *memory;
    Text *text;
    Bytes dictionary, dictionary_codes;
} MessagePrinter;

/* The entry of the dictionary that a code stands for; its data is null if it stands for none. */
static Bytes dictionary_word(const MessagePrinter *printer, uint8_t code)
{
    Bytes codes = printer->dictionary_codes, words = printer->dictionary;
    const uint8_t *low = code < FIRST_WORD && codes.size ? memchr(codes.data, code, codes.size) : NULL;
    if (code >= FIRST_ICON || (code < FIRST_WORD && !low)) return (Bytes){0};
    for (ptrdiff_t before = low ? FIRST_ICON - FIRST_WORD + (low - codes.data) : code - FIRST_WORD; before;
         before--)
        words = bytes_from(words, 1 + bytes_le(words, 0, 1));
    return bytes_slice(words, 1, bytes_le(words, 0, 1));
}

enum { WHO_OBJECT = 0x80, WHO_SUBJECT = 0xFF, WHO_ENEMY = 0x80 };
enum { ACTION_IN_ITEM_SLOT = 0x3F, ACTION_IN_TALENT_SLOT = 0x50, ACTION_OF_SUBJECT = 0x80 };

static const uint8_t *record_of(const MessagePrinter *printer, uint8_t who, bool *is_enemy)
{
    if (who == WHO_OBJECT || who == WHO_SUBJECT)
        who = printer->memory[who == WHO_OBJECT ? RAM_MESSAGE_OBJECT : RAM_MEMBER];
    unsigned combatant = who >= WHO_ENEMY ? who - WHO_ENEMY + FIRST_ENEMY : who % FIRST_ENEMY;
    *is_enemy = combatant >= FIRST_ENEMY;
    return printer->memory + combatant_address(MIN(combatant, COMBATANT_COUNT - 1));
}

static Bytes action_name(const MessagePrinter *printer, uint8_t which)
{
    bool is_enemy = false;
    const uint8_t *action = record_of(printer, WHO_SUBJECT, &is_enemy) + FIELD_ACTION;
    uint8_t id = which >= ACTION_OF_SUBJECT ? action[2] : printer->memory[RAM_ITEM_SLOT];
    bool is_talent = which >= ACTION_OF_SUBJECT ? action[0] == ACTION_TALENT : which >= ACTION_IN_TALENT_SLOT;
    return table_row(printer->program, is_talent ? TABLE_TALENT_NAMES : item_names_table(id), id);
}

/* The names are in the order of the classes, but the natural form's two come last. */
static Bytes class_name(const Program *program, uint8_t class)
{
    enum { HUMAN = 4, IS_MUTANT = 0x80 };
    int number = class & CLASS_BITS;
    return table_row(program, TABLE_CLASS_NAMES,
                     number == NATURAL_FORM ? HUMAN + !!(class & IS_MUTANT)
                                            : number - (number > NATURAL_FORM));
}

static void add_value(const MessagePrinter *printer, uint8_t code, uint8_t argument)
{
    const Program *program = printer->program;
    bool is_enemy = false;
    const uint8_t *record = record_of(printer, argument, &is_enemy);
    Bytes name = {0};
    switch (code) {
    case TEXT_COMBATANT: text_add_record_name(program, record, is_enemy, printer->text); break;
    case TEXT_NUMBER:
        text_add_decimal(printer->text, load_le(printer->memory + RAM_NUMBERS + 4 * argument, 3));
        break;
    case TEXT_ITEM: name = (Bytes){printer->memory + RAM_ITEM_NAME, 12}; break;
    case TEXT_ACTION: name = action_name(printer, argument); break;
    case TEXT_CLASS: name = class_name(program, record[FIELD_CLASS]); break;
    default:
        if ((record[FIELD_CLASS] & CLASS_BITS) != NATURAL_FORM)
            name = table_row(program, TABLE_SPECIES_NAMES, record[FIELD_SPECIES]);
    }
    text_add_game_name(program, name, printer->text);
}

/* NULL for a code that prints no value. */
static const char *placeholder(uint8_t code, uint8_t argument)
{
    switch (code) {
    case TEXT_COMBATANT:
        return argument == WHO_SUBJECT ? "actor" : argument == WHO_OBJECT ? "target" : "member";
    case TEXT_NUMBER: return "number";
    case TEXT_ITEM: return "item";
    case TEXT_ACTION: return "action";
    case TEXT_CLASS: return "class";
    case TEXT_SPECIES: return "species";
    default: return NULL;
    }
}

/* Returns how many bytes it has taken. Those that print nothing make sounds, wait or clear the window. */
static size_t add_control(const MessagePrinter *printer, uint8_t code, uint8_t argument)
{
    static const uint8_t with_argument[] = {TEXT_SPACES, 0x0A, 0x0C, 0x0D, 0x11, 0x12, 0x13, 0x15};
    const char *value = placeholder(code, argument);
    if (code == TEXT_NEW_LINE) text_add_char(printer->text, '\n');
    if (code == TEXT_SPACES) text_add_spaces(printer->text, argument);
    if (value && printer->memory) add_value(printer, code, argument);
    if (value && !printer->memory) text_printf(printer->text, "{%s}", value);
    return value || memchr(with_argument, code, sizeof with_argument) ? 2 : 1;
}

static void add_codes(const MessagePrinter *printer, Bytes codes, int depth)
{
    for (size_t at = 0;
         at < codes.size && codes.data[at] != TEXT_END && codes.data[at] != TEXT_WAIT_AND_END;) {
        uint8_t code = codes.data[at];
        Bytes word = dictionary_word(printer, code);
        if (word.data) {
            if (depth < WORD_DEPTH_LIMIT) add_codes(printer, word, depth + 1);
            at++;
        } else if (code < FIRST_WORD) {
            at += add_control(printer, code, (uint8_t)bytes_le(codes, at + 1, 1));
        } else {
            at += add_character(printer->program, bytes_from(codes, at), printer->text);
        }
    }
}

void text_add_message(const Program *program, RomPlace place, const uint8_t *memory, Text *text)
{
    MessagePrinter printer = {program, memory, text, table_row(program, TABLE_DICTIONARY, 0),
                              table_row(program, TABLE_DICTIONARY_CODES, 0)};
    add_codes(&printer, bytes_slice(acc24_rom_from(program, place), 0, MESSAGE_SIZE_LIMIT), 0);
}

void text_add_message_line(const Program *program, int message, Text *text)
{
    RomPlace place;
    SCOPED Text rows = {0};
    if (message_place(program, message, &place)) text_add_message(program, place, NULL, &rows);
    trim(&rows, 0, " \n");
    for (const char *c = text_string(&rows) + strspn(text_string(&rows), " \n"); *c; c++)
        if (*c != '\n' || c[1] != ' ') text_add_chars(text, *c == '\n' ? " " : c, 1);
}
