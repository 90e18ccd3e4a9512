#include "command/handlers.h"

const Command edit_commands[] = {{0}};
