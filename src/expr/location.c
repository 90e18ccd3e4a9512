#include "expr/location.h"

#include "base/lines.h"
#include "program/source_map.h"
#include "source/lexer.h"

#include <ctype.h>

static bool locate_address(const Machine *machine, int64_t address, Location *location, Error *error)
{
    return (address == (uint32_t)address && machine_locate(machine, (uint32_t)address, location)) ||
           fail(error, "no loaded script is at the address 0x%llx", (unsigned long long)address);
}

static bool refuse_native(const char *name, Error *error)
{
    return fail(error, "%s is machine code or data, not a script; `list` shows it", name);
}

static bool is_label_of(const Symbol *symbol, const Scene *scene, const char *name)
{
    return symbol->kind == KIND_CODE && symbol->scene == scene->index && symbol->id != RETIRED_ID &&
           same(label_within_record(symbol->name), name);
}

/* Says so if several records have a label of this name. */
static bool is_shared_label(const Program *program, const Scene *scene, const char *name, Error *error)
{
    enum { SHOWN = 4 };
    SCOPED Text choices = {0};
    int count = 0;
    array_each (symbol, &program->symbols.all)
        if (is_label_of(symbol, scene, name) && count++ < SHOWN)
            text_printf(&choices, "%s`%s`", count > 1 ? " or " : "", symbol->name);
    if (count > 1)
        error_set(error, "%d records have a label `%s`; write %s", count, name, text_string(&choices));
    return count > 1;
}

/* The label after a record and a dot. */
static bool parse_label(const Program *program, Lexer *lexer, Anchor *anchor)
{
    const Scene *scene = program_scene(program, anchor->at.scene);
    const Record *record = program_record(program, anchor->at);
    Word name;
    if (!lexer_name(lexer, "a label", &name)) return false;
    Suggestion suggestion = {.typed = name.chars};
    array_each (symbol, &program->symbols.all) {
        if (symbol->kind != KIND_CODE || symbol->scene != scene->index ||
            symbol->id < (int64_t)record->offset + record->entry ||
            symbol->id >= record->offset + record->size)
            continue;
        suggestion_offer(&suggestion, label_within_record(symbol->name));
        if (!is_label_of(symbol, scene, name.chars)) continue;
        anchor->at.pc = record->origin + (int32_t)(symbol->id - record->offset);
        *anchor = (Anchor){anchor->at, anchor->at.pc, false, lexer->token.start};
        return true;
    }
    error_set_unknown(lexer->error, "label", &suggestion);
    return fail_at(lexer->error, "%s", record->label);
}

static bool unknown_location(const Scope *scope, const Scene *scene, const char *name, Error *error)
{
    const Program *program = scope->machine->program;
    Suggestion suggestion = {.typed = name};
    if (scope->in_bulk) return fail_unknown(error, "location", &suggestion);
    if (is_shared_label(program, scene, name, error)) return false;
    symbols_suggest(&program->symbols, KIND_CONTEXT, scene->index, &suggestion);
    symbols_suggest(&program->symbols, KIND_CODE, scene->index, &suggestion);
    symbols_suggest(&program->symbols, KIND_NATIVE, scene->index, &suggestion);
    return fail_unknown(error, "location", &suggestion);
}

/* The label of a record, or a name. */
static bool parse_name(const Scope *scope, Lexer *lexer, Anchor *anchor)
{
    const Program *program = scope->machine->program;
    const Scene *scene = program_scene(program, anchor->at.scene);
    Word word;
    if (!lexer_name(lexer, "a location", &word)) return false;
    const char *name = word.chars;
    int record = scene_find_record(scene, name);
    bool by_label = record != NOWHERE;
    const Symbol *context = symbols_named(&program->symbols, KIND_CONTEXT, name, scene->index);
    const Symbol *code = symbols_named(&program->symbols, KIND_CODE, name, scene->index);
    if (context && !by_label && !(code && context->is_nickname))
        record = scene_record_of_context(scene, (int)context->id);
    if (record != NOWHERE) {
        *anchor = anchor_of_record(scene, record, lexer->token.start);
        anchor->is_record = by_label;
        return true;
    }

    if (!code || !scene_locate(scene, code->id, &anchor->at))
        return unknown_location(scope, scene, name, lexer->error);
    *anchor = (Anchor){anchor->at, anchor->at.pc, false, lexer->token.start};
    return true;
}

/* `here` itself, or its record for an offset to follow. */
static bool parse_relative(Location here, Lexer *lexer, Anchor *anchor)
{
    if (here.record == NOWHERE || here.scene != anchor->at.scene)
        return fail(lexer->error, "there is no current instruction; name a record");
    int32_t origin = lexer_accept(lexer, ".") ? here.pc : 0;
    *anchor = (Anchor){here, origin, false, lexer->token.start};
    return true;
}

static AnchorResult ask_game(const Program *program, const char *text, Anchor *anchor, Error *error)
{
    const Game *game = program->game;
    return game->parse_anchor ? game->parse_anchor(program, text, anchor, error) : ANCHOR_ABSENT;
}

/* Where the records share a space, a number is an address in it, as it is in any other command. */
static bool starts_with_address(const Program *program, int scene, const char *text)
{
    Lexer lexer = lexer_open(text, IGNORED);
    bool is_number = lexer.token.kind == TOKEN_NUMBER;
    Word word = lexer_dotted(&lexer);
    return program->type->has_bare_addresses && !strchr(text, ':') &&
           (is_number || (could_be_bare_address(program, word.chars) &&
                          !symbols_named(&program->symbols, KIND_CODE, word.chars, scene) &&
                          scene_find_record(program_scene(program, scene), word.chars) == NOWHERE));
}

static bool parse_address(const Scope *scope, const char *text, Anchor *anchor, Error *error)
{
    int64_t address = 0;
    if (!expr_value_of(scope, KIND_CODE, text, &address, error)) return false;
    if (!scene_locate(program_scene(scope->machine->program, anchor->at.scene), address, &anchor->at))
        return fail(error, "no script can be at %s", text);
    *anchor = (Anchor){anchor->at, anchor->at.pc, false, ""};
    return true;
}

static bool parse_in_scene(const Scope *scope, Location here, const char *text, Anchor *anchor, Error *error)
{
    if (starts_with_address(scope->machine->program, anchor->at.scene, text))
        return parse_address(scope, text, anchor, error);
    AnchorResult own = ask_game(scope->machine->program, text, anchor, error);
    if (own == ANCHOR_WRONG) return false;

    Lexer lexer = lexer_open(text, error);
    bool is_number = own == ANCHOR_ABSENT && lexer.token.kind == TOKEN_NUMBER;
    bool is_relative = is_number || lexer_sees(&lexer, "+") || lexer_sees(&lexer, ".");
    if (own == ANCHOR_ABSENT &&
        !(is_relative ? parse_relative(here, &lexer, anchor) : parse_name(scope, &lexer, anchor)))
        return false;

    lexer = lexer_open(anchor->rest, error);
    if (!is_relative && lexer_accept(&lexer, ".") && !parse_label(scope->machine->program, &lexer, anchor))
        return false;
    if (lexer.token.kind == TOKEN_END) return true;
    if (!is_number && !lexer_sees(&lexer, "+") && !lexer_sees(&lexer, "-"))
        return lexer_fail_expected(&lexer, "`+` and an offset");
    int64_t offset = 0;
    if (!expr_value_of(scope, KIND_NUMBER, anchor->rest, &offset, error)) return false;
    if (offset < INT16_MIN || offset > UINT16_MAX - anchor->origin)
        return fail(error, "that offset is beyond any script");
    anchor->at.pc = anchor->origin + (int32_t)offset;
    anchor->is_record = false;
    return true;
}

bool location_take_scene(const Machine *machine, const char **text, int *scene, Error *error)
{
    const char *colon = machine->program->type->has_scenes ? strchr(*text, ':') : NULL;
    *scene = machine_scene(machine);
    if (!colon) return true;
    SCOPED char *name = copy_chars(*text, (size_t)(colon - *text));
    *text = colon + 1;
    return program_require_scene(machine->program, name, scene, error);
}

bool location_is_spelt(const Program *program, int scene, const char *text)
{
    Anchor anchor = {{scene}};
    return strchr(".+*0123456789", text[0]) ||
           (!is_name(text) && scene != NOWHERE && ask_game(program, text, &anchor, IGNORED) != ANCHOR_ABSENT);
}

/* FILE:LINE, perhaps with the column that a message has after that. */
static AnchorResult parse_line(const Program *program, const char *text, Anchor *anchor, Error *error)
{
    for (const char *colon = text; (colon = strchr(colon, ':')); colon++) {
        if (!colon[1] || colon[strspn(colon, "0123456789:")]) continue;
        SCOPED char *file = copy_chars(text, (size_t)(colon - text));
        const char *dot = strrchr(file, '.');
        bool has_extension = dot && isalpha((unsigned char)dot[1]);
        if (!has_extension && !source_has_file(program, file)) break; /* a scene, or a bank */
        return source_locate_line(program, file, strtoll(colon + 1, NULL, 10), &anchor->at, error)
                   ? ANCHOR_FOUND
                   : ANCHOR_WRONG;
    }
    return ANCHOR_ABSENT;
}

bool anchor_parse(const Scope *scope, Location here, const char *text, Anchor *anchor, Error *error)
{
    text = skip_spaces(text);
    int64_t address = 0;
    *anchor = (Anchor){0};
    if (*text == '*')
        return expr_value_of(scope, KIND_CODE, text + 1, &address, error) &&
               locate_address(scope->machine, address, &anchor->at, error);
    AnchorResult line = parse_line(scope->machine->program, text, anchor, error);
    if (line != ANCHOR_ABSENT) return line == ANCHOR_FOUND;
    if (!location_take_scene(scope->machine, &text, &anchor->at.scene, error)) return false;
    if (anchor->at.scene == NOWHERE)
        return fail(error, "no scene is loaded; write the location as SCENE:RECORD");
    return parse_in_scene(scope, here, text, anchor, error);
}

bool location_parse(const Scope *scope, Location here, const char *text, Location *location, Error *error)
{
    Anchor anchor;
    bool ok = anchor_parse(scope, here, text, &anchor, error);
    if (ok) *location = anchor.at;
    return ok;
}

bool location_require_held(const Code *code, int32_t pc, Error *error)
{
    const char *label = code_record(code)->label;
    return code_holds(code, pc) || (pc < code->origin ? fail(error, "that is before the start of %s", label)
                                                      : fail(error, "%s ends before 0x%x", label, pc));
}

void location_add_text(const Machine *machine, Location location, Text *text)
{
    program_add_location(machine->program, text, location, machine_scene(machine));
}

bool location_settle(const Machine *machine, Location *location, Error *error)
{
    const Record *record = program_record(machine->program, *location);
    if (record->problem) return fail(error, "%s is damaged: %s", record->label, record->problem);
    Code code = machine_code(machine, location->scene, location->record);
    if (location_is_aside(machine->program, *location))
        return refuse_native(code_label(&code, location->pc) ? code_label(&code, location->pc) : "that",
                             error);
    if (!code_holds(&code, location->pc) || (location->pc < record->entry && !code.isa->entries))
        return fail(error, "0x%x is outside the script of %s, which runs from 0x%x to 0x%x", location->pc,
                    record->label, record->entry, code_end(&code) - 1);

    code.bytes = bytes_slice(code.bytes, 0, WALKED_LIMIT); /* no pc gets that far */
    SCOPED InstructionList reached = flow_reach(&code, NULL, 0);
    int index = flow_index_at(&reached, location->pc);
    const Instruction *found = index == NOWHERE ? NULL : &reached.items[index];
    bool inside = found && found->pc < location->pc && location->pc < instruction_end(found);
    const Symbol *routine =
        symbols_find(&machine->program->symbols, KIND_NATIVE, location->pc, location->scene);
    if (inside) return fail(error, "0x%x is inside the instruction at 0x%x", location->pc, found->pc);
    if (!found || found->pc != location->pc)
        return !routine || code_label(&code, location->pc) || refuse_native(routine->name, error);
    while (found->passive && found > reached.items)
        found--;
    location->pc = found->pc;
    return true;
}

void location_add_instruction(const Machine *machine, Location location, Text *text)
{
    if (!program_record(machine->program, location)) return;
    Code code = machine_code(machine, location.scene, location.record);
    if (!code_holds(&code, location.pc)) return;
    Instruction instruction = flow_row_at(&code, location.pc);
    code_add_row(&code, &instruction, text);
}
