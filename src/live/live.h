/* A game in an emulator, as a debugger's target. The game is paused whenever no run is under way. */
#pragma once

#include "debug/debugger.h"

typedef struct {
    const char *name; /* as link_parse_address gives it */
    int timeout;      /* in milliseconds */
    const Game *game;
    Program *program; /* one that is open, to be shared if the game is running its scripts; may be null */
} Attachment;

/* Adds to `notes` what the user should know. Freeing the debugger lets the game go. */
Debugger *live_attach(const Attachment *attachment, const Progress *progress, Text *notes, Error *error);

bool debugger_is_live(const Debugger *debugger);

/* The emulator's HOST:PORT; NULL if the debugger is not live, or has lost its connection. */
const char *live_connection(const Debugger *debugger);

/* Reads all of the game's memory again. */
bool live_refresh(Debugger *debugger, const Progress *progress, Error *error);

/* A local machine in the game's present state, or in its last known one. Assumptions go to `notes`. */
Machine *live_fork(Debugger *debugger, const Progress *progress, Text *notes, Error *error);
