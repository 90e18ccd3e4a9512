/* What a game may say of its text box. Its dialogue itself comes through machine_say, which is enough alone.
 */
#pragma once

#include "game/game.h"

typedef struct {
    bool is_open;       /* otherwise it holds the last page, or nothing */
    Site site;          /* of the speaker, at the page's first row */
    Text text, options; /* each with a newline between rows; `options` only while they are on offer */
} TextBox;

/* Members marked optional may be null. */
typedef struct Dialogue {
    int columns, rows; /* about how much text the box holds */

    /* Optional. Fills in the box from memory, so that a save state or an emulator has one too. False if it is
     * closed. Without this, it is open from a page's options until their answer. */
    bool (*read_box)(const Machine *machine, TextBox *box);

    /* Optional. How many bytes of a row fit in the box; the rest overflow, and are marked. `index` counts the
     * page's rows from 0, and goes on through its options. */
    size_t (*fit)(const Machine *machine, const TextBox *box, int index, const char *row);
} Dialogue;

TextBox machine_text_box(const Machine *machine);
void text_box_free(TextBox *box);

/* The rows of a page or of its options. The caller frees the strings. */
StringList rows_of_text(const char *text);
