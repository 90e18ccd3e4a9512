/* The runner starts and ends contexts' turns; the scheduler decides whose turn it is. */
#pragma once

#include "field/field.h"

void slice_push(Field *f, SliceKind kind, Node node);

/* Pushes a slice if the context's script opens with a prologue. A node of 0 has none. */
bool runner_prologue(Field *f, SliceKind kind, Node node);

/* Gives an engaged context its turn: a slice, or the next stage of its text. */
void runner_begin(Field *f, Node node);

/* Executes the control or the choice that follows a page. */
void runner_after_text(Field *f, Slice *slice);

/* Pops the top slice, which has ended, and does what its result calls for. */
void runner_end_slice(Field *f);

/* Starts a conversation, as the action button does. */
void runner_engage(Field *f, Node node);
void runner_finish(Field *f, Node node);

/* Notes that the present instruction may have kept an engaged context from ever ending its turn. */
void runner_note_leak(Field *f, Node node, LeakKind kind);

/* Puts the scheduler where it would be during this context's turn. */
void schedule_after(Field *f, Node node);

/* The VM's run: units of work until the deadline. */
void field_run(Machine *machine);
bool field_next_site(const Machine *machine, Site *site);
void field_backtrace(const Machine *machine, SiteList *frames);
