/* Points, runs and going back. */
#include "library/library.h"

#include "debug/travel.h"
#include "expr/location.h"
#include "shell/moments.h"
#include "shell/points.h"
#include "shell/present.h"

static int add_point(scenedbg *handle, EventKind event, const char *text)
{
    static const char keyword[] = " if ";
    Debugger *debugger = library_debugger(handle);
    if (!debugger) return 0;
    const char *condition = strstr(text, keyword);
    char *subject = copy_chars(text, condition ? (size_t)(condition - text) : strlen(text));
    Scope scope = debugger_scope(debugger);
    Point point = point_on(event);
    bool ok = event == EVENT_ARRIVE ? location_parse(&scope, debugger_here(debugger),
                                                     *subject ? subject : ".", &point.at, &handle->error)
                                    : span_parse(&scope, subject, &point.span, &handle->error);
    free(subject);
    ok = ok && (!condition || point_parse_condition(&scope, condition + strlen(keyword), event,
                                                    &point.condition, &handle->error));
    const Point *added = ok ? point_add(debugger, point, &handle->error) : NULL;
    return added ? added->id : 0;
}

int scenedbg_break(scenedbg *handle, const char *location)
{
    return add_point(handle, EVENT_ARRIVE, location);
}

int scenedbg_watch(scenedbg *handle, const char *place)
{
    return add_point(handle, EVENT_WRITE, place);
}

/* The identity of a scenedbg_moment. */
enum { ID_MACHINE, ID_BRANCHES, ID_MOMENT };

static scenedbg_moment present_moment(const scenedbg *handle)
{
    const Tab *tab = session_tab(handle->session);
    Clock now = tab->debugger->machine->clock;
    return (scenedbg_moment){now.step,
                             now.frame,
                             {[ID_MACHINE] = tab->serial,
                              [ID_BRANCHES] = tab->debugger->history.branches.count,
                              [ID_MOMENT] = now.moment}};
}

/* Whether nothing has happened to the machine since a run was cut short. */
static bool is_paused(const scenedbg *handle)
{
    scenedbg_moment now = present_moment(handle);
    return debugger_reason(session_debugger(handle->session)) == STOP_INTERRUPT &&
           memcmp(&now, &handle->paused, sizeof now) == 0;
}

scenedbg_reason scenedbg_stop_reason(const scenedbg *handle)
{
#define PUBLIC_REASON(constant, word) [constant] = SCENEDBG_##constant,
    static const scenedbg_reason reasons[] = {STOP_REASONS(PUBLIC_REASON)};
    const Debugger *debugger = session_debugger(handle->session);
    if (!debugger) return SCENEDBG_STOP_NONE;
    return handle->is_spent && is_paused(handle) ? SCENEDBG_STOP_BUDGET : reasons[debugger_reason(debugger)];
}

/* Ends a call that has moved the machine. */
static bool report_stop(scenedbg *handle, bool ok, scenedbg_stop *stop)
{
    if (!library_finish(handle, ok)) return false;
    if (!stop) return true;
    const Debugger *debugger = session_debugger(handle->session);
    const Machine *machine = debugger->machine;
    const Hit *hit = debugger_main_hit(debugger);
    bool is_spent = scenedbg_stop_reason(handle) == SCENEDBG_STOP_BUDGET, changed = hit && hit->has_change;
    Text message = {0};
    if (!is_spent) debugger_add_stop(debugger, &message);
    Loans *loans = library_lend(handle, LENT_STOP);
    *stop = (scenedbg_stop){is_spent ? "budget" : stop_reason_word(debugger_reason(debugger)),
                            lend_block(loans, text_take(&message)),
                            lend_location(loans, machine, debugger_site(debugger).at),
                            machine->clock.step,
                            machine->clock.frame,
                            hit ? hit->id : 0,
                            changed ? hit->old : 0,
                            changed ? hit->new : 0};
    return true;
}

/* Takes a run that has been started to its stop. A reply's driver runs the points' command lists. */
static bool go_on(scenedbg *handle, scenedbg_stop *stop)
{
    Reply reply = reply_new(handle->session);
    reply.ok = true;
    Driver driver = reply_driver(&reply);
    const Clock *clock = &driver.debugger->machine->clock;
    uint64_t began = clock->moment, budget = handle->budget ? handle->budget : UINT64_MAX;
    DriveState state = DRIVE_GOES_ON;
    while (state == DRIVE_GOES_ON && !handle->cancelled && clock->moment - began < budget)
        state = drive_resume(&driver, MIN(budget - (clock->moment - began), RUN_BUDGET), &reply.error);
    debugger_interrupt(driver.debugger);
    handle->paused = present_moment(handle);
    handle->is_spent = !handle->cancelled;

    bool ok = reply.ok && state != DRIVE_FAILED;
    if (!ok) handle->error = reply.error;
    reply_free(&reply);
    return report_stop(handle, ok, stop);
}

static bool require_count(uint64_t count, Error *error)
{
    return count || fail(error, "the count is 0");
}

static bool run(scenedbg *handle, GoalKind kind, uint64_t count, scenedbg_stop *stop)
{
    Debugger *debugger = library_debugger(handle);
    if (!debugger || !library_may_move(handle) || !require_count(count, &handle->error)) return false;

    /* If it began afresh after each budget, it would never see that it has come to rest. */
    if (kind == GOAL_CONTINUE && debugger->goal.kind == GOAL_CONTINUE && is_paused(handle))
        return scenedbg_resume(handle, stop);
    return debugger_start(debugger, (Goal){kind, MIN(count, INT64_MAX)}, &handle->error) &&
           go_on(handle, stop);
}

bool scenedbg_step(scenedbg *handle, uint64_t count, scenedbg_stop *stop)
{
    return run(handle, GOAL_STEP, count, stop);
}

bool scenedbg_tick(scenedbg *handle, uint64_t count, scenedbg_stop *stop)
{
    return run(handle, GOAL_TICK, count, stop);
}

bool scenedbg_continue(scenedbg *handle, scenedbg_stop *stop)
{
    return run(handle, GOAL_CONTINUE, 1, stop);
}

void scenedbg_set_budget(scenedbg *handle, uint64_t units)
{
    handle->budget = units;
}

bool scenedbg_resume(scenedbg *handle, scenedbg_stop *stop)
{
    Debugger *debugger = library_debugger(handle);
    return debugger && library_may_move(handle) &&
           (is_paused(handle) || fail(&handle->error, "no run is paused here")) &&
           debugger_carry_on(debugger, &handle->error) && go_on(handle, stop);
}

static Debugger *debugger_with_history(scenedbg *handle)
{
    Debugger *debugger = library_debugger(handle);
    return debugger && require_history(debugger, &handle->error) ? debugger : NULL;
}

bool scenedbg_rewind(scenedbg *handle, uint64_t count, scenedbg_stop *stop)
{
    Debugger *debugger = debugger_with_history(handle);
    if (!debugger || !require_count(count, &handle->error)) return false;
    handle->paused = (scenedbg_moment){0};
    bool ok = travel_back(debugger, (Goal){GOAL_STEP, count}, &handle->session->progress, &handle->error);
    return report_stop(handle, ok, stop);
}

bool scenedbg_now(scenedbg *handle, scenedbg_moment *moment)
{
    if (!debugger_with_history(handle)) return false;
    *moment = present_moment(handle);
    return true;
}

bool scenedbg_seek(scenedbg *handle, const scenedbg_moment *moment, scenedbg_stop *stop)
{
    Debugger *debugger = debugger_with_history(handle);
    if (!debugger) return false;
    const uint64_t *identity = moment->identity;
    if (identity[ID_MACHINE] != session_tab(handle->session)->serial)
        return fail(&handle->error, "that moment is of another machine, or from before an edit");
    if (!history_holds(&debugger->history, identity[ID_MOMENT], identity[ID_BRANCHES]))
        return fail(&handle->error, "that moment is in a future that has been forgotten");
    travel_to(debugger, (When){WHEN_MOMENT, identity[ID_MOMENT]});
    return report_stop(handle, true, stop);
}

bool scenedbg_forget_future(scenedbg *handle)
{
    Debugger *debugger = debugger_with_history(handle);
    if (debugger) history_branch(&debugger->history);
    return debugger;
}
