/* Changing acc24 scripts. Tables, native code and other banks hold the addresses of subroutines, so none ever
 * moves: what no longer fits in one's room goes to free space, behind a `goto`.
 *
 *     room:  | head ........ | goto tail | slack |          spill:  | tail ........ | goto room's end |
 *
 * The last `goto` is there only for a subroutine that runs on into the next. */
#pragma once

#include "game/editing.h"
#include "games/ffl3/edit/subroutines.h"
#include "games/ffl3/isa/listing.h"
#include "games/ffl3/run/resume.h"
#include "games/ffl3/source/assemble.h"

extern const Editing acc24_editing;

/* Assembles with the names that the program's source may use. */
bool acc24_assemble_for(const Acc24Program *program, Source source, int32_t address, Assembled *result,
                        Error *error);

/* These put the user's code into a program that is being made, at its origin unless source says where. They
 * add to `remarks` what the user should know about a ROM. After an error, the program is of no use. */
bool acc24_add_bytes(Acc24Program *program, Bytes bytes, Text *remarks, Error *error);
bool acc24_add_source(Acc24Program *program, Source source, Text *remarks, Error *error);

/* The same for the new source of one of its subroutines. `subroutine` is brought up to date. */
bool acc24_rewrite(Acc24Program *program, Subroutine *subroutine, Source source, Text *remarks, Error *error);

/* Gives the program the names that a listing of the whole bank has for its commands, where they are new. */
void acc24_follow_renames(Acc24Program *program, const Assembled *listing);

/* `acc24_resume` for a state that was saved with the plain ROM: it follows the commands that source has
 * moved. */
Resumption acc24_resume_and_move(Machine *machine, const GbState *state);

/* The parts of `acc24_editing` that have files of their own. game/editing.h says what they do. */
void acc24_routines(const Program *program, RoutineList *routines);
bool acc24_changes_game(const Program *program, Bytes space);
bool acc24_build_patch(const Program *program, Patching *patching, Error *error);
bool acc24_verify_patch(const Program *program, const Patching *patching, const File *written, Error *error);
void acc24_list_free(const Machine *machine, FreeList *list, Text *remarks);

/* The same for the other banks. */
bool acc24_extract_data(const Program *program, Location at, const char *instead, Excerpt *excerpt,
                        Error *error);
bool acc24_splice_data(const Program *program, Location at, Source source, Revision *revision, Error *error);
