#include "notes/topic.h"

#include "expr/location.h"
#include "notes/fingerprint.h"
#include "source/lexer.h"

/* A lone scene is called after its file, which a note could not spell if that has spaces in it. */
static Text scene_prefix(Program *program, int scene)
{
    Text text = {0};
    if (scene == EVERY_SCENE || !program->type->has_scenes) return text;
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
    Text text = scene_prefix(program, at.scene);
    program_add_location(program, &text, at, at.scene);
    return spelt((Topic){KIND_CODE, location_offset(program, at), at.scene, 0, at}, &text);
}

Topic topic_of_record(Program *program, Location at)
{
    const Record *record = program_record_at(program, at.scene, at.record);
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
    Location at = kind == KIND_CONTEXT ? program_locate_context(program, scene, id) : NO_LOCATION;
    if (at.record != NOWHERE) return topic_of_record(program, at);
    scene = scene_of_id(program, kind, id, scene);
    Text text = scene_prefix(program, scene);
    text_printf(&text, "%s[", word);
    kind_add_number(&text, kind, id);
    text_add_char(&text, ']');
    return spelt((Topic){kind, id, scene, 0, NO_LOCATION}, &text);
}

static bool topic_of_span(const Machine *machine, Span span, int scene, Topic *topic, Error *error)
{
    Place place;
    if (span.count != 1) return fail(error, "a note is about one thing, not %u", span.count);
    if (variable_is_memory(span.variable) && !span_place(machine, &span, 0, &place, error)) return false;

    *topic = (Topic){.scene = EVERY_SCENE, .size = span.variable->size, .at = NO_LOCATION};
    topic->kind = span_symbol_id(&span, &topic->id);
    if (topic->kind != KIND_PLACE) span.owner = NULL; /* a flag's name holds for every context */
    if (span.owner && span.id < 0) return fail(error, "no context is selected");
    if (span.owner) topic->scene = scene_of_id(machine->program, span.owner->kind, span.id, scene);
    topic->has_owner = span.owner && span.owner->kind == KIND_CONTEXT && topic->scene != EVERY_SCENE;
    topic->owner = (int)span.id;
    Text text = scene_prefix(machine->program, topic->scene);
    span_add_expression(&span, &text);
    *topic = spelt(*topic, &text);
    return true;
}

static bool is_id(Kind kind)
{
    return kind_class(kind) == CLASS_ITEM || kind_class(kind) == CLASS_ID;
}

/* The kind of number that `word` indexes, as in ctx[0x02] and item[0x77]; KIND_ANY if it is none. */
static Kind kind_indexed_by(const Machine *machine, const char *word)
{
    for (const StructType *type = machine->type->structs; type->name; type++)
        if (same(type->name, word)) return kind_class(type->kind) != CLASS_NOTATION ? type->kind : KIND_ANY;
    Kind kind = kind_named(machine->program->symbols.kinds, word, strlen(word));
    return is_id(kind) && kind != KIND_CONTEXT ? kind : KIND_ANY;
}

static bool parse_number(const Scope *scope, const char *word, const char *index, int scene, Topic *topic,
                         Error *error)
{
    const Machine *machine = scope->machine;
    Kind kind = kind_indexed_by(machine, word);
    int64_t id = 0;
    bool ok = expr_value_of(scope, kind, index, &id, error) &&
              ((id >= 0 && id <= UINT16_MAX) || fail(error, "no %s can have that number", kind_word(kind)));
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
        if (kind_indexed_by(scope->machine, word) != KIND_ANY)
            return parse_number(scope, word, open + 1, scene, topic, error);
    }
    Span span;
    return span_parse(scope, text, &span, error) && topic_of_span(scope->machine, span, scene, topic, error);
}

/* The name of a context, an item or the like. */
static bool parse_named_number(const Machine *machine, const char *name, int scene, Topic *topic)
{
    kinds_each (each, machine->program->symbols.kinds) {
        Kind kind = *each;
        const Symbol *symbol = symbols_named(&machine->program->symbols, kind, name, scene);
        if (!symbol || !is_id(kind)) continue;
        const char *word = kind == KIND_CONTEXT ? machine->type->structs->name : kind_word(kind);
        *topic = topic_of_number(machine->program, word, kind, symbol->id, scene);
        return true;
    }
    return false;
}

static bool is_variable(const Machine *machine, Location at)
{
    if (!program_record(machine->program, at)->is_ram) return false;
    SCOPED_BY(finder_free) Finder finder = {machine->program};
    bool is_script = finder_instruction(&finder, at);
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
static bool parse_code(const Debugger *debugger, const Scope *scope, const char *text, const char *unscoped,
                       Topic *topic, Error *error)
{
    Program *program = debugger->machine->program;
    Anchor anchor;
    bool is_relative = strchr(program->type->has_bare_addresses ? ".+" : ".+-$0123456789", *unscoped);
    if (!anchor_parse(scope, is_relative ? debugger_here(debugger) : NO_LOCATION, text, &anchor, error))
        return false;
    Location at = anchor.at;
    if (is_variable(scope->machine, at))
        return topic_of_span(scope->machine, variable_at(scope->machine, at.pc), at.scene, topic, error);

    Code code = program_code(program, at.scene, at.record);
    bool is_record = anchor.is_record && !program->type->shares_space;
    if (!is_record && !location_require_held(&code, at.pc, error)) return false;
    *topic = (is_record ? topic_of_record : topic_of_instruction)(program, at);
    return true;
}

bool topic_parse(const Debugger *debugger, bool in_bulk, const char *text, Topic *topic, Error *error)
{
    const Machine *machine = debugger->machine;
    if (strlen(text) >= TOPIC_LIMIT) return fail(error, "a subject may have %d characters", TOPIC_LIMIT - 1);
    int scene = NOWHERE;
    const char *unscoped = text;
    if (!location_take_scene(machine, &unscoped, &scene, error)) return false;
    Scope scope = {machine, debugger->context, in_bulk};
    Error other;
    if (location_is_spelt(machine->program, scene, unscoped))
        return parse_code(debugger, &scope, text, unscoped, topic, error) ||
               parse_data(&scope, unscoped, scene, topic, &other);
    return parse_data(&scope, unscoped, scene, topic, error) ||
           parse_named_number(machine, unscoped, scene, topic) ||
           parse_code(debugger, &scope, text, unscoped, topic, &other);
}

static bool is_reserved(const Machine *machine, const char *name)
{
    static const char *const words[] = {"step", "frame", "old", "new", "if"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (strcasecmp(name, words[i]) == 0) return true;
    for (const char *const *word = machine->program->type->keywords; word && *word; word++)
        if (strcasecmp(name, *word) == 0) return true;
    for (const StructType *type = machine->type->structs; type->name; type++)
        if (same(name, type->name)) return true;
    return variable_named(machine->type->variables, name) || memory_variable_named(machine, name) ||
           variable_named(machine->type->structs->fields, name);
}

static bool refuse_taken(const Symbol *owner, Error *error)
{
    SCOPED Text text = {0};
    if (owner->place || owner->kind == KIND_CODE) {
        text_add(&text, owner->place ? owner->place : "an instruction");
    } else {
        text_printf(&text, "%s ", kind_word(owner->kind));
        kind_add_number(&text, owner->kind, owner->id);
    }
    return fail(error, "`%s` already names %s", owner->name, text_string(&text));
}

bool topic_can_be_named(const Machine *machine, const Topic *topic, const char *name, Error *error)
{
    static const char hex[] = "0123456789abcdefABCDEF";
    if (strlen(name) > SYMBOL_NAME_LIMIT)
        return fail(error, "a name may have %d characters", SYMBOL_NAME_LIMIT);
    if (!is_name(name))
        return fail(error, "`%s` cannot be a name: use letters, digits and _, and no digit first", name);
    if (is_reserved(machine, name)) return fail(error, "`%s` already means something in commands", name);
    if (starts_with(name, "at_") && name[3 + strspn(name + 3, hex)] == '\0')
        return fail(error, "`%s` has the form of the labels that `disasm` makes", name);
    if (machine->program->type->has_bare_addresses && name[strspn(name, hex)] == '\0')
        return fail(error, "`%s` would read as an address", name);

    const Symbol *other = symbols_named(&machine->program->symbols, topic->kind, name, topic->scene);
    return !other || other->id == topic->id || other->is_nickname || refuse_taken(other, error);
}

bool topic_name_is_distinct(const Machine *machine, const Topic *topic, const char *name, Error *error)
{
    int scene = topic->scene == EVERY_SCENE ? machine_scene(machine) : topic->scene;
    kinds_each (kind, machine->program->symbols.kinds) {
        const Symbol *other = symbols_named(&machine->program->symbols, *kind, name, scene);
        if (other && *kind != topic->kind && !other->built_in) return refuse_taken(other, error);
    }
    return true;
}
