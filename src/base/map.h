/* A hash table from 64-bit keys to 64-bit values. A zeroed Map is empty. */
#pragma once

#include "base/base.h"

typedef struct {
    struct MapSlot *slots;
    size_t count, capacity;
} Map;

/* The value stored under `key`, or NULL. The pointer is valid until the next map_put. */
uint64_t *map_find(const Map *map, uint64_t key);
void map_put(Map *map, uint64_t key, uint64_t value);

/* Adds one to the value under `key`, which starts at 0, and returns the sum. */
uint64_t map_count_up(Map *map, uint64_t key);
void map_free(Map *map);
