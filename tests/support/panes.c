#include "support/panes.h"

#include <time.h>
#include <wchar.h>

enum { PATIENCE = 60 };

Terminal screen_start(int size, const char *arguments)
{
    Terminal terminal = terminal_start(size ? 120 : 80, size ? 40 : 24, arguments);
    terminal_expect(&terminal, "F1 help");
    return terminal;
}

void screen_quit(Terminal *terminal)
{
    terminal_type(terminal, "\003pane prompt\rquit\r");
    ck_assert_int_eq(terminal_finish(terminal), 0);
}

/* A mark on the prompt comes and goes after all that the keys have done. */
void screen_do(Terminal *terminal, const char *keys)
{
    terminal_type(terminal, format("%s%%", keys));
    terminal_expect(terminal, "(scenedbg) %");
    terminal_type(terminal, "\177");
    terminal_expect_gone(terminal, "(scenedbg) %");
}

static wchar_t character_at(const Terminal *terminal, int row, int column)
{
    VTermScreenCell cell = {0};
    vterm_screen_get_cell(vterm_obtain_screen(terminal->vterm), (VTermPos){row, column}, &cell);
    return cell.chars[0] ? (wchar_t)cell.chars[0] : L' ';
}

static bool heading_is_at(const Terminal *terminal, int row, int column, const char *title)
{
    if (character_at(terminal, row, column) != L'─' || !wcschr(L" [", character_at(terminal, row, ++column)))
        return false;
    while (*title && character_at(terminal, row, ++column) == *title)
        title++;
    return !*title && wcschr(L" ]", character_at(terminal, row, column + 1));
}

VTermRect pane_frame(const Terminal *terminal, const char *title)
{
    int rows = 0, columns = 0;
    vterm_get_size(terminal->vterm, &rows, &columns);
    for (int cell = 0; cell < rows * columns; cell++) {
        VTermRect frame = {cell / columns, cell / columns + 1, cell % columns, cell % columns};
        if (!heading_is_at(terminal, frame.start_row, frame.start_col, title)) continue;
        while (frame.end_col < columns &&
               !wcschr(L"┬┼┤┐", character_at(terminal, frame.start_row, frame.end_col)))
            frame.end_col++;
        while (frame.end_row < rows - 2 && character_at(terminal, frame.end_row, frame.start_col) != L'─')
            frame.end_row++;
        return frame;
    }
    return (VTermRect){0};
}

static const char *text_in(const Terminal *terminal, VTermRect frame)
{
    char text[16384] = "";
    vterm_screen_get_text(vterm_obtain_screen(terminal->vterm), text, sizeof text - 1, frame);
    return format("%s", text);
}

const char *pane_text(const Terminal *terminal, const char *title)
{
    return text_in(terminal, pane_frame(terminal, title));
}

const char *pane_row(const Terminal *terminal, const char *title, int row)
{
    VTermRect frame = pane_frame(terminal, title);
    frame.start_row += row;
    frame.end_row = MIN(frame.end_row, frame.start_row + 1);
    return text_in(terminal, frame);
}

void pane_expect(Terminal *terminal, const char *title, const char *text)
{
    for (time_t start = time(NULL); !strstr(pane_text(terminal, title), text); terminal_pump(terminal, 20))
        ck_assert_msg(time(NULL) - start < PATIENCE, "the %s pane should show `%s`:\n%s", title, text,
                      terminal_screen(terminal));
}
