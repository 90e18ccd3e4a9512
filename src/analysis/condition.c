/* Conditions against a machine's present state. */
#include "analysis/route.h"
#include "debug/expr.h"

bool condition_value(const Machine *machine, const Condition *condition, int64_t *value)
{
    if (condition->type != CONDITION_RANGE) return false;
    Error ignored;
    Expr *expr = expr_parse(machine, condition->place, &ignored);
    bool ok =
        expr && expr_evaluate(expr, &(Scope){.machine = machine, .context = NO_CONTEXT}, value, &ignored);
    expr_free(expr);
    return ok;
}

Truth condition_truth(const Machine *machine, int scene, const Condition *condition)
{
    int64_t value = 0;
    if (condition->subject.owner != NO_CONTEXT && machine->vm->scene(machine) != scene) return TRUTH_UNKNOWN;
    if (condition->type == CONDITION_WORLD)
        return machine->vm->facts->holds(machine, condition) ? TRUTH_YES : TRUTH_NO;
    if (!condition_value(machine, condition, &value)) return TRUTH_UNKNOWN;
    return value >= condition->low && value <= condition->high ? TRUTH_YES : TRUTH_NO;
}

void condition_remedy(const Machine *machine, const Condition *condition, StringList *commands)
{
    int64_t value = 0;
    if (condition->type == CONDITION_WORLD) machine->vm->facts->remedy(machine, condition, commands);
    if (!condition_value(machine, condition, &value)) return;
    Text command = {0};
    text_printf(&command, "set %s = %lld", condition->place,
                (long long)CLAMP(value, condition->low, condition->high));
    array_push(commands, text_take(&command));
}
