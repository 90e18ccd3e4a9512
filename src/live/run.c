/* Running the game, and telling the debugger what it does. Between its stops, a look now and then refreshes
 * the mirror. */
#include "base/clock.h"
#include "live/emulator.h"

/* In milliseconds. On a slow link, looks are spaced out so that they take a small share of the time. */
enum { RUN_SLICE = 20, LOOK_INTERVAL = 100, LOOK_SPACING = 8 };

/* A counted run gives up after this many timeouts in which the game did nothing that counts. */
enum { IDLE_TIMEOUTS = 2 };

static Dispatch *innermost(const Emulator *emulator)
{
    return emulator->calls.count ? array_last(&emulator->calls) : NULL;
}

static bool is_mid_instruction(const Emulator *emulator)
{
    return emulator->calls.count && innermost(emulator)->stage == DISPATCH_RUNNING;
}

/* A condition may look at anything, so it needs a fresh mirror. */
static void announce(Debugger *debugger, EventKind kind, Site site, int target)
{
    if (!machine_wants(debugger->machine, kind)) return;
    array_each (point, &debugger->points.all)
        if (point->enabled && point->condition && point->event == kind &&
            (kind != EVENT_ARRIVE || location_equal(point->at, site.at)))
            mirror_refresh(emulator_of(debugger));
    debugger->machine->site = site;
    machine_notify(debugger->machine, kind, target);
}

static Site nobody(const Machine *machine)
{
    return site_of_nobody(BY_HOST, machine_scene(machine));
}

/* Going. */

static void begin_dispatch(Debugger *debugger, Dispatch *call)
{
    Emulator *emulator = emulator_of(debugger);
    Machine *machine = debugger->machine;
    if (emulator->inspect) emulator->inspect(emulator->inspect_data, call);
    call->stage = DISPATCH_RUNNING;
    emulator->followed_is_engaged |= call->site.context == debugger->followed;
    if (call->retries) return;
    machine->clock.step++;
    emulator->last_progress = milliseconds_now();
    machine_mark_run(machine, machine_marks(machine, call->site.at), call->site.at.pc);
    announce(debugger, EVENT_EXECUTE, call->site, NO_CONTEXT);
}

static void depart(Debugger *debugger)
{
    Emulator *emulator = emulator_of(debugger);
    Dispatch *call = innermost(emulator);
    if (call && call->stage == DISPATCH_DUE) {
        begin_dispatch(debugger, call);
        if (!traps_follow(debugger, call))
            emulator->unfollowed = emulator->calls.items[--emulator->calls.count];
    } else if (call && call->stage == DISPATCH_RETURNED) {
        emulator->calls.count--;
    }
    traps_set(debugger);
    if (!emulator->tracking) {
        emulator->arrived_early = nobody(debugger->machine).at;
        emulator->unfollowed = (Dispatch){0};
    }
    mirror_outdate(emulator);
}

/* Stopping. */

/* How a call ended shows in its context, once the game is surely past it. */
static void settle_unfollowed(Emulator *emulator)
{
    const GdbServer *server = &emulator->server;
    bool is_past = server->halt == HALT_ASKED || server->halt == HALT_USER ||
                   gdb_pc(server) == emulator->live->dispatcher ||
                   gdb_pc(server) == emulator->live->game_loop;
    if (emulator->unfollowed.stage != DISPATCH_RUNNING || !is_past) return;
    emulator->live->leave(emulator->mirror, &emulator->game, NULL, &emulator->unfollowed);
    emulator->unfollowed = (Dispatch){0};
    emulator->mirror->clock.moment++;
}

static bool enter_dispatch(Emulator *emulator)
{
    Dispatch call;
    if (gdb_pc(&emulator->server) != emulator->live->dispatcher ||
        !emulator->live->enter(emulator->mirror, &emulator->game, emulator->server.registers, &call))
        return false;

    /* A call no deeper on the stack is not inside the last one, which a loaded state cut short. */
    while (emulator->calls.count && innermost(emulator)->stack && innermost(emulator)->stack <= call.stack)
        emulator->calls.count--;
    array_push(&emulator->calls, call);
    mirror_stand(emulator);
    return !emulator->server.link.broken;
}

static void arrive(Debugger *debugger, Site site)
{
    Machine *machine = debugger->machine;
    if (machine_marks(machine, site.at).flags[site.at.pc] & MARK_BREAK ||
        machine->clock.step >= machine->step_alarm)
        announce(debugger, EVENT_ARRIVE, site, NO_CONTEXT);
}

/* A run that stops as one instruction returns stands at the next, a moment before the game gets there. */
static void arrive_early(Debugger *debugger)
{
    Site next;
    if (!machine_next_site(debugger->machine, &next)) return;
    arrive(debugger, next);
    emulator_of(debugger)->arrived_early = next.at;
}

static void arrive_at_dispatch(Debugger *debugger, const Dispatch *call)
{
    Emulator *emulator = emulator_of(debugger);
    if (!call->retries && !location_equal(call->site.at, emulator->arrived_early))
        arrive(debugger, call->site);
    emulator->arrived_early = nobody(debugger->machine).at;
}

static bool has_returned(const Emulator *emulator)
{
    const Dispatch *call = innermost(emulator);
    const uint32_t *registers = emulator->server.registers;
    return call && registers[emulator->live->processor->pc] == call->return_address &&
           (!call->stack || registers[emulator->live->processor->sp] == call->stack);
}

static void finish_turn(Debugger *debugger, Site site, bool restarts)
{
    if (site.context == debugger->followed) emulator_of(debugger)->followed_is_engaged = false;
    announce(debugger, EVENT_FINISH, site, restarts);
}

static void end_dispatch(Debugger *debugger, Dispatch *call)
{
    Emulator *emulator = emulator_of(debugger);
    emulator->live->leave(debugger->machine, &emulator->game, emulator->server.registers, call);
    call->stage = DISPATCH_RETURNED;
    debugger->machine->clock.moment++;
    if (debugger->goal.kind == GOAL_UNIT) emulator->last_progress = milliseconds_now();
    mirror_stand(emulator);
    if (emulator->inspect) emulator->inspect(emulator->inspect_data, call);
    if (call->target != NO_CONTEXT) announce(debugger, EVENT_CROSS, call->site, call->target);
    if (call->ends_turn) finish_turn(debugger, call->site, call->restarts);
    bool last_unit = debugger->goal.kind == GOAL_UNIT &&
                     debugger->machine->clock.moment - debugger->began.moment >= debugger->goal.count;
    if (debugger->machine->halted || last_unit) arrive_early(debugger);
}

static bool is_under_way(const Context *context)
{
    return context->at.record != NOWHERE && context->state != CONTEXT_IDLE;
}

static bool is_engaged(const Debugger *debugger, int id)
{
    Context context;
    return machine_context(debugger->machine, id, &context) && is_under_way(&context);
}

/* A free run may last for many scenes, so the selection moves to a script that is under way. */
static void follow_the_action(Debugger *debugger)
{
    if (debugger->goal.kind != GOAL_CONTINUE || is_engaged(debugger, debugger->context)) return;
    SCOPED ContextList contexts = machine_contexts(debugger->machine);
    array_each (context, &contexts) {
        if (!is_under_way(context)) continue;
        debugger->context = context->id;
        break;
    }
}

static void look(Debugger *debugger)
{
    Emulator *emulator = emulator_of(debugger);
    int64_t start = milliseconds_now();
    mirror_refresh(emulator);
    points_relocate(&debugger->points);
    watches_arm(emulator, &debugger->points);
    follow_the_action(debugger);

    /* A turn that ends with a page of text ends outside the dispatcher. */
    if (emulator->followed_is_engaged && !is_engaged(debugger, debugger->followed)) {
        Site site = {BY_SCRIPT, debugger->followed, nobody(debugger->machine).at};
        finish_turn(debugger, site, false);
    }
    int64_t now = milliseconds_now();
    emulator->next_look = now + MAX(LOOK_INTERVAL, LOOK_SPACING * (now - start));
}

static void examine(Debugger *debugger)
{
    Emulator *emulator = emulator_of(debugger);
    Machine *machine = debugger->machine;
    emulator->closing_in = true;
    watches_report(emulator);
    settle_unfollowed(emulator);
    if (has_returned(emulator)) {
        end_dispatch(debugger, innermost(emulator));
    } else if (enter_dispatch(emulator)) {
        emulator->closing_in = traps_await(emulator, innermost(emulator));
        arrive_at_dispatch(debugger, innermost(emulator));
    } else if (gdb_pc(&emulator->server) == emulator->live->game_loop && machine_wants(machine, EVENT_TICK)) {
        emulator->last_progress = milliseconds_now();
        announce(debugger, EVENT_TICK, nobody(machine), NO_CONTEXT);
    } else if (emulator->server.halt == HALT_USER && !machine->halted && machine->stop.reason == STOP_NONE) {
        machine->site = nobody(machine);
        machine_stop(machine, STOP_INTERRUPT, "the game was paused in the emulator");
    }
    if (milliseconds_now() >= emulator->next_look) look(debugger);
}

static bool is_counted(Goal goal)
{
    return goal.kind == GOAL_STEP || goal.kind == GOAL_UNIT || goal.kind == GOAL_TICK;
}

/* The game is left alone unless a screen shows it, a context is followed, or a counted run seems futile. */
static bool look_is_due(const Debugger *debugger)
{
    const Emulator *emulator = emulator_of(debugger);
    int64_t now = milliseconds_now();
    return now >= emulator->next_look &&
           (debugger->is_shown ||
            debugger->machine->observer.wanted & (EVENT_BIT(EVENT_LAYOUT) | EVENT_BIT(EVENT_FINISH)) ||
            (is_counted(debugger->goal) && now - emulator->last_progress > emulator->server.link.timeout));
}

/* The replies of one frame agree with each other, so the game need not pause. */
static void look_in_passing(Debugger *debugger)
{
    Emulator *emulator = emulator_of(debugger);
    gdb_forget(&emulator->server);
    traps_expect(emulator, true);
    gdb_fetch_ahead(&emulator->server, &emulator->server.expected);
    watches_report(emulator);
    look(debugger);
    traps_set(debugger);
    mirror_outdate(emulator);
}

static void advance(Debugger *debugger)
{
    GdbServer *server = &emulator_of(debugger)->server;
    if (!server->running) depart(debugger);
    bool stopped = gdb_advance(server, RUN_SLICE);
    if (!stopped && !look_is_due(debugger)) return;
    if (!stopped && server->dialect->by_frame)
        look_in_passing(debugger);
    else if (stopped || gdb_pause(server))
        examine(debugger);
}

/* Runs that would otherwise wait in silence for ever. */
static void give_up_if_futile(Debugger *debugger)
{
    Emulator *emulator = emulator_of(debugger);
    Machine *machine = debugger->machine;
    const GdbServer *server = &emulator->server;
    const char *absence = emulator->live->absence(machine);
    int64_t now = milliseconds_now(), patience = (int64_t)IDLE_TIMEOUTS * server->link.timeout;
    GoalKind goal = debugger->goal.kind;

    machine->site = nobody(machine);
    if (is_counted(debugger->goal) && now - emulator->last_progress > patience) {
        machine_stop(machine, STOP_IDLE, "%s in %g s; the game %s%s",
                     goal == GOAL_TICK ? "no tick has ended" : "no script has moved", (double)patience / 1000,
                     absence ? "is " : "may be waiting for the player", absence ? absence : "");
        emulator->last_progress = now;
    }
}

void emulator_take_stock(Emulator *emulator)
{
    Registers before;
    memcpy(before, emulator->server.registers, sizeof before);
    traps_expect(emulator, true);
    if (!gdb_pause(&emulator->server)) return;
    if (memcmp(before, emulator->server.registers, sizeof before) != 0) {
        emulator->calls.count = emulator->game.awaited.count = 0;
        emulator->unfollowed = (Dispatch){0};
        emulator->missed_some = true;
    }
    mirror_outdate(emulator);
    mirror_refresh(emulator);
    if (!emulator->calls.count) enter_dispatch(emulator);
}

void emulator_begin(Debugger *debugger)
{
    Emulator *emulator = emulator_of(debugger);
    emulator_take_stock(emulator);
    emulator->followed_is_engaged = is_engaged(debugger, debugger->followed);
    debugger->machine->halted = false;
    look(debugger);
    emulator->closing_in = true; /* the game may have read an awaited byte already */
    emulator->last_progress = milliseconds_now();
}

/* Lets the instruction that is under way return, so that every stop is between two of them. */
static void complete_instruction(Debugger *debugger)
{
    Emulator *emulator = emulator_of(debugger);
    int64_t deadline = milliseconds_now() + emulator->server.link.timeout;
    while (is_mid_instruction(emulator) && !emulator->server.link.broken && milliseconds_now() < deadline)
        advance(debugger);
}

bool emulator_run(Debugger *debugger, uint64_t budget)
{
    Emulator *emulator = emulator_of(debugger);
    Machine *machine = debugger->machine;
    uint64_t began = machine->clock.moment;
    for (int64_t until = milliseconds_now() + RUN_SLICE;
         !machine->halted && machine->stop.reason == STOP_NONE && !emulator->server.link.broken &&
         machine->clock.moment - began < budget && milliseconds_now() < until;)
        advance(debugger);
    if (machine->halted) complete_instruction(debugger);
    if (!machine->halted && machine->stop.reason == STOP_NONE) give_up_if_futile(debugger);

    Error error;
    if (!emulator_check(emulator, &error)) {
        machine->site = nobody(machine);
        machine_stop(machine, STOP_FAULT, "%s", error.message);
    }
    return !machine->halted && machine->stop.reason == STOP_NONE;
}

void emulator_halt(Debugger *debugger)
{
    Emulator *emulator = emulator_of(debugger);
    GdbServer *server = &emulator->server;
    machine_halt(debugger->machine);
    if (server->running && gdb_pause(server)) examine(debugger);
    complete_instruction(debugger);
    if (server->running && gdb_pause(server)) examine(debugger);
    debugger->machine->stop.reason = STOP_NONE; /* the run has its reason already */
}
