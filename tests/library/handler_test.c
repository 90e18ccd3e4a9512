#include "library/embedding.h"
#include "support/ffl3_game.h"

/* A handler for one call: it sets a place, if it has one, and gives an answer. */
typedef struct {
    const char *name;
    int32_t answer;
    const char *place;
    int64_t value;
    int asked;
} Rig;

static int32_t rigged(void *data, const scenedbg_call *call)
{
    Rig *rig = data;
    if (!same(call->name, rig->name)) return call->stub_answer;
    rig->asked++;
    if (rig->place) assert_ok(scenedbg_set(call->debugger, rig->place, rig->value));
    return rig->answer;
}

static void open_battle(void)
{
    open_text("field",
              ".scene \"arena\"\n.record P1[0]\nyield\nflag.jump_if_set 0x200, rest\nflag.set 0x200\n"
              "battle.start 0, 1\nrest:\nyield\njump rest\n");
}

TEST(decides_a_battle_and_history_keeps_that)
{
    Rig rig = {"battle_end", 0, "gold", 77};
    scenedbg_on_call(game, rigged, &rig);
    open_battle();
    scenedbg_moment start = now();
    assert_stops(scenedbg_continue(game, NULL), END);
    assert_contains(command("calls"), "\"call\":\"battle_end(won=0)\"");
    scenedbg_moment end = now();

    rig = (Rig){"battle_end", 1, "gold", 99};
    assert_ok(scenedbg_seek(game, &start, NULL));
    ck_assert_int_eq(value("gold"), 500);
    assert_stops(scenedbg_continue(game, NULL), END);
    assert_contains(command("why gold"), "\"new\":77");
    scenedbg_on_call(game, NULL, NULL);
    assert_ok(scenedbg_seek(game, &start, NULL) && scenedbg_seek(game, &end, NULL));
    ck_assert(value("gold") == 77 && rig.asked == 0);

    scenedbg_on_call(game, rigged, &rig);
    assert_ok(scenedbg_seek(game, &start, NULL) && scenedbg_forget_future(game));
    assert_stops(scenedbg_continue(game, NULL), IDLE);
    ck_assert(value("gold") == 99 && rig.asked == 1);
    assert_fails(scenedbg_seek(game, &end, NULL), "forgotten");
}

TEST(its_writes_set_off_watches_in_both_directions)
{
    Rig rig = {"battle_end", 1, "gold", 77};
    scenedbg_stop stop;
    open_battle();
    scenedbg_on_call(game, rigged, &rig);
    assert_ok(scenedbg_watch(game, "gold"));
    assert_stops(scenedbg_continue(game, &stop), WATCH);
    assert_stops(scenedbg_continue(game, NULL), IDLE);
    assert_stops(scenedbg_rewind(game, UINT64_MAX, &stop), WATCH);
    ck_assert(stop.old_value == 500 && stop.new_value == 77 && rig.asked == 1);
}

TEST(one_that_comes_in_the_past_is_not_asked_about_it)
{
    Rig rig = {"battle_end", 0};
    open_battle();
    assert_stops(scenedbg_continue(game, NULL), IDLE);
    assert_stops(scenedbg_rewind(game, UINT64_MAX, NULL), START);
    scenedbg_on_call(game, rigged, &rig);
    assert_stops(scenedbg_continue(game, NULL), IDLE);
    ck_assert_int_eq(rig.asked, 0);
}

TEST(a_new_act_in_the_past_does_not_get_the_old_answers)
{
    Rig rig = {"scene_load", 0, "gold", 1};
    assert_ok(scenedbg_open(game, data_path("legaia/disc/disc.cue"), "harbor"));
    scenedbg_on_call(game, rigged, &rig);
    scenedbg_moment start = now();
    command("scene mill01");
    rig.value = 2;
    assert_ok(scenedbg_seek(game, &start, NULL));
    command("scene mill01");
    ck_assert(value("gold") == 1 && rig.asked == 1);
    assert_ok(scenedbg_seek(game, &start, NULL));
    command("scene attic");
    ck_assert(value("gold") == 2 && rig.asked == 2);
}

TEST_EACH(it_follows_the_machine_through_commands, 3)
{
    Rig rig = {"battle_end", 0};
    scenedbg_on_call(game, rigged, &rig);
    open_battle();
    const char *lines[] = {"open code.s", "fork", "edit P1[0]+0x0a flag.set 0x201"};
    command(format("source %s", write_text("lines", format("%s\ncontinue --expect end\n", lines[index]))));
    ck_assert_int_eq(rig.asked, 1);
}

TEST_EACH(picks_an_option_that_exists, 2)
{
    Rig rig = {"choice_answer", index ? 3 : 2};
    open_demo();
    command("set choices auto");
    scenedbg_on_call(game, rigged, &rig);
    if (index) assert_fails(scenedbg_continue(game, NULL), "answered 3 to choice_answer, which takes 1 to 2");
    assert_stops(scenedbg_continue(game, NULL), IDLE);
    ck_assert_int_eq(value("oath_sworn"), index);

    open_demo();
    command("set choices auto");
    assert_contains(scenedbg_command(game, "continue"), index ? "\"ok\":false" : "\"ok\":true");
}

TEST(the_other_answers_of_the_field_vm_are_used)
{
    static const struct {
        Rig rig;
        const char *source, *result;
    } cases[] = {
        {{"minigame_end", 0}, "flag.set 0x50a\nminigame.start 100\n", "!flag[0x50a]"},
        {{"encounter_roll", 1234}, "encounter.reroll\n", "u32[0x8007b5fc] == 1234"},
        {{"bag_take", 0x100},
         "item.give 5\nitem.take 5\nflag.set 0x201\nitem.jump_if_held 5, rest\nflag.clear 0x201\n",
         "flag[0x201]"},
        {{"mode_switch", 1}, "mode.switch_out\nflag.set 0x201\n", "!flag[0x201]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Rig rig = cases[i].rig;
        for (int handled = 0; handled < 2; handled++) {
            open_text(
                "field",
                format(".scene \"x\"\n.record P1[0]\nyield\nflag.jump_if_set 0x200, rest\nflag.set 0x200\n%s"
                       "rest:\nyield\njump rest\n",
                       cases[i].source));
            scenedbg_on_call(game, handled ? rigged : NULL, &rig);
            assert_ok(scenedbg_tick(game, 40, NULL));
            ck_assert_msg(value(cases[i].result) == handled, "%s, handled %d", rig.name, handled);
        }
    }
}

TEST(gives_a_bare_machine_its_floor)
{
    Rig rig = {"floor_y", -96};
    size_t size = 0;
    uint8_t *code = scenedbg_assemble_text(game, "field", "height.unlock", &size);
    scenedbg_on_call(game, rigged, &rig);
    assert_ok(scenedbg_open_bytes(game, "field", code, size, true) && scenedbg_step(game, 1, NULL));
    ck_assert_int_eq(value("ctx[0].y"), -96);
    free(code);
}

static int32_t misbehave(void *asked, const scenedbg_call *call)
{
    if (!same(call->name, "bgm_start")) return call->stub_answer;
    ++*(int *)asked;
    ck_assert_int_eq(value("pc"), value(format("ctx[%d].pc", call->context)));
    assert_fails(scenedbg_step(game, 1, NULL), "a handler may only");
    assert_fails(scenedbg_rewind(game, 1, NULL), "a handler may only");
    assert_fails(scenedbg_open(game, NULL, NULL), "a handler may only");
    assert_contains(scenedbg_command(game, "close"), "a handler may only");
    assert_fails(scenedbg_set(game, "pc", 6), "cannot set");
    assert_fails(scenedbg_write(game, 0, "x", 1), "is not in");
    scenedbg_cancel(game);
    return call->stub_answer;
}

TEST(it_cannot_move_the_machine_but_can_stop_it)
{
    int asked = 0;
    scenedbg_instruction next;
    open_demo();
    scenedbg_on_call(game, misbehave, &asked);
    assert_stops(scenedbg_continue(game, NULL), INTERRUPT);
    assert_ok(scenedbg_decode(game, ".", &next));
    ck_assert_str_eq(next.mnemonic, "walk_to");
    assert_stops(scenedbg_resume(game, NULL), CHOICE);
    ck_assert_int_eq(asked, 1);
}

TEST(answers_the_stubs_of_acc24)
{
    static const char source[] = "native command_menu\nnative choose_eater\nend\n";
    Rig rig = {"command_menu", 0, "byte[ce02]", 7};
    scenedbg_on_call(game, rigged, &rig);
    open_text("acc24", source);
    assert_stops(scenedbg_continue(game, NULL), END);
    ck_assert(value("byte[ce02]") == 7 && value("byte[ce06]") == 5 && value("member") == 0xFF);
    assert_contains(command("calls"), "\"first\":2047");

    for (int32_t eater = 0; eater < 6; eater++) {
        rig = (Rig){"choose_eater", eater};
        open_text("acc24", source);
        command("set eater 1");
        assert_stops(scenedbg_continue(game, NULL), END);
        ck_assert_int_eq(value("member"), eater < 4 ? eater : 0xFF);
    }
}

TEST(decides_the_battle_of_the_acc24_demo)
{
    for (int64_t outcome = 1; outcome <= 2; outcome++) {
        Rig rig = {"animate_damage", 0, "target_hp", outcome == 1 ? 0 : 9999};
        scenedbg_on_call(game, rigged, &rig);
        assert_ok(scenedbg_open_files(game, &(scenedbg_files){.vm = "acc24"}));
        assert_stops(scenedbg_continue(game, NULL), END);
        ck_assert(value("outcome") == outcome && (rig.asked == 1) == (outcome == 1));
    }
}

TEST_EACH(stands_in_for_a_native_routine, 2)
{
    /* ld a, 5; ld (c910), a; ret */
    Rig rig = {"native", index, "byte[c911]", 9};
    scenedbg_on_call(game, rigged, &rig);
    open_text("acc24",
              "native c200\ninc byte[c912]\nend\n.org c200\n.byte 0x3e, 5, 0xea, 0x10, 0xc9, 0xc9\n");
    for (int pass = 0; pass < 2; pass++) {
        assert_stops(scenedbg_continue(game, NULL), END);
        ck_assert_int_eq(value("long[c910]"), index ? 0x010900 : 0x010905);
        assert_stops(scenedbg_rewind(game, UINT64_MAX, NULL), START);
    }
    ck_assert_int_eq(rig.asked, 1);
}

TEST(stands_in_for_a_routine_of_the_real_rom)
{
    Rig rig = {"mul32", 1, "u32[0xcd46]", 42};
    assert_ok(scenedbg_open(game, real_ffl3_rom(), write_text("try.s", "native mul32\nnative mul32\nend\n")));
    assert_ok(scenedbg_write(game, 0xCD46, "\x34\x12\x78\x56", 4) && scenedbg_step(game, 1, NULL));
    ck_assert_int_eq(value("u32[0xcd46]"), 0x1234 * 0x5678);
    scenedbg_on_call(game, rigged, &rig);
    assert_stops(scenedbg_continue(game, NULL), END);
    ck_assert_int_eq(value("u32[0xcd46]"), 42);
}

/* An engine that never does the same twice. It reads and writes a word that the scripts use. */
typedef struct {
    Random random;
    uint32_t address;
    int asked;
} Fickle;

static int32_t fickle(void *data, const scenedbg_call *call)
{
    Fickle *engine = data;
    uint8_t byte = 0;
    engine->asked++;
    assert_ok(scenedbg_read(game, engine->address, &byte, 1));
    byte ^= (uint8_t)random_below(&engine->random, 256);
    if (byte % 2) assert_ok(scenedbg_write(game, engine->address, &byte, 1));
    return same(call->name, "rand") || same(call->name, "native") ? byte / 4 % 2 * 200 : call->stub_answer;
}

TEST_EACH(every_moment_comes_back_as_it_was, 2)
{
    static const char *const sources[] = {
        ".scene \"x\"\n.record P1[0]\nbgm.start 2001\ntop:\nyield\nrandom.jump_if_above 100, top\ngold.add "
        "259\njump top\n",
        "top:\nnative c200\nnative animate\nlong[c910] = long[c910] + byte[c910]\ngoto top\n"
        ".org c200\n.byte 0x21, 0x12, 0xc9, 0x34, 0xc9\n"};
    const char *place = index ? "long[c910]" : "gold";
    open_text(index ? "acc24" : "field", sources[index]);
    Fickle engine = {{1}, (uint32_t)value(format("&%s", place))};
    scenedbg_on_call(game, fickle, &engine);
    Random random = {2};
    struct {
        scenedbg_moment moment;
        int64_t value;
    } marks[200];
    size_t count = 0;
    for (size_t round = 0; round < COUNT(marks); round++) {
        scenedbg_set_budget(game, 1 + random_below(&random, index && round % 20 == 0 ? 400000 : 300));
        assert_stops(scenedbg_step(game, UINT64_MAX, NULL), BUDGET);
        marks[count].moment = now();
        marks[count++].value = value(place);

        int asked = engine.asked;
        size_t chosen = count - 1 - random_below(&random, (uint32_t)MIN(count, 4));
        for (size_t i = 0, visits[] = {random_below(&random, (uint32_t)count), count - 1, chosen};
             i < COUNT(visits); i++) {
            assert_ok(scenedbg_seek(game, &marks[visits[i]].moment, NULL));
            ck_assert_int_eq(value(place), marks[visits[i]].value);
        }
        ck_assert_int_eq(engine.asked, asked);
        switch (random_below(&random, 5)) {
        case 0: assert_ok(scenedbg_forget_future(game)); break;
        case 1: command(index ? "set byte[c911] = 3" : "scene x"); break;
        default: chosen = count - 1; assert_ok(scenedbg_seek(game, &marks[chosen].moment, NULL));
        }
        count = chosen + 1;
    }
    ck_assert_int_gt(engine.asked, 500);
}
