#include "drive/stuck.h"

#include "analysis/loops.h"
#include "analysis/route/route.h"

typedef struct {
    const Progress *progress;
    Debugger *debugger;
    ContextList contexts;
    SceneIndex indexed;
    Flowchart chart;
    LoopList loops; /* that hold the player */
    bool player_locked;
    bool *needs; /* a square table: whether one context waits for something that another could do */
} Inquest;

static bool is_held(const Context *context)
{
    return context->waits_for[0] && context->state != CONTEXT_IDLE && !context->in_background;
}

static bool *need(const Inquest *inquest, const Context *waiter, const Context *other)
{
    const Context *first = inquest->contexts.items;
    return &inquest->needs[(size_t)(waiter - first) * inquest->contexts.count + (size_t)(other - first)];
}

static void add_context(const Inquest *inquest, const Context *context, Text *text)
{
    text_printf(text, "0x%02x %s", context->id, context_name(inquest->debugger->machine, context));
}

static int vertex_at(const Inquest *inquest, Location at)
{
    return at.record == NOWHERE || at.scene != inquest->indexed.scene
               ? NOWHERE
               : flowchart_find(&inquest->chart, at.record, at.pc);
}

/* A context that runs the writer's record and can get to it, other than by the way on that is being waited
 * for. */
static const Context *find_owner(const Inquest *inquest, const Context *waiter, const Edge *way_on,
                                 const Usage *writer)
{
    SCOPED bool *leads_there = allocate(inquest->chart.vertices.count, sizeof *leads_there);
    leads_there[vertex_at(inquest, writer->at)] = true;
    flowchart_flood(&inquest->chart, true, &(Barred){way_on}, leads_there);
    const Context *owner = NULL;
    array_each (context, &inquest->contexts) {
        int vertex = vertex_at(inquest, context->at);
        if (context != waiter && context->at.record == writer->at.record &&
            (vertex == NOWHERE || leads_there[vertex]))
            owner = context;
    }
    return owner;
}

static bool is_running(const Inquest *inquest, int record)
{
    array_each (context, &inquest->contexts)
        if (context->at.record == record) return true;
    return false;
}

/* For a record that something could start. `owner` is its idle context, if it has one. */
static void add_hindrance(const Inquest *inquest, const Context *owner, int record, Text *text)
{
    const Analysis *analysis = inquest->debugger->machine->game->analysis;
    StartKind kind = !owner                                               ? START_TILE
                     : index_start(&inquest->indexed, record, START_LOOP) ? START_LOOP
                                                                          : START_TALK;
    bool applies = analysis->hindrance && (owner || index_start(&inquest->indexed, record, kind));
    const char *words = applies ? analysis->hindrance(kind, inquest->player_locked) : NULL;
    if (owner && words && kind == START_TALK) add_context(inquest, owner, text);
    if (owner && words)
        text_printf(text, "%s%s", kind == START_TALK ? " " : "", words);
    else
        text_printf(text, "that record is not running%s%s", words ? ", and " : "; ",
                    words ? words : "`reach` says how it starts");
}

static void add_obstacle(Inquest *inquest, const Context *waiter, const Edge *way_on, const Usage *writer,
                         Text *text)
{
    const Context *owner = find_owner(inquest, waiter, way_on, writer);
    if (!owner && writer->at.record == waiter->at.record) {
        text_add(text, "it is in the same script, which cannot get there while it waits");
    } else if (!owner && is_running(inquest, writer->at.record)) {
        text_add(text, "that script can no longer get there");
    } else if (owner && owner->in_background) {
        text_add(text, owner->state == CONTEXT_IDLE ? "that program is paused"
                                                    : "that program does not take that way");
    } else if (owner && owner->state != CONTEXT_IDLE) {
        add_context(inquest, owner, text);
        text_printf(text, is_held(owner) ? " is itself waiting for %s" : " has not got there%s",
                    owner->waits_for);
        *need(inquest, waiter, owner) = is_held(owner);
    } else if (index_startable(&inquest->indexed, writer) == STARTABLE_NO) {
        text_add(text, "nothing in this scene starts that record");
    } else {
        add_hindrance(inquest, owner, writer->at.record, text);
    }
}

static void find_releasers(Inquest *inquest, const Context *waiter, const Edge *way_on,
                           const Reference *wanted, Awaiting *flag)
{
    SCOPED UsageList writers = {0};
    index_find_writers(&inquest->indexed, wanted, &writers);
    array_each (writer, &writers) {
        Text obstacle = {0};
        if (writer->writer)
            text_add(&obstacle, "that does not happen here");
        else if (writer->dead)
            text_add(&obstacle, ending_words(writer->dead));
        else
            add_obstacle(inquest, waiter, way_on, writer, &obstacle);
        array_push(&flag->releasers, (Releaser){*writer, text_take(&obstacle)});
    }
}

static Awaiting explain_flag(Inquest *inquest, const Context *waiter, const Edge *way_on, const Span *span)
{
    Debugger *debugger = inquest->debugger;
    Place place;
    if (!span->variable || !span_place(debugger->machine, span, 0, &place, IGNORED)) return (Awaiting){0};

    Writes writes = {0};
    bool recalled = debugger->target->has_history &&
                    recall_writes(debugger, span, true, 0, inquest->progress, &writes, IGNORED);
    Awaiting flag = {recalled && writes.changed, writes.change, inquest->indexed.program};
    array_free(&writes.newest);

    Reference wanted = reference_to(span->variable->kind, (int32_t)span->first,
                                    memory_peek(debugger->machine, place) ? USE_CLEAR : USE_SET);
    wanted.owner = span->owner ? (int)span->id : NO_CONTEXT;
    if (flag.was_searched) find_releasers(inquest, waiter, way_on, &wanted, &flag);
    return flag;
}

static void explain_loop(Inquest *inquest, const Context *context, const Loop *loop, Waiter *waiter)
{
    waiter->in_loop = true;
    waiter->is_endless = loop->exits.count == 0;
    array_each (edge, &loop->exits) {
        ShutExit exit = {flowchart_location(&inquest->chart, edge->from)};
        if (!flowchart_condition(&inquest->chart, edge, &exit.condition) ||
            condition_truth(inquest->debugger->machine, inquest->indexed.scene, &exit.condition) == TRUTH_YES)
            continue;
        if (reference_is_flag(&exit.condition.subject))
            exit.flag = explain_flag(inquest, context, edge, &exit.condition.place);
        array_push(&waiter->exits, exit);
    }
}

static Waiter explain_wait(Inquest *inquest, const Context *context)
{
    array_each (other, &inquest->contexts)
        if (other->id == context->held_by && context->state == CONTEXT_TEXT)
            *need(inquest, context, other) = true;
    int vertex = inquest->indexed.program ? vertex_at(inquest, context->at) : NOWHERE;
    Waiter waiter = {*context,
                     explain_flag(inquest, context, &(Edge){vertex, NOWHERE, NOWHERE}, &context->awaited)};
    const Loop *loop = vertex == NOWHERE ? NULL : loops_around(&inquest->loops, vertex);
    if (loop) explain_loop(inquest, context, loop, &waiter);
    return waiter;
}

static void mark_deadlock(Inquest *inquest, Standstill *standstill)
{
    array_each (through, &inquest->contexts)
        array_each (context, &inquest->contexts)
            if (*need(inquest, context, through))
                array_each (other, &inquest->contexts)
                    *need(inquest, context, other) |= *need(inquest, through, other);
    size_t next = 0;
    array_each (context, &inquest->contexts)
        if (next < standstill->waiters.count && is_held(context))
            standstill->waiters.items[next++].is_deadlocked = *need(inquest, context, context);
}

Standstill standstill_explain(Debugger *debugger, const Progress *progress)
{
    const Machine *machine = debugger->machine;
    Inquest inquest = {progress, debugger, machine_contexts(machine)};
    if (machine->game->analysis && machine_scene(machine) != NOWHERE) {
        inquest.indexed = scene_index_take(machine->program, machine_scene(machine));
        inquest.chart = flowchart_new(&inquest.indexed);
        if (machine->game->has_player) inquest.loops = loops_find(&inquest.chart, edge_keeps_turn);
    }
    inquest.needs = allocate(inquest.contexts.count * inquest.contexts.count, sizeof(bool));
    array_each (context, &inquest.contexts)
        inquest.player_locked |= context->state == CONTEXT_LOCKED;

    Standstill standstill = {.player_locked = inquest.player_locked};
    array_each (context, &inquest.contexts)
        if (is_held(context)) array_push(&standstill.waiters, explain_wait(&inquest, context));
    mark_deadlock(&inquest, &standstill);

    free(inquest.needs);
    loops_free(&inquest.loops);
    flowchart_free(&inquest.chart);
    scene_index_free(&inquest.indexed);
    array_free(&inquest.contexts);
    return standstill;
}

static void awaiting_free(Awaiting *flag)
{
    array_each (releaser, &flag->releasers)
        free(releaser->obstacle);
    array_free(&flag->releasers);
}

void standstill_free(Standstill *standstill)
{
    array_each (waiter, &standstill->waiters) {
        awaiting_free(&waiter->flag);
        array_each (exit, &waiter->exits)
            awaiting_free(&exit->flag);
        array_free(&waiter->exits);
    }
    array_free(&standstill->waiters);
}
