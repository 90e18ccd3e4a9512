/* The developers left menus in the game for setting story flags. They work, but they are no part of the
 * story, and are told from it by their shape: an actor's choice whose options write flags and ask again,
 * saying nothing. */
#pragma once

#include "program/flow.h"

bool field_is_flag_menu(const Code *code, const Instruction *choice);

/* For each instruction of `reached`, whether flow gets there only through an option of such a menu. NULL if
 * the record has no menu; otherwise the caller frees it. */
bool *field_mark_flag_menus(const Code *code, const InstructionList *reached);
