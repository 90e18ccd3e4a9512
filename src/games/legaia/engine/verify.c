/* Compares the stub with the game's code as that runs. A copy of the machine goes over to the stub at each
 * instruction and at each tick, and does the same piece of work. */
#include "games/legaia/engine/parts.h"
#include "games/legaia/turn/runner.h"

/* Far more than a tick has. */
enum { TICK_UNITS_LIMIT = 1 << 18 };

enum { CFLAGS_OF_DRAWING = CFLAG_UNSEEN | CFLAG_OWNS_MODEL | CFLAG_OFF_FLOOR | CFLAG_HAS_MODEL };
enum { GFLAGS_OF_BATTLE_GROUND = 3 << 20 };

struct Verifier {
    Field *f;
    Verdict *verdict;
    uint64_t count;
    Outcomes instruction, tick;
    int instruction_depth; /* of the slice of the one that is being compared, or 0 */
    bool has_tick, has_box, is_guess;
    uint32_t box, choice; /* as the game's text box has left them in this tick */
};

static Outcomes outcomes_new(const Machine *machine)
{
    return (Outcomes){machine_clone(machine), machine_clone(machine), machine};
}

Verifier *verifier_begin(Machine *machine, uint64_t count, Verdict *verdict)
{
    Verifier *verifier = allocate(1, sizeof *verifier);
    *verifier = (Verifier){as_field(machine), verdict, count, outcomes_new(machine), outcomes_new(machine)};
    return engine_tools(verifier->f)->verifier = verifier;
}

void verifier_end(Verifier *verifier)
{
    verifier->f->tools->verifier = NULL;
    machine_free(verifier->instruction.before);
    machine_free(verifier->instruction.ours);
    machine_free(verifier->tick.before);
    machine_free(verifier->tick.ours);
    free(verifier);
}

static Field *copy_to_stub(Outcomes *outcomes, bool is_tick)
{
    const Machine *theirs = outcomes->theirs;
    machine_copy_state(outcomes->before, theirs);
    machine_copy_state(outcomes->ours, theirs);
    outcomes->difference =
        (Disagreement){theirs->site, theirs->clock.step, .frame = theirs->clock.frame, is_tick};
    Field *ours = as_field(outcomes->ours);
    ours->host->engine.runs = false;
    return ours;
}

/* What the stub does not model. */

/* Has the stub's copy agree with the game on these bits. */
static void excuse(const Outcomes *outcomes, uint32_t address, uint32_t size, uint32_t mask)
{
    write_bits(as_field(outcomes->ours), address, size, mask,
               peek(as_const_field(outcomes->theirs), address, size));
}

static void excuse_node(const Outcomes *outcomes, Node node)
{
    excuse(outcomes, node + NODE_FLAGS, 4, CFLAGS_OF_DRAWING);
    excuse(outcomes, node + NODE_DRAW_MODE, 2, UINT16_MAX);

    /* A cutscene has no body, and the game leaves it the height of its node's last user. */
    if (peek_s16(as_const_field(outcomes->theirs), node + NODE_CLIP) < 0)
        excuse(outcomes, node + NODE_Y, 2, UINT16_MAX);
}

static void compare(Outcomes *outcomes)
{
    const Field *theirs = as_const_field(outcomes->theirs);
    NodeList contexts = nodes_list_contexts(theirs);
    array_each (node, &contexts)
        excuse_node(outcomes, *node);
    excuse_node(outcomes, player(theirs));

    /* In these fields the game keeps the tile of the last roll for a random battle, and its own counts. */
    excuse(outcomes, player(theirs) + NODE_HEIGHT, 2, UINT16_MAX);
    excuse(outcomes, player(theirs) + NODE_PC, 2, UINT16_MAX);
    excuse(outcomes, node_with_tick(theirs, TICK_SYSTEM) + NODE_HEIGHT, 2, UINT16_MAX);
    excuse(outcomes, RAM_GLOBAL_FLAGS, 4, GFLAGS_OF_BATTLE_GROUND);

    /* What a shot leaves out comes from the camera. */
    for (uint32_t slot = RAM_CAMERA_SHOT; slot < RAM_CAMERA_SHOT + 4 * CAMERA_SLOTS; slot += 4)
        if (peek16(as_field(outcomes->ours), slot) == peek16(as_field(outcomes->before), slot))
            excuse(outcomes, slot, 2, UINT16_MAX);
    outcomes_compare_named(outcomes);
}

static void judge(Verifier *verifier, const Outcomes *outcomes, Agreement *score, bool is_guess)
{
    if (!outcomes->difference.mismatch_count)
        score->agreed++;
    else if (is_guess)
        score->skipped++;
    else
        verdict_add(verifier->verdict, outcomes);
}

/* Instructions. */

static void begin_instruction(Verifier *verifier)
{
    /* One that is still open has started another script. */
    verifier->verdict->instructions.skipped += verifier->instruction_depth != 0;
    Field *ours = copy_to_stub(&verifier->instruction, false);
    ours->machine.clock.step -= !verifier->f->retrying;
    machine_run(&ours->machine, ours->machine.clock.moment + 1);
    verifier->instruction_depth = verifier->f->host->depth;
}

static void end_instruction(Verifier *verifier, int32_t next_pc)
{
    Outcomes *outcomes = &verifier->instruction;
    Field *f = verifier->f, *ours = as_field(outcomes->ours);
    if (verifier->instruction_depth != f->host->depth) return;
    verifier->instruction_depth = 0;

    /* The dispatcher's caller is about to store it. */
    uint32_t offset = ram_offset(slice_top(f)->node + NODE_PC, 2);
    if (offset == RAM_NOWHERE) return;
    uint32_t pc = load_le(f->machine.bytes + offset, 2);
    store_le(f->machine.bytes + offset, 2, (uint32_t)next_pc);
    compare(outcomes);
    store_le(f->machine.bytes + offset, 2, pc);

    /* The stub stops at an instruction that will bring the game down later. */
    judge(verifier, outcomes, &verifier->verdict->instructions,
          ours->host->depth != f->host->depth || ours->machine.stop.reason == STOP_FAULT);
}

/* Ticks. */

static void note_box(Verifier *verifier)
{
    if (verifier->has_box) return;
    verifier->has_box = true;
    verifier->box = peek32(verifier->f, RAM_BOX);
    verifier->choice = peek16(verifier->f, scene_block(verifier->f) + SCENE_CHOICE);
}

/* The stub's camera is only near the game's, its floor has no waves, and it shows a page at once. So it is
 * told who is out of view, how high the floor is, and what the box did. */
static void run_stub_tick(Verifier *verifier, Field *ours)
{
    Machine *machine = &ours->machine;
    ours->host->knows_view = true;
    player_tick(ours);
    list_each (node, ours, RAM_ACTOR_LIST)
        excuse(&verifier->tick, node + NODE_FLAGS, 4, CFLAG_UNSEEN);
    for (uint32_t tier = 0; tier < MAN_HEIGHT_COUNT && node_with_tick(verifier->f, TICK_FLOOR_WAVE); tier++)
        excuse(&verifier->tick, RAM_FLOOR_HEIGHTS + 2 * tier, 2, UINT16_MAX);
    write32(ours, RAM_BOX, verifier->box);
    write16(ours, scene_block(ours) + SCENE_CHOICE, verifier->choice);
    schedule_after_box(ours);
    machine->stop.reason = STOP_NONE;
    for (int i = 0; i < TICK_UNITS_LIMIT && ours->host->phase != PHASE_TICK_END && !machine->stop.reason; i++)
        machine_run(machine, machine->clock.moment + 1);
}

static void end_tick(Verifier *verifier)
{
    Outcomes *outcomes = &verifier->tick;
    Field *ours = as_field(outcomes->ours);
    note_box(verifier);
    run_stub_tick(verifier, ours);
    compare(outcomes);
    judge(verifier, outcomes, &verifier->verdict->ticks, ours->machine.stop.reason);
}

void verifier_hear(Field *f, Occasion occasion)
{
    Verifier *verifier = f->tools->verifier;
    if (!verifier) return;
    switch (occasion) {
    case TICK_BEGINS:
        copy_to_stub(&verifier->tick, true);
        verifier->has_tick = true;
        verifier->has_box = false;
        break;
    case TURN_BEGINS: note_box(verifier); break;
    case INSTRUCTION_BEGINS: begin_instruction(verifier); break;
    case INSTRUCTION_ENDS:
        end_instruction(verifier, (int16_t)r3000_register(&engine_of(f)->cpu, REG_V0));
        break;
    case TICK_ENDS:
        if (verifier->has_tick) end_tick(verifier);
    }
    if (agreement_total(verifier->verdict->instructions) >= verifier->count) machine_halt(&f->machine);
}
