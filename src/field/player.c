/* The player's tick: tile triggers, and a motion that no script is left to carry. */
#include "field/host.h"
#include "field/nodes.h"
#include "formats/map.h"

enum { TELEPORT_FRAMES = 38, HALF_TILE = TILE_SIZE / 2 };

Bytes resident_map(const Field *f)
{
    return bytes_slice(ram_bytes(f, peek32(f, RAM_MAP)), 0, MAP_SIZE);
}

bool player_is_locked(const Field *f)
{
    const Slice *slice = &f->host->slices[0];
    bool in_system_pass =
        f->host->depth && slice->kind == SLICE_RUNNER && node_id(f, slice->node) == ID_SYSTEM;
    if (in_system_pass && peek16(f, scene_block(f) + SCENE_ENGAGEMENTS) == 1) return false;
    return peek32(f, player(f) + NODE_FLAGS) & CFLAG_LOCKED;
}

void player_trigger_tile(Field *f, int x, int z)
{
    const Man *man = &field_scene(f->machine.program, f->host->world.scene)->man;
    Trigger trigger;
    if (!map_trigger_at(resident_map(f), TRIGGER_RECORD, x, z, &trigger) || !trigger.gate) return;
    int record = man_flat_index(man, PARTITION_CUTSCENES, trigger.record);
    HOST_CALL(f, "tile_trigger", "x z record:context", {x, z, record});
    if (record < man->total) node_spawn_cutscene(f, record, false, NULL);
}

static void step_on_tile(Field *f, int x, int z)
{
    player_trigger_tile(f, x, z);
    Trigger trigger;
    if (!map_trigger_at(resident_map(f), TRIGGER_TELEPORT, x, z, &trigger)) return;
    int32_t to_x = (trigger.to_x + 1) * HALF_TILE, to_z = (trigger.to_z + 1) * HALF_TILE;
    HOST_CALL(f, "tile_teleport", "x z", {to_x, to_z});
    timer_start(f, (Timer){TIMER_TELEPORT, TELEPORT_FRAMES, player(f),
                           .values = {to_x, peek_s16(f, player(f) + NODE_Y), to_z}});
}

static void poll_tile(Field *f)
{
    int x = read_s16(f, player(f) + NODE_X) >> 7, z = read_s16(f, player(f) + NODE_Z) >> 7;
    bool locked = cflags(f, player(f), CFLAG_LOCKED);
    if (x != (int32_t)peek32(f, RAM_LAST_TILE) || z != (int32_t)peek32(f, RAM_LAST_TILE + 4)) {
        write32(f, RAM_LAST_TILE, x); /* even when locked, so that crossing is lost */
        write32(f, RAM_LAST_TILE + 4, z);
        if (!locked) step_on_tile(f, x, z);
    } else if (!locked && gflags(f, GFLAG_REPOLL_TILE)) {
        player_trigger_tile(f, x, z);
    }
}

/* The script that starts a motion of the player carries it, but the system script cannot and a dead one does
 * not. */
static void carry_orphan_motion(Field *f)
{
    NodeList list;
    nodes_list_contexts(f, &list);
    Node carrier = player(f);
    for (size_t i = 0; i < list.count; i++) {
        Node node = list.items[i];
        if (peek32(f, node + NODE_MOTION) != peek32(f, player(f) + NODE_MOTION) ||
            !(peek32(f, node + NODE_FLAGS) & CFLAG_BUSY))
            continue;
        if (peek32(f, node + NODE_TICK) == TICK_ACTOR) return;
        carrier = node;
    }
    walk_tick(f, carrier);
}

void player_tick(Field *f)
{
    poll_tile(f);
    if (cflags(f, player(f), CFLAG_BUSY)) carry_orphan_motion(f);
    clip_tick(f, player(f));
}
