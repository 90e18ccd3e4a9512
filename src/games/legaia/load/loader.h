/* The parts of Legend of Legaia's loader. */
#pragma once

#include "formats/sniff.h"
#include "game/loader.h"
#include "games/legaia/formats/psx_state.h"
#include "games/legaia/state/field.h"

/* legaia.c */

/* Assembles the options' sources, and sets `*scene` to the one that the options name, if any. Unless the game
 * `stays` where it is, the first source names one too. */
bool legaia_named_scene(Loading *loading, Program *program, bool stays, int *scene);

/* scripts.c */

/* The scripts that the options name: a disc, an archive, a scene, source or bytecode. NULL on an error.
 * If they name none, the program is empty and has this title. */
FieldProgram *legaia_open_scripts(Loading *loading, const char *title);

/* Assembles the file as --region and --table say. NULL on an error. */
FieldProgram *legaia_assemble(const Loading *loading);

/* Opens the loading's file as a disc image whose first track starts `start_sectors` into it. */
FieldProgram *legaia_open_image(Loading *loading, size_t start_sectors, Region region);

/* Takes over a disc's archive and its file. The serial tells the region, unless --region does. */
FieldProgram *legaia_disc_program(const Loading *loading, File *file, Archive *archive, const char *serial,
                                  Region region);

/* chd.c */

FieldProgram *legaia_open_chd(Loading *loading, Region region);

/* player.c */

/* A card or a state. If the options name neither, `file` is closed. */
typedef struct {
    File file;
    Card card;
    int block; /* the one that was named, or NOWHERE */
    PsxState state;
} PlayerGame;

/* Takes over the loading's file if that is the one. Free the game whatever the result. */
bool player_game_read(Loading *loading, PlayerGame *game);
void player_game_free(PlayerGame *game);

/* Gives a new machine the code of the state that --engine names, if it names one. */
bool legaia_borrow_engine(const Loading *loading, Field *f);

/* Puts it in a new machine, and says in the notes where that stands. */
bool player_game_start(Loading *loading, PlayerGame *game, Field *f);
