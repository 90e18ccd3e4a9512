#pragma once

#include "machine/vm.h"

typedef struct Editing {
    int none;
} Editing;
