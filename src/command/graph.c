#include "command/handlers.h"

const Command graph_commands[] = {{0}};
