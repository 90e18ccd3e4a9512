/* Effect programs and idle motion: two small VMs that run beside the scripts, and share their flags. Each of
 * their instructions is a unit of work, and none is a step. */
#pragma once

#include "games/legaia/state/ram.h"

/* Each further copy of a program has an id that is higher by this. */
enum { ID_NEXT_COPY = 0x10000 };

/* ambient.c. As dispatch_slice. */
bool ambient_slice(Field *f, Slice *slice, uint64_t began);

/* As dispatch_arrive and then dispatch_begin, for the instruction that the slice has got to. */
bool ambient_begin(Field *f, const Slice *slice, uint64_t began);

/* The slice that a node's program would run in, and the instruction that it has got to. */
Slice effect_slice(const Field *f, Node effect);
Slice idle_slice(const Field *f, Node actor);
Site ambient_site(const Field *f, const Slice *slice);

/* Sets the pc of the running program. */
Outcome ambient_go_to(Field *f, int32_t pc);

/* A draw from the generator that the scripts use too. It is not logged: sparks would flood the log. */
int32_t ambient_random(Field *f, Node node);

/* effects.c */

/* Starts a record of the resident prescript where `at` is, and runs it before its starter goes on. */
Outcome effect_start(Field *f, int32_t record, Node at);
void effect_tick(Field *f, Node effect);

/* idle.c */

/* Gives each row of the loaded scene to its actors. */
void idle_bind(Field *f);

/* Starts the actor's idle motion for this tick; false if it has none, or that is paused. */
bool idle_begin(Field *f, Node actor);
bool idle_is_paused(const Field *f, Node actor);

/* The flag that a byte of `idle.bit_set` names; false if it names none. */
bool idle_bit(int32_t which, Kind *kind, int32_t *bit);
