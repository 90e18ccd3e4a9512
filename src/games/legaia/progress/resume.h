/* Taking up a game in progress. Its RAM holds every context but nothing of the Host, which is worked out
 * here. A save state and a live emulator both come in this way. */
#pragma once

#include "games/legaia/state/field.h"

/* resume.c */

/* Whether main RAM is Legend of Legaia's, laid out as in the USA build. The error says why not. */
bool resume_check(Bytes ram, Error *error);

/* Modes come in pairs, of which one sets a thing up and the next runs it. This is the first of the pair. */
uint32_t resume_mode(const Field *f);

/* What the game is doing while no field script runs, such as "in a battle"; NULL if it is in the field. */
const char *resume_absence(const Field *f);

/* A scene's name in lower case; empty unless the bytes at `address` are one. */
typedef struct {
    char chars[SCENE_NAME_LENGTH + 1];
} SceneName;

SceneName resume_scene_name(const Field *f, uint32_t address);

/* Gives the running scene, and any scene of its name, the map, clips and effects that they lack. */
void resume_lend_files(Field *f);

/* Takes the tables of names from the game's memory, which is right even for a modified game. */
void resume_take_tables(const Field *f);

/* Points the Host at the resident MAN, between two ticks, and returns its scene or NOWHERE. The MAN becomes a
 * new scene of the program unless one has the same scripts. Away from the field no context is listed.
 * It writes no game memory and costs one comparison of the MAN, so it may follow every refresh. */
int resume_locate(Field *f);

/* resume_stub.c */

/* After resume_locate: takes over the text box and any load that is under way, so that the machine
 * runs on. Each assumption goes to the call log, and as a line to `notes`. */
void resume_restart(Field *f, Text *notes);

/* Its part for the text box. `notes` may be null. */
void resume_box(Field *f, Text *notes);
bool resume_is_between_scenes(const Field *f);

/* Marks the scratchpad as unknown. It comes before resume_restart. */
void resume_without_scratchpad(Field *f);

/* For the stub, as an `unsettled` machine first runs: logs what stands in for the unknown, which is then
 * known. */
void resume_settle(Field *f);

/* For the scheduler, with no scene running: comes back from a battle, menu, minigame or movie. False if the
 * game is in none of them, or the field's contexts have not outlived it. */
bool resume_return(Field *f);

/* Failing that, stops the run and says what is missing. */
void resume_stop_without_scene(Field *f);
