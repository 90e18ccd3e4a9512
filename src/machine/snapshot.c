#include "machine/snapshot.h"

struct Page {
    size_t references;
    uint8_t bytes[PAGE_BYTES];
};

static const uint8_t *page_bytes(const struct Page *page)
{
    static const uint8_t zeros[PAGE_BYTES];
    return page ? page->bytes : zeros;
}

Snapshot *snapshot_take(const Machine *machine, const Snapshot *neighbour)
{
    size_t page_count = machine->size / PAGE_BYTES;
    Snapshot *snapshot = allocate(1, sizeof *snapshot + page_count * sizeof(struct Page *));
    snapshot->clock = machine->clock;
    snapshot->unknown_size = machine->unknown_size;
    snapshot->page_count = page_count;

    /* Comparing costs less than tracking dirty pages on every write. */
    for (size_t i = 0; i < page_count; i++) {
        const uint8_t *bytes = machine->bytes + i * PAGE_BYTES;
        struct Page *page = neighbour ? neighbour->pages[i] : NULL;
        if (memcmp(page_bytes(page), bytes, PAGE_BYTES) != 0) {
            page = allocate(1, sizeof *page);
            memcpy(page->bytes, bytes, PAGE_BYTES);
        }
        if (page) page->references++;
        snapshot->pages[i] = page;
    }
    return snapshot;
}

void snapshot_restore(const Snapshot *snapshot, Machine *machine)
{
    machine->clock = snapshot->clock;
    machine->unknown_size = snapshot->unknown_size;
    tally_restart(&machine->writes, snapshot->clock.moment);
    for (size_t i = 0; i < snapshot->page_count; i++) {
        uint8_t *bytes = machine->bytes + i * PAGE_BYTES;
        const uint8_t *saved = page_bytes(snapshot->pages[i]);
        if (memcmp(bytes, saved, PAGE_BYTES) != 0)
            memcpy(bytes, saved, PAGE_BYTES); /* spares untouched pages */
    }
}

size_t snapshot_size(const Snapshot *snapshot, const Snapshot *other)
{
    size_t own = 0;
    for (size_t i = 0; i < snapshot->page_count; i++)
        own += snapshot->pages[i] && (!other || snapshot->pages[i] != other->pages[i]);
    return own * sizeof(struct Page) + snapshot->page_count * sizeof(struct Page *);
}

int64_t snapshot_peek(const Snapshot *snapshot, Place place)
{
    uint32_t raw = 0;
    for (uint32_t i = 0; i < place.size; i++) {
        size_t offset = place.offset + i;
        raw |= (uint32_t)page_bytes(snapshot->pages[offset / PAGE_BYTES])[offset % PAGE_BYTES] << (8 * i);
    }
    return place_value(place, raw);
}

void snapshot_free(Snapshot *snapshot)
{
    for (size_t i = 0; snapshot && i < snapshot->page_count; i++)
        if (snapshot->pages[i] && --snapshot->pages[i]->references == 0) free(snapshot->pages[i]);
    free(snapshot);
}
