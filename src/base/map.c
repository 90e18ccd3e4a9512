#include "base/map.h"

struct MapSlot {
    uint64_t key, value;
    bool used;
};

static struct MapSlot *slot_for(const Map *map, uint64_t key)
{
    size_t at = (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; at++) {
        struct MapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->used || slot->key == key) return slot;
    }
}

uint64_t *map_find(const Map *map, uint64_t key)
{
    if (map->count == 0) return NULL;
    struct MapSlot *slot = slot_for(map, key);
    return slot->used ? &slot->value : NULL;
}

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = allocate(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].used) *slot_for(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void map_put(Map *map, uint64_t key, uint64_t value)
{
    if (map->count * 2 >= map->capacity) grow(map);
    struct MapSlot *slot = slot_for(map, key);
    map->count += !slot->used;
    *slot = (struct MapSlot){key, value, true};
}

uint64_t map_count_up(Map *map, uint64_t key)
{
    uint64_t *count = map_find(map, key);
    if (count) return ++*count;
    map_put(map, key, 1);
    return 1;
}

void map_free(Map *map)
{
    free(map->slots);
    *map = (Map){0};
}
