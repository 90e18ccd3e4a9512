/* A run's dialogue in its reply: as lines of output if the session prints pages, and otherwise as data. */
#pragma once

#include "shell/session.h"

/* Adds what has been said since the run began, or since the last call of this. `shown` is the ordinal of an
 * engine call that the reply prints anyway, or 0. */
void reply_narrate(Reply *reply, uint64_t shown);

/* For the end of a run that has stopped at a choice: sees that the question comes before the options. */
void reply_ask_question(Reply *reply);

/* Adds the `text` of the open box, and its `options`, to a stop. */
void json_put_text_box(json_t *stop, const Machine *machine);
