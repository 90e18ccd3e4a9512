/* Acts and runs as commands do them: with traces, command lists and a report of the stop. */
#pragma once

#include "drive/driver.h"
#include "game/engine.h"
#include "shell/session.h"

/* A driver of the selected machine, whose traces and command lists write to the reply. */
Driver reply_driver(Reply *reply);

/* Does an act to its end, and says if it starts a new future. */
bool reply_act(Reply *reply, const Act *act);

/* Starts a run, which the reply then wants resumed. */
bool reply_start(Reply *reply, Goal goal);

/* The function of the command that stands for a game's verb. */
bool run_verb(Session *session, const Args *args, Reply *reply);

/* Puts the selected machine's last stop in the reply as `stop`, with its displays. The second is for the end
 * of a run, and also says what was assumed and stubbed in it. */
void reply_set_stop(Reply *reply);
void reply_end_run(Reply *reply);

void show_stubbed(const json_t *data, Text *text);
void show_stop(const json_t *data, Text *text);

/* The act that the arguments of a verb's command stand for. */
bool verb_act(const Debugger *debugger, const Args *args, Act *act, Error *error);

/* Up to `count` lines of the game's machine code, from `before` instructions ahead of `address`. The second
 * shows an object's "code" and "returns", with a mark at one address. */
json_t *json_machine_code(const Machine *machine, uint32_t address, uint32_t before, uint32_t count);
void show_machine_code(const json_t *object, int64_t marked, Text *text);
