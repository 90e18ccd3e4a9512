/* The build includes this before every file, so that the C library declares POSIX.1-2008 and no more.
 * It is not a -D option, because ncurses's own options ask for an older POSIX and for extensions. */
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier)
#undef _DEFAULT_SOURCE
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700

/* Without this, macOS also hides what every Unix has: SIGWINCH, a terminal's size and flock. */
#undef _DARWIN_C_SOURCE
#define _DARWIN_C_SOURCE
// NOLINTEND(bugprone-reserved-identifier)
