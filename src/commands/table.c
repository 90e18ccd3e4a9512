#include "commands/table.h"

extern const Command file_commands[], run_commands[], call_commands[], simulate_commands[], point_commands[],
    data_commands[], info_commands[], coverage_commands[], history_commands[], why_commands[],
    diff_commands[], save_commands[], engine_commands[], live_commands[], scene_commands[], xref_commands[],
    reach_commands[], check_commands[], graph_commands[], edit_commands[], change_commands[],
    patch_commands[], note_commands[], help_commands[], screen_commands[];

extern const Command solve_commands[];

const CommandGroup command_groups[] = {
    {"Files and machines", file_commands},
    {"Running", run_commands},
    {"Running", call_commands},
    {"Running", simulate_commands},
    {"Stopping", point_commands},
    {"Data", data_commands},
    {"Looking", info_commands},
    {"Looking", coverage_commands},
    {"Going back", history_commands},
    {"Going back", why_commands},
    {"Comparing", diff_commands},
    {"The player's game", save_commands},
    {"The player's game", engine_commands},
    {"The player's game", live_commands},
    {"The whole game", scene_commands},
    {"The whole game", xref_commands},
    {"The whole game", reach_commands},
    {"The whole game", solve_commands},
    {"The whole game", check_commands},
    {"The whole game", graph_commands},
    {"Editing and patching", edit_commands},
    {"Editing and patching", change_commands},
    {"Editing and patching", patch_commands},
    {"Notes", note_commands},
    {"The screen and help", help_commands},
    {"The screen and help", screen_commands},
    {0},
};
