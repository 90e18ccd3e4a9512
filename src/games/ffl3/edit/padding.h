/* The ROM's padding, less what hacks have used of it. A hack may end in bytes that look like padding, such as
 * the zeros of a table. So a patch puts a mark after any that could be misjudged:
 *
 *     | the hack ........ | its start: u16 | "END" | padding ...
 *
 * After the data of a hack that has no mark, nothing is free. */
#pragma once

#include "games/ffl3/edit/subroutines.h"

/* Of the ROM as it was opened, by address. `doubtful`, which may be null, gets the runs that are left out
 * because a hack may reach into them. */
StretchList acc24_padding(const Acc24Program *program, StretchList *doubtful);

/* Writes the marks that the user's code needs into `space`, which is the program's or a copy. */
void acc24_mark_hacks(const Acc24Program *program, uint8_t *space, Text *remarks);

/* How much of a run of padding is in use, where a listing of the whole bank has been assembled over it. */
Stretch acc24_padding_used(const Acc24Program *program, Stretch run);
