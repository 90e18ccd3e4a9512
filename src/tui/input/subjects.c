/* The keys that act on what is under a pane's cursor. Each runs a command, which the Output pane shows. */
#include "tui/input/input.h"

/* In a template, each % is the subject, ^ the game's verb that has the role, & its name for the struct of a
 * context, and $ a scene's main record. One that ends in a space is put on the prompt to be finished. A row
 * with no hint shows the verb. Of two rows for a key, the first that the game has is used. */
static const struct SubjectKey {
    About about;
    Key key;
    const char *hint, *template;
    VerbRole role;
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
    {ABOUT_CONTEXT, 't', NULL, "^ %", VERB_ENGAGE},
    {ABOUT_CONTEXT, 'w', "catch", "catch cross %"},
    {ABOUT_CONTEXT, 'x', "uses", "xref context %"},
    {ABOUT_CONTEXT, 'n', "name", "name &[%] "},
    {ABOUT_CONTEXT, ';', "comment", "comment &[%] "},
    {ABOUT_POINT, 'e', "enable", "enable %"},
    {ABOUT_POINT, ' ', "disable", "disable %"},
    {ABOUT_POINT, 'd', "delete", "delete %"},
    {ABOUT_SCENE, ENTER, "load", "^ %", VERB_LOAD_SCENE},
    {ABOUT_SCENE, CONTROL('v'), "view", "view %:$"},
    {ABOUT_SAVE, ENTER, "load", "load save %"},
    {ABOUT_TILE, ENTER, NULL, "^ %", VERB_PLACE},
    {ABOUT_MOMENT, ENTER, "go there", "seek %"},
    {ABOUT_OPTION, ENTER, "answer", "answer %"},
};

bool command_exists(const Screen *screen, const char *line)
{
    size_t length = strcspn(line, " ");
    const Game *vm = session_debugger(screen->session)->machine->game;
    array_each (command, &screen->session->commands)
        if (strncmp(command->name, line, length) == 0 && strchr(" ", command->name[length]) &&
            (!command->game || command->game == vm))
            return true;
    return false;
}

static const Verb *verb_of(const Screen *screen, const struct SubjectKey *row)
{
    return row->role == VERB_PLAIN ? NULL : game_verb(session_machine(screen->session)->game, row->role);
}

/* NULL if the key does nothing to such a subject. */
static const struct SubjectKey *find_key(const Screen *screen, About about, Key key)
{
    for (const struct SubjectKey *row = subject_keys; row < subject_keys + COUNT(subject_keys); row++)
        if (row->about == about && row->key == key &&
            (verb_of(screen, row) || command_exists(screen, row->template)))
            return row;
    return NULL;
}

static void add_command(const Screen *screen, const struct SubjectKey *row, const Subject *subject,
                        Text *command)
{
    const Machine *machine = session_machine(screen->session);
    const char *main_record = machine->program->type->main_record;
    for (const char *c = row->template; *c; c++) {
        switch (*c) {
        case '%': text_add(command, subject->text); break;
        case '^': text_add(command, verb_of(screen, row)->name); break;
        case '&': text_add(command, machine->type->structs->name); break;
        case '$': text_add(command, main_record ? main_record : ""); break;
        default: text_add_char(command, *c);
        }
    }
}

bool subject_under_cursor(Screen *screen, Pane *pane, Subject *subject)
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

bool act_on_subject(Screen *screen, Pane *pane, Key key)
{
    Subject subject;
    if (!subject_under_cursor(screen, pane, &subject)) return false;
    const struct SubjectKey *row = find_key(screen, subject.about, key);
    if (!row) return false;

    /* The pane may be showing another machine than the selected one. */
    for (size_t i = 0; i < screen->session->tabs.count; i++)
        if (screen->session->tabs.items[i]->debugger == screen_debugger_for(screen, pane->type))
            screen->session->selected = i;
    SCOPED Text command = {0};
    add_command(screen, row, &subject, &command);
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

void add_hint(Line *line, const char *label, const char *hint)
{
    if (line->width + (int)(strlen(label) + strlen(hint)) + 3 > COLS) return;
    line_printf(line, STYLE_STRONG, " %s", label);
    line_printf(line, STYLE_QUIET, " %s ", hint);
}

void add_subject_hints(Screen *screen, const Subject *subject, Line *line)
{
    line_printf(line, STYLE_NAME, " %s ", subject->text);
    for (const struct SubjectKey *row = subject_keys; row < subject_keys + COUNT(subject_keys); row++) {
        if (find_key(screen, subject->about, row->key) != row) continue;
        add_hint(line,
                 row->key == ENTER ? "Enter"
                 : row->key == ' ' ? "Space"
                                   : unctrl((chtype)row->key),
                 row->hint ? row->hint : verb_of(screen, row)->name);
    }
    if (subject->detail[0]) line_printf(line, STYLE_PLAIN, " %s ", subject->detail);
}
