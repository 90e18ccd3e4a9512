/* A map's objects and walls. */
#include "support/made_archive.h"
#include "support/test.h"

static void place(Buffer *map, int x, int z, int descriptor)
{
    store_le(map->items + MAP_CELLS + 2 * (size_t)(z * MAP_TILES + x), 2, 0x600 | (uint32_t)descriptor);
}

static void assert_next(Bytes map, int *cursor, MapObject expected)
{
    MapObject object;
    ck_assert(map_next_object(map, cursor, &object));
    ck_assert_mem_eq(&object, &expected, sizeof object);
}

TEST(objects_come_by_row_with_the_first_record_on_their_key_tile)
{
    /* Shifted by (-10, 20), with the key tile at (-1, 2) and the box a further (3, -4) sixteens. */
    static const uint8_t descriptors[][32] = {
        {0},
        {0xF6, 0xFF, 0, 0, 0xEC, 0xFF, 0xFF, 2, [0x0E] = 3, 0xFC, [0x12] = 4},
        {0xF6, 0xFF, 0, 0, 0xEC, 0xFF, 0xFF, 2, [0x0E] = 3, 0xFC, [0x12] = 4 | 8},
        {[6] = 100, [0x12] = 4},
        {[0x12] = 8},
    };
    Buffer map = {0}, none = {0}, rows = {0};
    memcpy(buffer_extend(&map, MAP_TRIGGERS), descriptors, sizeof descriptors);
    place(&map, 5, 20, 2);
    place(&map, 10, 10, 1);
    place(&map, 30, 30, 1);
    place(&map, 40, 30, 3);
    place(&map, 50, 30, 4);
    made_row(&rows, 9, 12, 7, 0);
    made_row(&rows, 9, 12, 8, 0);
    made_row(&rows, 140, 30, 1, 0);
    made_row(&rows, 50, 30, 2, 0);
    made_triggers(&map, &none, &rows);
    buffer_extend(&map, MAP_FILE_SIZE - map.count);
    made_row(&rows, 4, 22, 9, 1);
    made_triggers(&map, &none, &rows);

    int cursor = 0;
    Bytes bytes = buffer_bytes(&map);
    assert_next(bytes, &cursor, (MapObject){1, 7, {1334, 1364}, {1254, 1556}});
    assert_next(bytes, &cursor, (MapObject){2, 9, {694, 2644}, {624, 2816}});
    assert_next(bytes, &cursor, (MapObject){1, MAP_SCENERY, {3894, 3924}, {3814, 4116}});
    assert_next(bytes, &cursor, (MapObject){3, MAP_SCENERY, {5184, 3904}, {17984, 3904}});
    ck_assert(!map_next_object(bytes, &cursor, &(MapObject){0}));
    array_free(&map);
}

/* The wall is the first cell of byte (10, 11), which covers x 1281 to 1344 and z 1280 to 1343. */
TEST_EACH(a_wall_stops_the_player_at_the_reach_of_the_probes, 4)
{
    static const struct {
        MapPoint way, stop;
    } walks[] = {
        {{0, -1}, {1360, 1391}}, {{0, 1}, {1265, 1233}}, {{-1, 0}, {1391, 1359}}, {{1, 0}, {1233, 1264}}};
    Buffer map = {0};
    buffer_extend(&map, MAP_SIZE)[MAP_WALLS + 11 * MAP_TILES + 10] = 0x10;
    MapPoint way = walks[index].way, stop = walks[index].stop;
    int32_t outward = index % 2 ? -1 : 1;
    ck_assert(map_wall_ahead(buffer_bytes(&map), stop, way));
    ck_assert(!map_wall_ahead(buffer_bytes(&map), (MapPoint){stop.x - way.x, stop.z - way.z}, way));
    ck_assert(!map_wall_ahead(buffer_bytes(&map),
                              (MapPoint){stop.x + outward * !way.x, stop.z + outward * !way.z}, way));
    array_free(&map);
}
