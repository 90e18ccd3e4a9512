#include "games/legaia/world/services.h"

#include "games/legaia/state/nodes.h"

/* clang-format off */
enum { SERVICE_SUBJECT = 0x90, SERVICE_RELEASED = 0x94, SERVICE_ELAPSED = 0x9C, SERVICE_LENGTH = 0x9E };
enum { PATH_FROM = 0x14, PATH_TO = 0x24, ARC_CONTROL = 0x3C, ARC_RATE = 0x9E, ARC_END = 0x1000 };
enum { WATCHER_OF_PLAYER = 0x50, WATCHER_MASK = 0x74, EASING_ELAPSED = 0x50 };
enum { PALETTE_ELAPSED = 0x54, PALETTE_FRAMES_OPERAND = 13 };
/* clang-format on */

void services_retire(Field *f, uint32_t tick)
{
    for (Node node; !f->machine.bare && (node = node_with_tick(f, tick));)
        node_kill(f, node);
}

Node service_show(Field *f, uint32_t tick, int32_t frames)
{
    if (frames == UNTIL_RETIRED) services_retire(f, tick);
    Node node = node_create(f, RAM_SYSTEM_LIST, tick);
    write16(f, node + SERVICE_LENGTH, CLAMP(frames, 0, INT16_MAX));
    return node;
}

/* Adds the tick's frames to a count, and says whether that has reached `length`. */
static bool count_up(Field *f, uint32_t count, int32_t length)
{
    int32_t elapsed = peek_s16(f, count) + frames_per_tick(f);
    write16(f, count, MIN(elapsed, length));
    return elapsed >= length;
}

static void timed_tick(Field *f, Node node)
{
    if (count_up(f, node + SERVICE_ELAPSED, peek_s16(f, node + SERVICE_LENGTH))) node_kill(f, node);
}

static void shown_tick(Field *f, Node node)
{
    if (peek_s16(f, node + SERVICE_LENGTH) != UNTIL_RETIRED) timed_tick(f, node);
}

void glide_start(Field *f, int32_t frames)
{
    if (frames == 0) services_retire(f, TICK_CAMERA_GLIDE);
    if (frames == 0 || f->machine.bare) return;
    Node node = node_with_tick(f, TICK_CAMERA_GLIDE);
    if (!node) node = node_create(f, RAM_SYSTEM_LIST, TICK_CAMERA_GLIDE);
    write16(f, node + SERVICE_ELAPSED, 0);
    write16(f, node + SERVICE_LENGTH, frames);
}

static Node start_path(Field *f, uint32_t tick, Node actor, Vector goal)
{
    Node node = node_create(f, RAM_SYSTEM_LIST, tick);
    write32(f, node + SERVICE_SUBJECT, actor);
    for (uint32_t axis = 0; axis < COUNT(goal.axes); axis++) {
        write16(f, node + PATH_FROM + 2 * axis, peek16(f, actor + NODE_X + 2 * axis));
        write16(f, node + PATH_TO + 2 * axis, goal.axes[axis]);
    }
    return node;
}

static Node start_arc(Field *f, Node actor, Vector landing, int32_t apex, int32_t frames)
{
    Node arc = start_path(f, TICK_ARC, actor, landing);
    for (uint32_t axis = 0; axis < COUNT(landing.axes); axis++) {
        int32_t from = peek_s16(f, arc + PATH_FROM + 2 * axis), middle = (from + landing.axes[axis]) >> 1;
        bool is_height = NODE_X + 2 * axis == NODE_Y;
        write16(f, arc + ARC_CONTROL + 2 * axis,
                is_height ? 2 * (MIN(from, landing.axes[axis]) - apex) - middle : middle);
    }
    write16(f, arc + ARC_RATE, frames > 0 ? ARC_END / frames : ARC_END);
    return arc;
}

void ledge_start(Field *f, Vector landing)
{
    enum { APEX_DOWN = 16, APEX_UP = 24, FRAMES = 16 };
    int32_t apex = landing.axes[1] > peek_s16(f, player(f) + NODE_Y) ? APEX_DOWN : APEX_UP;
    Node arc = start_arc(f, player(f), landing, apex, FRAMES),
         ledge = arc ? node_create(f, RAM_SYSTEM_LIST, TICK_LEDGE) : 0;
    write16(f, ledge + SERVICE_LENGTH, FRAMES);
    if (ledge)
        put_cflags(f, player(f), CFLAG_LOCKED, true);
    else
        node_kill(f, arc);
}

static void show_leap(Field *f, uint32_t clip)
{
    write32(f, RAM_PLAYER_CLIP, clip);
    put_lflags(f, player(f), LFLAG_CLAMP, clip != PLAYER_WALKING);
    put_cflags(f, player(f), CFLAG_IN_AIR, clip == PLAYER_LEAPING);
}

static void ledge_tick(Field *f, Node node)
{
    enum { RECOVERY = 6 };
    int32_t before = peek_s16(f, node + SERVICE_ELAPSED), length = peek_s16(f, node + SERVICE_LENGTH);
    bool is_over = count_up(f, node + SERVICE_ELAPSED, length + RECOVERY);
    if (before == 0) show_leap(f, PLAYER_LEAPING);
    if (before < length && before + frames_per_tick(f) >= length) show_leap(f, PLAYER_LANDING);
    if (!is_over) return;
    show_leap(f, PLAYER_WALKING);
    put_cflags(f, player(f), CFLAG_LOCKED, false);
    node_kill(f, node);
}

void arc_start(Field *f, Node actor, Node released, Vector landing, int32_t apex, int32_t frames)
{
    Node arc = start_arc(f, actor, landing, apex, frames);
    Node watcher = arc ? node_create(f, RAM_SYSTEM_LIST, TICK_ARC_WATCHER) : 0;
    write32(f, watcher + SERVICE_SUBJECT, arc);
    write32(f, watcher + SERVICE_RELEASED, released);
    write32(f, watcher + WATCHER_MASK, CFLAG_BUSY);
    write16(f, watcher + WATCHER_OF_PLAYER, actor == player(f));
    if (!watcher) node_kill(f, arc);
}

/* The path is a quadratic Bezier curve. */
static void arc_tick(Field *f, Node arc)
{
    Node actor = peek32(f, arc + SERVICE_SUBJECT);
    int64_t done =
        MIN(peek_s16(f, arc + SERVICE_ELAPSED) + peek_s16(f, arc + ARC_RATE) * frames_per_tick(f), ARC_END);
    int64_t left = ARC_END - done;
    if (left == 0 || node_is_dead(f, actor)) node_kill(f, arc);
    if (node_is_dead(f, actor)) return;

    f->machine.site = node_motion_site(f, actor);
    write16(f, arc + SERVICE_ELAPSED, done);
    for (uint32_t axis = 0; axis < 3 * 2; axis += 2)
        write16(f, actor + NODE_X + axis,
                (left * left * peek_s16(f, arc + PATH_FROM + axis) +
                 2 * left * done * peek_s16(f, arc + ARC_CONTROL + axis) +
                 done * done * peek_s16(f, arc + PATH_TO + axis)) >>
                    (2 * BIT_OF(ARC_END)));
    if (actor != player(f)) write16(f, actor + NODE_HEIGHT, -peek_s16(f, actor + NODE_Y));
}

static void watcher_tick(Field *f, Node watcher)
{
    Node released = peek32(f, watcher + SERVICE_RELEASED);
    if (!node_is_dead(f, peek32(f, watcher + SERVICE_SUBJECT))) return;
    f->machine.site = node_motion_site(f, released);
    put_cflags(f, released, peek32(f, watcher + WATCHER_MASK), false);
    if (peek16(f, watcher + WATCHER_OF_PLAYER))
        put_cflags(f, player(f), peek32(f, watcher + WATCHER_MASK), false);
    node_kill(f, watcher);
}

void easing_start(Field *f, Node actor, Vector goal, int32_t frames)
{
    write16(f, start_path(f, TICK_EASING, actor, goal) + SERVICE_LENGTH, frames);
}

static void easing_tick(Field *f, Node node)
{
    Node actor = peek32(f, node + SERVICE_SUBJECT);
    int32_t frames = peek_s16(f, node + SERVICE_LENGTH);
    bool over = count_up(f, node + EASING_ELAPSED, frames);
    int64_t elapsed = peek_s16(f, node + EASING_ELAPSED);
    if (over) node_kill(f, node);

    f->machine.site = node_upkeep_site(f, actor);
    for (uint32_t axis = 0; axis < 3 * 2; axis += 2) {
        int32_t from = peek_s16(f, node + PATH_FROM + axis), to = peek_s16(f, node + PATH_TO + axis);
        if (to == KEEP_COORDINATE) continue;
        int64_t now = over || frames == 0 ? to : from + (to - from) * elapsed / frames * elapsed / frames;
        write16(f, actor + NODE_X + axis, now);
        if (NODE_X + axis == NODE_Y && cflags(f, actor, CFLAG_FIXED_HEIGHT))
            write16(f, actor + NODE_HEIGHT, -now);
    }
}

void palette_fade_start(Field *f, Node released, uint32_t operands)
{
    Node node = node_create(f, RAM_SYSTEM_LIST, TICK_PALETTE_FADE);
    write32(f, node + SERVICE_SUBJECT, operands);
    write32(f, node + SERVICE_RELEASED, released);
}

static void palette_fade_tick(Field *f, Node node)
{
    Node released = peek32(f, node + SERVICE_RELEASED);
    int32_t frames = peek_s16(f, peek32(f, node + SERVICE_SUBJECT) + PALETTE_FRAMES_OPERAND);
    if (!count_up(f, node + PALETTE_ELAPSED, frames)) return;
    if (released) f->machine.site = node_motion_site(f, released);
    put_cflags(f, released, CFLAG_BUSY, false);
    node_kill(f, node);
}

Node light_of(const Field *f, Node actor)
{
    list_each (node, f, RAM_ACTOR_LIST)
        if (peek32(f, node + NODE_TICK) == TICK_LIGHT && peek32(f, node + SERVICE_SUBJECT) == actor &&
            !node_is_dead(f, node))
            return node;
    return 0;
}

Node light_attach(Field *f, Node actor)
{
    enum { ID_LIGHT = 999 };
    Node light = node_create(f, RAM_ACTOR_LIST, TICK_LIGHT);
    if (light) {
        write16(f, light + NODE_ID, ID_LIGHT);
        write32(f, light + SERVICE_SUBJECT, actor);
    }
    return light;
}

static void light_tick(Field *f, Node node)
{
    if (node_is_dead(f, peek32(f, node + SERVICE_SUBJECT))) node_kill(f, node);
}

typedef void Tick(Field *f, Node node);

static Tick *tick_of(const Field *f, Node node)
{
    switch (peek32(f, node + NODE_TICK)) {
    case TICK_CAMERA_GLIDE: return timed_tick;
    case TICK_ARC: return arc_tick;
    case TICK_ARC_WATCHER: return watcher_tick;
    case TICK_LEDGE: return ledge_tick;
    case TICK_EASING: return easing_tick;
    case TICK_PALETTE_FADE: return palette_fade_tick;
    case TICK_CRAWL: return crawl_tick;
    case TICK_COUNTDOWN: return countdown_tick;
    case TICK_SPLIT_PARTY: return split_party_tick;
    case TICK_LIGHT: return light_tick;
    case TICK_AFTERIMAGE:
    case TICK_CAPTION:
    case TICK_FADE:
    case TICK_FADE_IN:
    case TICK_PALETTE_TINT:
    case TICK_SHUTTER: return shown_tick;
    default: return NULL;
    }
}

void service_tick(Field *f, Node node)
{
    Tick *tick = tick_of(f, node);
    if (tick) tick(f, node);
}

bool service_matters(const Field *f, Node node)
{
    return tick_of(f, node) && tick_of(f, node) != shown_tick && tick_of(f, node) != light_tick;
}
