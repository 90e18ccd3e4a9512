/* The instruction table, from which decoding, listing, assembling, execution and help all follow.
 *
 * A form's encoding lists its bytes in order. `4C` is a fixed byte and `name:type` an operand; `=00-0F,FF`
 * after an operand limits the byte that selects the form. An operand called `_` is never read but must be
 * kept, one called `n` counts the items of a later array, and one named after a Kind takes names of that
 * kind.
 *
 * An opcode with bit 7 set that starts no form is *prefixed*: the next byte is the id of the context that it
 * acts on, and the rest reads as if neither were there. */
#pragma once

#include "field/ram_map.h"
#include "machine/symbols.h"

typedef struct Field Field;
typedef struct Op Op;

/* What an instruction does to the pc. All but the first two leave it where it is, or involve the scheduler.
 */
typedef enum {
    OUTCOME_NEXT,
    OUTCOME_JUMP,
    OUTCOME_STAY,
    OUTCOME_YIELD,
    OUTCOME_TEXT,
    OUTCOME_NESTED, /* another script runs before the next instruction */
    OUTCOME_ABSENT, /* the prefix names no context */
    OUTCOME_FAULT,
    OUTCOME_COUNT,
} Outcome;

/* `c` is the context acted on: the caller, or the one that a prefix names. */
typedef Outcome Semantics(Field *f, const Op *op, Node c);

/* One tick of a motion that `op` began on `actor`. True when it is over. */
typedef bool Motion(Field *f, const Op *op, Node actor);

/* FLOW_PARK starts a motion: it waits only if the context is already busy. */
typedef enum {
    FLOW_NEXT,
    FLOW_JUMP,
    FLOW_BRANCH,
    FLOW_WAIT,
    FLOW_PARK,
    FLOW_YIELD,
    FLOW_TEXT,
    FLOW_CHOICE,
    FLOW_STOP,
    FLOW_INVALID,
} Flow;

/* Whether the source project ran the game's own code, read it, or concluded it from other evidence. */
typedef enum { CHECKED, DOCUMENTED, INFERRED } Certainty;

enum { BELOW = -1, ABOVE = 1 };

typedef struct {
    const char *mnemonic, *encoding, *aliases;
    Flow flow;
    Certainty certainty;
    struct {
        Semantics *execute;
        Motion *motion;
        const char *call; /* the rest are parameters, for functions that serve several forms */
        uint32_t address, size;
        int32_t value;
    } does;
    const char *summary;
} Form;

enum { FORM_COUNTED_TEXT, FORM_LEFTOVER_TEXT, FORM_BOX_HIDE, FORM_FIRST_PLAIN };

extern const Form field_forms[];
extern const size_t field_form_count;
