/* Setting battles up and fighting them. A test with an index runs on the made-up ROM and then on the real
 * one. */
#include "games/ffl3/battle/menu.h"
#include "games/ffl3/formats/battery.h"
#include "support/made_battles.h"

/* The real game starts with no guest, so a copy of its fourth member is one. */
static void open_with_guest(int index)
{
    run("open %s", battle_rom(index));
    if (index) run("write 0xc680 %s", json_get_text(run("read 0xc620 0x60"), "hex"));
}

static void start_with_two_enemies(int index)
{
    run("battle %s", index ? "Worm Hooligan" : "Slime, Big Bat");
    for (int enemy = 5; enemy <= 6; enemy++)
        run("set combatant[%d].hp = 900", enemy);
}

static void fight_a_round(void)
{
    run("set menu ask");
    run("menu");
    run_to("choice", "continue");
}

TEST_EACH(the_guest_strikes_one_enemy, 2)
{
    open_with_guest(index);
    start_with_two_enemies(index);
    for (int member = 0; member < GUEST; member++)
        run("menu %d defend", member);
    run("set combatant[4].hit_rate = 255");
    fight_a_round();
    assert_memory(RAM_MENU_CHOICES + 4 * GUEST, "000005ff");
    run("assert combatant[5].hp < 900 && combatant[6].hp == 900");

    int64_t first = value_of("combatant[5].hp");
    run("menu 4 weapon 6");
    run_to("choice", "continue");
    run("assert combatant[5].hp == %lld && combatant[6].hp < 900", (long long)first);
}

TEST_EACH(a_member_who_cannot_act_is_not_asked, 2)
{
    open_with_guest(index);
    run("set party_member[1].status = 0x40");
    start_with_two_enemies(index);
    fight_a_round();
    assert_memory(RAM_MENU_CHOICES + 4, "0000ffff");
}

TEST_EACH(a_member_who_is_passed_over_keeps_their_last_type_of_action, 2)
{
    open_with_guest(index);
    start_with_two_enemies(index);
    run("menu 1 defend");
    fight_a_round();
    run("set combatant[1].status = 0x40");
    run("set combatant[1].stance = 0");
    run("menu");
    run("catch call command_menu");
    run_to("catch", "continue");
    assert_memory(RAM_MENU_CHOICES + 4, "0100ffff");
    run("assert combatant[1].stance == 0");
}

TEST_EACH(the_timer_stands_at_the_menu_and_runs_after_it, 2)
{
    open_with_guest(index);
    start_with_two_enemies(index);
    run("catch call command_menu");
    run_to("catch", "continue");
    run("assert timer_runs == 0");
    run("delete");
    run("watch sprite_timer if new == 1");
    run_to("watch", "continue");
    run("assert timer_runs == 1");
}

TEST_EACH(the_fallen_get_up_after_a_battle, 2)
{
    open_with_guest(index);
    run("battle 0");
    run("set combatant[1].hp = 0");
    run("set combatant[1].status = 0x88");
    run("set combatant[2].status = 0x48");
    run_to("end", "continue");
    run("assert outcome == 1 && party_member[1].hp == 1 && party_member[1].status == 0");
    run("assert party_member[2].status == 0x40");
}

TEST_EACH(a_target_is_one_that_the_menu_can_give, 2)
{
    open_with_guest(index);
    start_with_two_enemies(index);
    assert_contains(run_error("menu 3 weapon 0x40"), "group1 to group3 (0x41 to 0x43)");
    assert_lacks(run_text("help menu"), "0x40");
    assert_contains(run_error("menu 5 defend"), "from 0 to 4");
    assert_contains(run_error("menu 1 guard 1"), "which other member");
    run("menu 3 weapon group2");
    run("menu 1 guard 0");
    run("catch call command_menu");
    run_to("catch", "continue");
    assert_memory(RAM_MENU_CHOICES + 4, "110000ff000005ff000042ff");
    run("assert combatant[0].stance == 0x11");
}

TEST_EACH(a_save_needs_a_battle_before_it_runs, 2)
{
    const char *rom = battle_rom(index);
    run("open %s", rom);
    assert_contains(run_error("continue"), "`battle N`");
    run("set party_member[0].max_hp = 777");
    run("open %s --save %s", rom, write_battery("game.sav"));
    assert_contains(run_error("continue"), "`battle N`");
    assert_contains(run_text("info saves"), index ? "Arthur L1" : "Ann L1, Bo L1");
    assert_contains(run_text("battle 0"), index ? "against 1 " : "Eve against 1 Slime, 1 Big Bat.");
    run("assert combatant[0].max_hp == 777");
    run_to("end", "continue");
    ck_assert_int_gt(value_of("gold"), 0);
}

/* A sound slot of zeros, as a tool that makes saves may leave. */
TEST_EACH(a_save_with_no_party_fights_no_garbage, 2)
{
    uint8_t battery[BATTERY_SIZE], game[0x2D2] = {0};
    memset(battery, 0xFF, sizeof battery);
    battery_store(battery, 2, game);
    write_file("bug.sav", (Bytes){battery, sizeof battery});
    Ran ran = run_program("-b %s --save bug.sav:3 -e continue", battle_rom(index));
    ck_assert_int_eq(ran.status, 1);
    assert_contains(ran.err, "a new game's stands in");
    assert_contains(ran.err, "or open a state");
}

TEST_EACH(the_party_runs_or_falls, 2)
{
    run("open %s", battle_rom(index));
    run("battle 0");
    run("menu run");
    run_to("end", "continue");
    ck_assert_int_eq(acc24_host(the_machine())->tally.end, BATTLE_ESCAPED);
    run("menu 0 weapon");
    run("battle %d", index ? 80 : 2);
    run_to("end", "continue");
    ck_assert_int_eq(acc24_host(the_machine())->tally.end, BATTLE_LOST);
    run("assert party_member[0].hp > 0 && party_member[0].status == 0");
}

TEST_EACH(a_battle_is_part_of_history, 2)
{
    run("open %s", battle_rom(index));
    run("set dice 7");
    run("battle 0");
    int64_t steps = json_get_number(run_to("end", "continue"), "step"), dice = value_of("rng");
    run("record save fight.txt");
    run("seek 10");
    ck_assert_int_eq(json_get_number(run_to("end", "continue"), "step"), steps);
    Ran ran = run_program("-b %s -x fight.txt -e 'assert step == %lld && rng == %lld'", battle_rom(index),
                          (long long)steps, (long long)dice);
    ck_assert_msg(ran.status == 0, "%s", ran.err);
}

TEST(a_battle_that_cannot_be_set_up_changes_nothing)
{
    Buffer rom = made_battle_rom();
    put_hex(&rom, 0x2100, "3e09 ea10c5 76");
    run("open %s", write_rom("hack.gb", &rom));
    assert_contains(run_error("battle 0"), "0b:4444 halts to wait for hardware");
    run("assert party_member[0].hp == 30");
    assert_contains(run_error("battle 300"), "0 to 127");
    assert_contains(run_error("battle Slim"), "Slime");
    assert_contains(run_error("battle Ogre Ogre Ogre Ogre"), "at most 3");
}

/* The enemy of one formation never attacks, and a new party cannot hurt it. */
TEST(every_formation_of_the_game_comes_to_an_end)
{
    enum { STALEMATE = 125 };
    run("open %s", real_ffl3_rom());
    for (int formation = 0; formation < 128; formation++) {
        if (formation == STALEMATE) continue;
        const json_t *result = run("simulate %d 2", formation);
        ck_assert_msg(json_get_number(result, "unfinished") == 0, "formation %d", formation);
    }
}
