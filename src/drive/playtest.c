#include "drive/playtest.h"

#include "drive/sandbox.h"
#include "drive/steer.h"

/* Where many trials begin, and the acts that lead there. It has no snapshot if none do. */
typedef struct {
    Checkpoint checkpoint;
    Steering way;
} Outset;

typedef struct {
    const Machine *original;
    Sandbox *sandbox;
    Checkpoint start;
    Flowchart chart;
    Outset loaded, rested; /* the scene; and then with the player free in it */
    bool *has_run;         /* by vertex, in any trial */
    bool *has_taken;       /* by edge, as a route or beside one */
    IntList ran;           /* the vertices that are new in the present trial */
    bool *is_listed;       /* by vertex, among those */
    FindingList *findings;
    size_t first_finding;
    Played *played;
    Location aim;
    bool cancelled;
} Tester;

/* Where no instruction is to blame, the finding is at the place that the run was aimed at. */
static void add_finding(Tester *tester, const Steering *steering, StopReason reason)
{
    const Debugger *debugger = steering->driver.debugger;
    Location at = debugger_site(debugger).at;
    if (at.record == NOWHERE) at = tester->aim;
    const Analysis *analysis = tester->original->game->analysis;
    const char *rule = stop_reason_word(reason),
               *excuse = analysis->excuse ? analysis->excuse(tester->original, at) : NULL;
    if (excuse) {
        findings_add(tester->findings, SEVERITY_NOTE, "not-examined", NO_LOCATION,
                     "The run shows nothing: %s.", excuse);
        return;
    }
    for (size_t i = tester->first_finding; i < tester->findings->count; i++)
        if (location_equal(tester->findings->items[i].at, at) && same(tester->findings->items[i].rule, rule))
            return;
    if (reason == STOP_LIMIT)
        findings_add(tester->findings, SEVERITY_WARNING, rule, at, "%s when the run was given up",
                     tester->original->game->has_player ? "the player was still not free"
                                                        : "the script had not ended");
    else
        findings_add(tester->findings, SEVERITY_ERROR, rule, at, "%.*s",
                     (int)strcspn(debugger->stop.message, "\n"), debugger->stop.message);
    array_last(tester->findings)->acts = steering_script(steering);
}

static bool note_arrival(void *data, Location at)
{
    Tester *tester = data;
    bool is_here = at.scene == tester->chart.indexed->scene && at.record != NOWHERE;
    int vertex = is_here ? flowchart_find(&tester->chart, at.record, at.pc) : NOWHERE;
    if (vertex == NOWHERE || tester->has_run[vertex] || tester->is_listed[vertex]) return false;
    tester->is_listed[vertex] = true;
    array_push(&tester->ran, vertex);
    return false;
}

static void note_due(Tester *tester)
{
    Site site;
    if (machine_next_site(tester->sandbox->machine, &site)) note_arrival(tester, site.at);
}

static void go_back(Tester *tester, const Checkpoint *checkpoint)
{
    sandbox_go_back(tester->sandbox, checkpoint);
    tester->sandbox->driver.debugger->hits.count = 0;
    debugger_stop_here(tester->sandbox->driver.debugger, STOP_STEP, "");
}

static StopReason finish_run(Tester *tester, Steering *steering, bool arrived)
{
    if (arrived) note_due(tester);
    StopReason reason = arrived ? steer_to_rest(steering) : debugger_reason(steering->driver.debugger);
    if (reason == STOP_STUCK || reason == STOP_FAULT || (reason == STOP_LIMIT && arrived))
        add_finding(tester, steering, reason);

    /* A run that was helped past a wait does not count, or the wait would never be seen to stick. */
    array_each (vertex, &tester->ran) {
        tester->has_run[*vertex] = !steering->released;
        tester->is_listed[*vertex] = false;
    }
    tester->ran.count = 0;
    tester->cancelled |= reason == STOP_INTERRUPT;
    tester->played->runs++;
    return reason;
}

/* At each test of a route, the other ways are played from there, so a long route is not run again for each.
 */
static void play_asides(void *data, Steering *steering, const RouteStep *step)
{
    Tester *tester = data;
    const Flowchart *chart = &tester->chart;
    if (steering->released || step->given || step->changed) return;
    Checkpoint fork = {0};
    Location aim = tester->aim;
    edges_each (edge, &chart->out, step->edge.from) {
        bool was_taken = tester->has_taken[edge - chart->out.edges];
        tester->has_taken[edge - chart->out.edges] = true;
        if (was_taken || edge_equal(edge, &step->edge) || tester->cancelled) continue;
        if (!fork.snapshot) fork = sandbox_checkpoint(tester->sandbox, &tester->start);
        tester->aim = flowchart_location(chart, edge->to);
        Steering aside = steering_fork(steering);
        finish_run(tester, &aside, steer_aside(&aside, edge));
        steering_free(&aside);
        go_back(tester, &fork);
    }
    tester->aim = aim;
    snapshot_free(fork.snapshot);
}

static Steering begin_trial(Tester *tester, const Outset *outset)
{
    go_back(tester, &outset->checkpoint);
    return (Steering){tester->sandbox->driver,
                      .on_test = play_asides,
                      .data = tester,
                      .trunk = &outset->way,
                      .is_rested = outset == &tester->rested,
                      .limited = outset->way.limited};
}

static void play_opening(Tester *tester, bool reloads)
{
    const Machine *machine = tester->sandbox->machine;
    int scene = tester->chart.indexed->scene;
    Outset *loaded = &tester->loaded, *rested = &tester->rested;
    go_back(tester, &tester->start);
    loaded->way = (Steering){tester->sandbox->driver};
    bool is_loaded = reloads && steer_into_scene(&loaded->way, scene);
    if (is_loaded) loaded->checkpoint = sandbox_checkpoint(tester->sandbox, &tester->start);

    rested->way = steering_fork(&loaded->way);
    StopReason reason = finish_run(tester, &rested->way, is_loaded || !reloads);
    if (is_loaded && reason == STOP_IDLE && machine_scene(machine) == scene && machine->game->has_player)
        rested->checkpoint = sandbox_checkpoint(tester->sandbox, &loaded->checkpoint);
}

static void outset_free(Outset *outset)
{
    snapshot_free(outset->checkpoint.snapshot);
    steering_free(&outset->way);
}

static void end_trial(Tester *tester, Steering *steering, bool arrived)
{
    finish_run(tester, steering, arrived);
    steering_free(steering);
}

/* Whether something decides if flow gets here: a start, a branch, a choice, or another talk. */
static bool is_fork(const Flowchart *chart, int vertex)
{
    const Vertex *at = &chart->vertices.items[vertex];
    if (at->dead || at->instruction->passive) return false;
    edges_each (edge, &chart->in, vertex) {
        const Instruction *before = chart->vertices.items[edge->from].instruction;
        if (before->target_count && before->falls_through) return true;
        if (before->ends_turn && (at->instruction->falls_through || !at->instruction->target_count))
            return true;
    }
    return vertex == flowchart_entry(chart, at->record);
}

/* `last` is the edge by which to arrive, or NULL for any. False if it is worth trying another approach. */
static bool play_route(Tester *tester, int vertex, const Edge *last, Approach approach)
{
    const Flowchart *chart = &tester->chart;
    const Machine *machine = tester->sandbox->machine;
    tester->aim = flowchart_location(chart, vertex);
    Steering steering = begin_trial(tester, &tester->loaded);
    SCOPED Route route =
        last ? route_find_along(chart, machine, last, false) : route_find(chart, machine, vertex, false);
    bool waits_for_rest = approach == APPROACH_RELOAD && route.count && route.items->kind == STEP_START &&
                          route.items->start.kind != START_LOAD && route.items->start.kind != START_LOOP;
    if (waits_for_rest && tester->rested.checkpoint.snapshot) steering = begin_trial(tester, &tester->rested);
    bool arrived = steer_along(&steering, chart, &route, approach);
    end_trial(tester, &steering, arrived);
    return arrived || tester->cancelled;
}

static void play_to(Tester *tester, int vertex)
{
    if (!play_route(tester, vertex, NULL, APPROACH_RELOAD) &&
        !play_route(tester, vertex, NULL, APPROACH_HURRIED))
        array_push(&tester->played->missed, tester->aim);
}

static bool has_taken(const Tester *tester, const Edge *edge)
{
    edges_each (same_edge, &tester->chart.out, edge->from)
        if (edge_equal(same_edge, edge)) return tester->has_taken[same_edge - tester->chart.out.edges];
    return false;
}

/* A branch that joins other code, or goes back, has not been played just because its target has. */
static void play_joins(Tester *tester, int vertex)
{
    const Flowchart *chart = &tester->chart;
    if (chart->in.first[vertex + 1] - chart->in.first[vertex] < 2 &&
        vertex != flowchart_entry(chart, chart->vertices.items[vertex].record))
        return;
    edges_each (edge, &chart->in, vertex) {
        Condition condition;
        const Vertex *from = &chart->vertices.items[edge->from];
        if (tester->cancelled || from->dead || from->instruction->waits || has_taken(tester, edge) ||
            !flowchart_condition(chart, edge, &condition))
            continue;
        play_route(tester, vertex, edge, APPROACH_RELOAD);
    }
}

/* What one talk leaves behind may trip up the next. */
static void play_twice(Tester *tester, const Start *talk)
{
    int scene = tester->chart.indexed->scene;
    tester->aim = (Location){scene, talk->record, talk->pc};
    Steering steering = begin_trial(tester, &tester->rested);
    bool going = true;
    for (int talks = 0; talks < 2 && going; talks++)
        going = steer_to_rest(&steering) == STOP_IDLE && steer_start(&steering, scene, talk, false);
    end_trial(tester, &steering, going);
}

bool playtest_scene(const Machine *machine, int scene, FindingList *findings, Played *played,
                    const Progress *progress, Error *error)
{
    SCOPED_BY(scene_index_free) SceneIndex indexed = scene_index_take(machine->program, scene);
    Tester tester = {machine,
                     sandbox_new(machine, progress),
                     .chart = flowchart_new(&indexed),
                     .findings = findings,
                     .first_finding = findings->count,
                     .played = played,
                     .aim = {scene, NOWHERE, 0}};
    SCOPED bool *marks =
        allocate(2 * tester.chart.vertices.count + tester.chart.edge_count + 1, sizeof *marks);
    tester.has_run = marks;
    tester.is_listed = tester.has_run + tester.chart.vertices.count;
    tester.has_taken = tester.is_listed + tester.chart.vertices.count;
    tester.start = sandbox_checkpoint(tester.sandbox, NULL);
    tester.sandbox->on_arrive = note_arrival;
    tester.sandbox->data = &tester;

    /* A run ends as it leaves the scene, since the next scene has runs of its own. */
    points_add(&tester.sandbox->driver.debugger->points, point_on(EVENT_SCENE));
    play_opening(&tester, approach_applies(APPROACH_RELOAD, machine, scene));

    /* A run to a late place passes earlier ones, so going backwards takes fewer runs. */
    for (int vertex = (int)tester.chart.vertices.count;
         tester.loaded.checkpoint.snapshot && !tester.cancelled && vertex--;) {
        bool startable =
            indexed.records.items[tester.chart.vertices.items[vertex].record].startable != STARTABLE_NO;
        if (startable && !tester.has_run[vertex] && is_fork(&tester.chart, vertex)) play_to(&tester, vertex);
        if (startable) play_joins(&tester, vertex);
    }
    array_each (start, &indexed.starts)
        if (tester.rested.checkpoint.snapshot && !tester.cancelled && start->kind == START_TALK)
            play_twice(&tester, start);
    array_free(&tester.ran);
    outset_free(&tester.rested);
    outset_free(&tester.loaded);
    snapshot_free(tester.start.snapshot);
    sandbox_free(tester.sandbox);
    flowchart_free(&tester.chart);
    return !tester.cancelled || fail_as(error, ERROR_INTERRUPTED, "interrupted");
}
