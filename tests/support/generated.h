/* A made-up Legaia disc of any size, which knows the truth about its own scripts.
 *
 * It writes every byte by its own means, and shares no table with the decoder or the assembler. Its scripts
 * run, and are strewn with dialogue, data and dead code that a plain walk would take for instructions. */
#pragma once

#include "base/bytes.h"

enum { RETAIL_SCENES = 100 }; /* about 10,000 records and 6 MB of script */

typedef struct {
    uint64_t seed;
    int scenes;       /* at least 2 */
    uint64_t wording; /* another value rewrites all dialogue, which moves the code and changes none of it */
    bool faults;      /* every odd scene gets a record with one fault; all the rest stays as it was */
} Recipe;

typedef struct {
    char scene[16];
    int entry;
    char record[16];
    int pc;
} Spot;

typedef struct {
    const char *subject; /* as `xref` names it, such as "flag" or "item" */
    int id;              /* of a scene, its index in `scene_name` */
    const char *kind;    /* such as "set" or "gate" */
    Spot at;
    bool startable; /* something can start its record */
} TrueSite;

typedef enum {
    PLANTED_UNDECODABLE,
    PLANTED_JUMP_OUTSIDE,
    PLANTED_JUMP_INSIDE,
    PLANTED_NO_CONTEXT,
    PLANTED_RUNAWAY,
    PLANTED_ENDLESS_WAIT,
    PLANTED_NO_SCENE,
    PLANTED_UNSET_FLAG,
    PLANTED_WRONG_CHEST,
    PLANTED_KINDS
} PlantedKind;

typedef struct {
    PlantedKind kind;
    Spot at;
} Planted;

typedef struct {
    Buffer image; /* raw Mode 2 sectors, without parity */
    size_t files, records, script_size;
    ARRAY(TrueSite) sites;
    ARRAY(Spot) targets; /* instructions that some flags, items, gold and choices lead to */
    ARRAY(Planted) faults;
} Generated;

Generated generate_disc(Recipe recipe);
void generated_free(Generated *disc);

/* Scene `index` has exits to the scenes before and after it, in a ring. */
void generated_scene_name(int index, char name[static 16]);
