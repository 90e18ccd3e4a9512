/* How wide the game draws text, in pixels. The widths are those of the USA executable, if a disc or a state
 * has supplied it. Otherwise they are an estimate. */
#pragma once

#include "games/legaia/wording/escapes.h"

enum { ROW_WIDTH = 244, OPTION_WIDTH = 228, WIDTH_BESIDE_HAND = 228, SCREEN_WIDTH = 320 };
enum { DIALOGUE_SPACING = 2, MENU_SPACING = 1 };

typedef struct {
    const FieldProgram *program;
    Bytes glyphs, icons; /* both empty for the estimate */
    int spacing;
    Fillers fillers; /* a name that is not in them is as wide as the player can make it */
} Font;

/* For dialogue, with a new game's names. */
Font font_of(const FieldProgram *program);

/* Of a line with no frame; of its widest part, if it breaks. */
int font_width(const Font *font, Bytes body, Framing framing);

/* The first byte of such a line that the font has no glyph for; NULL if none is known to be missing. */
const uint8_t *font_find_missing(const Font *font, Bytes body);
