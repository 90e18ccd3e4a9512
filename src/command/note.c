#include "command/handlers.h"

const Command note_commands[] = {{0}};
