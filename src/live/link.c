#include "live/link.h"

#include "base/clock.h"
#include "base/descriptor.h"

#include <ctype.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

enum { INTERRUPT = 0x03, TRAILER_SIZE = 3, REPEAT_BIAS = 29, PARTING_WAIT = 250 };

bool link_break(Link *link, const char *format, ...)
{
    if (link->broken) return false;
    link->broken = true;
    SCOPED Text reason = {0};
    text_add_formatted(&reason, format);
    return fail(&link->error, "%s: %s", link->name, text_string(&reason));
}

bool link_parse_address(const char *address, char *name, size_t size, Error *error)
{
    const char *colon = strrchr(address, ':'), *digits = colon ? colon + 1 : address;
    long port = digits[strspn(digits, "0123456789")] ? 0 : strtol(digits, NULL, 10);
    if (port < 1 || port > UINT16_MAX)
        return fail(error, "expected [HOST:]PORT with a port from 1 to 65535, not `%s`", address);
    if (colon > address)
        format_into(name, size, "%.*s:%ld", (int)MIN((size_t)(colon - address), size - 8), address, port);
    else
        format_into(name, size, "127.0.0.1:%ld", port);
    return true;
}

static bool wait_for(int socket, short events, int64_t deadline)
{
    struct pollfd source = {socket, events, 0};
    int ready;
    do
        ready = poll(&source, 1, (int)MAX(deadline - milliseconds_now(), 0));
    while (ready < 0 && errno == EINTR);
    return ready > 0;
}

static void turn_on(const Link *link, int option)
{
    setsockopt(link->socket, IPPROTO_TCP, option, &(int){1}, sizeof(int));
}

/* Returns 0, or the number of the error. */
static int connect_to(Link *link, const struct addrinfo *place)
{
    link->socket = socket(place->ai_family, SOCK_STREAM, 0);
    if (link->socket < 0) return errno;
    descriptor_keep_private(link->socket, O_NONBLOCK);
    int problem = connect(link->socket, place->ai_addr, place->ai_addrlen) == 0 ? 0 : errno;
    if (problem == EINPROGRESS) {
        problem = ETIMEDOUT;
        if (wait_for(link->socket, POLLOUT, milliseconds_now() + link->timeout))
            getsockopt(link->socket, SOL_SOCKET, SO_ERROR, &problem, &(socklen_t){sizeof problem});
    }
    if (!problem) return 0;
    close(link->socket);
    link->socket = -1;
    return problem;
}

bool link_open(Link *link, const char *name, int timeout)
{
    *link = (Link){.socket = -1, .timeout = timeout, .acknowledges = true};
    FORMAT(link->name, "%s", name);
    const char *colon = strrchr(name, ':');
    int brackets = name[0] == '[' && colon[-1] == ']';
    char host[sizeof link->name];
    FORMAT(host, "%.*s", (int)(colon - name) - 2 * brackets, name + brackets);

    struct addrinfo *places = NULL;
    int problem = getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    if (problem) return link_break(link, "cannot find the host: %s", gai_strerror(problem));
    for (const struct addrinfo *place = places; place && link->socket < 0; place = place->ai_next)
        problem = connect_to(link, place);
    freeaddrinfo(places);
    if (problem)
        return link_break(link,
                          "cannot connect: %s. Is the emulator's GDB server on, with a game booted? "
                          "PCSX-Redux uses port 3333 and DuckStation 2345",
                          strerror(problem));
    turn_on(link, TCP_NODELAY);
    return true;
}

static void transmit(Link *link, const char *chars, size_t size)
{
    for (int64_t deadline = milliseconds_now() + link->timeout; size && link->socket >= 0;) {
        ssize_t sent = send(link->socket, chars, size, MSG_NOSIGNAL);
        if (sent >= 0) {
            chars += sent;
            size -= (size_t)sent;
        } else if (errno != EAGAIN || link->broken || !wait_for(link->socket, POLLOUT, deadline)) {
            link_break(link, "the connection was lost");
            return;
        }
    }
}

static void flush(Link *link)
{
    transmit(link, link->outbox.items, link->outbox.count);
    link->outbox.count = 0;
}

/* Closing with replies unread resets the connection, and the other end may then drop our last packets. */
void link_close(Link *link)
{
    flush(link);
    array_free(&link->outbox);
    array_free(&link->inbox);
    if (link->socket < 0) return;
    shutdown(link->socket, SHUT_WR);
    char ignored[4096];
    for (int64_t deadline = milliseconds_now() + PARTING_WAIT;
         milliseconds_now() < deadline && wait_for(link->socket, POLLIN, deadline);)
        if (recv(link->socket, ignored, sizeof ignored, 0) <= 0) break;
    close(link->socket);
    link->socket = -1;
}

static uint8_t checksum(const char *chars, size_t size)
{
    uint8_t sum = 0;
    while (size--)
        sum += (uint8_t)*chars++;
    return sum;
}

bool link_has_room(const Link *link, const char *payload)
{
    return link->outbox.count + 1 + strlen(payload) + TRAILER_SIZE <= link->burst_limit;
}

void link_send(Link *link, const char *payload)
{
    text_printf(&link->outbox, "$%s#%02x", payload, checksum(payload, strlen(payload)));
    if (!link->burst_limit) flush(link);
}

void link_interrupt(Link *link)
{
    text_add_char(&link->outbox, INTERRUPT);
    if (!link->burst_limit) flush(link);
}

bool hex_decode(const char *digits, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < 2 * size; i++) {
        int c = (uint8_t)digits[i];
        if (!isxdigit(c)) return false;
        int digit = c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10;
        bytes[i / 2] = (uint8_t)(i % 2 ? bytes[i / 2] | digit : digit << 4);
    }
    return true;
}

/* `*` and a count repeat the character before them. */
static void expand(const char *chars, size_t size, Text *payload)
{
    text_truncate(payload, 0);
    const char *end = chars + size;
    for (const char *star; (star = memchr(chars, '*', (size_t)(end - chars))) && star + 1 < end;
         chars = star + 2) {
        text_add_chars(payload, chars, (size_t)(star - chars));
        for (int times = star[1] - REPEAT_BIAS; times > 0 && payload->count; times--)
            text_add_char(payload, *array_last(payload));
    }
    text_add_chars(payload, chars, (size_t)(end - chars));
}

static void discard(Text *text, size_t count)
{
    if (count) memmove(text->items, text->items + count, text->count - count);
    text_truncate(text, text->count - count);
}

/* TCP does not damage data, and most stubs cannot resend, so a bad packet is a fault and is not retried. */
static bool take_packet(Link *link, Text *payload)
{
    discard(&link->inbox, strspn(text_string(&link->inbox), "+"));
    const char *start = link->inbox.items;
    size_t count = link->inbox.count;
    if (count == 0) return false;
    if (*start == '-') return link_break(link, "the emulator rejected a packet");
    if (*start != '$') return link_break(link, "a garbled reply: it is not a packet of the GDB protocol");

    const char *end = memchr(start, '#', count);
    if (!end && count > PACKET_LIMIT) return link_break(link, "a garbled reply: the packet does not end");
    if (!end || end + TRAILER_SIZE > start + count) return false;
    size_t size = (size_t)(end - start) - 1;
    uint8_t stated = 0;
    if (!hex_decode(end + 1, &stated, 1) || stated != checksum(start + 1, size))
        return link_break(link, "a garbled reply: its checksum is wrong");
    expand(start + 1, size, payload);
    discard(&link->inbox, 1 + size + TRAILER_SIZE);
    if (link->acknowledges) transmit(link, "+", 1);
    return true;
}

bool link_receive(Link *link, int64_t deadline, Text *payload)
{
    flush(link);
    for (bool in_time = true; !link->broken; in_time = milliseconds_now() < deadline) {
        if (take_packet(link, payload)) return true;
#ifdef TCP_QUICKACK                  /* Linux alone has it */
        turn_on(link, TCP_QUICKACK); /* a stub that leaves Nagle's algorithm on waits for our ACK */
#endif
        if (link->broken || !in_time || !wait_for(link->socket, POLLIN, deadline)) break;
        char chars[16384];
        ssize_t size = recv(link->socket, chars, sizeof chars, 0);
        if (size > 0)
            text_add_chars(&link->inbox, chars, (size_t)size);
        else if (size == 0 || errno != EAGAIN)
            link_break(link, "the connection was lost");
    }
    return false;
}
