#include "machine/tally.h"

/* A table is at most a quarter full until it has the most slots, so that few tallies are away from home. */
enum { FEWEST_SLOTS = 1 << 12, MOST_SLOTS = 1 << 17, PROBE_STRIDE = 40503 };

static void blur_block(WriteSummary *summary, uint32_t block)
{
    Buffer *bits = &summary->blurred;
    if (block / 8 >= bits->count) buffer_extend(bits, block / 8 + 1 - bits->count);
    bits->items[block / 8] |= (uint8_t)(1 << block % 8);
}

static bool is_blurred(const WriteSummary *summary, uint32_t block)
{
    return block / 8 < summary->blurred.count && summary->blurred.items[block / 8] >> block % 8 & 1;
}

static uint32_t first_block(const WriteTally *tally)
{
    return tally->offset / BLUR_BYTES;
}

static uint32_t last_block(const WriteTally *tally)
{
    return (tally->offset + (uint32_t)(31 - __builtin_clz(tally->mask)) / 8) / BLUR_BYTES;
}

static void drop_blurred(WriteSummary *summary)
{
    array_keep(tally, &summary->tallies,
               !is_blurred(summary, first_block(tally)) || !is_blurred(summary, last_block(tally)));
}

/* Blurs the blocks that have the most tallies, until the rest fit. */
static void condense(WriteSummary *summary)
{
    drop_blurred(summary);
    if (summary->tallies.count <= SUMMARY_TALLIES) return;
    uint32_t blocks = 0;
    array_each (tally, &summary->tallies)
        blocks = MAX(blocks, first_block(tally) + 1);
    SCOPED uint32_t *crowds = allocate(blocks, sizeof *crowds);
    array_each (tally, &summary->tallies)
        crowds[first_block(tally)]++;

    size_t left = summary->tallies.count;
    for (uint32_t crowded = BLUR_BYTES; left > SUMMARY_TALLIES; crowded = crowded * 3 / 4) {
        for (uint32_t block = 0; block < blocks && left > SUMMARY_TALLIES; block++) {
            if (crowds[block] <= crowded) continue;
            blur_block(summary, block);
            left -= crowds[block];
            crowds[block] = 0;
        }
    }
    drop_blurred(summary);
}

static void add_rest(WriteSummary *summary, const WriteSummary *other)
{
    Buffer *bits = &summary->blurred;
    if (other->blurred.count > bits->count) buffer_extend(bits, other->blurred.count - bits->count);
    for (size_t i = 0; i < other->blurred.count; i++)
        bits->items[i] |= other->blurred.items[i];
    summary->moved |= other->moved;
}

WriteSummary tally_summarise(const TallyTable *table)
{
    WriteSummary summary = {0};
    add_rest(&summary, &table->rest);
    array_reserve(&summary.tallies, table->used);
    for (const WriteTally *slot = table->slots; slot <= table->slots + table->last_slot; slot++)
        if (slot->count && slot->mask) summary.tallies.items[summary.tallies.count++] = *slot;
    condense(&summary);
    summary.tallies.capacity = summary.tallies.count;
    summary.tallies.items = reallocate(summary.tallies.items, summary.tallies.count, sizeof(WriteTally));
    return summary;
}

static void empty_slots(TallyTable *table, size_t expected)
{
    uint32_t count = FEWEST_SLOTS;
    while (count < MOST_SLOTS && count < 4 * expected)
        count *= 2;
    free(table->slots);
    table->slots = allocate(count, sizeof *table->slots);
    table->last_slot = count - 1;
    table->used = 0;
}

static void add_tally(TallyTable *table, const WriteTally *tally)
{
    WriteTally *sum = tally_find(table, tally->offset, tally->mask);
    sum->changed |= tally->changed;
    sum->count = (uint32_t)MIN((uint64_t)sum->count + tally->count, UNCOUNTED);
}

static void add_summary(TallyTable *table, const WriteSummary *summary)
{
    add_rest(&table->rest, summary);
    array_each (tally, &summary->tallies)
        add_tally(table, tally);
}

static void grow(TallyTable *table)
{
    SCOPED WriteTally *old = table->slots;
    uint32_t last = table->last_slot;
    table->slots = NULL;
    empty_slots(table, 2 * (size_t)table->used);
    for (uint32_t i = 0; i <= last; i++)
        if (old[i].mask) add_tally(table, &old[i]);
}

static void make_room(TallyTable *table)
{
    SCOPED_BY(summary_free) WriteSummary summary = tally_summarise(table);
    empty_slots(table, MOST_SLOTS);
    add_summary(table, &summary);
}

WriteTally *tally_find(TallyTable *table, uint32_t offset, uint32_t mask)
{
    WriteTally *home = tally_home(table, offset, mask), *slot = home;
    while (slot->mask && (slot->mask != mask || slot->offset != offset))
        slot = &table->slots[(size_t)(slot - table->slots + PROBE_STRIDE) & table->last_slot];
    if (slot->mask && slot->count % UNCOUNTED / 2 > home->count % UNCOUNTED) {
        /* The busier takes the home. All probes go the same way, so the other is still found. */
        WriteTally busier = *slot;
        *slot = *home;
        *(slot = home) = busier;
    }
    if (slot->mask || !mask) return slot;

    bool can_grow = table->last_slot + 1 < MOST_SLOTS;
    if (table->used > table->last_slot / (can_grow ? 4 : 2)) {
        (can_grow ? grow : make_room)(table);
        return tally_find(table, offset, mask);
    }
    table->used++;
    *slot = (WriteTally){offset, mask};
    return slot;
}

void tally_excuse(TallyTable *table, uint32_t offset, uint32_t size)
{
    for (uint32_t done = 0; done < size; done += 4) {
        uint32_t mask = mask_of_size(MIN(size - done, 4));
        add_tally(table, &(WriteTally){offset + done, mask, UNCOUNTED, mask});
    }
}

void tally_blur(TallyTable *table, uint32_t offset, uint32_t size)
{
    for (uint32_t block = offset / BLUR_BYTES; block * BLUR_BYTES < offset + size; block++)
        blur_block(&table->rest, block);
}

/* A game writes the same places over and over, so they keep their slots unless most have gone quiet. */
void tally_restart(TallyTable *table, uint64_t moment)
{
    uint32_t busy = 0;
    for (uint32_t i = 0; table->slots && i <= table->last_slot; i++) {
        busy += table->slots[i].count > 0;
        table->slots[i].count = table->slots[i].changed = 0;
    }
    if (busy <= table->used / 2) empty_slots(table, busy);
    summary_free(&table->rest);
    table->since = moment;
}

void tally_free(TallyTable *table)
{
    free(table->slots);
    summary_free(&table->rest);
    *table = (TallyTable){0};
}

void summary_join(WriteSummary *summary, WriteSummary *other)
{
    SCOPED_BY(tally_free) TallyTable table = {0};
    empty_slots(&table, MAX(summary->tallies.count, other->tallies.count));
    add_summary(&table, summary);
    add_summary(&table, other);
    summary_free(summary);
    summary_free(other);
    *summary = tally_summarise(&table);
}

bool summary_blurs(const WriteSummary *summary, const uint8_t *wanted)
{
    static const uint8_t none[BLUR_BYTES];
    for (uint32_t block = 0; block < 8 * summary->blurred.count; block++)
        if (is_blurred(summary, block) && memcmp(wanted + block * BLUR_BYTES, none, BLUR_BYTES) != 0)
            return true;
    return false;
}

size_t summary_size(const WriteSummary *summary)
{
    return summary->tallies.capacity * sizeof(WriteTally) + summary->blurred.capacity;
}

void summary_free(WriteSummary *summary)
{
    array_free(&summary->tallies);
    array_free(&summary->blurred);
    summary->moved = false;
}
