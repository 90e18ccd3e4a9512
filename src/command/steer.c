#include "command/steer.h"

#include "command/handlers.h"
#include "debug/location.h"

/* Some scenes never come to rest, so a run goes in stretches, and ends after one that leaves the player free.
 */
enum { STRETCH_FRAMES = 1200, STRETCH_LIMIT = 60, STOPS_LIMIT = 400, TURN_TICKS_LIMIT = 2000 };

Session *session_rehearsal(const Machine *machine, const Progress *progress)
{
    Session *session = session_new();
    session->progress = *progress;
    session_add(session, debugger_new(machine_clone(machine)), false);
    return session;
}

bool approach_applies(Approach approach, const Machine *machine, int scene)
{
    if (approach == APPROACH_INSIDE) return machine->vm->facts->enter_command;
    return approach == APPROACH_PRESENT ? machine->vm->scene(machine) == scene
                                        : machine->vm->facts->start_command && !machine->bare;
}

static bool execute(Steering *steering, const char *line)
{
    RunLimits *limits = &session_debugger(steering->session)->limits, users = *limits;
    limits->frames = STRETCH_FRAMES;
    Reply reply = session_execute_whole(steering->session, line);
    *limits = users;
    bool ok = reply.ok;
    if (!ok) error_set(&steering->failure, "`%s` failed: %s", line, reply.error.message);
    if (ok) array_push(&steering->commands, copy_string(line));
    if (ok && !(reply.command->traits & MOVES)) array_push(&steering->forced, copy_string(line));
    reply_free(&reply);
    return ok;
}

/* Takes the text over. */
static bool execute_text(Steering *steering, Text *line)
{
    bool ok = execute(steering, text_string(line));
    array_free(line);
    return ok;
}

static bool choose(Steering *steering, int64_t option)
{
    char line[32];
    FORMAT(line, "choose %d", (int)option);
    return execute(steering, line);
}

static void choose_next_in_turn(Steering *steering)
{
    Location at = debugger_site(session_debugger(steering->session)).at;
    uint64_t key = (uint64_t)at.record << 32 | (uint32_t)at.pc;
    const uint64_t *last = map_find(&steering->answers, key);
    int64_t option = last ? (int64_t)*last + 1 : 1;
    if (!choose(steering, option)) choose(steering, option = 1);
    map_put(&steering->answers, key, (uint64_t)option);
}

static bool some_context_is(const Machine *machine, int record, const char *state)
{
    ContextList contexts = {0};
    machine->vm->contexts(machine, &contexts);
    bool found = false;
    array_each (context, &contexts)
        found |= context->at.record == record && same(context->state, state);
    array_free(&contexts);
    return found;
}

/* Runs a command, again after each choice and each stretch. With `own_choice`, the route's record's choice
 * ends it. */
static StopReason run_on(Steering *steering, const char *line, bool own_choice)
{
    const Debugger *debugger = session_debugger(steering->session);
    for (int stops = 0, stretches = 0; stops < STOPS_LIMIT; stops++) {
        if (!execute(steering, line)) return STOP_NONE;
        StopReason reason = debugger_reason(debugger);
        if (reason == STOP_CHOICE && !(own_choice && debugger_site(debugger).at.record == steering->record)) {
            choose_next_in_turn(steering);
            continue;
        }
        if (reason != STOP_LIMIT) return reason;
        steering->limited = true;
        if (some_context_is(debugger->machine, NOWHERE, "free")) return STOP_IDLE;
        if (++stretches == STRETCH_LIMIT || !debugger->machine->vm->facts->start_command) break;
    }
    return STOP_LIMIT;
}

StopReason steer_to_rest(Steering *steering)
{
    return run_on(steering, "continue", false);
}

static bool is_at_rest(StopReason reason)
{
    return reason == STOP_IDLE || reason == STOP_STUCK || reason == STOP_LIMIT;
}

static bool in_scene(const Steering *steering)
{
    const Machine *machine = session_machine(steering->session);
    return machine->vm->scene(machine) == steering->chart->census->scene;
}

/* Says why the run ended where it did. */
static bool fall_short(Steering *steering, StopReason reason, Location wanted)
{
    if (reason == STOP_NONE) return false;
    const Debugger *debugger = session_debugger(steering->session);
    const char *message = debugger_main_hit(debugger) ? "" : debugger->stop.message;
    Text place = {0};
    program_add_location(debugger->machine->program, &place, wanted, wanted.scene);
    if (in_scene(steering))
        error_set(&steering->failure, "the run stopped as %s before %s%s%s", stop_reason_word(reason),
                  text_string(&place), *message ? ": " : "", message);
    else
        error_set(&steering->failure, "the game left the scene before %s", text_string(&place));
    array_free(&place);
    return false;
}

bool steer_start(Steering *steering, int scene, const Start *start, bool force)
{
    const Program *program = session_machine(steering->session)->program;
    Text line = {0};
    program->vm->facts->start_command(program_scene(program, scene), start, force, &line);
    return execute_text(steering, &line);
}

/* What the game would refuse is done by force. */
static bool act_as_player(Steering *steering, const Start *start)
{
    int scene = steering->chart->census->scene;
    bool asks_first = steering->approach != APPROACH_HURRIED && start->kind != START_UNKNOWN;
    return (asks_first && steer_start(steering, scene, start, false)) ||
           steer_start(steering, scene, start, true);
}

static StopReason await_turn(Steering *steering, const Start *start)
{
    if (steering->approach != APPROACH_HURRIED) return steer_to_rest(steering);
    for (int ticks = 0; ticks < TURN_TICKS_LIMIT; ticks++) {
        StopReason reason = run_on(steering, "tick", false);
        if (reason != STOP_STEP) return reason;
        if (start->kind != START_TALK ||
            some_context_is(session_machine(steering->session), start->record, "idle"))
            break;
    }
    return STOP_IDLE;
}

static bool take_start(Steering *steering, const RouteStep *step)
{
    StartKind kind = step->start.kind;
    steering->record = step->start.record;
    if (kind != START_LOAD && steering->chart->census->program->vm->facts->enter_command) {
        Text line = {0};
        steering->chart->census->program->vm->facts->enter_command(&step->start, &line);
        return execute_text(steering, &line);
    }
    if (kind == START_LOAD || kind == START_LOOP || kind == START_ENGINE ||
        !steering->chart->census->program->vm->facts->start_command)
        return true;
    StopReason reason = await_turn(steering, &step->start);
    return is_at_rest(reason) && in_scene(steering) ? act_as_player(steering, &step->start)
                                                    : fall_short(steering, reason, step->at);
}

static bool is_due(const Steering *steering, Location at)
{
    const Machine *machine = session_machine(steering->session);
    Site site;
    return machine->vm->next_site(machine, &site) && location_equal(site.at, at) &&
           machine->clock.step != steering->last_visit;
}

static bool arrive(Steering *steering, Location at)
{
    const Machine *machine = session_machine(steering->session);
    const Start *talk = census_start(steering->chart->census, at.record, START_TALK);
    Text line = {0};
    text_add(&line, "until ");
    program_add_location(machine->program, &line, at, at.scene);
    StopReason reason = is_due(steering, at) ? STOP_STEP : run_on(steering, text_string(&line), false);

    /* A prologue that comes to text or a wait is not resumed until a talk. */
    if (is_at_rest(reason) && in_scene(steering) && talk && some_context_is(machine, at.record, "idle"))
        reason = act_as_player(steering, talk) ? run_on(steering, text_string(&line), false) : STOP_NONE;
    array_free(&line);
    if (reason != STOP_STEP && !is_due(steering, at)) return fall_short(steering, reason, at);
    steering->last_visit = machine->clock.step;
    return true;
}

static bool force(Steering *steering, const Condition *condition)
{
    const Machine *machine = session_machine(steering->session);
    StringList remedy = {0};
    if (condition_truth(machine, steering->chart->census->scene, condition) == TRUTH_NO)
        condition_remedy(machine, condition, &remedy);
    bool ok = true;
    array_each (line, &remedy)
        ok = ok && execute(steering, *line);
    strings_free(&remedy);
    return ok;
}

/* What cannot be made to hold, such as a roll of the dice, is overruled. */
static bool overrule(Steering *steering, const RouteStep *step)
{
    Location wanted = flowchart_location(steering->chart, step->edge.to), after;
    if (debugger_foresee(session_debugger(steering->session), &after) && location_equal(after, wanted))
        return true;
    char line[32];
    FORMAT(line, "set pc = %#x", (unsigned)wanted.pc);
    steering->last_visit = UINT64_MAX;
    return execute(steering, line);
}

static bool take_choice(Steering *steering, const RouteStep *step)
{
    StopReason reason = run_on(steering, "continue", true);
    return reason == STOP_CHOICE && in_scene(steering) ? choose(steering, step->condition.low)
                                                       : fall_short(steering, reason, step->at);
}

/* A wait gets its chance to end by itself. A step may also be that of another run of the same record. */
static bool take_wait(Steering *steering, const RouteStep *step)
{
    StopReason reason = run_on(steering, "next", false);
    steering->released |= is_at_rest(reason);
    return reason == STOP_STEP || is_at_rest(reason) ? force(steering, &step->condition)
                                                     : fall_short(steering, reason, step->at);
}

static bool take_step(Steering *steering, const RouteStep *step)
{
    if (step->clashes)
        return fail(&steering->failure, "every route needs something that it has just ruled out: %s",
                    step->condition.words);
    if (step->kind == STEP_START) return take_start(steering, step);
    if (step->kind == STEP_GATE) return force(steering, &step->condition);
    if (!arrive(steering, step->at)) return false;
    if (step->kind == STEP_SPAWN) steering->record = step->start.record;
    if (step->kind == STEP_WAIT) return take_wait(steering, step);
    if (step->kind != STEP_BRANCH) return true;
    if (step->condition.type == CONDITION_OTHER) return overrule(steering, step);
    return step->condition.type == CONDITION_CHOICE ? take_choice(steering, step)
                                                    : force(steering, &step->condition);
}

bool steer_into_scene(Steering *steering, int scene)
{
    Text line = {0};
    text_add(&line, "scene ");
    program_add_scene_name(session_machine(steering->session)->program, &line, scene);
    return execute_text(steering, &line);
}

static bool has_choice(const Route *route)
{
    array_each (step, route)
        if (step->kind == STEP_BRANCH && step->condition.type == CONDITION_CHOICE) return true;
    return false;
}

/* Makes the last call of a route its start, and drops all that comes before. */
static void start_at_last_call(const Flowchart *chart, Route *route)
{
    for (size_t i = route->count; i--;) {
        RouteStep *step = &route->items[i];
        bool has_edge = step->kind == STEP_CALL || step->kind == STEP_BRANCH;
        if (!has_edge || !chart->vertices.items[step->edge.from].instruction->calls) continue;
        Location callee = flowchart_location(chart, step->edge.to);
        *step = (RouteStep){STEP_START, callee, {START_ENGINE, callee.record, callee.pc}};
        memmove(route->items, step, (route->count -= i) * sizeof *step);
        return;
    }
}

bool steer_to(Steering *steering, const Flowchart *chart, int target, Approach approach)
{
    steering->approach = approach;
    steering->chart = chart;
    steering->last_visit = UINT64_MAX;
    bool reloads = approach == APPROACH_RELOAD || approach == APPROACH_HURRIED;
    if (reloads && !steer_into_scene(steering, chart->census->scene)) return false;

    const Machine *machine = session_machine(steering->session);
    Route route = steering->last
                      ? route_find_along(chart, machine, steering->last, approach == APPROACH_PRESENT)
                      : route_find(chart, machine, target, approach == APPROACH_PRESENT);
    if (approach == APPROACH_INSIDE) start_at_last_call(chart, &route);
    bool ok = route.count > 0 || fail(&steering->failure, "no flow leads there");
    if (ok && approach == APPROACH_HURRIED && has_choice(&route)) ok = execute(steering, "set choices ask");
    array_each (step, &route)
        ok = ok && take_step(steering, step);
    array_free(&route);
    return ok;
}

void steering_free(Steering *steering)
{
    strings_free(&steering->commands);
    strings_free(&steering->forced);
    map_free(&steering->answers);
}

StringList steering_script(const Steering *steering)
{
    StringList script = {0};
    char limit[48];
    FORMAT(limit, "set limit frames %d", STRETCH_FRAMES);
    if (steering->limited) array_push(&script, copy_string(limit));
    array_each (line, &steering->commands)
        array_push(&script, copy_string(*line));
    return script;
}
