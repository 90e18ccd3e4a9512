/* The command line, and the front end that has no screen. */
#pragma once

#include "shell/session.h"

#include <stdio.h>

enum { EXIT_USAGE = 2, EXIT_SIGNAL = 128 };

/* A command given with -e, or a file of them given with -x. */
typedef struct {
    bool is_file;
    const char *text;
} Script;

typedef struct {
    OpenOptions open;
    ARRAY(Script) scripts;
    Text shell_command; /* from `scenedbg disasm ...` and the like */
    bool opens_nothing;
    bool batch, json, keep_going, keep_notes, no_notes, no_mouse, help, version;
    const char *log;
} Invocation;

extern const Option program_options[];

bool invocation_parse(Invocation *invocation, const Session *session, char *const *words, size_t count,
                      Error *error);
void invocation_free(Invocation *invocation);
void add_usage(const Session *session, Text *text);

/* Has the session write its engine calls to a file, which may replace only a log. NULL on an error. */
FILE *log_open(Session *session, const char *path, Reply *reply);
bool log_close(Session *session, FILE *log, Error *error);

/* Writes a message to standard error, safely for a terminal. */
void complain(const char *message);
void complain_of(const Error *error);

/* Writes to standard output at once. The first failure is reported, unless it is a closed pipe. */
bool write_output(const char *text);

/* Has Ctrl-C interrupt the session's work, and shows its progress if standard error is a terminal. */
void batch_watch_progress(Session *session);

/* Runs the scripts and the shell command, and returns the exit status. */
int batch_run(Session *session, const Invocation *invocation);
