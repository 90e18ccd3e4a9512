#include "drive/playtest.h"

#include "drive/steer.h"

typedef struct {
    const Machine *machine;
    const Progress *progress;
    Flowchart chart;
    bool *has_run; /* by vertex, in any trial */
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
    const Analysis *analysis = tester->machine->game->analysis;
    const char *rule = stop_reason_word(reason),
               *excuse = analysis->excuse ? analysis->excuse(tester->machine, at) : NULL;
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
                     tester->machine->game->has_player ? "the player was still not free"
                                                       : "the script had not ended");
    else
        findings_add(tester->findings, SEVERITY_ERROR, rule, at, "%.*s",
                     (int)strcspn(debugger->stop.message, "\n"), debugger->stop.message);
    array_last(tester->findings)->acts = steering_script(steering);
}

/* A run ends as it leaves the scene, since the next scene has runs of its own. */
static Steering begin_trial(const Tester *tester)
{
    Steering steering = {driver_rehearsal(tester->machine, tester->progress)};
    points_add(&steering.driver.debugger->points, point_on(EVENT_SCENE));
    return steering;
}

static void end_trial(Tester *tester, Steering *steering, bool arrived)
{
    Debugger *debugger = steering->driver.debugger;
    StopReason reason = arrived ? steer_to_rest(steering) : debugger_reason(debugger);
    if (reason == STOP_STUCK || reason == STOP_FAULT || (reason == STOP_LIMIT && arrived))
        add_finding(tester, steering, reason);

    /* A run that was helped past a wait does not count, or the wait would never be seen to stick. */
    for (int vertex = 0; vertex < (int)tester->chart.vertices.count && !steering->released; vertex++)
        if (!tester->has_run[vertex])
            tester->has_run[vertex] =
                machine_has_run(debugger->machine, flowchart_location(&tester->chart, vertex));
    tester->cancelled |= reason == STOP_INTERRUPT;
    tester->played->runs++;
    debugger_free(debugger);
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

static void play_to(Tester *tester, int vertex)
{
    bool arrived = false;
    tester->aim = flowchart_location(&tester->chart, vertex);
    for (Approach approach = APPROACH_RELOAD; approach <= APPROACH_HURRIED && !arrived && !tester->cancelled;
         approach++) {
        Steering steering = begin_trial(tester);
        arrived = steer_to(&steering, &tester->chart, vertex, approach);
        end_trial(tester, &steering, arrived);
    }
    if (!arrived) array_push(&tester->played->missed, tester->aim);
}

/* A branch that joins other code, or goes back, has not been played just because its target has. */
static void play_joins(Tester *tester, int vertex)
{
    const Flowchart *chart = &tester->chart;
    if (chart->in.first[vertex + 1] - chart->in.first[vertex] < 2 &&
        vertex != flowchart_entry(chart, chart->vertices.items[vertex].record))
        return;
    tester->aim = flowchart_location(chart, vertex);
    edges_each (edge, &chart->in, vertex) {
        Condition condition;
        const Vertex *from = &chart->vertices.items[edge->from];
        if (tester->cancelled || from->dead || from->instruction->waits ||
            !flowchart_condition(chart, edge, &condition))
            continue;
        Steering steering = begin_trial(tester);
        steering.last = edge;
        end_trial(tester, &steering, steer_to(&steering, chart, vertex, APPROACH_RELOAD));
    }
}

/* What one talk leaves behind may trip up the next. */
static void play_twice(Tester *tester, const Start *talk)
{
    int scene = tester->chart.indexed->scene;
    tester->aim = (Location){scene, talk->record, talk->pc};
    Steering steering = begin_trial(tester);
    bool going = steer_into_scene(&steering, scene);
    for (int talks = 0; talks < 2 && going; talks++)
        going = steer_to_rest(&steering) == STOP_IDLE && steer_start(&steering, scene, talk, false);
    end_trial(tester, &steering, going);
}

bool playtest_scene(const Machine *machine, int scene, FindingList *findings, Played *played,
                    const Progress *progress, Error *error)
{
    SCOPED_BY(scene_index_free) SceneIndex indexed = scene_index_take(machine->program, scene);
    Tester tester = {machine,         progress, flowchart_new(&indexed), NULL, findings,
                     findings->count, played,   {scene, NOWHERE, 0}};
    tester.has_run = allocate(tester.chart.vertices.count + 1, sizeof *tester.has_run);

    bool can_steer = approach_applies(APPROACH_RELOAD, machine, scene);
    Steering steering = begin_trial(&tester);
    end_trial(&tester, &steering, !can_steer || steer_into_scene(&steering, scene));

    /* A run to a late place passes earlier ones, so going backwards takes fewer runs. */
    for (int vertex = (int)tester.chart.vertices.count; can_steer && !tester.cancelled && vertex--;) {
        bool startable =
            indexed.records.items[tester.chart.vertices.items[vertex].record].startable != STARTABLE_NO;
        if (startable && !tester.has_run[vertex] && is_fork(&tester.chart, vertex)) play_to(&tester, vertex);
        if (startable) play_joins(&tester, vertex);
    }
    array_each (start, &indexed.starts)
        if (can_steer && !tester.cancelled && start->kind == START_TALK) play_twice(&tester, start);
    free(tester.has_run);
    flowchart_free(&tester.chart);
    return !tester.cancelled || fail_as(error, ERROR_INTERRUPTED, "interrupted");
}
