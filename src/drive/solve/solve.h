/* Plays a game to a goal by a player's acts alone, or shows that nobody can. */
#pragma once

#include "analysis/logic/lacks.h"
#include "drive/sandbox.h"

/* The expression that the Logic was read with; or if that is null, a place. */
typedef struct {
    const Expr *expr;
    Location at;
    bool is_scene; /* `at` stands for its whole scene */
} Objective;

Objective objective_of_scene(const Program *program, int scene);

typedef enum { ANSWER_GAVE_UP, ANSWER_SOLVED, ANSWER_IMPOSSIBLE } Solvability;

/* One line of the account of a route. */
typedef struct {
    int scene;
    char *act, *gains;
} AccountLine;

typedef struct {
    Solvability answer;
    ActList route;
    ARRAY(AccountLine) account;
    Impasse impasse; /* unless it is solved; if it gave up, that of the farthest that it got */
    size_t moves;    /* that were tried */
} Solution;

/* With no scene loaded it starts a new game. It fails if it is cancelled, or the game has no known start. The
 * caller frees the solution either way. */
bool solve(const Logic *logic, const Machine *machine, Objective objective, Solution *solution,
           const Progress *progress, Error *error);
void solution_free(Solution *solution);
