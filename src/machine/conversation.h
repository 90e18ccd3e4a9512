/* What has been said to the player so far. Like the call log, it is no part of a machine's state: it outlives
 * a restore, and a replay says the same things again. */
#pragma once

#include "machine/calls.h"
#include "machine/variable.h"

enum { CONVERSATION_LIMIT = 65536 }; /* beyond it, the older half is forgotten */

typedef enum {
    SPEECH_PAGE,    /* a boxful of text */
    SPEECH_CAPTION, /* text outside the box */
    SPEECH_OPTIONS, /* what the player may answer to the page before, a row for each */
    SPEECH_ANSWER,  /* the one that they took */
} Speech;

typedef struct {
    Speech speech;
    uint64_t call; /* the ordinal of the engine call that showed it */
    Site site;
    char *text; /* UTF-8, with a newline between rows */
} Utterance;

typedef ARRAY(Utterance) Conversation;

/* For a game: says that the engine call which it has just logged shows this text. A page or a caption is
 * also an EVENT_TEXT. That is all that the Dialogue pane, `catch text` and a run's reply need. */
void machine_say(Machine *machine, Speech speech, const char *text);

/* What was said in the calls after number `after`, up to the present. It is a view, valid until the machine
 * next runs: do not free it. */
Conversation machine_conversation(const Machine *machine, uint64_t after);

/* The last of them that is a page or a caption, or NULL. */
const Utterance *conversation_last_text(const Conversation *conversation);

/* Drops what was said in the calls after number `last`. */
void conversation_truncate(Conversation *conversation, uint64_t last);
