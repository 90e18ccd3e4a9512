/* Pictures of a game's scripts: nodes and arrows, and their text in Graphviz's DOT language. */
#pragma once

#include "analysis/index.h"

typedef enum {
    NODE_CODE,    /* lines of a listing, or a place in one */
    NODE_THING,   /* a scene or a flag */
    NODE_SUBJECT, /* the thing that was asked about */
    NODE_OUTSIDE, /* what the scripts do not hold: the player, the engine, or what is left out */
    NODE_FAULT,
} NodeStyle;

typedef struct {
    NodeStyle style;
    Text label; /* each line ends with a newline */
} GraphNode;

typedef enum { ARROW_PLAIN, ARROW_DASHED, ARROW_BOTH_WAYS } ArrowStyle;

typedef struct {
    int from, to;
    ArrowStyle style;
    char *label;
} GraphArrow;

/* A zeroed graph is empty. */
typedef struct {
    Text title;
    bool left_to_right;
    ARRAY(GraphNode) nodes;
    ARRAY(GraphArrow) arrows;
    Map by_key;
} Graph;

/* The node that has a key of the caller's choosing; NOWHERE if there is none. */
int graph_find(const Graph *graph, uint64_t key);
int graph_add(Graph *graph, uint64_t key, NodeStyle style);

/* Appends a line to a node's label, cutting it if it is long. */
PRINTF_LIKE(3, 4) void graph_say(Graph *graph, int node, const char *format, ...);
void graph_link(Graph *graph, int from, int to, ArrowStyle style, const char *label);
void graph_add_dot(const Graph *graph, Text *text);
void graph_free(Graph *graph);

/* Appends the first few lines and a count of the rest, and frees them. */
void graph_say_some(Graph *graph, int node, StringList *lines);

/* A line for each way into a record from outside the scripts: all, or those of the kind and pc of `like`. */
StringList graph_list_starts(const SceneIndex *indexed, int record, const Start *like);

/* The blocks of code that flow reaches from `from`. Subroutines that it calls or jumps to are only named. */
bool graph_of_flow(Program *program, Location from, Graph *graph, const Progress *progress, Error *error);

/* Which scene leads to which: all of them for NOWHERE, or else one scene and its neighbours. */
bool graph_of_exits(Program *program, int scene, const Progress *progress, Graph *graph, Error *error);

/* Who sets a story flag, and the flags that they cannot do without, for `depth` generations. */
bool graph_of_flag(const Machine *machine, int flag, int depth, const Progress *progress, Graph *graph,
                   Error *error);
