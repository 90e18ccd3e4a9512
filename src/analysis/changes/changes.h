/* What differs between two copies of a game. Code that has only moved is the same. */
#pragma once

#include "game/contents.h"

typedef enum { BEFORE, AFTER, SIDES } Side;

/* What is replaced is removed and then added. A change is of something that has no text to show it by, or
 * whose parts follow. */
typedef enum { CHANGE_REMOVED, CHANGE_ADDED, CHANGE_CHANGED } ChangeKind;

typedef struct {
    ChangeKind kind;
    const char *what; /* "entry", "scene", "record", "instruction", "data", or as in a Property */
    Location at;      /* in the program of change_side; its pc, its record or its scene too may be NOWHERE */
    int entry;        /* of the archive, or NOWHERE */
    char *name, *text;
} Change;

typedef ARRAY(Change) ChangeList;

static inline Side change_side(const Change *change)
{
    return change->kind == CHANGE_REMOVED ? BEFORE : AFTER;
}

typedef struct {
    Program *programs[SIDES];
    bool code_only; /* ignore the wording, and whatever it alone could explain */
    const Progress *progress;
    ChangeList changes;
    bool has_compared_files; /* those of the game's medium, which both sides must have */
} Comparison;

/* Fills `changes`. A lone scene is compared with the scene of its name, or with any other lone scene.
 * The programs are of one game. It fails for a lone scene that the other lacks, for a ROM and code without
 * one, and if the user cancels. */
bool compare_programs(Comparison *comparison, Error *error);
void changes_free(ChangeList *changes);

/* Copies the strings, and returns the new change. */
Change *changes_add(ChangeList *changes, ChangeKind kind, const char *what, Location at, const char *name,
                    const char *text);

/* Appends the instructions and data that differ. A record that one side lacks has no bytes there. */
void compare_code(const Code codes[SIDES], bool code_only, ChangeList *changes);
