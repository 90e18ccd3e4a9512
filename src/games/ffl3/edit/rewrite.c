/* Gives one subroutine new commands, and leaves every other where it is. */
#include "games/ffl3/edit/editing.h"

/* The source is assembled at 0 and again here. Whatever differs between the two is one of its labels. */
enum { SECOND_ORIGIN = 0x100 };

enum { NOP_SIZE = 2 };

typedef struct {
    Acc24Program *program;
    uint8_t *space;
    Survey survey; /* of the program as it was */
    InstructionList old_commands;
    Subroutine old, new;
    Text name;

    Assembled assembled, shifted;
    Buffer code;              /* as assembled at 0, in an address space of its own */
    InstructionList commands; /* their pcs are offsets */
    int32_t size;

    Text *remarks;
    Error *error;
} Rewriting;

/* Whether flow can pass the last command, which a false `if` before it does too. */
static bool runs_on(const InstructionList *commands)
{
    const Instruction *last = array_last(commands);
    return last->falls_through || (commands->count > 1 && last[-1].may_skip);
}

static bool is_own_end(const Rewriting *rewriting)
{
    return rewriting->old.room.end == rewriting->program->own_code.end;
}

/* Whether an address is in the subroutine as it was, other than at its start. */
static bool is_within(const Rewriting *rewriting, int32_t address)
{
    const Subroutine *old = &rewriting->old;
    return address != old->room.start &&
           (stretch_holds(old->room, address) || stretch_holds(old->spill, address));
}

/* Reading the source. */

static bool refuse_command(const Rewriting *rewriting, const Instruction *command, const char *problem)
{
    Code code = acc24_whole_space(&rewriting->program->base, rewriting->code.items);
    SCOPED Text text = {0};
    acc24_format(&code, command, NULL, &text);
    return fail(rewriting->error, "`%s` %s", text_string(&text), problem);
}

static bool uses_label(const Rewriting *rewriting, const Instruction *command)
{
    return !bytes_match(buffer_bytes(&rewriting->shifted.segments.items->bytes), (size_t)command->pc,
                        rewriting->code.items + command->pc, command->size);
}

static bool check_command(const Rewriting *rewriting, const Instruction *command)
{
    bool guarded = command > rewriting->commands.items && command[-1].may_skip;
    if (guarded && skip_distance(rewriting->code.items, (uint16_t)command->pc) != command->size)
        return refuse_command(rewriting, command,
                              instruction_kind(command) == CMD_SET
                                  ? "cannot follow an `if`, which skips only its first byte; write = for :="
                                  : "cannot follow an `if`, which would not skip it whole");
    if (!spells_target(command))
        return !uses_label(rewriting, command) ||
               fail(rewriting->error, "a label here can move, so only `goto` and `call` may name it");
    if (uses_label(rewriting, command))
        return flow_find(&rewriting->commands, command->targets[0]) ||
               fail(rewriting->error, "a `%s` names a label that is not at a command", command->mnemonic);
    int32_t target = command->targets[0];
    if (is_within(rewriting, target))
        return refuse_command(rewriting, command, "goes to a command that can move; give that a label");
    return flow_find(&rewriting->survey.commands, target) ||
           !survey_is_in_command(&rewriting->survey, target) ||
           refuse_command(rewriting, command, "goes into the middle of a command");
}

static bool decode(Rewriting *rewriting)
{
    const Assembled *assembled = &rewriting->assembled, *shifted = &rewriting->shifted;
    if (assembled->segments.count > 1 ||
        assembled->segments.items->address == shifted->segments.items->address)
        return fail(rewriting->error, "a subroutine keeps its address, so it cannot have an `.org`");
    buffer_add(&rewriting->code, buffer_bytes(&assembled->segments.items->bytes));
    rewriting->size = (int32_t)rewriting->code.count;
    buffer_extend(&rewriting->code, SPACE_SIZE - rewriting->code.count);

    acc24_decode_all(rewriting->code.items, (Stretch){0, rewriting->size}, &rewriting->commands);
    array_each (command, &rewriting->commands)
        if (!command->mnemonic)
            return fail(rewriting->error, "the bytes from +0x%02x do not decode as a command", command->pc);
    array_each (command, &rewriting->commands)
        if (!check_command(rewriting, command)) return false;
    return true;
}

static bool check_ending(const Rewriting *rewriting)
{
    const char *name = text_string(&rewriting->name);
    int32_t end = rewriting->old.room.end;
    if (array_last(&rewriting->commands)->may_skip && rewriting->size != stretch_size(rewriting->old.room))
        return fail(rewriting->error, "%s ends with an `if`, so it cannot change its size", name);
    if (!runs_on(&rewriting->commands) || runs_on(&rewriting->old_commands) || is_own_end(rewriting))
        return true;
    if (!flow_find(&rewriting->survey.commands, end))
        return fail(rewriting->error, "%s would run on into the data at %04x; end it with `return` or `goto`",
                    name, end);
    text_printf(rewriting->remarks, "Careful: %s now runs on into the script at %04x.\n", name, end);
    return true;
}

/* Laying it out. */

/* A skip must find the command that it skips, and a dispatch is recognised by the commands just before it. */
static bool can_part_after(const Rewriting *rewriting, const Instruction *command)
{
    const uint8_t *bytes = rewriting->code.items + command->pc;
    return !command->may_skip && !(instruction_kind(command) == CMD_LET && bytes[1] == DISPATCH_VECTOR);
}

static int32_t head_size(const Rewriting *rewriting)
{
    int32_t size = 0;
    array_each (command, &rewriting->commands) {
        int32_t end = instruction_end(command);
        if (end + JUMP_SIZE <= stretch_size(rewriting->old.room) && can_part_after(rewriting, command))
            size = end;
    }
    return size;
}

/* Takes the smallest free stretch that will do. A ROM's scripts must stay in the ROM. */
static bool find_spill(Rewriting *rewriting, int32_t size)
{
    bool needs_rom = rewriting->program->rom.count && rewriting->old.room.start < ROM_END;
    SCOPED StretchList spaces = acc24_free_stretches(rewriting->program);
    Stretch best = {0};
    int32_t largest = 0;
    array_each (space, &spaces) {
        if (needs_rom && space->start >= ROM_END) continue;
        largest = MAX(largest, stretch_size(*space));
        if (stretch_size(*space) >= size && (!best.end || stretch_size(*space) < stretch_size(best)))
            best = *space;
    }
    rewriting->new.spill = (Stretch){best.start, best.start + size};
    return best.end ||
           fail(rewriting->error,
                "%s is %d byte%s too large: it needs %d of free space, and the largest has %d",
                text_string(&rewriting->name), size - largest, plural(size - largest), size, largest);
}

static bool lay_out(Rewriting *rewriting)
{
    Acc24Program *program = rewriting->program;
    Stretch room = rewriting->old.room, whole = {room.start, room.start + rewriting->size};
    if (is_own_end(rewriting) && whole.end > room.end && whole.end <= acc24_own_code_limit(program))
        room.end = program->own_code.end = program->placed.items->end = whole.end;
    rewriting->new = (Subroutine){room, whole};

    int32_t slack = room.end - whole.end, glue = runs_on(&rewriting->commands) ? JUMP_SIZE : 0;
    if (slack == 0 || slack >= MIN(glue, NOP_SIZE)) return true;
    if (stretch_size(room) < JUMP_SIZE)
        return fail(rewriting->error, "%s has room for %d byte%s, and a `goto` to free space takes %d",
                    text_string(&rewriting->name), stretch_size(room), plural(stretch_size(room)), JUMP_SIZE);
    int32_t head = head_size(rewriting), tail = rewriting->size - head;
    if (!find_spill(rewriting, tail + glue)) return false;
    Stretch spill = rewriting->new.spill;
    rewriting->new.head.end = room.start + head;
    rewriting->new.tail = (Stretch){spill.start, spill.start + tail};
    text_printf(rewriting->remarks, "%s goes on in free space at %04x-%04x, behind the `goto` at %04x.\n",
                text_string(&rewriting->name), spill.start, spill.end - 1, room.start + head);
    return true;
}

static int32_t address_of(const Rewriting *rewriting, int32_t offset)
{
    const Subroutine *new = &rewriting->new;
    int32_t head = stretch_size(new->head);
    return offset && offset >= head && new->tail.end ? new->tail.start + offset - head
                                                     : new->head.start + offset;
}

/* Writing it. */

static void put_goto(uint8_t *at, int32_t target)
{
    at[0] = CMD_GOTO;
    store_le(at + 1, 2, (uint32_t)target);
}

static void write_code(const Rewriting *rewriting)
{
    const Subroutine *new = &rewriting->new;
    uint8_t *space = rewriting->space, *code = rewriting->code.items;
    array_each (command, &rewriting->commands)
        if (spells_target(command) && uses_label(rewriting, command))
            store_le(code + command->pc + 1, 2, (uint32_t)address_of(rewriting, command->targets[0]));
    memcpy(space + new->head.start, code, (size_t)stretch_size(new->head));
    memcpy(space + new->tail.start, code + stretch_size(new->head), (size_t)stretch_size(new->tail));

    int32_t end = new->tail.end ? new->tail.end : new->head.end;
    if (new->tail.end) put_goto(space + new->head.end, new->tail.start);
    if (!runs_on(&rewriting->commands) || end == new->room.end) return;
    if (!new->tail.end && end + NOP_SIZE == new->room.end)
        store_le(space + end, NOP_SIZE, CMD_NOP);
    else
        put_goto(space + end, new->room.end);
}

static bool is_label(const Rewriting *rewriting, const Symbol *name)
{
    return name->id != rewriting->shifted.names.all.items[name - rewriting->assembled.names.all.items].id;
}

/* The label that the source has kept for an old address, or NULL. */
static const Symbol *label_for(const Rewriting *rewriting, int32_t address)
{
    const Symbols *known = &rewriting->program->base.symbols;
    bool is_named = symbols_find(known, KIND_CODE, address, 0);
    array_each (name, &rewriting->assembled.names.all)
        if (is_label(rewriting, name) && acc24_label_address(known, name->name) == address &&
            (!is_named || symbols_named(known, KIND_CODE, name->name, 0)))
            return name;
    return NULL;
}

/* For a command elsewhere that leads into the middle of the subroutine. */
static bool redirect(const Rewriting *rewriting, const Instruction *outsider)
{
    int32_t target = outsider->targets[0];
    if (outsider->may_skip)
        return (stretch_size(rewriting->new.head) &&
                skip_distance(rewriting->code.items, 0) == (unsigned)(target - rewriting->old.room.start)) ||
               fail(rewriting->error, "the `if` at %04x skips the first command, which must keep its size",
                    outsider->pc);
    const Symbol *label = label_for(rewriting, target);
    if (spells_target(outsider) && label && label->id < rewriting->size) {
        store_le(rewriting->space + outsider->pc + 1, 2, (uint32_t)address_of(rewriting, (int32_t)label->id));
        rewriting->survey.marks[target] |= MARK_REDIRECTED;
        return true;
    }
    SCOPED Text name = {0};
    survey_add_label(&rewriting->survey, target, &name);
    return fail(rewriting->error, "the label `%s` must stay, since the `%s` at %04x goes there",
                text_string(&name), outsider->mnemonic, outsider->pc);
}

static bool keep_ways_in(const Rewriting *rewriting)
{
    int32_t start = rewriting->old.room.start;
    const Symbol *first = label_for(rewriting, start);
    if (first && first->id)
        return fail(rewriting->error, "the label `%s` must stay first, since callers enter there",
                    first->name);
    array_each (command, &rewriting->survey.commands)
        if (command->pc != start && !is_within(rewriting, command->pc) && command->target_count &&
            is_within(rewriting, command->targets[0]) && !redirect(rewriting, command))
            return false;
    return true;
}

/* What the program remembers. */

/* A label that only spells an address becomes a name if others jump to it, so the same source fits again. */
static void add_names(const Rewriting *rewriting)
{
    array_each (name, &rewriting->assembled.names.all) {
        bool labels = is_label(rewriting, name);
        int64_t id = labels ? address_of(rewriting, (int32_t)name->id) : name->id;
        int32_t spelt = acc24_label_address(&(Symbols){0}, name->name);
        if (labels && spelt != NOWHERE &&
            (spelt == id || !(rewriting->survey.marks[spelt] & MARK_REDIRECTED)) &&
            !symbols_named(&rewriting->program->base.symbols, KIND_CODE, name->name, 0))
            continue;
        symbols_add(&rewriting->program->base.symbols, name->kind, id, EVERY_SCENE, name->name, NULL)->size =
            name->size;
    }
}

static void keep_as_code(Acc24Program *program, InstructionList *reached, int32_t pc)
{
    if (flow_find(reached, pc)) return;
    array_push(&program->entries, pc);
    array_free(reached);
    *reached = acc24_walk(acc24_space(&program->base), &program->entries, true);
}

/* Code that the edit cuts off is still listed, and its jumps still follow later edits. */
static void update_entries(const Rewriting *rewriting)
{
    Acc24Program *program = rewriting->program;
    array_keep(entry, &program->entries, !is_within(rewriting, *entry));
    SCOPED InstructionList reached = acc24_walk(rewriting->space, &program->entries, true);
    array_each (command, &rewriting->survey.commands)
        if (!is_within(rewriting, command->pc)) keep_as_code(program, &reached, command->pc);
    array_each (command, &rewriting->commands)
        keep_as_code(program, &reached, address_of(rewriting, command->pc));
}

/* Forgets the last rewriting of the subroutine, and makes its spill free space again. */
static void release(const Rewriting *rewriting)
{
    Acc24Program *program = rewriting->program;
    Stretch spill = rewriting->old.spill;
    array_keep(each, &program->rewritten, each->room.start != rewriting->old.room.start);
    array_keep(placed, &program->placed, !spill.end || placed->start != spill.start);
    for (int32_t address = spill.start; address < spill.end; address++)
        rewriting->space[address] =
            address < ROM_END
                ? (uint8_t)bytes_le(buffer_bytes(&program->rom), acc24_rom_offset((uint16_t)address), 1)
                : 0;
}

static bool rewrite(Rewriting *rewriting)
{
    Acc24Program *program = rewriting->program;
    release(rewriting);
    if (!decode(rewriting) || !check_ending(rewriting) || !lay_out(rewriting) || !keep_ways_in(rewriting))
        return false;
    write_code(rewriting);
    add_names(rewriting);
    update_entries(rewriting);
    Stretch spill = rewriting->new.spill;
    if (spill.end && acc24_is_placed(program, (uint16_t)rewriting->new.room.start))
        array_push(&program->placed, spill);
    array_push(&program->rewritten, rewriting->new);
    return true;
}

/* An error in a subroutine of a whole source is put at its first line. */
static bool fail_in_rewritten(const Rewriting *rewriting, Source source)
{
    const SourceMarks *marks = &rewriting->assembled.marks;
    return marks->count ? fail_in_source(source, marks->items->line, marks->items->column, rewriting->error)
                        : fail_in_file(rewriting->error, source.path);
}

static void add_marks(const Rewriting *rewriting, SourceMap *map)
{
    array_each (mark, &rewriting->assembled.marks) {
        array_push(&map->marks, *mark);
        array_last(&map->marks)->offset = (uint32_t)address_of(rewriting, (int32_t)mark->offset);
    }
}

bool acc24_rewrite(Acc24Program *program, Subroutine *subroutine, Source source, Text *remarks, Error *error)
{
    Rewriting rewriting = {program,
                           program->base.scenes.items[0]->bytes.items,
                           survey_new(program, subroutine->room.start),
                           subroutine_commands(program, subroutine),
                           *subroutine,
                           .remarks = remarks,
                           .error = error};
    survey_add_label(&rewriting.survey, subroutine->room.start, &rewriting.name);
    bool ok = acc24_assemble_for(program, source, 0, &rewriting.assembled, error) &&
              acc24_assemble_for(program, source, SECOND_ORIGIN, &rewriting.shifted, error) &&
              (rewrite(&rewriting) || fail_in_rewritten(&rewriting, source));
    if (ok) add_marks(&rewriting, source.map);
    *subroutine = rewriting.new;
    survey_free(&rewriting.survey);
    array_free(&rewriting.old_commands);
    array_free(&rewriting.name);
    assembled_free(&rewriting.assembled);
    assembled_free(&rewriting.shifted);
    array_free(&rewriting.code);
    array_free(&rewriting.commands);
    return ok;
}
