/* The live target: attaching, what it refuses, and leaving. */
#include "live/emulator.h"

#define TRY_FORK "; `fork` gives a machine in which it works"

bool emulator_check(Emulator *emulator, Error *error)
{
    if (!emulator->server.link.broken) return true;
    gdb_close(&emulator->server);
    return fail(error,
                "%s. This machine keeps the last state seen: `fork` runs it, and `attach` connects again",
                emulator->server.link.error.message);
}

#define DEAFNESS "%s does not stop at breakpoints or watches with its present settings; %s, and attach again"

static bool can_trap(const Emulator *emulator, Error *error)
{
    const Dialect *dialect = emulator->server.dialect;
    return !emulator->is_deaf || fail(error, DEAFNESS, dialect->name, dialect->deafness);
}

static bool admits_location(const Debugger *debugger, Location location, Error *error)
{
    return emulator_of(debugger)->live->dispatches(debugger->machine, location) ||
           fail(error, "the live game cannot stop there, since text, what ends a page, effects and idle "
                       "motion bypass its dispatcher" TRY_FORK);
}

static bool admits_watch(const Debugger *debugger, const Point *point, Error *error)
{
    const Variable *variable = point->span.variable;
    uint32_t size =
        !variable_is_bank(variable) ? point->span.count * MAX(variable->size, variable->stride) : 0;
    if (size > WATCHED_WORDS_LIMIT * WORD_SIZE)
        return fail(error, "a live watch may cover %d bytes" TRY_FORK, WATCHED_WORDS_LIMIT * WORD_SIZE);
    Place place;
    uint32_t address = 0;
    bool comes_later = !span_place(debugger->machine, &point->span, 0, &place, error) && point->span.owner;
    return comes_later ||
           (span_place(debugger->machine, &point->span, 0, &place, error) &&
            mirror_address(emulator_of(debugger), place.offset, &address)) ||
           fail(error, "that is not in the memory that the emulator serves" TRY_FORK);
}

static bool admits(const Debugger *debugger, const Point *point, Error *error)
{
    if (!can_trap(emulator_of(debugger), error)) return false;
    switch (point->event) {
    case EVENT_ARRIVE: return admits_location(debugger, point->at, error);
    case EVENT_WRITE: return admits_watch(debugger, point, error);
    case EVENT_EXECUTE:
    case EVENT_CROSS: return true;
    case EVENT_READ: return fail(error, "an emulator cannot tell which bits are read" TRY_FORK);
    default: return fail(error, "in a live game only `catch cross` and `catch op` can be seen" TRY_FORK);
    }
}

static bool begin(Debugger *debugger, Error *error)
{
    bool runs_freely = debugger->goal.kind == GOAL_CONTINUE && !debugger->points.wanted;
    if (!runs_freely && !can_trap(emulator_of(debugger), error)) return false;
    if (debugger->goal.kind == GOAL_UNTIL && !admits_location(debugger, debugger->goal.until, error))
        return false;
    emulator_begin(debugger);
    return emulator_check(emulator_of(debugger), error);
}

/* A failure here shows at the next command. */
static void end(Debugger *debugger)
{
    Emulator *emulator = emulator_of(debugger);
    emulator_halt(debugger);
    mirror_refresh(emulator);
    if (!emulator->server.dialect->slow) mirror_fetch_ram(emulator, NULL, IGNORED);
    emulator_check(emulator, IGNORED);
    points_relocate(&debugger->points);
    debugger->machine->clock.moment++; /* the game has moved, even if no script has */
}

static bool act(Debugger *debugger, const Act *act, bool *branched, Error *error)
{
    Emulator *emulator = emulator_of(debugger);
    bool ok = false;
    if (act->kind == ACT_VERB) {
        error_set(error, "`%s` acts on the host stub, and a live game has its own engine and player" TRY_FORK,
                  act->verb->name);
    } else {
        emulator_take_stock(emulator);
        ok = mirror_write(emulator, act, error);
        ok &= emulator_check(emulator, error);
    }
    debugger->machine->clock.moment += ok;
    return ok;
}

static void emulator_free(Emulator *emulator)
{
    gdb_close(&emulator->server);
    array_free(&emulator->calls);
    array_free(&emulator->words);
    array_free(&emulator->usual);
    array_free(&emulator->current);
    array_free(&emulator->game.awaited);
    free(emulator);
}

static void close_target(Debugger *debugger)
{
    debugger->machine->supplier = (Supplier){0};
    emulator_free(emulator_of(debugger));
}

static const Target live_target = {
    .admits = admits, .begin = begin, .end = end, .run = emulator_run, .act = act, .close = close_target};

bool debugger_is_live(const Debugger *debugger)
{
    return debugger->target == &live_target;
}

const char *live_connection(const Debugger *debugger)
{
    const Link *link = debugger_is_live(debugger) ? &emulator_of(debugger)->server.link : NULL;
    return link && !link->broken ? link->name : NULL;
}

/* Nothing is written to the emulator until the game is known to be the right one. */
static bool load_mirror(Emulator *emulator, const Attachment *attachment, const Progress *progress,
                        Error *error)
{
    const Live *live = emulator->live;
    if (!gdb_open(&emulator->server, emulator->live->processor, attachment->name, attachment->timeout) ||
        !mirror_fetch_ram(emulator, progress, error))
        return false;
    if (!live->recognises(emulator->mirror, error)) return fail_at(error, "%s", attachment->name);

    Program *open = attachment->program;
    if (open && open->game == attachment->game && live->is_running(emulator->mirror, open)) {
        Machine *sharing = open->game->machines->create(open, false);
        machine_copy_state(sharing, emulator->mirror);
        machine_free(emulator->mirror);
        emulator->mirror = sharing;
    }
    mirror_probe_extra(emulator);
    if (!traps_probe(emulator, progress, error)) return false;
    emulator->missed_some = true;
    emulator_take_stock(emulator);
    emulator->mirror->clock = (Clock){0};
    return !emulator->server.link.broken;
}

static void describe(const Emulator *emulator, Text *notes)
{
    const Machine *mirror = emulator->mirror;
    const char *absence = emulator->live->absence(mirror);
    text_printf(notes, "Attached to %s at %s. ", emulator->server.dialect->name, emulator->server.link.name);
    if (absence)
        text_printf(notes, "The game is %s, so no script is running; `continue` lets it go on.", absence);
    else
        text_printf(notes, "The game is paused in %s; `continue` lets it go on.",
                    program_scene(mirror->program, machine_scene(mirror))->name);
    if (mirror->unknown_size)
        text_printf(notes, "\nThis emulator does not serve %s, so what it holds is unknown.",
                    emulator->live->extra_name);
    if (emulator->is_deaf)
        text_printf(notes, "\n" DEAFNESS ". Until then you can look, `set`, `continue` and `fork`.",
                    emulator->server.dialect->name, emulator->server.dialect->deafness);
}

Debugger *live_attach(const Attachment *attachment, const Progress *progress, Text *notes, Error *error)
{
    Emulator *emulator = allocate(1, sizeof *emulator);
    emulator->live = attachment->game->live;
    emulator->arrived_early.record = NOWHERE;
    emulator->game = (Fetcher){mirror_fetch, emulator};
    Program *program = emulator->live->new_program(attachment->name);
    emulator->mirror = attachment->game->machines->create(program, false);
    program_release(program);
    if (load_mirror(emulator, attachment, progress, error)) {
        emulator->mirror->supplier = (Supplier){mirror_supply, emulator};
        describe(emulator, notes);
        return debugger_new_mirror(emulator->mirror, &live_target, emulator);
    }
    if (emulator->server.link.broken) *error = emulator->server.link.error;
    machine_free(emulator->mirror);
    emulator_free(emulator);
    return NULL;
}

bool live_refresh(Debugger *debugger, const Progress *progress, Error *error)
{
    Emulator *emulator = emulator_of(debugger);
    emulator_take_stock(emulator);
    bool ok = mirror_fetch_ram(emulator, progress, error);
    points_relocate(&debugger->points);
    debugger->machine->clock.moment += ok;
    return ok;
}

Machine *live_fork(Debugger *debugger, const Progress *progress, Text *notes, Error *error)
{
    Emulator *emulator = emulator_of(debugger);
    if (live_connection(debugger) && !live_refresh(debugger, progress, error)) return NULL;
    Machine *copy = machine_clone(debugger->machine);
    const char *absence = emulator->live->absence(copy);
    if (absence)
        text_printf(notes, "The game is %s, so the copy has its flags and variables but no script to run.\n",
                    absence);
    emulator->live->take_over(copy, notes);
    return copy;
}
