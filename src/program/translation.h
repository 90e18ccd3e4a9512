/* What came of the translation that a program was opened with. */
#pragma once

#include "base/map.h"
#include "program/program.h"

typedef struct {
    int scene;
    size_t entries, translated, fuzzy, refused;
} SceneTally;

typedef enum {
    MISFIT_REFUSED, /* the game cannot have it, and keeps its own words */
    MISFIT_STALE,   /* it translates words that the game does not have */
    MISFIT_DROPPED, /* it is in the game, without a name or the like that the original has */
} MisfitKind;

typedef struct {
    MisfitKind kind;
    int line;
    Location at; /* of its record, if it has one */
    char *message;
} Misfit;

struct Translation {
    char *path;
    ARRAY(SceneTally) tallies;
    ARRAY(Misfit) misfits; /* by line */
    size_t elsewhere;      /* entries for scenes that are not open */
    size_t present;        /* passages that were translated so before it was applied */
    Map lines;             /* of the file, by the passage_key of what they became */
};

/* It may be null. */
void translation_free(Translation *translation);

SceneTally translation_total(const Translation *translation);

/* Whether it has words for the scene. It may be null. */
bool translation_covers(const Translation *translation, int scene);

size_t translation_count_misfits(const Translation *translation, MisfitKind kind);
