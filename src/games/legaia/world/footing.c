#include "games/legaia/world/footing.h"

#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"

/* clang-format off */
#define RAM_CAMERA_MODE    0x8007B607U /* in the high nibble */
#define RAM_RUN_BY_DEFAULT 0x800846CCU
/* clang-format on */

enum { COMPASS_POINTS = 8, SMALL_STEP = 2 };

/* Being out of view does not count, unless it has no body: the engine ends that as the player comes near. */
bool body_of(const Field *f, Node node, Body *body)
{
    uint32_t flags = peek32(f, node + NODE_FLAGS);
    if (peek32(f, node + NODE_TICK) != TICK_ACTOR || flags & (CFLAG_NO_CONTACT | CFLAG_DEAD) ||
        (flags & CFLAG_UNSEEN && peek_s16(f, node + NODE_CLIP) < 0))
        return false;
    *body = (Body){node, node_point(f, node), !(flags & (CFLAG_PERSON | CFLAG_PARTY_BANK)),
                   !(flags & (CFLAG_PERSON | CFLAG_EXAMINED))};
    if (body->is_object)
        body->at = map_object_box(resident_map(f), (int)peek16(f, node + NODE_DESCRIPTOR), body->at);
    return true;
}

void bodies_of_scene(const Field *f, Bodies *bodies)
{
    bodies->count = 0;
    list_each (node, f, RAM_ACTOR_LIST)
        bodies->count += body_of(f, node, &bodies->items[bodies->count]);
}

void bodies_near(const Field *f, Bodies *bodies)
{
    MapPoint here = node_point(f, player(f));
    bodies_of_scene(f, bodies);
    array_keep(body, bodies,
               point_distance(body->at, here) < STRIDE_REACH && !node_is_out_of_view(f, body->node));
}

static bool body_meets(const Body *body, MapPoint probe)
{
    return point_distance(body->at, probe) < (body->is_object ? OBJECT_REACH : PERSON_REACH);
}

/* Cells round X up and Z down, and the reach makes up for that. */
static MapPoint probe_at(MapPoint at, MapPoint way, int32_t side)
{
    MapPoint ahead = point_moved(at, way, way.x > 0 || way.z < 0 ? PROBE_AHEAD : PROBE_AHEAD - 1);
    return point_moved(ahead, (MapPoint){!way.x, !way.z}, side * PROBE_ASIDE);
}

bool body_blocks(const Body *body, MapPoint at, MapPoint way)
{
    return body_meets(body, probe_at(at, way, -1)) || body_meets(body, probe_at(at, way, 0)) ||
           body_meets(body, probe_at(at, way, 1));
}

bool body_hears(const Body *body, MapPoint at, MapPoint way)
{
    return point_distance(body->at, point_moved(at, way, PROBE_AHEAD)) <
           (body->is_object ? OBJECT_REACH : TALK_REACH);
}

static int compass_of_pad(uint32_t buttons)
{
    for (int direction = 0; direction < COMPASS_POINTS; direction++)
        if (pad_of_way(way_of_compass(direction)) == (buttons & PAD_DIRECTIONS)) return direction;
    return NOWHERE;
}

uint32_t pad_turned(uint32_t buttons, uint32_t eighths)
{
    if (!eighths || !(buttons & PAD_DIRECTIONS)) return buttons;
    int from = compass_of_pad(buttons); /* opposite directions together count as up */
    uint32_t to = ((from == NOWHERE ? COMPASS_POINTS / 2 : (uint32_t)from) + eighths) % COMPASS_POINTS;
    return (buttons & ~(uint32_t)PAD_DIRECTIONS) | pad_of_way(way_of_compass((int)to));
}

/* A player who walks straight at a wall also goes toward the side on which more of it is open. */
static uint32_t with_slide(Bytes map, MapPoint at, uint32_t held)
{
    enum { AHEAD = 62, ASIDE = 33, SPACING = 32, WIDEST = 96 };
    uint32_t directions = held & PAD_DIRECTIONS;
    if (compass_of_pad(held) != NOWHERE && compass_of_pad(held) & 1) return directions;
    for (int direction = 0; direction < COMPASS_POINTS; direction += 2) {
        MapPoint way = way_of_compass(direction), side = {!way.x, !way.z},
                 ahead = point_moved(at, way, AHEAD);
        if (!(held & pad_of_way(way)) ||
            !(map_wall_at(map, ahead) || map_wall_at(map, point_moved(ahead, side, ASIDE)) ||
              map_wall_at(map, point_moved(ahead, side, -ASIDE))))
            continue;
        int32_t leaning = 0;
        for (int32_t offset = -WIDEST; offset <= WIDEST; offset += SPACING)
            leaning += map_wall_at(map, point_moved(ahead, side, offset)) ? 0 : offset;
        directions |= pad_of_way(point_moved((MapPoint){0}, side, leaning));
    }
    return directions;
}

static int speed_of(const Field *f, uint32_t held)
{
    if (peek8(f, RAM_WORLD_MAP)) return SPEED_ON_WORLD_MAP;
    bool runs = !(held & peek32(f, RAM_RUN_BUTTONS)) != !peek32(f, RAM_RUN_BY_DEFAULT);
    return runs ? SPEED_RUNNING : SPEED_WALKING;
}

static int32_t stride_length(const Field *f, const Stride *stride, uint32_t directions)
{
    enum { CELL_IS_SLOW = 0x4000, EVEN_DIAGONALS = 4 };
    int32_t length =
        (stride->speed * (int32_t)peek16(f, player(f) + NODE_SCALE) / FULL_SCALE) * (int32_t)peek8(f, RAM_DT);
    if (map_tile_bits(resident_map(f), stride->at.x >> 7, stride->at.z >> 7) & CELL_IS_SLOW &&
        peek8(f, scene_block(f) + SCENE_BYTE61) == 1)
        length /= 2;
    bool is_diagonal = directions & (PAD_UP | PAD_DOWN) && directions & (PAD_LEFT | PAD_RIGHT);
    return peek8(f, RAM_CAMERA_MODE) >> 4 == EVEN_DIAGONALS && is_diagonal ? length - length / 4 : length;
}

/* Returns whether it has met a body that a touch engages. */
static bool step_along(Bytes map, const Bodies *bodies, MapPoint way, Stride *stride)
{
    if (!way.x && !way.z) return false;
    bool blocked = map_wall_ahead(map, stride->at, way), touched = false;
    for (int32_t side = -1; side <= 1; side++) {
        array_each (body, bodies) {
            if (!body_meets(body, probe_at(stride->at, way, side))) continue;
            blocked = true;
            touched |= body->on_touch;
            stride->bumped = body->node;
        }
    }
    if (blocked) return touched;
    stride->at = point_moved(stride->at, way, SMALL_STEP);
    *(way.x ? &stride->way.x : &stride->way.z) = way.x + way.z;
    return false;
}

static void speak(const Bodies *bodies, int direction, Stride *stride)
{
    Node last = 0;
    array_each (body, bodies) {
        if (!body_hears(body, stride->at, way_of_compass(direction))) continue;
        stride->spoke |= !body->on_touch;
        last = body->node;
    }
    if (stride->spoke) stride->engaged = last;
}

Stride footing_stride(const Field *f, const Bodies *bodies, Pad pad)
{
    Bytes map = resident_map(f);
    Stride stride = {node_point(f, player(f)), .speed = speed_of(f, pad.held)};
    uint32_t directions = with_slide(map, stride.at, pad.held);
    int direction = compass_of_pad(directions);
    stride.heading = direction == NOWHERE ? NOWHERE : direction * COMPASS_STEP;
    if (direction == NOWHERE)
        direction = (int)(peek16(f, player(f) + NODE_HEADING) % FULL_TURN) / COMPASS_STEP;

    MapPoint along_z = {0, directions & PAD_UP ? 1 : -!!(directions & PAD_DOWN)},
             along_x = {directions & PAD_RIGHT ? 1 : -!!(directions & PAD_LEFT), 0};
    bool may_engage = !peek8(f, scene_block(f) + SCENE_QUIET_FRAMES);
    for (int32_t left = stride_length(f, &stride, directions); left > 0; left -= SMALL_STEP) {
        bool touched = step_along(map, bodies, along_z, &stride);
        touched |= step_along(map, bodies, along_x, &stride);
        if (stride.engaged || !may_engage) continue;
        if (touched)
            stride.engaged = stride.bumped;
        else if (pad.pressed & peek32(f, RAM_CONFIRM_BUTTONS))
            speak(bodies, direction, &stride);
    }
    return stride;
}

static bool is_clear(const Field *f, const Bodies *bodies, MapPoint point)
{
    array_each (body, bodies)
        if (body_meets(body, point)) return false;
    return !map_wall_at(resident_map(f), point);
}

bool footing_ledge(const Field *f, const Bodies *bodies, MapPoint way)
{
    MapPoint at = node_point(f, player(f)), edge = point_moved(at, way, LEDGE_HOP / 3);
    return abs(floor_under(f, player(f), edge.x, edge.z) - peek_s16(f, player(f) + NODE_Y)) > LEDGE_HEIGHT &&
           is_clear(f, bodies, point_moved(at, way, 2 * LEDGE_HOP / 3)) &&
           is_clear(f, bodies, point_moved(at, way, LEDGE_HOP));
}
