/* Follows a Logic's rules from a machine's present state, nearest first. The work is in proportion to what it
 * gets to, so a search for something near is quick in a game of any size. */
#pragma once

#include "analysis/logic/logic.h"
#include "base/heap.h"

enum { FORBIDDEN = -1 };

/* In place of the rule by which an atom was reached. */
enum { BY_PRESENT = -1, BY_CHANCE = -2 };

typedef enum {
    LENIENCY_NONE,
    LENIENCY_AT_A_PRICE, /* a fact or a barrier that is lacking is passed as a last resort */
    LENIENCY_FULL, /* every condition is met, but for where the player stands and what nothing can lift */
} Leniency;

/* A zeroed one follows the sure rules, to their end. */
typedef struct {
    Trust trust; /* the least that a rule may have */
    Leniency leniency;

    /* Both optional. What a rule costs besides, or FORBIDDEN; and whether to stop at an atom. */
    int (*toll)(void *data, int rule);
    bool (*is_sought)(void *data, int atom, int rule);
    void *data;
} Terms;

typedef struct {
    int64_t cost;
    int rule;
    uint32_t round; /* in which it was last looked at */
    bool reached;
} AtomMark;

typedef struct {
    const Logic *logic;
    const Machine *machine;
    Terms terms;
    AtomMark *marks; /* by atom */
    uint32_t round;
    Heap frontier;
    IntList ready; /* the atoms that cost no more than the last */
    int64_t cost;
} Reckoning;

Reckoning reckoning_new(const Logic *logic);
void reckoning_free(Reckoning *reckoning);

/* Starts afresh. The machine says which facts hold, and must stay as it is until the run. */
void reckoning_begin(Reckoning *reckoning, const Machine *machine, Terms terms);
void reckoning_seed(Reckoning *reckoning, int atom);

/* The same, but nothing follows from ALWAYS. */
void reckoning_seed_alone(Reckoning *reckoning, int atom);

/* Seeds where the player stands, where the scripts are, and what is out of the way. With `reloads`, the
 * scene's load too, which stands for all that may start a script again. */
void reckoning_seed_present(Reckoning *reckoning, bool reloads);

/* Returns the first atom that is sought, or NOWHERE. */
int reckoning_run(Reckoning *reckoning);

static inline bool reckoning_has(const Reckoning *reckoning, int atom)
{
    return reckoning->marks[atom].round == reckoning->round && reckoning->marks[atom].reached;
}

/* The rule by which an atom was reached; NULL if it needed none. */
static inline const Rule *reckoning_rule(const Reckoning *reckoning, int atom)
{
    int rule = reckoning->marks[atom].rule;
    return rule < 0 ? NULL : &reckoning->logic->rules.items[rule];
}

/* The numbers of the rules that lead to an atom by their `from`, in order. The caller frees the list. */
IntList reckoning_way(const Reckoning *reckoning, int atom);

/* By atom, whether the way to `goal` rests on it: by a rule's `from` or by what it needs. The caller frees
 * it. */
bool *reckoning_grounds(const Reckoning *reckoning, int goal);

bool fact_holds(const Premise *fact, const Machine *machine);
