#include "drive/driver.h"

Driver driver_rehearsal(const Machine *machine, const Progress *progress)
{
    return (Driver){debugger_new(machine_clone(machine), true), progress};
}

/* Returns whether the hit stops the run. */
static bool serve_hit(const Driver *driver, const Hit *hit)
{
    Points *points = &driver->debugger->points;
    const Point *point = points_find(points, hit->id);
    if (!point) return true;
    bool passes = point_passes(point) && !hit->condition_failed, temporary = point->temporary;
    if (driver->on_hit && !hit->condition_failed) passes &= driver->on_hit(driver->data, hit);
    if (temporary) points_remove(points, hit->id);
    return !passes;
}

DriveState drive_resume(Driver *driver, uint64_t budget, Error *error)
{
    Debugger *debugger = driver->debugger;
    if (debugger_resume(debugger, budget)) return DRIVE_GOES_ON;
    HitList hits = debugger->hits; /* an act by whoever hears of them clears the debugger's own */
    debugger->hits = (HitList){0};
    array_keep(hit, &hits, serve_hit(driver, hit));
    array_free(&debugger->hits);
    debugger->hits = hits;
    StopReason expected = debugger->goal.expected, reason = debugger_reason(debugger);
    bool passes_shop = reason == STOP_SHOP && expected != STOP_NONE && expected != reason;
    if (reason == STOP_NONE || passes_shop)
        return debugger_carry_on(debugger, error) ? DRIVE_GOES_ON : DRIVE_FAILED;

    if (expected == STOP_NONE || reason == expected || debugger->stop.reason == expected)
        return DRIVE_STOPPED;
    return fail_with(DRIVE_FAILED, error, "the run stopped as %s, not as %s", stop_reason_word(reason),
                     stop_reason_word(expected));
}

static bool run(Driver *driver, Goal goal, Error *error)
{
    if (!debugger_start(driver->debugger, goal, error)) return false;
    while (progress_report(driver->progress, "running", 0, 0, IGNORED)) {
        DriveState state = drive_resume(driver, RUN_BUDGET, error);
        if (state != DRIVE_GOES_ON) return state == DRIVE_STOPPED;
    }
    debugger_interrupt(driver->debugger);
    return true;
}

static bool change(Driver *driver, const Act *act, Error *error)
{
    Debugger *debugger = driver->debugger;
    int scene = machine_scene(debugger->machine);
    bool branched = false, ok = debugger_act(debugger, act, &branched, error);
    driver->branched |= branched;
    if (ok && machine_scene(debugger->machine) != scene) debugger_stop_here(debugger, STOP_STEP, "");
    return ok;
}

/* The last time so far, or within the present step, that the user did this verb. */
static const Input *last_use(const Debugger *debugger, const Verb *verb)
{
    const Input *found = NULL;
    array_each (input, &debugger->history.inputs)
        if (input->act.verb == verb && input->clock.step <= debugger->machine->clock.step) found = input;
    return found;
}

static bool would_succeed(const Act *act, const Machine *machine, Error *error)
{
    Machine *trial = machine_clone(machine);
    bool ok = act_perform(act, trial, error);
    machine_free(trial);
    return ok;
}

/* `seek` goes by steps, and a choice is answered between two of them. So in the past, an answer goes to
 * the question of the present step, even if that has been answered. */
static bool answer(Driver *driver, const Act *act, Error *error)
{
    Debugger *debugger = driver->debugger;
    const Clock now = debugger->machine->clock;
    const Input *earlier = last_use(debugger, act->verb);
    if (earlier && earlier->clock.step == now.step && now.moment < debugger->history.end.moment &&
        !would_succeed(act, debugger->machine, error)) {
        history_seek(&debugger->history, earlier->clock.moment);
        bool fits = would_succeed(act, debugger->machine, error);
        if (!fits) history_seek(&debugger->history, now.moment);
        points_relocate(&debugger->points);
        return fits && change(driver, act, error);
    }
    if (change(driver, act, error)) return true;
    if (!earlier || earlier->clock.step == now.step) return false;

    SCOPED Text command = {0};
    act_add_command(debugger->machine->program, &earlier->act, &command);
    return fail(error, "%s; to change `%s`, first `seek %llu`", error->message, text_string(&command),
                (unsigned long long)earlier->clock.step);
}

bool drive(Driver *driver, const Act *act, Error *error)
{
    switch (act->kind) {
    case ACT_RUN: return run(driver, act->goal, error);
    case ACT_LIMIT: driver->debugger->limits.frames = (uint64_t)act->value; return true;
    case ACT_WALK:
    case ACT_CALL: {
        Act enter = *act;
        enter.kind = ACT_VERB;
        return change(driver, &enter, error) &&
               run(driver, act->kind == ACT_CALL ? (Goal){GOAL_FINISH} : act->goal, error);
    }
    default: return (act_has_role(act, VERB_CHOOSE) ? answer : change)(driver, act, error);
    }
}
