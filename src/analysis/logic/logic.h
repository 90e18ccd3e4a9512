/* A whole game as rules of the form "from here, given that, the player or a script gets there".
 *
 * The rules know only that things come true, and never that they stop being so. They allow all that can
 * happen, and more: what they rule out is impossible, and what they allow is worth a try. */
#pragma once

#include "analysis/index.h"
#include "expr/expr.h"
#include "game/play.h"

typedef enum {
    ATOM_PLAIN,
    ATOM_LOADED,  /* the scene loads */
    ATOM_CODE,    /* the instruction runs; `index` is the atom of a script that rests there, or NOWHERE */
    ATOM_EDGE,    /* the player comes to the edge of zone `index` */
    ATOM_ZONE,    /* they stand in it */
    ATOM_BOX,     /* they stand where the instruction looks for them, so that it takes way `index` */
    ATOM_BARRIER, /* barrier `index` of the scene is out of the way */
    ATOM_FACT,    /* fact `index` holds */
} AtomKind;

typedef struct {
    Location at; /* its record, or its scene too, may be NOWHERE */
    int index;
    uint8_t kind;
    bool spends; /* the instruction takes an item, or lowers a number */
    bool leaves; /* it asks for another scene */
    bool equips; /* it gives an item to be worn, which no script may be able to take */
    bool cheats; /* it writes a story flag in a developers' menu */
} Atom;

/* The first two atoms. One always holds; the other is to get where the open files do not say what follows. */
enum { ALWAYS, OUTSIDE };

typedef enum {
    TRUST_SURE,
    TRUST_DOUBTFUL, /* it may happen, as far as the scripts say */
    TRUST_BEYOND,   /* a player may manage it by means that scenedbg does not play, such as random battles */
    TRUST_NEVER,    /* this and the next are only for saying why there is no way */
    TRUST_THROUGH_WALLS,
} Trust;

typedef enum {
    MOVE_NONE,
    MOVE_WALK,   /* to the tile by which the player has come to their zone */
    MOVE_VISIT,  /* context `a` */
    MOVE_PRESS,  /* keyword `a` */
    MOVE_CHOOSE, /* option `a` of the page at pc `b` */
    MOVE_BUY,    /* item `a` */
    MOVE_WARP,   /* by an item of the menu, which is never played */
} MoveKind;

typedef struct {
    int from, needs, to; /* atoms; `needs` is ALWAYS if it has no condition */
    uint8_t trust, move;
    bool one_way; /* no exits lead back */
    int32_t a, b; /* for a rule that leads to an ATOM_EDGE, the tile */
} Rule;

/* A flag, an item or a number, as some script tests it. */
typedef struct {
    Condition condition;
    int scene; /* of one such test; NOWHERE for a part of the goal */
    int atom;
    int next;    /* another fact about the same thing, or NOWHERE */
    Trust doubt; /* that it comes true with no script's help */
} Premise;

/* Somewhere that the player is put. */
typedef struct {
    int atom;
    Location by;        /* for a teleport its record is NOWHERE */
    int from_x, from_z; /* the teleport's tile */
    int scene, x, z;
} Destination;

typedef struct {
    Terrain terrain;
    int loaded, everywhere; /* atoms; by the second the player is put in every zone */
    int first_record;       /* the atoms by which each is started or engaged */
    int first_zone, first_barrier, first_code, end_of_code;
    IntList stations; /* the atoms of someone having been moved, each with the `index` of its link */
    int realm;        /* scenes share one if exits lead each way between them */
} SceneLogic;

/* The rules of atom n are those that `rules[first[n]]` up to `rules[first[n + 1]]` number. */
typedef struct {
    int *rules, *first;
} RuleIndex;

#define rules_each(rule, logic, index, atom)                                                                 \
    for (const int *rule##_number = (logic)->index.rules + (logic)->index.first[atom];                       \
         rule##_number < (logic)->index.rules + (logic)->index.first[(atom) + 1]; rule##_number++)           \
        for (const Rule *(rule) = &(logic)->rules.items[*rule##_number]; rule; (rule) = NULL)

typedef struct {
    Program *program;
    ARRAY(Atom) atoms;
    ARRAY(Rule) rules;
    RuleIndex by_from, by_need, by_to;
    ARRAY(Premise) facts;
    ARRAY(Destination) destinations;
    ARRAY(SceneLogic) scenes; /* by index */
    int opening;              /* the atom of a new game, or NOWHERE */
    int wish;                 /* the atom of the expression, or NOWHERE */
} Logic;

/* The game must have a Play. `wish` may be null. The caller frees the logic, even if it was cancelled. */
bool logic_read(Logic *logic, const Scope *scope, const Expr *wish, const Progress *progress, Error *error);
void logic_free(Logic *logic);

/* The atom of the instruction that holds a place, or NOWHERE. */
int logic_code_at(const Logic *logic, Location at);

/* Each zone has these atoms, in this order. */
enum { ZONE_EDGE, ZONE_ENTERED, ZONE_FIRED, ZONE_STANDING, ZONE_ATOMS };

static inline int zone_atom(const SceneLogic *scene, int zone, int which)
{
    return scene->first_zone + zone * ZONE_ATOMS + which;
}

static inline const Atom *logic_atom(const Logic *logic, int atom)
{
    return &logic->atoms.items[atom];
}

/* NULL for an atom of another kind. */
static inline const Premise *logic_fact(const Logic *logic, int atom)
{
    return logic_atom(logic, atom)->kind == ATOM_FACT ? &logic->facts.items[logic_atom(logic, atom)->index]
                                                      : NULL;
}

static inline const Barrier *logic_barrier(const Logic *logic, int atom)
{
    const Atom *own = logic_atom(logic, atom);
    return own->kind == ATOM_BARRIER ? &logic->scenes.items[own->at.scene].terrain.barriers.items[own->index]
                                     : NULL;
}
