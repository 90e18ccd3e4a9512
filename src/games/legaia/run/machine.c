#include "games/legaia/engine/engine.h"
#include "games/legaia/run/describe.h"
#include "games/legaia/run/scheduler.h"
#include "games/legaia/state/host.h"
#include "games/legaia/turn/dispatch.h"

Machine *field_new_machine(Program *program, bool bare)
{
    Machine *machine = machine_new(program, &stub_machines, sizeof(Field), HOST_OFFSET + sizeof(Host));
    Field *f = as_field(machine);
    machine->bare = bare;
    f->host = (void *)(machine->bytes + HOST_OFFSET);
    f->host->world.scene = NOWHERE;
    f->program = field_program(program);
    dispatch_init(f);
    if (!bare) new_game(f);
    return machine;
}

static void free_machine(Machine *machine)
{
    rest_reset(machine);
    engine_free(as_field(machine));
}

static bool translate(const Machine *machine, uint32_t address, uint32_t size, uint32_t *offset)
{
    *offset = ram_offset(address, size);
    return *offset != RAM_NOWHERE;
}

static int loaded_scene(const Machine *machine)
{
    return as_const_field(machine)->host->world.scene;
}

static bool record_address(const Machine *machine, int scene, int record, uint32_t *address)
{
    const Host *host = as_const_field(machine)->host;
    if (scene != host->world.scene || (host->phase == PHASE_LOAD && !machine->bare)) return false;
    const Record *placed = &program_scene(machine->program, scene)->records.items[record];
    if (field_record_set(machine->program, scene, record) == SET_EFFECT) {
        uint32_t prescript = peek32(as_const_field(machine), RAM_PRESCRIPT);
        *address =
            prescript + placed->offset - (uint32_t)field_scene(machine->program, scene)->prescript_offset;
        return prescript;
    }
    *address = host->world.code_address + placed->offset;
    return placed->offset + placed->size <= (machine->bare ? HOME_BARE_CONTEXT - HOME_CODE : MAN_SIZE_LIMIT);
}

const MachineType stub_machines = {
    .create = field_new_machine,
    .free = free_machine,
    .run = field_run,
    .begin_open_run = rest_reset,
    .next_site = field_next_site,
    .backtrace = field_backtrace,
    .translate = translate,
    .scene = loaded_scene,
    .record_address = record_address,
    .contexts = field_contexts,
    .variables = field_variables,
    .structs = field_structs,
    .events = EVENT_BIT(EVENT_EXECUTE) | EVENT_BIT(EVENT_CROSS) | EVENT_BIT(EVENT_CALL) |
              EVENT_BIT(EVENT_TEXT) | EVENT_BIT(EVENT_SPAWN) | EVENT_BIT(EVENT_SCENE),
    .memory_start = RAM_STORY_FLAGS,
};
