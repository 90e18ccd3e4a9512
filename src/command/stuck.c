#include "command/stuck.h"

#include "analysis/loops.h"
#include "analysis/route.h"
#include "command/handlers.h"
#include "debug/recall.h"

typedef struct {
    Session *session;
    Debugger *debugger;
    ContextList contexts;
    Census census;
    Flowchart chart;
    LoopList loops; /* that hold the player */
    bool player_locked;
    bool *needs; /* a square table: whether one context waits for something that another could do */
} Inquiry;

static bool is_held(const Context *context)
{
    return context->waits_for[0] && !same(context->state, "idle") && !context->in_background;
}

static bool *need(const Inquiry *inquiry, const Context *waiter, const Context *other)
{
    const Context *first = inquiry->contexts.items;
    return &inquiry->needs[(size_t)(waiter - first) * inquiry->contexts.count + (size_t)(other - first)];
}

static void add_context(const Inquiry *inquiry, const Context *context, Text *text)
{
    text_printf(text, "0x%02x %s", context->id, context_name(inquiry->debugger->machine, context));
}

static int vertex_at(const Inquiry *inquiry, Location at)
{
    return at.record == NOWHERE || at.scene != inquiry->census.scene
               ? NOWHERE
               : flowchart_find(&inquiry->chart, at.record, at.pc);
}

/* A context that runs the writer's record and can get to it, other than by the way on that is being waited
 * for. */
static const Context *find_owner(const Inquiry *inquiry, const Context *waiter, const Edge *way_on,
                                 const Usage *writer)
{
    bool *leads_there = allocate(inquiry->chart.vertices.count, sizeof *leads_there);
    leads_there[vertex_at(inquiry, writer->at)] = true;
    flowchart_flood(&inquiry->chart, true, &(Barred){way_on}, leads_there);
    const Context *owner = NULL;
    array_each (context, &inquiry->contexts) {
        int vertex = vertex_at(inquiry, context->at);
        if (context != waiter && context->at.record == writer->at.record &&
            (vertex == NOWHERE || leads_there[vertex]))
            owner = context;
    }
    free(leads_there);
    return owner;
}

static bool is_running(const Inquiry *inquiry, int record)
{
    array_each (context, &inquiry->contexts)
        if (context->at.record == record) return true;
    return false;
}

static void add_obstacle(Inquiry *inquiry, const Context *waiter, const Edge *way_on, const Usage *writer,
                         Text *text)
{
    const Context *owner = find_owner(inquiry, waiter, way_on, writer);
    if (!owner && writer->at.record == waiter->at.record) {
        text_add(text, "it is in the same script, which cannot get there while it waits");
    } else if (!owner && is_running(inquiry, writer->at.record)) {
        text_add(text, "that script can no longer get there");
    } else if (owner && owner->in_background) {
        text_add(text, same(owner->state, "idle") ? "that program is paused"
                                                  : "that program does not take that way");
    } else if (owner && !same(owner->state, "idle")) {
        add_context(inquiry, owner, text);
        text_printf(text, is_held(owner) ? " is itself waiting for %s" : " has not got there%s",
                    owner->waits_for);
        *need(inquiry, waiter, owner) = is_held(owner);
    } else if (census_startable(&inquiry->census, writer) == STARTABLE_NO) {
        text_add(text, "nothing in this scene starts that record");
    } else if (owner && census_start(&inquiry->census, writer->at.record, START_LOOP)) {
        text_add(text, inquiry->player_locked ? "the system script does not run while the player is locked"
                                              : "the system script does not take that way");
    } else if (owner) {
        add_context(inquiry, owner, text);
        text_printf(text, " runs only when it is talked to or engaged%s",
                    inquiry->player_locked ? ", and the player is locked" : "");
    } else {
        bool by_tile =
            census_start(&inquiry->census, writer->at.record, START_TILE) && inquiry->player_locked;
        text_printf(text, "that record is not running%s",
                    by_tile ? ", and the locked player cannot step on its tile"
                            : "; `reach` says how it starts");
    }
}

static json_t *json_releasers(Inquiry *inquiry, const Context *waiter, const Edge *way_on,
                              const Reference *wanted)
{
    UsageList writers = {0};
    census_find_writers(&inquiry->census, wanted, &writers);
    json_t *rows = json_array();
    array_each (writer, &writers) {
        json_t *row = json_object();
        Text obstacle = {0};
        json_put_site(row, inquiry->debugger->machine, &(Site){BY_SCRIPT, NO_CONTEXT, writer->at, 0});
        if (writer->writer) json_put(row, "writer", json_text(writer->writer));
        if (writer->writer)
            text_add(&obstacle, "that does not happen here");
        else if (writer->dead)
            text_add(&obstacle, ending_words(writer->dead));
        else
            add_obstacle(inquiry, waiter, way_on, writer, &obstacle);
        if (writer->dead) json_put(row, "dead", json_true());
        json_put(row, "obstacle", json_take_text(&obstacle));
        json_array_append_new(rows, row);
    }
    array_free(&writers);
    return rows;
}

static void explain_flag(Inquiry *inquiry, const Context *waiter, const Edge *way_on, const char *awaited,
                         json_t *row)
{
    Debugger *debugger = inquiry->debugger;
    Scope scope = debugger_scope(debugger);
    Error ignored;
    Span flag;
    Place place;
    Expr *expr = expr_parse(debugger->machine, awaited, &ignored);
    bool found = expr && expr_span(expr, &scope, &flag, &ignored) &&
                 span_place(debugger->machine, &flag, 0, &place, &ignored);
    expr_free(expr);
    if (!found) return;

    Writes writes = {0};
    if (debugger->target->has_history &&
        recall_writes(debugger, &flag, true, 0, &inquiry->session->progress, &writes, &ignored) &&
        writes.changed)
        json_put(row, "write", json_write(debugger, &writes.change));
    array_free(&writes.newest);
    Reference wanted = reference_to(flag.variable->kind, (int32_t)flag.first,
                                    memory_peek(debugger->machine, place) ? USE_CLEAR : USE_SET);
    wanted.owner = flag.owner ? (int)flag.id : NO_CONTEXT;
    if (inquiry->census.program) json_put(row, "releasers", json_releasers(inquiry, waiter, way_on, &wanted));
}

/* The ways out of a loop that are not open now. */
static json_t *json_exits(Inquiry *inquiry, const Context *waiter, const Loop *loop)
{
    const Machine *machine = inquiry->debugger->machine;
    json_t *rows = json_array();
    array_each (exit, &loop->exits) {
        Condition condition;
        if (!flowchart_condition(&inquiry->chart, exit, &condition) ||
            condition_truth(machine, inquiry->census.scene, &condition) == TRUTH_YES)
            continue;
        json_t *row = json_object();
        json_put_site(row, machine,
                      &(Site){BY_SCRIPT, NO_CONTEXT, flowchart_location(&inquiry->chart, exit->from), 0});
        json_put(row, "until", json_text(condition.words));
        if (reference_is_flag(&condition.subject)) explain_flag(inquiry, waiter, exit, condition.place, row);
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *json_wait(Inquiry *inquiry, const Context *waiter)
{
    json_t *row = json_object();
    json_put_site(row, inquiry->debugger->machine, &(Site){BY_SCRIPT, waiter->id, waiter->at, 0});
    json_put(row, "waits_for", json_text(waiter->waits_for));
    array_each (other, &inquiry->contexts)
        if (other->id == waiter->held_by && same(waiter->state, "text")) *need(inquiry, waiter, other) = true;
    int vertex = inquiry->census.program ? vertex_at(inquiry, waiter->at) : NOWHERE;
    if (waiter->awaited[0])
        explain_flag(inquiry, waiter, &(Edge){vertex, NOWHERE, NOWHERE}, waiter->awaited, row);
    const Loop *loop = loops_around(&inquiry->loops, vertex);
    if (loop) json_put(row, "exits", json_exits(inquiry, waiter, loop));
    if (loop) json_put(row, "endless", json_boolean(loop->exits.count == 0));
    return row;
}

/* Those that need themselves, through others. */
static void find_deadlock(Inquiry *inquiry, Reply *reply)
{
    array_each (through, &inquiry->contexts)
        array_each (waiter, &inquiry->contexts)
            if (*need(inquiry, waiter, through))
                array_each (other, &inquiry->contexts)
                    *need(inquiry, waiter, other) |= *need(inquiry, through, other);

    json_t *ids = json_array();
    Text names = {0};
    array_each (context, &inquiry->contexts) {
        if (!*need(inquiry, context, context)) continue;
        json_array_append_new(ids, json_integer(context->id));
        text_add(&names, names.count ? " and " : "");
        add_context(inquiry, context, &names);
    }
    if (names.count) reply_say(reply, "%s wait for each other.", text_string(&names));
    reply_set(reply, "deadlock", ids);
    array_free(&names);
}

bool explain_waits(Session *session, Reply *reply)
{
    Inquiry inquiry = {session, session_debugger(session)};
    const Machine *machine = inquiry.debugger->machine;
    int scene = machine->vm->scene(machine);
    machine->vm->contexts(machine, &inquiry.contexts);
    if (machine->vm->facts && scene != NOWHERE) {
        inquiry.census = census_take(machine->program, scene);
        inquiry.chart = flowchart_new(&inquiry.census);
        if (machine->vm->facts->hands_over) inquiry.loops = loops_find(&inquiry.chart, edge_keeps_turn);
    }
    inquiry.needs = allocate(inquiry.contexts.count * inquiry.contexts.count, sizeof(bool));
    array_each (context, &inquiry.contexts)
        inquiry.player_locked |= same(context->state, "locked");

    json_t *rows = json_array();
    array_each (context, &inquiry.contexts)
        if (is_held(context)) json_array_append_new(rows, json_wait(&inquiry, context));
    reply_set(reply, "waits", rows);
    find_deadlock(&inquiry, reply);
    const Stop *stop = &inquiry.debugger->machine->stop;
    if (json_array_size(rows) == 0 && stop->reason == STOP_STUCK)
        reply_say(reply, "No script is waiting, but %s", stop->message);
    else if (json_array_size(rows) == 0)
        reply_say(reply, "No script is waiting%s. `why PLACE` says how a value came to be.",
                  inquiry.player_locked ? ", though the player is locked" : "");
    free(inquiry.needs);
    loops_free(&inquiry.loops);
    flowchart_free(&inquiry.chart);
    census_free(&inquiry.census);
    array_free(&inquiry.contexts);
    return true;
}

static void show_releasers(const json_t *releasers, Text *text)
{
    size_t index = 0;
    const json_t *row = NULL;
    if (releasers && json_array_size(releasers) == 0)
        text_add(text, "  No script of this scene could release it.\n");
    json_array_foreach (releasers, index, row) {
        bool dead = json_object_get(row, "dead");
        if (json_object_get(row, "writer"))
            text_printf(text, "  The engine could release it, in %s", json_get_text(row, "writer"));
        else
            text_printf(text, "  `%s` at %s %s", json_get_text(row, "instruction"),
                        json_get_text(row, "location"), dead ? "never runs" : "would release it");
        text_printf(text, "%s %s.\n", dead ? ":" : ", but", json_get_text(row, "obstacle"));
    }
}

static void show_flag(const json_t *row, Text *text)
{
    const json_t *write = json_object_get(row, "write");
    if (write) {
        text_printf(text, "  That became %lld at step %lld, by ", (long long)json_get_number(write, "new"),
                    (long long)json_get_number(write, "step"));
        show_site(write, text);
        text_add_char(text, '\n');
    }
    show_releasers(json_object_get(row, "releasers"), text);
}

static void show_loop(const json_t *wait, Text *text)
{
    size_t index = 0;
    const json_t *exit = NULL;
    if (json_is_true(json_object_get(wait, "endless")))
        text_add(text, "  It is in a loop that has no way out.\n");
    json_array_foreach (json_object_get(wait, "exits"), index, exit) {
        text_printf(text, "  %s until %s, by `%s` at %s.\n", index ? "Or" : "It goes round a loop",
                    json_get_text(exit, "until"), json_get_text(exit, "instruction"),
                    json_get_text(exit, "location"));
        show_flag(exit, text);
    }
}

void show_waits(const json_t *data, Text *text)
{
    size_t index = 0;
    const json_t *wait = NULL;
    json_array_foreach (json_object_get(data, "waits"), index, wait) {
        show_site(wait, text);
        text_printf(text, "\n  It waits for %s.\n", json_get_text(wait, "waits_for"));
        show_flag(wait, text);
        show_loop(wait, text);
    }
}
