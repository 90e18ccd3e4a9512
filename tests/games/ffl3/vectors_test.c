/* The conformance vectors, whose results come from the game's own interpreter. */
#include "base/lines.h"
#include "games/ffl3/gameboy/state.h"
#include "support/ffl3_game.h"

enum { VECTORS = 3000 };

static void put_map(Buffer *space, json_t *map)
{
    const char *address = NULL;
    const json_t *hex = NULL;
    json_object_foreach (map, address, hex)
        put_hex(space, strtoul(address, NULL, 16), json_string_value(hex));
}

static void ignore_event(void *data, const Event *event)
{
}

/* The interpreter is compiled twice, and watches take a path of their own through the second. */
typedef enum { PLAIN, UNIT_BY_UNIT, WATCHES_ELSEWHERE, ALL_WATCHED, WAYS } Way;

static void run_to_end(Machine *machine, Way way)
{
    if (way >= WATCHES_ELSEWHERE)
        machine->observer = (Observer){ignore_event, NULL, EVENT_BIT(EVENT_READ) | EVENT_BIT(EVENT_WRITE)};
    if (way == ALL_WATCHED) {
        memset(machine->read_traps, UINT8_MAX, machine->size);
        memset(machine->write_traps, UINT8_MAX, machine->size);
    }
    do
        machine_run(machine, way == UNIT_BY_UNIT ? machine->clock.moment + 1 : UINT32_MAX);
    while (machine->stop.reason == STOP_NONE);
}

static void check_vector(Machine *machine, const json_t *vector, Way way)
{
    const char *name = json_get_text(vector, "name");
    const json_t *expect = json_object_get(vector, "expect");
    Buffer space = {0};
    buffer_extend(&space, SPACE_SIZE);
    put_map(&space, json_object_get(vector, "ram"));
    put_hex(&space, json_get_hex(vector, "origin"), json_get_text(vector, "code"));
    store_le(space.items + REG_SP, 2, SCRIPT_STACK);
    memcpy(machine->bytes, space.items, SPACE_SIZE);
    acc24_host(machine)->pc = (uint16_t)json_get_hex(vector, "origin");
    machine->clock.step = 0;

    run_to_end(machine, way);
    ck_assert_msg(machine->stop.reason == STOP_END && acc24_host(machine)->pc == json_get_hex(expect, "pc") &&
                      (int64_t)machine->clock.step == json_get_number(vector, "commands"),
                  "%s: it ends wrongly", name);
    put_map(&space, json_object_get(expect, "ram"));
    ck_assert_msg(memcmp(machine->bytes, space.items, SPACE_SIZE) == 0, "%s: memory differs", name);
    array_free(&space);
}

TEST_EACH(every_vector_ends_as_in_the_game, WAYS)
{
    run("open --vm acc24 --bare --hex 1f");
    Lines lines = lines_open(read_file(data_path("vectors/acc24.jsonl")));
    for (const char *line; (line = lines_next(&lines));) {
        json_t *vector = json_loads(line, 0, NULL);
        check_vector(the_machine(), vector, index);
        json_decref(vector);
    }
    ck_assert_int_eq(lines.number, VECTORS);
    lines_close(&lines);
}
