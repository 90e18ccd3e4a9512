#include "acc24/bus.h"
#include "acc24/describe.h"
#include "acc24/editing.h"
#include "acc24/facts.h"
#include "acc24/listing.h"
#include "acc24/native.h"
#include "acc24/walk.h"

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
    Machine *machine = machine_new(program, sizeof(Machine), SPACE_SIZE + sizeof(Host));
    machine->bare = bare;
    memcpy(machine->bytes, acc24_space(program), SPACE_SIZE);
    store_le(machine->bytes + REG_SP, 2, SCRIPT_STACK);

    Stretch own = acc24_program(program)->own_code;
    Host *host = acc24_host(machine);
    host->pc = acc24_first_command(acc24_program(program));
    host->script_sp = host->cpu.sp = RAM_CPU_STACK_TOP;
    host->banks = (Banks){SCRIPT_BANK, .work = 1, .home = 1};
    host->answers = stub_defaults();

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

static int only_scene(const Machine *machine)
{
    return 0;
}

static bool record_address(const Machine *machine, int scene, int record, uint32_t *address)
{
    *address = program_scene(machine->program, scene)->records.items[record].offset;
    return true;
}

const Vm acc24_vm = {
    .name = "acc24",
    .flat_addresses = true,
    .free_program = acc24_program_free,
    .decode = acc24_decode,
    .entries = acc24_entries,
    .format = acc24_format,
    .disassemble = acc24_disassemble,
    .form_info = acc24_form_info,
    .form_matches = acc24_form_matches,
    .form_index = acc24_form_index,
    .new_machine = acc24_new_machine,
    .run = acc24_run,
    .next_site = acc24_next_site,
    .under_way = under_way,
    .backtrace = acc24_backtrace,
    .call_depth = acc24_call_depth,
    .stubbed = acc24_stubbed,
    .translate = translate,
    .scene = only_scene,
    .record_address = record_address,
    .contexts = acc24_contexts,
    .variables = acc24_registers,
    .structs = acc24_structs,
    .verbs = acc24_verbs,
    .memory_start = DIRECT_PAGE,
    .facts = &acc24_facts,
    .contents = &acc24_contents,
    .editing = &acc24_editing,
    .datapath = &acc24_datapath,
};
