#pragma once

#include "machine/vm.h"

typedef struct Live {
    int none;
} Live;
