#include "command/handlers.h"

const Command xref_commands[] = {{0}};
