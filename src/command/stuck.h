/* Explains in words why the scripts that are mid-way do not go on. */
#pragma once

#include "command/session.h"

bool explain_waits(Session *session, Reply *reply);
