#include "shell/args.h"

#include "base/lines.h"
#include "expr/location.h"
#include "notes/fingerprint.h"
#include "source/lexer.h"

const Arg *arg(const Args *args, const char *name)
{
    for (size_t i = 0; i < args->count; i++) {
        const Arg *each = &args->items[i];
        if (starts_with(each->is.name, name) && strchr("|.", each->is.name[strlen(name)]))
            return each->given ? each : NULL;
    }
    return NULL;
}

int64_t arg_number(const Args *args, const char *name, int64_t otherwise)
{
    return arg(args, name) ? arg(args, name)->number : otherwise;
}

const char *arg_text(const Args *args, const char *name)
{
    return arg(args, name) ? arg(args, name)->text : NULL;
}

bool arg_count(const Args *args, const char *name, int64_t otherwise, int64_t most, uint64_t *count,
               Error *error)
{
    int64_t given = arg_number(args, name, otherwise);
    *count = (uint64_t)given;
    if (given >= 1 && given <= most) return true;
    return most == INT64_MAX ? fail(error, "%s must be at least 1", name)
                             : fail(error, "%s must be from 1 to %lld", name, (long long)most);
}

/* Where addresses are written in plain hex, one may have its bank in front, as a location does. */
static bool evaluate_in(const Scope *scope, Kind kind, const char *text, int64_t *value, Error *error)
{
    bool is_bare = kind_class(kind) == CLASS_ADDRESS && scope->machine->program->type->has_bare_addresses;
    if (!is_bare || !strchr(text, ':') || strchr(text, '?'))
        return expr_value_of(scope, kind, text, value, error);

    Location location = {0};
    bool found = location_parse(scope, NO_LOCATION, text, &location, error);
    *value = location.pc;
    return found &&
           (!location_is_aside(scope->machine->program, location) ||
            fail(error, "%s is not in the scripts' memory; `read`, `list` and `edit` take it", text));
}

bool evaluate_number(const Debugger *debugger, Kind kind, const char *text, int64_t *value, Error *error)
{
    if (debugger)
        return evaluate_in(&(Scope){debugger->machine, debugger->context}, kind, text, value, error);
    Lexer lexer = lexer_open(text, error);
    return lexer_number(&lexer, "a number", -INT64_MAX, INT64_MAX, value) && lexer_expect_end(&lexer);
}

bool evaluate_location(const Debugger *debugger, const char *text, Location *at, Error *error)
{
    return location_parse(&(Scope){debugger->machine, debugger->context}, debugger_here(debugger), text, at,
                          error);
}

static bool convert(Arg *given, const Debugger *debugger, bool in_bulk, Error *error)
{
    const char *text = given->text;
    if (given->is.type == ARG_KEYWORD)
        return given->is.is_option || (given->number = keyword_index(&given->is, text)) >= 0 ||
               fail(error, "expected %s, not `%s`", given->is.name, text);
    if (!debugger)
        return given->is.type != ARG_NUMBER ||
               evaluate_number(NULL, KIND_NUMBER, text, &given->number, error);

    Scope scope = {debugger->machine, debugger->context, in_bulk};
    Program *program = debugger->machine->program;
    if (given->is.type == ARG_LOCATION || (given->is.type == ARG_NUMBER && given->is.kind == KIND_CONTEXT)) {
        if (!fingerprint_follow_word(program, machine_scene(debugger->machine), text, &given->location,
                                     error))
            return false;
        const Record *record = program_record(program, given->location);
        if (record) given->number = record->context;
        if (record) return true;
    }
    int scene = 0;
    switch (given->is.type) {
    case ARG_NUMBER:
        return evaluate_in(&scope, parameter_kind(&given->is, program), text, &given->number, error);
    case ARG_LOCATION: return location_parse(&scope, debugger_here(debugger), text, &given->location, error);
    case ARG_SCENE:
        if (!program_require_scene(program, text, &scene, error)) return false;
        given->number = scene;
        return true;
    case ARG_EXPR: return (given->expr = expr_parse_as(&scope, KIND_NUMBER, text, error));
    case ARG_SPAN:
        return (given->expr = expr_parse_as(&scope, KIND_NUMBER, text, error)) &&
               expr_span(given->expr, &scope, &given->span, error);
    default: return true;
    }
}

static Arg *option_named(Args *args, const char *word, size_t length)
{
    for (size_t i = 0; i < args->count; i++)
        if (args->items[i].is.is_option && strlen(args->items[i].is.name) == length &&
            starts_with(word, args->items[i].is.name))
            return &args->items[i];
    return NULL;
}

/* The next positional argument that can take `word`. An optional keyword is passed over if it is another
 * word. */
static Arg *next_positional(Args *args, size_t *cursor, const char *word, size_t length)
{
    while (*cursor < args->count) {
        Arg *each = &args->items[(*cursor)++];
        if (each->is.is_option) continue;
        SCOPED char *typed = copy_chars(word, length);
        bool passed_over =
            each->is.type == ARG_KEYWORD && each->is.optional && keyword_index(&each->is, typed) < 0;
        size_t later = *cursor;
        while (later < args->count && args->items[later].is.is_option)
            later++;
        if (!passed_over || later == args->count) return each;
    }
    return NULL;
}

static bool is_last_positional(const Args *args, const Arg *positional)
{
    for (const Arg *each = positional + 1; each < args->items + args->count; each++)
        if (!each->is.is_option) return false;
    return true;
}

static bool takes_rest(const Arg *taker)
{
    return taker->is.type == ARG_REST || taker->is.type == ARG_REMARK;
}

/* An expression at the end may have spaces in it: it runs up to the next option. */
static size_t value_length(Args *args, const Arg *taker, const char *text)
{
    size_t length = word_length(text);
    bool is_expression = taker->is.type == ARG_EXPR || taker->is.type == ARG_SPAN ||
                         taker->is.type == ARG_LOCATION || taker->is.type == ARG_NUMBER;
    bool greedy = takes_rest(taker) ||
                  (is_expression &&
                   (taker->is.is_option ? taker->is.type == ARG_EXPR : is_last_positional(args, taker)));
    for (const char *next; greedy && *(next = skip_spaces(text + length));) {
        if (option_named(args, next, word_length(next))) break;
        length = (size_t)(next - text) + word_length(next);
    }
    return length;
}

static bool misused(const Args *args, Error *error, const char *problem, const char *word, size_t length)
{
    const Command *command = args->command;
    bool follows_file =
        args->last && args->last->is.type == ARG_FILE && same(problem, "unexpected") && *word != '-';
    return fail(error, "%s %.*s; %susage: %s%s%s", problem, (int)MIN(length, 80), word,
                follows_file ? "put a name that has spaces in quotes; " : "", command->name,
                command->usage[0] ? " " : "", command->usage);
}

bool args_match(Args *args, const char *text, Error *error)
{
    Parameter parameters[ARGS_LIMIT];
    args->count = usage_parameters(args->command->usage, parameters);
    for (size_t i = 0; i < args->count; i++)
        args->items[i] = (Arg){parameters[i]};
    size_t cursor = 0;
    for (size_t length; (length = word_length(text = skip_spaces(text))); text += length) {
        Arg *taker = option_named(args, text, length);
        if (taker && taker->is.type != ARG_SWITCH) {
            text = skip_spaces(text + length);
            if (!*text)
                return misused(args, error, "a value must follow", taker->is.name, strlen(taker->is.name));
        } else if (!taker) {
            taker = next_positional(args, &cursor, text, length);
            bool is_gdb_format = taker && taker->is.type == ARG_NUMBER && *text == '/';
            bool fits = (taker && !is_gdb_format && (takes_rest(taker) || !starts_with(text, "--"))) ||
                        misused(args, error, "unexpected", text, length);
            args->last = NULL;
            if (!fits) return false;
        }
        if (taker->given) return misused(args, error, "repeated", taker->is.name, strlen(taker->is.name));
        length = value_length(args, taker, text);
        taker->text = takes_rest(taker) ? copy_chars(text, length) : unquote(text, length);
        taker->given = true;
        args->last = taker;
    }
    for (Arg *each = args->items; each < args->items + args->count; each++)
        if (!each->given && !each->is.optional)
            return misused(args, error, "missing", each->is.name, strlen(each->is.name));
    return true;
}

static bool take_aside(const Args *args, Arg *given, const Debugger *debugger)
{
    return given->is_aside = args->command->traits & SEES_ASIDE && debugger && strchr(given->text, ':') &&
                             evaluate_location(debugger, given->text, &given->location, IGNORED) &&
                             location_is_aside(debugger->machine->program, given->location);
}

bool args_parse(Args *args, const Debugger *debugger, const char *text, Error *error)
{
    if (!args_match(args, text, error)) return false;
    if (args->last && args->last->is.type != ARG_REMARK && !words_are_whole(text, error)) return false;
    for (Arg *each = args->items; each < args->items + args->count; each++)
        if (each->given && !take_aside(args, each, debugger) &&
            !convert(each, debugger, args->in_bulk, error))
            return false;
    return true;
}

void args_free(Args *args)
{
    for (size_t i = 0; i < args->count; i++) {
        free(args->items[i].text);
        expr_free(args->items[i].expr);
    }
    args->count = 0;
}
