/* What the generator's files share: generated.c lays the disc out, generated_man.c the records of a scene,
 * and generated_code.c what they do. */
#pragma once

#include "support/generated.h"
#include "support/test.h"

/* Story flags from here up mean nothing to the engine. Those just below are kept for planted faults. */
enum { FIRST_FREE_FLAG = 0x700, FLAG_COUNT = 0x1000 };

/* The first cutscenes of every scene. The others are started in the ways of `Starter`, in turn. */
enum { EXIT_ONWARD, EXIT_BACK, WALLED_CUTSCENE, FIXED_CUTSCENES };
enum { CLOSET_X = 100, CLOSET_Z = 100 }; /* the tile of the walled cutscene, whose door is just south of it */

typedef enum { BY_MAP_TILE, BY_ACTOR, BY_EXTRA_TILE, BY_SYSTEM, BY_CUTSCENE, BY_NOTHING, STARTS } Starter;

static inline Starter cutscene_start(int index)
{
    return index < FIXED_CUTSCENES ? BY_MAP_TILE : (Starter)((index - FIXED_CUTSCENES) % STARTS);
}

/* What a scene's map and its one or two script files agree on. */
typedef struct {
    int index;
    int counts[3]; /* objects, actors, cutscenes */
} Plan;

typedef struct {
    Recipe recipe;
    Generated *disc;
    Random random, words;
    size_t pages;
    bool flag_is_set[FLAG_COUNT]; /* by a script that can run, anywhere so far */

    /* The scene file being written. No flag is drawn twice in one, so conditions never conflict. */
    Plan plan;
    int flags_drawn, items_drawn;
    IntList flags_read;

    /* The record being written. */
    Spot spot;
    Buffer code;
    bool startable, may_test_gold;
} Writer;

#define EMIT(writer, ...)                                                                                    \
    emit_bytes(writer, (const int[]){__VA_ARGS__}, sizeof((const int[]){__VA_ARGS__}) / sizeof(int))
#define WORD(value) (value) & 0xFF, (value) >> 8 & 0xFF

void emit_bytes(Writer *writer, const int *bytes, size_t count);

/* From `low` to `high`, both included. */
int pick(Writer *writer, int low, int high);
int draw_flag(Writer *writer);
int draw_item(Writer *writer);

static inline int here(const Writer *writer)
{
    return (int)writer->code.count;
}

/* Says that the next instruction is a use of something. */
void note(Writer *writer, const char *subject, int id, const char *kind);

/* These end with a jump's operand, and return where it lies for `aim`. */
int emit_jump(Writer *writer);
int emit_flag_test(Writer *writer, int flag);
void aim(Writer *writer, int operand, int target);

void emit_flag_set(Writer *writer, int flag);
void emit_flag_clear(Writer *writer, int flag);
void emit_page(Writer *writer);
void emit_spawn(Writer *writer, int cutscene);
void emit_scene_change(Writer *writer, int scene);

/* An instruction that is listed among the disc's targets, if its record can start. */
void emit_target(Writer *writer);

/* Statements that all run on to their end, with branches nested at most `depth` deep. */
void emit_statements(Writer *writer, int count, int depth);

/* Appends the script file of `writer->plan`, which is to be this entry of the archive. */
void write_man(Writer *writer, int entry, bool with_fault, Buffer *man);
