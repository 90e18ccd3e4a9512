#include "support/legaia_game.h"

#include "games/legaia/state/ram.h"

const json_t *legaia_expected(const char *key)
{
    return json_object_get(read_json(data_path("legaia/expected.json")), key);
}

static void assert_bag(const json_t *items)
{
    int64_t ids[BAG_SLOTS] = {0};
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (items, i, item) {
        int slot = (int)json_integer_value(json_array_get(item, 0));
        ids[slot] = json_integer_value(json_array_get(item, 1));
        ck_assert_int_eq(value_of("bag_count[%d]", slot), json_integer_value(json_array_get(item, 2)));
    }
    for (int slot = 0; slot < BAG_SLOTS; slot++)
        ck_assert_int_eq(value_of("bag[%d]", slot), ids[slot]);
}

static void assert_string_at(uint32_t address, const char *expected)
{
    ck_assert_str_eq((const char *)the_machine()->bytes + (address - RAM_START), expected);
}

/* These have no names in expressions, so their offsets in a save are spelt out. */
static void assert_unnamed_values(const json_t *game)
{
    assert_string_at(RAM_SAVE_BLOCK + 0x200, json_get_text(game, "location"));
    assert_string_at(RAM_SAVE_BLOCK + 0x408, json_get_text(game, "scene"));
    assert_string_at(RAM_SAVE_BLOCK + 0x418, json_get_text(game, "previous_scene"));
    ck_assert_int_eq(value_of("u32[%u]", RAM_SAVE_BLOCK + 0x400), json_get_number(game, "scene_define"));
    size_t i = 0;
    const json_t *character = NULL;
    json_array_foreach (json_object_get(game, "characters"), i, character) {
        uint32_t record = RAM_CHARACTERS + CHARACTER_SIZE * (uint32_t)i;
        assert_string_at(record + 0x2A7, json_get_text(character, "name"));
        ck_assert_int_eq(value_of("u32[%u]", record), json_get_number(character, "xp"));
    }
}

void assert_game(const json_t *game)
{
    ck_assert(json_equal(json_object_get(run("info flags"), "flags"), json_object_get(game, "flags")));
    ck_assert_int_eq(value_of("gold"), json_get_number(game, "money"));
    ck_assert_int_eq(value_of("coins"), json_get_number(game, "coins"));
    ck_assert_int_eq(value_of("party_size"), json_array_size(json_object_get(game, "party")));
    assert_bag(json_object_get(game, "items"));
    assert_unnamed_values(game);
    size_t i = 0;
    const json_t *each = NULL;
    json_array_foreach (json_object_get(game, "party"), i, each)
        ck_assert_int_eq(value_of("party[%zu]", i), json_integer_value(each));

    static const char *const fields[][2] = {
        {"level", "level"}, {"hp", "hp"}, {"max_hp", "hp_max"}, {"mp", "mp"}, {"max_mp", "mp_max"}};
    json_array_foreach (json_object_get(game, "characters"), i, each)
        for (size_t field = 0; field < COUNT(fields); field++)
            ck_assert_int_eq(value_of("character[%zu].%s", i, fields[field][0]),
                             json_get_number(each, fields[field][1]));
}

static void add_section(Buffer *state, const char *section, const char *variable, Bytes data)
{
    format_into((char *)buffer_extend(state, 32), 32, "%s", section);
    buffer_add_le(state, 4, (uint32_t)(1 + strlen(variable) + 4 + data.size));
    buffer_add_le(state, 1, (uint32_t)strlen(variable));
    buffer_add(state, bytes_of_string(variable));
    buffer_add_le(state, 4, (uint32_t)data.size);
    buffer_add(state, data);
}

const char *write_state(const char *name)
{
    Buffer state = {0};
    buffer_add(&state, bytes_of_string("MDFNSVST"));
    buffer_extend(&state, 0x20 - state.count);
    add_section(&state, "CPU", "ScratchRAM->data8",
                (Bytes){the_machine()->bytes + SCRATCHPAD_OFFSET, SCRATCHPAD_SIZE});
    add_section(&state, "MAIN", "MainRAM->data8", (Bytes){the_machine()->bytes, RAM_SIZE});
    store_le(state.items + 0x14, 4, (uint32_t)state.count);
    write_file(name, buffer_bytes(&state));
    array_free(&state);
    return name;
}

const char *write_dump(const char *name)
{
    return write_file(name, (Bytes){the_machine()->bytes, RAM_SIZE});
}

const char *real_state_path(void)
{
    const char *path = getenv("SCENEDBG_LEGAIA_STATE");
    if (!path || !*path) test_skip("SCENEDBG_LEGAIA_STATE does not name a state in teien");
    return path;
}

void open_real_state(const char *engine)
{
    run("open \"%s\" --engine %s", real_state_path(), engine);
}
