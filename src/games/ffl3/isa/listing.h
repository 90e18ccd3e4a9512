/* Commands as text. A line determines its bytes exactly: docs/reference/acc24.md describes the syntax. */
#pragma once

#include "games/ffl3/isa/program.h"

void acc24_format(const Code *code, const Instruction *instruction, const Labeller *labeller, Text *text);
void acc24_list_operands(const Code *code, const Instruction *instruction, OperandList *operands);

/* Appends the target of the `let` or `set`, or the first operand of the `if`, that `command` starts with. */
void acc24_add_subject(const Symbols *symbols, Bytes command, Text *text);

/* Appends a term's operand. */
void acc24_add_operand(const Symbols *symbols, const Term *term, Text *text);

/* Appends the name of an address, or else a label that spells it, such as sub_5dcf. */
void acc24_add_label(const Symbols *symbols, int32_t pc, bool called, Text *text);

/* The address that such a label stands for, or NOWHERE. The second knows no names. */
int32_t acc24_label_address(const Symbols *symbols, const char *label);
int32_t acc24_spelt_address(const char *label);

/* Appends a command as a line of source, with its address and any comment. */
void acc24_add_line(const Code *code, const Instruction *command, const Labeller *labeller, Text *text);

void acc24_disassemble(const Program *program, int scene, const ListingOptions *options, Text *text);
bool acc24_form_info(const Isa *isa, const Program *program, size_t index, FormInfo *info);
bool acc24_form_matches(const void *form, const char *word);
