#include "command/handlers.h"

const Command check_commands[] = {{0}};
