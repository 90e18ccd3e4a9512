/* Targets for the two interpreters on any memory, for a state with any machine code, and for an emulator that
 * may answer anything. */
#include "base/lines.h"
#include "fuzz/fuzz.h"
#include "games/legaia/engine/engine.h"
#include "games/legaia/isa/code_map.h"
#include "games/legaia/progress/mips.h"
#include "games/legaia/state/nodes.h"
#include "live/gdb.h"

#include <sys/socket.h>
#include <unistd.h>

enum { RUN_SIZE = 64, GAME_BOY_MEMORY = 0x10000, PLAYSTATION_MEMORY = SCRATCHPAD_OFFSET + SCRATCHPAD_SIZE };

static Machine *open_demo(const char *command)
{
    try_lines(command);
    return session_debugger(fuzz_session())->machine;
}

/* The input is offsets, each with a run of bytes to lay over the demo's memory. The VM's private state is not
 * a file's to set.
 */
static Machine *overlaid_demo(const char *command, size_t memory_size, Bytes input)
{
    Machine *machine = machine_clone(open_demo(command));
    for (size_t at = 0; at < input.size; at += 3 + RUN_SIZE)
        memory_copy(machine, bytes_le(input, at, 3) % (uint32_t)(memory_size - RUN_SIZE + 1),
                    bytes_slice(input, at + 3, RUN_SIZE));
    return machine;
}

static void run_on(Machine *machine)
{
    session_add(fuzz_session(), debugger_new(machine, false), true);
    try_lines(
        "set choices auto\nstep 2\nlist\ninfo fields\ncontinue\ntalk 2\ncontinue\ninfo contexts\nbacktrace\n"
        "calls --last 20\nreverse-step");
}

/* One seed is all that the demo has in memory, and the others are each a stretch of that, filled with noise.
 */
static void seed_memory(Seeds *seeds, const char *command, size_t memory_size)
{
    static const uint8_t zeros[RUN_SIZE];
    const Machine *machine = open_demo(command);
    Buffer all = {0};
    for (uint32_t offset = 0; offset < memory_size - RUN_SIZE; offset += RUN_SIZE) {
        Bytes run = {machine->bytes + offset, RUN_SIZE};
        if (bytes_match(run, 0, zeros, RUN_SIZE) || all.count > 8 * KIB) continue;
        buffer_add_le(&all, 3, offset);
        buffer_add(&all, run);
        array_push(seeds, (Buffer){0});
        buffer_add_le(array_last(seeds), 3, offset);
        for (size_t i = 0; i < RUN_SIZE; i++)
            array_push(array_last(seeds), (uint8_t)bytes_hash(run, offset + i));
    }
    array_push(seeds, all);
    fuzz_session_close();
}

static void fuzz_field(Bytes input)
{
    run_on(overlaid_demo("open --vm field", PLAYSTATION_MEMORY, input));
}

static void seed_field(Seeds *seeds)
{
    seed_memory(seeds, "open --vm field", PLAYSTATION_MEMORY);
}

/* The demo, once it has loaded, is run by whatever code the input puts at the game's addresses. */
static void fuzz_engine(Bytes input)
{
    Machine *machine = overlaid_demo("open --vm field\ntick", PLAYSTATION_MEMORY, input);
    engine_choose(as_field(machine), true, "");
    run_on(machine);
    try_lines("watch flag[*]\nrwatch ctx[1].flags\ncontinue\nwhy gold\nverify 5\nscene throne\ntick\n"
              "set engine stub\ntick");
}

/* In each seed, the game loop calls one routine for an actor, or the BIOS, and that is a few random
 * instructions. */
static void seed_engine(Seeds *seeds)
{
    static const uint32_t routines[] = {
        CODE_DISPATCHER, CODE_RUNNER,         CODE_AFTER_TEXT, CODE_EFFECT, CODE_IDLE,
        CODE_WALK,       CODE_SPAWN_CUTSCENE, CODE_BIND_MODEL, TICK_MENU,   RAM_START + 0xA0};
    enum { WORDS = RUN_SIZE / 4, RETURN = 0x03E00008, BIOS_MEMSET = 0x2B };
    Node actor = node_find(as_field(open_demo("open --vm field\ntick")), 1);
    for (uint32_t i = 0; i < COUNT(routines); i++) {
        const uint32_t loop[WORDS] = {
            0x03E08025,                           /* move s0, ra */
            0x3C040000 | actor >> 16,             /* lui a0 */
            0x34840000 | (actor & 0xFFFF),        /* ori a0 */
            0x00803025,                           /* move a2, a0 */
            0x0C000000 | (routines[i] << 4 >> 6), /* jal */
            0x24090000 | BIOS_MEMSET,             /* li t1 */
            0x02000008,                           /* jr s0 */
        };
        Buffer seed = {0};
        buffer_add_le(&seed, 3, CODE_GAME_LOOP - RAM_START);
        for (uint32_t word = 0; word < WORDS; word++)
            buffer_add_le(&seed, 4, loop[word]);
        buffer_add_le(&seed, 3, routines[i] - RAM_START);
        for (uint32_t word = 0; word < WORDS; word++) {
            uint32_t noise = (uint32_t)bytes_hash(buffer_bytes(&seed), i);
            uint32_t stores = (uint32_t)(MIPS_SB << 5 | REG_A0) << 21;
            buffer_add_le(&seed, 4, word == i ? RETURN : word > i ? 0 : stores | (noise & 0x1F00FF));
        }
        array_push(seeds, seed);
    }
    fuzz_session_close();
}

static void fuzz_acc24(Bytes input)
{
    run_on(overlaid_demo("open --vm acc24", GAME_BOY_MEMORY, input));
}

static void seed_acc24(Seeds *seeds)
{
    enum { DEMO_START = 0xC100 };
    seed_memory(seeds, "open --vm acc24", GAME_BOY_MEMORY);
    Seeds codes = vector_codes("vectors/acc24.jsonl", 50);
    array_each (code, &codes) {
        array_push(seeds, (Buffer){0});
        buffer_add_le(array_last(seeds), 3, DEMO_START);
        buffer_add(array_last(seeds), buffer_bytes(code));
    }
    seeds_free(&codes);
}

/* Each line is framed as a packet, unless it starts with `!`; then the rest of it is sent as it is. */
static void send_replies(int socket, Bytes input)
{
    Text stream = {0};
    Lines lines = lines_open(bytes_slice(input, 0, 16 * KIB));
    for (const char *line; (line = lines_next(&lines));) {
        uint8_t sum = 0;
        for (const char *c = line; *c; c++)
            sum += (uint8_t)*c;
        text_printf(&stream, *line == '!' ? "%s" : "+$%s#%02x", line + (*line == '!'), sum);
    }
    send(socket, text_string(&stream), stream.count, 0);
    shutdown(socket, SHUT_WR);
    lines_close(&lines);
    array_free(&stream);
}

static void fuzz_gdb(Bytes input)
{
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0, "cannot make a pair of sockets");
    send_replies(ends[1], input);
    Dialect dialect = {"a stub", .read_size = 8, .watches_bytes = input.size % 2};
    GdbServer server = {{"fuzz", ends[0], .timeout = 100, .acknowledges = true},
                        &dialect,
                        .running = true,
                        .processor = &mips_processor};
    AddressList traps = {&(uint32_t){RAM_START}, 1};
    uint8_t memory[12];
    gdb_pause(&server);
    gdb_read(&server, RAM_START, memory, sizeof memory);
    gdb_has_memory(&server, RAM_START);
    gdb_set_traps(&server, TRAP_BREAK, &traps);
    gdb_set_traps(&server, TRAP_WRITE, &traps);
    for (int i = 0; i < 4; i++)
        gdb_advance(&server, 0);
    gdb_close(&server);
    close(ends[1]);
}

static void seed_gdb(Seeds *seeds)
{
    seeds_add_text(seeds, "T05\n0*~0*~0*~0*~\n0011223344556677\nO6869\n8899aabb\n00\nOK\n01\nOK\n00\nOK\nOK\n"
                          "000000ac00000000\nT05watch:80000000;\n0*~0*~0*~x*~\nE01\n!$S05#b8\n");
}

const FuzzTarget machine_targets[] = {
    {"field", fuzz_field, NULL, seed_field},
    {"engine", fuzz_engine, NULL, seed_engine},
    {"acc24", fuzz_acc24, NULL, seed_acc24},
    {"gdb", fuzz_gdb, NULL, seed_gdb},
    {0},
};
