/* Compares the listings of two records. Rows are lined up without their targets, and then each pair of jumps
 * must lead to the same place in that line-up. */
#include "analysis/changes.h"
#include "base/align.h"

enum { DATA_SHOWN = 12 };

typedef struct {
    const Code *code;
    InstructionList rows; /* those that count; a run of data is one row */
    HashList hashes;
    IntList matches_before; /* for each row, and for the end */
} Listing;

static InstructionList rows_with_whole_data(const Code *code)
{
    InstructionList rows = code->bytes.size ? flow_rows(code, NULL, 0) : (InstructionList){0};
    size_t kept = 0;
    array_each (row, &rows) {
        if (kept && !row->mnemonic && !rows.items[kept - 1].mnemonic)
            rows.items[kept - 1].size += row->size;
        else
            rows.items[kept++] = *row;
    }
    rows.count = kept;
    return rows;
}

static Listing listing_new(const Code *code, bool code_only)
{
    Listing listing = {code, rows_with_whole_data(code)};
    array_each (row, &listing.rows) {
        uint64_t hash = 0;
        if (!code->program->vm->contents->hash_row(code, row, code_only, &hash)) continue;
        listing.rows.items[listing.hashes.count] = *row;
        array_push(&listing.hashes, hash);
    }
    listing.rows.count = listing.hashes.count;
    return listing;
}

static size_t match_row(const Match *match, Side side)
{
    return side == BEFORE ? match->before : match->after;
}

static void count_matches(Listing *listing, Side side, const MatchList *matches)
{
    for (size_t row = 0, passed = 0; row <= listing->rows.count; row++) {
        array_push(&listing->matches_before, (int)passed);
        passed += passed < matches->count && match_row(&matches->items[passed], side) == row;
    }
}

/* Where a jump leads, in terms that hold on both sides. */
typedef struct {
    int matches_before; /* NOWHERE outside the record */
    int32_t offset;     /* into a row, or the pc outside the record */
} Landing;

static Landing landing_of(const Listing *listing, int32_t target)
{
    if (!code_holds(listing->code, target)) return (Landing){NOWHERE, target};
    int index = flow_index_at(&listing->rows, target);
    int32_t offset = index == NOWHERE ? 0 : target - listing->rows.items[index].pc;
    bool in_row = index != NOWHERE && offset < (int32_t)listing->rows.items[index].size;
    return in_row ? (Landing){listing->matches_before.items[index], offset}
                  : (Landing){listing->matches_before.items[index + 1], 0};
}

static bool same_targets(const Listing listings[SIDES], const Match *match)
{
    const Instruction *before = &listings[BEFORE].rows.items[match->before];
    const Instruction *after = &listings[AFTER].rows.items[match->after];
    if (before->may_skip) return true; /* its target is whatever follows the next row */
    for (size_t i = 0; i < MIN(before->target_count, after->target_count); i++) {
        Landing old = landing_of(&listings[BEFORE], before->targets[i]);
        Landing new = landing_of(&listings[AFTER], after->targets[i]);
        if (old.matches_before != new.matches_before || old.offset != new.offset) return false;
    }
    return true;
}

static void report_row(const Code *code, Instruction row, Side side, ChangeList *changes)
{
    if (row.size == 0) return;
    Text text = {0};
    uint32_t size = row.size;
    if (!row.mnemonic) row.size = MIN(size, DATA_SHOWN);
    code_add_row(code, &row, &text);
    if (row.size < size) text_printf(&text, ", ... (%u bytes)", size);
    changes_add(changes, side == BEFORE ? CHANGE_REMOVED : CHANGE_ADDED,
                row.mnemonic ? "instruction" : "data", (Location){code->scene, code->record, row.pc}, "",
                text_string(&text));
    array_free(&text);
}

/* Shortens two runs of data to the part in which they differ. */
static void trim_data(const Listing listings[SIDES], Instruction *before, Instruction *after)
{
    Bytes old = code_bytes(listings[BEFORE].code, before->pc, before->size);
    Bytes new = code_bytes(listings[AFTER].code, after->pc, after->size);
    uint32_t head = 0, tail = 0, shorter = MIN(before->size, after->size);
    while (head < shorter && old.data[head] == new.data[head])
        head++;
    while (head + tail < shorter && old.data[old.size - 1 - tail] == new.data[new.size - 1 - tail])
        tail++;
    *before = (Instruction){.pc = before->pc + (int32_t)head, .size = before->size - head - tail};
    *after = (Instruction){.pc = after->pc + (int32_t)head, .size = after->size - head - tail};
}

static void report_hunk(const Listing listings[SIDES], Match from, Match to, ChangeList *changes)
{
    if (to.before - from.before == 1 && to.after - from.after == 1) {
        Instruction before = listings[BEFORE].rows.items[from.before],
                    after = listings[AFTER].rows.items[from.after];
        if (!before.mnemonic && !after.mnemonic) trim_data(listings, &before, &after);
        report_row(listings[BEFORE].code, before, BEFORE, changes);
        report_row(listings[AFTER].code, after, AFTER, changes);
        return;
    }
    for (Side side = BEFORE; side < SIDES; side++)
        for (size_t row = match_row(&from, side); row < match_row(&to, side); row++)
            report_row(listings[side].code, listings[side].rows.items[row], side, changes);
}

void compare_code(const Code codes[SIDES], bool code_only, ChangeList *changes)
{
    Listing listings[SIDES] = {listing_new(&codes[BEFORE], code_only), listing_new(&codes[AFTER], code_only)};
    MatchList matches = align(&listings[BEFORE].hashes, &listings[AFTER].hashes);
    for (Side side = BEFORE; side < SIDES; side++)
        count_matches(&listings[side], side, &matches);

    Match from = {0, 0};
    array_each (match, &matches) {
        if (!same_targets(listings, match)) continue;
        report_hunk(listings, from, *match, changes);
        from = (Match){match->before + 1, match->after + 1};
    }
    report_hunk(listings, from, (Match){listings[BEFORE].rows.count, listings[AFTER].rows.count}, changes);

    array_free(&matches);
    for (Side side = BEFORE; side < SIDES; side++) {
        array_free(&listings[side].rows);
        array_free(&listings[side].hashes);
        array_free(&listings[side].matches_before);
    }
}
