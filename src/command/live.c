#include "command/handlers.h"

const Command live_commands[] = {{0}};
