/* A program is a game's scripts, which do not change as they run: scenes, each a file of records.
 * A game embeds Program at the start of its own struct, and adds scenes as they are asked for. */
#pragma once

#include "program/symbols.h"

typedef struct Game Game;
typedef struct Isa Isa;
typedef struct Program Program;
typedef struct SourceMap SourceMap;
typedef struct Translation Translation;

enum { NOWHERE = -1, NO_CONTEXT = -1 };

/* A place in a script. `record` is NOWHERE when no instruction is concerned. */
typedef struct {
    int scene, record;
    int32_t pc;
} Location;

#define NO_LOCATION ((Location){NOWHERE, NOWHERE, 0})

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
    const Isa *isa;
    bool is_ram;       /* what is not a script in it is a variable */
    char nickname[16]; /* says more than its role, as "effect 8" does; or empty */
} Record;

typedef struct {
    int index; /* in the program */
    char *name;
    int entry;   /* which file of the game's archive it is, or NOWHERE */
    int number;  /* the game's own number for it, or NOWHERE */
    char *title; /* the place's name as the player sees it, or NULL */
    Buffer bytes;
    Buffer original; /* the bytes that it was opened with, once an edit or source has changed them */
    size_t size;     /* of its main file, with which `bytes` start */
    ARRAY(Record) records;
    IntList group_sizes; /* how many records it has of each of the game's sorts */
    bool loose;          /* pasted bytes, with no structure to say which of them are code */
    bool is_aside;       /* it holds no scripts: locations lead into it, but it is never listed or searched */
    SourceMap *source;   /* what it was assembled from, or NULL */
} Scene;

/* A file of the game that should be a scene, and cannot be read as one. The strings are the game's. */
typedef struct {
    const char *name;
    int entry; /* or NOWHERE */
    const char *problem;
} DamagedScene;

/* How a game's scripts are laid out and written. Members marked optional may be null or zero. */
typedef struct {
    const Isa *const *isas;      /* ending with NULL */
    const Kind *kinds;           /* those that take names, ending with KIND_ANY */
    const char *const *keywords; /* optional; words of its source that cannot be names, ending with NULL */

    bool has_scenes;         /* several, so that a location may say which it is in */
    const char *main_record; /* with scenes, the label of the record that stands for one */
    bool shares_space;       /* its records lie in one address space: a pc is an offset in the scene */
    int address_digits;
    bool has_bare_addresses; /* they are written in hex with no 0x */

    /* Optional. Appends what follows a record's label in a location, and with `alone` what stands for the
     * place within its record. By default both are +0x1c. */
    void (*add_pc)(int32_t pc, bool alone, Text *text);

    /* Optional. The same place in the scene that is set aside, if machine code lies there; else as it is. */
    Location (*as_machine_code)(const Program *program, Location at);

    /* Optional. Fails, saying what to do, for machine code that is known never to run. */
    bool (*require_runs)(const Program *program, Location at, Error *error);

    /* Optional. The numbers of a kind, from `first` up to `end`, that words name as the player reads them. */
    IntList (*ids_named)(const Program *program, Kind kind, const char *words, int first, int end);

    /* Optional. Adds the scenes called `name`, or all of them for NULL, unless it has done so already. */
    void (*discover)(Program *program, const char *name);
    void (*free)(Program *program); /* optional; frees only what the game added */
} ProgramType;

struct Program {
    const Game *game;
    const ProgramType *type;
    int references;
    char *title;
    StringList inputs;           /* every file that was read to open it */
    struct Pager *pager;         /* of one that is still being read as it is needed; or NULL */
    char *include_folder;        /* where the user lets source include from, besides its own; or NULL */
    ARRAY(Scene *) scenes;       /* those found so far; indexes and pointers stay valid */
    bool has_archive;            /* it is a whole game, whose scenes are found as they are asked for */
    bool is_blank;               /* its one scene is only an address space, with no code put in it */
    ARRAY(DamagedScene) damaged; /* those found so far */
    Symbols symbols;
    Translation *translation; /* or NULL */
};

/* Starts a zeroed program with no scenes and one reference. */
void program_init(Program *program, const Game *game, const ProgramType *type, const char *title);
Program *program_retain(Program *program);
void program_release(Program *program);

/* The folder may be null. */
void program_allow_includes(Program *program, const char *folder);

/* Appends an empty scene for the game to fill. */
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

static inline Bytes scene_original(const Scene *scene)
{
    return buffer_bytes(scene->original.count ? &scene->original : &scene->bytes);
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

/* Where a place lies in its scene's bytes. That is the id of a KIND_CODE symbol. */
static inline int64_t location_offset(const Program *program, Location location)
{
    const Record *record = program_record(program, location);
    return (int64_t)record->offset + location.pc - record->origin;
}

/* The index of the record with this label, ignoring case; NOWHERE if there is none. */
int scene_find_record(const Scene *scene, const char *label);

/* The index of the record that a context runs, or NOWHERE. */
int scene_record_of_context(const Scene *scene, int context);

/* The start of that record. It is nowhere too if `scene` is, or if records have no contexts of their own. */
Location program_locate_context(const Program *program, int scene, int64_t context);

/* The place of an offset in a scene's bytes; false if no record holds it. */
bool scene_locate(const Scene *scene, int64_t offset, Location *location);

/* Where records share a space, gives a location the record that holds its pc, if any does. */
Location program_locate(const Program *program, Location location);

/* Appends the name that finds this scene again: `name`, or `name.entry` for a scene's second file. */
void program_add_scene_name(Program *program, Text *text, int scene);

/* Whether a location must name a scene to be found again, whichever is loaded. */
static inline bool program_names_scenes(const Program *program)
{
    return program->type->has_scenes && program->has_archive;
}

static inline bool location_is_aside(const Program *program, Location at)
{
    return at.scene != NOWHERE && program_scene(program, at.scene)->is_aside;
}

/* For what takes machine code as well as scripts: the place as whichever lies there. */
static inline Location program_any_code(const Program *program, Location at)
{
    return program->type->as_machine_code ? program->type->as_machine_code(program, at) : at;
}

/* Whether it is no whole game, but one scene of scripts, which is the first. */
static inline bool program_is_one_scene(const Program *program)
{
    size_t count = 0;
    array_each (scene, &program->scenes)
        count += !(*scene)->is_aside;
    return !program->has_archive && count == 1;
}

/* As the ProgramType's `ids_named`; empty for a game that has none. The caller frees the list. */
IntList program_ids_named(const Program *program, Kind kind, const char *words, int first, int end);

/* As the ProgramType's `add_pc`. */
void program_add_pc(const Program *program, int32_t pc, bool alone, Text *text);

/* Appends a location as users type it, with its scene unless that is `current_scene`. */
void program_add_location(Program *program, Text *text, Location location, int current_scene);

/* The user's or the source's name for a record, or NULL. */
const char *program_record_name(const Program *program, Location location);
