#pragma once

#include "machine/vm.h"

typedef struct Facts {
    int none;
} Facts;
