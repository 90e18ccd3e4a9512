/* Following Legend of Legaia in an emulator. The game's dispatcher takes a script's base, the pc and the
 * running context, and returns the next pc, which its caller then stores in the context. */
#include "games/legaia/formats/map.h"
#include "games/legaia/isa/code_map.h"
#include "games/legaia/ops/ops.h"
#include "games/legaia/progress/mips.h"
#include "games/legaia/progress/resume.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/dispatch.h"
#include "games/legaia/turn/runner.h"

#define FROM_TO(first, end)                                                                                  \
    {                                                                                                        \
        first, (end) - (first)                                                                               \
    }

/* The counts and the start of the record table, which tell one scene's file from another's. */
enum { MAN_HEAD_SIZE = 0x100 };

/* Few and wide, since an emulator may serve only one read in each of its frames. */
static const Range state[] = {
    {RAM_SCENE_REQUESTED, SCENE_NAME_LENGTH},
    FROM_TO(RAM_ARRIVAL_X, RAM_COMPASS),
    FROM_TO(RAM_MENU, RAM_BAG + 2 * BAG_SLOTS),
    FROM_TO(RAM_VARS, RAM_CAMERA_SHOT + 4 * CAMERA_SLOTS),
    FROM_TO(CODE_CALL_FLAG_SET, CODE_CALL_FLAG_CLEAR + 4),
    FROM_TO(RAM_BOX, RAM_BOX_TEXT + 4),
    {SCRATCHPAD_START, SCRATCHPAD_SIZE},
    {0},
};

static Program *new_program(const char *title)
{
    return &field_program_new(title, REGION_US)->base;
}

static bool recognises(const Machine *mirror, Error *error)
{
    return resume_check((Bytes){mirror->bytes, RAM_SIZE}, error);
}

static Bytes resident_man(const Field *f)
{
    return ram_bytes(f, peek32(f, RAM_MAN));
}

static bool is_running(const Machine *mirror, const Program *program)
{
    array_each (scene, &program->scenes) {
        const Man *man = &field_scene(program, (*scene)->index)->man;
        if (man->total &&
            bytes_match(resident_man(as_const_field(mirror)), 0, man->bytes.data, man->sections_start))
            return true;
    }
    return program->has_archive;
}

static const char *absence(const Machine *mirror)
{
    const char *elsewhere = resume_absence(as_const_field(mirror));
    return elsewhere || machine_scene(mirror) != NOWHERE ? elsewhere : "between scenes";
}

/* Following the scene. */

/* A pointer of the game's may hold anything. */
static void fetch_at(const Field *f, Fetcher *game, uint32_t pointer, uint32_t size)
{
    Bytes there = bytes_slice(ram_bytes(f, pointer), 0, size);
    if (there.size)
        game->fetch(game->data, (Range){RAM_START + ram_offset(pointer, 1), (uint32_t)there.size});
}

static uint64_t scene_fingerprint(const Field *f)
{
    Bytes head = bytes_slice(resident_man(f), 0, MAN_HEAD_SIZE);
    size_t records = 0;
    for (size_t partition = 0; partition < MAN_PARTITIONS; partition++)
        records += bytes_le(head, MAN_COUNTS + 2 * partition, 2);
    return bytes_hash(bytes_slice(head, MAN_COUNTS, MAN_TABLE - MAN_COUNTS + 3 * records),
                      (uint64_t)peek16(f, RAM_MODE) << 32 | peek32(f, RAM_MAN));
}

static bool scene_is_stale(const Field *f, Fetcher *game)
{
    uint64_t before = game->fingerprint;
    game->fetch(game->data, (Range)FROM_TO(RAM_MODE, RAM_MAN + 4));
    fetch_at(f, game, peek32(f, RAM_MAN), MAN_HEAD_SIZE);
    game->fingerprint = scene_fingerprint(f);
    return game->fingerprint != before || f->host->world.scene == NOWHERE;
}

static void fetch_state(const Field *f, Fetcher *game)
{
    for (const Range *range = state; range->size; range++)
        game->fetch(game->data, *range);
    fetch_at(f, game, scene_block(f), SCENE_BLOCK_SIZE);
}

static void take_new_scene(Field *f, Fetcher *game)
{
    fetch_at(f, game, peek32(f, RAM_MAN), MAN_SIZE_LIMIT);
    fetch_at(f, game, peek32(f, RAM_MAP), MAP_SIZE);
    fetch_at(f, game, peek32(f, RAM_PRESCRIPT), PRESCRIPT_SIZE_LIMIT);
    resume_locate(f);
}

/* The scene stays the same one even if its bytes were patched, so that its breakpoints go on working. */
static void keep_scene(Field *f, const Fetcher *game, bool tracked)
{
    Host *host = f->host;
    int scene = host->world.scene;
    uint32_t seen[COUNT(host->stalled_at)];
    memcpy(seen, host->stalled_at, sizeof seen);
    resume_locate(f);
    host->world.scene = scene;
    for (size_t i = 0; i < COUNT(seen); i++)
        if (tracked || addresses_have(&game->awaited, seen[i]) ||
            addresses_have(&game->awaited, host->stalled_at[i]))
            host->stalled_at[i] = seen[i];
}

static void refresh(Machine *mirror, Fetcher *game, bool tracked)
{
    Field *f = as_field(mirror);
    bool stale = scene_is_stale(f, game);
    fetch_state(f, game);
    bool loading = !resume_absence(f) && peek16(f, RAM_MODE) != MODE_FIELD;
    if (!stale) {
        keep_scene(f, game, tracked);
    } else if (loading) { /* the file may be half written; it is whole once a script runs */
        f->host->world.scene = NOWHERE;
        f->host->phase = PHASE_NO_SCENE;
    } else {
        take_new_scene(f, game);
    }
}

/* Following the dispatcher. */

static uint32_t address_of(const Field *f, const Dispatch *dispatch)
{
    return peek32(f, dispatch->context_address + NODE_SCRIPT) + (uint32_t)dispatch->site.at.pc;
}

static Op op_of(const Field *f, const Dispatch *dispatch)
{
    Op op;
    op_decode(f, SET_FIELD, ram_bytes(f, address_of(f, dispatch)), &op);
    return op;
}

/* After a stretch that we did not see, who has stalled is an inference, which this keeps within reason. */
static bool can_stall(const Op *op)
{
    FormFlow flow = op->form->flow;
    return op->prefixed || flow == FLOW_WAIT || flow == FLOW_PARK || flow == FLOW_INVALID ||
           ((flow == FLOW_JUMP || flow == FLOW_BRANCH) && op->advance[OUTCOME_JUMP] == 0);
}

static bool enter(Machine *mirror, Fetcher *game, const Registers registers, Dispatch *dispatch)
{
    Field *f = as_field(mirror);
    if (scene_is_stale(f, game)) {
        fetch_state(f, game);
        take_new_scene(f, game);
        memset(f->host->stalled_at, 0, sizeof f->host->stalled_at);
    }
    if (resume_absence(f)) return false;

    Node node = registers[REG_A2];
    fetch_at(f, game, node, NODE_SIZE);
    *dispatch =
        (Dispatch){DISPATCH_DUE, node_site(f, node, BY_SCRIPT), node, registers[REG_RA], registers[REG_SP]};
    dispatch->site.at.pc = (int16_t)registers[REG_A1];
    Op op = op_of(f, dispatch);
    uint32_t *stalled_at = &f->host->stalled_at[node_slot(node)];
    dispatch->retries = *stalled_at == address_of(f, dispatch) && can_stall(&op);
    dispatch->nests = op.execute == op_respawn || op.execute == op_actor_spawn;
    if (!dispatch->retries) *stalled_at = 0;
    return true;
}

static void leave(Machine *mirror, Fetcher *game, const uint32_t *registers, Dispatch *dispatch)
{
    Field *f = as_field(mirror);
    if (!registers) fetch_at(f, game, dispatch->context_address, NODE_SIZE);
    Op op = op_of(f, dispatch);
    dispatch->next_pc =
        registers ? (int16_t)registers[REG_V0] : peek_s16(f, dispatch->context_address + NODE_PC);
    int32_t advance = dispatch->next_pc - dispatch->site.at.pc;
    bool stalled = advance == 0;
    bool crossed = op.prefix >= 0 && op.prefix != dispatch->site.context && !stalled;
    dispatch->target = crossed ? op.prefix : NO_CONTEXT;
    dispatch->ends_turn = op.form->flow == FLOW_YIELD && (!op.prefixed || stalled);
    dispatch->restarts = dispatch->site.context == ID_SYSTEM;
    f->host->stalled_at[node_slot(dispatch->context_address)] = stalled ? address_of(f, dispatch) : 0;
}

static bool calls(const Field *f, uint32_t address, uint32_t routine)
{
    enum { JAL = 3 << 26, TARGET_MASK = (1 << 26) - 1 };
    return peek32(f, address) == (JAL | (routine >> 2 & TARGET_MASK));
}

/* The game's flag instructions call two small routines, with their own address in s0. */
static bool can_blame(const Machine *mirror, Place place)
{
    const Field *f = as_const_field(mirror);
    return place.offset - ram_offset(RAM_STORY_FLAGS, 1) < STORY_FLAG_COUNT / 8 &&
           calls(f, CODE_CALL_FLAG_SET, CODE_FLAG_SET) && calls(f, CODE_CALL_FLAG_CLEAR, CODE_FLAG_CLEAR);
}

static bool is_in_dispatcher(uint32_t address)
{
    return address >= CODE_DISPATCHER && address <= CODE_DISPATCHER_EXIT;
}

static bool blame(const Machine *mirror, const Registers registers, Dispatch *dispatch)
{
    const Field *f = as_const_field(mirror);
    if (absence(mirror) || !(is_in_dispatcher(registers[REG_PC]) || is_in_dispatcher(registers[REG_RA])))
        return false;
    NodeList contexts = nodes_list_contexts(f);
    array_each (node, &contexts) {
        if (node_due_address(f, *node) != registers[REG_S0]) continue;
        *dispatch = (Dispatch){DISPATCH_RUNNING, node_site(f, *node, BY_SCRIPT), *node, CODE_DISPATCHER_EXIT};
        return true;
    }
    return false;
}

static void stand(Machine *mirror, const Dispatch *dispatches, size_t count)
{
    Field *f = as_field(mirror);
    f->host->depth = 0;
    if (f->host->phase == PHASE_NO_SCENE) return;
    f->host->phase = PHASE_BETWEEN_TICKS;
    if (count) schedule_after(f, dispatches->context_address);
    for (size_t depth = 0; depth < MIN(count, NESTING_LIMIT); depth++) {
        const Dispatch *call = &dispatches[depth];
        bool returned = call->stage == DISPATCH_RETURNED;
        int32_t pc = returned ? call->next_pc : call->site.at.pc;
        uint32_t offset = ram_offset(call->context_address + NODE_PC, 2);
        if (offset != RAM_NOWHERE) store_le(mirror->bytes + offset, 2, (uint32_t)pc); /* as its caller will */

        slice_push(f, depth ? SLICE_NESTED : SLICE_RUNNER, call->context_address);
        Slice *slice = &f->host->slices[depth];
        slice->resume_pc = pc + op_of(f, call).advance[OUTCOME_NEXT];
        if (returned && pc == call->site.at.pc) slice->result = SLICE_STALLED;
        if (returned && call->ends_turn) slice->result = SLICE_ENDED;
    }
}

/* The runner itself deals with text, and with the control, choice or yield that follows a page. */
static bool dispatches(const Machine *mirror, Location location)
{
    if (program_record(mirror->program, location)->isa->in_background) return false;
    Code code = machine_code(mirror, location.scene, location.record);
    Bytes bytes = code_bytes(&code, location.pc, SIZE_MAX);
    SCOPED InstructionList reached = flow_reach(&code, NULL, 0);
    int index = flow_index_at(&reached, location.pc - 1);
    const Instruction *before = index == NOWHERE ? NULL : &reached.items[index];
    bool follows_page = before && before->next_mode && before->falls_through && !before->ends_turn &&
                        instruction_end(before) == location.pc;
    return !follows_page && !starts_text((uint8_t)bytes_le(bytes, 0, 1));
}

static void take_over(Machine *copy, Text *notes)
{
    if (copy->unknown_size) {
        resume_without_scratchpad(as_field(copy));
        text_add(notes,
                 "It lacks the scratchpad, so a run says what it takes dt and the global flags to be.\n");
    }
    resume_restart(as_field(copy), notes);
}

const Live field_live = {
    .ram = {RAM_START, RAM_SIZE},
    .processor = &mips_processor,
    .extra_name = "the scratchpad",
    .extra = {SCRATCHPAD_START, SCRATCHPAD_SIZE},
    .state = state,
    .dispatcher = CODE_DISPATCHER,
    .game_loop = CODE_GAME_LOOP,
    .scene_pointer = RAM_MAN,
    .frame_counter = RAM_PLAY_TIME,
    .new_program = new_program,
    .recognises = recognises,
    .is_running = is_running,
    .absence = absence,
    .refresh = refresh,
    .enter = enter,
    .leave = leave,
    .can_blame = can_blame,
    .blame = blame,
    .stand = stand,
    .dispatches = dispatches,
    .take_over = take_over,
};
