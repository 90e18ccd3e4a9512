/* The player's tick: the hold on the pad, walking, tile triggers and teleports, and the clip. */
#include "games/legaia/formats/map.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/runner.h"
#include "games/legaia/world/footing.h"
#include "games/legaia/world/services.h"

enum { TELEPORT_FRAMES = 38, HALF_TILE = TILE_SIZE / 2, LEADER_IDLE_CLIP = 99, CLIPS_PER_CHARACTER = 7 };

bool player_is_locked(const Field *f)
{
    const Slice *slice = &f->host->slices[0];
    bool in_system_pass =
        f->host->depth && slice->kind == SLICE_RUNNER && node_id(f, slice->node) == ID_SYSTEM;
    if (in_system_pass && peek16(f, scene_block(f) + SCENE_ENGAGEMENTS) == 1) return false;
    return peek32(f, player(f) + NODE_FLAGS) & CFLAG_LOCKED;
}

bool is_teleporting(const Field *f)
{
    return (int32_t)peek32(f, RAM_TELEPORT_FRAMES) > 0;
}

bool pad_is_held(const Field *f)
{
    return peek32(f, RAM_PAD_HOLD) || is_teleporting(f);
}

void player_note_tile(Field *f)
{
    write32(f, RAM_LAST_TILE, peek_s16(f, player(f) + NODE_X) >> 7);
    write32(f, RAM_LAST_TILE + 4, peek_s16(f, player(f) + NODE_Z) >> 7);
}

void player_log_trigger(Field *f, int x, int z, int record)
{
    HOST_CALL(f, "tile_trigger", "x z record:context", {x, z, record});
}

void player_log_teleport(Field *f)
{
    MapPoint landing = teleport_landing((Trigger){.to_x = (uint8_t)peek8(f, RAM_TELEPORT_TO),
                                                  .to_z = (uint8_t)peek8(f, RAM_TELEPORT_TO + 4)});
    HOST_CALL(f, "tile_teleport", "x z", {landing.x, landing.z});
}

static void start_tile_cutscene(Field *f, int x, int z)
{
    Trigger trigger;
    if (!map_trigger_at(resident_map(f), TRIGGER_RECORD, x, z, &trigger) || !trigger.gate) return;
    player_log_trigger(f, x, z, man_flat_index(loaded_man(f), PARTITION_CUTSCENES, trigger.record));
    node_spawn_numbered_cutscene(f, trigger.record);
}

static void start_teleport(Field *f, int x, int z)
{
    Trigger trigger;
    if (!map_trigger_at(resident_map(f), TRIGGER_TELEPORT, x, z, &trigger)) return;
    write32(f, RAM_TELEPORT_TO, trigger.to_x);
    write32(f, RAM_TELEPORT_TO + 4, trigger.to_z);
    write32(f, RAM_TELEPORT_FRAMES, TELEPORT_FRAMES);
    player_log_teleport(f);
}

static void teleport_tick(Field *f)
{
    int32_t left = (int32_t)peek32(f, RAM_TELEPORT_FRAMES) - frames_per_tick(f);
    write32(f, RAM_TELEPORT_FRAMES, left > 0 ? left : JUST_TELEPORTED);
    if (left > 0) return;

    int32_t x = (int32_t)peek8(f, RAM_TELEPORT_TO), z = (int32_t)peek8(f, RAM_TELEPORT_TO + 4);
    write32(f, RAM_PAD_HOLD, ARRIVAL_PAD_HOLD);
    put_cflags(f, player(f), CFLAG_LOCKED, false);
    write16(f, player(f) + NODE_X, (x + 1) * HALF_TILE);
    write16(f, player(f) + NODE_Z, (z + 1) * HALF_TILE);
    write16(f, player(f) + NODE_Y, host_floor_y(f, player(f)));
    player_note_tile(f);
    regions_refresh(f, x / 2, z / 2);
    start_tile_cutscene(f, x / 2, z / 2);
}

static void poll_tile(Field *f)
{
    int x = read_s16(f, player(f) + NODE_X) >> 7, z = read_s16(f, player(f) + NODE_Z) >> 7;
    bool is_new = x != (int32_t)peek32(f, RAM_LAST_TILE) || z != (int32_t)peek32(f, RAM_LAST_TILE + 4);
    if (is_new) { /* even when locked, so that crossing is lost */
        player_note_tile(f);
        if (peek32(f, RAM_GLOBAL_FLAGS) & GFLAG_REPOLL_TILE) put_gflags(f, GFLAG_REPOLL_TILE, false);
    }
    if (cflags(f, player(f), CFLAG_LOCKED)) return;
    if (is_new || gflags(f, GFLAG_REPOLL_TILE)) start_tile_cutscene(f, x, z);
    if (is_new) start_teleport(f, x, z);
}

void player_choose_clip(Field *f, Node c)
{
    int32_t clip = (int32_t)peek16(f, RAM_PLAYER_CLIP), leader = (int32_t)read16(f, RAM_FIELD_LEADER);
    uint32_t bank = read32(f, RAM_PLAYER_CLIP_BANK);
    if (clip == LEADER_IDLE_CLIP) {
        put_cflags(f, c, CFLAG_PARTY_BANK, false);
        clip = leader + 1;
    } else if (cflags(f, c, CFLAG_PARTY_BANK)) {
        clip += bank ? (uint16_t)(bank - 1) : CLIPS_PER_CHARACTER * leader;
    }
    if (clip != peek_s16(f, c + NODE_CLIP)) write16(f, c + NODE_CLIP, clip);
}

static void engage(Field *f, const Stride *stride)
{
    Node actor = stride->engaged;
    if (peek32(f, actor + NODE_FLAGS) & CFLAG_UNSEEN) put_cflags(f, actor, CFLAG_UNSEEN, false);
    runner_engage(f, actor);
    if (stride->spoke && peek32(f, actor + NODE_FLAGS) & CFLAG_PERSON)
        write16(f, player(f) + NODE_HEADING, node_bearing(f, player(f), actor));
}

/* A free player's clips are the party's, at the usual speed, whatever a script has made them. */
static void take_back_clips(Field *f, Node hero)
{
    if (peek16(f, hero + NODE_CLIP_RATE) != NORMAL_CLIP_RATE)
        write16(f, hero + NODE_CLIP_RATE, NORMAL_CLIP_RATE);
    if (!(peek32(f, hero + NODE_FLAGS) & CFLAG_PARTY_BANK)) put_cflags(f, hero, CFLAG_PARTY_BANK, true);
}

/* Does what the pad asks, and returns the way in which the player has moved. */
static MapPoint obey_pad(Field *f, Bodies *bodies)
{
    Node hero = player(f);
    Pad pad = {pad_turned(peek32(f, RAM_PAD_HELD), peek32(f, RAM_PAD_ROTATION)), peek32(f, RAM_PAD_PRESSED)};
    bool is_animated = peek_s16(f, hero + NODE_CLIP) > 0;
    if (is_animated) take_back_clips(f, hero);
    if (is_animated && !(pad.held & PAD_DIRECTIONS)) settle(f, RAM_PLAYER_CLIP, PLAYER_STANDING);
    if (!(pad.held | pad.pressed) || flag_peek(f, FLAG_SCRIPTED_BATTLE)) return (MapPoint){0};

    bodies_near(f, bodies);
    Stride stride = footing_stride(f, bodies, pad);
    settle(f, RAM_PAD_HELD, pad.held);
    if (is_animated && pad.held & PAD_DIRECTIONS)
        settle(f, RAM_PLAYER_CLIP,
               stride.speed == SPEED_WALKING   ? PLAYER_WALKING
               : stride.speed == SPEED_RUNNING ? PLAYER_RUNNING
                                               : LEADER_IDLE_CLIP);
    if (stride.heading != NOWHERE)
        write16(f, hero + NODE_HEADING, stride.heading - (stride.heading > FULL_TURN / 2 ? FULL_TURN : 0));
    if (stride.way.x) write16(f, hero + NODE_X, stride.at.x);
    if (stride.way.z) write16(f, hero + NODE_Z, stride.at.z);
    if (stride.bumped) idle_note_bump(f, stride.bumped);
    if (!stride.engaged) return stride.way;
    engage(f, &stride);
    return (MapPoint){0};
}

static bool hops_ledge(Field *f, const Bodies *bodies, MapPoint way)
{
    if ((!way.x && !way.z) || !footing_ledge(f, bodies, way)) return false;
    MapPoint at = node_point(f, player(f)), edge = point_moved(at, way, LEDGE_HOP / 3),
             landing = point_moved(at, way, LEDGE_HOP);
    ledge_start(f, (Vector){{landing.x, floor_under(f, player(f), edge.x, edge.z), landing.z}});
    return true;
}

/* The model follows the leader, and a change of model stops the clip for a tick. */
static void follow_leader(Field *f, Node hero)
{
    uint32_t leader = peek16(f, RAM_FIELD_LEADER);
    if (leader == peek16(f, RAM_SHOWN_LEADER)) return;
    write16(f, RAM_SHOWN_LEADER, leader);
    write16(f, hero + NODE_MODEL, peek16(f, RAM_PARTY_MODEL_BASE) + leader);
    write16(f, hero + NODE_CLIP, 0);
    put_cflags(f, hero, CFLAG_MORPHING, false);
}

static uint64_t place_of(const Field *f, Node node)
{
    return (uint64_t)peek16(f, node + NODE_Z) << 32 | peek32(f, node + NODE_X);
}

void player_tick(Field *f)
{
    Node hero = player(f);
    uint32_t quiet = scene_block(f) + SCENE_QUIET_FRAMES;
    settle(f, RAM_PAD_HOLD, (uint32_t)MAX((int64_t)(int32_t)peek32(f, RAM_PAD_HOLD) - frames_per_tick(f), 0));
    if (peek8(f, quiet)) write8(f, quiet, MAX((int32_t)peek8(f, quiet) - frames_per_tick(f), 0));
    bool is_frozen = gflags(f, GFLAG_FREEZE_ACTORS), is_free = !is_frozen && !cflags(f, hero, CFLAG_LOCKED);
    if (is_free && peek16(f, hero + NODE_LOCAL_FLAGS) & LFLAG_CLAMP) put_lflags(f, hero, LFLAG_CLAMP, false);
    const uint64_t place = place_of(f, hero);
    Bodies bodies;
    MapPoint way = is_free && !pad_is_held(f) ? obey_pad(f, &bodies) : (MapPoint){0};

    floor_tick(f, hero);
    bool hops = !is_teleporting(f) && hops_ledge(f, &bodies, way);
    if (is_teleporting(f))
        teleport_tick(f);
    else if (!hops)
        poll_tile(f);
    if (!hops) {
        player_choose_clip(f, hero);
        if (!is_frozen) clip_tick(f, hero);
    }
    follow_leader(f, hero);
    if (!is_free && !gflags(f, GFLAG_CAMERA_FOLLOWS)) return;
    if (gflags(f, GFLAG_ZONE_FOLLOWS)) regions_refresh_at_player(f, HALF_TILE);

    /* So the camera stays behind when a script has put the player elsewhere. */
    if (!is_free || place_of(f, hero) != place || peek32(f, RAM_GLOBAL_FLAGS) & GFLAG_CAMERA_RESTLESS)
        view_follow_player(f);
}
