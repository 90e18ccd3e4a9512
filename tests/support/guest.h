/* The MIPS programs of tests/data/guest, which stand in for the game's code. */
#pragma once

#include "support/test.h"

/* Where a guest stores a flag that it sets. */
#define GUEST_FLAG_STORE 0x8003CE28
#define GUEST_DELAYED_STORE 0x8003CE5C /* and one that it clears */

/* Compiles the guest with this main file, and lays it over RAM that is zero there. `defines` go to the
 * compiler. */
void guest_add_code(const char *main, const char *defines, uint8_t *ram);

/* Writes a save state with engine.c for its code, a few ticks into fair.field. Returns its name. */
const char *guest_write_state(const char *defines);
