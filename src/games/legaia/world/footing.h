/* The game's rules for one tick of walking: walls, sliding along them, contact and ledges. They only look, so
 * that the stub can move the player by them, and the pilot can try each way first. */
#pragma once

#include "games/legaia/formats/map.h"
#include "games/legaia/state/ram.h"

#define PAD_DIRECTIONS (PAD_UP | PAD_RIGHT | PAD_DOWN | PAD_LEFT)

/* How near a probe must be, on both axes, to meet a person; a person who is spoken to; and an object. */
enum { PERSON_REACH = 40, TALK_REACH = 72, OBJECT_REACH = 80 };

/* Where the probes for actors are: ahead of the player, and to each side. */
enum { PROBE_AHEAD = 64, PROBE_ASIDE = 32 };

/* A floor that differs by more than this makes a ledge. */
enum { LEDGE_HEIGHT = 96 };

/* An actor or object that is solid. */
typedef struct {
    Node node;
    MapPoint at;
    bool is_object, on_touch; /* with the second, a step that it blocks engages it */
} Body;

typedef struct {
    Body items[POOL_NODES];
    size_t count;
} Bodies;

/* False if it is not solid. */
bool body_of(const Field *f, Node node, Body *body);

/* In the order of their list: all of them; and those that the player can meet in this tick, being in view. */
void bodies_of_scene(const Field *f, Bodies *bodies);
void bodies_near(const Field *f, Bodies *bodies);

/* Whether it stops a step along one axis from `at`, such as {0, -1}. */
bool body_blocks(const Body *body, MapPoint at, MapPoint way);

/* Whether the button reaches it from `at`, for a player who faces `way`. */
bool body_hears(const Body *body, MapPoint at, MapPoint way);

typedef struct {
    uint32_t held, pressed; /* up is +z, and right +x */
} Pad;

typedef struct {
    MapPoint at;  /* where the player ends */
    MapPoint way; /* the sign of each axis on which they moved */
    int heading;  /* or NOWHERE if no direction is held */
    int speed;
    Node engaged, bumped; /* or 0 */
    bool spoke;           /* it was the button that engaged */
} Stride;

/* Far enough for all that one tick can meet. */
enum { STRIDE_REACH = 384 };

Stride footing_stride(const Field *f, const Bodies *bodies, Pad pad);

/* Whether a player who has just moved this way hops up or down a ledge. */
bool footing_ledge(const Field *f, const Bodies *bodies, MapPoint way);

/* The buttons with their direction turned clockwise by eighths. */
uint32_t pad_turned(uint32_t buttons, uint32_t eighths);

static inline MapPoint node_point(const Field *f, Node node)
{
    return (MapPoint){peek_s16(f, node + NODE_X), peek_s16(f, node + NODE_Z)};
}

static inline MapPoint point_moved(MapPoint at, MapPoint way, int32_t distance)
{
    return (MapPoint){at.x + way.x * distance, at.z + way.z * distance};
}

/* The greater of the distances along the two axes. */
static inline int32_t point_distance(MapPoint a, MapPoint b)
{
    return MAX(abs(a.x - b.x), abs(a.z - b.z));
}

static inline uint32_t pad_of_way(MapPoint way)
{
    return (way.x > 0 ? PAD_RIGHT : way.x ? PAD_LEFT : 0U) | (way.z > 0 ? PAD_UP : way.z ? PAD_DOWN : 0U);
}

static inline MapPoint way_of_compass(int direction)
{
    return (MapPoint){compass_x(direction), compass_z(direction)};
}
