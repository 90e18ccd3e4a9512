/* Conditions against a machine's present state. */
#include "analysis/route/route.h"

bool condition_value(const Machine *machine, const Condition *condition, int64_t *value)
{
    return condition->type == CONDITION_RANGE && span_peek(machine, &condition->place, value);
}

Truth condition_truth(const Machine *machine, int scene, const Condition *condition)
{
    int64_t value = 0;
    if (condition->subject.owner != NO_CONTEXT && machine_scene(machine) != scene) return TRUTH_UNKNOWN;
    if (condition->type == CONDITION_WORLD)
        return machine->game->analysis->holds(machine, condition) ? TRUTH_YES : TRUTH_NO;
    if (!condition_value(machine, condition, &value)) return TRUTH_UNKNOWN;
    return value >= condition->low && value <= condition->high ? TRUTH_YES : TRUTH_NO;
}

void condition_remedy(const Machine *machine, const Condition *condition, ActList *acts)
{
    int64_t value = 0;
    if (condition->type == CONDITION_WORLD) machine->game->analysis->remedy(machine, condition, acts);
    if (condition_value(machine, condition, &value))
        array_push(acts, act_set(machine, condition->place, CLAMP(value, condition->low, condition->high)));
}
