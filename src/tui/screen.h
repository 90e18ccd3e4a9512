/* The state of the curses front end, shared by its loop, its keys and its drawing. */
#pragma once

#include "tui/prompt.h"
#include "tui/view/pane.h"

#define PROMPT_TEXT "(scenedbg) "

/* What the last command changed is measured against this. */
typedef struct {
    Snapshot *state;
    uint64_t machine; /* its serial */
} Baseline;

typedef struct {
    Session *session;
    Prompt *prompt;
    ARRAY(Pane) panes;
    Pane *focus;    /* NULL while the prompt has the keys */
    Pane *zoomed;   /* NULL unless one fills the screen */
    Pane *guest;    /* one that the layout has no place for, shown in its spare slot */
    Pane *lender;   /* one whose key has begun the line being typed; it gets the keys back */
    bool searching; /* keys go to the focused pane's filter */

    Transcript output;
    size_t reply_start; /* the first line of the last command's output */
    bool reply_shown;   /* the Output pane has grown to hold it */
    Text status;        /* what is being done, or why the last run stopped */
    char *repeat;       /* what an empty line runs */
    Baseline baseline;
    ARRAY(Key) typeahead;
    int64_t drawn_at;
    const char *question; /* stands in for the prompt while an answer is awaited */
    bool busy, cancelled; /* a command is running; the user has asked it to stop */
    bool hurried;         /* it is a run at full speed */
    bool quitting;
} Screen;

/* screen.c */

Pane *screen_pane(Screen *screen, const PaneType *type);

/* The machine that a pane shows; NULL if none suits it. */
Debugger *screen_debugger_for(const Screen *screen, const PaneType *type);
View screen_view(Screen *screen, const Pane *pane);
void view_free(View *view);

/* The list that fills the screen until the user picks: a card's saves, or a disc's scenes. Or NULL. */
const PaneType *screen_offer(const Screen *screen);
bool screen_picks_scene(const Screen *screen);
void screen_focus(Screen *screen, Pane *pane);
void screen_focus_next(Screen *screen, int direction);

/* Appends lines to the Output pane. */
void screen_say(Screen *screen, Style style, const char *text);

/* Grows the Output pane if the last reply needs it, and shows that from its start or its end. */
void screen_reveal_output(Screen *screen, bool from_start);

/* layout.c */

/* Gives every pane its area. */
void screen_lay_out(Screen *screen);

/* draw.c */

void screen_draw(Screen *screen);

/* keys.c */

/* Acts on a key that is not for the line being typed. False if it is. */
bool screen_take_key(Screen *screen, Key key);
void screen_add_hints(Screen *screen, Line *line);

/* Does what Enter does to the subject under a pane's cursor. False if that is nothing. */
bool screen_activate(Screen *screen, Pane *pane);

/* execute.c */

/* Runs a command to its end, with the screen alive meanwhile. False if it failed. */
bool screen_execute(Screen *screen, const char *line);

/* The session's progress callback. */
bool screen_report_progress(void *screen, const char *task, uint64_t done, uint64_t total);
