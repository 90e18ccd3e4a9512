/* What must not be lost or overwritten without the user's word. Every file that the user names as an output
 * passes may_write first. */
#pragma once

#include "shell/session.h"

/* Fails, and wants WANT_CONSENT to the same command with --force. The reply's error has the reason so far. */
bool want_consent(const Args *args, const char *question, const char *effect, Reply *reply);

/* Fails and wants WANT_CONSENT if the tab has unsaved edits that someone is there to ask about. */
bool edit_may_discard(const Session *session, const Tab *tab, const Args *args, Reply *reply);

typedef struct Output {
    const char *path;
    Bytes bytes; /* if they are known yet */

    /* Optional, for an output that is made again and again: whether the file holds an earlier one, and what
     * that is called, such as "a graph". */
    bool (*is_earlier)(const struct Output *output, Bytes old);
    const char *noun;
} Output;

/* Always fails for a file that the session or any of its machines has read. Another that exists must be
 * empty, an earlier output or no plain file, unless `args` has --force; or else it fails and wants
 * WANT_CONSENT. With null `args`, there is no way to consent. */
bool may_write(const Session *session, const Output *output, const Args *args, Reply *reply);

/* Writes the bytes if it may, and puts their `size` in the reply. */
bool write_if_allowed(const Session *session, const Output *output, const Args *args, Reply *reply);

/* The same for bytes that have no mark to know an earlier output by. The cache keeps a hash of each instead.
 */
bool write_and_remember(const Session *session, const char *path, Bytes bytes, const char *noun,
                        const Args *args, Reply *reply);
