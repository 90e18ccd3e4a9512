/* The loops of a flowchart: the parts in which every instruction leads to every other. */
#pragma once

#include "analysis/flowchart.h"

typedef struct {
    IntList members;
    EdgeList exits;
    int closing; /* the last member that leads back into it */
} Loop;

typedef ARRAY(Loop) LoopList;
typedef bool EdgeTest(const Flowchart *chart, const Edge *edge);

/* Whether a script can take the edge and still be in the same turn, holding the player. */
bool edge_keeps_turn(const Flowchart *chart, const Edge *edge);

/* The loops that are made of edges that pass the test. */
LoopList loops_find(const Flowchart *chart, EdgeTest *follows);
void loops_free(LoopList *loops);

/* The loop that a vertex is in, or NULL. */
const Loop *loops_around(const LoopList *loops, int vertex);
