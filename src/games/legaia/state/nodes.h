/* The pool of actor nodes, the lists that they are on, and the contexts that records become. */
#pragma once

#include "games/legaia/state/ram.h"

/* Declares `node`, each member of the list at `list` in turn. The walk ends even if the list does not. */
#define list_each(node, f, list)                                                                             \
    for (Node(node) = list_first(f, list), node##_left = POOL_NODES; (node) && node##_left;                  \
         (node) = peek32(f, (node) + NODE_NEXT), node##_left--)

static ALWAYS_INLINE Node list_first(const Field *f, uint32_t list)
{
    return peek32(f, peek32(f, list) + NODE_NEXT);
}

static inline bool node_is_dead(const Field *f, Node node)
{
    return peek32(f, node + NODE_FLAGS) & CFLAG_DEAD;
}

static inline void node_kill(Field *f, Node node)
{
    put_cflags(f, node, CFLAG_DEAD, true);
}

/* The first live node on the system list with this tick routine, or 0. */
Node node_with_tick(const Field *f, uint32_t tick);

/* The context that an id names, even if it has just died; or 0. Cutscenes are not on the list that is
 * searched. */
static ALWAYS_INLINE Node node_resolve(const Field *f, int32_t id)
{
    if (id == ID_PLAYER) return player(f);
    list_each (node, f, id == ID_SYSTEM ? RAM_SYSTEM_LIST : RAM_ACTOR_LIST)
        if (id == ID_SYSTEM ? peek32(f, node + NODE_TICK) == TICK_SYSTEM : script_id(f, node) == id)
            return node;
    return 0;
}

/* Indexes the stub's own tables. Every node outside the pool shares the last slot. */
static inline size_t node_slot(Node node)
{
    return MIN((node - RAM_POOL) / NODE_SIZE, POOL_NODES);
}

/* The address of a context's next instruction. */
static inline uint32_t node_due_address(const Field *f, Node node)
{
    return peek32(f, node + NODE_SCRIPT) + (uint32_t)peek_s16(f, node + NODE_PC);
}

typedef struct {
    Node items[2 * POOL_NODES];
    size_t count;
} NodeList;

/* Every live node that runs a script, in the order that they are ticked. A bare machine's comes first. */
NodeList nodes_list_contexts(const Field *f);

/* Any context by id, cutscenes and the player included; 0 if there is none. */
Node node_find(const Field *f, int32_t id);

/* The record that a context runs, or NOWHERE. */
int node_record(const Field *f, Node node);
Site node_site(const Field *f, Node node, Agent agent);

/* For host work that has nothing to do with where the context's script stands, such as its clip's clock. */
Site node_upkeep_site(const Field *f, Node node);

/* The instruction that began the context's walk, turn or hop. */
Site node_motion_site(const Field *f, Node node);

/* Rebuilds the pool with its empty lists, the player and the services that are always there. */
void nodes_reset(Field *f);

/* A zeroed node at the end of a list. It is 0, which takes any store, if the pool is empty or the machine
 * bare. */
Node node_create(Field *f, uint32_t list, uint32_t tick);

/* Unlinks a node and returns it to the pool. */
void node_release(Field *f, Node node);

/* Each makes the context for a record of the loaded scene. 0, with a logged reason, if it cannot. */
Node node_spawn_placement(Field *f, int record);
Node node_spawn_object(Field *f, int record, int32_t x, int32_t z);
Node node_spawn_system(Field *f);

/* Starts a cutscene unless its gates refuse. Then it returns 0 and, if `why` is not null, says which flag. */
Node node_spawn_cutscene(Field *f, int record, bool force, Error *why);

/* Its first part and its last. With no `why`, a refusal is logged. */
bool node_gates_allow(Field *f, int record, Error *why);
void node_announce_cutscene(Field *f, int record);

/* The whole, for a tile or the engine, which count within the partition. */
void node_spawn_numbered_cutscene(Field *f, int index);

void node_put_on_home_tile(Field *f, Node node, int32_t x, int32_t z);

/* Moves it to the end of the actors, from whichever list. So it may have a second turn in this tick. */
void node_go_last(Field *f, Node node);

/* Position and heading. */
enum { POSE_FIELDS = 4 };
extern const uint32_t pose_fields[POSE_FIELDS];
void node_copy_pose(Field *f, Node node, Node from);

/* Resets a context to its record's header, for `respawn`. False if it has no record. */
bool node_reset(Field *f, Node node);

/* The heading that faces `to` from `from`. */
int32_t node_bearing(Field *f, Node from, Node to);

/* Notes that the present instruction may have kept an engaged context from ever ending its turn. */
void node_note_leak(Field *f, Node node, LeakKind kind);

/* And that it has ended its turn after all. */
void node_forget_leak(Field *f, Node node);
