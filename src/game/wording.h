/* What a game supplies so that its text can be translated and checked. */
#pragma once

#include "game/analysis.h"
#include "game/editing.h"

typedef struct {
    const char *name;   /* a fixed word, such as "page", which is part of an entry's id */
    const char *advice; /* for the translator */
} PassageKind;

/* Text that is translated as one, such as a page or a set of options. Words have a newline between rows, and
 * whatever is no character in braces. */
typedef struct {
    const PassageKind *kind;
    Location at;
    int32_t end;        /* the pc after it */
    bool is_answer;     /* to the passage before it */
    Buffer lines;       /* in the game's own bytes */
    char *words;        /* as the user's character table reads them */
    char *own_words;    /* as the game's own characters do, if that differs; or NULL */
    StringList inserts; /* the escapes that the game fills in, such as a name */
} Passage;

typedef ARRAY(Passage) PassageList;

void passage_free(Passage *passage);
void passages_free(PassageList *passages);

/* The same for passages of the same bytes in one scene. */
uint64_t passage_key(const Passage *passage);

#define DROPPED_INSERT "the original has %s, and this does not"

/* Whether any of the passages has this insert. */
bool passages_insert(const Passage *passages, size_t count, const char *insert);

typedef struct Wording {
    /* Appends all that the scene can show, by record and then by pc. */
    void (*passages)(const Program *program, int scene, PassageList *passages);

    /* Appends what an insert stands for; false if that is not known. */
    bool (*explain)(const Program *program, const char *insert, Text *text);

    /* Fills `new` with what is to take the place of `old`, wrapped to its box. */
    bool (*reword)(const Program *program, const Passage *old, const char *words, Passage *new, Error *error);

    /* Fills a revision whose `scene` is set with such passages in their places. */
    bool (*revise)(const Program *program, const Passage *passages, size_t count, Revision *revision,
                   Error *error);

    /* Finds what the game would draw wrongly. */
    void (*check)(const Program *program, const Passage *passage, FindingList *findings);

    /* How text is measured, as a phrase that can follow "measured". */
    const char *(*measure)(const Program *program);
} Wording;
