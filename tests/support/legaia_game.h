/* The player's game in tests: what the fixtures hold, and states of the test's own machine. */
#pragma once

#include "support/test.h"

/* A member of the fixtures' expected.json. */
const json_t *legaia_expected(const char *key);

/* Asserts that the selected machine has the flags, party, bag and gold of a `game` in that file. */
void assert_game(const json_t *game);

/* Writes the selected machine's RAM and scratchpad as Mednafen would, or its RAM alone. Returns the name. */
const char *write_state(const char *name);
const char *write_dump(const char *name);

/* The player's state in teien that SCENEDBG_LEGAIA_STATE names. Without one, these skip the test. */
const char *real_state_path(void);
void open_real_state(const char *engine);
