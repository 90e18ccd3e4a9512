#include "machine/facts.h"

#include "field/program.h"

const Facts field_facts = {0};
