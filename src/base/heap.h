/* A queue that gives back the item of least cost. A zeroed Heap is empty, and array_free frees one. */
#pragma once

#include "base/array.h"

typedef struct {
    int64_t cost;
    int item;
} HeapEntry;

typedef ARRAY(HeapEntry) Heap;

static inline void heap_push(Heap *heap, int64_t cost, int item)
{
    array_reserve(heap, 1);
    size_t slot = heap->count++;
    for (; slot && heap->items[(slot - 1) / 2].cost > cost; slot = (slot - 1) / 2)
        heap->items[slot] = heap->items[(slot - 1) / 2];
    heap->items[slot] = (HeapEntry){cost, item};
}

/* The heap must not be empty. */
static inline HeapEntry heap_pop(Heap *heap)
{
    HeapEntry *items = heap->items, least = items[0], last = items[--heap->count];
    size_t slot = 0;
    for (size_t child; (child = 2 * slot + 1) < heap->count; slot = child) {
        child += child + 1 < heap->count && items[child + 1].cost < items[child].cost;
        if (items[child].cost >= last.cost) break;
        items[slot] = items[child];
    }
    items[slot] = last;
    return least;
}
