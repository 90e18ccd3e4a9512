/* What a stretch of a run wrote, so that a search of the past need not replay it. Every write is counted in a
 * hash table as it happens, and history takes a summary of that table with each checkpoint. */
#pragma once

#include "base/bytes.h"

/* The writes to exactly these bits. */
typedef struct {
    uint32_t offset, mask;
    uint32_t count;
    uint32_t changed; /* the bits to which any of them gave a new value */
} WriteTally;

/* A count of this or more is not exact: there may have been any number of writes, or none. */
#define UNCOUNTED (UINT32_C(1) << 31)

/* A *blurred* block has no tallies: anything may have been written there. That is how buffers and loaded
 * files are kept, and it bounds the size of a summary. */
enum { BLUR_BYTES = 256, SUMMARY_TALLIES = 8192 };

typedef struct {
    ARRAY(WriteTally) tallies;
    Buffer blurred; /* a bit for each block; it may end early */
    bool moved;     /* there was an EVENT_LAYOUT */
} WriteSummary;

typedef struct {
    WriteTally *slots;
    uint32_t last_slot, used; /* the number of slots is a power of two */
    uint64_t since;           /* the moment from which it has counted */
    WriteSummary rest;        /* what is not in the slots */
} TallyTable;

/* Where a tally is, unless another was there first. Neighbours in memory are neighbours here. */
static ALWAYS_INLINE WriteTally *tally_home(const TallyTable *table, uint32_t offset, uint32_t mask)
{
    uint32_t index = mask == UINT32_MAX ? offset / 4 : offset + (mask * 0x9E3779B1U >> 15);
    return &table->slots[index & table->last_slot];
}

/* Counts a write that changes these bits. False, with nothing counted, if its tally is not at its home. */
static ALWAYS_INLINE bool tally_quickly(TallyTable *table, uint32_t offset, uint32_t mask, uint32_t changed)
{
    WriteTally *tally = tally_home(table, offset, mask);
    if (UNLIKELY(tally->offset != offset || tally->mask != mask)) return false;
    tally->count++;
    tally->changed |= changed;
    return true;
}

/* Makes the tally if there is none. The pointer is valid until the next call. */
WriteTally *tally_find(TallyTable *table, uint32_t offset, uint32_t mask);

/* Each stands for any writes to these bytes. The first is for a few, and leaves their neighbours exact. */
void tally_excuse(TallyTable *table, uint32_t offset, uint32_t size);
void tally_blur(TallyTable *table, uint32_t offset, uint32_t size);

/* Forgets all that was counted. It also makes a zeroed table ready for use. */
void tally_restart(TallyTable *table, uint64_t moment);
void tally_free(TallyTable *table);

WriteSummary tally_summarise(const TallyTable *table);

/* Adds `other` to `summary`, and frees it. */
void summary_join(WriteSummary *summary, WriteSummary *other);

/* Whether a blurred block has any of the bits of `wanted`, which has a byte for each of the machine's. */
bool summary_blurs(const WriteSummary *summary, const uint8_t *wanted);
size_t summary_size(const WriteSummary *summary);
void summary_free(WriteSummary *summary);
