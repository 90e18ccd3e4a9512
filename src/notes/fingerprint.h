/* A fingerprint finds an instruction again after its script has been edited, here or anywhere else. It is a
 * few short hashes of the instruction and its neighbours, so it holds nothing of the game's. */
#pragma once

#include "game/editing.h"

enum { FINGERPRINT_LENGTH = 26 };

/* Empty for a place that needs none, or can have none: such a place is known by its offset alone. */
typedef struct {
    char text[FINGERPRINT_LENGTH + 1];
} Fingerprint;

/* Remembers the code that was last looked at. Set `program`, which must not change, and zero the rest. */
typedef struct {
    const Program *program;
    Location listed;
    RoutineList routines;
} Finder;

void finder_free(Finder *finder);

typedef enum {
    FOUND_NOTHING,
    FOUND_CHANGED, /* an instruction that has its mnemonic and its surroundings */
    FOUND_SAME,
} Found;

Fingerprint fingerprint_take(Finder *finder, Location at);

/* `at` is where the fingerprint was taken, and becomes where the instruction is now. */
Found fingerprint_find(Finder *finder, const Fingerprint *fingerprint, Location *at);

/* Whether two are of equal instructions, wherever those are. True if either is empty. */
bool fingerprints_agree(const Fingerprint *a, const Fingerprint *b);

/* Reads the one that `text` starts with; false if it does not. */
bool fingerprint_parse(const char *text, Fingerprint *fingerprint);

/* The instruction that holds a place, if one is known to; valid until the finder's next use. */
const Instruction *finder_instruction(Finder *finder, Location at);
