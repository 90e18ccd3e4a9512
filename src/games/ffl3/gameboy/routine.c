#include "games/ffl3/gameboy/routine.h"

#include "games/ffl3/gameboy/bus.h"

const char *routine_problem(Sm83Result result)
{
    static const char *const problems[] = {
        [SM83_RAN] = "is a runaway, or polls hardware: it is past its budget of instructions",
        [SM83_WAITS] = "halts to wait for hardware",
        [SM83_ILLEGAL] = "has an illegal opcode",
    };
    return problems[result];
}

static void map_bank(Machine *machine, uint16_t bank)
{
    acc24_host(machine)->banks.rom = bank;
    machine->bytes[RAM_CURRENT_BANK] = (uint8_t)bank;
}

bool routine_run(Machine *machine, RomRoutine routine, Error *error)
{
    Sm83 cpu = {.sp = acc24_host(machine)->script_sp, .pc = routine.start.address};
    ProcessorBus bus;
    map_bank(machine, routine.start.bank);
    processor_connect(&bus, machine);
    sm83_push(&cpu, &bus.pins, ROM_NATIVE_RETURN);

    uint16_t end = routine.until ? routine.until : ROM_NATIVE_RETURN, sp = cpu.sp + (routine.until ? 0 : 2);
    Sm83Result result = SM83_RAN;
    bool is_over = false;
    for (uint32_t budget = NATIVE_WORK_LIMIT; budget && result == SM83_RAN && !is_over;) {
        result = sm83_run(&cpu, &bus.pins, end, &budget);
        is_over = cpu.pc == end && cpu.sp == sp;
    }
    map_bank(machine, SCRIPT_BANK);
    bus_settle_work_bank(machine);
    return is_over || fail(error, "the routine at %02x:%04x %s", routine.start.bank, routine.start.address,
                           routine_problem(result));
}
