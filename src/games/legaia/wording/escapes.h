/* The escapes of a line, as the text box fills them in. */
#pragma once

#include "games/legaia/isa/program.h"

enum { ESCAPE_NAME = 0xC1, ESCAPE_ITEM, ESCAPE_SPELL, ESCAPE_ITEM2, ESCAPE_ART, ESCAPE_STRING = 0xC7 };
enum { ESCAPE_ICON = 0xCE, ESCAPE_COLOUR, HEROES = 3, FIRST_COUNTER_ICON = 0x0B, COUNTER_ICONS = 4 };

/* What only a game in progress knows. */
typedef struct {
    Bytes names[HEROES], leader; /* may be empty */
    const int32_t *counters;     /* COUNTER_ICONS of them, or NULL */
} Fillers;

/* The names of a new game, if the executable is loaded. */
Fillers fillers_of_new_game(const FieldProgram *program);

/* Appends a line that has no frame, less its colours. An escape whose words are not known stays an escape. */
void escapes_expand(const FieldProgram *program, const Fillers *fillers, Bytes body, Buffer *out);

/* Whether the game puts words or a number in its place. */
static inline bool escape_inserts(uint8_t escape, uint8_t argument)
{
    return (escape >= ESCAPE_NAME && escape <= ESCAPE_ART) || escape == ESCAPE_STRING ||
           (escape == ESCAPE_ICON && (unsigned)(argument - FIRST_COUNTER_ICON) < COUNTER_ICONS);
}

/* The escape that a line starts with, in its long form; false if it starts with a glyph. */
bool escape_at(Bytes body, uint8_t *escape, uint8_t *argument);
