/* The summaries of what was written between checkpoints. They are only a short cut: a stretch that has none
 * is replayed, and gains one by that. */
#pragma once

#include "machine/tally.h"

/* The units of work that end after the moment `from`, up to the moment `to`. */
typedef struct {
    uint64_t from, to;
    WriteSummary writes;
} Chapter;

/* By ascending moment. No two overlap. */
typedef ARRAY(Chapter) Ledger;

/* Adds what the table has counted up to `moment`, unless some of that time is in the ledger. */
void ledger_add(Ledger *ledger, const TallyTable *table, uint64_t moment);

/* The chapter with the unit that ends at `moment`, or NULL. It is valid until the machine next runs. */
const Chapter *ledger_find(const Ledger *ledger, uint64_t moment);

/* Makes one chapter of any two that meet at `moment`. */
void ledger_join_at(Ledger *ledger, uint64_t moment);

/* Drops every chapter that ends after `moment`. */
void ledger_cut(Ledger *ledger, uint64_t moment);
size_t ledger_size(const Ledger *ledger);
void ledger_free(Ledger *ledger);
