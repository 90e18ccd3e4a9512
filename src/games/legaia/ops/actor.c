#include "games/legaia/ops/ops.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/ambient.h"
#include "games/legaia/world/services.h"

#define RAM_TWIST_ROWS 0x8007BE60U

enum { DRAW_ANIMATED = 1, DRAW_STILL = 5 };
enum { TWIST_ROW_SIZE = 12, BLEND_OFF = 4 };

void actor_play_clip(Field *f, Node c, int32_t clip)
{
    if (c == player(f)) {
        write32(f, RAM_PLAYER_CLIP, clip);
        player_choose_clip(f, c);
    } else {
        write16(f, c + NODE_CLIP, clip);
    }
    write16(f, c + NODE_BOUND_CLIP, FORCE_REBIND);
    host_clip_bind(f, c);
}

Outcome op_clip_play(Field *f, const Op *op, Node c)
{
    if (c != player(f)) write16(f, c + NODE_DRAW_MODE, op->args[0] ? DRAW_ANIMATED : DRAW_STILL);
    actor_play_clip(f, c, op->args[0]);
    return OUTCOME_NEXT;
}

Outcome op_clip_hold_first(Field *f, const Op *op, Node c)
{
    put_lflags(f, c, LFLAG_REVERSE, false);
    put_lflags(f, c, LFLAG_HOLD | LFLAG_CLAMP | LFLAG_RESTART, true);
    return OUTCOME_NEXT;
}

Outcome op_clip_hold_last(Field *f, const Op *op, Node c)
{
    put_lflags(f, c, LFLAG_HOLD | LFLAG_CLAMP | LFLAG_RESTART | LFLAG_REVERSE, true);
    return OUTCOME_NEXT;
}

Outcome op_clip_speed(Field *f, const Op *op, Node c)
{
    int32_t rate = op->args[0] >> 1;
    host_ramp(f, c, c + NODE_CLIP_RATE, RAMP_HALF, rate ? rate : 1, op->args[1]);
    return OUTCOME_NEXT;
}

Outcome op_clip_jump_if_at_start(Field *f, const Op *op, Node c)
{
    watchdog_look(f, c);
    return jump_if(read16(f, c + NODE_CLIP_CURSOR) == 0);
}

Outcome op_clip_random_phase(Field *f, const Op *op, Node c)
{
    if (read_s16(f, c + NODE_CLIP) <= 0) return OUTCOME_NEXT;
    host_clip_bind(f, c);
    write16(f, c + NODE_CLIP_CURSOR, (int64_t)(host_random(f) % clip_poses(f, c)) * 16);
    return OUTCOME_NEXT;
}

Outcome op_morph_start(Field *f, const Op *op, Node c)
{
    uint32_t lanes = (uint32_t)op->args[0], rates = instruction_address(f) + (uint32_t)op->args[2];
    put_cflags(f, c, CFLAG_MORPHING, true);
    put_lflags(f, c, LFLAG_MORPH_REPEAT, true);
    put_lflags(f, c, LFLAG_MORPH_HOLD | LFLAG_MORPH_END | LFLAG_MORPH_FROM_PEAK, false);
    write8(f, c + NODE_MORPH_COUNT, lanes);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        write8(f, c + NODE_MORPH_SOURCES + lane, (uint32_t)op->args[1] + lane);
        write16(f, c + NODE_MORPH_RISES + 2 * lane, peek16(f, rates + 4 * lane));
        write16(f, c + NODE_MORPH_FALLS + 2 * lane, peek16(f, rates + 4 * lane + 2));
        write16(f, c + NODE_MORPH_WEIGHTS + 2 * lane, 0);
    }
    write32(f, c + NODE_MORPH_STATE, 0);
    return OUTCOME_NEXT;
}

Outcome op_morph_spawn(Field *f, const Op *op, Node c)
{
    int32_t model = (int16_t)(read_s16(f, RAM_MODEL_BASE) + op->args[1]);
    HOST_CALL(f, "morph_spawn", "block model rise fall", {op->args[0], model, op->args[2], op->args[3]});
    service_show(f, TICK_MORPH_MODEL, UNTIL_RETIRED);
    return OUTCOME_NEXT;
}

Outcome op_twist_start(Field *f, const Op *op, Node c)
{
    uint32_t row = RAM_TWIST_ROWS + TWIST_ROW_SIZE * (uint32_t)op->args[0];
    int32_t frames = op->args[6], blend = frames > 0 ? FULL_SCALE : 0;
    write8(f, c + NODE_TWIST_ROW, op->args[0]);
    for (uint32_t i = 0; i < 4; i++)
        write16(f, row + 2 * i, op->args[2 + i]);
    write32(f, row + 8, op->args[1]);
    HOST_CALL(f, "ramp", "dest:pointer to frames", {(int32_t)(c + NODE_TWIST_BLEND), blend, abs(frames)});
    ramp_start(
        f, (Ramp){c, c + NODE_TWIST_BLEND, RAMP_HALF, peek_s16(f, c + NODE_TWIST_BLEND), blend, abs(frames)});
    return OUTCOME_NEXT;
}

Outcome op_twist_reset(Field *f, const Op *op, Node c)
{
    write8(f, c + NODE_TWIST_ROW, 0);
    write16(f, c + NODE_TWIST_BLEND, 0);
    return OUTCOME_NEXT;
}

Outcome op_look(Field *f, const Op *op, Node c)
{
    uint32_t model = read32(f, c + NODE_MODEL_STATE);
    int32_t frames = op->args[4];
    HOST_CALL(f, "look", "actor:context part x y z frames",
              {node_id(f, c), op->args[0], op->args[1], op->args[2], op->args[3], frames});
    if (!model) return OUTCOME_NEXT; /* the stub loads no models */
    write16(f, model + MODEL_LOOK_PART, op->args[0]);
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t angle = model + MODEL_LOOK_ANGLES + 2 * axis;
        if (!frames || read_s16(f, angle) != op->args[1 + axis])
            host_ramp(f, c, angle, RAMP_HALF, op->args[1 + axis], frames);
    }
    return OUTCOME_NEXT;
}

Outcome op_model_set(Field *f, const Op *op, Node c)
{
    int32_t model = op->args[0];
    bool of_party = model >= FIRST_PARTY_MODEL;
    model += of_party ? read_s16(f, RAM_PARTY_MODEL_BASE) - FIRST_PARTY_MODEL : read_s16(f, RAM_MODEL_BASE);
    put_cflags(f, c, CFLAG_PARTY_BANK, of_party);
    if (slice_is_script(slice_top(f)))
        HOST_CALL(f, "model_set", "actor:context model", {node_id(f, c), model});
    if (f->machine.bare) return OUTCOME_NEXT;
    write16(f, c + NODE_MODEL, model);
    write16(f, c + NODE_CLIP, 0);
    put_cflags(f, c, CFLAG_MORPHING, false);
    return OUTCOME_NEXT;
}

Outcome op_tint(Field *f, const Op *op, Node c)
{
    int32_t colour = op->args[0], blend = op->args[1], frames = op->args[2];
    if (!frames || read16(f, c + NODE_TINT_BLEND) == 0)
        write32(f, c + NODE_TINT, colour);
    else if (blend)
        host_ramp(f, c, c + NODE_TINT, RAMP_COLOUR, colour, frames);
    host_ramp(f, c, c + NODE_TINT_BLEND, RAMP_HALF, blend, frames);
    return OUTCOME_NEXT;
}

Outcome op_draw_toggle_bit28(Field *f, const Op *op, Node c)
{
    write_bits(f, c + NODE_TINT, 4, 1U << 28, ~read32(f, c + NODE_TINT));
    return OUTCOME_NEXT;
}

Outcome op_draw_blend(Field *f, const Op *op, Node c)
{
    uint32_t mode = (uint32_t)op->args[0], tint = read32(f, c + NODE_TINT);
    write32(f, c + NODE_TINT,
            mode == BLEND_OFF ? tint & 0x7FFFFFFF : (tint & 0x7CFFFFFF) | 0x80000000 | mode << 24);
    return OUTCOME_NEXT;
}

Outcome op_actor_afterimage(Field *f, const Op *op, Node c)
{
    if (!node_resolve(f, op->args[2])) return OUTCOME_NEXT;
    call_with_operands(f, op, "actor_clone");
    service_show(f, TICK_AFTERIMAGE, FULL_SCALE / MAX(op->args[1], 1) + 1);
    return OUTCOME_NEXT;
}

Outcome op_mirror_add(Field *f, const Op *op, Node c)
{
    const int32_t *a = op->args;
    if (!node_resolve(f, a[6])) return OUTCOME_NEXT;
    service_show(f, TICK_MIRROR, UNTIL_RETIRED);
    HOST_CALL(f, "mirror_add", "actor:context source:context plane_x plane_z x0 z0 x1 z1",
              {node_id(f, c), a[6], a[0], a[1], a[2], a[3], a[4], a[5]});
    return OUTCOME_NEXT;
}

Outcome op_light_script(Field *f, const Op *op, Node c)
{
    if (!light_of(f, c)) return OUTCOME_NEXT;
    HOST_CALL(f, "light_keyframes", "actor:context", {node_id(f, c)});
    return OUTCOME_JUMP;
}

Outcome op_light_attach(Field *f, const Op *op, Node c)
{
    const int32_t *a = op->args;
    if (light_of(f, c)) return OUTCOME_NEXT;
    HOST_CALL(f, "light_spawn", "actor:context mode rgb w h lift",
              {node_id(f, c), a[0] & 1, (int32_t)(__builtin_bswap32((uint32_t)a[1]) >> 8), a[2], a[3], a[4]});
    return jump_if(light_attach(f, c));
}

Outcome op_effect_spawn(Field *f, const Op *op, Node c)
{
    int32_t record = op->args[0] + op->form->does.value;
    bool is_loaded = !f->machine.bare && peek16(f, peek32(f, RAM_PRESCRIPT));
    HOST_CALL(f, "effect_spawn", "index actor:context", {record, node_id(f, c)},
              .assumption =
                  is_loaded ? NULL : "it does nothing, as the scene's effect programs are not loaded");
    f->host->lacks_effects = !is_loaded;
    return is_loaded ? effect_start(f, record, c) : OUTCOME_NEXT;
}
