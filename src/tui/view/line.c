#include "tui/view/line.h"

#include "base/utf8.h"
#include "tui/view/terminal.h"

#include <wchar.h>

const char *glyph(Glyph which)
{
    static const char *const glyphs[][2] = {
        [GLYPH_CURRENT] = {">", "▶"},     [GLYPH_TARGET] = {">", "→"},     [GLYPH_AWAITED] = {"=", "↔"},
        [GLYPH_POINTS_LEFT] = {"<", "◀"}, [GLYPH_POINTS_UP] = {"^", "▲"},  [GLYPH_POINTS_DOWN] = {"v", "▼"},
        [GLYPH_BREAKPOINT] = {"*", "●"},  [GLYPH_DISABLED] = {"o", "○"},   [GLYPH_ON] = {"#", "■"},
        [GLYPH_OFF] = {".", "·"},         [GLYPH_WATCHED_ON] = {"W", "◆"}, [GLYPH_WATCHED_OFF] = {"w", "◇"},
        [GLYPH_SOLID] = {"#", "▓"},       [GLYPH_SHADED] = {":", "░"},     [GLYPH_MORE] = {"~", "…"},
    };
    return glyphs[which][terminal_is_utf8()];
}

const char *heading_glyph(int eighths)
{
    static const char *const drawn[] = {"↑", "↗", "→", "↘", "↓", "↙", "←", "↖"};
    static const char *const typed[] = {"^", "/", ">", "\\", "v", "/", "<", "\\"};
    return (terminal_is_utf8() ? drawn : typed)[eighths];
}

const char *box_glyph(unsigned edges)
{
    static const char *const drawn[] = {" ", "│", "│", "│", "─", "┘", "┐", "┤",
                                        "─", "└", "┌", "├", "─", "┴", "┬", "┼"};
    static const char *const typed[] = {" ", "|", "|", "|", "-", "+", "+", "+",
                                        "-", "+", "+", "+", "-", "+", "+", "+"};
    return (terminal_is_utf8() ? drawn : typed)[edges];
}

static const struct {
    attr_t attributes;
    short colour;
} styles[STYLE_COUNT] = {
    [STYLE_PLAIN] = {A_NORMAL, -1},
    [STYLE_QUIET] = {A_DIM, -1},
    [STYLE_STRONG] = {A_BOLD, -1},
    [STYLE_NAME] = {A_NORMAL, COLOR_CYAN},
    [STYLE_STRING] = {A_NORMAL, COLOR_GREEN},
    [STYLE_CROSS] = {A_NORMAL, COLOR_MAGENTA},
    [STYLE_ALERT] = {A_BOLD, COLOR_RED},
    [STYLE_CHANGED] = {A_BOLD | A_UNDERLINE, COLOR_RED},
    [STYLE_WATCHED] = {A_BOLD, COLOR_MAGENTA},
    [STYLE_BAR] = {A_REVERSE, -1},
};

static bool wants_colour(void)
{
    const char *no_colour = getenv("NO_COLOR");
    return has_colors() && !(no_colour && *no_colour);
}

/* The background is always the terminal's own. */
void styles_init(void)
{
    if (!wants_colour() || start_color() == ERR || use_default_colors() == ERR) return;
    for (int style = 1; style < STYLE_COUNT; style++)
        init_pair((short)style, styles[style].colour, -1);
}

static void use_style(Style style, bool reversed)
{
    bool coloured = COLOR_PAIRS > 0 && styles[style].colour >= 0 && !reversed;
    attr_t attributes = reversed ? (styles[style].attributes & ~A_DIM) ^ A_REVERSE : styles[style].attributes;
    attr_set(attributes, (short)(coloured ? style : 0), NULL);
}

void line_add(Line *line, Style style, const char *string)
{
    size_t start = line->text.count;
    utf8_add_printable(&line->text, string);
    line->width += utf8_width(text_string(&line->text) + start);
    array_push(&line->pieces, (Piece){line->text.count, style});
    if (line->subject_open) array_last(&line->subjects)->end_column = line->width;
}

void line_printf(Line *line, Style style, const char *format, ...)
{
    SCOPED Text text = {0};
    text_add_formatted(&text, format);
    line_add(line, style, text_string(&text));
}

void line_add_within(Line *line, Style style, const char *string, int width)
{
    const char *end = string;
    for (const char *next = string; *next; end = next) {
        int cells = wcwidth((wchar_t)utf8_next(&next));
        width -= MAX(cells, 1);
        if (width < 0) break;
    }
    line_printf(line, style, "%.*s", (int)(end - string), string);
}

void line_add_rule(Line *line, Style style, int column)
{
    for (int left = column - line->width; left > 0; left--)
        line_add(line, style, box_glyph(EDGE_LEFT | EDGE_RIGHT));
}

void line_pad(Line *line, int column)
{
    line_printf(line, STYLE_PLAIN, "%*s", MAX(column - line->width, 1), "");
}

Subject *line_subject(Line *line, About about, const char *format, ...)
{
    array_push(&line->subjects, (Subject){about, .first_column = line->width, .end_column = line->width});
    Subject *subject = array_last(&line->subjects);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject->text, sizeof subject->text, format, arguments);
    va_end(arguments);
    line->subject_open = true;
    return subject;
}

void line_end_subject(Line *line)
{
    line->subject_open = false;
}

void line_clear(Line *line)
{
    text_truncate(&line->text, 0);
    line->pieces.count = line->subjects.count = 0;
    line->width = 0;
    line->subject_open = false;
}

void line_free(Line *line)
{
    array_free(&line->text);
    array_free(&line->pieces);
    array_free(&line->subjects);
}

void line_draw(const Line *line, Placement placement)
{
    if (placement.y < 0 || placement.y >= LINES || placement.width <= 0) return;
    bool cut = line->width > placement.scroll + placement.width;
    int column = 0, drawn = placement.scroll, end = placement.scroll + placement.width - cut;
    const char *at = text_string(&line->text);
    move(placement.y, placement.x);
    array_each (piece, &line->pieces) {
        while (at < text_string(&line->text) + piece->end && column < end) {
            wchar_t character = (wchar_t)utf8_next(&at);
            int width = wcwidth(character);
            if (width < 0) character = character == '\n' ? ' ' : '?';
            column += width < 0 ? 1 : width;
            if (column - MAX(width, 1) < placement.scroll || column > end || width == 0) continue;
            use_style(piece->style, column > placement.cursor_from && column <= placement.cursor_to);
            mvaddnwstr(placement.y, placement.x + column - MAX(width, 1) - placement.scroll, &character, 1);
            drawn = column;
        }
    }
    for (; drawn < end && (placement.fill != STYLE_PLAIN || drawn < placement.cursor_to); drawn++) {
        use_style(placement.fill, drawn >= placement.cursor_from && drawn < placement.cursor_to);
        mvaddch(placement.y, placement.x + drawn - placement.scroll, ' ');
    }
    use_style(placement.fill == STYLE_PLAIN ? STYLE_QUIET : placement.fill, false);
    if (cut) mvaddstr(placement.y, placement.x + placement.width - 1, glyph(GLYPH_MORE));
}
