/* A pane is a list of rows. Its type says how many there are and fills one when asked; scrolling, the cursor,
 * search and the mouse are the same for all. */
#pragma once

#include "shell/session.h"
#include "tui/view/attention.h"
#include "tui/view/baseline.h"
#include "tui/view/line.h"

typedef struct Pane Pane;

typedef struct {
    Style style;
    char *text;
} OutputLine;

typedef ARRAY(OutputLine) Transcript;

/* What a pane may look at. */
typedef struct {
    Session *session;
    Debugger *debugger;
    Machine *machine;
    const Snapshot *before; /* the state before the last command that changed it; may be null */
    const Baseline
        *structs_before; /* the same for contexts; after a watch or a catch, before its instruction */
    ContextList contexts;
    Attention attention;
    const Transcript *output;
    bool hurried; /* a run is going at full speed, so nothing should replay */
} View;

/* The rows that a pane asks for. One that wants none is left out. */
typedef struct {
    int least, wanted;
    bool grows; /* it has a use for more than that */
} Need;

typedef struct {
    const char *name, *title;
    const char *when_empty;
    size_t state_size;

    /* Optional. If the selected machine has nothing for the pane, it shows one that has, or gives way. */
    bool (*suits)(const Debugger *debugger);

    /* Sets `row_count`, and may set `anchor` and `subtitle`. */
    void (*prepare)(Pane *pane, const View *view);
    void (*fill_row)(Pane *pane, const View *view, int row, Line *line);
    void (*close)(
        void *state); /* optional; frees what it holds: release_block, if that is one list at its start */

    /* Optional; by default, as for a long list. It may rely on the pane's width, but not on its height. */
    Need (*measure)(Pane *pane, const View *view);
    bool follows_end;    /* it shows its last rows, as a log does */
    bool visits;         /* it keeps its slot even to show a machine that is not selected */
    bool pans_itself;    /* it reads `pan`, instead of having its rows scrolled sideways */
    bool scrolls_itself; /* it sets `top`, unless the user is browsing */
} PaneType;

typedef struct {
    int y, x, height, width;
} Rectangle;

struct Pane {
    const PaneType *type;
    void *state;
    Rectangle area; /* inside its frame; of no height while it is hidden */
    bool focused;
    Need need;        /* what the layout goes by */
    Need most_needed; /* lately, so that it does not shrink and grow while the user steps */
    bool stays;       /* it is not left out for lack of room */

    int row_count;
    int anchor; /* the row to keep in view, unless the user is browsing */
    Text subtitle;

    bool browsing;
    int top, row, item, pan; /* the first row shown; the cursor; how far it is scrolled sideways */
    Text filter;
    IntList matches; /* the rows that pass the filter */

    /* What the user has asked it to show, with `view` or `memory`. */
    bool pinned;
    Location location;
    uint32_t address;
};

/* Every pane, with Output as the last. It ends with NULL. */
extern const PaneType *const pane_types[];

void pane_open(Pane *pane, const PaneType *type);
void pane_close(Pane *pane);

Need pane_measure(Pane *pane, const View *view);

/* A `measure` for a pane that wants just as many rows as it has. */
Need pane_fit_rows(Pane *pane, const View *view);

/* Brings the rows, the cursor and the scrolling up to date. */
void pane_prepare(Pane *pane, const View *view);
void pane_draw(Pane *pane, const View *view);

/* The subject under the cursor; false if there is none. */
bool pane_subject(Pane *pane, const View *view, Subject *subject);
void pane_move(Pane *pane, int rows);
void pane_move_sideways(Pane *pane, const View *view, int direction);
void pane_scroll(Pane *pane, int rows);

/* How many columns of the rows in view are cut off on the right. */
int pane_overhang(Pane *pane, const View *view);

/* Puts the cursor at a cell of the screen. True if it was there already. */
bool pane_point(Pane *pane, const View *view, int y, int x);

/* Whether the last command changed these bits, and what they held. */
bool view_changed(const View *view, Place place, int64_t *old);

/* The style of a value: changed, watched or neither. */
Style view_style(const View *view, Place place, Style otherwise);

/* The same two for an item that may be in a context's struct. That of a new context has not changed. */
bool view_item_changed(const View *view, const Span *item, Place place, int64_t *old);
Style view_item_style(const View *view, const Span *item, Place place, Style otherwise);

/* What to call a script. If it has no name, its record's title says more than a role or a number does. */
const char *view_site_name(const View *view, const Site *site);
const char *view_context_name(const View *view, const Context *context);

/* Makes what is added next be about a flag, a field or memory. */
void line_about_span(Line *line, const View *view, const Span *span);
void line_about_location(Line *line, const View *view, Location location);

/* Adds a listing's or a call's text, with its strings and its prefix set off. */
void line_add_code(Line *line, const char *code, Style style);
