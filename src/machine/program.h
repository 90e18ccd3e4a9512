/* A program is a game's scripts, which do not change as they run: scenes, each a file of records.
 * A VM embeds Program at the start of its own struct, and adds scenes as they are asked for. */
#pragma once

#include "machine/symbols.h"

typedef struct Vm Vm;

enum { NOWHERE = -1, NO_CONTEXT = -1, RECORD_GROUPS = 3 };

/* A place in a script. `record` is NOWHERE when no instruction is concerned. */
typedef struct {
    int scene, record;
    int32_t pc;
} Location;

static inline bool location_equal(Location a, Location b)
{
    return a.scene == b.scene && a.record == b.record && a.pc == b.pc;
}

/* A stretch of a scene's bytes whose instructions share a base for their pc. */
typedef struct {
    char label[16];        /* as users type it, such as "P2[3]" */
    const char *role;      /* such as "cutscene" */
    uint32_t offset, size; /* within the scene's bytes */
    int32_t origin;        /* the pc of its first byte */
    int32_t entry;         /* the pc of its first instruction */
    int context;           /* the id of the context that runs it */
    char *title;           /* the game's own name for it, or NULL */
    char *problem;         /* why it is damaged, or NULL */
    bool in_background;    /* it runs beside the scripts: it takes no steps, and never holds the player */
    bool is_ram;           /* what is not a script in it is a variable */
} Record;

typedef struct {
    int index; /* in the program */
    char *name;
    int entry;   /* which file of the game's archive it is, or NOWHERE */
    int number;  /* the game's own number for it, or NOWHERE */
    char *title; /* the place's name as the player sees it, or NULL */
    Buffer bytes;
    size_t size; /* of its main file, with which `bytes` start */
    ARRAY(Record) records;
    int group_sizes[RECORD_GROUPS];
    bool loose; /* pasted bytes, with no structure to say which of them are code */
} Scene;

/* A file of the game that should be a scene, and cannot be read as one. The strings are the VM's. */
typedef struct {
    const char *name;
    int entry; /* or NOWHERE */
    const char *problem;
} DamagedScene;

typedef struct {
    const Vm *vm;
    int references;
    char *title;
    StringList inputs;           /* every file that was read to open it */
    ARRAY(Scene *) scenes;       /* those found so far; indexes and pointers stay valid */
    bool has_archive;            /* it is a whole game, whose scenes are found as they are asked for */
    bool is_blank;               /* its one scene is only an address space, with no code put in it */
    ARRAY(DamagedScene) damaged; /* those found so far */
    bool surveyed;               /* program_all_scenes has been called, and has left those out */
    Symbols symbols;
} Program;

Program *program_retain(Program *program);
void program_release(Program *program);

/* Appends an empty scene for the VM to fill. */
Scene *program_add_scene(Program *program, const char *name, int entry);

/* Empties a scene of its bytes and of all that was read from them, for an edit. */
void scene_clear(Scene *scene);

/* Looks for every scene of the game and returns their indexes in the game's order. The caller frees it. */
IntList program_all_scenes(Program *program);

/* The index of the scene called `name` or `name.entry`, ignoring case; NOWHERE if there is none. */
int program_find_scene(Program *program, const char *name);

/* The same, with an error that names the damage or suggests a name. */
bool program_require_scene(Program *program, const char *name, int *scene, Error *error);

/* A damaged scene that has been found, and is called `name` or `name.entry`; or NULL. */
const DamagedScene *program_find_damage(const Program *program, const char *name);

/* Appends a sentence, with no full stop, that names it and its problem. */
void damage_add_text(const DamagedScene *damage, Text *text);

static inline const Scene *program_scene(const Program *program, int scene)
{
    return program->scenes.items[scene];
}

static inline const Record *program_record_at(const Program *program, int scene, int record)
{
    return &program_scene(program, scene)->records.items[record];
}

/* The same, but NULL for a location that is nowhere. */
static inline const Record *program_record(const Program *program, Location location)
{
    if (location.scene == NOWHERE || location.record == NOWHERE) return NULL;
    return program_record_at(program, location.scene, location.record);
}

/* The index of the record with this label, ignoring case; NOWHERE if there is none. */
int scene_find_record(const Scene *scene, const char *label);

/* The place of an offset in a scene's bytes; false if no record holds it. */
bool scene_locate(const Scene *scene, int64_t offset, Location *location);

/* Appends the name that finds this scene again: `name`, or `name.entry` for a scene's second file. */
void program_add_scene_name(Program *program, Text *text, int scene);

/* Appends a location as users type it, with its scene unless that is `current_scene`. */
void program_add_location(Program *program, Text *text, Location location, int current_scene);

/* The user's or the source's name for a record, or NULL. */
const char *program_record_name(const Program *program, Location location);
