/* The moves that have been made so far, to any of which the sandbox can go back. */
#pragma once

#include "drive/sandbox.h"

/* What the player does from one moment at which they are free to the next. */
typedef struct {
    size_t first_act;
    Snapshot *before; /* every so often; the others are found by replay */
    uint64_t possessions;
    int scene;
    int first_rule, last_rule; /* of the walk or talk, and of the last answer in it; or NOWHERE */
    bool is_weighty;           /* it spends, chooses or passes a one-way door */
    IntList gains;             /* the atoms that it has brought about */
    char *words;
} PlayedMove;

typedef struct {
    Sandbox *sandbox;
    ActList acts;
    ARRAY(PlayedMove) moves;
} MoveTrail;

/* A move's acts are those that the sandbox does between these two. */
PlayedMove *trail_begin(MoveTrail *trail);
void trail_end(MoveTrail *trail);

/* Puts the sandbox where it was before a move. The trail is not changed. */
void trail_seek(MoveTrail *trail, size_t move);

/* The same, and forgets that move and those after it. */
void trail_cut(MoveTrail *trail, size_t move);
void trail_free(MoveTrail *trail);
