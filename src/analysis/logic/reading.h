/* What the parts that write a Logic share. */
#pragma once

#include "analysis/flowchart.h"
#include "analysis/logic/logic.h"

/* An instruction that changes something, or a shop that sells it. */
typedef struct {
    int atom;
    Reference reference;
    bool has_shift;
    Shift shift;
} Gift;

typedef struct {
    int atom, number; /* of the instruction, and of the scene that it names */
    bool is_placed;
    bool by_menu; /* the player leaves later, by an item */
    Area area;
} Departure;

typedef struct {
    Logic *logic;
    const Play *play;
    UsageList engine;      /* its writes */
    Map facts, first_fact; /* by all that tells one from another; by what they are about */
    ARRAY(Gift) gifts;
    ARRAY(Departure) departures;
    IntList *exits;   /* by scene, the scenes that it leads to */
    Map by_number;    /* the first scene of each */
    uint8_t *reaches; /* a bit for each pair of scenes */
    bool has_warps;   /* so the exits are not the only ways */

    /* The scene that is being read. */
    const Flowchart *chart;
    SceneLogic *scene;
    Map boxes; /* by the atom of the test */
} LogicReader;

/* logic.c */
int add_atom(LogicReader *reader, AtomKind kind, Location at, int index);
void add_rule(LogicReader *reader, Rule rule);

static inline void add_step(LogicReader *reader, int from, int to, Trust trust)
{
    add_rule(reader, (Rule){from, ALWAYS, to, (uint8_t)trust});
}

static inline Location record_top(const LogicReader *reader, int record)
{
    int scene = reader->chart->indexed->scene;
    return (Location){scene, record, program_record_at(reader->logic->program, scene, record)->entry};
}

/* Whether exits lead from one scene to another, whatever their conditions. */
bool scene_reaches(const LogicReader *reader, int from, int to);

/* facts.c */

/* The atom of a condition as a script of `scene` tests it. */
int fact_atom(LogicReader *reader, int scene, const Condition *condition);
int flag_atom(LogicReader *reader, int scene, Reference flag);

/* Once every fact is known. */
void connect_gifts(LogicReader *reader);

/* scripts.c */
void read_scripts(LogicReader *reader);

/* A rule that leads to `to` on the terms on which flow takes the edge. */
void add_edge_rule(LogicReader *reader, const Edge *edge, int to);

/* Whether a prologue stops at a vertex, until a talk. */
static inline bool vertex_stalls(const Vertex *vertex)
{
    return vertex->instruction->waits || vertex->instruction->next_mode;
}

/* ground.c */
void read_ground(LogicReader *reader);

/* Has an atom put the player in an area of a scene that has been read. */
void add_arrival(LogicReader *reader, int atom, int scene, Area area);

/* goal.c */
int expression_atom(LogicReader *reader, const Scope *scope, const Expr *expr);
