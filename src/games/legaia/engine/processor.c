/* Runs the game's machine code from one hook to the next, and keeps it within its budget. */
#include "games/legaia/engine/parts.h"
#include "games/legaia/playstation/bus.h"
#include "games/legaia/turn/ambient.h"

/* The console would take eight frames over this many instructions. A tick has about 15,000. */
enum { TICK_BUDGET = 4000000 };

/* In a stop, beside the number of a hook. */
enum { FIRST_STAND_IN = 0x40, AWAITED_RETURN = 0x80 };

#define GAME_GP 0x8007B318U
#define GAME_STACK 0x801FFF00U
#define WAY_OUT 0x800000F0U /* where a routine that scenedbg has called returns to */

struct EngineTools *engine_tools(Field *f)
{
    if (f->tools) return f->tools;
    f->tools = allocate(1, sizeof *f->tools);
    for (uint8_t i = 0; script_hooks[i].run; i++)
        f->tools->stops[r3000_stop_index(script_hooks[i].address)] = 1 + i;
    for (uint8_t i = 0; stand_in_hooks[i].run; i++)
        f->tools->stops[r3000_stop_index(stand_in_hooks[i].address)] = FIRST_STAND_IN + i;
    return f->tools;
}

void engine_free(Field *f)
{
    if (f->tools) prediction_free(&f->tools->prediction);
    free(f->tools);
}

Activation *routine_top(const Field *f)
{
    EngineState *engine = engine_of(f);
    return engine->depth ? &engine->routines[engine->depth - 1] : NULL;
}

Site engine_site(const Field *f)
{
    const Slice *slice = slice_top(f);
    if (f->tools && f->tools->instruction) return *f->tools->instruction;
    if (slice) return slice_is_script(slice) ? node_site(f, slice->node, BY_SCRIPT) : ambient_site(f, slice);

    const Activation *routine = routine_top(f);
    Site site = !routine || !routine->node      ? site_of_nobody(BY_NATIVE, f->host->world.scene)
                : routine->kind == ROUTINE_WALK ? node_motion_site(f, routine->node)
                                                : node_upkeep_site(f, routine->node);
    site.agent = BY_NATIVE;
    site.native_address = engine_of(f)->cpu.pc;
    return site;
}

bool processor_follow(Field *f, Activation routine)
{
    EngineState *engine = engine_of(f);
    if (engine->depth == ROUTINES_LIMIT || f->host->depth >= SLICE_DEPTH_LIMIT) {
        engine_leave(f, "the game's scripts start one another without end");
        return false;
    }
    routine.return_address = r3000_register(&engine->cpu, REG_RA);
    routine.stack = r3000_register(&engine->cpu, REG_SP);
    engine->routines[engine->depth++] = routine;
    return true;
}

void processor_spend(Field *f, uint32_t work)
{
    engine_of(f)->spent += work;
    engine_of(f)->owed += work;
}

static void pass_budget(Field *f)
{
    Site site = f->machine.site = engine_site(f);
    SCOPED Text where = {0};
    if (program_record(f->machine.program, site.at)) {
        text_add(&where, ", for ");
        program_add_location(f->machine.program, &where, site.at, site.at.scene);
    }
    engine_leave(
        f,
        "a tick has passed its budget of %d instructions, in the code at 0x%08x%s; that code loops for "
        "ever, or waits for hardware",
        TICK_BUDGET, engine_of(f)->cpu.pc, text_string(&where));
}

/* Deals with whatever waits at the pc. A stand-in returns, and so brings the processor to another place. */
static void arrive(Field *f)
{
    EngineState *engine = engine_of(f);
    const R3000 *cpu = &engine->cpu;
    while (engine->runs && engine->spent < TICK_BUDGET) {
        const Activation *routine = routine_top(f);
        if (routine && routine->return_address == cpu->pc && routine->stack == r3000_register(cpu, REG_SP)) {
            routine_returned(f, engine->routines[--engine->depth]);
            continue;
        }
        uint32_t pc = cpu->pc, number = f->tools->stops[r3000_stop_index(pc)];
        if (!number || !bus_is_ram(pc)) return;
        f->machine.site = engine_site(f);
        (number < FIRST_STAND_IN ? script_hooks[number - 1] : stand_in_hooks[number - FIRST_STAND_IN]).run(f);
        if (cpu->pc == pc && r3000_register(cpu, REG_RA) != pc) return;
        processor_spend(f, 1);
    }
    if (engine->runs) pass_budget(f);
}

static void crash(Field *f, R3000Result result)
{
    static const char *const causes[] = {
        [R3000_BREAK] = "breaks off, as it does on a division by zero",
        [R3000_OVERFLOW] = "overflows a signed sum",
        [R3000_ILLEGAL] = "is no instruction",
        [R3000_UNALIGNED] = "uses an address that is not aligned",
        [R3000_NO_MEMORY] = "uses an address that has no memory",
        [R3000_NO_CODE] = "is not in RAM",
    };
    EngineState *engine = engine_of(f);
    char what[120];
    FORMAT(what, "the game's code at 0x%08x %s", engine->cpu.pc, causes[result]);
    f->machine.site.agent = BY_NATIVE;
    f->machine.site.native_address = engine->cpu.pc;
    if (engine->is_leaving) {
        engine_leave(f, "%s", what);
        return;
    }
    machine_stop(&f->machine, STOP_FAULT, "%s; `set engine stub` goes on under the stub", what);
}

/* The instruction at the pc, which a run would not take. */
static R3000Result step_with_care(Field *f, R3000Result refusal)
{
    R3000 *cpu = &engine_of(f)->cpu;
    f->machine.site = engine_site(f);
    if (refusal == R3000_WATCHED) return r3000_step(cpu, &f->machine, access_meant(f));
    if (refusal != R3000_SYSCALL) return refusal;
    r3000_jump(cpu, cpu->next_pc); /* the game's only turn interrupts off and on */
    cpu->r[REG_V0] = 1;
    return R3000_RAN;
}

bool processor_advance(Field *f, uint64_t limit, bool is_timed)
{
    EngineState *engine = engine_of(f);
    uint8_t *stops = engine_tools(f)->stops,
            *awaited = &stops[r3000_stop_index(routine_top(f)->return_address)];
    uint32_t count = (uint32_t)MIN(limit, TICK_BUDGET - MIN(engine->spent, TICK_BUDGET - 1));
    *awaited |= AWAITED_RETURN;
    R3000Result result = r3000_run(&engine->cpu, &f->machine, stops, &count);
    *awaited &= (uint8_t)~AWAITED_RETURN;
    if (count == 0 && (result = step_with_care(f, result)) != R3000_RAN) {
        crash(f, result);
        f->machine.clock.moment += is_timed && !engine->runs;
        return false;
    }

    /* A hook is part of the unit that leads to it. */
    count = MAX(count, 1);
    engine->spent += count;
    engine->owed = is_timed ? engine->owed - MIN(engine->owed, count) : engine->owed + count;
    if (is_timed) f->machine.clock.moment += count - 1;
    arrive(f);
    f->machine.clock.moment += is_timed;
    return engine->runs;
}

void processor_start(Field *f, uint32_t routine, Arguments arguments)
{
    EngineState *engine = engine_of(f);
    R3000 *cpu = &engine->cpu;
    r3000_jump(cpu, routine);
    memcpy(&cpu->r[REG_A0], arguments.values, sizeof arguments.values);
    cpu->r[REG_GP] = GAME_GP;
    cpu->r[REG_SP] = GAME_STACK;
    cpu->r[REG_RA] = WAY_OUT;
    cpu->calls = 0;
    engine->is_due = false;
    engine->depth = f->host->depth = 0;
    processor_follow(f, (Activation){ROUTINE_CALLED});
}

uint32_t processor_call(Field *f, uint32_t routine, Arguments arguments)
{
    EngineState *engine = engine_of(f);
    if (!engine->runs) return 0;
    bool was_leaving = engine->is_leaving;
    engine->is_leaving = true; /* a run cannot stop in here, so a crash hands over */
    processor_start(f, routine, arguments);
    while (engine->depth && processor_advance(f, UINT64_MAX, false))
        continue;
    engine->is_leaving = was_leaving;
    engine->is_due = false;
    f->host->depth = 0;
    return engine->runs ? r3000_register(&engine->cpu, REG_V0) : 0;
}
