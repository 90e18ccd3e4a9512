#include "machine/live.h"

#include "field/program.h"

const Live field_live = {0};
