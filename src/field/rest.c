/* Tells when an open-ended run has nothing new to do: its state at the end of a tick has been seen before. */
#include "field/describe.h"
#include "field/host.h"
#include "field/nodes.h"

/* A state's fingerprint maps to the time at which it was first seen. */
enum { FINGERPRINT_LIMIT = 1 << 20 };

void rest_reset(Machine *machine)
{
    Watchdog *watchdog = &as_field(machine)->watchdog;
    map_free(&watchdog->seen);
    *watchdog = (Watchdog){0};
}

static uint64_t hash_range(const Field *f, uint32_t start, uint32_t end, uint64_t hash)
{
    uint32_t offset = ram_offset(start, end - start);
    return offset == RAM_NOWHERE ? hash : bytes_hash((Bytes){f->machine.bytes + offset, end - start}, hash);
}

/* Leaves out the clip clock, and the engagement count, which grows on every stalled tick. */
static uint64_t hash_node(const Field *f, Node node, uint64_t hash)
{
    uint8_t copy[NODE_SIZE] = {0};
    Bytes bytes = bytes_slice(ram_bytes(f, node), 0, NODE_SIZE);
    memcpy(copy, bytes.data, bytes.size);
    store_le(copy + NODE_ENGAGEMENTS, 2, 0);
    store_le(copy + NODE_CLIP_CURSOR, 2, 0);
    store_le(copy + NODE_LOCAL_FLAGS, 2, load_le(copy + NODE_LOCAL_FLAGS, 2) & ~(uint32_t)LFLAG_CLIP_END);
    return bytes_hash((Bytes){copy, sizeof copy}, hash);
}

/* Everything that a script can read, but for the clocks. */
static uint64_t fingerprint(const Field *f, const NodeList *contexts)
{
    static const uint32_t ranges[][2] = {
        {RAM_GLOBAL_FLAGS, RAM_GLOBAL_FLAGS + 4},
        {RAM_ARRIVAL_X, RAM_COMPASS},
        {RAM_MENU, RAM_LAST_TILE + 8},
        {RAM_PARTY_SIZE, RAM_TIMER_FLAGS + 4},
        {RAM_CHARACTERS, RAM_BAG + 2 * BAG_SLOTS},
        {RAM_VARS, RAM_VARS + 2 * VAR_COUNT},
        {RAM_BOX, RAM_BOX + 4},
    };
    const Host *host = f->host;
    size_t used =
        (size_t)((const uint8_t *)&host->world.timers[host->world.timer_end] - (const uint8_t *)&host->world);
    uint64_t hash = bytes_hash((Bytes){(const uint8_t *)&host->world, used}, 0);
    for (size_t i = 0; i < COUNT(ranges); i++)
        hash = hash_range(f, ranges[i][0], ranges[i][1], hash);
    hash = hash_range(f, scene_block(f) + SCENE_CHOICE, scene_block(f) + SCENE_BLOCK_SIZE, hash);
    for (size_t i = 0; i < contexts->count; i++)
        hash = hash_node(f, contexts->items[i], hash);
    return hash;
}

/* Adds the clip clocks that scripts have read since `time`. */
static uint64_t add_clocks(const Field *f, const NodeList *contexts, uint64_t time, uint64_t hash)
{
    for (size_t i = 0; i < contexts->count; i++) {
        Node node = contexts->items[i];
        if (f->watchdog.last_clip_read[node_slot(node)] < time) continue;
        hash = hash_range(f, node + NODE_LOCAL_FLAGS, node + NODE_CLIP_RATE, hash);
    }
    return hash;
}

/* When this state was first seen; 0 if it is new. */
static uint64_t recall(Field *f, uint64_t state)
{
    const uint64_t *first = map_find(&f->watchdog.seen, state);
    if (first) return *first;
    if (f->watchdog.seen.count >= FINGERPRINT_LIMIT) map_free(&f->watchdog.seen);
    map_put(&f->watchdog.seen, state, watchdog_now(f));
    return 0;
}

void rest_check_bare(Field *f)
{
    Watchdog *watchdog = &f->watchdog;
    uint64_t step = f->machine.clock.step;
    watchdog->stalls = step == watchdog->last_stall + 1 ? watchdog->stalls + 1 : 0;
    watchdog->last_stall = step;
    if (watchdog->stalls > UINT16_MAX) /* longer than any count that a wait keeps */
        machine_stop(&f->machine, STOP_STUCK,
                     "the pc stays here, and a bare machine has nothing to release it");
}

void rest_check(Field *f)
{
    if (!player_is_locked(f)) f->watchdog.last_free = watchdog_now(f);
    NodeList contexts;
    nodes_list_contexts(f, &contexts);
    if (contexts.count < COUNT(contexts.items)) contexts.items[contexts.count++] = player(f);

    uint64_t state = fingerprint(f, &contexts), since = recall(f, state);
    uint64_t with_clocks = since ? add_clocks(f, &contexts, since, state) : state;
    if (with_clocks != state) since = recall(f, with_clocks);
    if (!since) return;

    /* Of a cycle in which the player is sometimes free, the place to stop is where they can act. */
    if (f->watchdog.last_free >= since && player_is_locked(f)) return;
    if (f->watchdog.last_free >= since)
        machine_stop(&f->machine, STOP_IDLE, "nothing more happens until the player acts");
    else if (f->watchdog.last_pad_read >= since)
        machine_stop(&f->machine, STOP_IDLE, "a script is watching the pad; try `press` or `hold`");
    else
        describe_stuck(f);
}
