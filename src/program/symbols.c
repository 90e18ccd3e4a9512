#include "program/symbols.h"

static uint64_t id_key(Kind kind, int64_t id, int scene)
{
    return (uintptr_t)kind * UINT64_C(0x9E3779B97F4A7C15) + ((uint64_t)(scene + 1) << 32 | (uint32_t)id);
}

static uint64_t name_key(Kind kind, const char *name, int scene)
{
    return bytes_hash(bytes_of_string(name), id_key(kind, 0, scene));
}

static void index_symbol(Symbols *symbols, size_t index)
{
    const Symbol *symbol = &symbols->all.items[index];
    if (symbol->id == RETIRED_ID) return;
    symbols->kinds_named |= kind_bit(symbol->kind);
    if (symbol->scene != EVERY_SCENE) symbols->kinds_by_scene |= kind_bit(symbol->kind);
    map_put(&symbols->by_id, id_key(symbol->kind, symbol->id, symbol->scene), index);
    map_put(&symbols->by_name, name_key(symbol->kind, symbol->name, symbol->scene), index);
}

Symbol *symbols_add(Symbols *symbols, Kind kind, int64_t id, int scene, const char *name, const char *meaning)
{
    array_push(&symbols->all,
               (Symbol){kind, id, scene, copy_string(name), copy_string(meaning ? meaning : "")});
    index_symbol(symbols, symbols->all.count - 1);
    return array_last(&symbols->all);
}

void symbols_add_copy(Symbols *symbols, Symbol symbol)
{
    Symbol *added = symbols_add(symbols, symbol.kind, symbol.id, symbol.scene, symbol.name, symbol.meaning);
    added->built_in = symbol.built_in;
    added->size = symbol.size;
    added->noted = symbol.noted;
}

Symbol *symbols_add_built_in(Symbols *symbols, Kind kind, int64_t id, const char *name, const char *meaning)
{
    Symbol *added = symbols_add(symbols, kind, id, EVERY_SCENE, name, meaning);
    added->built_in = true;
    return added;
}

static void add_table_row(Symbols *symbols, Kind kind, const char *columns)
{
    char *rest = NULL;
    long id = strtol(columns, &rest, 0);
    char *name = copy_chars(rest + 1, strcspn(rest + 1, "\n")), *meaning = strchr(name, '\t');
    *meaning++ = '\0';
    char *size = strchr(meaning, '\t');
    if (size) *size++ = '\0';
    SCOPED char *sized = size ? copy_formatted("(%s bytes) %s", size, meaning) : NULL;
    if (!symbols_find(symbols, kind, id, EVERY_SCENE) && !symbols_named(symbols, kind, name, EVERY_SCENE))
        symbols_add_built_in(symbols, kind, id, name, size ? sized : meaning)->size =
            size ? (int)strtol(size, NULL, 10) : kind == KIND_VARIABLE;
    free(name);
}

void symbols_add_table(Symbols *symbols, const char *table, const Kind *kinds)
{
    for (const char *row = table; *row; row = strchr(row, '\n') + 1)
        kinds_each (kind, kinds)
            if (starts_with(row, (*kind)->word)) add_table_row(symbols, *kind, strchr(row, '\t'));
}

void symbols_reindex(Symbols *symbols)
{
    map_free(&symbols->by_id);
    map_free(&symbols->by_name);
    for (size_t i = 0; i < symbols->all.count; i++)
        index_symbol(symbols, i);
}

const Symbol *symbols_named(const Symbols *symbols, Kind kind, const char *name, int scene)
{
    const uint64_t *index = map_find(&symbols->by_name, name_key(kind, name, scene));
    if (!index && scene != EVERY_SCENE)
        index = map_find(&symbols->by_name, name_key(kind, name, EVERY_SCENE));
    return index && same(symbols->all.items[*index].name, name) ? &symbols->all.items[*index] : NULL;
}

const Symbol *symbols_find(const Symbols *symbols, Kind kind, int64_t id, int scene)
{
    if (!(symbols->kinds_by_scene & kind_bit(kind))) scene = EVERY_SCENE;
    const uint64_t *index = map_find(&symbols->by_id, id_key(kind, id, scene));
    if (!index && scene != EVERY_SCENE) index = map_find(&symbols->by_id, id_key(kind, id, EVERY_SCENE));
    if (!index) return NULL;

    /* A name that has since been given to another number would not read back as this one. */
    const Symbol *symbol = &symbols->all.items[*index];
    return symbols_named(symbols, kind, symbol->name, scene)->id == id ? symbol : NULL;
}

void symbols_suggest(const Symbols *symbols, Kind kind, int scene, Suggestion *suggestion)
{
    array_each (symbol, &symbols->all) {
        bool applies = (symbol->scene == scene || symbol->scene == EVERY_SCENE) && symbol->id != RETIRED_ID;
        if (applies && (kind == KIND_ANY || symbol->kind == kind)) suggestion_offer(suggestion, symbol->name);
    }
}

void symbols_add_name(const Symbols *symbols, Text *text, Kind kind, int64_t id, int scene)
{
    const Symbol *symbol = symbols_may_name(symbols, kind) ? symbols_find(symbols, kind, id, scene) : NULL;
    if (symbol)
        text_add(text, symbol->name);
    else
        kind_add_number(text, kind, id);
}

bool symbols_choose(const Symbols *symbols, Kind kind, const char *word, const IntList *ids, int64_t *id,
                    Error *error)
{
    SCOPED Text text = {0};
    if (ids->count == 0) {
        Suggestion suggestion = {.typed = word};
        symbols_suggest(symbols, kind, EVERY_SCENE, &suggestion);
        text_printf(&text, kind->alias ? "%s or %s" : "%s", kind->word, kind->alias);
        return fail_unknown(error, text_string(&text), &suggestion);
    }
    array_each (each, ids) {
        text_add(&text, text.count ? " or " : "");
        symbols_add_name(symbols, &text, kind, *each, EVERY_SCENE);
    }
    *id = ids->items[0];
    return ids->count == 1 || fail(error, "`%s` could be %s", word, text_string(&text));
}

void symbols_add_both(const Symbols *symbols, Text *text, Kind kind, int64_t id, int scene)
{
    kind_add_number(text, kind, id);
    const Symbol *symbol = symbols_find(symbols, kind, id, scene);
    if (symbol) text_printf(text, " %s", symbol->name);
}

void symbols_set_comment(Symbols *symbols, Kind kind, int64_t id, int scene, const char *comment)
{
    map_put(&symbols->comments_by_id, id_key(kind, id, scene), symbols->comments.count);
    array_push(&symbols->comments, copy_string(comment));
}

const char *symbols_comment(const Symbols *symbols, Kind kind, int64_t id, int scene)
{
    if (symbols->comments.count == 0) return NULL;
    const uint64_t *index = map_find(&symbols->comments_by_id, id_key(kind, id, scene));
    if (!index) index = map_find(&symbols->comments_by_id, id_key(kind, id, EVERY_SCENE));
    return index ? symbols->comments.items[*index] : NULL;
}

static void symbol_free(Symbol *symbol)
{
    free(symbol->name);
    free(symbol->meaning);
    free(symbol->place);
}

void symbols_drop_notes(Symbols *symbols)
{
    array_each (symbol, &symbols->all)
        if (symbol->noted) symbol_free(symbol);
    array_keep(symbol, &symbols->all, !symbol->noted);
    symbols_reindex(symbols);
    strings_free(&symbols->comments);
    map_free(&symbols->comments_by_id);
}

void symbols_drop_nicknames(Symbols *symbols, int scene)
{
    array_each (symbol, &symbols->all)
        if (symbol->is_nickname && symbol->scene == scene) symbol_free(symbol);
    array_keep(symbol, &symbols->all, !symbol->is_nickname || symbol->scene != scene);
    symbols_reindex(symbols);
}

void symbols_free(Symbols *symbols)
{
    array_each (symbol, &symbols->all)
        symbol_free(symbol);
    array_free(&symbols->all);
    symbols_drop_notes(symbols);
}
