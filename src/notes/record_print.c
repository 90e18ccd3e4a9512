/* The strongest evidence comes first: equal bytes; then more likeness than any other record had when the
 * print was taken; and last its old place, if nothing says that the records have shifted. */
#include "notes/record_print.h"

#include <zlib.h>

enum { HEADER_SCORE = 4, FAIR_SCORE = 4, GRAM_SIZE = 3 };

void print_store(uint8_t *digits, size_t count, uint64_t value)
{
    for (size_t i = 0; i < count; i++, value /= PRINT_BASE)
        digits[i] = value % PRINT_BASE;
}

uint32_t print_load(const uint8_t *digits, size_t count)
{
    uint32_t value = 0;
    while (count--)
        value = value * PRINT_BASE + digits[count];
    return value;
}

/* The file's format rests on this, so it is not the hash of maps, which is free to change. */
static uint32_t hash(Bytes bytes)
{
    return (uint32_t)crc32_z(0, bytes.data, bytes.size);
}

/* Each digit is of the least hash in its share of the runs of three bytes; 0 if the share is empty. */
static void draw_sketch(Bytes bytes, uint8_t *sketch)
{
    uint32_t least[SKETCH_SIZE] = {0};
    for (size_t at = 0; at + GRAM_SIZE <= bytes.size; at++) {
        uint32_t gram = hash(bytes_slice(bytes, at, GRAM_SIZE)), *slot = &least[gram % SKETCH_SIZE];
        if (!*slot || gram < *slot) *slot = gram;
    }
    for (size_t i = 0; i < SKETCH_SIZE; i++)
        sketch[i] = least[i] ? 1 + least[i] / SKETCH_SIZE % (PRINT_BASE - 1) : 0;
}

Gallery gallery_of(const Scene *scene)
{
    Gallery gallery = {0};
    array_each (record, &scene->records) {
        Bytes bytes = bytes_slice(buffer_bytes(&scene->bytes), record->offset, record->size);
        size_t header_size = (size_t)(record->entry - record->origin);
        Portrait portrait = {hash(bytes_of_string(record->role)) % PRINT_BASE};
        print_store(portrait.whole, sizeof portrait.whole, hash(bytes));
        print_store(portrait.header, sizeof portrait.header, hash(bytes_slice(bytes, 0, header_size)));
        draw_sketch(bytes_from(bytes, header_size), portrait.sketch);
        array_push(&gallery, portrait);
    }
    return gallery;
}

/* The records of a role, or only those that equal the portrait. */
static IntList peers_of(const Gallery *gallery, const Portrait *portrait, bool equal)
{
    IntList peers = {0};
    array_each (each, gallery)
        if (equal ? memcmp(each, portrait, sizeof *each) == 0 : each->role == portrait->role)
            array_push(&peers, (int)(each - gallery->items));
    return peers;
}

static int likeness(const Portrait *a, const Portrait *b)
{
    int score = memcmp(a->header, b->header, sizeof a->header) == 0 ? HEADER_SCORE : 0;
    for (size_t i = 0; i < SKETCH_SIZE; i++)
        score += a->sketch[i] && a->sketch[i] == b->sketch[i];
    return score;
}

/* Past either end of the peers it is 0. */
static uint32_t mark_at(const Gallery *gallery, const IntList *peers, size_t index)
{
    return index < peers->count ? print_load(gallery->items[peers->items[index]].whole, 2) : 0;
}

RecordPrint record_print_take(const Gallery *gallery, int record)
{
    RecordPrint print = {gallery->items[record]};
    SCOPED IntList peers = peers_of(gallery, &print.own, false), twins = peers_of(gallery, &print.own, true);
    print.count = peers.count % PRINT_BASE;
    print.twins = twins.count % PRINT_BASE;
    for (size_t i = 0; i < twins.count; i++)
        if (twins.items[i] == record) print.rank = i % PRINT_BASE;
    for (size_t i = 0; i < peers.count; i++) {
        if (peers.items[i] != record) {
            print.rival = (uint8_t)MAX(print.rival, likeness(&print.own, &gallery->items[peers.items[i]]));
            continue;
        }
        print_store(print.index, sizeof print.index, i);
        print_store(print.before, sizeof print.before, mark_at(gallery, &peers, i - 1));
        print_store(print.after, sizeof print.after, mark_at(gallery, &peers, i + 1));
    }
    return print;
}

static int find_equal(const Gallery *gallery, const RecordPrint *print)
{
    SCOPED IntList twins = peers_of(gallery, &print->own, true);
    return twins.count < PRINT_BASE && twins.count == print->twins && print->rank < twins.count
               ? twins.items[print->rank]
               : NOWHERE;
}

static int find_likest(const Gallery *gallery, const IntList *peers, const RecordPrint *print)
{
    int found = NOWHERE, best = MAX(print->rival, FAIR_SCORE - 1);
    array_each (peer, peers) {
        int score = likeness(&print->own, &gallery->items[*peer]);
        if (score >= best) found = score > best ? *peer : NOWHERE;
        best = MAX(best, score);
    }
    return found;
}

static int find_by_place(const Gallery *gallery, const IntList *peers, const RecordPrint *print)
{
    uint32_t own = print_load(print->own.whole, 2), before = print_load(print->before, 2),
             after = print_load(print->after, 2);
    int found = NOWHERE, flanked = 0;
    for (size_t i = 0; i < peers->count; i++) {
        uint32_t mark = mark_at(gallery, peers, i);
        if (mark != own && (mark == before || mark == after)) continue; /* it was a neighbour */
        bool is_flanked = mark_at(gallery, peers, i - 1) == before && mark_at(gallery, peers, i + 1) == after;
        bool is_alike = likeness(&print->own, &gallery->items[peers->items[i]]) >= FAIR_SCORE;
        if (peers->count % PRINT_BASE == print->count && i == print_load(print->index, sizeof print->index) &&
            (is_flanked || is_alike))
            return peers->items[i];
        if (is_flanked && is_alike) found = flanked++ ? NOWHERE : peers->items[i];
    }
    return found;
}

int record_print_find(const Gallery *gallery, const RecordPrint *print)
{
    SCOPED IntList peers = peers_of(gallery, &print->own, false);
    int found = find_equal(gallery, print);
    if (found == NOWHERE) found = find_likest(gallery, &peers, print);
    return found == NOWHERE ? find_by_place(gallery, &peers, print) : found;
}
