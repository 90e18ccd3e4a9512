/* The pane types, each in a file of its own. */
#pragma once

#include "tui/view/pane.h"

extern const PaneType bytecode_pane, contexts_pane, context_pane, accumulator_pane, variables_pane,
    combatants_pane, dialogue_pane, flags_pane, calls_pane, stage_pane, timeline_pane, memory_pane,
    points_pane, scenes_pane, saves_pane, output_pane;

static inline bool has_datapath(const Debugger *debugger)
{
    return debugger->machine->game->datapath;
}
