#include "shell/query.h"

#include "base/utf8.h"
#include "expr/location.h"
#include "shell/args.h"
#include "source/lexer.h"

#include <ctype.h>
#include <limits.h>

/* Hex bytes, in which ?? stands for any. */
static bool parse_pattern(const char *text, PatternList *patterns, Error *error)
{
    Pattern pattern = {0};
    SCOPED Buffer bytes = {0};
    for (const char *at = text; *at && bytes.count <= sizeof pattern.bytes;) {
        size_t length = strcspn(at, "?"), first = bytes.count;
        SCOPED char *run = copy_chars(at, length);
        if (strspn(run, " ,") != length && !parse_hex_bytes(run, &bytes, error)) return false;
        for (size_t i = first; i < MIN(bytes.count, sizeof pattern.bytes); i++) {
            pattern.bytes[i] = bytes.items[i];
            pattern.mask[i] = 0xFF;
        }
        at += length;
        if (!*at) break;
        if (at[1] != '?') return fail(error, "write ?? for a byte that may be anything");
        array_push(&bytes, 0);
        at += 2;
    }
    pattern.size = bytes.count;
    if (pattern.size == 0 || pattern.size > sizeof pattern.bytes)
        return fail(error, "a pattern has from 1 to %zu bytes", sizeof pattern.bytes);
    array_push(patterns, pattern);
    return true;
}

/* Appends the flags of a bank that lie in the query's addresses. */
static void add_flags_within(const Machine *machine, const Span *bank, Query *query)
{
    uint32_t start = 0;
    if (!variable_is_bank(bank->variable) || !span_address(machine, bank, &start, IGNORED)) return;
    int64_t first = MAX(query->first - start, 0) * 8, end = MIN((query->last + 1 - start) * 8, bank->count);
    if (first < end)
        array_push(&query->flags,
                   (Reference){bank->variable->kind, USE_OTHER, (int32_t)first, (int32_t)(end - first - 1),
                               bank->owner ? (int)bank->id : NO_CONTEXT});
}

/* Memory may have several addresses, and scripts use the one that the game's variables have. */
static void unmirror(const Machine *machine, Query *query)
{
    const Variable *known = machine->type->variables;
    uint32_t offset = 0, known_offset = 0, found = 0;
    if (known->is_private || !machine_translate(machine, query->first, 1, &offset) ||
        !machine_translate(machine, known->address, 1, &known_offset))
        return;
    uint32_t usual = known->address + offset - known_offset;
    if (!machine_translate(machine, usual, 1, &found) || found != offset) return;
    query->last += usual - query->first;
    query->first = usual;
}

static void find_flags_within(const Machine *machine, Query *query)
{
    unmirror(machine, query);
    SCOPED SpanList spans = {0};
    SCOPED ContextList contexts = machine_contexts(machine);
    spans_of_table(machine->type->variables, NULL, 0, &spans);
    array_each (context, &contexts)
        spans_of_table(machine->type->structs->fields, machine->type->structs, context->id, &spans);
    array_each (span, &spans)
        add_flags_within(machine, span, query);
    query->owners_scene = machine_scene(machine);
}

static bool is_flag_word(const Span *span)
{
    for (const Variable *field = span->owner->fields; field->name; field++)
        if (variable_is_bank(field) && field->address == span->variable->address) return true;
    return false;
}

static bool parse_place(const Debugger *debugger, const char *text, Query *query, Error *error)
{
    const Machine *machine = debugger->machine;
    Scope scope = debugger_scope(debugger);
    Span span;
    if (!span_parse(&scope, text, &span, error)) return false;
    if (variable_is_bank(span.variable)) {
        query->kind = span.variable->kind;
        query->first = span.first;
        query->last = span.first + span.count - 1;
        if (span.owner) query->owner = (int)span.id;
        return true;
    }
    uint32_t address = 0;
    if (span.owner && !is_flag_word(&span))
        return fail(error, "instructions do not name the fields of %s; `watch %s` finds who writes it",
                    span.owner->name, text);
    if (!span_address(machine, &span, &address, error)) return false;
    query->kind = KIND_VARIABLE;
    query->first = address;
    query->last = address + (int64_t)span.count * MAX(span.variable->size, span.variable->stride) - 1;
    return true;
}

static bool parse_id(const Debugger *debugger, const Query *query, const char *text, int64_t *id,
                     Error *error)
{
    const Machine *machine = debugger->machine;
    const Symbol *symbol = symbols_named(&machine->program->symbols, query->kind, text,
                                         query->scene == NOWHERE ? machine_scene(machine) : query->scene);
    if (symbol) {
        *id = symbol->id;
        return true;
    }
    SCOPED IntList named = program_ids_named(machine->program, query->kind, text, 0, INT_MAX);
    if (named.count) return symbols_choose(&machine->program->symbols, query->kind, text, &named, id, error);
    if (query->kind == KIND_CODE) {
        Location at;
        if (!evaluate_location(debugger, text, &at, error)) return false;
        *id = location_offset(machine->program, at);
        return !location_is_aside(machine->program, at) || location_settle(machine, &at, error);
    }
    if (query->kind == KIND_NATIVE)
        return evaluate_number(debugger, KIND_VARIABLE, strchr(text, ':') ? strchr(text, ':') + 1 : text, id,
                               error);
    if (!evaluate_number(debugger, query->kind, text, id, error)) return false;
    return (*id >= INT16_MIN && *id <= (query->kind == KIND_VARIABLE ? UINT32_MAX : UINT16_MAX)) ||
           fail(error, "no %s can have the number %s", kind_word(query->kind), text);
}

static bool parse_range(const Debugger *debugger, const char *text, Query *query, Error *error)
{
    const char *dots = strstr(text, "..");
    SCOPED char *first = copy_chars(text, dots ? (size_t)(dots - text) : strlen(text));
    bool ok = parse_id(debugger, query, first, &query->first, error) &&
              parse_id(debugger, query, dots ? dots + 2 : first, &query->last, error);
    const Symbol *variable =
        symbols_named(&debugger->machine->program->symbols, KIND_VARIABLE, text, EVERY_SCENE);
    if (variable && query->kind == KIND_VARIABLE) query->last += MAX(variable->size, 1) - 1;
    return ok && (query->first <= query->last || fail(error, "the range %s runs backwards", text));
}

/* Any name will do, since a script may well name a scene that is not there. */
static void name_scene(Program *program, const char *name, Query *query)
{
    int scene = program_find_scene(program, name);
    query->words = copy_string(scene == NOWHERE ? name : program_scene(program, scene)->name);
    query->first = query->last = scene == NOWHERE ? INT64_MAX : program_scene(program, scene)->number;
}

static bool parse_which(const Debugger *debugger, const char *which, Query *query, Error *error)
{
    Program *program = debugger->machine->program;
    switch (query->type) {
    case QUERY_BYTES: return parse_pattern(which, &query->patterns, error);
    case QUERY_WORDS:
        query->words = copy_string(which);
        return utf8_is_valid(which) || fail(error, "these words are not UTF-8; save or type them as UTF-8");
    case QUERY_FORM:
        if (query->bytewise && !parse_pattern(which, &query->patterns, error))
            return fail(error, "--bytewise needs the instruction's bytes, as in `xref op 4c e2 --bytewise`");
        return program_match_forms(program, which, &query->forms, error);
    default: break;
    }
    if (query->kind == KIND_SCENE && !isdigit((uint8_t)*which)) {
        name_scene(program, which, query);
        return true;
    }
    if (query->kind == KIND_VARIABLE &&
        (strchr(which, '[') || variable_named(debugger->machine->type->variables, which)))
        return parse_place(debugger, which, query, error);
    return parse_range(debugger, which, query, error);
}

/* A prefix's context counts only if the instruction names nothing else. */
static bool parse_instruction(const Debugger *debugger, const char *text, Query *query, Error *error)
{
    const Machine *machine = debugger->machine;
    Location at;
    if (!evaluate_location(debugger, text, &at, error) || !location_settle(machine, &at, error)) return false;
    Code code = machine_code(machine, at.scene, at.record);
    SCOPED InstructionList rows = flow_rows(&code, NULL, 0);
    const Instruction *instruction = flow_find(&rows, at.pc);
    SCOPED ReferenceList references = {0};
    if (instruction) code_references(&code, instruction, &references);
    if (!references.count) return fail(error, "the instruction at %s names no flag, item or the like", text);

    const Reference *named = &references.items[references.count > 1 && references.items[0].use == USE_ACT];
    query->kind = named->kind;
    query->first = reference_number(named);
    query->last = query->first + named->more;
    query->owner = named->owner;
    if (named->name.size) query->words = copy_chars((const char *)named->name.data, named->name.size);
    if (named->owner != NO_CONTEXT || named->kind == KIND_CONTEXT) query->scene = at.scene;
    return true;
}

QueryWords query_words(const Program *program)
{
    static const QueryWord shared[] = {{"subroutine", QUERY_ID, KIND_CODE},
                                       {"sub", QUERY_ID, KIND_CODE},
                                       {"op", QUERY_FORM},
                                       {"opcode", QUERY_FORM},
                                       {"bytes", QUERY_BYTES},
                                       {"text", QUERY_WORDS}};
    QueryWords words = {0};
    kinds_each (kind, program->symbols.kinds) {
        if (*kind == KIND_CODE || *kind == KIND_PLACE) continue;
        array_push(&words, (QueryWord){(*kind)->word, QUERY_ID, *kind});
        if ((*kind)->alias) array_push(&words, (QueryWord){(*kind)->alias, QUERY_ID, *kind});
    }
    for (size_t i = 0; i < COUNT(shared); i++)
        array_push(&words, shared[i]);
    return words;
}

static bool find_word(const Program *program, Suggestion *suggestion, Query *query)
{
    SCOPED QueryWords words = query_words(program);
    array_each (each, &words) {
        suggestion_offer(suggestion, each->word);
        if (strcasecmp(suggestion->typed, each->word) != 0) continue;
        query->type = each->type;
        query->kind = each->kind;
        return true;
    }
    return false;
}

static bool fail_with_kinds(const Machine *machine, const char *what, Error *error)
{
    SCOPED QueryWords words = query_words(machine->program);
    SCOPED Text kinds = {0};
    array_each (each, &words)
        if (each == words.items || each->type != each[-1].type || each->kind != each[-1].kind)
            text_printf(&kinds, "%s, ", each->word);
    return fail(error, "the %s VM has no kind or name `%.40s`; its kinds are %sand at", machine->game->name,
                what, text_string(&kinds));
}

static bool parse_subject(const Debugger *debugger, const char *what, const char *which, Query *query,
                          Error *error)
{
    if (same(what, "at")) return parse_instruction(debugger, which ? which : ".", query, error);
    Suggestion suggestion = {.typed = what};
    if (find_word(debugger->machine->program, &suggestion, query)) {
        const Game *game = debugger->machine->game;
        if (query->type == QUERY_WORDS && !game->analysis->dialogue && !query->bytewise)
            return fail(error, "the words of the %s VM cannot be searched", game->name);
        if (!which && query->type == QUERY_BYTES)
            return fail(error, "say which bytes, as in `xref bytes 4c e2 ?? 00`");
        return !which || parse_which(debugger, which, query, error);
    }
    const Machine *machine = debugger->machine;
    kinds_each (kind, machine->program->symbols.kinds) {
        query->kind = *kind;
        if (!which && symbols_named(&machine->program->symbols, *kind, what, machine_scene(machine)))
            return parse_which(debugger, what, query, error);
    }
    if (!which && (strpbrk(what, "[.") || variable_named(machine->type->variables, what)))
        return parse_place(debugger, what, query, error);
    if (suggestion.best[0]) return fail_unknown(error, "kind", &suggestion);
    return fail_with_kinds(machine, what, error);
}

/* Letters match in either case, as they do in decoded dialogue. */
static Pattern spell_words(const char *words)
{
    enum { CASE_BIT = 0x20 };
    Pattern spelt = {.size = strlen(words)};
    memcpy(spelt.bytes, words, spelt.size);
    for (size_t i = 0; i < spelt.size; i++)
        spelt.mask[i] = isalpha(spelt.bytes[i]) ? UINT8_MAX ^ CASE_BIT : UINT8_MAX;
    return spelt;
}

static bool add_spellings(const Program *program, Query *query, Error *error)
{
    enum { RANGE_LIMIT = 256 };
    const Analysis *analysis = program->game->analysis;
    if (query->words) {
        size_t length = 0;
        while ((int8_t)query->words[length] > 0)
            length++;
        if (query->words[length] || length > sizeof(Pattern){0}.bytes)
            return fail(error,
                        "--bytewise takes at most %zu characters of ASCII; for others, give their bytes to "
                        "`xref bytes`",
                        sizeof(Pattern){0}.bytes);
        array_push(&query->patterns, spell_words(query->words));
    } else if (query->type == QUERY_ID && analysis->spellings) {
        if (query->first == INT64_MIN) analysis->spellings(program, query->kind, NOWHERE, &query->patterns);
        if (query->first >= 0 && query->last - query->first >= RANGE_LIMIT)
            return fail(error, "--bytewise takes a range of at most %d", RANGE_LIMIT);
        for (int64_t id = query->first; id >= 0 && id <= query->last; id++)
            analysis->spellings(program, query->kind, (int32_t)id, &query->patterns);
    }
    return query->patterns.count ||
           fail(error, "no fixed bytes spell that; give them, as in `xref bytes 4c e2 --bytewise`");
}

static void add_title(const Machine *machine, const Query *query, const char *what, const char *which,
                      Text *title)
{
    if (query->type != QUERY_ID || query->words || query->kind == KIND_CODE || query->first == INT64_MIN) {
        text_printf(title, "%s%s%s", same(what, "at") ? kind_word(query->kind) : what, which ? " " : "",
                    query->words ? query->words
                    : which      ? which
                                 : "");
    } else {
        Reference asked = {query->kind, USE_OTHER, (int32_t)query->first,
                           (int32_t)MIN(query->last - query->first, INT32_MAX), query->owner};
        reference_add_name(machine->program, query->scene == NOWHERE ? machine_scene(machine) : query->scene,
                           &asked, title);
    }
    array_each (flags, &query->flags) {
        enum { BANKS_SHOWN = 3 };
        if (query->flags.count > BANKS_SHOWN) break;
        text_add(title, flags == query->flags.items ? ", which holds " : " and ");
        reference_add_place(flags, title);
    }
    if (query->scene == NOWHERE || !machine->program->has_archive) return;
    text_add(title, " in ");
    program_add_scene_name(machine->program, title, query->scene);
}

bool query_parse(const Debugger *debugger, const char *what, const char *which, Query *query, Text *title,
                 Error *error)
{
    const Machine *machine = debugger->machine;
    SCOPED_BY(strings_free) StringList words = split_words(which ? which : "");
    SCOPED Text joined = {0};
    array_each (word, &words)
        text_printf(&joined, "%s%s", joined.count ? " " : "", *word);

    query->first = INT64_MIN;
    query->last = INT64_MAX;
    query->owner = NO_CONTEXT;
    bool ok = parse_subject(debugger, what, joined.items, query, error) &&
              (!query->bytewise || add_spellings(machine->program, query, error));

    if (ok && query->type == QUERY_ID && query->kind == KIND_VARIABLE && query->first != INT64_MIN)
        find_flags_within(machine, query);

    /* A context's id means something in one scene only. */
    bool names_context =
        query->owner != NO_CONTEXT || (query->kind == KIND_CONTEXT && query->first != INT64_MIN);
    if (query->scene == NOWHERE && names_context) query->scene = machine_scene(machine);
    if (ok) add_title(machine, query, what, joined.items, title);
    return ok;
}
