/* The split party of `talk.trio`: the player is one character, and actors stand for the other two. */
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/world/services.h"

enum {
    SPLIT_OUT = 0x50,
    SPLIT_STAGE = 0x54,
    SPLIT_CUTSCENE = 0x72,
    SPLIT_ACTORS = 0x80,
    SPLIT_FRAMES = 0x9E
};
enum { STAGE_WATCHING, STAGE_FADING_OUT, STAGE_CHANGING, STAGE_CHANGED, STAGE_FADING_IN, STAGE_OVER };
enum { FADE_FRAMES = 32 };

static Node actor_of(const Field *f, Node node, uint32_t member)
{
    return peek32(f, node + SPLIT_ACTORS + 4 * member);
}

static uint32_t saved_pose(uint32_t member, size_t field)
{
    return RAM_SPLIT_PLACES + 4 * (POSE_FIELDS * member + (uint32_t)field);
}

static bool is_out(Field *f, Node node, uint32_t member)
{
    return flag_test(f, (int32_t)(peek16(f, node + SPLIT_OUT) + member));
}

static void leave_alone(Field *f, uint32_t leader)
{
    write8(f, RAM_PARTY, leader);
    for (int32_t member = 0; member < SPLIT_MEMBERS; member++)
        flag_put(f, FLAG_LEADER + member, false);
    flag_put(f, FLAG_LEADER + (int32_t)leader, true);
    write8(f, RAM_ROSTER_STALE, 0);
}

void split_party_start(Field *f, const Node *actors, int32_t out, int32_t cutscene)
{
    Node node = node_create(f, RAM_SYSTEM_LIST, TICK_SPLIT_PARTY);
    if (!node) return;
    write16(f, node + SPLIT_OUT, out);
    write16(f, node + SPLIT_CUTSCENE, cutscene - man_flat_index(loaded_man(f), PARTITION_CUTSCENES, 0));

    bool resumes = flag_test(f, FLAG_PARTY_SPLIT);
    for (uint32_t member = 0; member < SPLIT_MEMBERS; member++) {
        write32(f, node + SPLIT_ACTORS + 4 * member, actors[member]);
        for (size_t i = 0; resumes && i < POSE_FIELDS; i++)
            write16(f, actors[member] + pose_fields[i], peek16(f, saved_pose(member, i)));
    }
    if (!resumes) {
        write8(f, RAM_PARTY_SIZE, 1);
        write_bytes(f, RAM_PARTY + 1, (Bytes){NULL, PARTY_LIMIT - 1});
        leave_alone(f, read8(f, RAM_PARTY_LEADER));
    }
    flag_put(f, FLAG_PARTY_SPLIT, true);
}

/* Square asks for it while the player is free. Otherwise it is a leader who has just been put out of play. */
static bool lead_should_pass(Field *f, Node node)
{
    int out = 0;
    for (uint32_t member = 0; member < SPLIT_MEMBERS; member++)
        out += is_out(f, node, member);
    bool leader_is_out = is_out(f, node, peek8(f, RAM_PARTY_LEADER));
    if (out == SPLIT_MEMBERS || (out == SPLIT_MEMBERS - 1 && !leader_is_out)) return false;
    if (cflags(f, player(f), CFLAG_LOCKED) || gflags(f, GFLAG_FREEZE_ACTORS)) return leader_is_out;
    return read_bits(f, RAM_PAD_PRESSED, 4, PAD_SQUARE);
}

static uint32_t watch(Field *f, Node node)
{
    for (uint32_t member = 0; member < SPLIT_MEMBERS; member++)
        for (size_t i = 0; i < POSE_FIELDS; i++)
            settle(f, saved_pose(member, i),
                   (uint32_t)peek_s16(f, actor_of(f, node, member) + pose_fields[i]));
    if (pad_is_held(f)) return STAGE_WATCHING;
    if (!flag_test(f, FLAG_PARTY_SPLIT)) return STAGE_OVER;
    if (!lead_should_pass(f, node)) return STAGE_WATCHING;
    put_cflags(f, player(f), CFLAG_LOCKED, true);
    service_show(f, TICK_FADE_IN, FADE_FRAMES + 2 * frames_per_tick(f));
    return STAGE_FADING_OUT;
}

void split_party_log_lead(Field *f)
{
    HOST_CALL(f, "lead_pass", "character", {(int32_t)peek8(f, RAM_PARTY_LEADER)});
}

static void pass_lead(Field *f, Node node)
{
    uint32_t leader = peek8(f, RAM_PARTY_LEADER);
    node_copy_pose(f, actor_of(f, node, leader), player(f));
    leader = leader + 1 < SPLIT_MEMBERS ? leader + 1 : 0;
    for (int tried = 1; tried < SPLIT_MEMBERS && is_out(f, node, leader); tried++)
        leader = (leader + 1) % SPLIT_MEMBERS;
    if (is_out(f, node, leader))
        machine_stop(&f->machine, STOP_FAULT,
                     "the game hangs here: it passes the lead, and all three characters are out of play");

    party_make_leader(f, leader);
    split_party_log_lead(f);
    leave_alone(f, leader);
    Node actor = actor_of(f, node, leader);
    node_copy_pose(f, player(f), actor);
    regions_refresh_at_player(f, 0);
    write16(f, actor + NODE_X, OFF_STAGE * TILE_SIZE);
    write16(f, actor + NODE_Z, OFF_STAGE * TILE_SIZE);
    service_show(f, TICK_FADE_IN, FADE_FRAMES);
    node_spawn_numbered_cutscene(f, (int)peek16(f, node + SPLIT_CUTSCENE));
}

void split_party_tick(Field *f, Node node)
{
    uint32_t stage = peek16(f, node + SPLIT_STAGE), next = stage + 1;
    if (stage == STAGE_FADING_OUT || stage == STAGE_FADING_IN) {
        increase16(f, node + SPLIT_FRAMES, frames_per_tick(f));
        if (peek16(f, node + SPLIT_FRAMES) < FADE_FRAMES) return;
    }
    switch (stage) {
    case STAGE_WATCHING: next = watch(f, node); break;
    case STAGE_CHANGING: pass_lead(f, node); break;
    case STAGE_FADING_OUT:
    case STAGE_CHANGED: break;
    case STAGE_FADING_IN:
        put_cflags(f, player(f), CFLAG_LOCKED, false);
        next = STAGE_WATCHING;
        break;
    default: return; /* the game leaves the node in its list */
    }
    write16(f, node + SPLIT_FRAMES, 0);
    write16(f, node + SPLIT_STAGE, next);
}
