#include "notes/point_line.h"

#include "notes/notes.h"
#include "source/lexer.h"

static size_t count_words(const char *text, const Token *word)
{
    size_t count = 0;
    for (Lexer lexer = lexer_open(text, IGNORED); lexer.token.kind != TOKEN_END; lexer_advance(&lexer))
        count +=
            lexer.token.length == word->length && memcmp(lexer.token.start, word->start, word->length) == 0;
    return count;
}

/* The user's own spelling is kept unless it has a word that the plain one lacks, which must be a name. */
static void add_condition(const Expr *condition, Text *text)
{
    SCOPED Text plain = {0};
    expr_add_plain(condition, &plain);
    Lexer lexer = lexer_open(expr_text(condition), IGNORED);
    while (lexer.token.kind != TOKEN_END &&
           (lexer.token.kind != TOKEN_NAME || count_words(text_string(&plain), &lexer.token)))
        lexer_advance(&lexer);
    text_printf(text, " if %s", lexer.token.kind == TOKEN_END ? expr_text(condition) : text_string(&plain));
}

static void add_contexts(Program *program, const Point *point, Text *text)
{
    SCOPED_BY(finder_free) Finder finder = {program};
    array_each (context, &point->contexts) {
        Fingerprint fingerprint = fingerprint_of_record(&finder, context->at.scene, context->at.record);
        text_printf(text, "%s0x%02x=%s", context == point->contexts.items ? CONTEXTS_MARK : " ", context->id,
                    topic_of_record(program, context->at).text);
        fingerprint_add(&fingerprint, text);
    }
}

void point_add_line(const Machine *machine, const Point *point, Text *text)
{
    text_printf(text, "%s%s%s ", point->enabled ? "" : "disabled ", point->trace ? "trace " : "",
                point->event == EVENT_ARRIVE ? "break" : point_kind_word(point));
    if (point->event == EVENT_ARRIVE) {
        text_add(text, topic_of_instruction(machine->program, point->at).text);
    } else if (point->span.variable) {
        span_add_expression(&point->span, text);
    } else {
        Point unnamed = *point;
        unnamed.target = NO_CONTEXT;
        point_add_subject(machine, &unnamed, text);
        if (point->target != NO_CONTEXT) text_printf(text, " 0x%02x", point->target);
    }
    if (point->condition) add_condition(point->condition, text);
    add_contexts(machine->program, point, text);
}

bool point_line_find_contexts(const Debugger *debugger, const char *line, NamedContexts *contexts,
                              Error *error)
{
    const char *mark = strstr(line, CONTEXTS_MARK);
    for (const char *at = mark ? mark + strlen(CONTEXTS_MARK) : ""; *at;
         at = skip_spaces(at + strcspn(at, " "))) {
        SCOPED char *word = copy_chars(at, strcspn(at, " "));
        char *sign = NULL;
        NamedContext context = {(uint16_t)strtoul(word, &sign, 0)};
        if (*sign != '=') return fail(error, "expected ID=RECORD, not `%.40s`", word);
        if (!notes_find_place(debugger, sign + 1, &context.at, error)) return false;
        array_push(contexts, context);
    }
    return true;
}
