/* The game's own code, in place of the host stub. A save state holds all of the field engine, and it runs on
 * an R3000 over the machine's memory. scenedbg calls it once for each tick, stands in for what needs
 * hardware, and follows its dispatchers so that the Host's slices are what they would be under the stub.
 *
 * An instruction of a script, an effect or idle motion is one unit of work. So is each of the processor's
 * instructions between them. */
#pragma once

#include "game/engine.h"
#include "games/legaia/state/field.h"

/* report.c */

extern const Engine field_engine;

/* install.c */

/* Why this memory has no field engine to run, or NULL if it has. */
const char *engine_absence(Bytes ram, Bytes scratchpad);

/* Has the engine in the machine's memory run from here on, or leaves it to the stub. `why` is for the user.
 */
void engine_choose(Field *f, bool runs, const char *why);

/* For a new machine: takes the memory of a state, and starts a new game in it. */
void engine_borrow(Field *f, Bytes ram, Bytes scratchpad);

/* If the engine runs, appends a line on what stands in for the models and clips of the scene that it loads.
 */
void engine_add_stand_ins(const Machine *machine, Text *notes);

/* loop.c */

/* As a MachineType's `run`, but it also returns if the stub has taken over. */
void engine_run(Field *f, uint64_t began);

/* Whether the next unit runs the instruction of the top slice. */
bool engine_is_at_instruction(const Field *f);

/* Whether the processor holds no pointer into the scene, but those that it checks before an instruction. */
bool engine_may_move_scripts(const Field *f);

/* As scene_load_until_script. */
void engine_load_until_script(Field *f);

/* Has the stub take over: at once between ticks, or else when the tick ends. */
void engine_ask_to_leave(Field *f);

/* processor.c */

/* Who is acting: the instruction that is under way, or else the machine code. */
Site engine_site(const Field *f);

void engine_free(Field *f);
