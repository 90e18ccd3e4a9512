#include "live/verify.h"

#include "expr/location.h"
#include "live/emulator.h"

enum { FETCH_BLOCK = 256 };

typedef struct {
    Emulator *emulator;
    Machine *before, *ours;
    Verdict *verdict;

    /* Of the instruction that the VM has run and the game is running. */
    size_t depth; /* of its call, or 0 if there is none to compare */
    PlaceList reads, writes;
    bool guessed;
} LockStep;

static void observe(void *data, const Event *event)
{
    LockStep *step = data;
    if (event->kind == EVENT_CALL) step->guessed |= event->call->assumption != NULL;
    if (event->kind == EVENT_READ) array_push(&step->reads, event->place);
    if (event->kind == EVENT_WRITE) array_push(&step->writes, event->place);
}

static size_t script_depth(const Machine *machine)
{
    SCOPED SiteList frames = {0};
    machine->type->backtrace(machine, &frames);
    return frames.count;
}

static void run_ours(LockStep *step)
{
    Machine *ours = step->ours;
    SCOPED Text ignored = {0};
    machine_copy_state(ours, step->emulator->mirror);
    step->emulator->live->take_over(ours, &ignored);
    step->reads.count = step->writes.count = 0;
    step->guessed = false;
    ours->observer =
        (Observer){observe, step, EVENT_BIT(EVENT_READ) | EVENT_BIT(EVENT_WRITE) | EVENT_BIT(EVENT_CALL)};
    machine_run(ours, ours->clock.moment + 1);
    ours->observer = (Observer){0};
}

/* Fetches those of the places that a refresh does not. True if there were any. */
static bool fetch_outliers(Emulator *emulator, const PlaceList *places)
{
    uint32_t fetched = 0, address = 0;
    array_each (place, places) {
        if (!mirror_address(emulator, place->offset, &address) || mirror_is_state(emulator, address))
            continue;
        Range block = {address - address % FETCH_BLOCK,
                       MAX(FETCH_BLOCK, address % FETCH_BLOCK + place->size)};
        if (block.address != fetched || block.size > FETCH_BLOCK) mirror_fetch(emulator, block);
        fetched = block.address;
    }
    mirror_stand(emulator);
    return fetched;
}

static void predict(LockStep *step)
{
    Emulator *emulator = step->emulator;
    mirror_refresh(emulator);
    run_ours(step);
    bool was_stale = fetch_outliers(emulator, &step->reads);
    if (fetch_outliers(emulator, &step->writes) || was_stale) run_ours(step);
    machine_copy_state(step->before, emulator->mirror);
    step->depth = script_depth(step->ours) == emulator->calls.count ? emulator->calls.count : 0;
}

/* Everything that has a name, and whatever else the VM wrote. The engine's own memory is left out. */
static void compare_state(LockStep *step, Outcomes *outcomes)
{
    outcomes_compare_named(outcomes);
    uint32_t address = 0;
    array_each (place, &step->writes) {
        Span span = {&memory_variables[place->size - 1], .count = 1};
        uint32_t differing = load_le(step->ours->bytes + place->offset, place->size) ^
                             load_le(outcomes->theirs->bytes + place->offset, place->size);
        if (!(differing & place->mask) || !mirror_address(step->emulator, place->offset, &address)) continue;
        span.first = address;
        outcomes_compare_place(outcomes, span,
                               (Place){place->offset, place->size, mask_of_size(place->size)});
    }
}

static void record(LockStep *step, const Outcomes *outcomes)
{
    Disagreement *added = verdict_add(step->verdict, outcomes);
    if (!added) return;
    Text instruction = {0};
    location_add_instruction(step->before, added->site.at, &instruction);
    added->instruction = text_take(&instruction);
}

static void judge(LockStep *step, const Dispatch *dispatch)
{
    Emulator *emulator = step->emulator;
    bool comparable = step->depth == emulator->calls.count;
    step->depth = 0;
    Outcomes outcomes = {
        step->before, step->ours, emulator->mirror, {dispatch->site, emulator->mirror->clock.step}};
    mirror_refresh(emulator);
    fetch_outliers(emulator, &step->writes);
    if (emulator->server.link.broken) return;
    if (comparable) compare_state(step, &outcomes);

    if (!comparable || (outcomes.difference.mismatch_count && step->guessed))
        step->verdict->instructions.skipped++;
    else if (outcomes.difference.mismatch_count)
        record(step, &outcomes);
    else
        step->verdict->instructions.agreed++;
}

static void inspect(void *step, const Dispatch *dispatch)
{
    if (dispatch->stage == DISPATCH_DUE)
        predict(step);
    else
        judge(step, dispatch);
}

bool live_verify(Debugger *debugger, uint64_t count, const Progress *progress, Verdict *verdict, Error *error)
{
    Emulator *emulator = emulator_of(debugger);
    const Machine *mirror = debugger->machine;
    if (mirror->unknown_size)
        return fail(error, "instructions use %s, which this emulator does not serve; a newer build does",
                    emulator->live->extra_name);
    if (!debugger_start(debugger, (Goal){GOAL_UNIT, count}, error)) return false;

    LockStep step = {emulator, machine_clone(mirror), machine_clone(mirror), verdict};
    memset(step.ours->read_traps, UINT8_MAX, mirror->size);
    memset(step.ours->write_traps, UINT8_MAX, mirror->size);
    emulator->inspect = inspect;
    emulator->inspect_data = &step;
    while (debugger_resume(debugger, RUN_BUDGET))
        if (!progress_report(progress, "verifying", mirror->clock.moment - debugger->began.moment, count,
                             IGNORED))
            debugger_interrupt(debugger);
    emulator->inspect = NULL;
    emulator->inspect_data = NULL;

    machine_free(step.before);
    machine_free(step.ours);
    array_free(&step.reads);
    array_free(&step.writes);
    return true;
}
