/* The `retail` rule of `check`: what is read from a disc, against the figures that legend-of-legaia-re
 * reports for the USA one. A difference is a warning, since it may as well be a mod. */
#pragma once

#include "games/legaia/isa/program.h"

void field_compare_with_retail(Program *program, FindingList *findings);

/* The rest is for the rule's own files. */

typedef struct {
    Program *program;
    FindingList *findings;
    bool has_usa_sizes; /* Europe's text has other lengths, so its sizes and offsets differ */
    int compared, agreed;
} RetailTally;

/* Each compares one figure. The format says what it is. */
PRINTF_LIKE(4, 5)
void retail_compare_count(RetailTally *tally, size_t found, size_t retail, const char *format, ...);
PRINTF_LIKE(4, 5)
void retail_compare_text(RetailTally *tally, const char *found, const char *retail, const char *format, ...);

/* Names in order and without repeats, as one string. It empties the list; the caller frees the result. */
char *retail_join(StringList *names, size_t *count);

void retail_compare_files(RetailTally *tally);
void retail_compare_loaded_scene(RetailTally *tally, const Scene *scene);
void retail_compare_scripts(RetailTally *tally);
void retail_compare_idle_motion(RetailTally *tally);
void retail_compare_effects(RetailTally *tally, const Scene *scene);
void retail_compare_runs(RetailTally *tally);
