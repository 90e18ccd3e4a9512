/* Everything that a game supplies. The rest of scenedbg sees a game only through this struct. */
#pragma once

#include "game/act.h"

typedef struct {
    bool linear;              /* walk byte by byte instead of following flow */
    const Progress *progress; /* if it cancels, the text is incomplete */
} ListingOptions;

/* The start of a location, which `+N` may follow. */
typedef struct {
    Location at;
    int32_t origin;   /* the pc that N counts from */
    bool is_record;   /* it names a whole record */
    const char *rest; /* the text after it */
} Anchor;

static inline Anchor anchor_of_record(const Scene *scene, int record, const char *rest)
{
    const Record *named = &scene->records.items[record];
    return (Anchor){{scene->index, record, named->entry}, named->origin, true, rest};
}

typedef enum { ANCHOR_ABSENT, ANCHOR_FOUND, ANCHOR_WRONG } AnchorResult;

/* What an expression can call, with one number of some kind. A table of them ends with a null name. */
typedef struct {
    const char *name;
    Kind kind;
    int64_t (*evaluate)(const Machine *machine, int64_t argument);
} Function;

/* All that follows `verbs` is optional, and may be null. */
struct Game {
    const char *name; /* as --vm takes it */
    const MachineType *machines;
    const Verb *verbs;

    bool has_player; /* who is free to act whenever no script holds them */
    const char *title;

    /* Reads the game's own way to name a place in the scene of `anchor->at`. Labels of records, and names,
     * are read without it. */
    AnchorResult (*parse_anchor)(const Program *program, const char *text, Anchor *anchor, Error *error);

    /* Lines for `help locations` and `help expressions`. */
    const char *location_help, *expression_help;
    const Function *functions;

    /* Appends source text that assembles to the scene's bytes again. */
    void (*disassemble)(const Program *program, int scene, const ListingOptions *options, Text *text);

    /* Whether the byte at an address can be a subroutine's result, and not the machine's workings. */
    bool (*holds_results)(uint32_t address);

    /* Each is described in the header of its name. */
    const struct Analysis *analysis;
    const struct Contents *contents;
    const struct Contest *contest;
    const struct Datapath *datapath;
    const struct Dialogue *dialogue;
    const struct Editing *editing;
    const struct Engine *engine;
    const struct Live *live;
    const struct Play *play;
    const struct Saves *saves;
    const struct Stage *stage;
    const struct DataTable *tables;
    const struct Wording *wording;
};

/* The game's verb with this role, or NULL. */
static inline const Verb *game_verb(const Game *game, VerbRole role)
{
    for (const Verb *verb = game->verbs; verb->name; verb++)
        if (verb->role == role) return verb;
    return NULL;
}
