/* Finds faults in a game's scripts without running them.
 *
 * A finding's message holds no offsets, so that it is the same fault after an edit has moved the code. */
#pragma once

#include "analysis/flowchart.h"

/* An instruction that leaves for another scene. */
typedef struct {
    Location at;
    int to; /* the scene's index, or NOWHERE */
    Reference reference;
    bool startable;
} Exit;

typedef struct {
    Program *program;
    FindingList findings;
    ARRAY(Exit) exits;
    size_t scenes, records;
    size_t script_bytes,
        decoded_bytes; /* in the records' scripts, and in the instructions that flow reaches */
    bool is_excerpt; /* set by the caller: the scene is known to be one of a game whose others are not open */
} Report;

/* Fills an empty report about one scene, or about all for NOWHERE. The caller frees it, even on failure. */
bool check_program(Program *program, int scene, Report *report, const Progress *progress, Error *error);
void report_free(Report *report);

/* Puts the findings in the game's order, with the notes last. */
void report_sort(Report *report);

/* Drops the findings that `original` has too, and adds what only a comparison can show. */
bool report_compare(Report *report, const Report *original, const Progress *progress, Error *error);

/* The scene of `program` that is the same file as `scene` is of another, or NULL. */
const Scene *scene_counterpart(const Program *program, const Scene *scene);

/* Each appends findings: of a scene's words; of the translation, for one scene or for NOWHERE all; and of
 * what a scene's words have lost since the original's. */
void check_text(Report *report, int scene);
void check_translation(Report *report, int scene);
void compare_text(Report *report, const Program *original, const Scene *scene);

typedef struct {
    Reference flag;
    bool from_afar; /* it would do if another scene had set the flag already */
} Awaited;

/* A wait for any of some flags, which nothing in its own scene can end. */
typedef struct {
    Location at;
    ARRAY(Awaited) awaited;
} Stall;

typedef ARRAY(Stall) StallList;

/* The checks of one scene's loops and waits. The stalls are for the caller to judge, and to free. */
void check_flow(const Flowchart *chart, FindingList *findings, StallList *stalls);
