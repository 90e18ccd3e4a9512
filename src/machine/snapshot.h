/* A machine's state at one moment. Snapshots share the pages that they have in common. */
#pragma once

#include "machine/machine.h"

enum { PAGE_BYTES = 4096 };

typedef struct {
    Clock clock;
    uint32_t unknown_size;
    size_t page_count;
    struct Page *pages[]; /* NULL for a page of zeros */
} Snapshot;

/* `neighbour` is a snapshot of the same machine to share pages with, or NULL. */
Snapshot *snapshot_take(const Machine *machine, const Snapshot *neighbour);
void snapshot_restore(const Snapshot *snapshot, Machine *machine);

/* The memory that it takes, without the pages that it shares with `other`, which may be NULL. */
size_t snapshot_size(const Snapshot *snapshot, const Snapshot *other);
int64_t snapshot_peek(const Snapshot *snapshot, Place place);
void snapshot_free(Snapshot *snapshot);
