/* Tests of what a route cannot keep track of: a position, a flag that the engine writes, any expression of
 * some games. They are tried on the present state, which says nothing once the route may have changed what
 * they read. */
#include "analysis/route/route.h"

static bool is_disturbed(const Flowchart *chart, const bool *has_run, const Condition *condition)
{
    for (int vertex = 0; vertex < (int)chart->vertices.count; vertex++) {
        const Instruction *instruction = chart->vertices.items[vertex].instruction;
        if (!has_run[vertex] || !instruction->mnemonic) continue;
        Code code = flowchart_code(chart, vertex);
        if (chart->indexed->program->game->analysis->disturbs(&code, instruction, condition)) return true;
    }
    return false;
}

/* A call that the route passes over may run all that its subroutine leads to. */
static void mark_callees(const Flowchart *chart, int call, bool *has_run)
{
    SCOPED bool *inside = allocate(chart->vertices.count, sizeof *inside);
    edges_each (edge, &chart->out, call)
        inside[edge->to] |= edge->way >= 0;
    flowchart_flood(chart, false, NULL, inside);
    for (size_t vertex = 0; vertex < chart->vertices.count; vertex++)
        has_run[vertex] |= inside[vertex];
}

void route_invalidate(const Flowchart *chart, const EdgeList *path, Route *route)
{
    bool *has_run = allocate(chart->vertices.count, sizeof *has_run), player_moved = false;
    size_t taken = 0;
    array_each (step, route) {
        player_moved |=
            step->kind == STEP_START && (step->start.kind == START_TALK || step->start.kind == START_TILE);
        const Condition *condition = &step->condition;
        bool of_world =
            condition->type == CONDITION_WORLD && kind_class(condition->subject.kind) != CLASS_ITEM;
        if (!step_has_condition(step) || !(of_world || reference_is_flag(&condition->subject))) continue;
        for (; taken < step->distance; taken++) {
            const Edge *edge = &path->items[taken];
            has_run[edge->from] = true;
            if (chart->vertices.items[edge->from].instruction->calls && edge->way == NOWHERE)
                mark_callees(chart, edge->from, has_run);
        }
        if (!(player_moved && condition->of_player) && !is_disturbed(chart, has_run, condition)) continue;
        step->changed = true;
        step->given = step->clashes = false;
        step->truth = TRUTH_UNKNOWN;
    }
    free(has_run);
}
