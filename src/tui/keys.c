/* Keys and the mouse. Apart from moving a cursor, each runs a command, which the Output pane shows. */
#include "base/utf8.h"
#include "tui/panes/panes.h"
#include "tui/screen.h"

#include <signal.h>

enum { ENTER = '\r', WHEEL_ROWS = 3 };

/* A null command stands for toggling a breakpoint at the current instruction. */
static const struct {
    Key key;
    const char *label, *hint, *command;
} global_keys[] = {
    {SPECIAL(KEY_F(1)), "F1", "help", "help"},
    {SPECIAL(KEY_F(2)), "F2", NULL, "zoom"},
    {SPECIAL(KEY_F(3)), "F3", NULL, "machine --next"},
    {SPECIAL(KEY_F(5)), "F5", "continue", "continue"},
    {SPECIAL(KEY_F(6)), "F6", "play", "play"},
    {SPECIAL(KEY_F(7)), "F7", "back", "reverse-step"},
    {SPECIAL(KEY_F(8)), "F8", "step", "step"},
    {SPECIAL(KEY_F(9)), "F9", "break", NULL},
    {SPECIAL(KEY_F(10)), "F10", "next", "next"},
    {CONTROL('o'), "^O", "panes", "pane next"},
    {SPECIAL(KEY_BTAB), "Shift-Tab", NULL, "pane previous"},
};

/* In a template, each % is the subject and $ a scene's main record. One that ends in a space is put on the
 * prompt to be finished. */
static const struct SubjectKey {
    About about;
    Key key;
    const char *hint, *template;
} subject_keys[] = {
    {ABOUT_LOCATION, ENTER, "view", "view %"},
    {ABOUT_LOCATION, 'b', "break", "break %"},
    {ABOUT_LOCATION, 'u', "until", "until %"},
    {ABOUT_LOCATION, 'r', "reach", "reach %"},
    {ABOUT_LOCATION, 'x', "uses", "xref at %"},
    {ABOUT_LOCATION, 'e', "edit", "edit % "},
    {ABOUT_LOCATION, 'n', "name", "name % "},
    {ABOUT_LOCATION, ';', "comment", "comment % "},
    {ABOUT_FLAG, ' ', "toggle", "set % = !%"},
    {ABOUT_FLAG, 'w', "watch", "watch %"},
    {ABOUT_FLAG, 'y', "why", "why %"},
    {ABOUT_FLAG, 'x', "uses", "xref %"},
    {ABOUT_FLAG, 'n', "name", "name % "},
    {ABOUT_FLAG, ';', "comment", "comment % "},
    {ABOUT_VALUE, ENTER, "set", "set % = "},
    {ABOUT_VALUE, 'w', "watch", "watch %"},
    {ABOUT_VALUE, 'y', "why", "why %"},
    {ABOUT_VALUE, 'x', "uses", "xref %"},
    {ABOUT_VALUE, 'n', "name", "name % "},
    {ABOUT_VALUE, ';', "comment", "comment % "},
    {ABOUT_CONTEXT, ENTER, "select", "context %"},
    {ABOUT_CONTEXT, 't', "talk", "talk %"},
    {ABOUT_CONTEXT, 'w', "catch", "catch cross %"},
    {ABOUT_CONTEXT, 'x', "uses", "xref context %"},
    {ABOUT_CONTEXT, 'n', "name", "name ctx[%] "},
    {ABOUT_CONTEXT, ';', "comment", "comment ctx[%] "},
    {ABOUT_POINT, 'e', "enable", "enable %"},
    {ABOUT_POINT, ' ', "disable", "disable %"},
    {ABOUT_POINT, 'd', "delete", "delete %"},
    {ABOUT_SCENE, ENTER, "load", "scene %"},
    {ABOUT_SCENE, CONTROL('v'), "view", "view %:$"},
    {ABOUT_SAVE, ENTER, "load", "load save %"},
    {ABOUT_TILE, ENTER, "move here", "move %"},
    {ABOUT_MOMENT, ENTER, "go there", "seek %"},
    {ABOUT_OPTION, ENTER, "answer", "answer %"},
};

static bool command_exists(const Screen *screen, const char *line)
{
    size_t length = strcspn(line, " ");
    const Game *vm = session_debugger(screen->session)->machine->game;
    array_each (command, &screen->session->commands)
        if (strncmp(command->name, line, length) == 0 && strchr(" ", command->name[length]) &&
            (!command->game || command->game == vm))
            return true;
    return false;
}

static bool subject_under_cursor(Screen *screen, Pane *pane, Subject *subject)
{
    SCOPED_BY(view_free) View view = screen_view(screen, pane);
    pane_prepare(pane, &view);
    return pane_subject(pane, &view, subject);
}

/* `break` or `watch` on what already has one takes it away. */
static void run_or_undo(Screen *screen, const char *command)
{
    const Debugger *debugger = session_debugger(screen->session);
    char undo[32] = "";
    array_each (point, &debugger->points.all) {
        SCOPED Text text = {0};
        text_add(&text, point->event == EVENT_ARRIVE ? "break " : "watch ");
        point_add_subject(debugger->machine, point, &text);
        if (starts_with(text.items, command) && strchr(" ", text.items[strlen(command)]))
            FORMAT(undo, "delete %d", point->id);
    }
    screen_execute(screen, undo[0] ? undo : command);
}

static bool act_on_subject(Screen *screen, Pane *pane, Key key)
{
    Subject subject;
    if (!subject_under_cursor(screen, pane, &subject)) return false;
    const struct SubjectKey *row = subject_keys;
    while (row < subject_keys + COUNT(subject_keys) && (row->about != subject.about || row->key != key))
        row++;
    if (row == subject_keys + COUNT(subject_keys) || !command_exists(screen, row->template)) return false;

    /* The pane may be showing another machine than the selected one. */
    for (size_t i = 0; i < screen->session->tabs.count; i++)
        if (screen->session->tabs.items[i]->debugger == screen_debugger_for(screen, pane->type))
            screen->session->selected = i;
    SCOPED Text command = {0};
    const char *main_record = session_machine(screen->session)->program->type->main_record;
    for (const char *c = row->template; *c; c++)
        text_add(&command, *c == '%'     ? subject.text
                           : *c != '$'   ? (char[]){*c, '\0'}
                           : main_record ? main_record
                                         : "");
    if (row->template[strlen(row->template) - 1] == ' ') {
        bool browsing = pane->browsing; /* what is being named stays in view */
        screen_focus(screen, NULL);
        pane->browsing = browsing;
        screen->lender = pane;
        prompt_replace(screen->prompt, command.items);
    } else {
        run_or_undo(screen, text_string(&command));
    }
    return true;
}

bool screen_activate(Screen *screen, Pane *pane)
{
    return act_on_subject(screen, pane, ENTER);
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
    int rows = code == KEY_UP     ? -1
               : code == KEY_DOWN ? 1
               : code == KEY_HOME ? -pane->row_count
               : code == KEY_END  ? pane->row_count
                                  : 0;
    int pages = code == KEY_PPAGE ? -1 : code == KEY_NPAGE,
        sideways = code == KEY_LEFT ? -1 : code == KEY_RIGHT;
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
    if ((screen->searching && take_search_key(screen, key)) || take_motion_key(screen, pane, key))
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
    } else if (!act_on_subject(screen, pane, key)) {
        screen_focus(screen, NULL); /* any other key is the start of a command */
        return key == ENTER || key == ':';
    }
    return true;
}

static void take_mouse(Screen *screen)
{
    MEVENT event;
    if (getmouse(&event) != OK) return;
    if (event.y >= LINES - 2 && event.bstate & BUTTON1_PRESSED) screen_focus(screen, NULL);
    screen_lay_out(screen);
    array_each (pane, &screen->panes) {
        Rectangle area = pane->area;
        if (!area.height || event.y < area.y - 1 || event.y >= area.y + area.height || event.x < area.x ||
            event.x >= area.x + area.width)
            continue;
        SCOPED_BY(view_free) View view = screen_view(screen, pane);
        pane_prepare(pane, &view);
        if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
            pane_scroll(pane, event.bstate & BUTTON4_PRESSED ? -WHEEL_ROWS : WHEEL_ROWS);
        bool clicked = event.bstate & BUTTON1_PRESSED,
             again = clicked && pane_point(pane, &view, event.y, event.x);
        if (clicked) screen_focus(screen, pane);
        if (clicked && pane->type == &bytecode_pane && event.x < 2 && event.y >= area.y)
            act_on_subject(screen, pane, 'b');
        else if (again && !act_on_subject(screen, pane, ENTER))
            act_on_subject(screen, pane, ' ');
        return;
    }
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

static void add_hint(Line *line, const char *label, const char *hint)
{
    if (line->width + (int)(strlen(label) + strlen(hint)) + 3 > COLS) return;
    line_printf(line, STYLE_STRONG, " %s", label);
    line_printf(line, STYLE_QUIET, " %s ", hint);
}

static void add_subject_hints(Screen *screen, const Subject *subject, Line *line)
{
    line_printf(line, STYLE_NAME, " %s ", subject->text);
    for (const struct SubjectKey *row = subject_keys; row < subject_keys + COUNT(subject_keys); row++) {
        if (row->about != subject->about || !command_exists(screen, row->template)) continue;
        add_hint(line,
                 row->key == ENTER ? "Enter"
                 : row->key == ' ' ? "Space"
                                   : unctrl((chtype)row->key),
                 row->hint);
    }
    if (subject->detail[0]) line_printf(line, STYLE_PLAIN, " %s ", subject->detail);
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
    } else if (screen->focus && screen_debugger_for(screen, screen->focus->type)) {
        if (subject_under_cursor(screen, screen->focus, &subject)) add_subject_hints(screen, &subject, line);
        add_hint(line, "/", "search");
        add_hint(line, "Esc", "prompt");
        add_hint(line, "^O", "next pane");
        add_hint(line, "F2", "zoom");
    } else {
        if (screen->reply_shown && output->top + output->area.height < output->row_count)
            add_hint(line, "PgDn", "more");
        if (prompt_is_empty(screen->prompt) && is_cut_off(screen, output)) add_hint(line, "Right", "more");
        if (screen->reply_shown) add_hint(line, "Esc", "back to the panes");
        for (size_t i = 0; i < COUNT(global_keys); i++)
            if (global_keys[i].hint &&
                (!global_keys[i].command || command_exists(screen, global_keys[i].command)))
                add_hint(line, global_keys[i].label, global_keys[i].hint);
        add_hint(line, "Tab", "complete");
        add_hint(line, "F2", "zoom");
        if (screen->session->tabs.count > 1) add_hint(line, "F3", "other machine");
    }
}
