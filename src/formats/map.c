#include "formats/map.h"

enum { TRIGGER_HEADER_SIZE = 0x12 };
enum { DESCRIPTOR_SIZE = 32, DESCRIPTOR_KEY = 6, DESCRIPTOR_FLAGS = 0x12, DESCRIPTOR_PLACED = 4 };

static size_t rows_offset(Bytes block, TriggerKind kind)
{
    return bytes_le(block, 2 + 4 * (size_t)kind, 2);
}

static size_t rows_size(Bytes block, TriggerKind kind)
{
    return (size_t)bytes_le(block, 4 + 4 * (size_t)kind, 2) * (kind == TRIGGER_REGION ? 8 : sizeof(Trigger));
}

bool triggers_valid(Bytes block)
{
    size_t expected = TRIGGER_HEADER_SIZE;
    for (TriggerKind kind = 0; kind < TRIGGER_KINDS; kind++) {
        if (rows_offset(block, kind) != expected) return false;
        expected += rows_size(block, kind) + 2;
    }
    return bytes_le(block, 0, 2) == expected;
}

bool block_has_map(const Archive *archive, const Block *block)
{
    return block->first < block->end && archive_entry(archive, block->first).size == MAP_FILE_SIZE;
}

bool block_read_map(const Archive *archive, const Block *block, Buffer *map)
{
    size_t start = map->count;
    Extent file = archive_entry(archive, block->first), extra = archive_entry(archive, block->first + 1);
    bool has_map = block_has_map(archive, block);
    if (has_map) extent_read(&file, 0, MAP_FILE_SIZE, map);
    buffer_extend(map, start + MAP_FILE_SIZE - map->count);

    if (block->first + 1 < block->end) extent_read(&extra, 0, MAP_SIZE - MAP_FILE_SIZE, map);
    if (!triggers_valid(bytes_from(buffer_bytes(map), start + MAP_FILE_SIZE)))
        map->count = start + MAP_FILE_SIZE;
    buffer_extend(map, start + MAP_SIZE - map->count);
    return has_map;
}

bool map_trigger(Bytes map, TriggerKind kind, size_t index, Trigger *trigger)
{
    static const size_t starts[] = {MAP_TRIGGERS, MAP_FILE_SIZE, MAP_SIZE};
    for (size_t i = 0; i + 1 < COUNT(starts); i++) {
        Bytes block = bytes_slice(map, starts[i], starts[i + 1] - starts[i]);
        if (!triggers_valid(block)) continue;
        Bytes rows = bytes_slice(block, rows_offset(block, kind), rows_size(block, kind));
        size_t count = rows.size / sizeof *trigger;
        if (index < count) {
            memcpy(trigger, rows.data + index * sizeof *trigger, sizeof *trigger);
            return true;
        }
        index -= count;
    }
    return false;
}

bool map_trigger_at(Bytes map, TriggerKind kind, int x, int z, Trigger *trigger)
{
    for (size_t i = 0; map_trigger(map, kind, i, trigger); i++)
        if (trigger->x == x && trigger->z == z) return true;
    return false;
}

bool map_object_tile(Bytes map, int key_x, int key_z, int *x, int *z)
{
    for (*z = 0; *z < MAP_TILES; ++*z) {
        for (*x = 0; *x < MAP_TILES; ++*x) {
            size_t cell = MAP_CELLS + 2 * (size_t)(*z * MAP_TILES + *x);
            size_t descriptor = (size_t)(bytes_le(map, cell, 2) & 0x1FF) * DESCRIPTOR_SIZE;
            if (bytes_le(map, descriptor + DESCRIPTOR_FLAGS, 2) & DESCRIPTOR_PLACED &&
                *x + sign_extend(bytes_le(map, descriptor + DESCRIPTOR_KEY, 1), 1) == key_x &&
                *z + sign_extend(bytes_le(map, descriptor + DESCRIPTOR_KEY + 1, 1), 1) == key_z)
                return true;
        }
    }
    return false;
}
