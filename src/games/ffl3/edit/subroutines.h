/* A program as an edit sees it: subroutines that must keep their addresses, and the free space between. */
#pragma once

#include "games/ffl3/isa/decode.h"

enum { JUMP_SIZE = 3 };

typedef ARRAY(Stretch) StretchList;

static inline int32_t stretch_size(Stretch stretch)
{
    return stretch.end - stretch.start;
}

typedef struct {
    const Acc24Program *program;
    InstructionList commands; /* all that the entries lead to */
    uint8_t *marks;           /* for each address */
} Survey;

enum {
    MARK_FIXED = ROW_CALLED, /* a call, a table or a number points at it, so it starts a subroutine */
    MARK_REDIRECTED = ROW_SPARE_MARK, /* an edit has changed a jump to it from another subroutine */
};

/* `extra` is one more entry, or NOWHERE. It counts only if the others lead to no command that holds it. */
Survey survey_new(const Acc24Program *program, int32_t extra);
void survey_free(Survey *survey);
bool survey_is_in_command(const Survey *survey, int32_t pc);

/* The subroutine that `pc` is in. It runs from a fixed address, or from data, to the next of either. */
bool survey_subroutine(const Survey *survey, int32_t pc, Subroutine *found);

/* Its own commands, in the order of its source. */
InstructionList subroutine_commands(const Acc24Program *program, const Subroutine *subroutine);

void survey_add_label(const Survey *survey, int32_t pc, Text *text);

void stretches_take_away(StretchList *list, Stretch used);

/* What is left of the ROM's padding; with no ROM, of the memory after the user's code. */
StretchList acc24_free_stretches(const Acc24Program *program);

/* Where the user's code could end if it grew where it is. */
int32_t acc24_own_code_limit(const Acc24Program *program);
