/* Loops that never let the game go on, and waits that never end. */
#include "analysis/check/check.h"
#include "analysis/loops.h"

static bool is_background(const Flowchart *chart, int vertex)
{
    return program_record(chart->indexed->program, flowchart_location(chart, vertex))->isa->in_background;
}

/* Runaways. */

/* Whether a loop along this edge could keep the processor to itself. Where a script stalls by jumping to the
 * same instruction, that is a wait. */
static bool spins(const Flowchart *chart, const Edge *edge)
{
    const Analysis *analysis = chart->indexed->program->game->analysis;
    const Instruction *instruction = chart->vertices.items[edge->from].instruction;
    bool stalls = edge->from == edge->to && analysis->self_jump_waits && !is_background(chart, edge->from);
    bool shows_text =
        instruction->passive || (edge->way == NOWHERE && instruction->next_mode && analysis->dialogue);
    if (!edge_keeps_turn(chart, edge) || stalls || shows_text || instruction->calls) return false;
    if (!instruction->waits || !analysis->is_too_short) return !instruction->waits;
    Code code = flowchart_code(chart, edge->from);
    return analysis->is_too_short(&code, instruction);
}

/* What a loop does to something on which a way out depends. */
typedef enum { IGNORES, HINDERS, HELPS } Influence;

static bool write_helps(const Flowchart *chart, int vertex, const Reference *write, const Condition *wanted)
{
    if (reference_is_switch(write)) return write->value == wanted->subject.value;
    Shift shift;
    if (!flowchart_shift(chart, vertex, &shift) || shift.wraps) return true;
    if (shift.low == shift.high) return shift.low >= wanted->low && shift.low <= wanted->high;
    return shift.amount > 0 ? wanted->high >= shift.high : wanted->low <= shift.low;
}

static Influence influence_on(const Flowchart *chart, const Loop *loop, const Condition *wanted)
{
    Influence influence = IGNORES;
    array_each (member, &loop->members) {
        usages_each (usage, &chart->vertices.items[*member]) {
            const Reference *write = &usage->reference;
            if (!reference_changes(write) || !reference_touches(write, &wanted->subject)) continue;
            if (write_helps(chart, *member, write, wanted)) return HELPS;
            influence = HINDERS;
        }
    }
    return influence;
}

/* Whether only a script could change the outcome, or else the engine in a later tick. */
static bool is_steady(const Condition *condition)
{
    return condition->subject.kind == KIND_VARIABLE
               ? condition->type == CONDITION_RANGE
               : reference_is_switch(&condition->subject) || condition->type == CONDITION_WORLD;
}

/* A way out is no help unless the loop itself can open it. Returns whether it has found fault. */
static bool judge_runaway(const Flowchart *chart, const Loop *loop, FindingList *findings)
{
    Condition condition;
    Influence influence = IGNORES;
    array_each (exit, &loop->exits) {
        if (!flowchart_condition(chart, exit, &condition) || !is_steady(&condition)) return false;
        influence = influence_on(chart, loop, &condition);
        if (influence == HELPS) return false;
    }
    const char *never_yields = "this loop never yields";
    array_each (member, &loop->members)
        if (chart->vertices.items[*member].instruction->waits)
            never_yields = "this loop's wait is over within the tick; it never yields";

    Location at = flowchart_location(chart, loop->closing);
    bool several = loop->exits.count > 1;
    if (loop->exits.count == 0)
        findings_add(findings, SEVERITY_ERROR, "endless-loop", at, "%s or ends, so the game would freeze",
                     never_yields);
    else
        findings_add(findings, several ? SEVERITY_WARNING : SEVERITY_ERROR, "endless-loop", at,
                     "%s, so the game would freeze unless %s%s %s", never_yields, condition.words,
                     several ? ", or another way out is open," : "",
                     influence == HINDERS ? "the first time round" : "already");
    return true;
}

/* Waits. */

/* What the script itself may have done to a flag by the time that it gets somewhere. */
enum { LEFT_ALONE = 1, MADE_RIGHT = 2, MADE_WRONG = 4 };

typedef struct {
    unsigned here;     /* at the wait */
    unsigned anywhere; /* in all that can run without getting past it */
} OwnEffect;

static OwnEffect own_effect(const Flowchart *chart, const Edge *way_on, const Reference *flag)
{
    int record = chart->vertices.items[way_on->from].record, first = chart->first_vertex.items[record];
    SCOPED uint8_t *before =
        allocate((size_t)(chart->first_vertex.items[record + 1] - first), sizeof *before);
    OwnEffect effect = {0};
    SCOPED IntList queue = {0};
    if (flowchart_entry(chart, record) != NOWHERE) array_push(&queue, flowchart_entry(chart, record));
    array_each (entry, &queue)
        before[*entry - first] = LEFT_ALONE;
    while (queue.count) {
        int vertex = queue.items[--queue.count];
        uint8_t after = before[vertex - first];
        usages_each (usage, &chart->vertices.items[vertex])
            if (reference_writes(&usage->reference) && reference_touches(&usage->reference, flag))
                after = usage->reference.value == flag->value ? MADE_RIGHT : MADE_WRONG;
        effect.anywhere |= after;
        edges_each (edge, &chart->out, vertex) {
            if (edge->way == WAY_SPAWN || edge_equal(edge, way_on) || !(after & ~before[edge->to - first]))
                continue;
            before[edge->to - first] |= after;
            array_push(&queue, edge->to);
        }
    }
    effect.here = before[way_on->from - first];
    return effect;
}

typedef enum { RELEASE_POSSIBLE, RELEASE_NEVER, RELEASE_FROM_AFAR } Release;

/* Whether `flag` can ever have the value that opens the way on. */
static Release release_of(const Flowchart *chart, const Edge *way_on, const Reference *flag)
{
    SCOPED UsageList writers = {0};
    index_find_writers(chart->indexed, flag, &writers);
    bool by_others = false;
    array_each (writer, &writers)
        by_others |=
            (writer->at.record != chart->vertices.items[way_on->from].record || writer->reference.maybe) &&
            index_can_happen(chart->indexed, writer);
    if (by_others) return RELEASE_POSSIBLE;

    OwnEffect effect = own_effect(chart, way_on, flag);
    if (effect.here & MADE_RIGHT) return RELEASE_POSSIBLE;
    if (!(effect.here & LEFT_ALONE)) return RELEASE_NEVER;

    /* It is as it began, or as an earlier run left it. */
    bool may_begin_right = !flag->value || kind_class(flag->kind) == CLASS_ENGINE_FLAG;
    if (may_begin_right || effect.anywhere & MADE_RIGHT) return RELEASE_POSSIBLE;
    return reference_is_story_flag(flag) ? RELEASE_FROM_AFAR : RELEASE_NEVER;
}

/* False if the script may well go on by this way. */
static bool add_shut_way(const Flowchart *chart, const Edge *way_on, const Reference *flag, Stall *stall)
{
    Release release = reference_is_flag(flag) ? release_of(chart, way_on, flag) : RELEASE_POSSIBLE;
    array_push(&stall->awaited, (Awaited){*flag, release == RELEASE_FROM_AFAR});
    return release != RELEASE_POSSIBLE;
}

static void keep_if(bool endless, Stall *stall, StallList *stalls)
{
    if (endless)
        array_push(stalls, *stall);
    else
        array_free(&stall->awaited);
}

static void judge_wait(const Flowchart *chart, int vertex, const Reference *flag, StallList *stalls)
{
    Stall stall = {flowchart_location(chart, vertex)};
    keep_if(add_shut_way(chart, &(Edge){vertex, NOWHERE, NOWHERE}, flag, &stall), &stall, stalls);
}

static bool hands_over(const Flowchart *chart, int vertex)
{
    const Vertex *at = &chart->vertices.items[vertex];
    Code code = flowchart_code(chart, vertex);
    const Analysis *analysis = chart->indexed->program->game->analysis;
    return !at->dead && at->instruction->mnemonic && analysis->hands_over &&
           analysis->hands_over(&code, at->instruction);
}

/* A loop that tests flags and pauses is a wait for any of them. It is reported at its first test. */
static void judge_poll(const Flowchart *chart, const Loop *loop, StallList *stalls)
{
    Stall stall = {0};
    int first = loop->closing;
    bool endless = true;
    array_each (member, &loop->members)
        endless = endless && !hands_over(chart, *member);
    array_each (exit, &loop->exits) {
        Condition condition;
        endless = endless && flowchart_condition(chart, exit, &condition) &&
                  add_shut_way(chart, exit, &condition.subject, &stall);
        first = MIN(first, exit->from);
    }
    stall.at = flowchart_location(chart, first);
    keep_if(endless, &stall, stalls);
}

static bool starts_record(const Flowchart *chart, int vertex, int record)
{
    usages_each (usage, &chart->vertices.items[vertex])
        if (index_started_record(chart->indexed, &usage->reference) == record) return true;
    return false;
}

/* Whether record `by` may end the scene while `held` goes round, other than by starting that. */
static bool may_take_over(const Flowchart *chart, int by, int held)
{
    for (int vertex = chart->first_vertex.items[by]; vertex < chart->first_vertex.items[by + 1]; vertex++)
        if (hands_over(chart, vertex) && !starts_record(chart, vertex, held)) return true;
    return false;
}

/* A loop with no way out is how a script waits for the scene to end. */
static void judge_closed_loop(const Flowchart *chart, const Loop *loop, FindingList *findings)
{
    const SceneIndex *indexed = chart->indexed;
    const Vertex *closing = &chart->vertices.items[loop->closing];
    if (may_take_over(chart, closing->record, closing->record)) return;
    array_each (usage, &indexed->usages)
        if (index_started_record(indexed, &usage->reference) == closing->record &&
            may_take_over(chart, usage->at.record, closing->record))
            return;
    findings_add(findings, SEVERITY_ERROR, "endless-wait", flowchart_location(chart, loop->closing),
                 "it %s for ever, and nothing in this record leaves the scene",
                 loop->members.count == 1 ? "jumps to itself" : "goes round with the player locked");
}

static void check_held_loops(const Flowchart *chart, const bool *faulted, FindingList *findings,
                             StallList *stalls)
{
    SCOPED_BY(loops_free) LoopList loops = loops_find(chart, edge_keeps_turn);
    array_each (loop, &loops) {
        bool reported = is_background(chart, loop->closing); /* it holds no one */
        array_each (member, &loop->members)
            reported |= faulted[*member];
        if (reported) continue;
        if (loop->exits.count)
            judge_poll(chart, loop, stalls);
        else
            judge_closed_loop(chart, loop, findings);
    }
}

/* Replays. */

/* Whether the record gives the flag a value other than `flag`'s. */
static bool record_undoes(const SceneIndex *indexed, int record, const Reference *flag)
{
    array_each (usage, &indexed->usages)
        if (usage->at.record == record && !usage->dead && reference_writes(&usage->reference) &&
            reference_touches(&usage->reference, flag) && usage->reference.value != flag->value)
            return true;
    return false;
}

/* Whether a pass of the looping script can take this edge again, whatever it and `started` have done. */
static bool stays_open(const Flowchart *chart, const Edge *edge, int started)
{
    Condition condition;
    if (edge->way == WAY_SPAWN) return false;
    if (!flowchart_condition(chart, edge, &condition)) return true;
    return reference_is_story_flag(&condition.subject) &&
           !record_undoes(chart->indexed, started, &condition.subject) &&
           !record_undoes(chart->indexed, chart->vertices.items[edge->from].record, &condition.subject);
}

static bool comes_round_again(const Flowchart *chart, int vertex, int started)
{
    SCOPED bool *seen = allocate(chart->vertices.count, sizeof *seen);
    SCOPED IntList queue = {0};
    for (array_push(&queue, vertex); queue.count && !seen[vertex];) {
        int from = queue.items[--queue.count];
        edges_each (edge, &chart->out, from) {
            if (seen[edge->to] || !stays_open(chart, edge, started)) continue;
            seen[edge->to] = true;
            array_push(&queue, edge->to);
        }
    }
    return seen[vertex];
}

/* A script that runs whenever the player is free starts a record, which does nothing to stop that. */
static void judge_replay(const Flowchart *chart, const Edge *start, FindingList *findings)
{
    const SceneIndex *indexed = chart->indexed;
    int looper = chart->vertices.items[start->from].record, started = chart->vertices.items[start->to].record;
    if (is_background(chart, start->to) || !index_start(indexed, looper, START_LOOP) ||
        may_take_over(chart, started, started))
        return;
    array_each (gate, &indexed->usages)
        if (gate->at.record == started && gate->reference.use == USE_GATE &&
            (record_undoes(indexed, started, &gate->reference) ||
             record_undoes(indexed, looper, &gate->reference)))
            return;
    if (comes_round_again(chart, start->from, started))
        findings_add(findings, SEVERITY_WARNING, "replays", flowchart_location(chart, start->from),
                     "it starts %s again each time that it ends; that cutscene should change a flag that is "
                     "tested before it",
                     program_record_at(indexed->program, indexed->scene, started)->label);
}

void check_flow(const Flowchart *chart, FindingList *findings, StallList *stalls)
{
    SCOPED bool *faulted = allocate(chart->vertices.count + 1, sizeof *faulted);
    SCOPED_BY(loops_free) LoopList runaways = loops_find(chart, spins);
    if (!index_goes_on(chart->indexed, IGNORED)) return;
    array_each (loop, &runaways)
        if (!is_background(chart, loop->closing) ||
            chart->indexed->records.items[chart->vertices.items[loop->closing].record].startable)
            faulted[loop->closing] = judge_runaway(chart, loop, findings);
    if (chart->indexed->program->game->has_player) check_held_loops(chart, faulted, findings, stalls);

    for (const Edge *edge = chart->out.edges; edge < chart->out.edges + chart->edge_count; edge++)
        if (edge->way == WAY_SPAWN) judge_replay(chart, edge, findings);
    for (int vertex = 0; vertex < (int)chart->vertices.count; vertex++)
        usages_each (usage, &chart->vertices.items[vertex])
            if (usage->reference.use == USE_WAIT && !usage->dead)
                judge_wait(chart, vertex, &usage->reference, stalls);
}
