#include "command/handlers.h"

const Command history_commands[] = {{0}};
