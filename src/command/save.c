#include "command/handlers.h"

const Command save_commands[] = {{0}};
