/* The conformance vectors, through the library. */
#include "base/lines.h"
#include "games/legaia/state/nodes.h"
#include "source/lexer.h"
#include "support/legaia_game.h"

#define TARGET 0x80121000U
#define LIST_HEAD 0x80123000U

enum { SHARDS = 4 };

static uint32_t field_size(uint32_t offset)
{
    bool word = offset == 0x10 || offset == 0x44 || offset == 0x74 || offset == 0x90 || offset == 0x94;
    bool byte = offset == 0x6C || offset == 0x6D || (offset >= 0x8B && offset <= 0x8D);
    return word ? 4 : byte ? 1 : 2;
}

static void put_or_compare(Field *f, uint32_t address, uint32_t size, uint32_t value, const char *name)
{
    if (!name)
        write_sized(f, address, size, value);
    else if (peek(f, address, size) != value)
        ck_abort_msg("%s: %#x holds %#x, not %#x", name, address, peek(f, address, size), value);
}

/* With a name, these compare memory with the vector instead of filling it. */
static void visit_fields(Field *f, Node node, json_t *fields, const char *name)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (fields, key, value) {
        uint32_t offset = (uint32_t)strtoul(key, NULL, 16);
        put_or_compare(f, node + offset, field_size(offset), (uint32_t)json_integer_value(value), name);
    }
}

static void visit_ram(Field *f, json_t *ram, const char *name)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (ram, key, value) {
        Buffer bytes = {0};
        Error error;
        parse_hex_bytes(json_string_value(value), &bytes, &error);
        for (uint32_t i = 0; i < bytes.count; i++)
            put_or_compare(f, (uint32_t)strtoul(key, NULL, 16) + i, 1, bytes.items[i], name);
        array_free(&bytes);
    }
}

static void link_target(Field *f, const json_t *target)
{
    int64_t id = json_get_number(target, "id");
    visit_fields(f, TARGET, json_object_get(target, "ctx"), NULL);
    if (id == ID_PLAYER) return;
    write32(f, id == ID_SYSTEM ? RAM_SYSTEM_LIST : RAM_ACTOR_LIST, LIST_HEAD);
    write32(f, LIST_HEAD, TARGET);
    if (id == ID_SYSTEM) write32(f, TARGET + NODE_TICK, TICK_SYSTEM);
}

static void check_case(const json_t *vector)
{
    const char *name = json_get_text(vector, "name");
    run("open --vm field --bare --hex %s", json_get_text(vector, "code"));
    Field *f = as_field(the_machine());
    visit_ram(f, json_object_get(vector, "ram"), NULL);
    visit_fields(f, HOME_BARE_CONTEXT, json_object_get(vector, "ctx"), NULL);
    if (json_object_get(vector, "target")) link_target(f, json_object_get(vector, "target"));
    write16(f, HOME_BARE_CONTEXT + NODE_PC, json_get_number(vector, "pc"));

    Code code = machine_code(&f->machine, 0, 0);
    Instruction instruction = code_decode(&code, (int32_t)json_get_number(vector, "pc"), 0);
    const json_t *targets = json_object_get(vector, "targets"), *expect = json_object_get(vector, "expect");
    ck_assert_msg(instruction.size == json_get_number(vector, "size") &&
                      instruction.target_count == json_array_size(targets),
                  "%s: decoded wrongly", name);
    ck_assert_msg(instruction.invalid == json_is_true(json_object_get(vector, "invalid")),
                  "%s: wrongly valid or invalid", name);
    for (size_t i = 0; i < instruction.target_count; i++)
        ck_assert_int_eq(instruction.targets[i], json_integer_value(json_array_get(targets, i)));
    if (!expect) return;

    machine_run(&f->machine, 1);
    put_or_compare(f, HOME_BARE_CONTEXT + NODE_PC, 2, (uint32_t)json_get_number(expect, "pc"), name);
    visit_ram(f, json_object_get(expect, "ram"), name);
    visit_fields(f, HOME_BARE_CONTEXT, json_object_get(expect, "ctx"), name);
    visit_fields(f, TARGET, json_object_get(expect, "target"), name);
}

static void check_sizes(const json_t *vector)
{
    const json_t *sizes = json_object_get(vector, "sizes");
    run("open --vm field --bare --hex %s", json_get_text(vector, "code"));
    const json_t *rows = json_object_get(run("list . %zu", json_array_size(sizes)), "instructions");
    for (size_t i = 0; i < json_array_size(sizes); i++)
        ck_assert_int_eq(json_get_number(json_array_get(rows, i), "size"),
                         json_integer_value(json_array_get(sizes, i)));
}

/* Each traced change to a flag, as "flag value frame". */
static void add_writes(const json_t *reply, StringList *writes)
{
    size_t i = 0;
    const json_t *line = NULL;
    json_array_foreach (json_object_get(reply, "output"), i, line) {
        const char *text = json_string_value(line), *flag = strstr(text, "flag["),
                   *value = strstr(text, " -> ");
        if (!flag || !value) continue;
        array_push(writes, copy_string(format("%ld %c %ld ", strtol(flag + strlen("flag["), NULL, 16),
                                              value[strlen(" -> ")],
                                              strtol(strstr(value, "frame ") + strlen("frame "), NULL, 10))));
    }
}

static void check_scene_on(const char *engine, const json_t *vector)
{
    Buffer man = {0};
    Error error;
    parse_hex_bytes(json_get_text(vector, "man"), &man, &error);
    run("open %s --engine \"%s\"", write_file("case.man", buffer_bytes(&man)), engine);
    array_free(&man);

    StringList writes = {0};
    size_t i = 0;
    const json_t *each = NULL, *expected = json_object_get(vector, "expect");
    run("trace watch flag[0x200..0xfff] if new != old");
    json_array_foreach (json_object_get(vector, "commands"), i, each) {
        const json_t *reply = run("%s", json_string_value(each));
        if (!starts_with(json_string_value(each), "set ")) add_writes(reply, &writes);
    }
    const char *name = json_get_text(vector, "name");
    ck_assert_msg(writes.count == json_array_size(expected), "%s: %zu writes", name, writes.count);
    json_array_foreach (expected, i, each) {
        const char *wanted = ""; /* some have no frame */
        for (size_t j = 0; j < json_array_size(each); j++)
            wanted = format("%s%d ", wanted, (int)json_integer_value(json_array_get(each, j)));
        const char *got = i < writes.count ? writes.items[i] : "";
        ck_assert_msg(starts_with(got, wanted), "%s: `%s`, not `%s`", name, got, wanted);
    }
    strings_free(&writes);
}

static void check_scene(const json_t *vector)
{
    check_scene_on("stub", vector);
}

static void check_scene_on_borrowed_code(const json_t *vector)
{
    check_scene_on(real_state_path(), vector);
    ck_assert_str_eq(json_get_text(run("info engine"), "engine"), "game");
}

static int check_file(const char *name, int shard, int shards, void (*check)(const json_t *vector))
{
    Lines lines = lines_open(read_file(data_path(name)));
    for (const char *line; (line = lines_next(&lines));) {
        json_t *vector = lines.number % shards == shard ? json_loads(line, 0, NULL) : NULL;
        if (vector) check(vector);
        json_decref(vector);
    }
    lines_close(&lines);
    return lines.number;
}

TEST_EACH(single_instructions, SHARDS)
{
    ck_assert_int_gt(check_file("vectors/field.jsonl", index, SHARDS, check_case), 2900);
}

TEST(retail_snippets)
{
    ck_assert_int_gt(check_file("vectors/field-retail.jsonl", 0, 1, check_sizes), 50);
}

TEST(scenes_that_the_games_engine_played)
{
    ck_assert_int_eq(check_file("vectors/scenes.jsonl", 0, 1, check_scene), 190);
}

TEST_EACH(the_same_scenes_on_a_borrowed_engine, SHARDS)
{
    ck_assert_int_eq(check_file("vectors/scenes.jsonl", index, SHARDS, check_scene_on_borrowed_code), 190);
}
