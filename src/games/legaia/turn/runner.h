/* The runner starts and ends contexts' turns; the scheduler decides whose turn it is. */
#pragma once

#include "games/legaia/state/field.h"

void slice_push(Field *f, SliceKind kind, Node node);

/* Pushes a slice if the context's script opens with a prologue. A node of 0 has none. */
bool runner_prologue(Field *f, SliceKind kind, Node node);

/* Gives an engaged context its turn: a slice, or the next stage of its text. */
void runner_begin(Field *f, Node node);

/* For a context that has just passed over a page from `start`: notes that its lines have run; and says
 * whether an instruction of this turn follows. */
void runner_mark_page(Field *f, Node node, int32_t start);
bool runner_goes_on_after_text(const Field *f, Node node);

/* Executes the control or the choice that follows a page. */
void runner_after_text(Field *f, Slice *slice);

/* Pops the top slice, which has ended, and does what its result calls for. */
void runner_end_slice(Field *f);

/* Starts a conversation, as the action button does. */
void runner_engage(Field *f, Node node);

/* Puts the scheduler where it would be during this context's turn. */
void schedule_after(Field *f, Node node);

/* Two of its phases: what follows the text box in a tick, up to the first node; and the tick's end. */
void schedule_after_box(Field *f);
void schedule_end_tick(Field *f);
