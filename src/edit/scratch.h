/* The temporary file in which the user's editor changes an excerpt. Its first line is a comment from
 * scenedbg. It stays on the disk for as long as it holds work that has not assembled, or an editor may
 * still have it open. */
#pragma once

#include "program/program.h"

/* A zeroed Scratch has no file. */
typedef struct {
    char *path;
    Location at;
    Text excerpt;  /* what it began as */
    Text text;     /* what it last held, less the first line */
    Error problem; /* why that did not assemble; empty before the first try */
    int problem_line;
    int64_t written_at;
    bool is_lent; /* the editor came back too soon to have been used, so it may run on in a window */
} Scratch;

/* Goes on with the same file if that holds unfinished work on this excerpt; else starts another. */
bool scratch_open(Scratch *scratch, Location at, const Text *excerpt, Error *error);

/* Writes the text under a first line that says `remark`. */
bool scratch_write(Scratch *scratch, const char *remark, Error *error);

/* Reads the text again once the editor has come back, and says whether it has changed. */
bool scratch_read(Scratch *scratch, bool *changed, Error *error);

/* Whether the text differs from the excerpt. */
bool scratch_has_work(const Scratch *scratch);

/* All three forget the file. The first leaves it on the disk, the second does if it is lent, and the third
 * also if it has work in it. */
void scratch_leave(Scratch *scratch);
void scratch_discard(Scratch *scratch);
void scratch_close(Scratch *scratch);
