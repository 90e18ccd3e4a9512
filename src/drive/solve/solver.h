/* The Logic says what is worth having and how it might be had; the machine shows what really happens.
 *
 * search.c picks the next thing to get, and goes back when the goal has been lost. errand.c plays the way to
 * it. solve.c begins and ends. */
#pragma once

#include "drive/solve/solve.h"
#include "drive/solve/trail.h"

typedef enum { WISH_NONE, WISH_NEEDED, WISH_SUPPLY } WishKind;

typedef struct {
    uint32_t ran; /* the last move in which the instruction ran, counting all that were tried */
    uint8_t wish;
    bool is_done; /* on the present trail */
} AtomNote;

typedef struct {
    uint8_t failures; /* times that it did not work, since it last did */
    uint8_t regrets;  /* times that it worked, and lost the game */
} RuleNote;

/* What the scripts have done in a move, or in the trial of an answer. */
typedef struct {
    IntList news; /* facts that were given while they did not hold */
    bool spent, trespassed, arrived;
} Happenings;

typedef struct {
    const Logic *logic;
    Objective objective;
    int goal; /* its atom */
    Sandbox *sandbox;
    MoveTrail trail;
    Reckoning reckoning;
    AtomNote *atoms;
    RuleNote *rules;
    Map bans; /* by a rule and the possessions with which it is not to be tried again */

    Happenings happened;
    bool is_trial;
    bool is_solved;
    size_t moves;
    size_t needed, most_needed; /* how many atoms are wished for as that, now and at most */
    const Progress *progress;
    Error last_failure; /* of a move, in words */
} Solver;

static inline uint64_t solver_possessions(const Solver *solver)
{
    const Machine *machine = solver->sandbox->machine;
    return machine->game->play->possessions(machine);
}

static inline uint64_t key_with(int number, uint64_t possessions)
{
    return bytes_hash((Bytes){(const uint8_t *)&number, sizeof number}, possessions);
}

static inline bool is_banned(const Solver *solver, int rule, uint64_t possessions)
{
    const RuleNote *note = &solver->rules[rule];
    return (note->failures || note->regrets) && map_find(&solver->bans, key_with(rule, possessions));
}

/* errand.c */

/* For the sandbox's `on_arrive`. */
bool solver_hear(void *data, Location at);
bool objective_is_met(const Solver *solver);

/* Lets whatever is under way run until the player is free. False if the game is lost by it. */
bool errand_wait(Solver *solver);

/* Plays the rules of a way. Returns the one to blame if that turns out not to have worked. */
int errand_run(Solver *solver, const IntList *way);
void note_failure(Solver *solver, int rule, uint64_t possessions);

/* Takes back a move and all after it, and has it tried again only as a last resort. */
void take_back(Solver *solver, size_t move);

/* Whether the rule at some place of a way has the player do something. */
bool is_players_move(const Logic *logic, const IntList *way, size_t index);

/* search.c */

/* Plays until it is solved, or gives up with the reason. */
void solver_search(Solver *solver, Impasse *impasse);

/* solve.c */

/* Why the solver's last reckoning has not got to the goal. */
Impasse solver_explain(const Solver *solver);
