#include "machine/editing.h"

#include "field/program.h"

const Editing field_editing = {0};
