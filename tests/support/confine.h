/* Keeps a process that acts on random input from doing harm. The kernel enforces it, for children too. */
#pragma once

#include "shell/session.h"

typedef enum { WITHOUT_PROGRAMS, WITH_SYSTEM_PROGRAMS } Confinement;

bool can_confine(void);

/* From now on the process can make no socket but a pair, and can write only under the current folder, which
 * becomes its home. Beyond that it can read only /usr and what the sanitizers need. */
bool confine(Confinement confinement, Error *error);

void session_drop_command(Session *session, const char *name);

/* A session that has no `attach`. */
Session *offline_session(void);
