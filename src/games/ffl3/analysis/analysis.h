/* What acc24 says about its scripts without running them: see game/analysis.h. */
#pragma once

#include "game/analysis.h"
#include "game/contents.h"
#include "games/ffl3/isa/decode.h"

extern const Analysis acc24_analysis;
extern const Contents acc24_contents;

/* Whether the ROM or the user's own code says what is at an address. The rest of the space is blank. */
static inline bool acc24_is_loaded(const Program *program, int32_t address)
{
    const Acc24Program *own = acc24_program(program);
    return (address < ROM_END && own->rom.count) ||
           (address < SPACE_SIZE && acc24_is_placed(own, (uint16_t)address));
}

/* Where a command can call or jump to, each place once. A skip is not counted. The caller frees the list. */
IntList acc24_destinations(const Program *program, const Instruction *command);

/* The terms of a command's expression, without its closing byte. */
#define terms_each(term, bytes)                                                                              \
    for (Term(term) = term_at(bytes, command_head_size((bytes).data[0])); (term).size > 1;                   \
         (term) = term_at(bytes, (term).offset + (term).size))

/* The first operand of an `if`, as a term that loads it. */
static inline Term first_operand(Bytes command)
{
    size_t size = command_head_size(command.data[0]);
    return (Term){command.data[0], TERM_LOAD, (uint16_t)bytes_le(command, 1, size - 1), 0, size};
}

/* The memory that an operand or a target names. */
typedef struct {
    uint16_t address; /* of the value, or of the pointer to it */
    unsigned width;   /* of the value; 0 where no memory is named */
    bool indirect;
} MemoryAccess;

MemoryAccess term_access(const Term *term);
MemoryAccess target_access(Bytes command); /* of a `let` or a `set` */

static inline bool term_is_literal(const Term *term)
{
    return term->action != TERM_ABS && term->action != TERM_RAND && opcode_type(term->opcode) >= ARG_SMALL;
}

static inline bool term_is_random(const Term *term)
{
    return term->action == TERM_RAND || (term->action != TERM_ABS && opcode_type(term->opcode) == ARG_RANDOM);
}

void acc24_references(const Code *code, const Instruction *command, ReferenceList *references);
void acc24_pointer_references(const Code *code, const InstructionList *reached, FlowReferenceList *found);

/* The first appends what a command's constant stands for. The others are for the Isa and the Analysis. */
void acc24_meanings(const Code *code, const Instruction *command, ReferenceList *references);
void acc24_gloss(const Code *code, const Instruction *command, Text *text);
void acc24_dialogue(const Code *code, const Instruction *command, Text *text);
void acc24_data_uses(const Program *program, DataUseList *uses);

/* The `args` of an `if`'s condition. */
enum { IF_PC, IF_SIZE, IF_OUTCOME };

bool acc24_condition(const Code *code, const Instruction *command, int edge, Condition *condition);
bool acc24_disturbs(const Code *code, const Instruction *command, const Condition *condition);
bool acc24_holds(const Machine *machine, const Condition *condition);
void acc24_remedy(const Machine *machine, const Condition *condition, ActList *acts);

void acc24_check_record(const Code *code, const InstructionList *reached, FindingList *findings);
void acc24_check_program(Program *program, FindingList *findings);
