#include "support/made_ground.h"

#include "support/test.h"

static MapPoint find_in(const char *drawing, char sought)
{
    MapPoint at = {DRAWING_ORIGIN, DRAWING_ORIGIN};
    for (; *drawing && *drawing != sought; drawing++)
        at = *drawing == '\n' ? (MapPoint){DRAWING_ORIGIN, at.z + 1} : (MapPoint){at.x + 1, at.z};
    return at;
}

static void draw_tile(MadeMap *map, const char *drawing, char mark, MapPoint at)
{
    enum { HAS_STEPS = 0x800, HIGH_STEP = 6 };
    MapPoint landing = find_in(drawing, '<');
    if (mark != '#') made_map_floor(map, at.x, at.z);
    if (mark >= '0' && mark <= '9') made_map_trigger(map, at.x, at.z, mark - '0');
    if (mark >= 'a' && mark <= 'f') made_map_object(map, at.x, at.z, mark - 'a');
    if (mark == '>') made_map_teleport(map, at.x, at.z, landing.x, landing.z);
    if (mark != '^') return;
    store_le(map->grids + MAP_CELLS + 2 * (size_t)(at.z * MAP_TILES + at.x), 2, HAS_STEPS);
    made_row(&map->rows[TRIGGER_HEIGHT], at.x, at.z, HIGH_STEP, 0);
}

void made_drawn_scene(MadeArchive *entries, const char *name, const char *drawing, const char *source)
{
    SCOPED MadeMap *map = allocate(1, sizeof *map);
    made_map_walls(map);
    MapPoint at = {DRAWING_ORIGIN, DRAWING_ORIGIN};
    for (const char *mark = drawing; *mark; mark++, at.x++) {
        if (*mark == '\n')
            at = (MapPoint){DRAWING_ORIGIN - 1, at.z + 1};
        else
            draw_tile(map, drawing, *mark, at);
    }
    made_scene(entries, name, source, map, (Bytes){0});
}

MadeArchive made_opening(const char *scene, const char *landing)
{
    MadeArchive entries = {0};
    made_block(&entries, "boot");
    made_filler(&entries, 3);
    made_drawn_scene(&entries, "opdeene", ".",
                     format(".record P1\nnop.25\nscript.spawn 1\nidle: yield\njump idle\n"
                            ".record P2\nscene.change 0, \"%s\", %s, 0\nyield\n",
                            scene, landing));
    return entries;
}

void open_drawn_scene(const char *drawing, const char *source)
{
    MadeArchive entries = {0};
    MapPoint start = find_in(drawing, '@');
    made_block(&entries, "boot");
    made_filler(&entries, 3);
    made_drawn_scene(&entries, "yard", drawing, source);
    made_archive_open(&entries);
    run("set u32[0x80073ef4] = %d", 128 * start.x + 64);
    run("set u32[0x80073ef8] = %d", 128 * start.z + 64);
    run("scene yard");
}
