/* What the command files share. */
#pragma once

#include "command/consent.h"
#include "command/present.h"
#include "debug/recall.h"

extern const Command file_commands[], run_commands[], point_commands[], data_commands[], info_commands[],
    history_commands[], why_commands[], call_commands[], save_commands[], live_commands[], scene_commands[],
    xref_commands[], check_commands[], graph_commands[], diff_commands[], edit_commands[], note_commands[],
    help_commands[];

/* Puts the selected machine's last stop in the reply as `stop`, with its displays. */
void reply_set_stop(Session *session, Reply *reply);

/* Adds to `stubbed` the routines that a stub has stood in for since a moment. show_stop shows them too. */
void reply_add_stubbed(Reply *reply, const Machine *machine, uint64_t since);
void show_stubbed(const json_t *data, Text *text);
void show_stop(const json_t *data, Text *text);

/* If every scene of the program has been asked for since this was last called, names the damaged ones in the
 * reply's `warning`. */
void reply_warn_of_damage(Reply *reply, Program *program);

/* A write that history has found: when, by whom, and the change. */
json_t *json_write(const Debugger *debugger, const Write *write);

/* An expression's `value`, and its `text` for reading. NULL on an error. */
json_t *json_value(const Debugger *debugger, const Expr *expr, Error *error);

/* Performs the selected VM's verb that the command stands for. */
bool run_verb(Session *session, const Args *args, Reply *reply);

/* Takes a line of a command list that is being typed. */
bool collect_command(Session *session, const char *line, Reply *reply);

/* Fails unless the count that was given, if any, is from 1 to `most`. */
bool take_count(const Args *args, const char *name, int64_t otherwise, int64_t most, uint64_t *count,
                Reply *reply);

static inline Machine *session_machine(const Session *session)
{
    return session_debugger(session)->machine;
}
