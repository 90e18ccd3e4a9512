#include "command/handlers.h"

const Command diff_commands[] = {{0}};
