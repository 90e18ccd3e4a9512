/* `solve`: its routes, its reasons, and generated games. */
#include "base/file.h"
#include "support/field_script.h"
#include "support/legaia_game.h"
#include "support/made_ground.h"
#include "support/story.h"

#define SYSTEM ".record P1\nidle: yield\njump idle\n"
#define ACTOR(x, body) ".record P1 x=" #x " z=92\ntop: " body "\ndone: yield\njump top\n"
#define NEEDS(flag) "flag.jump_if_set " #flag ", has" #flag "\njump done\nhas" #flag ": "
#define ONCE(flag) "flag.jump_if_set " #flag ", done\nflag.set " #flag "\n"
#define SPENDS(item) "item.jump_if_held " #item ", pay\njump done\npay: item.take " #item "\n"
#define ASKS(first, second) "text \"Well?\"\nchoice.2 " first ", " second "\ntext \"A\"\ntext \"B\"\n"
#define WINS "flag.set 0x300"
#define TWO_LOCKS ACTOR(33, SPENDS(0x80) "flag.set 0x201") ACTOR(36, NEEDS(0x201) SPENDS(0x80) WINS)
#define WALLED ".record P1\nnop.25\nwall.fill 0, 95, 127, 95\nidle: yield\njump idle\n"
#define BEYOND_WALL(body) ".record P1 x=30 z=99\ntop: " body "\nyield\njump top\n"

static const json_t *solve_from_shell(const char *arguments)
{
    Ran ran = run_program("solve %s --json", arguments);
    const json_t *reply = read_json("stdout.txt");
    ck_assert_int_eq(ran.status, !json_is_true(json_object_get(reply, "solved")));
    return reply;
}

static void assert_only_plays(const json_t *route)
{
    json_each (command, route) {
        const char *line = json_string_value(command),
                   *verb = format(" %.*s ", (int)strcspn(line, " "), line);
        assert_contains(" walk visit choose buy press continue tick until ", verb);
        assert_lacks(line, "--force");
    }
}

static const char *const solvable[] = {
    /* the second talk */
    SYSTEM ACTOR(30, "text \"Later.\"\nyield\n" WINS),
    /* a prologue that stops at its text */
    SYSTEM ACTOR(30, "nop.25\ntext \"Hello.\"\nnop.25\n" WINS),
    /* the answer that does not end the game */
    SYSTEM ACTOR(30, ASKS("die", "live") "die: game_over\nlive: flag.set 0x200") ACTOR(33, NEEDS(0x200) WINS),
    /* a question on the way, whose first answer takes the key */
    ".record P1\nnop.25\nscript.spawn intro\nidle: yield\njump idle\n" ACTOR(
        30, SPENDS(0x80)
                WINS) ".record P2 intro\nitem.give 0x80\n" ASKS("lose",
                                                                "keep") "lose: item.take 0x80\nkeep: yield\n",
    /* two locks for one key, with another behind the farther */
    SYSTEM ACTOR(30, ONCE(0x200) "item.give 0x80") ACTOR(33, SPENDS(0x80) "flag.set 0x201")
        ACTOR(50, "flag.jump_if_set 0x202, done\n" SPENDS(0x80) "flag.set 0x202\nitem.give 0x80")
            ACTOR(36, NEEDS(0x201) NEEDS(0x202) WINS),
    /* one thing must be had before another ends the chance */
    SYSTEM ACTOR(30, "flag.set 0x200") ACTOR(50, "flag.jump_if_set 0x200, done\nflag.set 0x201")
        ACTOR(33, NEEDS(0x200) NEEDS(0x201) WINS),
    /* a lever that is needed both ways */
    SYSTEM ACTOR(30, "flag.jump_if_set 0x200, off\nflag.set 0x200\njump done\noff: flag.clear 0x200")
        ACTOR(33, NEEDS(0x200) "flag.set 0x201")
            ACTOR(36, "flag.jump_if_set 0x200, done\n" NEEDS(0x201) WINS),
    SYSTEM ACTOR(30, "gold.add 300") ACTOR(33, "gold.jump_if_below 2000, done\n" WINS),
    SYSTEM ACTOR(30, "var.add 0, 1") ACTOR(33, "var0.jump_if_below 5, done\n" WINS),
    SYSTEM ACTOR(30, "gflag.set 28") ACTOR(33, "gflag.jump_if_set 28, on\njump done\non: " WINS),
    SYSTEM ACTOR(30, "lflag.jump_if_set 5, on\nlflag.set 5\njump done\non: " WINS),
    SYSTEM ACTOR(30, "menu.shop [0x77, 0x80], \"Shop\"") ACTOR(33, SPENDS(0x80) WINS),
    SYSTEM ACTOR(30, "battle.start 0xff, 1") ACTOR(33, NEEDS(0x035) WINS),
    SYSTEM ACTOR(30, "random.jump_if_above 60, done\n" WINS),
    SYSTEM ACTOR(30, "look: pad.jump_if_triangle on\nwait 4\npad.jump_if_triangle on\nyield\non: " WINS),
    SYSTEM ACTOR(30, "timer.start 0x200, 0x201, 200, 20") ACTOR(33, NEEDS(0x200) WINS),
    SYSTEM ACTOR(30, "@2 cflag.set engaged") ".record P1 x=127.5 z=127.5\ntop: " WINS "\nyield\njump top\n",
    ".record P1\nidle: @player box.jump_if_outside 40, 80, 41, 82, out\n" WINS "\nout: yield\njump idle\n",
    SYSTEM ACTOR(30, "equip.set 0x05, 0x80") ACTOR(33, "item.jump_if_worn 0x80, on\njump done\non: " WINS),
    /* eight of one item, counted by taking them */
    SYSTEM ACTOR(30, "menu.shop [0x80], \"Shop\"")
        ACTOR(33, "var.set 0, 0\nmore: " SPENDS(0x80) "var.add 0, 1\nvar0.jump_if_below 8, more\n" WINS),
    /* someone who must be spoken to from behind, and places that other scripts watch */
    SYSTEM ACTOR(30, "@player box.jump_if_outside 30, 90, 35, 95, done\n" WINS),
    ".record P1\nidle: @player box.jump_if_outside_fine 40, 80, 41, 82, out\n" WINS
    "\nout: yield\njump idle\n",
    ".record P1\nnop.25\neffect.spawn eye\nidle: yield\njump idle\n"
    ".record FX eye\ntop: fx.wait 2\nfx.jump_if_outside 40, 80, 42, 82, top\nfx.flag_set 0x300\nfx.halt\n",
    /* someone who is fetched from behind a wall */
    WALLED ACTOR(30, "@2 teleport.to_player") BEYOND_WALL(WINS),
    /* one gift is enough for two, if it is worn, is given twice at once, or is taken too late */
    SYSTEM ACTOR(30, ONCE(0x200) "equip.set 0x00, 0x80") TWO_LOCKS,
    SYSTEM ACTOR(30, "script.spawn gift\nscript.spawn gift") TWO_LOCKS
    ".record P2 gift unless=[0x200]\nitem.give 0x80\nwait 10\nflag.set 0x200\nyield\n",
    SYSTEM ACTOR(30, ONCE(0x200) "item.give 0x80") ACTOR(
        33, "item.jump_if_held 0x80, on\njump done\non: script.spawn late\nwait 60\nitem.take "
            "0x80\nflag.set 0x201")
        ACTOR(36, NEEDS(0x201) NEEDS(0x202) WINS) ".record P2 late\nitem.jump_if_held 0x80, on\nyield\non: "
                                                  "wait 60\nitem.take 0x80\nflag.set 0x202\nyield\n",
    /* a script that turns the player back, which only playing shows */
    ".record P1\nidle: flag.jump_if_set 0x200, out\n@player box.jump_if_outside 35, 0, 36, 127, "
    "out\nscript.spawn back\n"
    "out: yield\njump idle\n" ACTOR(20, "flag.set 0x200")
        ACTOR(45, WINS) ".record P2 back\n@player teleport 30, 90\nyield\n",
};

TEST_EACH(a_route_is_found_changes_nothing_and_replays, COUNT(solvable))
{
    open_source(solvable[index]);
    assert_only_plays(json_object_get(run("solve flag[0x300] -o route.txt"), "route"));
    ck_assert(!value_of("flag[0x300]") && !value_of("frame"));
    run("source route.txt");
    ck_assert(value_of("flag[0x300]"));
}

static const struct {
    const char *source, *cause, *text;
} impossible[] = {
    {SYSTEM ACTOR(30, SPENDS(0x80) WINS), "nobody", "No script makes sure that item 0x80 is held."},
    {SYSTEM ACTOR(30, NEEDS(0x200) "flag.set 0x201\n" WINS) ACTOR(33, NEEDS(0x201) "flag.set 0x200"), "cycle",
     "flag[0x200] is set needs that already"},
    {WALLED BEYOND_WALL(WINS), "wall", "No script opens a way past the wall at 0, 95."},
    {SYSTEM ACTOR(30, ASKS("set", "done") "set: " WINS "\njump top"), "developer-menu",
     "the developers' menu at P1[1]"},
    {SYSTEM ACTOR(30, ONCE(0x200) "item.give 0x80") TWO_LOCKS, "too-few",
     "spends 2 of item 0x80, and a player can come by only 1."},
    {SYSTEM ACTOR(30, "script.spawn gift") TWO_LOCKS
     ".record P2 gift unless=[0x200]\nitem.give 0x80\nflag.set 0x200\nyield\n",
     "too-few", "spends 2 of item 0x80"},
    {SYSTEM ".record P1 x=127.5 z=127.5\ntop: " WINS "\nyield\njump top\n", "no-start", "leads to P1[1]"},
    {SYSTEM ".record P2\nyield\n" WINS "\n", "nobody", "flag[0x300] is set"},
};

TEST_EACH(what_cannot_be_finished_is_said_with_its_cause, COUNT(impossible))
{
    write_text("test.s", impossible[index].source);
    const json_t *reply = solve_from_shell("test.s flag[0x300] -o route.txt"),
                 *blocked = json_object_get(reply, "blocked");
    ck_assert(json_is_false(json_object_get(reply, "solved")));
    ck_assert_str_eq(json_get_text(blocked, "cause"), impossible[index].cause);
    assert_contains(json_get_text(blocked, "text"), impossible[index].text);
    ck_assert(!path_exists("route.txt"));
}

/* None of these can be finished as it stands, but the scripts alone do not prove that. */
static const struct {
    const char *source, *text;
} undecided[] = {
    {SYSTEM ACTOR(30, "gold.jump_if_below 2000, done\n" WINS), "gold is at least 2000. Random battles"},
    {SYSTEM ACTOR(30, "scene.change 0, \"beyond\", 9, 9, 0") ACTOR(33, NEEDS(0x200) WINS),
     "the open files do not say what follows P1[1]+0x05"},
    {SYSTEM ACTOR(30, "flag.jump_if_set 0x201, done\nflag.set 0x200")
         ACTOR(33, "flag.jump_if_set 0x200, done\nflag.set 0x201") ACTOR(36, NEEDS(0x200) NEEDS(0x201) WINS),
     "when it had got farthest"},
    {SYSTEM ACTOR(30, "gflag.set 5\ngflag.wait_clear 5\n" WINS),
     "it tried to visit 0x01, but 0x01 actor at P1[1]+0x07 waits"},
    {SYSTEM ACTOR(30, "nop.25\nteleport 127, 127\nyield\n" WINS), "is off the stage"},
    {WALLED ACTOR(30, "nop.25\nplace 0, 0, 200, 0\nplace 0, 0, 0, 0\nwall.fill 0, 5, 127, 5\nyield\n" WINS),
     "a wall is in the way"},
};

TEST_EACH(giving_up_is_another_answer, COUNT(undecided))
{
    write_text("test.s", undecided[index].source);
    const json_t *reply = solve_from_shell("test.s flag[0x300]");
    ck_assert(json_is_null(json_object_get(reply, "solved")));
    assert_contains(json_get_text(reply, "error"), "gave up");
    assert_contains(json_get_text(json_object_get(reply, "blocked"), "text"), undecided[index].text);
}

TEST(a_goal_is_a_place_or_any_expression_and_go_plays_to_it)
{
    static const char *const goals[] = {
        "flag[0x200] && !flag[0x201]", "held(0x80)", "gold >= 1000", "gold == 800", "gold / 100 > 6",
        "flag[0x202] || flag[0x201]"};
    const char *source =
        SYSTEM ACTOR(30, "flag.set 0x200\ngold.add 300") ACTOR(33, "flag.set 0x201\ngift: item.give 0x80");
    for (size_t i = 0; i < COUNT(goals); i++) {
        open_source(source);
        run("solve %s --go", goals[i]);
        run("assert %s", goals[i]);
    }
    open_source(source);
    run("set choices auto");
    assert_contains(run_text("solve gift --go"), "item.give 0x80");
    ck_assert(value_of("flag[0x201]") && !value_of("held(0x80)"));
    ck_assert_uint_eq(json_array_size(json_object_get(run("solve flag[0x201]"), "route")), 1);
    assert_contains(run_error("solve"), "name a goal");
    assert_contains(run_error("solve P2[9]"), "has no record P2[9]");
    assert_contains(run_error("solve gfit"), "gfit");
    assert_contains(run_error("solve flag[99999]"), "takes an index from 0 to 0xfff");
}

TEST(a_menu_is_kept_out_of_even_if_no_script_tests_its_flag)
{
    write_text("test.s", SYSTEM ACTOR(30, ASKS("set", "done") "set: " WINS "\njump top"));
    ck_assert(json_is_null(json_object_get(solve_from_shell("test.s 'flag[0x300] + 1 == 2'"), "solved")));
}

TEST(side_quests_are_left_alone)
{
    const char *source = SYSTEM ACTOR(60, WINS);
    for (int quest = 0; quest < 40; quest++)
        source = format(
            "%s.record P1 x=%d z=80\ntop: flag.jump_if_set %d, done\nflag.set %d\ndone: yield\njump top\n",
            source, 10 + 2 * quest, 0x200 + quest, 0x200 + quest);
    open_source(source);
    ck_assert_int_eq(json_get_number(run("solve flag[0x300]"), "moves"), 2);
}

#define EXIT_TO(scene) ".record P2\nscene.change 0, \"" scene "\", 11, 10, 0\nyield\n"
#define AT(x, body) ".record P1 x=" #x " z=11\ntop: " body "\ndone: yield\njump top\n"

#define TURNS_BACK ".record P2\n@player teleport 10, 10\nyield\n"

/* P2[0] of the yard leads to the ending. */
static const struct {
    const char *yard, *landing, *source;
    const char *doubt; /* NULL if it is solved */
} yards[] = {
    /* a hop from a ledge does not set off the tile that it lands on */
    {"..^^1...0", "10, 10", SYSTEM EXIT_TO("edlast") TURNS_BACK},
    /* a player who is put within a wall can talk, and can be seen there */
    {"....", "50, 49",
     SYSTEM ".record P1 x=50 z=50\ntop: script.spawn 2\nyield\njump top\n" EXIT_TO("edlast")},
    {"....", "0, 0",
     ".record P1\nidle: @player box.jump_if_outside 0, 0, 10, 10, out\nscript.spawn 1\nout: yield\njump "
     "idle\n" EXIT_TO("edlast")},
    {"..1.0\n.1...", "10, 10", SYSTEM EXIT_TO("edlast") TURNS_BACK,
     "to cut a corner between two triggers, to 12, 11"},
    {"..#.0", "10, 10",
     ".record P1\nnop.25\nwarp.return_point YARD, 13, 10\nidle: yield\njump idle\n" EXIT_TO("edlast"),
     "The only way is by an item of the menu."},
};

TEST_EACH(a_way_that_the_map_does_not_show_is_not_called_impossible, COUNT(yards))
{
    MadeArchive entries = made_opening("yard", yards[index].landing);
    made_drawn_scene(&entries, "yard", yards[index].yard,
                     format(".const YARD %zu\n%s", entries.starts.count, yards[index].source));
    made_drawn_scene(&entries, "edlast", ".", SYSTEM);
    made_archive_open(&entries);
    const json_t *reply = solve_from_shell("PROT.DAT"), *solved = json_object_get(reply, "solved");
    ck_assert(yards[index].doubt ? json_is_null(solved) : json_is_true(solved));
    if (yards[index].doubt)
        assert_contains(json_get_text(json_object_get(reply, "blocked"), "text"), yards[index].doubt);
}

TEST(a_region_that_a_script_watches_is_walked_into)
{
    MadeArchive entries = {0};
    SCOPED MadeMap *map = allocate(1, sizeof *map);
    made_map_region(map, 40, 80, 44, 84, 3);
    made_block(&entries, "boot");
    made_filler(&entries, 3);
    made_scene(&entries, "yard",
               ".record P1\nidle: region.refresh\nregion.jump_if_in 3, in\nout: yield\njump idle\nin: " WINS
               "\njump out\n",
               map, (Bytes){0});
    made_archive_open(&entries);
    run("scene yard");
    run("solve flag[0x300] --go");
    ck_assert(value_of("flag[0x300]"));
}

/* The door out of `near` is beside the player, and leads one way. */
static void write_one_way_game(const char *near, const char *far)
{
    MadeArchive entries = made_opening("near", "11, 10");
    made_drawn_scene(&entries, "near", "0.........\n..........", format(SYSTEM "%s" EXIT_TO("far"), near));
    made_drawn_scene(
        &entries, "far", "0.........\n..........",
        format(SYSTEM "%s.record P2 if=[0x300]\nscene.change 0, \"edlast\", 0, 0, 0\nyield\n", far));
    made_drawn_scene(&entries, "edlast", ".", SYSTEM);
    made_archive_open(&entries);
}

TEST(what_is_needed_is_fetched_before_a_one_way_door)
{
    write_one_way_game(AT(19, ONCE(0x200) "item.give 0x80") AT(16, ONCE(0x201) "gold.add 900"),
                       AT(14, "gold.jump_if_below 1000, done\n" SPENDS(0x80) WINS));
    ck_assert_int_eq(json_get_number(run("solve -o route.txt"), "moves"), 6);
    assert_contains((const char *)read_file("route.txt").data, "until edlast:P1[0]");
    ck_assert_int_eq(run_program("PROT.DAT -b -x route.txt").status, 0);
    assert_contains(run_text("check --run"), "Played from a new game to its ending, edlast.");
}

TEST(nothing_comes_back_through_a_one_way_door)
{
    write_one_way_game(AT(19, SPENDS(0x80) WINS), AT(14, ONCE(0x200) "item.give 0x80"));
    ck_assert_str_eq(json_get_text(json_object_get(solve_from_shell("PROT.DAT"), "blocked"), "text"),
                     "It is given at far:P1[1]+0x0b, from where no exits lead back.");
    assert_contains(run_program("check PROT.DAT --run").out, "no player can get to the ending, edlast");
}

TEST_EACH(a_generated_game_is_decided_as_it_was_planted, 8)
{
    bool can_be_finished = index % 2 == 0;
    SCOPED_BY(story_model_free) StoryModel model = story_model((uint64_t)index, 4, can_be_finished);
    story_write(&model);
    const json_t *solved = json_object_get(solve_from_shell("PROT.DAT -o route.txt"), "solved");
    ck_assert(can_be_finished ? json_is_true(solved) : json_is_false(solved));
    if (!can_be_finished) return;
    run("open PROT.DAT");
    run("source route.txt");
    ck_assert_str_eq(program_scene(the_machine()->program, machine_scene(the_machine()))->name, "edlast");
}

/* The flags that aimless play sets, as bits from 0x100. */
static unsigned play_aimlessly(const char *source, Random *random)
{
    unsigned seen = 0;
    open_source(source);
    run("set limit frames 600");
    for (int acts = 0; acts < 12; acts++) {
        const char *commands[] = {format("talk %u", 1 + random_below(random, 3)),
                                  format("choose %u", 1 + random_below(random, 2)), "continue"};
        for (size_t i = 0; i < COUNT(commands); i++) {
            Reply reply = session_execute_whole(the_session(), commands[i]);
            reply_free(&reply);
        }
        for (int flag = 0; flag < 8; flag++)
            seen |= (unsigned)value_of("flag[%d]", 0x100 + flag) << flag;
    }
    return seen;
}

TEST_EACH(in_a_random_scene_routes_replay_and_what_is_called_impossible_never_happens, 12)
{
    Random random = {(uint64_t)index};
    const char *source = random_field_scene(&random);
    unsigned seen = play_aimlessly(source, &random);
    for (int flag = 3; flag < 8; flag++) {
        open_source(source);
        Reply reply = session_execute_whole(the_session(), format("solve flag[%d] --go", 0x100 + flag));
        const json_t *solved = json_object_get(reply.data, "solved");
        ck_assert_msg(solved, "%s", reply.error.message);
        ck_assert_int_eq(value_of("flag[%d]", 0x100 + flag), json_is_true(solved));
        ck_assert(!(json_is_false(solved) && seen >> flag & 1));
        reply_free(&reply);
    }
}

static bool cancel_while_solving(void *data, const char *task, uint64_t done, uint64_t total)
{
    return !same(task, "solving") || ++*(int *)data < 50;
}

TEST(it_reports_progress_and_can_be_cancelled)
{
    SCOPED_BY(story_model_free) StoryModel model = story_model(0, 1, true);
    story_write(&model);
    run("open PROT.DAT");
    int reports = 0;
    the_session()->progress = (Progress){cancel_while_solving, &reports};
    assert_contains(run_error("solve"), "interrupted");
    ck_assert_int_eq(reports, 50);
}

static bool note_task(void *data, const char *task, uint64_t done, uint64_t total)
{
    strings_add_once(data, copy_string(task));
    return true;
}

TEST(a_check_shows_how_many_scenes_it_has_played)
{
    open_source(SYSTEM ACTOR(30, WINS));
    SCOPED_BY(strings_free) StringList tasks = {0};
    the_session()->progress = (Progress){note_task, &tasks};
    run("check --run");
    ck_assert_uint_eq(tasks.count, 3);
    ck_assert_str_eq(tasks.items[1], "playing scenes");
    ck_assert_str_eq(tasks.items[2], "reasoning");
}

TEST(a_route_does_not_replace_another_file)
{
    open_source(SYSTEM ACTOR(30, WINS));
    write_text("notes.txt", "mine\n");
    run_error("solve flag[0x300] -o notes.txt");
    ck_assert_str_eq((const char *)read_file("notes.txt").data, "mine\n");
    run("solve flag[0x300] -o route.txt");
    run("solve flag[0x300] -o route.txt");
}

TEST(the_real_garden_is_played_to_a_chest)
{
    open_real_state("stub");
    run("set flag[0x1c9] = 1");
    run("set flag[0x332] = 1");
    run("scene teien");
    run("continue");
    run("move 43 31");
    int64_t before = value_of("held(forest_amulet)");
    run("solve held(forest_amulet) > %d --go", (int)before);
    ck_assert_int_eq(value_of("held(forest_amulet)"), before + 1);
}
