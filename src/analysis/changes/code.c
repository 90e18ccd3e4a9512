/* Compares the listings of two records. Rows are lined up without their targets, and then each pair of jumps
 * must lead to the same place in that line-up. */
#include "analysis/changes/changes.h"
#include "base/align.h"

enum { DATA_SHOWN = 12, DATA_GAP = 4 }; /* so many equal bytes part two changes of data */

typedef struct {
    const Code *code;
    InstructionList rows; /* those that count; a run of data is one row */
    HashList hashes;
    IntList matches_before; /* for each row, and for the end */
} HashedRows;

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

static HashedRows listing_new(const Code *code, bool code_only)
{
    HashedRows listing = {code};
    SCOPED InstructionList all = rows_with_whole_data(code);
    array_reserve(&listing.rows, all.count);
    array_each (row, &all) {
        uint64_t hash = code_row_key(code, row) + !row->mnemonic;
        if (!code->program->game->contents->row_counts(code, row, code_only, &hash)) continue;
        array_push(&listing.rows, *row);
        array_push(&listing.hashes, hash);
    }
    return listing;
}

static size_t match_row(const Match *match, Side side)
{
    return side == BEFORE ? match->before : match->after;
}

static void count_matches(HashedRows *listing, Side side, const MatchList *matches)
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
} JumpEnd;

static JumpEnd jump_end(const HashedRows *listing, int32_t target)
{
    if (!code_holds(listing->code, target)) return (JumpEnd){NOWHERE, target};
    int index = flow_index_at(&listing->rows, target);
    int32_t offset = index == NOWHERE ? 0 : target - listing->rows.items[index].pc;
    bool in_row = index != NOWHERE && offset < (int32_t)listing->rows.items[index].size;
    return in_row ? (JumpEnd){listing->matches_before.items[index], offset}
                  : (JumpEnd){listing->matches_before.items[index + 1], 0};
}

static bool same_targets(const HashedRows listings[SIDES], const Match *match)
{
    const Instruction *before = &listings[BEFORE].rows.items[match->before];
    const Instruction *after = &listings[AFTER].rows.items[match->after];
    if (before->may_skip) return true; /* its target is whatever follows the next row */
    for (size_t i = 0; i < MIN(before->target_count, after->target_count); i++) {
        JumpEnd old = jump_end(&listings[BEFORE], before->targets[i]);
        JumpEnd new = jump_end(&listings[AFTER], after->targets[i]);
        if (old.matches_before != new.matches_before || old.offset != new.offset) return false;
    }
    return true;
}

static void report_row(const Code *code, Instruction row, Side side, ChangeList *changes)
{
    SCOPED Text text = {0};
    uint32_t size = row.size;
    if (!row.mnemonic) row.size = MIN(size, DATA_SHOWN);
    code_add_row(code, &row, &text);
    if (row.size < size) text_printf(&text, ", ... (%u bytes)", size);
    changes_add(changes, side == BEFORE ? CHANGE_REMOVED : CHANGE_ADDED,
                row.mnemonic ? "instruction" : "data", (Location){code->scene, code->record, row.pc}, "",
                text_string(&text));
}

/* Rows of one side that have no match, and the bytes that they span. */
typedef struct {
    const Code *code;
    const Instruction *rows, *end;
    int32_t start, size;
    bool *is_data; /* by byte */
} Hunk;

static Hunk hunk_new(const HashedRows *listing, size_t from, size_t to)
{
    Hunk hunk = {listing->code};
    if (from == to) return hunk;
    hunk.rows = listing->rows.items + from;
    hunk.end = listing->rows.items + to;
    hunk.start = hunk.rows->pc;
    hunk.size = hunk.end[-1].pc + (int32_t)hunk.end[-1].size - hunk.start;
    hunk.is_data = allocate((size_t)hunk.size, sizeof *hunk.is_data);
    for (const Instruction *row = hunk.rows; row < hunk.end; row++)
        memset(hunk.is_data + (row->pc - hunk.start), !row->mnemonic, row->size);
    return hunk;
}

/* Whether both sides have the same byte of data at these offsets. */
static bool data_stays(const Hunk hunks[SIDES], int32_t before, int32_t after)
{
    return hunks[BEFORE].is_data[before] && hunks[AFTER].is_data[after] &&
           bytes_equal(code_bytes(hunks[BEFORE].code, hunks[BEFORE].start + before, 1),
                       code_bytes(hunks[AFTER].code, hunks[AFTER].start + after, 1));
}

/* Reports what lies between `head` bytes from the start of each side and `tail` bytes from its end. */
static void report_part(const Hunk hunks[SIDES], int32_t head, int32_t tail, ChangeList *changes)
{
    for (Side side = BEFORE; side < SIDES; side++) {
        const Hunk *hunk = &hunks[side];
        for (const Instruction *row = hunk->rows; row != hunk->end; row++) {
            int32_t end = MIN(instruction_end(row), hunk->start + hunk->size - tail);
            Instruction part = *row;
            part.pc = MAX(row->pc, hunk->start + head);
            part.size = (uint32_t)(end - part.pc);
            if (part.pc < end) report_row(hunk->code, part, side, changes);
        }
    }
}

/* Nothing has moved, so data is compared in place, and each stretch that differs is a change of its own. */
static void report_in_place(const Hunk hunks[SIDES], ChangeList *changes)
{
    int32_t size = hunks[BEFORE].size;
    for (int32_t start = 0, end; start < size; start = end) {
        end = start + 1;
        if (data_stays(hunks, start, start)) continue;
        for (int32_t at = end; at < MIN(size, end + DATA_GAP); at++)
            if (!data_stays(hunks, at, at)) end = at + 1;
        report_part(hunks, start, size - end, changes);
    }
}

static void report_resized(const Hunk hunks[SIDES], ChangeList *changes)
{
    int32_t before = hunks[BEFORE].size, after = hunks[AFTER].size, head = 0, tail = 0;
    while (head < MIN(before, after) && data_stays(hunks, head, head))
        head++;
    while (head + tail < MIN(before, after) && data_stays(hunks, before - 1 - tail, after - 1 - tail))
        tail++;
    report_part(hunks, head, tail, changes);
}

static void report_hunk(const HashedRows listings[SIDES], Match from, Match to, ChangeList *changes)
{
    Hunk hunks[SIDES] = {hunk_new(&listings[BEFORE], from.before, to.before),
                         hunk_new(&listings[AFTER], from.after, to.after)};
    (hunks[BEFORE].size == hunks[AFTER].size ? report_in_place : report_resized)(hunks, changes);
    free(hunks[BEFORE].is_data);
    free(hunks[AFTER].is_data);
}

void compare_code(const Code codes[SIDES], bool code_only, ChangeList *changes)
{
    HashedRows listings[SIDES] = {listing_new(&codes[BEFORE], code_only),
                                  listing_new(&codes[AFTER], code_only)};
    SCOPED MatchList matches = align(&listings[BEFORE].hashes, &listings[AFTER].hashes);
    for (Side side = BEFORE; side < SIDES; side++)
        count_matches(&listings[side], side, &matches);

    Match from = {0, 0};
    array_each (match, &matches) {
        if (!same_targets(listings, match)) continue;
        report_hunk(listings, from, *match, changes);
        from = (Match){match->before + 1, match->after + 1};
    }
    report_hunk(listings, from, (Match){listings[BEFORE].rows.count, listings[AFTER].rows.count}, changes);

    for (Side side = BEFORE; side < SIDES; side++) {
        array_free(&listings[side].rows);
        array_free(&listings[side].hashes);
        array_free(&listings[side].matches_before);
    }
}
