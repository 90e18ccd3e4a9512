#include "games/ffl3/run/native.h"

#include "games/ffl3/gameboy/bus.h"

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
    Sm83Bus bus = processor_bus(machine);
    host->banks.rom = SCRIPT_BANK;
    host->native_work = 0;
    cpu->sp = host->script_sp;
    sm83_push(cpu, &bus, next);
    sm83_push(cpu, &bus, ROM_NATIVE_RETURN);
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

static NativeProgress run_instruction(Machine *machine, uint16_t *next)
{
    Acc24Host *host = acc24_host(machine);
    Sm83 *cpu = &host->cpu;
    Sm83Bus bus = processor_bus(machine);
    if (cpu->pc == ROM_NATIVE_RETURN && cpu->sp == (uint16_t)(host->script_sp - 2) &&
        bus_rom_bank(machine) != SCRIPT_BANK)
        return give_up(machine, "returns without bank 0c mapped");
    if (host->native_work >= NATIVE_WORK_LIMIT)
        return give_up(machine, "is a runaway, or polls hardware: it is past its budget of instructions");

    Sm83Result result = sm83_step(cpu, &bus);
    if (result != SM83_RAN)
        return give_up(machine,
                       result == SM83_WAITS ? "halts to wait for hardware" : "has an illegal opcode");
    host->native_work++;
    if (cpu->pc != ROM_NATIVE_RETURN || bus_rom_bank(machine) != SCRIPT_BANK) return NATIVE_GOING;
    *next = sm83_pop(cpu, &bus);
    host->script_sp = cpu->sp;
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
    return run_instruction(machine, next);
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
