/* A fuzz target takes any bytes, and aborts if something is wrong. libfuzzer.c and seeded.c both drive them.
 * Targets run confined, in a scratch folder that holds copies of a few fixtures. */
#pragma once

#include "shell/present.h"
#include "shell/session.h"

typedef ARRAY(Buffer) Seeds;

typedef struct {
    const char *name;
    void (*run)(Bytes input);
    const char *fixtures;            /* a glob under tests/data whose files are seeds, or NULL */
    void (*add_seeds)(Seeds *seeds); /* optional */
    bool sparse;                     /* inputs are kept without their runs of zeros */
} FuzzTarget;

/* Each ends with a null name. */
extern const FuzzTarget file_targets[], text_targets[], machine_targets[];

/* For a driver. */

/* NULL past the last. */
const FuzzTarget *fuzz_target(size_t index);

/* Puts a disc, a ROM, a card and two states in the current folder. */
void copy_fixtures(void);

/* Reads the seeds, confines the process to the current folder, and enters a scratch folder under it. */
Seeds fuzz_begin(const FuzzTarget *target);
void fuzz_one(const FuzzTarget *target, Bytes input);
void seeds_free(Seeds *seeds);

/* For a target. */

#define require(condition, ...) ((condition) ? (void)0 : fuzz_abort(__VA_ARGS__))
PRINTF_LIKE(1, 2) _Noreturn void fuzz_abort(const char *format, ...);

/* The files under tests/data that match, unpacked if their names end in .xz. */
void seeds_add_fixtures(Seeds *seeds, const char *pattern);
/* The code of one in every `stride` of the test vectors in that file. */
Seeds vector_codes(const char *name, int stride);
void seeds_add(Seeds *seeds, Bytes bytes);
void seeds_add_text(Seeds *seeds, const char *text);
void put_file(const char *name, Bytes bytes);

/* Runs a command in this input's session for a bounded time, and checks that its reply is safe to show.
 * Returns whether it succeeded. */
bool try_line(const char *line);

/* Runs each line, whatever becomes of the others. */
void try_lines(const char *lines);
Session *fuzz_session(void);
void fuzz_session_close(void);

/* Lists, analyses, runs and rewinds whatever is open. */
void explore(void);

/* The open scene's listing must assemble to the scene's bytes again. */
void require_round_trip(void);
