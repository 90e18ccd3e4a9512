#include "games/legaia/ops/ops.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/world/services.h"

#define RAM_VIEW_EDGES 0x801F2778U /* x0, x1, z0, z1 */
#define RAM_CAMERA_RISE 0x8007BCACU

enum { SLOT_FOCUS_X = 6, SLOT_FOCUS_Y, SLOT_FOCUS_Z };

static void commit(Field *f, int32_t control, int32_t frames)
{
    HOST_CALL(f, "camera_commit", "frames curve", {frames, control >> 2 & 15});
    if (!f->machine.bare) write16(f, RAM_CAMERA_SHOT + 4 * SLOT_FOCUS_Y, 0);
    glide_start(f, frames);
}

Outcome op_camera_shot(Field *f, const Op *op, Node c)
{
    unsigned slots = camera_slots((unsigned)op->args[0], (unsigned)op->args[1]);
    uint32_t value = instruction_address(f) + (uint32_t)op->args[3];
    HostCall stage = {.name = "camera_stage", CAMERA_SLOT_NAMES};
    for (uint32_t slot = 0; slot < CAMERA_SLOTS; slot++) {
        if (slots >> (CAMERA_SLOTS - 1 - slot) & 1) {
            write16(f, RAM_CAMERA_SHOT + 4 * slot, peek16(f, value));
            if (slot == SLOT_FOCUS_X || slot == SLOT_FOCUS_Z)
                view_aim(f, slot == SLOT_FOCUS_Z, peek_s16(f, value));
            value += 2;
        }
        stage.args[slot] = peek_s16(f, RAM_CAMERA_SHOT + 4 * slot);
    }
    host_call(f, stage);
    commit(f, op->args[0], op->args[2]);
    return OUTCOME_NEXT;
}

Outcome op_camera_load(Field *f, const Op *op, Node c)
{
    HOST_CALL(f, "camera_load", "record:pointer",
              {(int32_t)(instruction_address(f) + (uint32_t)op->args[1])});
    return OUTCOME_NEXT;
}

Outcome op_camera_follow(Field *f, const Op *op, Node c)
{
    HOST_CALL(f, "camera_follow", "");
    view_follow_player(f);
    commit(f, op->args[0], op->args[1]);
    return OUTCOME_NEXT;
}

Outcome op_camera_snap(Field *f, const Op *op, Node c)
{
    HOST_CALL(f, "camera_snap", "actor:context", {ID_PLAYER});
    view_follow_player(f);
    return OUTCOME_NEXT;
}

/* The game's idea of the player's tile here is half a tile off. */
static int32_t player_tile(Field *f, uint32_t axis)
{
    return (read_s16(f, player(f) + axis) - TILE_SIZE / 2) >> 7;
}

static Outcome load_zone(Field *f, int32_t x, int32_t z)
{
    HOST_CALL(f, "camera_zone", "x z", {x, z});
    camera_load_zone(f, x, z);
    return OUTCOME_NEXT;
}

Outcome op_camera_zone_load(Field *f, const Op *op, Node c)
{
    return load_zone(f, player_tile(f, NODE_X), player_tile(f, NODE_Z));
}

Outcome op_region_refresh(Field *f, const Op *op, Node c)
{
    int32_t x = player_tile(f, NODE_X), z = player_tile(f, NODE_Z);
    HOST_CALL(f, "region_refresh", "x z", {x, z});
    regions_refresh(f, x, z);
    return OUTCOME_NEXT;
}

Outcome op_camera_zone_snap(Field *f, const Op *op, Node c)
{
    op_camera_zone_load(f, op, c);
    write16(f, player(f) + NODE_Y, host_floor_y(f, player(f)));
    return op_camera_snap(f, op, c);
}

Outcome op_camera_zone_load_at(Field *f, const Op *op, Node c)
{
    return load_zone(f, op->args[0] & OFF_STAGE, op->args[1] & OFF_STAGE);
}

Outcome op_camera_offset_y(Field *f, const Op *op, Node c)
{
    int32_t offset = op->args[0], frames = op->args[1], y = read_s16(f, player(f) + NODE_Y);
    uint32_t mode = gflags(f, GFLAG_CAMERA_DELTA | GFLAG_CAMERA_RELATIVE);
    if (mode)
        host_ramp(f, 0, RAM_CAMERA_RISE, RAMP_WORD, mode & GFLAG_CAMERA_DELTA ? offset - y : offset, frames);
    host_ramp(f, 0, scene_block(f) + SCENE_CAMERA_Y, RAMP_HALF,
              mode == GFLAG_CAMERA_RELATIVE ? offset + y : offset, frames);
    return OUTCOME_NEXT;
}

Outcome op_camera_focus(Field *f, const Op *op, Node c)
{
    for (uint32_t axis = 0; axis < 2; axis++) {
        int32_t tile = op->args[axis], own = read_s16(f, c + (axis ? NODE_Z : NODE_X));
        write16(f, RAM_CAMERA_FOCUS + 2 * axis,
                tile == 0      ? 0
                : tile == 0xFF ? own
                               : tile * TILE_SIZE + TILE_SIZE / 2);
    }
    call_with_operands(f, op, "camera_focus");
    return OUTCOME_NEXT;
}

Outcome op_camera_wait(Field *f, const Op *op, Node c)
{
    return wait_until(!node_with_tick(f, TICK_CAMERA_GLIDE));
}

Outcome op_camera_jump_if_moving(Field *f, const Op *op, Node c)
{
    return jump_if(node_with_tick(f, TICK_CAMERA_GLIDE));
}

static void set_view(Field *f, const int32_t *edges, int32_t mask)
{
    for (uint32_t i = 0; i < 4; i++) {
        write8(f, RAM_VIEW_WINDOW + i, edges[i]);
        write32(f, RAM_VIEW_EDGES + 8 * (i % 2) + 4 * (i / 2), edges[i] & mask);
    }
    HOST_CALL(f, "view_window", "x0 z0 x1 z1", {edges[0], edges[1], edges[2], edges[3]});
}

Outcome op_view_window(Field *f, const Op *op, Node c)
{
    set_view(f, op->args, UINT8_MAX);
    return OUTCOME_NEXT;
}

Outcome op_view_size(Field *f, const Op *op, Node c)
{
    int32_t across = op->args[0] / 2, deep = op->args[1] / 2;
    set_view(f, (const int32_t[]){-1 - across, 2 - deep, across - 1, deep + 2}, -1);
    return OUTCOME_NEXT;
}
