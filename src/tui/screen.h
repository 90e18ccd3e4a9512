/* The state of the curses front end, shared by its loop, its keys and its drawing. */
#pragma once

#include "tui/layout/layouts.h"
#include "tui/prompt.h"

#define PROMPT_TEXT "(scenedbg) "

/* Where the mouse's button went down, if that was on a rule. */
typedef struct {
    bool is_held;
    int y, x;
} Grip;

typedef struct {
    Session *session;
    Prompt *prompt;
    PaneList panes;
    ScreenLayout layout;
    int measured_rows, measured_columns; /* the terminal's size when the panes last said what they need */
    Grip grip;
    Pane *focus;    /* NULL while the prompt has the keys */
    Pane *zoomed;   /* NULL unless one fills the screen */
    Pane *guest;    /* one that the layout has no place for, but the user has asked for */
    Pane *lender;   /* one whose key has begun the line being typed; it gets the keys back */
    bool searching; /* keys go to the focused pane's filter */

    Transcript output;
    size_t reply_start;    /* the first line of the last command's output */
    bool reply_shown;      /* the Output pane has grown to hold it */
    Text status;           /* what is being done, or why the last run stopped */
    char *repeat;          /* what an empty line runs */
    Baseline before;       /* the last command that changed the machine */
    Baseline before_hit;   /* the instruction that has set off a watch or a catch; or none */
    uint64_t baselines_of; /* the serial of their machine */
    bool at_stop;          /* nothing has been done or selected since the last stop */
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

/* Makes a view, which may be zeroed, suit a pane. */
void screen_update_view(Screen *screen, const Pane *pane, View *view);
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

/* placing.c */

/* The arrangement in use; valid until the layout, the machine or the terminal's size changes. */
Part *screen_arrangement(Screen *screen);

/* Asks the panes what they need. Unless it is `afresh`, none gives up any room. */
void screen_measure(Screen *screen, bool afresh);

/* Gives every pane its area. */
void screen_lay_out(Screen *screen);

/* Makes a pane the guest, in place of any other. It may be null. */
void screen_invite(Screen *screen, Pane *pane);

/* Whether the next page of dialogue will be seen in its pane, once no reply covers that. */
bool screen_shows_dialogue(Screen *screen);

/* requests.c */

/* For a reply that wants WANT_SCREEN. False, with the reply's error set, if it cannot be done. */
bool screen_serve_request(Screen *screen, Reply *reply);

/* draw.c */

void screen_draw(Screen *screen);

/* input/ */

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
