/* What a game supplies so that two copies can be compared. Members marked optional may be null. */
#pragma once

#include "base/progress.h"
#include "game/game.h"

/* Something that can differ and is no instruction. Nothing in it depends on where it lies. */
typedef struct {
    const char *what; /* such as "trigger" */
    char name[96];    /* which of them; may be empty */
    char text[160];
    uint64_t hash; /* of whatever the text leaves out */
    bool wording;  /* it can differ when only the game's words do */
} Property;

typedef ARRAY(Property) PropertyList;

/* Appends a property, and returns it for the caller to name or hash. */
PRINTF_LIKE(3, 4) Property *properties_add(PropertyList *list, const char *what, const char *format, ...);

typedef struct Contents {
    /* Whether a row of a listing counts. For `code_only`, it may give the row a key that ignores wording. */
    bool (*row_counts)(const Code *code, const Instruction *row, bool code_only, uint64_t *key);

    /* All optional. They append a record's header; a scene's bytes outside its records; what the archive
     * holds for a scene besides; and the files of the game's medium. */
    void (*of_record)(const Code *code, PropertyList *list);
    void (*of_scene)(const Program *program, int scene, PropertyList *list);
    void (*around_scene)(const Program *program, int scene, PropertyList *list);
    bool (*of_game)(const Program *program, PropertyList *list, const Progress *progress, Error *error);
} Contents;
