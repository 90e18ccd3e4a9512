/* Text that rolls up the screen. Its node has a mark for each row of the window, and one more for the row
 * that is coming in. */
#include "games/legaia/state/nodes.h"
#include "games/legaia/world/services.h"

/* clang-format off */
enum {
    CRAWL_FRAMES = 0x50, CRAWL_BEGUN = 0x54, CRAWL_LINES_GONE = 0x6A, CRAWL_ROWS = 0x80, CRAWL_TEXT = 0x90,
    CRAWL_RELEASED = 0x94, CRAWL_LINES_IN = 0x9C, CRAWL_PIXELS = 0x9E,
};
/* clang-format on */

enum { ROW_HEIGHT = 16, NO_LINE = 0xFF, A_LINE = 1, ROWS_LIMIT = CRAWL_TEXT - CRAWL_ROWS - 1 };

void crawl_set_geometry(Field *f, int32_t top, int32_t rows, int32_t period)
{
    write16(f, scene_block(f) + SCENE_CRAWL_TOP, top ? top : 0x40);
    write16(f, scene_block(f) + SCENE_CRAWL_ROWS, rows ? rows : 8);
    write16(f, scene_block(f) + SCENE_CRAWL_PERIOD, period ? period : 4);
}

void crawl_start(Field *f, Node released, uint32_t lines)
{
    Node crawl = node_create(f, RAM_SYSTEM_LIST, TICK_CRAWL);
    write32(f, crawl + CRAWL_TEXT, lines);
    write32(f, crawl + CRAWL_RELEASED, released);
}

void crawl_end(Field *f, Node crawl)
{
    put_cflags(f, peek32(f, crawl + CRAWL_RELEASED), CFLAG_BUSY, false);
    node_kill(f, crawl);
}

bool crawl_is_paused(const Field *f)
{
    Node crawl = node_with_tick(f, TICK_CRAWL);
    return crawl && peek32(f, crawl + NODE_FLAGS) & CFLAG_LOCKED;
}

static uint32_t last_row(const Field *f, Node crawl)
{
    return crawl + CRAWL_ROWS +
           (uint32_t)CLAMP(peek_s16(f, scene_block(f) + SCENE_CRAWL_ROWS), 0, ROWS_LIMIT);
}

static uint32_t line_count(const Field *f, Node crawl)
{
    return peek8(f, peek32(f, crawl + CRAWL_TEXT));
}

/* A script can have it pause with a given line at the top. */
static void scroll_one_row(Field *f, Node crawl)
{
    uint32_t top = crawl + CRAWL_ROWS, stop = scene_block(f) + SCENE_CRAWL_STOP;
    bool has_more = peek16(f, crawl + CRAWL_LINES_IN) < line_count(f, crawl);
    increase16(f, crawl + CRAWL_LINES_GONE, peek8(f, top) != NO_LINE);
    for (uint32_t row = top; row < last_row(f, crawl); row++)
        write8(f, row, peek8(f, row + 1));
    write8(f, last_row(f, crawl), has_more ? A_LINE : NO_LINE);
    increase16(f, crawl + CRAWL_LINES_IN, has_more);

    uint32_t line = peek16(f, crawl + CRAWL_LINES_GONE) + (peek8(f, top) != NO_LINE);
    if (peek8(f, top + 1) == NO_LINE || !peek16(f, stop) || line != peek16(f, stop)) return;
    write16(f, stop, 0);
    put_cflags(f, crawl, CFLAG_LOCKED, true);
}

void crawl_tick(Field *f, Node crawl)
{
    uint32_t period = peek16(f, scene_block(f) + SCENE_CRAWL_PERIOD);
    f->machine.site = node_motion_site(f, peek32(f, crawl + CRAWL_RELEASED));
    if (!peek16(f, crawl + CRAWL_BEGUN)) {
        write16(f, crawl + CRAWL_BEGUN, true);
        write16(f, crawl + CRAWL_LINES_GONE, 0);
        write16(f, crawl + CRAWL_LINES_IN, 0);
        write16(f, crawl + CRAWL_PIXELS, ROW_HEIGHT - 1);
        write16(f, crawl + CRAWL_FRAMES, period);
        for (uint32_t row = crawl + CRAWL_ROWS; row <= last_row(f, crawl); row++)
            write8(f, row, NO_LINE);
    }
    if (!cflags(f, crawl, CFLAG_LOCKED)) increase16(f, crawl + CRAWL_FRAMES, frames_per_tick(f));
    if (peek16(f, crawl + CRAWL_FRAMES) >= period) {
        write16(f, crawl + CRAWL_FRAMES, 0);
        write16(f, crawl + CRAWL_PIXELS, (peek16(f, crawl + CRAWL_PIXELS) + 1) % ROW_HEIGHT);
        if (peek16(f, crawl + CRAWL_PIXELS) == 0) scroll_one_row(f, crawl);
    }
    if (peek16(f, crawl + CRAWL_LINES_GONE) >= line_count(f, crawl)) crawl_end(f, crawl);
}
