/* The guest of tests/data/guest under qemu-system-mipsel, whose GDB stub owes nothing to our client. */
#pragma once

#include "support/guest.h"

/* Listens on a free port of the loopback interface. */
int listen_on_loopback(int *port);

/* Like fork, but the child ends with the test. */
pid_t fork_server(void);

/* Opens the guest's scene and starts QEMU on it, paused. `defines` go to the compiler. Returns the port. */
int qemu_start(const char *defines);

/* The same with whatever the test's machine holds now. */
int qemu_start_from_machine(const char *defines);

/* Where the guest counts its ticks. */
#define GUEST_ROUNDS 0x801A0000U
