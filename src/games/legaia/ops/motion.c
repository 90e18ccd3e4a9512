#include "games/legaia/ops/ops.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/world/services.h"

enum { PRESENT_HEIGHT = 9999 };

static void put_on_tile(Field *f, Node c, int32_t x, int32_t z)
{
    if (c == player(f)) {
        write16(f, c + NODE_X, tile_centre(x));
        write16(f, c + NODE_Z, tile_centre(z));
        HOST_CALL(f, "camera_recenter", "x z", {x & OFF_STAGE, z & OFF_STAGE});
        regions_refresh(f, x & OFF_STAGE, z & OFF_STAGE);
    } else {
        node_put_on_home_tile(f, c, x, z);
        write8(f, c + NODE_IDLE_CURSOR, 0);
        node_go_last(f, c);
    }
    if (follows_floor(f, c) && !cflags(f, c, CFLAG_FIXED_HEIGHT)) write16(f, c + NODE_Y, host_floor_y(f, c));
}

Outcome op_teleport(Field *f, const Op *op, Node c)
{
    put_on_tile(f, c, op->args[0], op->args[1]);
    return OUTCOME_NEXT;
}

Outcome op_seat(Field *f, const Op *op, Node c)
{
    int32_t direction = op->args[2], clip = op->args[3];
    put_cflags(f, c, CFLAG_PARTY_BANK, direction & 0x80);
    put_lflags(f, c, LFLAG_HOLD | LFLAG_CLAMP | LFLAG_REVERSE, false);
    write16(f, c + NODE_HEADING, compass_heading(f, direction));
    put_on_tile(f, c, op->args[0], op->args[1]);
    actor_play_clip(f, c, clip);
    return OUTCOME_NEXT;
}

static void hold_present_height(Field *f, Node c)
{
    if (cflags(f, c, CFLAG_FIXED_HEIGHT)) write16(f, c + NODE_HEIGHT, -read_s16(f, c + NODE_Y));
}

static void copy_pose(Field *f, Node c, Node from)
{
    node_copy_pose(f, c, from);
    watchdog_look(f, from);
    hold_present_height(f, c);
}

Outcome op_teleport_to_player(Field *f, const Op *op, Node c)
{
    if (c != player(f)) copy_pose(f, c, player(f));
    return OUTCOME_NEXT;
}

Outcome op_teleport_to_actor(Field *f, const Op *op, Node c)
{
    Node source = node_resolve(f, op->args[0]);
    if (source) copy_pose(f, c, source);
    if (c == player(f)) {
        HOST_CALL(f, "camera_recenter", "x z", {peek_s16(f, c + NODE_X) >> 7, peek_s16(f, c + NODE_Z) >> 7});
        regions_refresh_at_player(f, 0);
    } else {
        write8(f, c + NODE_IDLE_CURSOR, 0);
    }
    return OUTCOME_NEXT;
}

Outcome op_place(Field *f, const Op *op, Node c)
{
    Vector goal = {{op->args[0], op->args[1], op->args[2]}};
    if (op->args[3]) {
        HOST_CALL(f, "ease_to", "actor:context x y z frames",
                  {node_id(f, c), op->args[0], op->args[1], op->args[2], op->args[3]});
        easing_start(f, c, goal, op->args[3]);
        return OUTCOME_NEXT;
    }
    for (uint32_t axis = 0; axis < COUNT(goal.axes); axis++)
        if (goal.axes[axis] != KEEP_COORDINATE) write16(f, c + NODE_X + 2 * axis, goal.axes[axis]);
    hold_present_height(f, c);
    return OUTCOME_NEXT;
}

Outcome op_face(Field *f, const Op *op, Node c)
{
    write16(f, c + NODE_HEADING, compass_heading(f, op->args[0]));
    return OUTCOME_NEXT;
}

Outcome op_player_face_arrival(Field *f, const Op *op, Node c)
{
    write16(f, player(f) + NODE_HEADING, read16(f, RAM_ARRIVAL_HEADING));
    return OUTCOME_NEXT;
}

static void make_busy(Field *f, Node c)
{
    write32(f, c + NODE_MOTION, instruction_address(f));
    write16(f, c + NODE_PROGRESS, 0);
    put_cflags(f, c, CFLAG_BUSY, true);
}

bool acquire(Field *f, Node c)
{
    if (read32(f, c + NODE_MOTION) == 0 && c != player(f)) return false;
    if (cflags(f, c, CFLAG_BUSY) && !read16(f, scene_block(f) + SCENE_LOADING)) return false;
    make_busy(f, c);
    if (c == player(f)) make_busy(f, f->caller);
    return true;
}

Outcome op_move(Field *f, const Op *op, Node c)
{
    return wait_until(acquire(f, c));
}

Outcome op_hop(Field *f, const Op *op, Node c)
{
    enum { PLAIN_SIZE = 8 };
    if (!acquire(f, c)) return OUTCOME_STAY;
    int32_t x = tile_centre(op->args[0]), z = tile_centre(op->args[1]);
    Vector landing = {{x, floor_under(f, c, x, z), z}};
    if (op->args[0] == 0 && op->args[1] == 0) {
        landing = (Vector){{read_s16(f, c + NODE_X), read_s16(f, c + NODE_Y), read_s16(f, c + NODE_Z)}};
        write16(f, c + NODE_HEIGHT, -landing.axes[1]);
    }
    if (op->advance[OUTCOME_NEXT] - op->prefixed > PLAIN_SIZE) landing.axes[1] = -op->args[4];
    HOST_CALL(f, "hop_start", "actor:context x y z apex frames follow",
              {node_id(f, c), landing.axes[0], landing.axes[1], landing.axes[2], op->args[2], op->args[3],
               op->form->does.value});
    arc_start(f, c, c == player(f) ? f->caller : c, landing, op->args[2], op->args[3]);
    return OUTCOME_NEXT;
}

Outcome op_height_set(Field *f, const Op *op, Node c)
{
    host_ramp(f, c, c + NODE_HEIGHT, RAMP_HALF, op->args[0], op->args[1]);
    if (op->args[1] == 0 && cflags(f, c, CFLAG_FIXED_HEIGHT)) write16(f, c + NODE_Y, -op->args[0]);
    return OUTCOME_NEXT;
}

Outcome op_height_lock(Field *f, const Op *op, Node c)
{
    int32_t height = op->args[0] == PRESENT_HEIGHT ? -read_s16(f, c + NODE_Y) : op->args[0];
    put_cflags(f, c, CFLAG_FIXED_HEIGHT, true);
    write16(f, c + NODE_HEIGHT, height);
    write16(f, c + NODE_Y, -height);
    return OUTCOME_NEXT;
}

Outcome op_height_unlock(Field *f, const Op *op, Node c)
{
    put_cflags(f, c, CFLAG_FIXED_HEIGHT, false);
    write16(f, c + NODE_Y, host_floor_y(f, c));
    return OUTCOME_NEXT;
}

Outcome op_box_jump_if_outside(Field *f, const Op *op, Node c)
{
    watchdog_look(f, c);
    int32_t margin = gflags(f, GFLAG_PLAIN_TILES) ? 0 : TILE_SIZE / 2;
    int32_t x = (read_s16(f, c + NODE_X) - margin) >> 7, z = (read_s16(f, c + NODE_Z) - margin) >> 7;
    return jump_if(x < op->args[0] || z < op->args[1] || x > op->args[2] || z > op->args[3]);
}

Outcome op_box_jump_if_outside_fine(Field *f, const Op *op, Node c)
{
    int32_t x = read_s16(f, c + NODE_X), z = read_s16(f, c + NODE_Z), slack = TILE_SIZE / 4;
    watchdog_look(f, c);
    return jump_if(x < tile_centre(op->args[0]) - slack || z < tile_centre(op->args[1]) - slack ||
                   x > tile_centre(op->args[2]) + slack || z > tile_centre(op->args[3]) + slack);
}

Outcome op_region_jump_if_in(Field *f, const Op *op, Node c)
{
    return jump_if(read_bits(f, RAM_REGIONS, 4, flag_mask(op->args[0])));
}
