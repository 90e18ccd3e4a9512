/* A fingerprint finds an instruction again after its script has been edited, here or anywhere else. It is a
 * few short hashes of the instruction and its neighbours, so it holds nothing of the game's. */
#pragma once

#include "game/editing.h"
#include "notes/record_print.h"

enum { FINGERPRINT_LENGTH = 26 };

/* A part is empty if the place needs none, or can have none: then its number is taken at its word. */
typedef struct {
    char text[FINGERPRINT_LENGTH + 1];    /* of the instruction */
    char record[sizeof(RecordPrint) + 1]; /* of its record */
} Fingerprint;

static inline bool fingerprint_is_empty(const Fingerprint *fingerprint)
{
    return !fingerprint->text[0] && !fingerprint->record[0];
}

/* Remembers the code that was last looked at. Set `program`, which must not change, and zero the rest. */
typedef struct {
    const Program *program;
    Location listed;
    RoutineList routines;
    int drawn_scene;
    Gallery gallery;
} Finder;

void finder_free(Finder *finder);

typedef enum {
    FOUND_NOTHING,
    FOUND_CHANGED, /* an instruction that has its mnemonic and its surroundings */
    FOUND_SAME,
} Found;

Fingerprint fingerprint_take(Finder *finder, Location at);
Fingerprint fingerprint_of_record(Finder *finder, int scene, int record);

/* For one that has a record's part. NOWHERE if the scene lacks that record. */
int fingerprint_find_record(Finder *finder, const Fingerprint *fingerprint, int scene);

/* `at` is where the fingerprint was taken, and becomes where the instruction is now. */
Found fingerprint_find(Finder *finder, const Fingerprint *fingerprint, Location *at);

/* Whether two are of equal instructions, wherever those are. True if either is empty. */
bool fingerprints_agree(const Fingerprint *a, const Fingerprint *b);

/* It is spelt @INSTRUCTION.RECORD, where either part may be missing. An empty one appends nothing. */
void fingerprint_add(const Fingerprint *fingerprint, Text *text);

/* Reads the word after the @; false if that is no fingerprint. */
bool fingerprint_parse(const char *text, Fingerprint *fingerprint);

/* For a word such as 0x03@.RECORD: where that record of the scene starts now. Any other word gives nowhere.
 */
bool fingerprint_follow_word(const Program *program, int scene, const char *word, Location *at, Error *error);

/* The instruction that holds a place, if one is known to; valid until the finder's next use. */
const Instruction *finder_instruction(Finder *finder, Location at);
