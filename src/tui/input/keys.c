/* Keys, and the hints for them. Apart from moving a cursor, each runs a command, which the Output pane shows.
 */
#include "base/utf8.h"
#include "game/dialogue.h"
#include "tui/input/input.h"
#include "tui/panes/panes.h"

#include <signal.h>

/* A null command stands for toggling a breakpoint at the current instruction. */
static const struct {
    Key key;
    const char *label, *hint, *command;
} global_keys[] = {
    {SPECIAL(KEY_F(1)), "F1", "help", "help"},
    {SPECIAL(KEY_F(2)), "F2", NULL, "zoom"},
    {SPECIAL(KEY_F(3)), "F3", NULL, "machine --next"},
    {SPECIAL(KEY_F(4)), "F4", NULL, "layout next"},
    {SPECIAL(KEY_F(5)), "F5", "continue", "continue"},
    {SPECIAL(KEY_F(6)), "F6", "play", "play"},
    {SPECIAL(KEY_F(7)), "F7", "back", "reverse-step"},
    {SPECIAL(KEY_F(8)), "F8", "step", "step"},
    {SPECIAL(KEY_F(9)), "F9", "break", NULL},
    {SPECIAL(KEY_F(10)), "F10", "next", "next"},
    {CONTROL('o'), "^O", "panes", "pane next"},
    {SPECIAL(KEY_BTAB), "Shift-Tab", NULL, "pane previous"},
};

/* While a pane has the keys. */
static const struct {
    Key key;
    const char *command;
} divider_keys[] = {
    {'>', "resize wider"}, {'<', "resize narrower"}, {'+', "resize taller"}, {'-', "resize shorter"}};

static bool take_divider_key(Screen *screen, Key key)
{
    for (size_t i = 0; i < COUNT(divider_keys); i++) {
        if (divider_keys[i].key != key) continue;
        screen_execute(screen, divider_keys[i].command);
        return true;
    }
    return false;
}

static bool offers_options(const Screen *screen)
{
    SCOPED_BY(text_box_free) TextBox box = machine_text_box(session_machine(screen->session));
    return box.options.count;
}

/* The pane keeps the keys. */
static bool take_answer_key(Screen *screen, Key key)
{
    if (key < '1' || key > '9' || !offers_options(screen)) return false;
    screen_execute(screen, (char[]){(char)key, '\0'});
    return true;
}

static void toggle_breakpoint(Screen *screen)
{
    Pane *bytecode = screen_pane(screen, &bytecode_pane);
    if (!act_on_subject(screen, bytecode, 'b')) screen_execute(screen, "break");
}

static bool take_search_key(Screen *screen, Key key)
{
    Text *filter = &screen->focus->filter;
    if (key == SPECIAL(KEY_BACKSPACE) || key == CONTROL('h') || key == 0x7F) {
        size_t length = filter->count;
        while (length && (filter->items[--length] & 0xC0) == 0x80)
            continue;
        text_truncate(filter, length);
    } else if (key >= ' ' && key < SPECIAL_KEY) {
        utf8_add(filter, (uint32_t)key);
    } else {
        screen->searching = key != ESCAPE && key != ENTER;
        if (key == ESCAPE) text_truncate(filter, 0);
        return key == ESCAPE || (key == ENTER && screen->focus->type != &scenes_pane);
    }
    screen->focus->browsing = false;
    return true;
}

static bool take_motion_key(Screen *screen, Pane *pane, Key key)
{
    int page = MAX(pane->area.height - 1, 1), code = key - SPECIAL_KEY;
    int rows = code == KEY_UP || code == KEY_SR     ? -1
               : code == KEY_DOWN || code == KEY_SF ? 1
               : code == KEY_HOME                   ? -pane->row_count
               : code == KEY_END                    ? pane->row_count
                                                    : 0;
    int pages = code == KEY_PPAGE ? -1 : code == KEY_NPAGE,
        sideways = code == KEY_LEFT || code == KEY_SLEFT ? -1 : code == KEY_RIGHT || code == KEY_SRIGHT;
    if (!rows && !pages && !sideways) return false;
    SCOPED_BY(view_free) View view = screen_view(screen, pane);
    pane_prepare(pane, &view);
    if (pages) pane_scroll(pane, pages * page);
    if (rows) pane_move(pane, rows);
    if (sideways) pane_move_sideways(pane, &view, sideways);
    return true;
}

static bool take_pane_key(Screen *screen, Key key)
{
    Pane *pane = screen->focus;
    if ((screen->searching && take_search_key(screen, key)) || take_player_key(screen, key) ||
        take_motion_key(screen, pane, key))
        return true;

    /* In the list that a disc opens on, what is typed is both a search and, perhaps, a command. */
    bool typing = pane->type == &scenes_pane && screen_picks_scene(screen);
    if (typing && (!prompt_is_empty(screen->prompt) || (key != '/' && key != ENTER && key != CONTROL('v'))))
        return false;
    if (key == '/') {
        screen->searching = true;
    } else if (key == ESCAPE && pane->filter.count) {
        text_truncate(&pane->filter, 0);
    } else if (key == '\t') {
        screen_focus_next(screen, 1);
    } else if (!take_divider_key(screen, key) && !take_answer_key(screen, key) &&
               !act_on_subject(screen, pane, key)) {
        screen_focus(screen, NULL); /* any other key is the start of a command */
        return key == ENTER || key == ':';
    }
    return true;
}

static bool take_global_key(Screen *screen, Key key)
{
    for (size_t i = 0; i < COUNT(global_keys); i++) {
        if (global_keys[i].key != key) continue;
        if (global_keys[i].command)
            screen_execute(screen, global_keys[i].command);
        else
            toggle_breakpoint(screen);
        return true;
    }
    if (key == SPECIAL(KEY_MOUSE)) take_mouse(screen);
    if (key == CONTROL('l')) clearok(curscr, true);
    if (key == CONTROL('z')) {
        terminal_leave();
        kill(0, SIGTSTP);
        terminal_return();
    }
    return key == SPECIAL(KEY_MOUSE) || key == SPECIAL(KEY_RESIZE) || key == CONTROL('l') ||
           key == CONTROL('z');
}

bool screen_take_key(Screen *screen, Key key)
{
    if (screen->focus && !screen_debugger_for(screen, screen->focus->type)) screen_focus(screen, NULL);
    if (take_global_key(screen, key)) return true;
    if (screen->focus) {
        bool had_filter = screen->focus->filter.count || screen->searching;
        if (take_pane_key(screen, key)) return true;
        if (key != ESCAPE || had_filter) return false;
    }
    bool sideways =
        (key == SPECIAL(KEY_LEFT) || key == SPECIAL(KEY_RIGHT)) && prompt_is_empty(screen->prompt);
    if (key == SPECIAL(KEY_PPAGE) || key == SPECIAL(KEY_NPAGE) || sideways)
        return take_motion_key(screen, screen_pane(screen, &output_pane), key);
    if (key != ESCAPE) return false;

    /* Otherwise Escape may be vi's, or the start of a Meta key. */
    Pane *output = screen_pane(screen, &output_pane);
    bool dismisses = screen->reply_shown || screen->zoomed || prompt_is_empty(screen->prompt);
    if (!screen->reply_shown) screen->zoomed = NULL;
    screen->reply_shown = output->browsing = false;
    return dismisses;
}

static bool is_cut_off(Screen *screen, Pane *pane)
{
    SCOPED_BY(view_free) View view = screen_view(screen, pane);
    return pane_overhang(pane, &view) > 0;
}

void screen_add_hints(Screen *screen, Line *line)
{
    Subject subject;
    Pane *output = screen_pane(screen, &output_pane);
    if (screen->busy) {
        add_hint(line, "^C", "interrupt");
        if (same(text_string(&screen->status), "playing")) add_hint(line, "Enter", "next page");
    } else if (screen->focus && screen_debugger_for(screen, screen->focus->type)) {
        if (offers_options(screen)) add_hint(line, "1-9", "answer");
        if (steers_player(screen) && !screen->focus->browsing)
            add_player_hints(screen, line);
        else if (subject_under_cursor(screen, screen->focus, &subject))
            add_subject_hints(screen, &subject, line);
        add_hint(line, "/", "search");
        add_hint(line, "Esc", "prompt");
        add_hint(line, "^O", "next pane");
        add_hint(line, "F2", "zoom");
        add_hint(line, "<>+-", "resize");
    } else {
        if (screen->reply_shown && output->top + output->area.height < output->row_count)
            add_hint(line, "PgDn", "more");
        if (prompt_is_empty(screen->prompt) && is_cut_off(screen, output)) add_hint(line, "Right", "more");
        if (screen->reply_shown) add_hint(line, "Esc", "back to the panes");
        for (size_t i = 0; i < COUNT(global_keys); i++)
            if (global_keys[i].hint &&
                (!global_keys[i].command || command_exists(screen, global_keys[i].command)))
                add_hint(line, global_keys[i].label, global_keys[i].hint);
        add_hint(line, "F2", "zoom");
        if (screen->session->tabs.count > 1) add_hint(line, "F3", "other machine");
        add_hint(line, "F4", "layout");
        add_hint(line, "Tab", "complete");
    }
}
