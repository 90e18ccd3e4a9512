#include "edit/topic.h"

#include "debug/location.h"
#include "edit/fingerprint.h"
#include "source/lexer.h"

#include <strings.h>

static const Location nowhere = {NOWHERE, NOWHERE, 0};

/* A lone scene is called after its file, which a note could not spell if that has spaces in it. */
static Text scene_prefix(Program *program, int scene)
{
    Text text = {0};
    if (scene == EVERY_SCENE || program->vm->flat_addresses) return text;
    const Scene *named = program_scene(program, scene);
    if (!program->has_archive && (named->loose || !is_name(named->name))) return text;
    program_add_scene_name(program, &text, scene);
    text_add_char(&text, ':');
    return text;
}

/* Frees the text. */
static Topic spelt(Topic topic, Text *text)
{
    FORMAT(topic.text, "%s", text_string(text));
    array_free(text);
    return topic;
}

Topic topic_of_instruction(Program *program, Location at)
{
    const Record *record = program_record(program, at);
    Text text = scene_prefix(program, at.scene);
    program_add_location(program, &text, at, at.scene);
    return spelt((Topic){KIND_CODE, (int64_t)record->offset + at.pc - record->origin, at.scene, 0, at},
                 &text);
}

Topic topic_of_record(Program *program, Location at)
{
    const Record *record = program_record(program, at);
    Text text = scene_prefix(program, at.scene);
    text_add(&text, record->label);
    return spelt((Topic){KIND_CONTEXT, record->context, at.scene, 0, at}, &text);
}

/* Most contexts belong to one scene, and the player to all. */
static int scene_of_id(const Program *program, Kind kind, int64_t id, int scene)
{
    return kind != KIND_CONTEXT || symbols_find(&program->symbols, kind, id, EVERY_SCENE) ? EVERY_SCENE
                                                                                          : scene;
}

static Topic topic_of_number(Program *program, const char *word, Kind kind, int64_t id, int scene)
{
    if (kind == KIND_CONTEXT && scene != NOWHERE && !program->vm->flat_addresses) {
        const Scene *home = program_scene(program, scene);
        array_each (record, &home->records)
            if (record->context == id)
                return topic_of_record(program,
                                       (Location){scene, (int)(record - home->records.items), record->entry});
    }
    scene = scene_of_id(program, kind, id, scene);
    Text text = scene_prefix(program, scene);
    text_printf(&text, "%s[", word);
    kind_add_number(&text, kind, id);
    text_add_char(&text, ']');
    return spelt((Topic){kind, id, scene, 0, nowhere}, &text);
}

static bool topic_of_span(const Machine *machine, Span span, int scene, Topic *topic, Error *error)
{
    Place place;
    if (span.count != 1) return fail(error, "a note is about one thing, not %u", span.count);
    if (variable_is_memory(span.variable) && !span_place(machine, &span, 0, &place, error)) return false;

    *topic = (Topic){.scene = EVERY_SCENE, .size = span.variable->size, .at = nowhere};
    topic->kind = span_symbol_id(&span, &topic->id);
    if (topic->kind != KIND_PLACE) span.owner = NULL; /* a flag's name holds for every context */
    if (span.owner && span.id < 0) return fail(error, "no context is selected");
    if (span.owner) topic->scene = scene_of_id(machine->program, span.owner->kind, span.id, scene);
    Text text = scene_prefix(machine->program, topic->scene);
    span_add_expression(&span, &text);
    *topic = spelt(*topic, &text);
    return true;
}

/* The kind of number that `word` indexes, as in ctx[0x02] and item[0x77]; KIND_COUNT if it is none. */
static Kind kind_indexed_by(const Vm *vm, const char *word)
{
    for (const StructType *type = vm->structs; type->name; type++)
        if (same(type->name, word)) return type->kind > KIND_TEXT ? type->kind : KIND_COUNT;
    Kind kind = kind_named(word, strlen(word));
    return kind >= KIND_ITEM && kind <= KIND_SCENE ? kind : KIND_COUNT;
}

static bool parse_number(const Scope *scope, const char *word, const char *index, int scene, Topic *topic,
                         Error *error)
{
    const Machine *machine = scope->machine;
    Kind kind = kind_indexed_by(machine->vm, word);
    int64_t id = 0;
    Expr *expr = expr_parse_as(machine, kind, index, error);
    bool ok = expr && expr_evaluate(expr, scope, &id, error) &&
              ((id >= 0 && id <= UINT16_MAX) || fail(error, "no %s can have that number", kind_word(kind)));
    expr_free(expr);
    if (ok) *topic = topic_of_number(machine->program, word, kind, id, scene);
    return ok;
}

static bool parse_data(const Scope *scope, const char *text, int scene, Topic *topic, Error *error)
{
    char word[TOPIC_LIMIT];
    FORMAT(word, "%s", text);
    char *open = strchr(word, '['), *close = strchr(word, ']');
    if (open && close > open && close[1] == '\0') {
        *open = *close = '\0';
        if (kind_indexed_by(scope->machine->vm, word) != KIND_COUNT)
            return parse_number(scope, word, open + 1, scene, topic, error);
    }
    Span span;
    Expr *expr = expr_parse(scope->machine, text, error);
    bool ok = expr && expr_span(expr, scope, &span, error) &&
              topic_of_span(scope->machine, span, scene, topic, error);
    expr_free(expr);
    return ok;
}

/* The name of a context, an item or the like. */
static bool parse_named_number(const Machine *machine, const char *name, int scene, Topic *topic)
{
    for (Kind kind = KIND_CONTEXT; kind <= KIND_SCENE; kind++) {
        const Symbol *symbol = symbols_named(&machine->program->symbols, kind, name, scene);
        if (!symbol) continue;
        const char *word = kind == KIND_CONTEXT ? machine->vm->structs->name : kind_word(kind);
        *topic = topic_of_number(machine->program, word, kind, symbol->id, scene);
        return true;
    }
    return false;
}

static bool is_variable(const Machine *machine, Location at)
{
    if (!program_record(machine->program, at)->is_ram) return false;
    Finder finder = {machine->program};
    bool is_script = finder_instruction(&finder, at);
    finder_free(&finder);
    return !is_script;
}

/* It has the size of the number that is known to be there. */
static Span variable_at(const Machine *machine, int32_t address)
{
    const Symbol *known = symbols_find(&machine->program->symbols, KIND_VARIABLE, address, EVERY_SCENE);
    bool is_number = known && known->size <= (int)sizeof(uint32_t);
    return span_of_memory(machine, (uint32_t)address, is_number ? (uint32_t)known->size : 1);
}

/* `unscoped` is the text without its scene. */
static bool parse_code(const Debugger *debugger, const char *text, const char *unscoped, Topic *topic,
                       Error *error)
{
    Program *program = debugger->machine->program;
    Scope scope = debugger_scope(debugger);
    Location at;
    bool is_relative = strchr(".+-$0123456789", *unscoped) && !program->vm->flat_addresses;
    Location here = is_relative || *text == '.' || *text == '+' ? debugger_here(debugger) : nowhere;
    if (!location_parse(&scope, here, text, &at, error)) return false;
    if (is_variable(scope.machine, at))
        return topic_of_span(scope.machine, variable_at(scope.machine, at.pc), at.scene, topic, error);
    const Record *record = program_record(program, at);
    Code code = program_code(program, at.scene, at.record);
    bool is_record = !program->vm->flat_addresses && !strpbrk(unscoped, "+-*") &&
                     (strchr(unscoped, '[') || strcasecmp(unscoped, record->label) == 0);
    if (!is_record && !code_holds(&code, at.pc))
        return fail(error, "%s ends before 0x%x", record->label, at.pc);
    *topic = (is_record ? topic_of_record : topic_of_instruction)(program, at);
    return true;
}

static bool looks_like_location(const char *text)
{
    return strchr(text, ':') || strchr(".+*0123456789", text[0]) ||
           ((text[0] | 0x20) == 'p' && text[1] >= '0' && text[1] <= '9');
}

bool topic_parse(const Debugger *debugger, const char *text, Topic *topic, Error *error)
{
    const Machine *machine = debugger->machine;
    if (strlen(text) >= TOPIC_LIMIT) return fail(error, "a subject may have %d characters", TOPIC_LIMIT - 1);
    int scene = machine->vm->scene(machine);
    const char *colon = machine->vm->flat_addresses ? NULL : strchr(text, ':');
    if (colon) {
        char name[TOPIC_LIMIT];
        FORMAT(name, "%.*s", (int)(colon - text), text);
        if (!program_require_scene(machine->program, name, &scene, error)) return false;
    }
    const char *unscoped = colon ? colon + 1 : text;
    Scope scope = debugger_scope(debugger);
    Error other;
    if (looks_like_location(unscoped))
        return parse_code(debugger, text, unscoped, topic, error) ||
               parse_data(&scope, unscoped, scene, topic, &other);
    return parse_data(&scope, unscoped, scene, topic, error) ||
           parse_named_number(machine, unscoped, scene, topic) ||
           parse_code(debugger, text, unscoped, topic, &other);
}

static bool is_reserved(const Vm *vm, const char *name)
{
    static const char *const words[] = {"step", "frame", "old",       "new",
                                        "if",   "pad",   "no_header", "same_as_previous"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (strcasecmp(name, words[i]) == 0) return true;
    for (const StructType *type = vm->structs; type->name; type++)
        if (same(name, type->name)) return true;
    return variable_named(vm->variables, name) || variable_named(memory_variables, name) ||
           variable_named(vm->structs->fields, name);
}

static bool refuse_taken(const Symbol *owner, Error *error)
{
    Text text = {0};
    if (owner->place || owner->kind == KIND_CODE) {
        text_add(&text, owner->place ? owner->place : "an instruction");
    } else {
        text_printf(&text, "%s ", kind_word(owner->kind));
        kind_add_number(&text, owner->kind, owner->id);
    }
    error_set(error, "`%s` already names %s", owner->name, text_string(&text));
    array_free(&text);
    return false;
}

bool topic_can_be_named(const Machine *machine, const Topic *topic, const char *name, Error *error)
{
    static const char hex[] = "0123456789abcdefABCDEF";
    if (strlen(name) > SYMBOL_NAME_LIMIT)
        return fail(error, "a name may have %d characters", SYMBOL_NAME_LIMIT);
    if (!is_name(name))
        return fail(error, "`%s` cannot be a name: use letters, digits and _, and no digit first", name);
    if (is_reserved(machine->vm, name)) return fail(error, "`%s` already means something in commands", name);
    if (starts_with(name, "at_") && name[3 + strspn(name + 3, hex)] == '\0')
        return fail(error, "`%s` has the form of the labels that `disasm` makes", name);
    if (machine->vm->flat_addresses && name[strspn(name, hex)] == '\0')
        return fail(error, "`%s` would read as an address", name);

    const Symbol *other = symbols_named(&machine->program->symbols, topic->kind, name, topic->scene);
    return !other || other->id == topic->id || refuse_taken(other, error);
}

bool topic_name_is_distinct(const Machine *machine, const Topic *topic, const char *name, Error *error)
{
    int scene = topic->scene == EVERY_SCENE ? machine->vm->scene(machine) : topic->scene;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        const Symbol *other = symbols_named(&machine->program->symbols, kind, name, scene);
        if (other && kind != topic->kind && !other->built_in) return refuse_taken(other, error);
    }
    return true;
}
