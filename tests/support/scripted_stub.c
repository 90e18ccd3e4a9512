#include "support/scripted_stub.h"

#include "live/link.h"

#include <ctype.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { PACKET_SIZE = 40000, QEMU_READ_LIMIT = 2048, REGISTER_DIGITS = 38 * 8, INTERRUPT = 3 };
enum { FRAME_MICROSECONDS = 16667, FATAL_BURST = 256 };

typedef struct {
    ScriptedStub *shared;
    Persona persona;
    int client, qemu;
    bool owes_stop, no_acks;
    bool holding;     /* the game runs, for all that the client knows, but QEMU is stopped to answer */
    StringList traps; /* each as its packet has it, less the Z */
    char request[PACKET_SIZE], answer[PACKET_SIZE];
} Server;

static void put(int socket, const char *chars)
{
    send(socket, chars, strlen(chars), MSG_NOSIGNAL);
}

static void put_packet(int socket, const char *payload)
{
    unsigned sum = 0;
    for (const char *c = payload; *c; c++)
        sum += (uint8_t)*c;
    dprintf(socket, "$%s#%02x", payload, sum % 256);
}

static int take(int socket)
{
    uint8_t byte = 0;
    return recv(socket, &byte, 1, 0) == 1 ? byte : EOF;
}

/* Reads what follows a `$`. */
static void take_packet(int socket, char *payload)
{
    size_t size = 0;
    for (const char *end = NULL; !end;) {
        ssize_t got = recv(socket, payload + size, PACKET_SIZE - size, MSG_PEEK);
        if (got <= 0) _exit(EXIT_FAILURE);
        end = memchr(payload + size, '#', (size_t)got);
        size +=
            (size_t)recv(socket, payload + size, end ? (size_t)(end - payload) + 1 - size : (size_t)got, 0);
    }
    payload[size - 1] = '\0';
    take(socket);
    take(socket);
}

static char *hear_qemu(Server *server)
{
    for (int c; (c = take(server->qemu)) != '$';)
        if (c == EOF) _exit(EXIT_FAILURE);
    take_packet(server->qemu, server->answer);
    put(server->qemu, "+");
    return server->answer;
}

static char *ask_qemu(Server *server, const char *request)
{
    put_packet(server->qemu, request);
    return hear_qemu(server);
}

static void require(Server *server, bool kept, const char *rule)
{
    if (!kept && !server->shared->broken_rule) server->shared->broken_rule = rule;
}

static void resume(Server *server, const char *how)
{
    put_packet(server->qemu, how);
    take(server->qemu); /* its + */
    server->shared->running = true;
}

static void put_watches(Server *server, char letter)
{
    array_each (trap, &server->traps)
        if (**trap != '0') ask_qemu(server, format("%c%s", letter, *trap));
}

static void report_stop(Server *server, const char *qemu_said)
{
    server->shared->stops++;
    const char *watch = strstr(qemu_said, "watch:"), *stop = watch ? format("T05%s", watch) : "S05";
    server->shared->running = false;
    if (watch && server->persona != REDUX) { /* DuckStation stops after the store */
        put_watches(server, 'z');
        ask_qemu(server, "s");
        put_watches(server, 'Z');
    }
    if (server->persona == OLDER_DUCKSTATION) put(server->client, "+");
    if (server->owes_stop)
        put_packet(server->client, server->persona == REDUX         ? "T05"
                                   : server->persona == DUCKSTATION ? stop
                                                                    : "S00");
    server->owes_stop = false;
}

static void hold_game(Server *server)
{
    if (!server->shared->running || server->holding) return;
    put(server->qemu, "\003");
    server->holding = starts_with(hear_qemu(server), "T02");
    if (!server->holding) report_stop(server, server->answer);
}

static void pause_game(Server *server)
{
    hold_game(server);
    if (server->holding) report_stop(server, "");
    server->holding = false;
}

/* The emulators do this by themselves, and QEMU does not. */
static void leave_breakpoint(Server *server)
{
    uint32_t pc = 0;
    hex_decode(ask_qemu(server, "g") + REGISTER_DIGITS - 8, (uint8_t *)&pc, sizeof pc);
    const char *here = format("0,%x,4", pc);
    array_each (trap, &server->traps) {
        if (!same(*trap, here) || server->shared->deaf) continue;
        ask_qemu(server, format("z%s", here));
        ask_qemu(server, "s");
        ask_qemu(server, format("Z%s", here));
    }
}

static bool misbehave(Server *server)
{
    Fault fault = server->shared->fault;
    server->shared->fault = FAULT_NONE;
    if (fault == FAULT_CHECKSUM) put(server->client, "$00#00");
    if (fault == FAULT_NOISE) put(server->client, "HTTP/1.1 400 Bad Request\r\n");
    if (fault == FAULT_DIGITS) put_packet(server->client, "\033[2Jzz");
    if (fault == FAULT_ENDLESS) dprintf(server->client, "$%0100000d", 0);
    if (fault == FAULT_DROP) _exit(EXIT_SUCCESS);
    return fault != FAULT_NONE;
}

static void serve_read(Server *server, unsigned long address, unsigned long size)
{
    if (misbehave(server)) return;
    require(server, size <= 8192 || server->persona == REDUX, "a read of more than 8,192 bytes");
    Text digits = {0};
    for (unsigned long done = 0; done < size; done += QEMU_READ_LIMIT)
        text_add(&digits,
                 ask_qemu(server, format("m%lx,%lx", address + done, MIN(size - done, QEMU_READ_LIMIT))));
    bool hidden = server->shared->no_scratchpad && address >> 12 == 0x1F800;
    if (hidden && digits.count) memset(digits.items, '0', digits.count);
    if (server->persona == REDUX) {
        array_each (digit, &digits)
            *digit = (char)toupper(*digit);
        put_packet(server->client, "O68690a");
    }
    put_packet(server->client, text_string(&digits));
    array_free(&digits);
}

static const char *serve_write(Server *server, unsigned long address)
{
    server->shared->writes++;
    bool dropped =
        server->shared->drops_writes || (server->shared->no_scratchpad && address >> 12 == 0x1F800);
    return dropped ? "OK" : ask_qemu(server, server->request);
}

static const char *serve_registers(Server *server)
{
    char *digits = ask_qemu(server, "g");
    size_t extra = (size_t)(server->persona == REDUX ? 34 : 35) * 8;
    memset(digits + REGISTER_DIGITS, server->persona == DUCKSTATION ? 'x' : '0', extra);
    digits[REGISTER_DIGITS + extra] = '\0';
    return digits;
}

static const char *serve_trap(Server *server, bool on, const char *trap)
{
    size_t index = 0;
    while (index < server->traps.count && !same(server->traps.items[index], trap))
        index++;
    bool is_set = index < server->traps.count,
         by_byte = *trap == '3' || (*trap == '2' && server->persona == OLDER_DUCKSTATION);
    char *size = NULL;
    unsigned long address = strtoul(trap + 2, &size, 16);
    require(server, on != is_set, "a trap was set twice, or removed when it was not set");
    require(server, by_byte ? same(size, ",1") : same(size, ",4") && address % 4 == 0,
            "a trap of the wrong size");
    if (on) array_push(&server->traps, copy_string(trap));
    if (!on && is_set) array_remove(&server->traps, index);
    server->shared->traps = (int)server->traps.count;
    server->shared->dispatcher_breaks += on && address == 0x801DE840;
    if (*trap == '3') server->shared->read_watches += on ? 1 : -1;
    if (*trap == '3' && server->persona == REDUX) size[1] = '4';
    return server->shared->deaf ? "OK" : ask_qemu(server, server->request);
}

/* NULL if there is no more to say. */
static const char *serve(Server *server)
{
    static const char *const features[] = {"PacketSize=47ff;QStartNoAckMode+;qXfer:threads:read+",
                                           "PacketSize=4000;qXfer:features:read+", ""};
    const char *request = server->request;
    if (same(request, "qSupported:")) return features[server->persona];
    if (same(request, "QStartNoAckMode")) return (server->no_acks = server->persona == REDUX) ? "OK" : "";
    if (same(request, "?")) return server->persona != REDUX ? "S02" : server->shared->running ? "S00" : "S05";
    if (server->persona == REDUX && strchr("mZz", *request)) {
        hold_game(server);
    } else {
        require(server, !server->shared->running, "a request while the game was running");
        pause_game(server);
    }

    char *rest = NULL;
    unsigned long address = strtoul(request + 1, &rest, 16);
    switch (*request) {
    case 'g': return serve_registers(server);
    case 'm': serve_read(server, address, strtoul(rest + 1, NULL, 16)); return NULL;
    case 'M': return serve_write(server, address);
    case 'Z':
    case 'z': return serve_trap(server, *request == 'Z', request + 1);
    case 'c':
    case 's':
        require(server, !request[1], "an address after c or s");
        if (*request == 's' && server->shared->cannot_step) return "";
        if (*request == 'c' && server->persona != OLDER_DUCKSTATION) leave_breakpoint(server);
        resume(server, request);
        server->owes_stop = true;
        return *request == 's' && server->persona == OLDER_DUCKSTATION ? "OK" : NULL;
    default: require(server, false, "a packet that not every emulator knows"); return "";
    }
}

/* Returns how many bytes it has taken: 0 if the client has left. */
static int hear_client(Server *server)
{
    int c = take(server->client);
    if (c == INTERRUPT) pause_game(server);
    if (c == '+' && server->persona == REDUX) put(server->client, "+");
    if (c != '$') return c != EOF;
    take_packet(server->client, server->request);
    int size = (int)strlen(server->request) + 4;
    if (!server->no_acks) put(server->client, "+");
    const char *answer = serve(server);
    if (answer) put_packet(server->client, answer);
    return size;
}

static void await_frame(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    usleep((useconds_t)(FRAME_MICROSECONDS - now.tv_nsec / 1000 % FRAME_MICROSECONDS));
}

/* All that had come when the frame began, and no more. */
static bool serve_frame(Server *server)
{
    int waiting = 0, taken = 0;
    ioctl(server->client, FIONREAD, &waiting);
    require(server, waiting < FATAL_BURST, "a burst that may make PCSX-Redux hang up");
    do {
        taken = hear_client(server);
        waiting -= taken;
    } while (taken && waiting > 0);
    if (server->holding) resume(server, "c");
    server->holding = false;
    return taken;
}

static void run_server(Server *server, int listener, int qemu_port)
{
    signal(SIGPIPE, SIG_IGN);
    struct sockaddr_in address = {AF_INET, htons((uint16_t)qemu_port), {htonl(INADDR_LOOPBACK)}};
    server->qemu = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(server->qemu, (struct sockaddr *)&address, sizeof address) != 0) return;
    server->client = accept(listener, NULL, NULL);
    setsockopt(server->qemu, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(server->client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (server->persona == REDUX) resume(server, "c");

    for (bool open = true; open;) {
        struct pollfd sources[] = {{server->client, POLLIN, 0}, {server->qemu, POLLIN, 0}};
        bool by_frame = server->persona == REDUX;
        if (by_frame) await_frame();
        server->shared->busy_frames += poll(sources, COUNT(sources), by_frame ? 0 : 10) > 0;
        if (sources[1].revents) {
            report_stop(server, hear_qemu(server));
        } else if (server->shared->user_pauses && server->owes_stop && !sources[0].revents) {
            server->shared->user_pauses = false;
            pause_game(server);
        } else if (sources[0].revents) {
            open = by_frame ? serve_frame(server) : hear_client(server);
        } else if (server->shared->user_resumes) {
            resume(server, "c");
            server->owes_stop = server->persona != REDUX;
            server->shared->user_resumes = false;
        }
    }
}

ScriptedStub *scripted_stub_start(Persona persona, int qemu_port)
{
    ScriptedStub *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int port = 0, listener = listen_on_loopback(&port);
    shared->port = port;
    if (fork_server() == 0) {
        run_server(&(Server){shared, persona}, listener, qemu_port);
        shared->closed = true;
        _exit(EXIT_SUCCESS);
    }
    close(listener);
    return shared;
}

void scripted_stub_expect_clean_exit(ScriptedStub *stub)
{
    for (int waits = 0; waits < 6000 && !stub->closed; waits++)
        usleep(10000);
    ck_assert_msg(stub->closed, "the client did not leave");
    ck_assert_msg(!stub->broken_rule, "%s", stub->broken_rule);
    ck_assert_int_eq(stub->traps, 0);
    ck_assert_msg(stub->running, "the game was left paused");
}
