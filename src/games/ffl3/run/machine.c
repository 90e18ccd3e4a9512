#include "games/ffl3/battle/menu.h"
#include "games/ffl3/battle/setup.h"
#include "games/ffl3/gameboy/bus.h"
#include "games/ffl3/run/describe.h"
#include "games/ffl3/run/native.h"

/* The user's code may open with data, or be a new version of the battle. */
uint16_t acc24_first_command(const Acc24Program *program)
{
    if (!program->own_code.end) return ROM_BATTLE;
    array_each (entry, &program->entries)
        if (acc24_is_placed(program, (uint16_t)*entry)) return (uint16_t)*entry;
    return (uint16_t)program->own_code.start;
}

Machine *acc24_new_machine(Program *program, bool bare)
{
    Machine *machine = machine_new(program, &acc24_machines, sizeof(Machine), SPACE_SIZE + sizeof(Acc24Host));
    machine->bare = bare;
    memcpy(machine->bytes, acc24_space(program), SPACE_SIZE);
    store_le(machine->bytes + REG_SP, 2, SCRIPT_STACK);

    Stretch own = acc24_program(program)->own_code;
    Acc24Host *host = acc24_host(machine);
    host->pc = acc24_first_command(acc24_program(program));
    host->script_sp = host->cpu.sp = RAM_CPU_STACK_TOP;
    host->banks = (Banks){SCRIPT_BANK, .work = 1, .home = 1};
    host->answers = usual_answers();
    host->tally = EMPTY_TALLY;

    /* What the game has always done by the time that a battle starts. */
    if (!bare && !stretch_holds(own, RAM_CURRENT_BANK)) machine->bytes[RAM_CURRENT_BANK] = SCRIPT_BANK;
    if (!bare && !stretch_holds(own, RAM_TIMER_RUNS)) machine->bytes[RAM_TIMER_RUNS] = 1;
    return machine;
}

/* A value is found through a mirror. A record is not, as it may span one. */
static bool translate(const Machine *machine, uint32_t address, uint32_t size, uint32_t *offset)
{
    *offset = machine->bare || size > sizeof(uint32_t) ? address : bus_unmirrored((uint16_t)address);
    return address < SPACE_SIZE && size <= SPACE_SIZE - address;
}

static bool under_way(const Machine *machine)
{
    return acc24_phase(machine) != PHASE_COMMAND;
}

static bool record_address(const Machine *machine, int scene, int record, uint32_t *address)
{
    *address = program_scene(machine->program, scene)->records.items[record].offset;
    return *address < SPACE_SIZE;
}

static const Variable memory_words[] = {
    {"byte", .size = 1, .kind = KIND_HEX, .layout = LAYOUT_BARE_MEMORY},
    {"word", .size = 2, .kind = KIND_HEX, .layout = LAYOUT_BARE_MEMORY},
    {"long", .size = 3, .kind = KIND_HEX, .layout = LAYOUT_BARE_MEMORY},
    {0},
};

const MachineType acc24_machines = {
    .create = acc24_new_machine,
    .run = acc24_run,
    .is_ready = require_battle,
    .next_site = acc24_next_site,
    .under_way = under_way,
    .backtrace = acc24_backtrace,
    .call_depth = acc24_call_depth,
    .stubbed = acc24_stubbed,
    .translate = translate,
    .record_address = record_address,
    .contexts = acc24_contexts,
    .variables = acc24_registers,
    .memory_words = memory_words,
    .structs = acc24_structs,
    .events = EVENT_BIT(EVENT_EXECUTE) | EVENT_BIT(EVENT_CALL) | EVENT_BIT(EVENT_TEXT),
    .memory_start = DIRECT_PAGE,
};
