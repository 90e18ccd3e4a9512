#include "games/ffl3/run/resume.h"

#include "games/ffl3/battle/menu.h"
#include "games/ffl3/gameboy/bus.h"
#include "games/ffl3/run/native.h"

enum { STACK_SEARCH_LIMIT = 0x400, NATIVE_SIZE = 3 };

static void fill(Machine *machine, Stretch region, Bytes bytes)
{
    size_t size = MIN(bytes.size, (size_t)(region.end - region.start));
    if (size) memcpy(machine->bytes + region.start, bytes.data, size);
}

static void take_memory(Machine *machine, const GbState *state)
{
    fill(machine, (Stretch){ROM_END, CARTRIDGE_RAM}, state->video_ram);
    fill(machine, (Stretch){CARTRIDGE_RAM, WORK_RAM}, state->cartridge_ram);
    fill(machine, (Stretch){WORK_RAM, ECHO_RAM}, state->work_ram);
    fill(machine, (Stretch){SPRITE_RAM, IO_PORTS}, state->sprite_ram);
    fill(machine, (Stretch){IO_PORTS, HIGH_RAM}, state->ports);
    fill(machine, (Stretch){HIGH_RAM, SPACE_SIZE}, state->high_ram);

    Acc24Host *host = acc24_host(machine);
    memcpy(host->shelf, state->work_ram.data, MIN(state->work_ram.size, sizeof host->shelf));
    if (state->colour && acc24_program(machine->program)->cartridge.colour)
        host->banks.work = (uint8_t)MAX(machine->bytes[IO_WORK_BANK] % WORK_BANKS, 1);

    /* With no word from the cartridge, the game's own record tells the bank. */
    host->banks.rom = state->mapper_writes.size ? 1
                      : state->rom_bank         ? state->rom_bank
                                                : machine->bytes[RAM_CURRENT_BANK];
    for (Reader writes = {state->mapper_writes}; writes.at < writes.bytes.size;) {
        uint16_t address = (uint16_t)read_le(&writes, 2);
        uint8_t value = (uint8_t)read_le(&writes, 1);
        if (address < ROM_END) bus_write_mapper(machine, address, value);
    }
}

static void take_processor(Sm83 *cpu, const GbState *state)
{
    sm83_set_pair(cpu, SM83_AF, state->af);
    sm83_set_pair(cpu, SM83_BC, state->bc);
    sm83_set_pair(cpu, SM83_DE, state->de);
    sm83_set_pair(cpu, SM83_HL, state->hl);
    cpu->sp = state->sp;
    cpu->pc = state->pc;
}

static bool is_at(const Machine *machine, uint16_t address)
{
    return acc24_host(machine)->cpu.pc == address && bus_rom_bank(machine) == SCRIPT_BANK;
}

/* Runs the processor until it is at an address of bank 0C. If it never gets there, nothing changes. */
static bool run_on_to(Machine *machine, uint16_t address, bool keep)
{
    Machine *trial = machine_clone(machine);
    ProcessorBus bus;
    processor_connect(&bus, trial);
    for (int work = 0; work < NATIVE_WORK_LIMIT && !is_at(trial, address); work++)
        if (sm83_step(&acc24_host(trial)->cpu, &bus.pins) != SM83_RAN) break;
    bool arrived = is_at(trial, address);
    if (arrived && keep) machine_copy_state(machine, trial);
    machine_free(trial);
    return arrived;
}

static bool is_interpreter(uint16_t address)
{
    return address >= ROM_INTERPRETER && address < ROM_INTERPRETER_END;
}

static bool is_native_frame(const Machine *machine, uint16_t slot)
{
    uint16_t command = acc24_peek_word(machine, slot + 2) - NATIVE_SIZE;
    return acc24_peek_word(machine, slot) == ROM_NATIVE_RETURN &&
           (command_kind(machine->bytes[command]) == CMD_NATIVE || acc24_lacks_code(machine, command));
}

static bool is_interpreter_frame(const Machine *machine, uint16_t slot)
{
    return is_interpreter(acc24_peek_word(machine, slot));
}

static bool is_choosing_frame(const Machine *machine, uint16_t slot)
{
    enum { AFTER_A_MEMBERS_MENU = 0x5C17 };
    return acc24_peek_word(machine, slot) == AFTER_A_MEMBERS_MENU;
}

/* The nearest slot of the processor's stack that passes the test; 0 if none does. */
static uint16_t search_stack(const Machine *machine, bool (*test)(const Machine *, uint16_t))
{
    int sp = acc24_host(machine)->cpu.sp;
    int top = sp <= RAM_CPU_STACK_TOP ? RAM_CPU_STACK_TOP : SPACE_SIZE - 1;
    for (int slot = sp; sp >= WORK_RAM && slot < MIN(top, sp + STACK_SEARCH_LIMIT); slot += 2)
        if (test(machine, (uint16_t)slot)) return (uint16_t)slot;
    return 0;
}

static Resumption resume_routine(Machine *machine, uint16_t slot, bool halted)
{
    Acc24Host *host = acc24_host(machine);
    host->cursor = acc24_peek_word(machine, slot + 2);
    host->pc = host->begun = host->cursor - NATIVE_SIZE;
    host->routine = acc24_peek_word(machine, host->cursor - 2);
    host->script_sp = slot + 4;
    if (!stub_at(host->routine) && !halted && run_on_to(machine, ROM_NATIVE_RETURN, false)) {
        host->phase = PHASE_NATIVE;
        return RESUMED_IN_ROUTINE;
    }
    native_abandon(machine);
    if (host->routine == COMMAND_MENU && search_stack(machine, is_choosing_frame)) menu_take_back(machine);
    host->phase = stub_at(host->routine) ? PHASE_STUB : PHASE_COMMAND;
    if (host->phase == PHASE_COMMAND) host->pc = host->cursor;
    return host->phase == PHASE_STUB ? RESUMED_IN_STUB : RESUMED_ABANDONED;
}

static Resumption find_script(Machine *machine, bool halted)
{
    Acc24Host *host = acc24_host(machine);
    bool between = is_at(machine, ROM_NEXT_COMMAND);
    uint16_t slot = between ? 0 : search_stack(machine, is_native_frame);
    if (slot) return resume_routine(machine, slot, halted);

    bool interpreting = is_interpreter(host->cpu.pc) || search_stack(machine, is_interpreter_frame);
    if (!between && !(interpreting && run_on_to(machine, ROM_NEXT_COMMAND, true))) {
        native_abandon(machine);
        host->needs_battle = true;
        store_le(machine->bytes + REG_SP, 2, SCRIPT_STACK);
        return RESUMED_NO_SCRIPT;
    }
    host->pc = sm83_pair(&host->cpu, SM83_DE);
    host->script_sp = host->cpu.sp;
    bus_settle_work_bank(machine);
    return between ? RESUMED_BETWEEN : RESUMED_RUN_ON;
}

Resumption acc24_resume(Machine *machine, const GbState *state)
{
    take_memory(machine, state);
    take_processor(&acc24_host(machine)->cpu, state);
    machine->from_state = true;
    return find_script(machine, state->halted);
}
