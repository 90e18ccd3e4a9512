/* The kinds of number that Legaia has beside the shared ones. */
#pragma once

#include "program/kind.h"

/* clang-format off */
extern const KindInfo legaia_own_kinds[];
#define KIND_FLAG      (&legaia_own_kinds[0])
#define KIND_GFLAG     (&legaia_own_kinds[1])
#define KIND_LFLAG     (&legaia_own_kinds[2])
#define KIND_CFLAG     (&legaia_own_kinds[3])
#define KIND_ITEM      (&legaia_own_kinds[4])
#define KIND_CHARACTER (&legaia_own_kinds[5])
#define KIND_BGM       (&legaia_own_kinds[6])
#define KIND_FMV       (&legaia_own_kinds[7])
#define KIND_BATTLE    (&legaia_own_kinds[8])
/* clang-format on */

extern const Kind legaia_kinds[];
