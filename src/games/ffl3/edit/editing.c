/* An edit is made on a copy of the program, which then takes the program's place. */
#include "games/ffl3/edit/editing.h"

#include "games/ffl3/battle/setup.h"
#include "games/ffl3/data/names.h"
#include "games/ffl3/run/native.h"

/* A subroutine as source. */

typedef struct {
    Survey survey;
    Subroutine subroutine;
    InstructionList commands;
} RoutineListing;

static bool list_around(const Program *program, Location at, RoutineListing *listing, Error *error)
{
    *listing = (RoutineListing){survey_new(acc24_program(program), at.pc)};
    if (!survey_subroutine(&listing->survey, at.pc, &listing->subroutine))
        return fail(error, "no command starts at %04x; to add a script, open the ROM with its source", at.pc);
    listing->commands = subroutine_commands(acc24_program(program), &listing->subroutine);
    return true;
}

static void listing_free(RoutineListing *listing)
{
    survey_free(&listing->survey);
    array_free(&listing->commands);
}

/* The first command has the label of the start, even when it lies behind a `goto`. */
static int32_t labelled_pc(const RoutineListing *listing, int32_t pc)
{
    return pc == listing->commands.items->pc ? listing->subroutine.room.start : pc;
}

static bool add_label(const void *data, int32_t pc, Text *text)
{
    const RoutineListing *listing = data;
    bool is_own = pc == listing->subroutine.room.start;
    array_each (command, &listing->commands)
        is_own |= command->pc == pc;
    bool has_label = is_own || symbols_find(&listing->survey.program->base.symbols, KIND_CODE, pc, 0);
    if (has_label) survey_add_label(&listing->survey, labelled_pc(listing, pc), text);
    return has_label;
}

static bool is_jumped_to(const RoutineListing *listing, int32_t pc)
{
    return listing->survey.marks[pc] & (ROW_JUMPED_TO | MARK_FIXED) ||
           symbols_find(&listing->survey.program->base.symbols, KIND_CODE, pc, 0);
}

/* Appends a line from the prompt. A jump in it goes where `list` shows its target now. */
static void add_replacement(const RoutineListing *listing, const char *line, Text *text)
{
    SCOPED_BY(assembled_free) Assembled assembled = {0};
    size_t start = text->count;
    if (acc24_assemble_for(listing->survey.program, (Source){"", bytes_of_string(line)}, 0, &assembled,
                           IGNORED)) {
        Bytes bytes = buffer_bytes(&assembled.segments.items->bytes);
        bool jumps = bytes.size == JUMP_SIZE && (bytes.data[0] == CMD_GOTO || bytes.data[0] == CMD_CALL);
        if (jumps) text_printf(text, "%s ", command_forms[bytes.data[0]].mnemonic);
        if (jumps && !add_label(listing, (int32_t)bytes_le(bytes, 1, 2), text)) text_truncate(text, start);
    }
    if (text->count == start) text_add(text, line);
    text_add_char(text, '\n');
}

static bool extract(const Program *program, Location at, const char *instead, Excerpt *excerpt, Error *error)
{
    if (at.scene == BANKS_SCENE) return acc24_extract_data(program, at, instead, excerpt, error);
    SCOPED_BY(listing_free) RoutineListing listing = {0};
    bool ok = list_around(program, at, &listing, error);
    Code space = acc24_whole_space(program, acc24_space(program));
    int line = 0;
    array_each (command, &listing.commands) {
        if (instead || command == listing.commands.items || is_jumped_to(&listing, command->pc)) {
            add_label(&listing, command->pc, &excerpt->text);
            text_add(&excerpt->text, ":\n");
            line++;
        }
        line++;
        bool is_wanted = command->pc == at.pc || labelled_pc(&listing, command->pc) == at.pc;
        if (is_wanted) excerpt->line = line;
        if (is_wanted && instead)
            add_replacement(&listing, instead, &excerpt->text);
        else
            acc24_add_line(&space, command, &(Labeller){add_label, &listing}, &excerpt->text);
    }
    return ok && (excerpt->line || !instead ||
                  fail(error, "what is at %04x only joins the parts of an edited subroutine", at.pc));
}

/* Drafts. */

/* Copies all that an edit can change. */
static void copy_scripts(Acc24Program *to, const Acc24Program *from)
{
    Scene *scene = to->base.scenes.items[0];
    scene_clear(scene);
    buffer_add(&scene->bytes, buffer_bytes(&program_scene(&from->base, 0)->bytes));
    to->own_code = from->own_code;
    to->placed.count = to->entries.count = to->rewritten.count = 0;
    array_push_all(&to->placed, &from->placed);
    array_push_all(&to->entries, &from->entries);
    array_push_all(&to->rewritten, &from->rewritten);
    acc24_program_finish(to);
}

/* It has the ROM, and no code of the user's or names. */
static Acc24Program *new_draft(const Acc24Program *program, Revision *revision)
{
    Acc24Program *draft = acc24_program_new(program->base.title);
    SCOPED Buffer rom = {0};
    buffer_add(&rom, buffer_bytes(&program->rom));
    if (rom.count) acc24_program_use_rom(draft, &rom, program->cartridge);
    draft->origin = program->origin;
    draft->bare = program->bare;
    program_allow_includes(&draft->base, program->base.include_folder);
    revision->draft = &draft->base;
    return draft;
}

/* The draft's names from `first_new` on are the source's. */
static void finish_revision(Revision *revision, size_t first_new)
{
    const Program *draft = revision->draft;
    buffer_add(&revision->bytes, buffer_bytes(&program_scene(draft, 0)->bytes));
    for (size_t i = first_new; i < draft->symbols.all.count; i++)
        symbols_add_copy(&revision->names, draft->symbols.all.items[i]);
}

static void add_parts(CodeRanges *ranges, const Subroutine *subroutine)
{
    array_push(ranges, (CodeRange){subroutine->head.start, subroutine->head.end, .is_entry = true});
    if (subroutine->tail.end) array_push(ranges, (CodeRange){subroutine->tail.start, subroutine->tail.end});
}

static bool splice(const Program *program, Location at, Source source, Revision *revision, Error *error)
{
    if (at.scene == BANKS_SCENE) return acc24_splice_data(program, at, source, revision, error);
    Acc24Program *draft = new_draft(acc24_program(program), revision);
    copy_scripts(draft, acc24_program(program));
    array_each (symbol, &program->symbols.all)
        symbols_add_copy(&draft->base.symbols, *symbol);

    SCOPED_BY(listing_free) RoutineListing listing = {0};
    bool ok = list_around(program, at, &listing, error);
    add_parts(&revision->move.before, &listing.subroutine);
    ok = ok && acc24_rewrite(draft, &listing.subroutine, source, &revision->remarks, error);
    add_parts(&revision->move.after, &listing.subroutine);
    finish_revision(revision, program->symbols.all.count);
    return ok;
}

/* Appends where `program` has the commands of each of the game's subroutines that `other` has rewritten. */
static void add_rewritten(CodeRanges *ranges, const Acc24Program *program, const Acc24Program *other)
{
    array_each (theirs, &other->rewritten) {
        Subroutine ours = {theirs->room, theirs->room};
        array_each (subroutine, &program->rewritten)
            if (subroutine->room.start == theirs->room.start) ours = *subroutine;
        if (!acc24_is_placed(other, (uint16_t)theirs->room.start)) add_parts(ranges, &ours);
    }
}

static void add_changes(CodeRanges *ranges, const Acc24Program *program, const Acc24Program *old,
                        const Acc24Program *new)
{
    array_each (placed, &program->placed)
        array_push(ranges, (CodeRange){placed->start, placed->end, .is_entry = true});
    add_rewritten(ranges, program, old);
    add_rewritten(ranges, program, new);
}

/* A label of the source that is being replaced must not stand in for one that the new source lacks. */
static bool is_own_label(const Acc24Program *program, const Survey *rom, const Symbol *symbol)
{
    return symbol->kind == KIND_CODE && !symbol->built_in && !symbol->noted &&
           acc24_is_placed(program, (uint16_t)symbol->id) && !flow_find(&rom->commands, (int32_t)symbol->id);
}

static bool assemble(Program *base, Source source, Revision *revision, Error *error)
{
    const Acc24Program *program = acc24_program(base);
    Acc24Program *draft = new_draft(program, revision);
    SCOPED_BY(survey_free) Survey rom = survey_new(draft, NOWHERE);
    array_each (symbol, &base->symbols.all)
        if (!is_own_label(program, &rom, symbol)) symbols_add_copy(&draft->base.symbols, *symbol);

    size_t known = draft->base.symbols.all.count;
    bool ok = acc24_add_source(draft, source, &revision->remarks, error);
    add_changes(&revision->move.before, program, program, draft);
    add_changes(&revision->move.after, draft, program, draft);
    finish_revision(revision, known);
    revision->scene = 0;
    revision->sets_source = true;
    revision->source = source_map_retain(program_scene(&draft->base, 0)->source);
    return ok;
}

static void install(Program *program, const Revision *revision)
{
    if (revision->scene == BANKS_SCENE)
        memcpy(program->scenes.items[BANKS_SCENE]->bytes.items, revision->bytes.items, revision->bytes.count);
    else
        copy_scripts((Acc24Program *)program, acc24_program(revision->draft));
    add_rom_names(program);
}

static Program *draft_of(const Program *program)
{
    Acc24Program *draft = acc24_program_new(program->title);
    copy_scripts(draft, acc24_program(program));
    return &draft->base;
}

/* Machines. */

static Location old_location(const Relocation *relocation, uint16_t address)
{
    int record = 0;
    while (address >=
           relocation->records.items[record].record.offset + relocation->records.items[record].record.size)
        record++;
    return (Location){0, record, address};
}

/* A call returns to whatever follows it now. */
static uint16_t move_return(const Relocation *relocation, uint16_t address)
{
    Location after = old_location(relocation, address);
    return (uint16_t)(relocate_after(relocation, &after) ? after : relocate(relocation, after)).pc;
}

/* A routine that is under way goes on if its `native` command is still there. */
static void move_pc(Machine *machine, const Relocation *relocation)
{
    Acc24Host *host = acc24_host(machine);
    Location next = old_location(relocation, host->cursor);
    CommandPhase phase = acc24_phase(machine);
    if (phase != PHASE_COMMAND && relocate_after(relocation, &next)) {
        host->pc = host->begun = (uint16_t)(next.pc - (host->cursor - host->pc));
        host->cursor = (uint16_t)next.pc;
        if (phase == PHASE_NATIVE)
            store_le(machine->bytes + (uint16_t)(host->script_sp - 2), 2, host->cursor);
        return;
    }
    if (phase != PHASE_COMMAND) native_abandon(machine);
    host->phase = PHASE_COMMAND;
    host->pc = (uint16_t)relocate(relocation, old_location(relocation, host->pc)).pc;
}

static bool carry_over(Machine *machine, const Relocation *relocation, Error *error)
{
    if (relocation->scene == BANKS_SCENE) /* a new game's party comes from there */
        return !acc24_host(machine)->is_new_game || start_new_game(machine, error);
    const Acc24Program *program = acc24_program(machine->program);
    const uint8_t *space = acc24_space(machine->program);
    for (int32_t address = 0; address < SPACE_SIZE; address++)
        if (space[address] != relocation->bytes.items[address] || acc24_is_placed(program, (uint16_t)address))
            machine->bytes[address] = space[address];

    int top = MIN(acc24_peek_word(machine, REG_SP), SCRIPT_STACK_END);
    for (int slot = SCRIPT_STACK; slot < top; slot += 2)
        store_le(machine->bytes + slot, 2, move_return(relocation, acc24_peek_word(machine, (uint16_t)slot)));
    move_pc(machine, relocation);
    if (!machine->from_state && !machine->clock.moment)
        acc24_host(machine)->pc = acc24_first_command(program);
    return true;
}

Resumption acc24_resume_and_move(Machine *machine, const GbState *state)
{
    const Acc24Program *program = acc24_program(machine->program);
    SCOPED_BY(revision_free) Revision back = {0};
    Acc24Program *rom = new_draft(program, &back);
    acc24_program_finish(rom);
    Machine *unedited = acc24_new_machine(&rom->base, machine->bare);
    Resumption how = acc24_resume(unedited, state);
    machine_copy_state(machine, unedited);
    machine->from_state = true;
    machine_free(unedited);

    add_changes(&back.move.before, rom, rom, program);
    add_changes(&back.move.after, program, rom, program);
    SCOPED_BY(relocation_free) Relocation relocation = relocation_begin(&rom->base, 0, &back.move.before);
    relocation_finish(&relocation, &program->base, &back.move);
    carry_over(machine, &relocation, IGNORED);
    return how;
}

const Editing acc24_editing = {
    .extract = extract,
    .splice = splice,
    .assemble = assemble,
    .install = install,
    .draft_of = draft_of,
    .carry_over = carry_over,
    .build = acc24_build_patch,
    .verify = acc24_verify_patch,
    .routines = acc24_routines,
    .changes_game = acc24_changes_game,
    .free_space = acc24_list_free,
};
