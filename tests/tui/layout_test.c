/* How the panes share the screen, and the user's own layouts. */
#include "support/panes.h"

#include "base/file.h"

static int rows_of(const Terminal *terminal, const char *title)
{
    VTermRect frame = pane_frame(terminal, title);
    return MAX(frame.end_row - frame.start_row - 1, 0);
}

static int right_edge(const Terminal *terminal, const char *title)
{
    return pane_frame(terminal, title).end_col;
}

TEST_AT_BOTH_SIZES(panes_take_the_rows_that_they_need)
{
    Terminal terminal = screen_start(index, "-e continue");
    ck_assert_int_eq(rows_of(&terminal, "Contexts"), 5);
    for (int row = 1; row <= rows_of(&terminal, "Flags"); row++)
        ck_assert(strlen(pane_row(&terminal, "Flags", row)) > strspn(pane_row(&terminal, "Flags", row), " "));
    ck_assert_int_ge(rows_of(&terminal, "Bytecode"), index ? 16 : 10);
    screen_quit(&terminal);
}

TEST(narrow_flags_keep_their_names_and_leave_out_empty_banks)
{
    Terminal terminal = screen_start(0, "-e 'watch king_crowned' -e 'break coronation' -e continue");
    const char *flags = pane_text(&terminal, "Flags");
    assert_contains(flags, "■engaged");
    assert_contains(flags, "hall_entered");
    assert_contains(flags, "◇0x142 king_crowned");
    assert_lacks(flags, "lflag");
    screen_quit(&terminal);
}

/* The Dialogue pane arrives, and Flags gains a row or two. Nothing goes back and forth. */
TEST_AT_BOTH_SIZES(panes_do_not_jump_about_while_stepping)
{
    static const char *const titles[] = {"Bytecode", "Contexts", "Context", "Flags", "Output"};
    Terminal terminal = screen_start(index, "-e 'set choices auto'");
    SCOPED_BY(strings_free) StringList seen = {0};
    for (int step = 0; step < 34; step++) {
        Text frames = {0};
        for (size_t i = 0; i < COUNT(titles); i++)
            text_printf(&frames, "%d+%d ", pane_frame(&terminal, titles[i]).start_row,
                        rows_of(&terminal, titles[i]));
        strings_add_once(&seen, copy_string(frames.items));
        ck_assert_str_eq(*array_last(&seen), frames.items);
        array_free(&frames);
        screen_do(&terminal, KEY_F8);
    }
    ck_assert_uint_le(seen.count, 4);
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(layout_switches_between_arrangements)
{
    Terminal terminal = screen_start(index, "-e continue");
    screen_do(&terminal, KEY_F4);
    ck_assert_int_ge(rows_of(&terminal, "Stage"), 15);
    screen_do(&terminal, "layout flags\r");
    ck_assert_int_eq(right_edge(&terminal, "Flags"), index ? 120 : 80);
    ck_assert_int_gt(rows_of(&terminal, "Breakpoints"), 0);
    screen_do(&terminal, "layout nosuch\r");
    assert_contains(pane_text(&terminal, "Output"), "there are step, stage, flags");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(keys_and_the_mouse_move_dividers_and_a_layout_keeps_them)
{
    Terminal terminal = screen_start(index, "");
    int edge = right_edge(&terminal, "Bytecode"), rows = rows_of(&terminal, "Bytecode");
    screen_do(&terminal, "pane bytecode\r>>>-:");
    ck_assert_int_eq(right_edge(&terminal, "Bytecode"), edge + 6);
    ck_assert_int_eq(rows_of(&terminal, "Bytecode"), rows - 1);
    terminal_drag(&terminal, edge + 6, 3, edge - 4, 5);
    terminal_drag(&terminal, 20, rows + 1, 22, rows - 2);
    screen_do(&terminal, "layout save mine\r");
    ck_assert_int_eq(right_edge(&terminal, "Bytecode"), edge - 4);
    ck_assert_int_eq(rows_of(&terminal, "Bytecode"), rows - 4);
    screen_quit(&terminal);

    terminal = screen_start(index, "-e 'layout mine'");
    ck_assert_int_eq(right_edge(&terminal, "Bytecode"), edge - 4);
    ck_assert_int_eq(rows_of(&terminal, "Bytecode"), rows - 4);
    screen_do(&terminal, "layout step\r");
    ck_assert_int_eq(right_edge(&terminal, "Bytecode"), edge);
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(a_guest_has_a_band_until_the_keys_move_on)
{
    Terminal terminal = screen_start(index, "");
    terminal_type(&terminal, "pane memory\r");
    pane_expect(&terminal, "Memory", "00 00");
    ck_assert_int_gt(rows_of(&terminal, "Bytecode"), 0);
    terminal_type(&terminal, "\017");
    terminal_expect_gone(&terminal, "Memory");
    screen_quit(&terminal);
}

static const struct {
    const char *command, *message;
} mistakes[] = {
    {"layout save x bytecode | flgas", "did you mean `flags`?"},
    {"layout save x flags / flags", "is there twice"},
    {"layout save x (flags", "expected `)`"},
    {"layout save x flags:0", "a share must be from 1"},
    {"layout save x ((((((((((((((((((flags", "brackets may go 16 deep"},
    {"layout save ../x", "cannot be a name"},
    {"layout save step", "already means something"},
    {"layout broken", "broken.layout"},
};

TEST_EACH(a_bad_layout_is_refused_and_changes_nothing, COUNT(mistakes))
{
    path_make_folders(".config/scenedbg/layouts/broken.layout");
    write_text(".config/scenedbg/layouts/broken.layout", "bytecode |\n");
    Terminal terminal = screen_start(1, "");
    screen_do(&terminal, format("%s\r", mistakes[index].command));
    assert_contains(pane_text(&terminal, "Output"), mistakes[index].message);
    ck_assert(rows_of(&terminal, "Stage") > 0 && !path_exists(".config/scenedbg/layouts/x.layout"));
    screen_quit(&terminal);
}

TEST(a_layout_file_may_be_as_an_editor_saves_it)
{
    path_make_folders(".config/scenedbg/layouts/own.layout");
    write_text(".config/scenedbg/layouts/own.layout",
               "\xEF\xBB\xBF# mine\r\nBytecode:1 |\t; left\r\n  memory:3 \r\n\r\n");
    Terminal terminal = screen_start(0, "-e 'layout own'");
    ck_assert_int_eq(right_edge(&terminal, "Bytecode"), 20);
    ck_assert_int_gt(rows_of(&terminal, "Memory"), 10);
    screen_quit(&terminal);
}

TEST(memory_marks_its_address_and_pushes_no_pane_off)
{
    Terminal terminal = screen_start(1, "");
    screen_do(&terminal, "catch cross king\r" KEY_F5);
    screen_do(&terminal, "memory 0x80085758\r");
    assert_contains(pane_text(&terminal, "Memory"), "00▶01");
    assert_contains(pane_text(&terminal, "Flags"), "busy");
    screen_quit(&terminal);
}
