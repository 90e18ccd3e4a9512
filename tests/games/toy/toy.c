/* The least that a game can be, with no optional part. It has 256 bytes, of which the last two are a tally
 * and the pc. A file is "TOY" and then the code. */
#include "game/loader.h"
#include "machine/memory.h"

enum { TALLY = 0xFE, PC = 0xFF, MEMORY_SIZE = 0x100 };
enum { HALT, ADD, LOOP, SAY };

static const FormInfo forms[] = {
    [HALT] = {&forms[HALT], "halt", "", "00", "Ends the program.", "checked", "halt"},
    [ADD] = {&forms[ADD], "add", "", "01 n", "Adds to the tally.", "checked", "add n"},
    [LOOP] = {&forms[LOOP], "loop", "", "02 to", "Jumps unless the tally is 0.", "checked", "loop to"},
    [SAY] = {&forms[SAY], "say", "", "03 n", "Calls the engine.", "checked", "say n"},
};

static Instruction decode(const Code *code, int32_t pc, uint8_t mode)
{
    Bytes bytes = code_bytes(code, pc, 2);
    uint8_t opcode = bytes.data[0];
    uint32_t size = opcode == HALT ? 1 : 2;
    if (opcode >= COUNT(forms) || bytes.size < size) return (Instruction){pc, 1, .prefix = NO_CONTEXT};
    return (Instruction){pc,
                         size,
                         forms[opcode].mnemonic,
                         &forms[opcode],
                         .targets = {bytes.data[size - 1]},
                         .target_count = opcode == LOOP,
                         .falls_through = opcode != HALT,
                         .prefix = NO_CONTEXT};
}

static void format(const Code *code, const Instruction *instruction, const Labeller *labeller, Text *text)
{
    text_add(text, instruction->mnemonic);
    if (instruction->size > 1) text_printf(text, " %d", code->bytes.data[instruction->pc + 1]);
}

static bool form_info(const Isa *isa, const Program *program, size_t index, FormInfo *info)
{
    if (index < COUNT(forms)) *info = forms[index];
    return index < COUNT(forms);
}

static const Isa toy_isa = {"toy", .decode = decode, .format = format, .form_info = form_info};

static const ProgramType programs = {
    .isas = (const Isa *const[]){&toy_isa, NULL},
    .kinds = (const Kind[]){KIND_CONTEXT, KIND_CODE, KIND_ANY},
    .address_digits = 2,
};

static bool next_site(const Machine *machine, Site *site)
{
    *site = (Site){BY_SCRIPT, 0, {0, 0, machine->bytes[PC]}};
    return true;
}

static void execute(Machine *machine, uint8_t pc)
{
    uint8_t opcode = machine->bytes[pc], operand = machine->bytes[(uint8_t)(pc + 1)];
    bool jumps = opcode == LOOP && memory_read(machine, TALLY, 1, UINT8_MAX);
    if (opcode == ADD) memory_write(machine, TALLY, 1, UINT8_MAX, machine->bytes[TALLY] + operand);
    if (opcode == SAY) {
        Call *call = machine_begin_call(machine, "say", "n");
        call->args[0] = operand;
        machine_end_call(machine, call, 0);
    }
    memory_write(machine, PC, 1, UINT8_MAX, jumps ? operand : pc + 2U);
}

static void run(Machine *machine)
{
    for (uint64_t began = machine->clock.moment;; machine->clock.moment++) {
        next_site(machine, &machine->site);
        uint8_t pc = machine->bytes[PC];
        RecordMarks marks = machine_marks(machine, machine->site.at);
        bool announced = marks.flags[pc] & MARK_BREAK || machine->clock.step >= machine->step_alarm;
        if (announced && machine->clock.moment != began) machine_notify(machine, EVENT_ARRIVE, NO_CONTEXT);
        if (machine->clock.moment >= machine->deadline) return;
        if (machine->bytes[pc] == HALT) {
            machine_stop(machine, STOP_END, "it has halted");
            return;
        }
        machine->clock.step++;
        machine_mark_run(machine, marks, pc);
        machine_notify(machine, EVENT_EXECUTE, NO_CONTEXT);
        execute(machine, pc);
    }
}

static bool translate(const Machine *machine, uint32_t address, uint32_t size, uint32_t *offset)
{
    *offset = address;
    return address < MEMORY_SIZE && size <= MEMORY_SIZE - address;
}

static bool record_address(const Machine *machine, int scene, int record, uint32_t *address)
{
    *address = 0;
    return true;
}

static void list_contexts(const Machine *machine, ContextList *contexts)
{
    array_push(contexts,
               (Context){0, "script", {0, 0, machine->bytes[PC]}, CONTEXT_RUNNING, .held_by = NO_CONTEXT});
}

static bool locate_context(const Machine *machine, int64_t id, uint32_t *address)
{
    *address = PC;
    return id == 0;
}

static const Variable context_fields[] = {{"pc", 0, 1, .meaning = "the next instruction", .is_pc = true},
                                          {0}};
static const MachineType machines;

static Machine *create(Program *program, bool bare)
{
    Machine *machine = machine_new(program, &machines, sizeof *machine, MEMORY_SIZE);
    Bytes code = buffer_bytes(&program_scene(program, 0)->bytes);
    memcpy(machine->bytes, code.data, code.size);
    return machine;
}

static const MachineType machines = {
    .create = create,
    .run = run,
    .next_site = next_site,
    .translate = translate,
    .record_address = record_address,
    .contexts = list_contexts,
    .variables = (const Variable[]){{"tally", TALLY, 1, .meaning = "what has been added up"}, {0}},
    .structs = (const StructType[]){{"ctx", KIND_CONTEXT, context_fields, locate_context}, {0}},
    .events = EVENT_BIT(EVENT_EXECUTE) | EVENT_BIT(EVENT_CALL),
};

static const Game toy_game = {"toy", &machines, (const Verb[]){{0}}};

static bool recognises(const Loading *loading)
{
    return BYTES_MATCH(file_bytes(&loading->file), 0, "TOY");
}

static bool open_toy(Loading *loading)
{
    Bytes code = bytes_slice(file_bytes(&loading->file), strlen("TOY"), TALLY);
    if (!code.size) return fail(loading->error, "this toy has no code");
    Program *program = allocate(1, sizeof *program);
    program_init(program, &toy_game, &programs, "toy");
    Scene *scene = program_add_scene(program, "toy", NOWHERE);
    buffer_add(&scene->bytes, code);
    scene->size = code.size;
    array_push(&scene->records, (Record){"main", "script", .size = (uint32_t)code.size, .isa = &toy_isa});
    loading->opened->machine = create(program, false);
    program_release(program);
    return true;
}

/* This stands in for load/games.c, and has the one line that a third game adds there. */
extern const Loader legaia_loader, ffl3_loader;
static const Loader toy_loader = {&toy_game, recognises, open_toy};
const Loader *const loaders[] = {&legaia_loader, &ffl3_loader, &toy_loader, NULL};
