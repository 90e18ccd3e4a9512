/* A run as acts that lead to it again. Each input is anchored to the stop that it answered, such as the
 * second choice, or else to its instruction, and not to a time. So the acts still fit after an edit. */
#pragma once

#include "drive/driver.h"

/* Appends the acts that lead from one moment of history to a later one. False if the user cancelled it. */
bool record_acts(const Driver *driver, Clock from, Clock to, ActList *acts, Error *error);

/* Puts the machine at a moment of its history, as history_seek does, unless the user cancels. */
bool record_seek(const Driver *driver, uint64_t moment);
