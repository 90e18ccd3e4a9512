/* How a VM describes its game's state, as data. Expressions, completion and the panes all read these tables.
 */
#pragma once

#include "machine/machine.h"

typedef enum {
    LAYOUT_VALUE,    /* one integer, or an array of them if `count` is set */
    LAYOUT_BITS,     /* `count` flags, lowest bit of each byte first */
    LAYOUT_BITS_MSB, /* the same, highest bit first */
} Layout;

/* A global variable or a field of a struct. A table of them ends with a null name. */
typedef struct {
    const char *name;
    uint32_t address; /* for a field, from the start of its struct */
    uint8_t size;
    bool is_signed;
    Kind kind; /* of the value; for flags, of the index */
    const char *meaning;
    Layout layout;
    uint32_t count;
    uint32_t stride; /* between the items of an array, if not `size` */
    bool is_private; /* `address` is an offset into the machine's block: the game keeps it outside memory */
} Variable;

/* A family of structs, such as ctx[ID]. A table of them ends with a null name; the first is the contexts'. */
typedef struct {
    const char *name;
    Kind kind; /* of the id */
    const Variable *fields;
    bool (*locate)(const Machine *machine, int64_t id, uint32_t *address);
    uint32_t count; /* ids run from 0, if they are known in advance */
} StructType;

typedef struct {
    int id;
    const char *role; /* what to call it when it has no name */
    Location at;
    const char *state; /* "idle", "ready", "running", "waiting" or "text"; a player is "free" or "locked" */
    char waits_for[200];
    char doing[80];     /* a motion that is under way, or empty */
    char awaited[48];   /* the place whose change would release it, as an expression; or empty */
    int held_by;        /* the context that it is waiting on, or NO_CONTEXT */
    bool is_hopeless;   /* it waits for something that the game never does by itself */
    bool in_background; /* as its record is */
    bool on_stage, has_goal;
    int x, z, goal_x, goal_z; /* in tiles */
} Context;

typedef ARRAY(Context) ContextList;
typedef ARRAY(Site) SiteList;

typedef enum { TILE_FLOOR, TILE_PART_WALL, TILE_WALL, TILE_TRIGGER, TILE_TELEPORT } Tile;

enum { STAGE_TILES = 128, ACT_ARGS_LIMIT = 4 };

/* The arguments of a verb, in the order of its usage: a number, or the index of a keyword, record or scene.
 */
typedef struct {
    int64_t values[ACT_ARGS_LIMIT];
    int count;
    bool force;
} VerbArgs;

/* Something that the user does to the game, such as `talk`. It becomes a command, and part of history.
 * `perform` either succeeds, or fails and changes nothing. A table of them ends with a null name. */
typedef struct {
    const char *name, *usage, *summary, *details;
    bool (*perform)(Machine *machine, const VerbArgs *args, Error *error);
    bool answers; /* it answers a question that has stopped the run */
} Verb;

/* One page of the instruction reference. */
typedef struct {
    const char *mnemonic, *aliases, *pattern, *summary, *certainty;
    char syntax[160];
} FormInfo;
