/* Where the emulator stops. A stop may cost several frames, so the game stops at every call of its dispatcher
 * only while something needs that.
 *
 * A breakpoint is a read watchpoint on the instruction's first byte, which the game reads just before it
 * calls the dispatcher. Other code may read that byte too, so such a stop only makes us *close in*: the
 * watchpoints give way to a breakpoint on the dispatcher, whose next call says what really runs. A new scene
 * does the same. */
#include "base/clock.h"
#include "live/emulator.h"

enum { SMALL_READ = 1024 };

/* The probe's waits, in milliseconds; and more frames than the game counts between two of its traps. */
enum { PROBE_SLICE = 50, PROBE_WAIT = 250, PROBE_FRAMES = 8 };

static bool find_address(const Machine *mirror, Location at, uint32_t *address)
{
    if (!program_record(mirror->program, at) ||
        !mirror->type->record_address(mirror, at.scene, at.record, address))
        return false;
    *address += (uint32_t)at.pc;
    return true;
}

/* During a battle or a menu the list stands, since the game may come back to the same scripts. */
static void list_awaited(const Debugger *debugger)
{
    Emulator *emulator = emulator_of(debugger);
    AddressList *awaited = &emulator->game.awaited;
    if (emulator->live->absence(emulator->mirror)) return;
    awaited->count = 0;
    uint32_t address = 0;
    array_each (point, &debugger->points.all)
        if (point->enabled && point->event == EVENT_ARRIVE &&
            find_address(emulator->mirror, point->at, &address))
            array_push(awaited, address);
    if (debugger->goal.kind == GOAL_UNTIL && find_address(emulator->mirror, debugger->goal.until, &address))
        array_push(awaited, address);
}

bool traps_await(const Emulator *emulator, const Dispatch *call)
{
    uint32_t address = 0;
    return find_address(emulator->mirror, call->site.at, &address) &&
           addresses_have(&emulator->game.awaited, address);
}

static bool needs_every_return(const Debugger *debugger)
{
    uint32_t events = EVENT_BIT(EVENT_EXECUTE) | EVENT_BIT(EVENT_CROSS) | EVENT_BIT(EVENT_FINISH);
    return debugger->machine->observer.wanted & events || debugger->goal.kind == GOAL_UNIT ||
           watches_need_tracking(emulator_of(debugger));
}

bool traps_follow(const Debugger *debugger, const Dispatch *call)
{
    return call->nests || emulator_of(debugger)->calls.count > 1 || needs_every_return(debugger);
}

void traps_expect(Emulator *emulator, bool whole_state)
{
    RangeList *expected = &emulator->server.expected;
    expected->count = 0;
    array_each (range, &emulator->usual)
        if (whole_state || range->size <= SMALL_READ) array_push(expected, *range);
    watches_add_ranges(emulator, expected);
    if (emulator->words.count) array_push(expected, (Range){emulator->live->dispatcher, 2 * WORD_SIZE});
}

void traps_set(Debugger *debugger)
{
    Emulator *emulator = emulator_of(debugger);
    const Live *live = emulator->live;
    GoalKind goal = debugger->goal.kind;
    bool awaits = machine_wants(debugger->machine, EVENT_ARRIVE);
    emulator->tracking =
        goal == GOAL_STEP || needs_every_return(debugger) || (awaits && emulator->closing_in);
    emulator->missed_some |= !emulator->tracking;
    list_awaited(debugger);

    SCOPED AddressList breaks = {0}, writes = {0}, reads = {0};
    array_each (call, &emulator->calls)
        array_push(&breaks, call->return_address);
    array_each (word, &emulator->words)
        array_push(&writes, word->address);
    if (machine_wants(debugger->machine, EVENT_TICK)) array_push(&breaks, live->game_loop);
    if (emulator->tracking) {
        array_push(&breaks, live->dispatcher);
    } else if (awaits) {
        array_push(&writes, live->scene_pointer);
        array_push_all(&reads, &emulator->game.awaited);
    }
    gdb_set_traps(&emulator->server, TRAP_WRITE, &writes);
    gdb_set_traps(&emulator->server, TRAP_READ, &reads);
    gdb_set_traps(&emulator->server, TRAP_BREAK, &breaks);
    traps_expect(emulator, goal == GOAL_STEP || goal == GOAL_UNIT);
}

static uint32_t count_frames(Emulator *emulator)
{
    uint8_t counter[WORD_SIZE] = {0};
    gdb_read(&emulator->server, emulator->live->frame_counter, counter, sizeof counter);
    return load_le(counter, sizeof counter);
}

/* Silence alone may only mean a busy computer, so the proof is that the game has gone on. */
bool traps_probe(Emulator *emulator, const Progress *progress, Error *error)
{
    GdbServer *server = &emulator->server;
    if (!server->dialect->deafness) return true;
    uint32_t sure[] = {emulator->live->game_loop, server->processor->interrupt};
    gdb_set_traps(server, TRAP_BREAK, &(AddressList){.items = sure, .count = COUNT(sure)});

    bool fired = false;
    for (int64_t deadline = milliseconds_now() + server->link.timeout; !fired && !emulator->is_deaf;) {
        uint32_t before = count_frames(emulator);
        for (int waited = 0; !fired && waited < PROBE_WAIT; waited += PROBE_SLICE) {
            if (!progress_report(progress, "trying a breakpoint", 0, 1, error)) return false;
            fired = gdb_advance(server, PROBE_SLICE) && server->halt == HALT_TRAP;
        }
        if (!fired && !gdb_pause(server)) return false;
        emulator->is_deaf =
            !fired && (count_frames(emulator) - before > PROBE_FRAMES || milliseconds_now() >= deadline);
    }
    gdb_set_traps(server, TRAP_BREAK, &(AddressList){0});
    return true;
}
