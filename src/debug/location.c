#include "debug/location.h"

#include "base/lines.h"
#include "source/lexer.h"

#include <strings.h>

static bool evaluate(const Scope *scope, const char *text, int64_t *value, Error *error)
{
    Expr *expr = expr_parse(scope->machine, text, error);
    bool ok = expr && expr_evaluate(expr, scope, value, error);
    expr_free(expr);
    return ok;
}

static bool locate_address(const Machine *machine, int64_t address, Location *location, Error *error)
{
    return (address == (uint32_t)address && machine_locate(machine, (uint32_t)address, location)) ||
           fail(error, "no loaded script is at the address 0x%llx", (unsigned long long)address);
}

static bool refuse_native(const Symbol *routine, Error *error)
{
    return fail(error, "%s is machine code, not a script; `catch call %s` stops when it is called",
                routine->name, routine->name);
}

static bool unknown_location(const Program *program, const Scene *scene, const char *name, Error *error)
{
    if (strchr(name, '[')) {
        const int *sizes = scene->group_sizes;
        return fail(error, "%s has no record %s; P0, P1 and P2 have %d, %d and %d", scene->name, name,
                    sizes[0], sizes[1], sizes[2]);
    }
    const Symbol *routine = symbols_named(&program->symbols, KIND_NATIVE, name, scene->index);
    if (routine) return refuse_native(routine, error);
    Suggestion suggestion = {.typed = name};
    symbols_suggest(&program->symbols, KIND_CONTEXT, scene->index, &suggestion);
    symbols_suggest(&program->symbols, KIND_CODE, scene->index, &suggestion);
    return fail_unknown(error, "location", &suggestion);
}

/* A record or a name. `origin` is the pc that a following +N counts from. */
static bool parse_anchor(const Machine *machine, Lexer *lexer, Location *location, int32_t *origin)
{
    const Program *program = machine->program;
    const Scene *scene = program_scene(program, location->scene);
    Word word;
    int64_t index = 0;
    if (!lexer_name(lexer, "a location", &word)) return false;
    char name[WORD_LIMIT + 16];
    FORMAT(name, "%s", word.chars);
    if (lexer_accept(lexer, "[")) {
        if (!lexer_number(lexer, "the record's index", 0, INT16_MAX, &index) || !lexer_expect(lexer, "]"))
            return false;
        FORMAT(name, "%s[%d]", word.chars, (int)index);
    }

    int record = scene_find_record(scene, name);
    const Symbol *context = symbols_named(&program->symbols, KIND_CONTEXT, name, scene->index);
    for (size_t i = 0; context && record == NOWHERE && i < scene->records.count; i++)
        if (scene->records.items[i].context == context->id) record = (int)i;
    if (record != NOWHERE) {
        *location = (Location){scene->index, record, scene->records.items[record].entry};
        *origin = scene->records.items[record].origin;
        return true;
    }
    const Symbol *code = symbols_named(&program->symbols, KIND_CODE, name, scene->index);
    if (!code || !scene_locate(scene, code->id, location))
        return unknown_location(program, scene, name, lexer->error);
    *origin = location->pc;
    return true;
}

/* A name, which may have dots; 5dcf; or 0c:5dcf with the label of its record. False, with no error, if the
 * text has another form. */
static bool parse_flat(const Machine *machine, const char *text, int scene_index, Location *location)
{
    const Scene *scene = program_scene(machine->program, scene_index);
    Error ignored;
    Lexer lexer = lexer_open(text, &ignored);
    int64_t bank = -1, address = 0;
    const Symbol *name = symbols_named(&machine->program->symbols, KIND_CODE, text, scene_index);
    if (name) return scene_locate(scene, name->id, location);
    Lexer ahead = lexer;
    lexer_advance(&ahead);
    if (lexer_accept(&ahead, ":")) {
        if (!lexer_accept_hex(&lexer, &bank)) bank = -1;
        lexer = ahead;
    }
    if (!lexer_accept_hex(&lexer, &address) || lexer.token.kind != TOKEN_END) return false;

    array_each (record, &scene->records) {
        if (address < record->origin || address >= (int64_t)record->origin + record->size) continue;
        if (bank >= 0 && strtol(record->label, NULL, 16) != bank) continue;
        *location = (Location){scene_index, (int)(record - scene->records.items), (int32_t)address};
        return true;
    }
    return false;
}

static bool parse_in_scene(const Scope *scope, Location here, const char *text, Location *location,
                           Error *error)
{
    Lexer lexer = lexer_open(text, error);
    bool is_number = lexer.token.kind == TOKEN_NUMBER;
    int32_t origin = 0;
    if (is_number || lexer_sees(&lexer, "+") || lexer_sees(&lexer, ".")) {
        if (here.record == NOWHERE || here.scene != location->scene)
            return fail(error, "there is no current instruction; name a record");
        *location = here;
        origin = lexer_accept(&lexer, ".") ? here.pc : 0;
    } else if (!parse_anchor(scope->machine, &lexer, location, &origin)) {
        return false;
    }
    if (lexer.token.kind == TOKEN_END) return true;
    if (!is_number && !lexer_sees(&lexer, "+") && !lexer_sees(&lexer, "-"))
        return lexer_fail_expected(&lexer, "`+` and an offset");

    int64_t offset = 0;
    if (!evaluate(scope, lexer.token.start, &offset, error)) return false;
    if (offset < INT16_MIN || offset > UINT16_MAX - origin)
        return fail(error, "that offset is beyond any script");
    location->pc = origin + (int32_t)offset;
    return true;
}

bool location_parse(const Scope *scope, Location here, const char *text, Location *location, Error *error)
{
    const Machine *machine = scope->machine;
    text = skip_spaces(text);
    int64_t address = 0;
    if (*text == '*')
        return evaluate(scope, text + 1, &address, error) &&
               locate_address(machine, address, location, error);

    *location = (Location){machine->vm->scene(machine), NOWHERE, 0};
    const char *colon = strchr(text, ':');
    if (machine->vm->flat_addresses) {
        if (parse_flat(machine, text, location->scene, location)) return true;
        if (colon) return fail(error, "no script can be at %s", text);
    } else if (colon) {
        char *name = copy_chars(text, (size_t)(colon - text));
        bool found = program_require_scene(machine->program, name, &location->scene, error);
        free(name);
        if (!found) return false;
        text = colon + 1;
    }
    if (location->scene == NOWHERE)
        return fail(error, "no scene is loaded; write the location as SCENE:RECORD");
    return parse_in_scene(scope, here, text, location, error);
}

void location_add_text(const Machine *machine, Location location, Text *text)
{
    program_add_location(machine->program, text, location, machine->vm->scene(machine));
}

bool location_settle(const Machine *machine, Location *location, Error *error)
{
    const Record *record = program_record(machine->program, *location);
    if (record->problem) return fail(error, "%s is damaged: %s", record->label, record->problem);
    Code code = machine_code(machine, location->scene, location->record);
    if (!code_holds(&code, location->pc) || (location->pc < record->entry && !machine->vm->entries))
        return fail(error, "0x%x is outside the script of %s, which runs from 0x%x to 0x%x", location->pc,
                    record->label, record->entry, code_end(&code) - 1);

    InstructionList reached = flow_reach(&code, NULL, 0);
    int index = flow_index_at(&reached, location->pc);
    const Instruction *found = index == NOWHERE ? NULL : &reached.items[index];
    bool inside = found && found->pc < location->pc && location->pc < found->pc + (int32_t)found->size;
    const Symbol *routine =
        symbols_find(&machine->program->symbols, KIND_NATIVE, location->pc, location->scene);
    bool ok = true;
    if (inside) {
        ok = fail(error, "0x%x is inside the instruction at 0x%x", location->pc, found->pc);
    } else if (found && found->pc == location->pc) {
        while (found->passive && found > reached.items)
            found--;
        location->pc = found->pc;
    } else if (routine && !code_label(&code, location->pc)) {
        ok = refuse_native(routine, error);
    }
    array_free(&reached);
    return ok;
}

void location_add_instruction(const Machine *machine, Location location, Text *text)
{
    if (!program_record(machine->program, location)) return;
    Code code = machine_code(machine, location.scene, location.record);
    if (!code_holds(&code, location.pc)) return;
    Instruction instruction = machine->vm->decode(&code, location.pc, 0);
    if (instruction.invalid) { /* it may be valid where it stands */
        InstructionList reached = flow_reach(&code, &location.pc, 1);
        instruction = *flow_find(&reached, location.pc);
        array_free(&reached);
    }
    if (!instruction.mnemonic) instruction.size = MIN(instruction.size, 8);
    code_add_row(&code, &instruction, text);
}
