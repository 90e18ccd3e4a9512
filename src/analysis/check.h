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
} Report;

/* Fills a zeroed report about one scene, or about all for NOWHERE. The caller frees it, even on failure. */
bool check_program(Program *program, int scene, Report *report, const Progress *progress, Error *error);
void report_free(Report *report);

/* Puts the findings in the game's order, with the notes last. */
void report_sort(Report *report);

/* Drops the findings that `original` has too, and adds what only a comparison can show. */
bool report_compare(Report *report, const Report *original, const Progress *progress, Error *error);

/* The scene of `program` that is the same file as `scene` is of another, or NULL. */
const Scene *scene_counterpart(const Program *program, const Scene *scene);

/* The checks of one scene's flow. */
void check_loops(const Flowchart *chart, FindingList *findings);

typedef enum {
    RELEASE_POSSIBLE,
    RELEASE_NEVER,
    RELEASE_FROM_AFAR, /* only if another scene has set the flag already */
} Release;

/* Whether the wait for `flag` at a vertex can ever end. */
Release wait_release(const Flowchart *chart, int vertex, const Reference *flag);
