/* Named arrangements: those that come with scenedbg, which suit themselves to the terminal and the machine,
 * and those that the user has saved. */
#pragma once

#include "tui/layout/arrangement.h"

typedef struct {
    const char *text; /* of a built-in plan; NULL for the user's own */
    Part root;
} Arranged;

typedef struct {
    char name[64];
    ARRAY(Arranged) used; /* so that dividers stay where they were put while another machine is shown */
} ScreenLayout;

/* It starts afresh, with the dividers where that layout has them. */
bool layout_choose(ScreenLayout *layout, const char *name, const PaneList *panes, Error *error);

/* The arrangement for a machine at the terminal's present size. It is valid until the next call. */
Part *layout_arrangement(ScreenLayout *layout, const PaneList *panes, const Debugger *debugger);
bool layout_save(const char *name, const Part *root, Error *error);
void layout_free(ScreenLayout *layout);

/* The caller frees them. */
StringList layout_names(void);
