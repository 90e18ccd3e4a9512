#include "command/handlers.h"

const Command call_commands[] = {{0}};
