#include "games/legaia/state/nodes.h"

#include "games/legaia/state/host.h"
#include <math.h>

enum { FIRST_LOCAL_FLAGS = 0x15, NO_BODY = -1, CUTSCENE_BATTLE_DELAY = 4 };
enum { PLAIN_TINT = 0x808080 };

const uint32_t pose_fields[POSE_FIELDS] = {NODE_X, NODE_Y, NODE_Z, NODE_HEADING};
#define NO_MOTION 0xFFFFFFFFU

Node node_with_tick(const Field *f, uint32_t tick)
{
    list_each (node, f, RAM_SYSTEM_LIST)
        if (peek32(f, node + NODE_TICK) == tick && !node_is_dead(f, node)) return node;
    return 0;
}

NodeList nodes_list_contexts(const Field *f)
{
    NodeList list;
    list.count = 0;
    if (f->machine.bare) list.items[list.count++] = HOME_BARE_CONTEXT;
    static const uint32_t lists[] = {RAM_SYSTEM_LIST, RAM_ACTOR_LIST};
    for (size_t i = 0; i < COUNT(lists); i++) {
        list_each (node, f, lists[i]) {
            /* Other kinds of node use the same fields for other things. */
            uint32_t tick = peek32(f, node + NODE_TICK);
            bool runs_script = (tick == TICK_ACTOR || tick == TICK_SYSTEM) && peek32(f, node + NODE_SCRIPT);
            bool listed = f->machine.bare ? node != HOME_BARE_CONTEXT : runs_script;
            if (listed && !node_is_dead(f, node) && list.count < COUNT(list.items))
                list.items[list.count++] = node;
        }
    }
    return list;
}

Node node_find(const Field *f, int32_t id)
{
    /* Of two contexts with one id, the one that is running is meant. */
    const Slice *slice = slice_top(f);
    if (slice && slice_is_script(slice) && node_id(f, slice->node) == id) return slice->node;
    if (id == ID_PLAYER) return player(f);
    NodeList list = nodes_list_contexts(f);
    for (size_t i = 0; i < list.count; i++)
        if (node_id(f, list.items[i]) == id) return list.items[i];
    return 0;
}

static const Scene *loaded_scene(const Field *f)
{
    return program_scene(f->machine.program, f->host->world.scene);
}

int node_record(const Field *f, Node node)
{
    if (f->host->world.scene == NOWHERE) return NOWHERE;
    const Scene *scene = loaded_scene(f);
    uint32_t offset = peek32(f, node + NODE_SCRIPT) - f->host->world.code_address;
    int32_t id = node_id(f, node);
    size_t likely = (size_t)(id == ID_SYSTEM ? scene->group_sizes.items[PARTITION_OBJECTS] : id);
    if (likely < scene->records.count && scene->records.items[likely].offset == offset) return (int)likely;
    for (size_t i = 0; i < scene->records.count && !scene->records.items[i].isa->in_background; i++)
        if (scene->records.items[i].offset == offset) return (int)i;
    return NOWHERE;
}

Site node_site(const Field *f, Node node, Agent agent)
{
    int32_t pc = f->machine.bare ? (int32_t)peek16(f, node + NODE_PC) : peek_s16(f, node + NODE_PC);
    int record = node == player(f) ? NOWHERE : node_record(f, node);
    return (Site){agent, node_id(f, node), {f->host->world.scene, record, pc}, 0};
}

Site node_upkeep_site(const Field *f, Node node)
{
    return (Site){BY_HOST, node_id(f, node), {f->host->world.scene, NOWHERE, 0}, 0};
}

Site node_motion_site(const Field *f, Node node)
{
    Site site = {BY_MOTION};
    if (!machine_locate(&f->machine, peek32(f, node + NODE_MOTION), &site.at))
        return node_upkeep_site(f, node);
    site.context = program_record_at(f->machine.program, site.at.scene, site.at.record)->context;
    return site;
}

static Node node_allocate(Field *f)
{
    uint32_t top = peek32(f, RAM_FREE_TOP);
    if (top >= POOL_NODES) return 0;
    Node node = peek32(f, RAM_FREE_STACK + 4 * top);
    write32(f, RAM_FREE_TOP, (int64_t)top - 1);

    /* The game leaves much of a node as its last user did. Only this byte is then read before it is written.
     */
    write_bytes(f, node, (Bytes){NULL, NODE_IDLE_CURSOR_HIGH});
    write_bytes(f, node + NODE_MORPH_RISES, (Bytes){NULL, NODE_SIZE - NODE_MORPH_RISES});
    f->host->stalled_at[node_slot(node)] = 0;
    f->watchdog.last_look[node_slot(node)] = 0;
    return node;
}

static void list_append(Field *f, uint32_t list, Node node)
{
    Node head = peek32(f, list), tail = head;
    list_each (member, f, list)
        tail = member;
    write32(f, tail + NODE_NEXT, node);
    write32(f, node + NODE_PREVIOUS, tail);
    write32(f, node + NODE_LIST, head);
    write32(f, head + NODE_TICK, node); /* a head keeps its tail there */
}

Node node_create(Field *f, uint32_t list, uint32_t tick)
{
    Node node = f->machine.bare ? 0 : node_allocate(f);
    if (!node) return 0;
    write32(f, node + NODE_TICK, tick);
    list_append(f, list, node);
    return node;
}

static void list_remove(Field *f, Node node)
{
    Node next = peek32(f, node + NODE_NEXT), previous = peek32(f, node + NODE_PREVIOUS);
    write32(f, previous + NODE_NEXT, next);
    write32(f, next ? next + NODE_PREVIOUS : peek32(f, node + NODE_LIST) + NODE_TICK, previous);
}

void node_go_last(Field *f, Node node)
{
    if (f->machine.bare) return;
    list_remove(f, node);
    write32(f, node + NODE_NEXT, 0);
    list_append(f, RAM_ACTOR_LIST, node);
}

void node_release(Field *f, Node node)
{
    list_remove(f, node);
    uint32_t top = peek32(f, RAM_FREE_TOP) + 1;
    if (top < POOL_NODES) {
        write32(f, RAM_FREE_STACK + 4 * top, node);
        write32(f, RAM_FREE_TOP, top);
    }
    if (peek32(f, node + NODE_TICK) != TICK_EFFECT) machine_notify(&f->machine, EVENT_LAYOUT, NO_CONTEXT);
}

static void give_body(Field *f, Node node, int32_t clip)
{
    write16(f, node + NODE_CLIP, clip);
    write16(f, node + NODE_LOCAL_FLAGS, FIRST_LOCAL_FLAGS);
    write16(f, node + NODE_CLIP_RATE, NORMAL_CLIP_RATE);
    write16(f, node + NODE_SCALE, FULL_SCALE);
}

static void put_at(Field *f, Node node, int64_t x, int64_t z)
{
    write16(f, node + NODE_X, x);
    write16(f, node + NODE_Z, z);
}

void nodes_reset(Field *f)
{
    for (uint32_t i = 0; i < POOL_NODES; i++)
        write32(f, RAM_FREE_STACK + 4 * i, RAM_POOL + i * NODE_SIZE);
    write32(f, RAM_FREE_TOP, POOL_NODES - 1);
    for (uint32_t list = RAM_SYSTEM_LIST; list < RAM_PLAYER; list += 4)
        write32(f, list, node_allocate(f));
    write32(f, RAM_LAST_LIST, node_allocate(f));

    Node hero = node_create(f, RAM_SYSTEM_LIST, TICK_PLAYER);
    write32(f, RAM_PLAYER, hero);
    machine_notify(&f->machine, EVENT_LAYOUT, NO_CONTEXT);
    write32(f, hero + NODE_FLAGS, CFLAG_PERSON | CFLAG_PARTY_BANK);
    write32(f, hero + NODE_MOTION, NO_MOTION);
    give_body(f, hero, PLAYER_STANDING);
    write32(f, hero + NODE_TINT, PLAIN_TINT);
    write32(f, RAM_PLAYER_CLIP, PLAYER_STANDING);
    put_at(f, hero, peek32(f, RAM_ARRIVAL_X), peek32(f, RAM_ARRIVAL_Z));

    static const uint32_t standing[] = {TICK_BOX, TICK_RAMPS, TICK_DISPLAY};
    for (size_t i = 0; i < COUNT(standing); i++)
        node_create(f, RAM_SYSTEM_LIST, standing[i]);
}

static Node spawn(Field *f, int record, uint32_t list, uint32_t tick, RecordHeader *header)
{
    const Record *source = &loaded_scene(f)->records.items[record];
    Node node = source->problem ? 0 : node_allocate(f);
    if (!node) {
        HOST_CALL(f, "spawn_failed", "context reason:text", {source->context},
                  .text = source->problem ? source->problem : "all 143 nodes are in use");
        return 0;
    }
    if (!field_record_header(f->machine.program, f->host->world.scene, record, header))
        *header = (RecordHeader){0};
    write32(f, node + NODE_TICK, tick);
    write16(f, node + NODE_ID, tick == TICK_SYSTEM ? ID_SYSTEM : record);
    write32(f, node + NODE_SCRIPT, f->host->world.code_address + source->offset);
    list_append(f, list, node);

    /* From here on the context can be found, so a watch on it sees its first values. */
    machine_notify(&f->machine, EVENT_LAYOUT, NO_CONTEXT);
    write16(f, node + NODE_PC, source->entry);
    write16(f, node + NODE_SCALE, FULL_SCALE);
    write16(f, node + NODE_BOUND_CLIP, -1);
    write32(f, node + NODE_TINT, PLAIN_TINT);
    if (list == RAM_ACTOR_LIST || tick == TICK_SYSTEM) write32(f, node + NODE_MOTION, NO_MOTION);
    return node;
}

void node_copy_pose(Field *f, Node node, Node from)
{
    for (size_t i = 0; i < POSE_FIELDS; i++)
        write16(f, node + pose_fields[i], read16(f, from + pose_fields[i]));
}

void node_put_on_home_tile(Field *f, Node node, int32_t x, int32_t z)
{
    put_at(f, node, tile_centre(x), tile_centre(z));
    write8(f, node + NODE_TILE_X, x & 0x7F);
    write8(f, node + NODE_TILE_Z, z & 0x7F);
}

Node node_spawn_placement(Field *f, int record)
{
    RecordHeader header;
    Node node = spawn(f, record, RAM_ACTOR_LIST, TICK_ACTOR, &header);
    if (!node) return 0;
    write32(f, node + NODE_FLAGS, CFLAG_PERSON | (header.model >= FIRST_PARTY_MODEL ? CFLAG_PARTY_BANK : 0));
    write16(f, node + NODE_MODEL, header.model);
    give_body(f, node, header.clip);
    node_put_on_home_tile(f, node, header.x, header.z);
    return node;
}

Node node_spawn_object(Field *f, int record, int32_t x, int32_t z)
{
    RecordHeader header;
    Node node = spawn(f, record, RAM_ACTOR_LIST, TICK_ACTOR, &header);
    if (!node) return 0;
    /* Whatever its partition, the record is read as an object's. */
    if (!loaded_scene(f)->loose &&
        record_header_parse(program_code(f->machine.program, f->host->world.scene, record).bytes,
                            PARTITION_OBJECTS, &header))
        write16(f, node + NODE_PC, (int64_t)header.size);
    give_body(f, node, header.clip);
    put_at(f, node, x, z);
    if (!loaded_scene(f)->loose) write16(f, node + NODE_Y, floor_under(f, node, x, z));
    return node;
}

Node node_spawn_system(Field *f)
{
    RecordHeader header;
    const int *counts = loaded_scene(f)->group_sizes.items;
    if (counts[PARTITION_PLACEMENTS] == 0) return 0;
    return spawn(f, counts[PARTITION_OBJECTS], RAM_SYSTEM_LIST, TICK_SYSTEM, &header);
}

/* The first flag of a gate's list that is `refusing`, or -1. */
static int32_t gate_refuses(Field *f, Bytes flags, bool refusing)
{
    for (size_t at = 0; at < flags.size; at += 2) {
        int32_t flag = (int32_t)bytes_le(flags, at, 2);
        if (flag_test(f, flag) == refusing) return flag;
    }
    return -1;
}

bool node_gates_allow(Field *f, int record, Error *why)
{
    RecordHeader header;
    Code code = machine_code(&f->machine, f->host->world.scene, record);
    if (!record_header_parse(code.bytes, PARTITION_CUTSCENES, &header)) return true; /* spawn reports it */
    int32_t set = gate_refuses(f, header.none_of, true),
            clear = set < 0 ? gate_refuses(f, header.all_of, false) : -1;
    if (set < 0 && clear < 0) return true;

    if (why) {
        SCOPED Text flag = {0};
        symbols_add_both(&f->machine.program->symbols, &flag, KIND_FLAG, MAX(set, clear), EVERY_SCENE);
        error_set(why, "its gate refuses while flag %s is %s", text_string(&flag), set < 0 ? "clear" : "set");
    } else {
        HOST_CALL(f, "record_refused", "context flag value", {record, MAX(set, clear), set >= 0});
    }
    return false;
}

Node node_spawn_cutscene(Field *f, int record, bool force, Error *why)
{
    if (!force && !node_gates_allow(f, record, why)) return 0;
    RecordHeader header;
    Node node = spawn(f, record, RAM_SYSTEM_LIST, TICK_ACTOR, &header);
    if (!node) return 0;
    write32(f, node + NODE_FLAGS, CFLAG_ENGAGED);
    write16(f, node + NODE_CLIP, NO_BODY);
    write16(f, node + NODE_CLIP_RATE, NORMAL_CLIP_RATE);
    increase16(f, node + NODE_ENGAGEMENTS, 1); /* which keeps a lock, but does not make one */
    increase16(f, scene_block(f) + SCENE_ENGAGEMENTS, 1);
    idle_stand_all(f);
    write8(f, RAM_BATTLE_DELAY, CUTSCENE_BATTLE_DELAY);
    node_announce_cutscene(f, record);
    return node;
}

void node_announce_cutscene(Field *f, int record)
{
    f->watchdog.last_cutscene = watchdog_now(f);
    f->watchdog.cutscene = record;
    machine_notify(&f->machine, EVENT_SPAWN, record);
}

void node_spawn_numbered_cutscene(Field *f, int index)
{
    if (index < loaded_man(f)->counts[PARTITION_CUTSCENES])
        node_spawn_cutscene(f, man_flat_index(loaded_man(f), PARTITION_CUTSCENES, index), false, NULL);
}

bool node_reset(Field *f, Node node)
{
    const Scene *scene = loaded_scene(f);
    int32_t id = script_id(f, node);
    if (id >= loaded_man(f)->total) return false;
    node_note_leak(f, node, LEAK_RESPAWNED);

    /* An object's header is shorter, but the game reads it as a placement's all the same. */
    RecordHeader header;
    Bytes record = ram_bytes(f, f->host->world.code_address + scene->records.items[id].offset);
    record_header_parse(record, PARTITION_PLACEMENTS, &header);
    put_cflags(f, node, ~0x9EBFFAFEU, false);
    give_body(f, node, header.clip);
    node_put_on_home_tile(f, node, header.x, header.z);
    write16(f, node + NODE_PC, (int64_t)header.size);
    write8(f, node + NODE_IDLE_CURSOR, 0);
    static const uint32_t cleared[] = {NODE_ENGAGEMENTS, NODE_PROGRESS, NODE_FIELD70,
                                       NODE_TINT_BLEND,  NODE_HEIGHT,   NODE_RUNNER};
    for (size_t i = 0; i < COUNT(cleared); i++)
        write16(f, node + cleared[i], 0);
    write16(f, peek32(f, node + NODE_MODEL_STATE) + MODEL_LOOK_PART, -1);
    f->host->stalled_at[node_slot(node)] = 0;
    return true;
}

int32_t node_bearing(Field *f, Node from, Node to)
{
    int32_t dx = read_s16(f, to + NODE_X) - read_s16(f, from + NODE_X);
    int32_t dz = read_s16(f, to + NODE_Z) - read_s16(f, from + NODE_Z);

    /* The game looks up an eighth of a turn by the slope, and both are rounded down. */
    enum { SLOPE_STEPS = 2048, QUARTER = FULL_TURN / 4, HALF = FULL_TURN / 2 };
    int32_t slope = MIN(abs(dx), abs(dz)) * SLOPE_STEPS / MAX(MAX(abs(dx), abs(dz)), 1);
    int32_t angle =
        slope == SLOPE_STEPS ? QUARTER / 2 : (int32_t)(atan((double)slope / SLOPE_STEPS) * HALF / M_PI);
    if (abs(dz) < abs(dx)) angle = QUARTER - angle;
    if (dz > 0) angle = HALF - angle;
    return (dx > 0 ? -angle : angle) & (FULL_TURN - 1);
}

void node_note_leak(Field *f, Node node, LeakKind kind)
{
    if (peek16(f, node + NODE_ENGAGEMENTS)) f->host->leak = (Leak){kind, node, f->machine.site};
}

void node_forget_leak(Field *f, Node node)
{
    bool is_paid_back = f->host->leak.kind == LEAK_DIED || f->host->leak.kind == LEAK_DISENGAGED;
    if (f->host->leak.node == node && is_paid_back) f->host->leak = (Leak){0};
}
