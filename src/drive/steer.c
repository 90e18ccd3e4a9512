#include "drive/steer.h"

#include "drive/sandbox.h"
#include "drive/walks.h"

/* A run goes in stretches until one leaves the player free. */
enum { STRETCH_LIMIT = 60, STOPS_LIMIT = 400, TURN_TICKS_LIMIT = 2000 };

static const Machine *machine_of(const Steering *steering)
{
    return steering->driver.debugger->machine;
}

static const Verb *verb_for(const Steering *steering, VerbRole role)
{
    return game_verb(machine_of(steering)->game, role);
}

bool approach_applies(Approach approach, const Machine *machine, int scene)
{
    if (approach == APPROACH_INSIDE) return game_verb(machine->game, VERB_ENTER);
    if (approach == APPROACH_PRESENT) return machine_scene(machine) == scene;
    return game_verb(machine->game, VERB_LOAD_SCENE) && !machine->bare;
}

static bool perform(Steering *steering, Act act)
{
    Debugger *debugger = steering->driver.debugger;
    RunLimits users = debugger->limits;
    debugger->limits.frames = STRETCH_FRAMES;
    steering->is_rested = false;
    Error error;
    bool ok = drive(&steering->driver, &act, &error);
    debugger->limits = users;
    if (ok) {
        array_push(&steering->acts, act_copy(&act));
        return true;
    }
    SCOPED Text command = {0};
    act_add_command(debugger->machine->program, &act, &command);
    return fail(&steering->failure, "`%s` failed: %s", text_string(&command), error.message);
}

static bool choose(Steering *steering, int64_t option)
{
    const Verb *choice = verb_for(steering, VERB_CHOOSE), *acceptance = verb_for(steering, VERB_ACCEPT);
    return (choice || acceptance) &&
           perform(steering, choice ? act_verb(choice, option) : act_plain_verb(acceptance));
}

static void choose_next_in_turn(Steering *steering)
{
    Location at = debugger_site(steering->driver.debugger).at;
    uint64_t key = (uint64_t)at.record << 32 | (uint32_t)at.pc;
    const uint64_t *last = map_find(&steering->answers, key);
    int64_t option = last ? (int64_t)*last + 1 : 1;
    if (!choose(steering, option)) choose(steering, option = 1);
    map_put(&steering->answers, key, (uint64_t)option);
}

static bool some_context_is(const Machine *machine, int record, ContextState state)
{
    SCOPED ContextList contexts = machine_contexts(machine);
    array_each (context, &contexts)
        if (context->at.record == record && context->state == state) return true;
    return false;
}

/* Runs to a goal, again after each choice and each stretch. With `own_choice`, the route's record's choice
 * ends it. */
static StopReason run_on(Steering *steering, Goal goal, bool own_choice)
{
    const Debugger *debugger = steering->driver.debugger;
    for (int stops = 0, stretches = 0; stops < STOPS_LIMIT; stops++) {
        if (!perform(steering, act_run(goal))) return STOP_NONE;
        StopReason reason = debugger_reason(debugger);
        if (reason == STOP_CHOICE && !(own_choice && debugger_site(debugger).at.record == steering->record)) {
            choose_next_in_turn(steering);
            continue;
        }
        if (reason != STOP_LIMIT) return reason;
        steering->limited = true;
        if (some_context_is(debugger->machine, NOWHERE, CONTEXT_FREE)) return STOP_IDLE;
        if (++stretches == STRETCH_LIMIT || !debugger->machine->game->has_player) break;
    }
    return STOP_LIMIT;
}

StopReason steer_to_rest(Steering *steering)
{
    return steering->is_rested ? STOP_IDLE : run_on(steering, (Goal){GOAL_CONTINUE}, false);
}

static bool is_at_rest(StopReason reason)
{
    return reason == STOP_IDLE || reason == STOP_STUCK || reason == STOP_LIMIT;
}

static bool in_scene(const Steering *steering)
{
    return machine_scene(machine_of(steering)) == steering->chart->indexed->scene;
}

/* Says why the run ended where it did. */
static bool fall_short(Steering *steering, StopReason reason, Location wanted)
{
    if (reason == STOP_NONE) return false;
    const Debugger *debugger = steering->driver.debugger;
    const char *message = debugger_main_hit(debugger) ? "" : debugger->stop.message;
    SCOPED Text place = {0};
    program_add_location(debugger->machine->program, &place, wanted, wanted.scene);
    if (in_scene(steering))
        error_set(&steering->failure, "the run stopped as %s before %s%s%s", stop_reason_word(reason),
                  text_string(&place), *message ? ": " : "", message);
    else
        error_set(&steering->failure, "the game left the scene before %s", text_string(&place));
    return false;
}

static bool find_act(const Steering *steering, int scene, const Start *start, bool force, Act *act)
{
    const Program *program = machine_of(steering)->program;
    return program->game->analysis->act_for_start(program, scene, start, force, act);
}

bool steer_start(Steering *steering, int scene, const Start *start, bool force)
{
    Act act;
    return !find_act(steering, scene, start, force, &act) || perform(steering, act);
}

static void note_obstacle(Steering *steering, const Start *start)
{
    if (!steering->minds_obstacles || start->x == NOWHERE || !machine_of(steering)->game->play) return;
    Obstacle obstacle = obstacle_before(machine_of(steering), start, steering->driver.progress);
    if (obstacle.kind && obstacle.kind != OBSTACLE_OTHER)
        strings_add_once(&steering->passed, copy_string(obstacle.words));
}

/* What the game would refuse is done by force. */
static bool act_as_player(Steering *steering, const Start *start)
{
    int scene = steering->chart->indexed->scene;
    note_obstacle(steering, start);
    bool asks_first = steering->approach != APPROACH_HURRIED && start->kind != START_UNKNOWN;
    return (asks_first && steer_start(steering, scene, start, false)) ||
           steer_start(steering, scene, start, true);
}

static StopReason await_turn(Steering *steering, const Start *start)
{
    if (steering->approach != APPROACH_HURRIED) return steer_to_rest(steering);
    for (int ticks = 0; ticks < TURN_TICKS_LIMIT; ticks++) {
        StopReason reason = run_on(steering, (Goal){GOAL_TICK}, false);
        if (reason != STOP_STEP) return reason;
        Context context;
        int id =
            program_record_at(machine_of(steering)->program, steering->chart->indexed->scene, start->record)
                ->context;
        if (start->kind != START_TALK || !machine_context(machine_of(steering), id, &context) ||
            context.state == CONTEXT_IDLE)
            break;
    }
    return STOP_IDLE;
}

static bool take_start(Steering *steering, const RouteStep *step)
{
    Act act;
    steering->record = step->start.record;
    if (!find_act(steering, step->at.scene, &step->start, false, &act)) return true;
    if (!machine_of(steering)->game->has_player) return perform(steering, act);

    StopReason reason = await_turn(steering, &step->start);
    return is_at_rest(reason) && in_scene(steering) ? act_as_player(steering, &step->start)
                                                    : fall_short(steering, reason, step->at);
}

static bool is_due(const Steering *steering, Location at)
{
    const Machine *machine = machine_of(steering);
    Site site;
    return machine_next_site(machine, &site) && location_equal(site.at, at) &&
           machine->clock.step != steering->last_visit;
}

static bool arrive(Steering *steering, Location at)
{
    const Machine *machine = machine_of(steering);
    const Start *talk = index_start(steering->chart->indexed, at.record, START_TALK);
    Goal goal = {GOAL_UNTIL, .until = at};
    StopReason reason = is_due(steering, at) ? STOP_STEP : run_on(steering, goal, false);

    /* A prologue that comes to text or a wait is not resumed until a talk. */
    if (is_at_rest(reason) && in_scene(steering) && talk && some_context_is(machine, at.record, CONTEXT_IDLE))
        reason = act_as_player(steering, talk) ? run_on(steering, goal, false) : STOP_NONE;
    if (reason != STOP_STEP && !is_due(steering, at)) return fall_short(steering, reason, at);
    steering->last_visit = machine->clock.step;
    return true;
}

static bool force(Steering *steering, const Condition *condition)
{
    const Machine *machine = machine_of(steering);
    SCOPED_BY(acts_free) ActList remedy = {0};
    if (condition_truth(machine, steering->chart->indexed->scene, condition) == TRUTH_NO)
        condition_remedy(machine, condition, &remedy);
    array_each (act, &remedy)
        if (!perform(steering, *act)) return false;
    return true;
}

/* What cannot be made to hold, such as a roll of the dice, is overruled. */
static bool overrule(Steering *steering, const RouteStep *step)
{
    Location wanted = flowchart_location(steering->chart, step->edge.to), after;
    if (debugger_foresee(steering->driver.debugger, &after) && location_equal(after, wanted)) return true;
    steering->last_visit = UINT64_MAX;
    Span pc = span_of_pc(machine_of(steering), steering->driver.debugger->context);
    return perform(steering, act_set(machine_of(steering), pc, wanted.pc));
}

static bool pass_test(Steering *steering, const RouteStep *step)
{
    return step->condition.type == CONDITION_OTHER ? overrule(steering, step)
                                                   : force(steering, &step->condition);
}

static bool take_choice(Steering *steering, const RouteStep *step)
{
    StopReason reason = run_on(steering, (Goal){GOAL_CONTINUE}, true);
    return reason == STOP_CHOICE && in_scene(steering) ? choose(steering, step->condition.low)
                                                       : fall_short(steering, reason, step->at);
}

/* A wait gets its chance to end by itself. A step may also be that of another run of the same record. */
static bool take_wait(Steering *steering, const RouteStep *step)
{
    StopReason reason = run_on(steering, (Goal){GOAL_NEXT}, false);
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
    if (step->condition.type == CONDITION_CHOICE) return take_choice(steering, step);
    if (steering->on_test) steering->on_test(steering->data, steering, step);
    return pass_test(steering, step);
}

Steering steering_fork(const Steering *trunk)
{
    return (Steering){trunk->driver, .trunk = trunk, .chart = trunk->chart, .record = trunk->record,
                      .limited = trunk->limited};
}

bool steer_aside(Steering *steering, const Edge *edge)
{
    RouteStep step = {STEP_BRANCH, .edge = *edge};
    return flowchart_condition(steering->chart, edge, &step.condition) && pass_test(steering, &step);
}

bool steer_into_scene(Steering *steering, int scene)
{
    return perform(steering, act_verb(verb_for(steering, VERB_LOAD_SCENE), scene));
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

bool steer_along(Steering *steering, const Flowchart *chart, const Route *route, Approach approach)
{
    steering->approach = approach;
    steering->chart = chart;
    steering->last_visit = UINT64_MAX;
    bool ok = route->count > 0 || fail(&steering->failure, "no flow leads there");
    const Verb *ask = verb_for(steering, VERB_ASK);
    if (ok && ask && approach == APPROACH_HURRIED && has_choice(route))
        ok = perform(steering, act_verb(ask, 0));
    array_each (step, route)
        ok = ok && take_step(steering, step);
    return ok;
}

bool steer_to(Steering *steering, const Flowchart *chart, int target, Approach approach)
{
    bool reloads = approach == APPROACH_RELOAD || approach == APPROACH_HURRIED;
    if (reloads && !steer_into_scene(steering, chart->indexed->scene)) return false;
    SCOPED Route route = route_find(chart, machine_of(steering), target, approach == APPROACH_PRESENT);
    if (approach == APPROACH_INSIDE) start_at_last_call(chart, &route);
    return steer_along(steering, chart, &route, approach);
}

void steering_free(Steering *steering)
{
    acts_free(&steering->acts);
    map_free(&steering->answers);
    strings_free(&steering->passed);
}

static void add_acts(const Steering *steering, ActList *script)
{
    if (steering->trunk) add_acts(steering->trunk, script);
    array_each (act, &steering->acts)
        array_push(script, act_copy(act));
}

ActList steering_script(const Steering *steering)
{
    ActList script = {0};
    if (steering->limited) array_push(&script, (Act){ACT_LIMIT, .value = STRETCH_FRAMES});
    add_acts(steering, &script);
    return script;
}
