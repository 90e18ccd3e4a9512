/* The walk kernel. A busy context's tick rereads the instruction that made it busy, and moves its actor. */
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/dispatch.h"

static void move_by(Field *f, Node actor, int32_t dx, int32_t dz)
{
    if (dx) write16(f, actor + NODE_X, read_s16(f, actor + NODE_X) + dx);
    if (dz) write16(f, actor + NODE_Z, read_s16(f, actor + NODE_Z) + dz);
}

uint32_t compass_heading(Field *f, int32_t direction)
{
    return read16(f, RAM_COMPASS + 2 * (uint32_t)(direction & 15));
}

void walk_by(Field *f, Node actor, int32_t direction, int32_t distance)
{
    move_by(f, actor, compass_x(direction) * distance, compass_z(direction) * distance);
}

bool walk_straight(Field *f, const Op *op, Node actor)
{
    int32_t direction = op->args[0], distance = op->args[1], progress = read_s16(f, actor + NODE_PROGRESS);
    int32_t frames_per_unit = 4 << ((direction >> 5 & 4) | distance >> 6),
            total = (distance & 0x3F) * frames_per_unit;
    int32_t frames = MIN(frames_per_tick(f), total - progress),
            length = op->form->does.value * frames / frames_per_unit;
    walk_by(f, actor, direction, length);
    write16(f, actor + NODE_PROGRESS, progress + frames);
    return progress + frames >= total;
}

static int32_t toward(int32_t distance, int32_t step)
{
    return CLAMP(distance, -step, step);
}

static void face_along(Field *f, Node actor, int32_t x, int32_t z)
{
    for (int32_t i = 0; i < FULL_TURN / COMPASS_STEP; i++)
        if (compass_x(i) == ORDER(x, 0) && compass_z(i) == ORDER(z, 0))
            write16(f, actor + NODE_HEADING, (int64_t)i * COMPASS_STEP);
}

/* The actor faces along the last step of each tick, but for the tick in which the walk ends. */
bool walk_to_tile(Field *f, const Op *op, Node actor)
{
    enum { ALONG_X = 1, ALONG_Z = 2, BOTH = 3 };
    int32_t step = 32 >> (op->args[2] & 7), route = op->args[2] >> 4, way_x = 0, way_z = 0;
    int32_t dx = tile_centre(op->args[0]) - read_s16(f, actor + NODE_X);
    int32_t dz = tile_centre(op->args[1]) - read_s16(f, actor + NODE_Z);
    for (int32_t frames = frames_per_tick(f); frames > 0; frames--) {
        if (!dx && !dz) return true; /* so it ends a frame after it arrives */
        int32_t axes = (dx != 0) | (dz != 0) << 1, excess = abs(dx) - abs(dz);
        if (axes == BOTH && route) {
            axes &= route;
        } else if (!route && excess) {
            axes = excess > 0 ? ALONG_X : ALONG_Z;
            step = MIN(step, abs(excess)); /* and for the rest of the tick */
        }
        way_x = axes & ALONG_X ? dx : 0;
        way_z = axes & ALONG_Z ? dz : 0;
        move_by(f, actor, toward(way_x, step), toward(way_z, step));
        dx -= toward(way_x, step);
        dz -= toward(way_z, step);
    }
    face_along(f, actor, way_x, way_z);
    return false;
}

static int32_t arc_upward(Field *f, Node actor, int32_t goal)
{
    return (goal - (int32_t)read16(f, actor + NODE_HEADING)) & (FULL_TURN - 1);
}

static bool shorter_way_is_down(Field *f, Node actor, int32_t goal)
{
    return arc_upward(f, actor, goal) > FULL_TURN / 2;
}

static bool turn(Field *f, Node actor, int32_t goal, int32_t budget, bool down)
{
    int32_t frames = frames_per_tick(f), progress = read_s16(f, actor + NODE_PROGRESS),
            left = budget - progress;
    if (left <= frames) {
        write16(f, actor + NODE_HEADING, goal);
        return true;
    }
    int32_t arc = arc_upward(f, actor, goal);
    if (down) arc = -(-arc & (FULL_TURN - 1));
    write16(f, actor + NODE_PROGRESS, progress + frames);
    write16(f, actor + NODE_HEADING, (int32_t)read16(f, actor + NODE_HEADING) + arc * frames / left);
    return false;
}

bool walk_turn(Field *f, const Op *op, Node actor)
{
    int32_t direction = op->args[0], frames = op->args[1], goal = (int32_t)compass_heading(f, direction);
    return turn(f, actor, goal, frames & 0x7F,
                direction & 0x80 ? shorter_way_is_down(f, actor, goal) : frames & 0x80);
}

bool walk_turn_to_actor(Field *f, const Op *op, Node actor)
{
    Node other = node_resolve(f, op->args[1]);
    if (!other) return true;
    int32_t goal = node_bearing(f, other, actor) + FULL_TURN / 2; /* which may be past a full turn */
    return turn(f, actor, goal, op->args[0], op->form->does.value || shorter_way_is_down(f, actor, goal));
}

bool walk_motion(const Field *f, Node c, Op *op, Node *actor)
{
    *actor = c;
    if (!op_decode(f, SET_FIELD, ram_bytes(f, peek32(f, c + NODE_MOTION)), op) || op->form->flow != FLOW_PARK)
        return false;
    if (op->prefix >= 0 && op->prefix != node_id(f, c)) *actor = node_resolve(f, op->prefix);
    return *actor;
}

static void advance_motion(Field *f, Node c)
{
    Op op;
    Node actor = 0;
    if (walk_motion(f, c, &op, &actor)) {
        Motion *motion = op.form->does.motion; /* without one, a service ends it */
        if (!motion || !motion(f, &op, actor)) return;
    }
    if (actor) write16(f, actor + NODE_PROGRESS, 0);
    if (actor && actor != c) put_cflags(f, actor, CFLAG_BUSY, false);
    if (actor != c) write16(f, c + NODE_PROGRESS, 0); /* so a wait that it is counting starts again */
    put_cflags(f, c, CFLAG_BUSY, false);
}

void walk_tick(Field *f, Node c)
{
    Site outer = f->machine.site;
    f->machine.site = node_motion_site(f, c);
    advance_motion(f, c);
    f->machine.site = outer;
}
