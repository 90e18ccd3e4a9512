/* The retail figures of the archive, the scenes' headers, the maps and the clips. */
#include "games/legaia/checks/retail.h"
#include "games/legaia/formats/clips.h"
#include "games/legaia/formats/map.h"

/* The archive. */

typedef struct {
    size_t numbers, maps, extra_triggers, prescripts, scenes, files, teleports, teleport_scenes;
} Totals;

static size_t count_teleports(Bytes map)
{
    size_t count = 0;
    for (Trigger row; map_trigger(map, TRIGGER_TELEPORT, count, &row);)
        count++;
    return count;
}

static void add_block(const FieldProgram *program, const Block *block, Totals *totals)
{
    const Archive *archive = &program->archive;
    size_t files = 0;
    array_each (scene, &program->scenes)
        files += scene->block == block;
    totals->numbers += block == archive->blocks.items || block->first != block[-1].first;
    totals->files += files;
    totals->scenes += files > 0;
    totals->extra_triggers += block_has_extra_triggers(archive, block);
    if (!block_has_map(archive, block)) return;

    SCOPED Buffer map = {0};
    block_read_map(archive, block, &map);
    size_t teleports = count_teleports(buffer_bytes(&map));
    totals->maps++;
    totals->prescripts += block_find_prescript(archive, block) >= 0;
    totals->teleports += teleports;
    totals->teleport_scenes += teleports > 0;
}

static void compare_archive(RetailTally *tally)
{
    const FieldProgram *program = field_program(tally->program);
    const Archive *archive = &program->archive;
    Totals totals = {0};
    array_each (block, &archive->blocks)
        add_block(program, block, &totals);
    const struct {
        const char *what;
        size_t found, retail;
        size_t slack; /* where the reports disagree, how many more there may be */
        bool is_size;
    } figures[] = {
        {"bytes in PROT.DAT", archive->file.size, 121253888, .is_size = true},
        {"bytes in CDNAME.TXT", archive->names_size, 2551, .is_size = true},
        {"names in CDNAME.TXT", archive->blocks.count, 125},
        {"numbers in CDNAME.TXT", totals.numbers, 124},
        {"entries", (size_t)archive->entry_count, 1235},
        {"maps", totals.maps, 101},
        {".PCH files", totals.extra_triggers, 97},
        {"prescripts", totals.prescripts, 101},
        {"scenes", totals.scenes, 101},
        {"script files", totals.files, 101, .slack = 2},
        {"teleports", totals.teleports, 2330},
        {"scenes with teleports", totals.teleport_scenes, 73},
    };
    for (size_t i = 0; i < COUNT(figures); i++) {
        size_t found = figures[i].found, least = figures[i].retail;
        if (tally->has_usa_sizes || !figures[i].is_size)
            retail_compare_count(tally, found, CLAMP(found, least, least + figures[i].slack), "%s",
                                 figures[i].what);
    }
}

/* Scene files. */

static const struct RetailScene {
    const char *name;
    int entry;           /* 0 where it is not reported */
    const char *records; /* in each partition; or NULL */
} retail_scenes[] = {
    {"town01", 6, "36 53 39"},
    {"dolk2", 72, "29 73 17"},
    {"map01", 88},
    {"rikuroa2", 124},
    {"rikuroa", 159, "13 29 64"},
    {"rayman", 203},
    {"station", 230},
    {"map02", 247},
    {"balden2", 322},
    {"ropeway2", 341},
    {"taiku", 375},
    {"map03", 394},
    {"doman", 403},
    {"taiku2", 429},
    {"nilboa2", 650},
    {"edbalden", 794},
    {"eddoman", 819},
    {"vozz", 0, "4 24 20"},
    {"cave01", 0, "1 13 18"},
    {"vell", 0, "8 17 13"},
    {"suimon", 0, "10 7 3"},
    {"geremi", 0, "18 70 20"},
    {"jou", 0, "15 8 7"},
    {"jouina", 0, "18 5 23"},
    {"jouinb", 0, "19 7 13"},
    {"teien", 0, "3 11 6"},
};

/* A report does not say which of a scene's files it means, so any may agree. */
static void compare_scene(RetailTally *tally, const struct RetailScene *retail, bool has_entries)
{
    char entry[16] = "", records[48] = "", retail_entry[16];
    FORMAT(retail_entry, "%d", retail->entry);
    array_each (each, &tally->program->scenes) {
        const Scene *scene = *each;
        if (strcasecmp(scene->name, retail->name) != 0) continue;
        if (!same(entry, retail_entry)) FORMAT(entry, "%d", scene->entry);
        if (retail->records && !same(records, retail->records))
            FORMAT(records, "%d %d %d", scene->group_sizes.items[0], scene->group_sizes.items[1],
                   scene->group_sizes.items[2]);
    }
    if (has_entries && retail->entry)
        retail_compare_text(tally, entry, retail_entry, "entry of %s's scripts", retail->name);
    if (retail->records) retail_compare_text(tally, records, retail->records, "records in %s", retail->name);
}

void retail_compare_loaded_scene(RetailTally *tally, const Scene *scene)
{
    for (size_t i = 0; i < COUNT(retail_scenes); i++)
        if (same(scene->name, retail_scenes[i].name)) compare_scene(tally, &retail_scenes[i], false);
}

static void compare_world_maps(RetailTally *tally)
{
    StringList names = {0};
    array_each (scene, &tally->program->scenes)
        if (field_scene(tally->program, (*scene)->index)->block &&
            bytes_le(buffer_bytes(&(*scene)->bytes), 0, 2) & MAN_WORLD_MAP)
            array_push(&names, copy_string((*scene)->name));
    size_t count = 0;
    SCOPED char *found = retail_join(&names, &count);
    retail_compare_text(tally, found, "map01 map02 map03", "world maps");
}

/* Maps and clips. */

static size_t count_trigger_tiles(Bytes map)
{
    SCOPED_BY(map_free) Map tiles = {0};
    Trigger row;
    for (size_t i = 0; map_trigger(map, TRIGGER_RECORD, i, &row); i++)
        if (row.gate == 1) map_put(&tiles, (uint64_t)row.z << 8 | row.x, true);
    return tiles.count;
}

static size_t count_objects(Bytes map, bool with_scenery)
{
    size_t count = 0;
    MapObject object;
    for (int cursor = 0; map_next_object(map, &cursor, &object);)
        count += with_scenery || object.record != MAP_SCENERY;
    return count;
}

static size_t count_placed_objects(Bytes map)
{
    return count_objects(map, true);
}

static size_t count_object_contexts(Bytes map)
{
    return count_objects(map, false);
}

static size_t count_opening_rows(Bytes map)
{
    Trigger row;
    return map_trigger_at(map, TRIGGER_RECORD, 29, 91, &row) && row.gate && row.record == 3;
}

static const struct BlockFigure {
    const char *what, *scene;
    bool (*read)(const Archive *archive, const Block *block, Buffer *bytes);
    size_t (*measure)(Bytes bytes);
    size_t retail;
} block_figures[] = {
    {"teleports", "nilboa2", block_read_map, count_teleports, 128},
    {"trigger tiles", "uru", block_read_map, count_trigger_tiles, 118},
    {"trigger tiles", "urudre2", block_read_map, count_trigger_tiles, 186},
    {"rows that start P2[3] from tile 29, 91", "town01", block_read_map, count_opening_rows, 1},
    {"placed objects", "town01", block_read_map, count_placed_objects, 46},
    {"object contexts", "town01", block_read_map, count_object_contexts, 37},
    {"object contexts", "rikuroa", block_read_map, count_object_contexts, 54},
    {"clips", "teien", block_read_clips, clip_bank_count, 42},
    {"clips", "town01", block_read_clips, clip_bank_count, 69},
    {"clips", "town0b", block_read_clips, clip_bank_count, 69},
    {"clips", "balden", block_read_clips, clip_bank_count, 72},
    {"clips", "bubu1", block_read_clips, clip_bank_count, 70},
    {"clips", "rikuroa", block_read_clips, clip_bank_count, 72},
    {"bytes of clips", "teien", block_read_clips, clip_bank_size, 72044},
    {"bytes of clips", "town01", block_read_clips, clip_bank_size, 96448},
    {"bytes of clips", "town0b", block_read_clips, clip_bank_size, 91784},
    {"bytes of clips", "balden", block_read_clips, clip_bank_size, 71604},
    {"bytes of clips", "bubu1", block_read_clips, clip_bank_size, 87844},
};

static const struct WallStop {
    const char *scene;
    MapPoint at, way;
} wall_stops[] = {{"town0c", {3386, 2606}, {0, -1}}, {"town0c", {1838, 2526}, {-1, 0}}};

static void compare_block(RetailTally *tally, const struct BlockFigure *figure)
{
    const Archive *archive = &field_program(tally->program)->archive;
    const Block *block = archive_block(archive, figure->scene);
    SCOPED Buffer bytes = {0};
    if (block) figure->read(archive, block, &bytes);
    retail_compare_count(tally, figure->measure(buffer_bytes(&bytes)), figure->retail, "%s in %s",
                         figure->what, figure->scene);
}

/* The player stops at the first step from which a wall is ahead. */
static void compare_wall_stop(RetailTally *tally, const struct WallStop *stop)
{
    enum { STEP = 2 };
    const Archive *archive = &field_program(tally->program)->archive;
    const Block *block = archive_block(archive, stop->scene);
    SCOPED Buffer map = {0};
    if (block) block_read_map(archive, block, &map);
    MapPoint before = {stop->at.x - STEP * stop->way.x, stop->at.z - STEP * stop->way.z};
    const char *found = map_wall_ahead(buffer_bytes(&map), before, stop->way)     ? "an earlier stop"
                        : map_wall_ahead(buffer_bytes(&map), stop->at, stop->way) ? "a stop"
                                                                                  : "no stop";
    retail_compare_text(tally, found, "a stop", "a walk to %d, %d in %s", stop->at.x, stop->at.z,
                        stop->scene);
}

static void compare_party_clips(RetailTally *tally)
{
    SCOPED Buffer bank = {0};
    archive_read_party_clips(&field_program(tally->program)->archive, &bank);
    retail_compare_count(tally, clip_bank_count(buffer_bytes(&bank)), 23, "clips of the party");
    retail_compare_count(tally, bank.count, 16864, "bytes of clips of the party");
}

void retail_compare_files(RetailTally *tally)
{
    compare_archive(tally);
    for (size_t i = 0; i < COUNT(retail_scenes); i++)
        compare_scene(tally, &retail_scenes[i], true);
    compare_world_maps(tally);
    for (size_t i = 0; i < COUNT(block_figures); i++)
        compare_block(tally, &block_figures[i]);
    for (size_t i = 0; i < COUNT(wall_stops); i++)
        compare_wall_stop(tally, &wall_stops[i]);
    compare_party_clips(tally);
}
