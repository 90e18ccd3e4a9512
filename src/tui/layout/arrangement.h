/* An arrangement of panes is a tree, and can be written as text:
 *
 *     (bytecode / contexts):55 | (stage / flags):45
 *
 * `|` puts parts side by side, and `/`, which binds more tightly, one above another. A number is a part's
 * share of its split. Rows that no shares divide go to the panes by need. The Output pane comes last, across
 * the whole width, unless the text puts it elsewhere. */
#pragma once

#include "tui/view/pane.h"

typedef struct Part Part;

struct Part {
    Pane *pane; /* NULL for a split */
    ARRAY(Part) parts;
    bool side_by_side;
    bool is_guest;   /* the user has asked for this pane, which the layout lacks */
    int share;       /* or 0 */
    Rectangle frame; /* with the rule above it and the one on its left; of no height while it is left out */
};

typedef ARRAY(Pane) PaneList;

/* The root is always a split into rows. */
bool arrangement_parse(const char *text, const PaneList *panes, Part *root, Error *error);
void arrangement_add_text(const Part *root, Text *text);
void arrangement_free(Part *root);

/* The part that is this pane, or NULL. */
Part *arrangement_find(Part *root, const Pane *pane);

/* share.c */

/* Gives each part its frame, and each pane its area, by the panes' needs. A pane that needs no rows is left
 * out, and so are the last of a split that is too low for all. */
void arrangement_place(Part *root, Rectangle space);

/* Moves the divider that lies at one cell to another. False if there is none. */
bool arrangement_drag(Part *root, int from_y, int from_x, int to_y, int to_x);

/* Makes a pane wider or taller by some cells, at a neighbour's cost. False if it has none that way. */
bool arrangement_stretch(Part *root, const Pane *pane, bool sideways, int cells);
