#include "games/ffl3/data/names.h"

#include <ctype.h>

/* In the order of their names in the header. */
const KindInfo ffl3_kinds[] = {
    {"species", NULL, CLASS_ID, 2}, {"item", "spell", CLASS_ID, 2}, {"talent", NULL, CLASS_ID, 2},
    {"message", NULL, CLASS_ID},    {"battle", NULL, CLASS_ID},
};

static const Kind named_kinds[] = {KIND_SPECIES, KIND_ITEM_OR_SPELL, KIND_TALENT, KIND_ANY};

RomTable names_table(Kind kind, int64_t id)
{
    if (kind == KIND_ITEM_OR_SPELL) return item_names_table(id);
    return kind == KIND_SPECIES ? TABLE_SPECIES_NAMES : TABLE_TALENT_NAMES;
}

static void add_plain_name(const Program *program, Kind kind, int64_t id, Text *text)
{
    text_add_game_name(program, table_row(program, names_table(kind, id), id), text);
}

void text_add_name_of(const Program *program, Kind kind, int64_t id, Text *text)
{
    size_t start = text->count;
    add_plain_name(program, kind, id, text);
    if (text->count == start) kind_add_number(text, kind, id);
}

/* Empty if the name has no letter or digit of ASCII. The caller frees it. */
static char *symbol_for(const Program *program, Kind kind, int id)
{
    SCOPED Text name = {0};
    Text symbol = {0};
    bool after_gap = false;
    add_plain_name(program, kind, id, &name);
    for (const char *c = text_string(&name); *c; c++) {
        if (starts_with(c, "○") || starts_with(c, "×"))
            text_add_char(&symbol, starts_with(c, "○") ? 'O' : 'X');
        bool is_kept = (uint8_t)*c < 0x80 && isalnum((uint8_t)*c);
        if (is_kept && (symbol.count ? after_gap : isdigit((uint8_t)*c))) text_add_char(&symbol, '_');
        if (is_kept) text_add_char(&symbol, *c);
        after_gap = !is_kept;
    }
    text_truncate(&symbol, SYMBOL_NAME_LIMIT - strlen("_00"));
    return text_take(&symbol);
}

static void add_names_of(Program *program, Kind kind)
{
    SCOPED_BY(strings_free) StringList names = {0};
    SCOPED_BY(map_free) Map shared = {0};
    for (int id = 0; id < NONE; id++) {
        array_push(&names, symbol_for(program, kind, id));
        uint64_t key = bytes_hash(bytes_of_string(names.items[id]), 0);
        map_put(&shared, key, map_find(&shared, key) != NULL);
    }
    for (int id = 0; id < NONE; id++) {
        char name[SYMBOL_NAME_LIMIT + 1];
        if (!*names.items[id]) continue;
        bool is_shared = *map_find(&shared, bytes_hash(bytes_of_string(names.items[id]), 0));
        FORMAT(name, is_shared ? "%s_%02x" : "%s", names.items[id], id);
        const Symbol *known = symbols_find(&program->symbols, kind, id, EVERY_SCENE);
        if (!known || (known->built_in && !same(known->name, name)))
            symbols_add_built_in(&program->symbols, kind, id, name, NULL);
    }
}

void add_rom_names(Program *program)
{
    kinds_each (kind, named_kinds)
        if (has_battles(program)) add_names_of(program, *kind);
}

static const char *skip_punctuation(const char *text)
{
    while (*text && (uint8_t)*text < 0x80 && !isalnum((uint8_t)*text))
        text++;
    return text;
}

bool spells_name(const char *word, const char *name)
{
    if (!*skip_punctuation(word)) return false;
    for (;; word++, name++) {
        word = skip_punctuation(word);
        name = skip_punctuation(name);
        if (!*word || tolower((uint8_t)*word) != tolower((uint8_t)*name)) return !*word && !*name;
    }
}

IntList ids_named(const Program *program, Kind kind, const char *word, int first, int end)
{
    IntList ids = {0};
    SCOPED Text name = {0};
    const Symbol *symbol = symbols_named(&program->symbols, kind, word, EVERY_SCENE);
    bool has_names = kind == KIND_SPECIES || kind == KIND_ITEM_OR_SPELL || kind == KIND_TALENT;
    if (!has_names || !word[strspn(word, "0123456789")]) return ids;
    for (int id = first; id < MIN(end, NONE); id++) {
        text_truncate(&name, 0);
        add_plain_name(program, kind, id, &name);
        if (symbol ? symbol->id == id : spells_name(word, text_string(&name))) array_push(&ids, id);
    }
    return ids;
}

bool is_rom_symbol(const Program *program, const char *word)
{
    kinds_each (kind, named_kinds)
        if (symbols_named(&program->symbols, *kind, word, EVERY_SCENE)) return true;
    return false;
}
