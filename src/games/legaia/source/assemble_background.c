#include "games/legaia/source/assemble_background.h"

enum { NO_MODEL = -1 };

static size_t record_size(const BackgroundDraft *draft, FormSet set, size_t index)
{
    const IntList *starts = &draft->starts[set];
    return (index + 1 < starts->count ? (size_t)starts->items[index + 1] : draft->bytes[set].count) -
           (size_t)starts->items[index];
}

bool background_parse_index(BackgroundDraft *draft, FormSet set, Lexer *lexer, int *index)
{
    IntList *starts = &draft->starts[set];
    const char *start = lexer->token.start;
    int64_t given = MAX((int64_t)starts->count, set == SET_EFFECT);
    if (lexer_accept(lexer, "[") &&
        !(lexer_number(lexer, "the index", 0, INT16_MAX, &given) && lexer_expect(lexer, "]")))
        return false;
    if (set == SET_EFFECT && given == 1 && !starts->count) array_push(starts, 0); /* no sounds */
    if (given != (int64_t)starts->count || given >= PRESCRIPT_RECORD_LIMIT)
        return lexer_fail_at(lexer, start, "these records go in order, up to %d, and the next is number %zu",
                             PRESCRIPT_RECORD_LIMIT - 1, starts->count);
    *index = (int)given;
    array_push(starts, (int)draft->bytes[set].count);
    return true;
}

static bool parse_effect_header(Lexer *lexer, Buffer *out)
{
    int64_t model = NO_MODEL, spare = 0;
    while (lexer->token.kind != TOKEN_END) {
        int64_t *word = lexer_accept(lexer, "model") ? &model : lexer_accept(lexer, "spare") ? &spare : NULL;
        if (!word) return lexer_fail_expected(lexer, "model= or spare=");
        if (!lexer_expect(lexer, "=") || !lexer_number(lexer, "a word", INT16_MIN, UINT16_MAX, word))
            return false;
    }
    buffer_add_le(out, 2, (uint32_t)model);
    buffer_add_le(out, 2, (uint32_t)spare);
    return true;
}

static bool parse_idle_header(const InstructionSource *source, Buffer *out)
{
    Lexer *lexer = &source->assembly->lexer;
    SCOPED Buffer actors = {0}, modes = {0};
    bool ok = lexer_expect(lexer, "actors") && lexer_expect(lexer, "=") &&
              field_parse_list(source, "an actor", KIND_CONTEXT, 1, &actors) &&
              (!lexer_accept(lexer, "modes") ||
               (lexer_expect(lexer, "=") && field_parse_list(source, "a mode", KIND_NUMBER, 1, &modes)));
    if (ok && (!actors.count || actors.count > UINT8_MAX || modes.count > actors.count))
        ok = lexer_fail(lexer, "a row has 1 to 255 actors, and at most one mode for each");
    array_push(out, (uint8_t)actors.count);
    buffer_extend(out, 2); /* the row's size */
    for (size_t i = 0; i < actors.count; i++)
        buffer_add_le(out, 2, actors.items[i] | bytes_le(buffer_bytes(&modes), i, 1) << 8);
    return ok;
}

bool background_parse_header(BackgroundDraft *draft, FormSet set, const InstructionSource *source)
{
    Lexer *lexer = &source->assembly->lexer;
    if (set == SET_IDLE) return parse_idle_header(source, &draft->bytes[set]);
    return draft->starts[set].count == 1 || lexer_accept(lexer, "no_header") ||
           parse_effect_header(lexer, &draft->bytes[set]);
}

void background_add_idle_rows(const BackgroundDraft *draft, bool closed, Buffer *section)
{
    const IntList *starts = &draft->starts[SET_IDLE];
    size_t first = section->count;
    buffer_add(section, buffer_bytes(&draft->bytes[SET_IDLE]));
    for (size_t i = 0; i < starts->count; i++)
        store_le(section->items + first + starts->items[i] + 1, 2, (uint32_t)record_size(draft, SET_IDLE, i));
    if (closed && starts->count) array_push(section, 0);
}

bool background_finish(const BackgroundDraft *draft, Buffer *prescript, Error *error)
{
    for (size_t i = 0; i < draft->starts[SET_IDLE].count; i++)
        if (record_size(draft, SET_IDLE, i) > MAN_RECORD_LIMIT)
            return fail(error, "IDLE[%zu] is longer than %d bytes", i, MAN_RECORD_LIMIT);

    const IntList *starts = &draft->starts[SET_EFFECT];
    if (!starts->count) return true;
    buffer_add_le(prescript, 2, (uint32_t)starts->count);
    for (size_t i = 0; i < starts->count; i++) {
        size_t offset = 2 + 2 * starts->count + (size_t)starts->items[i];
        if (record_size(draft, SET_EFFECT, i) % 2)
            return fail(error, "FX[%zu] has an odd number of bytes", i);
        if (offset > UINT16_MAX)
            return fail(error, "FX[%zu] would start past the first 64 KiB of its file", i);
        buffer_add_le(prescript, 2, (uint32_t)offset);
    }
    buffer_add(prescript, buffer_bytes(&draft->bytes[SET_EFFECT]));
    return (prescript->count <= PRESCRIPT_SIZE_LIMIT &&
            prescript_count(buffer_bytes(prescript), prescript->count)) ||
           fail(error, "the effects need a program after FX[0], and may have %d bytes in all",
                PRESCRIPT_SIZE_LIMIT);
}

void background_free(BackgroundDraft *draft)
{
    for (FormSet set = 0; set < SET_COUNT; set++) {
        array_free(&draft->bytes[set]);
        array_free(&draft->starts[set]);
    }
}
