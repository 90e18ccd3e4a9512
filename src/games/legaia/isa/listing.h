/* Field instructions for the generic tools: their flow, their text and their reference pages. */
#pragma once

#include "games/legaia/isa/program.h"

Instruction field_decode(const Code *code, int32_t pc, uint8_t mode);

static inline const Form *form_of(const Instruction *instruction)
{
    return ((const Shape *)instruction->form)->form;
}

/* The operands of an instruction that field_decode has accepted. */
Decoded field_operands(const Code *code, const Instruction *instruction);
void field_gloss(const Code *code, const Instruction *instruction, Text *text);
void field_format(const Code *code, const Instruction *instruction, const Labeller *labeller, Text *text);
void field_blank_targets(const Code *code, const Instruction *instruction, bool only_movable, uint8_t *bytes);

/* Appends the name of the record that a number stands for in the code's scene, or else the number. */
void field_add_record_number(const Code *code, const Labeller *labeller, Numbering numbering, Kind kind,
                             int64_t value, Text *text);

void field_list_operands(const Code *code, const Instruction *instruction, OperandList *operands);

/* How an operand of text is framed. */
Framing operand_framing(const Operand *operand, bool japanese);

/* Whether the runner takes the instruction at the start of `bytes` as the box's control when it follows a
 * page, and the script goes on. Returns its size, or 0. */
size_t box_control_size(Bytes bytes);

enum { OPCODE_TEXT = 0x1F }; /* except in Japan */

/* Whether a row is the line of one of a menu's options. */
bool is_option_row(const Instruction *row);

/* How many options the choice table at the start of `bytes` has, or 0 if there is none. */
int choice_count(Bytes bytes);

bool field_form_info(const Isa *isa, const Program *program, size_t index, FormInfo *info);

/* Appends the mnemonic and the names of the operands, as source has them. */
void shape_add_syntax(const Shape *shape, Text *text);

void field_disassemble(const Program *program, int scene, const ListingOptions *options, Text *text);

/* The end of an effect's loop goes back to the last opener of its kind. Adds, for each end, twice the pc
 * after that opener, plus 1 if the loop is for ever. */
void effect_find_loops(const Code *code, Map *starts);
