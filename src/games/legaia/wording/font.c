#include "games/legaia/wording/font.h"

#include "base/utf8.h"
#include "games/legaia/isa/tables.h"
#include "games/legaia/text/charset_rules.h"

#include <ctype.h>

enum { ICON_ROW_SIZE = 4, ICON_WIDTH = 2, LONGEST_NAME = 56 + 8 };
enum { ESTIMATED_ICON = 16, ESTIMATED_ITEM = 80, ESTIMATED_WIDE_GLYPH = 12 };

/* A made-up or another release's executable has something else there. */
static bool are_widths(Bytes glyphs)
{
    for (size_t letter = 'a'; letter <= 'z'; letter++)
        if (bytes_le(glyphs, letter, 1) - 1 >= 16) return false;
    return true;
}

Font font_of(const FieldProgram *program)
{
    Font font = {program, .spacing = DIALOGUE_SPACING, .fillers = fillers_of_new_game(program)};
    if (program->charset.region == REGION_US && are_widths(table_glyph_widths(program))) {
        font.glyphs = table_glyph_widths(program);
        font.icons = table_icons(program);
    }
    static const uint8_t usual_name[] = "Name";
    for (size_t hero = 0; hero < HEROES && !font.glyphs.size; hero++)
        font.fillers.leader = font.fillers.names[hero] = (Bytes){usual_name, sizeof usual_name - 1};
    return font;
}

static int estimated_width(uint8_t glyph)
{
    if (strchr("iIl.,'", glyph)) return 3;
    if (strchr(" jrt!:;", glyph)) return 4;
    if (strchr("mMwW", glyph)) return 8;
    return islower(glyph) ? 5 : 6;
}

static int glyph_advance(const Font *font, uint8_t glyph)
{
    return (font->glyphs.size ? font->glyphs.data[glyph] : estimated_width(glyph)) + font->spacing;
}

static int escape_advance(const Font *font, uint8_t escape, uint8_t argument)
{
    if (escape == ESCAPE_NAME) return LONGEST_NAME;
    if (escape == ESCAPE_ICON && font->icons.size)
        return (int)bytes_le(font->icons, (size_t)argument * ICON_ROW_SIZE + ICON_WIDTH, 1);
    if (escape == ESCAPE_ICON) return escape_inserts(escape, argument) ? 2 * ESTIMATED_ICON : ESTIMATED_ICON;
    return escape_inserts(escape, argument) && !font->glyphs.size ? ESTIMATED_ITEM : 0;
}

/* An entry of the user's table that the font's widths do not describe: several characters, or several bytes.
 * It is drawn by code that a hack has added. */
static const TblEntry *compound_entry(const Font *font, Bytes rest)
{
    const Tbl *table = font->program->charset.table;
    const TblEntry *entry = table ? tbl_match_bytes(table, rest) : NULL;
    const char *second = entry ? entry->text : NULL;
    if (entry) utf8_next(&second);
    return entry && (entry->size > 1 || *second) ? entry : NULL;
}

static int entry_advance(const Font *font, const TblEntry *entry)
{
    int width = 0;
    if (entry->breaks_line || entry->arguments || (strchr("<[", *entry->text) && entry->text[1])) return 0;
    for (const char *at = entry->text; *at;) {
        uint32_t character = utf8_next(&at);
        width += character < 0x80     ? glyph_advance(font, (uint8_t)character)
                 : character < 0x1100 ? glyph_advance(font, 'o')
                                      : ESTIMATED_WIDE_GLYPH;
    }
    return width;
}

/* What the game draws next. */
typedef struct {
    size_t size;
    int advance;
    bool is_glyph;
} Stroke;

static Stroke stroke_at(const Font *font, Bytes rest)
{
    uint8_t escape, argument;
    if (escape_at(rest, &escape, &argument)) return (Stroke){2, escape_advance(font, escape, argument)};
    const TblEntry *entry = compound_entry(font, rest);
    if (entry) return (Stroke){entry->size + entry->arguments, entry_advance(font, entry)};
    return (Stroke){1, glyph_advance(font, rest.data[0]), true};
}

/* Nothing is known of the Japanese font. */
static int japanese_width(Bytes body)
{
    enum { NAME = 0xF1, ITEM = 0xF2, FIRST_ESCAPE = 0xF0 };
    int glyphs = 0;
    for (size_t at = 0; at < body.size; at += 2)
        glyphs += body.data[at] == NAME ? 3 : body.data[at] == ITEM ? 6 : body.data[at] < FIRST_ESCAPE;
    return glyphs * ESTIMATED_WIDE_GLYPH;
}

int font_width(const Font *font, Bytes body, Framing framing)
{
    if (is_shift_jis(&font->program->charset, framing)) return japanese_width(body);
    SCOPED Buffer shown = {0};
    escapes_expand(font->program, &font->fillers, body, &shown);
    int width = 0, widest = 0;
    for (Bytes rest = buffer_bytes(&shown); rest.size;) {
        Stroke stroke = stroke_at(font, rest);
        width = rest.data[0] == LINE_BREAK ? 0 : width + stroke.advance;
        widest = MAX(widest, width);
        rest = bytes_from(rest, stroke.size);
    }
    return widest;
}

const uint8_t *font_find_missing(const Font *font, Bytes body)
{
    for (Stroke stroke; font->glyphs.size && body.size; body = bytes_from(body, stroke.size)) {
        stroke = stroke_at(font, body);
        if (stroke.is_glyph && !font->glyphs.data[body.data[0]]) return body.data;
    }
    return NULL;
}
