#include "source/assembly.h"

#include "base/lines.h"

/* There are marks enough for any scene. Only plain bytecode can be longer. */
enum { MISTAKES_LIMIT = 10, MARKS_LIMIT = 500000 };

/* Errors. */

static void add_mistake(Assembly *assembly, int line, int column)
{
    array_each (mistake, &assembly->mistakes)
        if (mistake->line == line) return; /* the pass before found it */
    source_locate_error(assembly->source, line, column, assembly->error);
    array_push(&assembly->mistakes, (Mistake){line, *assembly->error});
}

static int by_line(const void *a, const void *b)
{
    return ORDER(((const Mistake *)a)->line, ((const Mistake *)b)->line);
}

/* The error has as many of them as fit. */
static void report_mistakes(Assembly *assembly)
{
    array_sort(&assembly->mistakes, by_line);
    Error *error = assembly->error;
    *error = assembly->mistakes.items->error;
    for (size_t i = 1; i < assembly->mistakes.count; i++)
        if (!error_add_line(error, &assembly->mistakes.items[i].error)) break;
}

void assembly_locate_error(Assembly *assembly, int line, int column)
{
    add_mistake(assembly, line, column);
    report_mistakes(assembly);
}

/* Names. */

static uint64_t name_key(const Word *name, int scope)
{
    return bytes_hash(bytes_of_string(name->chars), (uint64_t)scope);
}

const Label *assembly_find_label(const Assembly *assembly, int scope, const Word *name)
{
    const uint64_t *index = map_find(&assembly->label_index, name_key(name, scope));
    return index ? &assembly->labels.items[*index] : NULL;
}

static const Constant *constant_named(const Assembly *assembly, const Word *name)
{
    const uint64_t *index =
        assembly->constants.count ? map_find(&assembly->constant_index, name_key(name, 0)) : NULL;
    return index ? &assembly->constants.items[*index] : NULL;
}

/* A constant can decide an instruction's size, so every pass must know it from the same line on. */
bool assembly_find_constant(Lexer *lexer, const Word *name, const Constant **constant)
{
    *constant = lexer->assembly ? constant_named(lexer->assembly, name) : NULL;
    return !*constant || (*constant)->statement < lexer->assembly->statement ||
           lexer_fail(lexer, "the `.const` of `%s` must come before this line", name->chars);
}

bool assembly_claim_name(Assembly *assembly, const Word *name)
{
    if (constant_named(assembly, name))
        return fail(assembly->error, "`%s` is the name of a constant", name->chars);
    return assembly->final || ++assembly->name_count <= SYMBOLS_LIMIT ||
           fail(assembly->error, "a source may have %d labels and names", SYMBOLS_LIMIT);
}

bool assembly_take_labels(Assembly *assembly, int64_t value)
{
    Lexer *lexer = &assembly->lexer;
    while (lexer->token.kind == TOKEN_NAME && *skip_spaces(lexer->token.start + lexer->token.length) == ':') {
        const char *start = lexer->error_at = lexer->token.start;
        Label label = {.scope = assembly->scope, .value = value};
        if (!lexer_name(lexer, "a label", &label.name) || !lexer_expect(lexer, ":") ||
            !assembly_claim_name(assembly, &label.name))
            return false;
        if (assembly->final) continue;
        if (assembly_find_label(assembly, label.scope, &label.name))
            return lexer_fail_at(lexer, start, "the label `%s` is already defined", label.name.chars);
        map_put(&assembly->label_index, name_key(&label.name, label.scope), assembly->labels.count);
        array_push(&assembly->labels, label);
    }
    Lexer ahead = *lexer;
    return !(lexer_accept_directive(&ahead, ".const") || lexer_accept_directive(&ahead, ".include")) ||
           lexer_fail(lexer, "this directive takes no label; put that in a line of its own");
}

/* A file of constants can be included twice, as long as it says the same. */
static bool take_constant(Assembly *assembly)
{
    Lexer *lexer = &assembly->lexer;
    const char *start = lexer->token.start;
    Word name;
    Amount amount;
    if (!lexer_name(lexer, "a name", &name)) return false;
    if (!lexer_accept(lexer, "=")) lexer_accept(lexer, ",");
    if (!amount_take(lexer, "a number", KIND_NUMBER, PRECEDENCE_ANY, &amount)) return false;

    lexer->error_at = start;
    const Constant *old = constant_named(assembly, &name);
    if (old)
        return old->value == amount.value ||
               fail(assembly->error, "`%s` is already %lld", name.chars, (long long)old->value);
    if (!assembly_claim_name(assembly, &name)) return false;
    map_put(&assembly->constant_index, name_key(&name, 0), assembly->constants.count);
    array_push(&assembly->constants, (Constant){name, amount.value, amount.is_bits, assembly->statement});
    return true;
}

/* Passes. */

static bool take_statement(Assembly *assembly, bool (*statement)(void *data), void *data)
{
    Lexer *lexer = &assembly->lexer;
    if (lexer_accept_directive(lexer, ".const")) return take_constant(assembly);
    if (lexer_accept_directive(lexer, ".include"))
        return lexer_fail_at(lexer, skip_spaces(lexer->line), "`.include` works only in a whole source file");
    return statement(data);
}

void assembly_offer_directives(Suggestion *suggestion)
{
    suggestion_offer(suggestion, ".const");
    suggestion_offer(suggestion, ".include");
}

bool assembly_pass(Assembly *assembly, bool final, bool (*statement)(void *data), void *data)
{
    if (final != assembly->final) assembly->statement = 0;
    assembly->final = final;
    Lexer *lexer = &assembly->lexer;
    SCOPED_BY(lines_close) Lines lines = lines_open(assembly->source.text);
    bool stops = false;
    for (const char *line; !stops && (line = lines_next(&lines));) {
        if (!source_report(&assembly->source, &lines, assembly->error)) return false;
        assembly->line_number = lines.number;
        *lexer = lexer_open(line, assembly->error);
        if (lexer_sees_no_statement(lexer)) continue;
        lexer->assembly = assembly;
        assembly->can_go_on = false;
        assembly->statement++;
        if (take_statement(assembly, statement, data) && lexer_expect_end(lexer)) continue;
        add_mistake(assembly, lines.number, lexer_column(lexer, lexer->error_at));
        stops = !assembly->can_go_on || !assembly->source.map || assembly->mistakes.count >= MISTAKES_LIMIT;
    }
    if (!assembly->mistakes.count || !(stops || final)) return true;
    report_mistakes(assembly);
    return false;
}

void assembly_mark(Assembly *assembly, MarkKind kind, const char *start, size_t offset, size_t size)
{
    bool is_empty = !size && kind <= MARK_DATA;
    if (!assembly->final || !assembly->source.map || is_empty || assembly->marks.count >= MARKS_LIMIT) return;
    const Lexer *lexer = &assembly->lexer;
    array_push(&assembly->marks,
               (SourceMark){kind, assembly->line_number, lexer_column(lexer, start), (uint32_t)offset,
                            (uint32_t)size, (uint32_t)(start - lexer->line),
                            (uint32_t)(lexer->token.start - lexer->line)});
}

void assembly_free(Assembly *assembly)
{
    array_free(&assembly->labels);
    array_free(&assembly->constants);
    map_free(&assembly->label_index);
    map_free(&assembly->constant_index);
    array_free(&assembly->marks);
    array_free(&assembly->mistakes);
}
