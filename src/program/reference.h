/* What an instruction reads, writes and names. */
#pragma once

#include "program/program.h"

/* clang-format off */
#define USES(X)                                                                       \
    X(USE_SET,    "set")    X(USE_CLEAR, "clear")                                     \
    X(USE_TEST,   "test")   X(USE_WAIT,  "wait")                                      \
    X(USE_GATE,   "gate")   /* in a record's header */                                \
    X(USE_ENGINE, "engine") /* a write from outside the scripts */                    \
    X(USE_READ,   "read")   X(USE_WRITE, "write")                                     \
    X(USE_GIVE,   "give")   X(USE_TAKE,  "take")  X(USE_SELL, "sell")                 \
    X(USE_SHOW,   "show")   /* named in dialogue */                                   \
    X(USE_START,  "start")  /* music, a movie, a battle, or a context's script */     \
    X(USE_EXIT,   "exit")   /* to a scene */                                          \
    X(USE_CALL,   "call")   X(USE_JUMP,  "jump")                                      \
    X(USE_ACT,    "act")    /* on the context that a prefix names */                  \
    X(USE_ADDRESS, "address") /* a constant that is where it lies */                  \
    X(USE_OTHER,  "use")
/* clang-format on */

#define USE_CONSTANT(constant, word) constant,
typedef enum { USES(USE_CONSTANT) } Use;

const char *use_word(Use use);

/* One use of a flag, item, scene, variable or the like. */
typedef struct {
    Kind kind;
    Use use;
    int32_t id;
    int32_t more; /* how many ids after `id` it also covers: a variable's further bytes, or a run of flags */
    int owner;    /* the context whose flag it is, or NO_CONTEXT */
    bool value;   /* of a flag: what is written, awaited or required */
    bool maybe;   /* the write comes later, or depends on the player */
    bool worn;    /* of an item: it is put on someone, or must be */
    Bytes name;   /* of a scene, as the script spells it; `id` is its number, or NOWHERE if there is none */
} Reference;

typedef ARRAY(Reference) ReferenceList;

static inline Reference reference_to(Kind kind, int32_t id, Use use)
{
    return (Reference){.kind = kind, .use = use, .id = id, .owner = NO_CONTEXT, .value = use == USE_SET};
}

/* The id as users write it: an address has no sign. */
static inline int64_t reference_number(const Reference *reference)
{
    return reference->kind == KIND_VARIABLE ? (int64_t)(uint32_t)reference->id : reference->id;
}

static inline bool reference_covers(const Reference *reference, int64_t first, int64_t last)
{
    return reference_number(reference) <= last && reference_number(reference) + reference->more >= first;
}

static inline bool reference_writes(const Reference *reference)
{
    return reference->use == USE_SET || reference->use == USE_CLEAR || reference->use == USE_ENGINE;
}

/* Whether it changes a flag, an item or a variable. */
static inline bool reference_changes(const Reference *reference)
{
    return reference_writes(reference) || reference->use == USE_GIVE || reference->use == USE_TAKE ||
           reference->use == USE_WRITE;
}

/* Whether `write` is to the flag or item `subject`, among any others. */
static inline bool reference_touches(const Reference *write, const Reference *subject)
{
    return write->kind == subject->kind &&
           reference_covers(write, reference_number(subject), reference_number(subject)) &&
           (write->owner == NO_CONTEXT || write->owner == subject->owner);
}

static inline bool reference_is_flag(const Reference *reference)
{
    return kind_is_flag(reference->kind);
}

static inline bool reference_is_story_flag(const Reference *reference)
{
    return kind_class(reference->kind) == CLASS_STORY_FLAG;
}

/* Whether it is about something that is simply true or false: a flag of any bank, or having an item. */
static inline bool reference_is_switch(const Reference *reference)
{
    return reference_is_flag(reference) || kind_class(reference->kind) == CLASS_ITEM;
}

/* Whether flow may pass to the code that it names. */
static inline bool reference_leads_on(const Reference *reference)
{
    return reference->kind == KIND_CODE && (reference->use == USE_CALL || reference->use == USE_JUMP);
}

/* Appends the flag as it is typed, such as ctx[0x02].lflag[3], or another thing's kind and number. */
void reference_add_place(const Reference *reference, Text *text);

/* The same, followed by its name if it has one. */
void reference_add_name(const Program *program, int scene, const Reference *reference, Text *text);

/* A flag's `value`, as a word. */
static inline const char *flag_state(bool value)
{
    return value ? "set" : "clear";
}
