/* The player's tick: the hold on the pad, tile triggers and teleports, and the clip. */
#include "games/legaia/formats/map.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"

enum { TELEPORT_FRAMES = 38, HALF_TILE = TILE_SIZE / 2, LEADER_IDLE_CLIP = 99, CLIPS_PER_CHARACTER = 7 };

bool player_is_locked(const Field *f)
{
    const Slice *slice = &f->host->slices[0];
    bool in_system_pass =
        f->host->depth && slice->kind == SLICE_RUNNER && node_id(f, slice->node) == ID_SYSTEM;
    if (in_system_pass && peek16(f, scene_block(f) + SCENE_ENGAGEMENTS) == 1) return false;
    return peek32(f, player(f) + NODE_FLAGS) & CFLAG_LOCKED;
}

static bool is_teleporting(const Field *f)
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

static void start_tile_cutscene(Field *f, int x, int z)
{
    Trigger trigger;
    if (!map_trigger_at(resident_map(f), TRIGGER_RECORD, x, z, &trigger) || !trigger.gate) return;
    HOST_CALL(f, "tile_trigger", "x z record:context",
              {x, z, man_flat_index(loaded_man(f), PARTITION_CUTSCENES, trigger.record)});
    node_spawn_numbered_cutscene(f, trigger.record);
}

static void start_teleport(Field *f, int x, int z)
{
    Trigger trigger;
    if (!map_trigger_at(resident_map(f), TRIGGER_TELEPORT, x, z, &trigger)) return;
    HOST_CALL(f, "tile_teleport", "x z", {(trigger.to_x + 1) * HALF_TILE, (trigger.to_z + 1) * HALF_TILE});
    write32(f, RAM_TELEPORT_TO, trigger.to_x);
    write32(f, RAM_TELEPORT_TO + 4, trigger.to_z);
    write32(f, RAM_TELEPORT_FRAMES, TELEPORT_FRAMES);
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

void player_tick(Field *f)
{
    Node hero = player(f);
    settle(f, RAM_PAD_HOLD, (uint32_t)MAX((int64_t)(int32_t)peek32(f, RAM_PAD_HOLD) - frames_per_tick(f), 0));
    bool is_frozen = gflags(f, GFLAG_FREEZE_ACTORS), is_free = !is_frozen && !cflags(f, hero, CFLAG_LOCKED);
    if (is_free && peek16(f, hero + NODE_LOCAL_FLAGS) & LFLAG_CLAMP) put_lflags(f, hero, LFLAG_CLAMP, false);
    if (is_free && !pad_is_held(f)) settle(f, RAM_PLAYER_CLIP, PLAYER_STANDING);

    floor_tick(f, hero);
    if (is_teleporting(f))
        teleport_tick(f);
    else
        poll_tile(f);

    player_choose_clip(f, hero);
    if (!is_frozen) clip_tick(f, hero);
    if (gflags(f, GFLAG_ZONE_FOLLOWS) && (is_free || gflags(f, GFLAG_CAMERA_FOLLOWS)))
        regions_refresh_at_player(f, HALF_TILE);
}
