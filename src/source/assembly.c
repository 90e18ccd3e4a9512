#include "source/assembly.h"

#include "base/lines.h"
#include "program/symbols.h"

bool assembly_pass(Assembly *assembly, bool final, bool (*statement)(void *data), void *data)
{
    assembly->final = final;
    Lexer *lexer = &assembly->lexer;
    SCOPED_BY(lines_close) Lines lines = lines_open(assembly->text);
    for (const char *line; (line = lines_next(&lines));) {
        assembly->line_number = lines.number;
        *lexer = lexer_open(line, assembly->error);
        if (lexer->token.kind == TOKEN_END || lexer_sees(lexer, "\x1A")) continue; /* DOS ends files so */
        if (!statement(data) || !lexer_expect_end(lexer))
            return fail_at_line(assembly->error, assembly->path, lines.number,
                                lexer_column(lexer, lexer->error_at));
    }
    return true;
}

static uint64_t label_key(const Word *name, int scope)
{
    return bytes_hash(bytes_of_string(name->chars), (uint64_t)scope);
}

const Label *assembly_find_label(const Assembly *assembly, int scope, const Word *name)
{
    const uint64_t *index = map_find(&assembly->label_index, label_key(name, scope));
    return index ? &assembly->labels.items[*index] : NULL;
}

bool assembly_count_name(Assembly *assembly)
{
    return assembly->final || ++assembly->name_count <= SYMBOLS_LIMIT ||
           lexer_fail(&assembly->lexer, "a source may have %d labels and names", SYMBOLS_LIMIT);
}

bool assembly_take_labels(Assembly *assembly, int scope, int64_t value)
{
    Lexer *lexer = &assembly->lexer;
    while (lexer->token.kind == TOKEN_NAME && *skip_spaces(lexer->token.start + lexer->token.length) == ':') {
        const char *start = lexer->token.start;
        Label label = {.scope = scope, .value = value};
        if (!lexer_name(lexer, "a label", &label.name) || !lexer_expect(lexer, ":")) return false;
        if (assembly->final) continue;
        if (!assembly_count_name(assembly)) return false;
        if (assembly_find_label(assembly, scope, &label.name))
            return lexer_fail_at(lexer, start, "the label `%s` is already defined", label.name.chars);
        map_put(&assembly->label_index, label_key(&label.name, scope), assembly->labels.count);
        array_push(&assembly->labels, label);
    }
    return true;
}

bool assembly_label(Assembly *assembly, int scope, int64_t guess, int64_t *value)
{
    Lexer *lexer = &assembly->lexer;
    const char *start = lexer->token.start;
    Word name;
    if (!lexer_name(lexer, "a label", &name)) return false;
    const Label *known = assembly_find_label(assembly, scope, &name);
    *value = known ? known->value : guess;
    if (known || !assembly->final) return true;

    Suggestion suggestion = {.typed = name.chars};
    array_each (label, &assembly->labels)
        if (label->scope == scope) suggestion_offer(&suggestion, label->name.chars);
    lexer->error_at = start;
    return fail_unknown(assembly->error, "label", &suggestion);
}

bool assembly_bytes(Lexer *lexer, Buffer *out)
{
    while (lexer->token.kind != TOKEN_END) {
        int64_t value = 0;
        if (!lexer_number(lexer, "a byte", INT8_MIN, UINT8_MAX, &value)) return false;
        array_push(out, (uint8_t)value);
        lexer_accept(lexer, ",");
    }
    return true;
}

void assembly_free(Assembly *assembly)
{
    array_free(&assembly->labels);
    map_free(&assembly->label_index);
}
