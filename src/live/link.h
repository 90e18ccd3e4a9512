/* The GDB remote protocol's packets over TCP: `$`, the payload, `#` and a checksum of two hex digits.
 * The first failure breaks the link for good, so a caller may do several things and check once. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum { PACKET_LIMIT = 1 << 16 };

typedef struct {
    char name[288]; /* HOST:PORT */
    int socket;     /* -1 once it is closed */
    int timeout;    /* in milliseconds, for anything that should come at once */
    bool acknowledges;
    size_t burst_limit; /* unless it is 0, what is sent waits in the outbox until we listen */
    Text outbox;
    Text inbox; /* received, and not yet a whole packet */
    bool broken;
    Error error;
} Link;

/* Turns "[HOST:]PORT" into a link's name. The host is loopback unless one is given. */
bool link_parse_address(const char *address, char *name, size_t size, Error *error);

/* The link must be closed even if this fails. */
bool link_open(Link *link, const char *name, int timeout);

/* Gives the other end a moment to take in what was last sent. */
void link_close(Link *link);

/* Whether a packet can join those in the outbox. If not, their replies must be taken first. */
bool link_has_room(const Link *link, const char *payload);

/* These two still try on a broken link, so that a game can be let go. */
void link_send(Link *link, const char *payload);
void link_interrupt(Link *link);

/* False if no packet has come by `deadline`, or the link is broken. */
bool link_receive(Link *link, int64_t deadline, Text *payload);

/* Keeps the first reason, and returns false. */
PRINTF_LIKE(2, 3) bool link_break(Link *link, const char *format, ...);

/* Decodes `size` bytes of hex digits in either case. */
bool hex_decode(const char *digits, uint8_t *bytes, size_t size);
