/* A row of the screen as styled pieces of text. A piece may be about a *subject*, such as a flag or a
 * location, which the cursor can rest on and keys can act on. */
#pragma once

#include "base/text.h"

/* No meaning rests on colour alone, and the colours read on both light and dark backgrounds. */
typedef enum {
    STYLE_PLAIN,
    STYLE_QUIET,
    STYLE_STRONG,
    STYLE_NAME,
    STYLE_STRING,
    STYLE_CROSS,
    STYLE_ALERT,
    STYLE_CHANGED,
    STYLE_WATCHED,
    STYLE_BAR,
    STYLE_COUNT,
} Style;

/* Each has an ASCII form for a terminal that is not UTF-8. */
typedef enum {
    GLYPH_CURRENT,
    GLYPH_TARGET,
    GLYPH_AWAITED,
    GLYPH_POINTS_LEFT,
    GLYPH_POINTS_UP,
    GLYPH_POINTS_DOWN,
    GLYPH_BREAKPOINT,
    GLYPH_DISABLED,
    GLYPH_ON,
    GLYPH_OFF,
    GLYPH_WATCHED_ON,
    GLYPH_WATCHED_OFF,
    GLYPH_SOLID,
    GLYPH_SHADED,
    GLYPH_MORE,
} Glyph;

enum { EDGE_UP = 1, EDGE_DOWN = 2, EDGE_LEFT = 4, EDGE_RIGHT = 8 };

const char *glyph(Glyph which);

/* An arrow, by eighths of a turn clockwise from straight up. */
const char *heading_glyph(int eighths);

/* The line-drawing character that reaches these edges of its cell. */
const char *box_glyph(unsigned edges);
void styles_init(void);

typedef enum {
    ABOUT_LOCATION,
    ABOUT_FLAG,
    ABOUT_VALUE,
    ABOUT_CONTEXT,
    ABOUT_POINT,
    ABOUT_SCENE,
    ABOUT_SAVE,
    ABOUT_TILE,
    ABOUT_MOMENT,
    ABOUT_OPTION,
} About;

typedef struct {
    About about;
    char text[64];    /* as a command takes it */
    char detail[160]; /* its name and meaning, for the hint line */
    int first_column, end_column;
} Subject;

typedef struct {
    size_t end; /* in the line's text */
    Style style;
} Piece;

/* A zeroed Line is empty. */
typedef struct {
    Text text;
    int width;
    ARRAY(Piece) pieces;
    ARRAY(Subject) subjects;
    bool subject_open;
} Line;

/* Control characters are made harmless, so text from a file can be added as it is. */
void line_add(Line *line, Style style, const char *string);
PRINTF_LIKE(3, 4) void line_printf(Line *line, Style style, const char *format, ...);

/* Adds as much of the string as takes at most `width` columns. */
void line_add_within(Line *line, Style style, const char *string, int width);

/* Draws a horizontal line up to a column. */
void line_add_rule(Line *line, Style style, int column);

/* Adds spaces up to a column, and at least one. */
void line_pad(Line *line, int column);

/* What is added from now on is about this subject, until the next one or line_end_subject. */
PRINTF_LIKE(3, 4) Subject *line_subject(Line *line, About about, const char *format, ...);
void line_end_subject(Line *line);
void line_clear(Line *line);
void line_free(Line *line);

typedef struct {
    int y, x, width;
    int scroll;                 /* columns hidden at the left */
    int cursor_from, cursor_to; /* the columns to show in reverse */
    Style fill;                 /* of the space after the text */
} Placement;

void line_draw(const Line *line, Placement placement);
