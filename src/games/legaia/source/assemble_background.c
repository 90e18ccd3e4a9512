/* The records of source that are no field scripts: rows of idle motion, and effect programs. */
#include "games/legaia/formats/idle_rows.h"
#include "games/legaia/source/assembler.h"

enum { NO_MODEL = -1 };

bool parse_effect_header(Assembler *assembler, Lexer *lexer)
{
    if (assembler->draft.counts[GROUP_EFFECTS] == 1 || lexer_accept(lexer, "no_header")) return true;
    int64_t model = NO_MODEL, spare = 0;
    while (lexer->token.kind != TOKEN_END) {
        int64_t *word = lexer_accept(lexer, "model") ? &model : lexer_accept(lexer, "spare") ? &spare : NULL;
        if (!word) return lexer_fail_expected(lexer, "model= or spare=");
        if (!lexer_expect(lexer, "=") ||
            !lexer_amount(lexer, "a word", KIND_NUMBER, INT16_MIN, UINT16_MAX, word))
            return false;
    }
    buffer_add_le(assembler->draft.out, 2, (uint32_t)model);
    buffer_add_le(assembler->draft.out, 2, (uint32_t)spare);
    return true;
}

static bool parse_actors(Assembler *assembler, Lexer *lexer, Buffer *actors)
{
    if (!lexer_expect(lexer, "actors") || !lexer_expect(lexer, "=") || !lexer_expect(lexer, "["))
        return false;
    do {
        Amount actor;
        NamedUse use = {assembler->assembly.scope, IDLE_ROW_ACTORS + 2 * (int32_t)actors->count};
        if (!parse_record_number(assembler, "an actor", NUMBERS_CONTEXTS, use, &actor) ||
            !amount_check(lexer, "an actor", &actor, 0, UINT8_MAX))
            return false;
        array_push(actors, (uint8_t)actor.value);
    } while (lexer_accept(lexer, ","));
    return lexer_expect(lexer, "]");
}

bool parse_idle_header(Assembler *assembler, Lexer *lexer)
{
    SCOPED Buffer actors = {0}, modes = {0};
    if (!parse_actors(assembler, lexer, &actors)) return false;
    if (lexer_accept(lexer, "modes") &&
        !(lexer_expect(lexer, "=") && parse_list(lexer, "a mode", KIND_NUMBER, 1, &modes)))
        return false;
    if (actors.count > UINT8_MAX || modes.count > actors.count)
        return lexer_fail(lexer, "a row has 1 to 255 actors, and at most one mode for each");
    Buffer *out = assembler->draft.out;
    array_push(out, (uint8_t)actors.count);
    buffer_extend(out, 2); /* the row's size */
    for (size_t i = 0; i < actors.count; i++)
        buffer_add_le(out, 2, actors.items[i] | bytes_le(buffer_bytes(&modes), i, 1) << 8);
    return true;
}

/* It runs up to the next of its group, or to the end of the group's bytes. */
static size_t record_size(const Draft *draft, const RecordDraft *record, const Buffer *bytes)
{
    for (const RecordDraft *next = record + 1; next <= array_last(&draft->records); next++)
        if (next->group == record->group) return next->offset - record->offset;
    return bytes->count - record->offset;
}

#define fail_in_record(assembler, record, ...)                                                               \
    (error_set((assembler)->assembly.error, __VA_ARGS__),                                                    \
     assembly_fail_at(&(assembler)->assembly, (record)->line, (record)->column))

bool build_idle_rows(Assembler *assembler, Buffer *section)
{
    const Draft *draft = &assembler->draft;
    size_t first = section->count;
    buffer_add(section, buffer_bytes(&draft->idle_rows));
    array_each (record, &draft->records) {
        if (record->group != GROUP_IDLE) continue;
        size_t size = record_size(draft, record, &draft->idle_rows);
        if (size > MAN_RECORD_LIMIT)
            return fail_in_record(assembler, record, "IDLE[%d] is longer than %d bytes", record->index,
                                  MAN_RECORD_LIMIT);
        store_le(section->items + first + record->offset + 1, 2, (uint32_t)size);
    }
    return true;
}

bool build_prescript(Assembler *assembler, Buffer *prescript)
{
    const Draft *draft = &assembler->draft;
    size_t count = (size_t)draft->counts[GROUP_EFFECTS], start = 2 + 2 * count;
    const RecordDraft *last = NULL;
    array_each (record, &draft->records) {
        if (record->group != GROUP_EFFECTS) continue;
        if (record_size(draft, record, &draft->effects) % 2)
            return fail_in_record(assembler, record, "FX[%d] has an odd number of bytes", record->index);
        if (start + record->offset > UINT16_MAX)
            return fail_in_record(assembler, record, "FX[%d] would start past the first 64 KiB of its file",
                                  record->index);
        if (!last) buffer_add_le(prescript, 2, (uint32_t)count);
        if (!last && record->index) buffer_add_le(prescript, 2, (uint32_t)start); /* no sounds */
        buffer_add_le(prescript, 2, (uint32_t)(start + record->offset));
        last = record;
    }
    buffer_add(prescript, buffer_bytes(&draft->effects));
    return !last ||
           (prescript->count <= PRESCRIPT_SIZE_LIMIT &&
            prescript_count(buffer_bytes(prescript), prescript->count)) ||
           fail_in_record(assembler, last,
                          "the effects need a program after FX[0], and may have %d bytes in all",
                          PRESCRIPT_SIZE_LIMIT);
}
