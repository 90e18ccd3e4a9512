/* After a stop, every pane is about that stop. */
#include "support/panes.h"

TEST_AT_BOTH_SIZES(a_cross_catch_shows_its_own_target_and_not_the_next)
{
    Terminal terminal = screen_start(index, "");
    screen_do(&terminal, "catch cross king\r" KEY_F5);
    assert_contains(pane_text(&terminal, "Bytecode"), "!+0x0a");
    const char *contexts = pane_text(&terminal, "Contexts");
    assert_contains(contexts, "▶┌─ 0x03 coronation");
    assert_contains(contexts, "└→ 0x02 king");
    assert_contains(contexts, "walk_to 17, 23");
    assert_lacks(contexts, "→ 0x01 guard");
    assert_contains(pane_row(&terminal, "Context", 0),
                    index ? "coronation → 0x02 king" : "coronation → king");
    assert_contains(pane_row(&terminal, "Context", 1), index ? "0x00020400 +busy" : "0x00000100 0x00020400");
    assert_contains(pane_row(&terminal, "Context", 2), "+94 motion");
    assert_contains(pane_row(&terminal, "Flags", 0), "of king");
    assert_contains(pane_text(&terminal, "Flags"), "busy");

    /* The king has walked since, but that is not what the next catch is about. */
    screen_do(&terminal, KEY_F5 KEY_F5);
    assert_contains(pane_text(&terminal, "Contexts"), "turn 4, 16");
    assert_contains(pane_row(&terminal, "Context", 2), "+94 motion");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(a_watch_shows_the_writer_and_the_flag)
{
    Terminal terminal = screen_start(index, "");
    screen_do(&terminal, "set flag[0x200..0x300] = 1\rwatch flag[0x143]\r" KEY_F5 "1\rtalk guard\r" KEY_F5);
    assert_contains(pane_row(&terminal, "Bytecode", 0), "P1[1] guard");
    assert_contains(pane_text(&terminal, "Bytecode"), "!+0x60");
    assert_contains(pane_text(&terminal, "Contexts"), "▶   0x01 guard");
    assert_contains(pane_text(&terminal, "Flags"),
                    index ? "■■■◆ ···· ···· ····  guard_rewarded" : "◆0x143 guard_rewarded");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(a_watched_field_comes_first_beside_its_writer)
{
    Terminal terminal = screen_start(index, "-e 'break coronation' -e continue");
    screen_do(&terminal, "watch ctx[king].z\r" KEY_F5);
    assert_contains(pane_row(&terminal, "Context", 0), "king");
    assert_contains(pane_row(&terminal, "Context", 1), "4032→4016");
    assert_contains(pane_text(&terminal, "Bytecode"), "!+0x0a");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(stuck_shows_the_script_at_fault_and_its_flag)
{
    write_text(
        "stuck.s",
        ".name flag 0x321 never_set\n.record P1\nnop.25\nscript.spawn vigil\nyield\ntop: yield\njump top\n"
        ".record P2 vigil\nwait 2\nflag.wait_set never_set\nyield\n");
    Terminal terminal = screen_start(index, "stuck.s -e continue");
    assert_contains(pane_row(&terminal, "Bytecode", 0), "P2[0] vigil");
    assert_contains(pane_row(&terminal, "Context", 0), "vigil");
    assert_contains(pane_text(&terminal, "Contexts"), "▶   0x01 vigil");
    assert_contains(pane_text(&terminal, "Flags"), "never_set");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(after_a_talk_the_panes_show_who_talked)
{
    Terminal terminal = screen_start(index, "-e continue -e 1");
    assert_contains(pane_row(&terminal, "Bytecode", 0), "coronation");
    screen_do(&terminal, "talk king\r" KEY_F5);
    assert_contains(pane_row(&terminal, "Bytecode", 0), "P1[2] king");
    assert_contains(pane_row(&terminal, "Context", 0), "king");
    screen_do(&terminal, "context guard\r");
    assert_contains(pane_row(&terminal, "Bytecode", 0), "P1[1] guard");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(the_fields_of_a_new_context_have_not_changed)
{
    Terminal terminal = screen_start(index, "-e 'break coronation'");
    screen_do(&terminal, KEY_F5);
    assert_contains(pane_row(&terminal, "Context", 0), "coronation");
    assert_contains(pane_row(&terminal, "Context", 1), "0x00000100 engaged");
    assert_contains(pane_row(&terminal, "Context", 2), "+50 id");
    assert_lacks(pane_text(&terminal, "Context"), "→");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(a_step_shows_who_drives_and_who_waits)
{
    Terminal terminal = screen_start(index, "-e 'until coronation' -e 'step 2'");
    assert_contains(pane_text(&terminal, "Contexts"), "├→ 0x01 guard");
    assert_contains(pane_text(&terminal, "Contexts"), "next: turn.to");
    screen_do(&terminal, "tick 30\r");
    assert_contains(pane_text(&terminal, "Contexts"), "waits for king");
    assert_contains(pane_text(&terminal, "Contexts"), "└↔ 0x02 king");
    screen_do(&terminal, "until P2[0]+0x1c\rtick 10\rreverse-step\r");
    assert_contains(pane_text(&terminal, "Contexts"), "turn 4, 16");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(an_instruction_that_is_over_at_once_is_still_drawn)
{
    write_text(
        "poke.s",
        ".record P1\nnop.25\nscript.spawn poke\nyield\ntop: yield\njump top\n.record P1 cat x=5 z=5\nyield\n"
        ".record P2 poke\n@cat clip.play 3\nwait 100\nyield\n");
    Terminal terminal = screen_start(index, "poke.s -e 'until poke' -e 'tick 2'");
    assert_contains(pane_text(&terminal, "Contexts"), "did clip.play 3");
    screen_do(&terminal, "tick 30\r");
    assert_lacks(pane_text(&terminal, "Contexts"), "clip.play");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(play_draws_the_links_as_they_come)
{
    Terminal terminal = screen_start(index, "");
    terminal_type(&terminal, KEY_F6);
    pane_expect(&terminal, "Contexts", "↔ 0x02 king");
    pane_expect(&terminal, "Bytecode", "coronation");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(effects_have_names_and_come_after_the_scripts)
{
    write_text(
        "fx.s",
        ".record P1\nnop.25\neffect.spawn 0\neffect.spawn 0\neffect.spawn 0\neffect.spawn 0\neffect.spawn 0\n"
        "effect.spawn 0\neffect.spawn 0\neffect.spawn 0\ntop: yield\njump top\n"
        ".record P1 label=\"ＣＡＴ\"\nyield\n.record FX[1]\nfx.wait 800\nfx.halt\n");
    Terminal terminal = screen_start(index, "fx.s -e 'tick 4'");
    const char *contexts = pane_text(&terminal, "Contexts");
    assert_contains(contexts, "3, and 8 in the background");
    ck_assert(strstr(contexts, "0x01 cat") && strstr(contexts, "player") < strstr(contexts, "effect 1"));
    screen_do(&terminal, "pane timeline\r:");
    assert_contains(pane_row(&terminal, "Timeline", 2), "system");
    assert_contains(pane_row(&terminal, "Timeline", 3), "effect 1");
    assert_lacks(pane_row(&terminal, "Timeline", 4), "effect");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(a_gloss_goes_beside_its_instruction_or_under_it)
{
    write_text("shot.s",
               ".record P1\ntext \"Hi.\"\nnop.25\ncamera.shot 0x03, 0x01, 0, [4000, 2000, 5120]\nyield\n");
    Terminal terminal = screen_start(index, "shot.s");
    assert_contains(pane_row(&terminal, "Bytecode", 2), "nop.25  ; clears the box");
    assert_contains(pane_row(&terminal, "Bytecode", 4), "; cuts; sets pitch yaw");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(a_script_with_no_name_goes_by_its_title)
{
    write_text("title.s",
               ".record P1\nnop.25\nscript.spawn 1\nyield\ntop: yield\njump top\n"
               ".record P2 label=\"戴冠式戴冠式戴冠式\"\ntext \"Hail.\"\nnop.25\nwait 99\nyield\n");
    Terminal terminal = screen_start(index, "title.s -e 'tick 10'");
    assert_contains(pane_text(&terminal, "Contexts"), "0x01 戴冠式戴冠式戴 ");
    assert_contains(pane_text(&terminal, "Dialogue"), "┌─ 戴冠式");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(in_a_new_scene_the_old_scenes_id_selects_nobody)
{
    Terminal terminal =
        screen_start(index, format("'%s' harbor -e 'set flag[0x140] = 1' -e 'set flag[0x2a4] = 1' "
                                   "-e tick -e 'spawn P2[0]' -e 'step 2'",
                                   data_path("legaia/disc/disc.cue")));
    screen_do(&terminal, KEY_F5);
    terminal_expect(&terminal, "mill01");
    assert_contains(pane_row(&terminal, "Bytecode", 0), "P1[0] system");
    screen_quit(&terminal);
}
