#include "field/nodes.h"
#include "field/ops.h"

#define RAM_FLOOR_FOR_ALL 0x8007B6A8U
#define RAM_REGIONS 0x8007B8F4U

enum { KEEP_COORDINATE = -1, PRESENT_HEIGHT = 9999, ARC_LENGTH = 0x1000, CRAWL_LINE_HEIGHT = 16 };

static uint32_t compass_heading(Field *f, int32_t direction)
{
    return read16(f, RAM_COMPASS + 2 * (uint32_t)(direction & 15));
}

static void put_on_tile(Field *f, Node c, int32_t x, int32_t z)
{
    write16(f, c + NODE_X, tile_centre(x));
    write16(f, c + NODE_Z, tile_centre(z));
    if (c != player(f)) {
        write8(f, c + NODE_TILE_X, x & 0x7F);
        write8(f, c + NODE_TILE_Z, z & 0x7F);
        write8(f, c + NODE_FIELD8B, 0);
    }
    bool follows_floor = cflags(f, c, CFLAG_PERSON | CFLAG_ON_FLOOR) || read32(f, RAM_FLOOR_FOR_ALL);
    if (follows_floor && !cflags(f, c, CFLAG_FIXED_HEIGHT)) write16(f, c + NODE_Y, host_floor_y(f, c));
}

static void resync(Field *f, Node c)
{
    HOST_CALL(f, "actor_resync", "actor:context", {node_id(f, c)});
    HOST_CALL(f, "actor_cull", "actor:context", {node_id(f, c)});
}

Outcome op_teleport(Field *f, const Op *op, Node c)
{
    put_on_tile(f, c, op->args[0], op->args[1]);
    if (c == player(f))
        HOST_CALL(f, "camera_recenter", "x z", {op->args[0] & 0x7F, op->args[1] & 0x7F});
    else
        resync(f, c);
    return OUTCOME_NEXT;
}

Outcome op_seat(Field *f, const Op *op, Node c)
{
    int32_t direction = op->args[2], clip = op->args[3];
    put_cflags(f, c, CFLAG_PARTY_BANK, direction & 0x80);
    put_lflags(f, c, LFLAG_HOLD | LFLAG_CLAMP | LFLAG_REVERSE, false);
    write16(f, c + NODE_HEADING, compass_heading(f, direction));
    put_on_tile(f, c, op->args[0], op->args[1]);
    if (c == player(f)) {
        player_play_clip(f, c, clip);
        return OUTCOME_NEXT;
    }
    write16(f, c + NODE_CLIP, clip);
    write16(f, c + NODE_BOUND_CLIP, FORCE_REBIND);
    host_clip_bind(f, c);
    resync(f, c);
    return OUTCOME_NEXT;
}

static void hold_present_height(Field *f, Node c)
{
    if (cflags(f, c, CFLAG_FIXED_HEIGHT)) write16(f, c + NODE_HEIGHT, -read_s16(f, c + NODE_Y));
}

static void copy_pose(Field *f, Node c, Node from)
{
    static const uint32_t fields[] = {NODE_X, NODE_Y, NODE_Z, NODE_HEADING};
    for (size_t i = 0; i < COUNT(fields); i++)
        write16(f, c + fields[i], read16(f, from + fields[i]));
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
    if (c == player(f))
        HOST_CALL(f, "camera_recenter", "x z", {peek_s16(f, c + NODE_X) >> 7, peek_s16(f, c + NODE_Z) >> 7});
    return OUTCOME_NEXT;
}

Outcome op_place(Field *f, const Op *op, Node c)
{
    int32_t frames = op->args[3];
    if (frames)
        HOST_CALL(f, "ease_to", "actor:context x y z frames",
                  {node_id(f, c), op->args[0], op->args[1], op->args[2], frames});
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t address = c + NODE_X + 2 * axis;
        if (op->args[axis] == KEEP_COORDINATE) continue;
        if (frames)
            timer_start(f, (Timer){TIMER_STORE, frames, c, 0, address, 2, {op->args[axis]}});
        else
            write16(f, address, op->args[axis]);
    }
    if (!frames) hold_present_height(f, c);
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

Node acquire_partner(const Field *f, Node c)
{
    return c == player(f) ? f->caller : 0;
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
    if (acquire_partner(f, c)) make_busy(f, f->caller);
    return true;
}

Outcome op_move(Field *f, const Op *op, Node c)
{
    return wait_until(acquire(f, c));
}

static Timer hop_timer(Field *f, const Op *op, Node c)
{
    /* The arc advances by a whole number in each frame, so it can take a little longer than asked. */
    int32_t rate = MAX(ARC_LENGTH / MAX(op->args[3], 1), 1);
    Timer timer = {TIMER_HOP, .frames = (ARC_LENGTH + rate - 1) / rate};
    bool in_place = op->args[0] == 0 && op->args[1] == 0,
         has_height = op->advance[OUTCOME_NEXT] - op->prefixed > 8;
    timer.values[0] = in_place ? read_s16(f, c + NODE_X) : tile_centre(op->args[0]);
    timer.values[1] = has_height ? -op->args[4] : read_s16(f, c + NODE_Y);
    timer.values[2] = in_place ? read_s16(f, c + NODE_Z) : tile_centre(op->args[1]);
    return timer;
}

static Timer crawl_timer(Field *f, int32_t lines)
{
    int32_t dt = MAX(frames_per_tick(f), 1),
            ticks_per_pixel = MAX((read_s16(f, scene_block(f) + SCENE_CRAWL_PERIOD) + dt - 1) / dt, 1);
    int64_t pixels = (int64_t)(lines + read_s16(f, scene_block(f) + SCENE_CRAWL_ROWS)) * CRAWL_LINE_HEIGHT;
    return (Timer){TIMER_CRAWL, .frames = (int32_t)CLAMP(pixels * ticks_per_pixel * dt, 0, INT32_MAX)};
}

void motion_start_timer(Field *f, const Op *op, Node c, Node partner)
{
    Timer timer = op->execute == op_hop           ? hop_timer(f, op, c)
                  : op->execute == op_crawl_start ? crawl_timer(f, op->args[0])
                                                  : (Timer){TIMER_PALETTE, .frames = op->args[6]};
    timer.owner = c;
    timer.also_released = partner;
    timer_start(f, timer);
}

Outcome op_hop(Field *f, const Op *op, Node c)
{
    if (!acquire(f, c)) return OUTCOME_STAY;
    if (op->args[0] == 0 && op->args[1] == 0) write16(f, c + NODE_HEIGHT, -read_s16(f, c + NODE_Y));
    Timer arc = hop_timer(f, op, c);
    HOST_CALL(f, "hop_start", "actor:context x y z apex frames follow",
              {node_id(f, c), arc.values[0], arc.values[1], arc.values[2], op->args[2], op->args[3],
               op->form->does.value});
    motion_start_timer(f, op, c, acquire_partner(f, c));
    return OUTCOME_NEXT;
}

Outcome op_height_set(Field *f, const Op *op, Node c)
{
    host_ramp(f, c, c + NODE_HEIGHT, 2, op->args[0], op->args[1]);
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
    int32_t margin = gflags(f, GFLAG_PLAIN_TILES) ? 0 : TILE_SIZE / 2;
    int32_t x = (read_s16(f, c + NODE_X) - margin) >> 7, z = (read_s16(f, c + NODE_Z) - margin) >> 7;
    return jump_if(x < op->args[0] || z < op->args[1] || x > op->args[2] || z > op->args[3]);
}

Outcome op_box_jump_if_outside_fine(Field *f, const Op *op, Node c)
{
    int32_t x = read_s16(f, c + NODE_X), z = read_s16(f, c + NODE_Z), slack = TILE_SIZE / 4;
    return jump_if(x < tile_centre(op->args[0]) - slack || z < tile_centre(op->args[1]) - slack ||
                   x > tile_centre(op->args[2]) + slack || z > tile_centre(op->args[3]) + slack);
}

Outcome op_region_jump_if_in(Field *f, const Op *op, Node c)
{
    return jump_if(read_bits(f, RAM_REGIONS, 4, flag_mask(op->args[0])));
}
