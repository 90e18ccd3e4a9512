#pragma once

#include "shell/command.h"

/* Every group, in the order of the manual. It ends with a null title. */
extern const CommandGroup command_groups[];
