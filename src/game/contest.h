/* What a game supplies so that something with an uncertain end, such as a battle, can be played many times
 * and counted. It also needs the verbs VERB_CONTEST and VERB_SHUFFLE. A contest is over at STOP_END. */
#pragma once

#include "game/game.h"

enum { RESULTS_LIMIT = 4, MEASURES_LIMIT = 8, PRIZES_LIMIT = 2 };

typedef struct {
    int result; /* an index of the Contest's `results`, or NOWHERE if the run has ended in some other way */
    int32_t measures[MEASURES_LIMIT];
    int32_t prizes[PRIZES_LIMIT]; /* by numbers of the game's choosing, with 0 for none */
} Score;

typedef struct Contest {
    const char *results[RESULTS_LIMIT];   /* how it can end, such as "won"; null after the last */
    const char *measures[MEASURES_LIMIT]; /* likewise, what is counted in each, such as "rounds" */

    /* Scores a run from `before` to `after`. It is called on several threads at once. */
    void (*score)(const Machine *before, const Machine *after, Score *score);
    void (*add_prize_name)(const Program *program, int32_t prize, Text *text);

    /* Gives a machine of another release of the game all that `from` has besides its program. */
    void (*adopt)(Machine *machine, const Machine *from);
} Contest;
