#include "game/engine.h"

EngineStatus machine_engine(const Machine *machine)
{
    return machine->game->engine ? machine->game->engine->status(machine) : (EngineStatus){0};
}

static void halt_on_stub(void *data, const Event *event)
{
    if (!machine_engine(data).is_game) machine_halt(data);
}

void machine_use_stub(Machine *machine)
{
    if (!machine_engine(machine).is_game) return;
    Act act = act_verb(game_verb(machine->game, VERB_USE_STUB), 0);
    RunMode usual =
        machine_swap_mode(machine, (RunMode){{halt_on_stub, machine, EVENT_BIT(EVENT_CALL)}, UINT64_MAX});
    act_perform(&act, machine, IGNORED);
    while (machine_engine(machine).is_game)
        machine_run(machine, UINT64_MAX);
    machine_swap_mode(machine, usual);
    machine->halted = false;
}
