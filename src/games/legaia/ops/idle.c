/* Idle motion: how people walk about when no script moves them. A row of it has variants, and in each tick
 * the first whose flag is set runs. Its walks count ticks, not frames. */
#include "games/legaia/formats/idle_rows.h"
#include "games/legaia/ops/ops.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/ambient.h"
#include "games/legaia/turn/dispatch.h"

enum { STANDING, MOVING, WANDER_STAGE, CLIP_ROW_SIZE = 4, CLIP_ROWS = 0x8C, UNSET = 0x8C, NOBODY = 0xFF };
enum { PAUSES_FOR_SCRIPTS = 1, SELECTOR_MASK = 0xFFF, DIRECTION_SHIFT = 12, PAST_STAGE = 0x3F81 };
enum { PROBE_AHEAD = 64, PROBE_ASIDE = 32, PERSON_REACH = 40, PROP_REACH = 80 };

/* Null for an id that has no row. */
static uint32_t clip_row(const Field *f, Node actor)
{
    return node_id(f, actor) < CLIP_ROWS ? RAM_IDLE_CLIPS + CLIP_ROW_SIZE * (uint32_t)node_id(f, actor) : 0;
}

static bool has_clips(const Field *f, Node actor)
{
    return clip_row(f, actor) && peek8(f, clip_row(f, actor) + STANDING) != UNSET;
}

static void unset_clips(Field *f, uint32_t row)
{
    write32(f, row, UNSET << 8 | UNSET);
}

static void request_clip(Field *f, Node actor, int32_t clip)
{
    write16(f, actor + NODE_IDLE_CLIP, clip);
    if (peek_s16(f, actor + NODE_CLIP) != clip) write16(f, actor + NODE_CLIP, clip);
}

static void show(Field *f, Node actor, uint32_t which)
{
    if (has_clips(f, actor)) request_clip(f, actor, (int32_t)peek8(f, clip_row(f, actor) + which));
}

void idle_stand_all(Field *f)
{
    list_each (node, f, RAM_ACTOR_LIST)
        if (peek32(f, node + NODE_FLAGS) & CFLAG_PERSON && peek32(f, node + NODE_IDLE_MOTION))
            show(f, node, STANDING);
}

void idle_note_bump(Field *f, Node actor)
{
    if (has_clips(f, actor)) write8(f, RAM_BUMPED, node_id(f, actor));
}

void idle_bind(Field *f)
{
    for (uint32_t id = 0; id < CLIP_ROWS; id++)
        unset_clips(f, RAM_IDLE_CLIPS + CLIP_ROW_SIZE * id);
    const Man *man = loaded_man(f);
    IdleRow row;
    for (Bytes rows = man->sections[MAN_IDLE_SECTION]; idle_row_take(&rows, &row);) {
        for (size_t i = 0; i < row.actors.size; i += 2) {
            Node actor = node_resolve(f, row.actors.data[i]);
            write32(f, actor + NODE_IDLE_MOTION,
                    f->host->world.code_address + (row.variants.data - man->bytes.data));
            write8(f, actor + NODE_IDLE_MODE, row.actors.data[i + 1]);
        }
    }
}

bool idle_is_paused(const Field *f, Node actor)
{
    return peek8(f, actor + NODE_IDLE_MODE) & PAUSES_FOR_SCRIPTS &&
           (peek32(f, player(f) + NODE_FLAGS) & CFLAG_LOCKED ||
            peek32(f, actor + NODE_FLAGS) & (CFLAG_ENGAGED | CFLAG_BUSY) ||
            (peek_s16(f, actor + NODE_X) >= PAST_STAGE && peek_s16(f, actor + NODE_Z) >= PAST_STAGE));
}

/* The address of the variant that applies now. */
static uint32_t choose_variant(Field *f, const Slice *slice)
{
    enum { VARIANTS_LIMIT = 256 };
    uint32_t variant = peek32(f, slice->node + NODE_IDLE_MOTION);
    f->machine.site = ambient_site(f, slice);
    for (int i = 0; i < VARIANTS_LIMIT && peek16(f, variant) != LAST_VARIANT; i++) {
        f->machine.site.at.pc = (int16_t)(variant - slice->base);
        if (flag_test(f, (int32_t)peek16(f, variant))) break;
        variant += (uint32_t)peek_s16(f, variant + 2);
    }
    return variant;
}

bool idle_begin(Field *f, Node actor)
{
    if (!peek32(f, actor + NODE_IDLE_MOTION) || node_is_dead(f, actor) ||
        peek16(f, scene_block(f) + SCENE_LOADING) || idle_is_paused(f, actor))
        return false;
    Slice *slice = &f->host->slices[f->host->depth++];
    *slice = idle_slice(f, actor);

    uint32_t variant = choose_variant(f, slice), selector = peek16(f, variant) & SELECTOR_MASK;
    slice->resume_pc = (int16_t)(variant + VARIANT_HEADER_SIZE - slice->base);
    if (selector == (peek16(f, actor + NODE_IDLE_VARIANT) & SELECTOR_MASK)) return true;
    write16(f, actor + NODE_IDLE_VARIANT, selector);
    unset_clips(f, clip_row(f, actor));
    ambient_go_to(f, slice->resume_pc);
    return true;
}

static Outcome op_idle_restart(Field *f, const Op *op, Node c)
{
    return ambient_go_to(f, slice_top(f)->resume_pc);
}

static Outcome op_idle_clip(Field *f, const Op *op, Node c)
{
    if (has_clips(f, c)) return OUTCOME_NEXT;
    if (op->form->does.address) put_cflags(f, c, op->form->does.address, op->form->does.value);
    request_clip(f, c, op->args[0]);
    return OUTCOME_NEXT;
}

static Outcome op_idle_clips(Field *f, const Op *op, Node c)
{
    write8(f, clip_row(f, c) + STANDING, op->args[0]);
    write8(f, clip_row(f, c) + MOVING, op->args[1]);
    return OUTCOME_NEXT;
}

static int32_t cursor(const Field *f, Node c)
{
    return (int32_t)peek8(f, c + NODE_IDLE_CURSOR);
}

static Outcome stand(Field *f, Node c, Outcome outcome)
{
    show(f, c, STANDING);
    return outcome;
}

/* Only the player stops a walker. `aside` widens the probe that is ahead of it to three. */
static bool is_blocked(const Field *f, Node c, int32_t direction, int32_t aside)
{
    uint32_t flags = peek32(f, c + NODE_FLAGS);
    int32_t reach = flags & (CFLAG_PERSON | CFLAG_PARTY_BANK) ? PERSON_REACH
                    : flags & CFLAG_EXAMINED                  ? PROP_REACH
                                                              : 0;
    int32_t dx = peek_s16(f, c + NODE_X) + PROBE_AHEAD * compass_x(direction) -
                 peek_s16(f, player(f) + NODE_X),
            dz = peek_s16(f, c + NODE_Z) + PROBE_AHEAD * compass_z(direction) -
                 peek_s16(f, player(f) + NODE_Z);
    return reach && !(flags & CFLAG_NO_CONTACT) && !node_is_out_of_view(f, c) &&
           abs(dx) < reach + (compass_x(direction) ? 0 : aside) &&
           abs(dz) < reach + (compass_z(direction) ? 0 : aside);
}

/* Takes one step of a walk of `ticks`, and says whether that was the last. */
static bool take_step(Field *f, Node c, int32_t direction, int32_t pace, int32_t ticks)
{
    walk_by(f, c, direction, 32 >> pace);
    write8(f, c + NODE_IDLE_CURSOR, cursor(f, c) + 1);
    return cursor(f, c) >= ticks;
}

static Outcome op_idle_walk(Field *f, const Op *op, Node c)
{
    int32_t direction = op->args[0] >> 4 & 7, pace = op->args[0] & 15;
    show(f, c, MOVING);
    if (op->form->does.address) write16(f, c + NODE_HEADING, (int64_t)direction * COMPASS_STEP);
    if (is_blocked(f, c, direction, 0)) return stand(f, c, OUTCOME_STAY);
    int32_t ticks = (op->args[1] & 0x3F) * (op->form->does.value << pace);
    return take_step(f, c, direction, pace, ticks) ? stand(f, c, OUTCOME_YIELD) : OUTCOME_STAY;
}

static int32_t signed_arc(const Field *f, Node c, int32_t goal, bool down)
{
    int32_t arc = goal - peek_s16(f, c + NODE_HEADING);
    return down ? -(-arc & (FULL_TURN - 1)) : arc & (FULL_TURN - 1);
}

static Outcome op_idle_turn(Field *f, const Op *op, Node c)
{
    int32_t goal = (op->args[0] & 7) * COMPASS_STEP, left = (op->args[1] & 0x7F) - cursor(f, c);
    show(f, c, MOVING);
    if (left == 0) {
        write16(f, c + NODE_HEADING, goal);
        return stand(f, c, OUTCOME_NEXT);
    }
    write8(f, c + NODE_IDLE_CURSOR, cursor(f, c) + 1);
    increase16(f, c + NODE_HEADING, signed_arc(f, c, goal, op->args[0] & 0x80) / left);
    return OUTCOME_STAY;
}

static Outcome op_idle_turn_slowly(Field *f, const Op *op, Node c)
{
    int32_t goal = (op->args[0] & 7) * COMPASS_STEP, frames = op->args[1],
            elapsed = (int32_t)peek8(f, c + NODE_IDLE_CURSOR_HIGH) << 8 | cursor(f, c);
    if (elapsed == 0) {
        uint32_t from = (uint32_t)peek_s16(f, c + NODE_HEADING);
        bool down = op->args[0] & 0x80;
        if (down ? from < (uint32_t)goal : from > (uint32_t)goal)
            increase16(f, c + NODE_HEADING, down ? FULL_TURN : -FULL_TURN);
        ramp_start(f, (Ramp){c, c + NODE_HEADING, RAMP_HALF, peek_s16(f, c + NODE_HEADING), goal, frames});
    }
    bool over = elapsed >= frames;
    elapsed = over ? 0 : elapsed + frames_per_tick(f);
    write8(f, c + NODE_IDLE_CURSOR, elapsed);
    write8(f, c + NODE_IDLE_CURSOR_HIGH, elapsed >> 8);
    return over ? OUTCOME_NEXT : OUTCOME_STAY;
}

static Outcome op_idle_wait(Field *f, const Op *op, Node c)
{
    if (read8(f, RAM_BUMPED) == (uint32_t)node_id(f, c)) {
        write8(f, RAM_BUMPED, NOBODY);
        return OUTCOME_YIELD;
    }
    write8(f, c + NODE_IDLE_CURSOR, cursor(f, c) + frames_per_tick(f));
    return cursor(f, c) >= op->args[0] ? OUTCOME_YIELD : OUTCOME_STAY;
}

/* The top bits of a box's four bytes are the pace. */
static int32_t pace_of(const Op *op)
{
    int32_t pace = 0;
    for (size_t i = 0; i < 4; i++)
        pace = pace << 1 | op->args[i] >> 7;
    return pace;
}

static int32_t heading_for(const Field *f, Node c)
{
    return (int32_t)(peek16(f, c + NODE_IDLE_VARIANT) >> DIRECTION_SHIFT & 3) * 2;
}

/* Whether `distance` in a direction stays within the edge of `box` that lies ahead. */
static bool stays_inside(const Field *f, Node c, const int32_t *box, int32_t direction, int32_t distance)
{
    bool along_z = compass_z(direction);
    int32_t sign = compass_x(direction) + compass_z(direction), edge = box[along_z + (sign > 0 ? 2 : 0)];
    return sign * (peek_s16(f, c + (along_z ? NODE_Z : NODE_X)) + sign * distance - edge) <= 0;
}

/* False if `distance` in the direction that is drawn would leave the box. */
static bool draw_direction(Field *f, Node c, const int32_t *box, int32_t distance)
{
    int32_t direction = ambient_random(f, c) & 6;
    if (!stays_inside(f, c, box, direction, distance)) return false;
    write_bits(f, c + NODE_IDLE_VARIANT, 2, 3 << DIRECTION_SHIFT,
               (uint32_t)direction << (DIRECTION_SHIFT - 1));
    return true;
}

static Outcome op_idle_roam(Field *f, const Op *op, Node c)
{
    int32_t pace = pace_of(op), box[4];
    for (uint32_t i = 0; i < COUNT(box); i++) {
        int32_t tile = op->args[i] + (int32_t)peek8(f, c + NODE_TILE_X + i % 2) + (i >= 2);
        box[i] = (tile & OFF_STAGE) * TILE_SIZE;
    }
    if (cursor(f, c) == 0 && !draw_direction(f, c, box, TILE_SIZE)) return OUTCOME_YIELD;

    int32_t direction = heading_for(f, c);
    show(f, c, MOVING);
    write16(f, c + NODE_HEADING, (int64_t)direction * COMPASS_STEP);
    if (is_blocked(f, c, direction, PROBE_ASIDE)) return stand(f, c, OUTCOME_STAY);
    return take_step(f, c, direction, pace, 4 << pace) ? stand(f, c, OUTCOME_YIELD) : OUTCOME_STAY;
}

/* Whether it then faces that way. */
static bool turn_toward(Field *f, Node c, int32_t direction, int32_t step)
{
    int32_t up = signed_arc(f, c, direction * COMPASS_STEP, false),
            arc = up > FULL_TURN / 2 ? up - FULL_TURN : up;
    write16(f, c + NODE_HEADING, (peek_s16(f, c + NODE_HEADING) + CLAMP(arc, -step, step)) & (FULL_TURN - 1));
    return abs(arc) <= step;
}

typedef enum { WANDER_DRAWS, WANDER_TURNS, WANDER_SETS_OFF, WANDER_WALKS } WanderStage;

static Outcome wander_on(Field *f, Node c, uint32_t stage, int32_t pace)
{
    enum { RESTS_BELOW = 8 };
    int32_t direction = heading_for(f, c);
    if (peek8(f, stage) == WANDER_SETS_OFF) write8(f, c + NODE_IDLE_CURSOR, 0);
    write16(f, c + NODE_HEADING, (int64_t)direction * COMPASS_STEP);
    bool is_stopped = is_blocked(f, c, direction, PROBE_ASIDE);
    show(f, c, is_stopped ? STANDING : MOVING);
    bool goes_on = !is_stopped && !take_step(f, c, direction, pace, 2 << pace);
    write8(f, stage, goes_on ? WANDER_WALKS : WANDER_DRAWS);
    bool rests = !goes_on && !is_stopped && (ambient_random(f, c) & 15) < RESTS_BELOW;
    return rests ? stand(f, c, OUTCOME_YIELD) : OUTCOME_STAY;
}

static Outcome op_idle_wander(Field *f, const Op *op, Node c)
{
    enum { QUARTER_TURN = FULL_TURN / 4 };
    uint32_t stage = clip_row(f, c) + WANDER_STAGE;
    int32_t pace = pace_of(op), box[4];
    for (size_t i = 0; i < COUNT(box); i++)
        box[i] = tile_centre(op->args[i] & OFF_STAGE);
    if (cursor(f, c) == 0) {
        write8(f, stage, WANDER_DRAWS);
        for (int32_t side = 0; side < 8; side += 2)
            if (!stays_inside(f, c, box, side, 0)) return OUTCOME_YIELD;
    }
    if (peek8(f, stage) == WANDER_DRAWS) {
        if (!draw_direction(f, c, box, TILE_SIZE / 2)) return stand(f, c, OUTCOME_YIELD);
        write8(f, stage,
               signed_arc(f, c, heading_for(f, c) * COMPASS_STEP, false) ? WANDER_TURNS : WANDER_SETS_OFF);
    }
    if (peek8(f, stage) != WANDER_TURNS) return wander_on(f, c, stage, pace);

    write8(f, c + NODE_IDLE_CURSOR, 1);
    if (turn_toward(f, c, heading_for(f, c), QUARTER_TURN >> pace)) write8(f, stage, WANDER_SETS_OFF);
    return stand(f, c, OUTCOME_STAY);
}

static Outcome op_idle_teleport(Field *f, const Op *op, Node c)
{
    node_put_on_home_tile(f, c, op->args[0], op->args[1]);
    return OUTCOME_NEXT;
}

bool idle_bit(int32_t which, Kind *kind, int32_t *bit)
{
    static const Kind banks[] = {KIND_CFLAG, KIND_LFLAG, KIND_GFLAG, KIND_NUMBER};
    *kind = banks[which >> 6];
    *bit = (which & 15) + (*kind == KIND_LFLAG || which & 0x30 ? 0 : 16);
    return *kind != KIND_NUMBER;
}

/* The word that holds the bit; null if there is none. */
static uint32_t bit_address(Node c, int32_t which, uint32_t *mask)
{
    Kind kind = KIND_NUMBER;
    int32_t bit = 0;
    bool valid = idle_bit(which, &kind, &bit);
    *mask = flag_mask(bit);
    return !valid               ? 0
           : kind == KIND_GFLAG ? RAM_GLOBAL_FLAGS
                                : c + (kind == KIND_CFLAG ? NODE_FLAGS : NODE_LOCAL_FLAGS);
}

static Outcome op_idle_bit(Field *f, const Op *op, Node c)
{
    uint32_t mask = 0, address = bit_address(c, op->args[0], &mask);
    write_bits(f, address, 4, mask, op->form->effects.access == SETS ? mask : 0);
    return OUTCOME_NEXT;
}

/* The cursor remembers the bit's value on arrival, plus one. */
static Outcome op_idle_wait_bit(Field *f, const Op *op, Node c)
{
    uint32_t mask = 0, address = bit_address(c, op->args[0], &mask);
    int32_t now = read_bits(f, address, 4, mask) ? 1 : 2;
    watchdog_look(f, c);
    if (cursor(f, c) == 0) write8(f, c + NODE_IDLE_CURSOR, now);
    return cursor(f, c) == now ? OUTCOME_STAY : OUTCOME_YIELD;
}

/* clang-format off */
#define FORM(name, encoding, flow, does, ...) {"idle." name, encoding, "", flow, CHECKED, does, __VA_ARGS__}
#define READ(name, encoding, flow, does, ...) {"idle." name, encoding, "", flow, DOCUMENTED, does, __VA_ARGS__}

static const Form forms[] = {
    [FORM_LAST_VARIANT] = FORM("otherwise", "FF FF _:u16", FLOW_NEXT, RUN(nop),
         "Opens the last variant of a row, which runs while no other does.", {.traits = INERT}),
    [FORM_VARIANT] = FORM("while", "flag:u16 otherwise:link", FLOW_BRANCH, RUN(nop),
         "Opens a variant that runs while a story flag is set. `otherwise` is the next variant.", {TESTS_CLEAR}),

    FORM("restart", "01", FLOW_RESTART, RUN(idle_restart), "Goes back to the variant's first instruction."),
    READ("clip", "02 clip:s16", FLOW_NEXT, RUN(idle_clip), "Plays a clip, unless idle.clips has set a pair."),
    READ("party_clip", "0A clip:s16", FLOW_NEXT, USING(idle_clip, .address = CFLAG_PARTY_BANK, .value = true),
         "The same, from the party's clips.", {IMPLIES(CFLAG(USE_SET, PARTY_BANK))}),
    READ("scene_clip", "0B clip:s16", FLOW_NEXT, USING(idle_clip, .address = CFLAG_PARTY_BANK),
         "The same, from the scene's clips.", {IMPLIES(CFLAG(USE_CLEAR, PARTY_BANK))}),
    READ("clips", "17 standing:u8 moving:u8", FLOW_NEXT, RUN(idle_clips), "Sets the clips for standing and for moving."),
    FORM("walk", "03 way:hex tiles:u8", FLOW_PAUSE, USING(idle_walk, .address = NODE_HEADING, .value = 4),
         "Faces a direction and walks. `way` is the direction * 16 + the slowness.", {.words = "walk"}),
    FORM("slide", "19 way:hex tiles:u8", FLOW_PAUSE, USING(idle_walk, .value = 4), "Walks without turning.", {.words = "walk"}),
    FORM("slide_half", "20 way:hex halves:u8", FLOW_PAUSE, USING(idle_walk, .value = 2),
         "Walks half tiles without turning.", {.words = "walk"}),
    FORM("turn", "04 dir:u8 ticks:u8", FLOW_PAUSE, RUN(idle_turn),
         "Turns to a compass direction; with 128 added, downward.", {.words = "turn"}),
    FORM("turn_slowly", "0D dir:u8 frames:s16", FLOW_PAUSE, RUN(idle_turn_slowly), "The same over a number of frames.", {.words = "turn"}),
    FORM("wait", "05 frames:u8", FLOW_PAUSE, RUN(idle_wait), "Waits, or until the player walks into the actor.", {.words = "pause"}),
    FORM("roam", "06 x0:hex z0:hex x1:hex z1:hex", FLOW_PAUSE, RUN(idle_roam),
         "Walks one tile at random, within a box that counts from the home tile. The four top bits are the slowness.", {.words = "walk"}),
    FORM("wander", "18 x0:hex z0:hex x1:hex z1:hex", FLOW_PAUSE, RUN(idle_wander),
         "Walks half tiles at random within a box of tiles. The four top bits are the slowness.", {.words = "wander"}),
    FORM("teleport", "0F x:tile z:tile", FLOW_NEXT, RUN(idle_teleport), "Puts the actor on a tile, which becomes its home."),
    FORM("flag_set", "07 flag:s16", FLOW_NEXT, RUN(flag_set), "Sets a story flag.", {SETS}),
    FORM("flag_clear", "08 flag:s16", FLOW_NEXT, RUN(flag_clear), "Clears a story flag.", {CLEARS}),
    FORM("bit_set", "10 which:hex", FLOW_NEXT, RUN(idle_bit),
         "Sets a flag. Bit n is 0x10 + n of the cflags, 0x40 + n of the lflags and 0x90 + n of the gflags; for bit 16 + n, take away 0x10.",
         {SETS, .concern = CONCERN_IDLE_BIT}),
    FORM("bit_clear", "11 which:hex", FLOW_NEXT, RUN(idle_bit), "Clears such a flag.", {CLEARS, .concern = CONCERN_IDLE_BIT}),
    FORM("bit_wait", "12 which:hex", FLOW_PAUSE, RUN(idle_wait_bit), "Waits until such a flag changes.",
         {TESTS, .concern = CONCERN_IDLE_BIT, .words = "wait for a flag"}),
    READ("sound", "09 cue:s16", FLOW_NEXT, RUN(nop), "Plays a sound.", {.traits = INERT}),
    FORM("tint", "0C rgb:u24 blend:s16 frames:s16", FLOW_NEXT, RUN(tint), "Tints the actor."),
    READ("model", "0E model:s16", FLOW_NEXT, RUN(model_set), "Changes the actor's model, and stops its clip."),
    READ("vram_copy", "13 sx:s16 sy:s16 w:s16 h:s16 dx:s16 dy:s16", FLOW_NEXT, RUN(nop),
         "Copies a rectangle of video memory. The stub passes over it.", {.traits = INERT}),
    READ("scale", "14 v:s16 frames:s16", FLOW_NEXT, USING(ramp_field, .address = NODE_SCALE), "Scales the actor."),
    READ("pitch", "15 v:s16 frames:s16", FLOW_NEXT, USING(ramp_field, .address = NODE_PITCH), "Pitches the actor."),
    READ("roll", "16 v:s16 frames:s16", FLOW_NEXT, USING(ramp_field, .address = NODE_ROLL), "Rolls the actor."),
    READ("invalid", "op:hex=00,1A-1F,21-FF", FLOW_INVALID, RUN(invalid), "Undefined."),
};
/* clang-format on */

const FormTable idle_table = {forms, COUNT(forms), FORM_FIRST_MOTION};
