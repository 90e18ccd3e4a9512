#include "games/ffl3/run/native.h"

#include "games/ffl3/gameboy/bus.h"
#include "games/ffl3/isa/machine_code.h"

enum { GIVE_ITEM = 0x6B3B };

const char *native_name(const Machine *machine, uint16_t routine)
{
    const Symbol *symbol = symbols_find(&machine->program->symbols, KIND_NATIVE, routine, 0);
    return symbol ? symbol->name : "native";
}

/* True if an embedder has done the routine's work. */
static bool log_routine(Machine *machine, uint16_t routine, const char *assumption)
{
    Call *call = machine_begin_call(machine, native_name(machine, routine), "address:code");
    call->args[0] = routine;
    call->assumption = assumption;
    return machine_end_call(machine, call, 0);
}

/* As the interpreter leaves the processor: the script's next address on the stack, under the way back. */
static void enter_routine(Machine *machine, uint16_t routine, uint16_t next)
{
    Acc24Host *host = acc24_host(machine);
    Sm83 *cpu = &host->cpu;
    ProcessorBus bus;
    host->banks.rom = SCRIPT_BANK;
    processor_connect(&bus, machine);
    host->native_work = 0;
    cpu->sp = host->script_sp;
    sm83_push(cpu, &bus.pins, next);
    sm83_push(cpu, &bus.pins, ROM_NATIVE_RETURN);
    sm83_set_pair(cpu, SM83_BC, routine);
    sm83_set_pair(cpu, SM83_DE, next - 2U);
    sm83_set_pair(cpu, SM83_HL, ROM_NATIVE_RETURN);
    sm83_set_pair(cpu, SM83_AF, routine & 0xFF00U);
    cpu->pc = routine;
}

CommandPhase native_begin(Machine *machine, uint16_t routine, uint16_t next)
{
    acc24_host(machine)->routine = routine;
    if (!machine->bare && stub_at(routine)) return PHASE_STUB;
    bool absent = !machine->bare && acc24_lacks_code(machine, routine);
    bool done = log_routine(machine, routine, absent ? "it does nothing, as no ROM is open" : NULL);
    if (machine->bare || absent || done) return PHASE_COMMAND;
    enter_routine(machine, routine, next);
    return PHASE_NATIVE;
}

static NativeProgress give_up(Machine *machine, const char *problem)
{
    const Acc24Host *host = acc24_host(machine);
    bool banked = host->cpu.pc >= BANKED_ROM && host->cpu.pc < ROM_END;
    machine_stop(machine, STOP_FAULT, "the routine at %04x %s, at %02x:%04x; `set pc` abandons it",
                 host->routine, problem, banked ? bus_rom_bank(machine) : 0, host->cpu.pc);
    return NATIVE_HELD;
}

Location native_location(const Machine *machine)
{
    return machine_code_location(machine->program,
                                 (RomPlace){(uint16_t)bus_rom_bank(machine), acc24_host(machine)->cpu.pc});
}

void native_announce(Machine *machine)
{
    Location at = native_location(machine);
    if (at.record == NOWHERE || !(machine_marks(machine, at).flags[at.pc] & MARK_BREAK)) return;
    Site script = machine->site;
    machine->site = (Site){BY_SCRIPT, SCRIPT_CONTEXT, at};
    machine_notify(machine, EVENT_PASS, NO_CONTEXT);
    machine->site = script;
}

/* Where nobody looks at single instructions, it does many units at once. */
static NativeProgress run_instructions(Machine *machine, uint16_t *next)
{
    Acc24Host *host = acc24_host(machine);
    Sm83 *cpu = &host->cpu;
    if (cpu->pc == ROM_NATIVE_RETURN && cpu->sp == (uint16_t)(host->script_sp - 2) &&
        bus_rom_bank(machine) != SCRIPT_BANK)
        return give_up(machine, "returns without bank 0c mapped");
    if (host->native_work >= NATIVE_WORK_LIMIT) return give_up(machine, routine_problem(SM83_RAN));

    ProcessorBus bus;
    processor_connect(&bus, machine);
    uint64_t most =
        bus.is_watched || native_is_followed(machine) ? 1 : machine->deadline - machine->clock.moment;
    uint32_t allowed = (uint32_t)MIN(most, NATIVE_WORK_LIMIT - host->native_work), left = allowed;
    Sm83Result result = sm83_run(cpu, &bus.pins, ROM_NATIVE_RETURN, &left);
    if (left == allowed) return give_up(machine, routine_problem(result));
    host->native_work += allowed - left;
    machine->clock.moment += allowed - left - 1;
    if (cpu->pc != ROM_NATIVE_RETURN || bus_rom_bank(machine) != SCRIPT_BANK) return NATIVE_GOING;
    *next = sm83_pop(cpu, &bus.pins);
    host->script_sp = cpu->sp;
    if (host->routine == GIVE_ITEM) host->tally.drop = machine->bytes[RAM_ITEM_SLOT];
    bus_settle_work_bank(machine);
    return NATIVE_RETURNED;
}

NativeProgress native_work(Machine *machine, CommandPhase phase, uint16_t *next)
{
    const Acc24Host *host = acc24_host(machine);
    const RoutineStub *stub = phase == PHASE_STUB ? stub_at(host->routine) : NULL;
    if (stub) return stub_run(machine, stub) ? NATIVE_RETURNED : NATIVE_HELD;
    machine->site.agent = BY_NATIVE;
    machine->site.native_address = host->cpu.pc;
    machine->site.native_at = native_location(machine);
    return run_instructions(machine, next);
}

void native_abandon(Machine *machine)
{
    Acc24Host *host = acc24_host(machine);
    uint8_t *ram = machine->bytes;
    host->banks.rom = SCRIPT_BANK;
    host->banks.work = host->banks.home;

    /* The game records the banks that it will go back to. The routine's own entries start with bank 0C. */
    size_t depth = MIN(ram[RAM_BANK_DEPTH], RAM_BANK_DEPTH - RAM_BANK_STACK);
    const uint8_t *first = memchr(ram + RAM_BANK_STACK, SCRIPT_BANK, depth);
    if (first) ram[RAM_BANK_DEPTH] = (uint8_t)(first - (ram + RAM_BANK_STACK));
    ram[RAM_CURRENT_BANK] = SCRIPT_BANK;
}
