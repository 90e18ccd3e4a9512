/* Records are paired by the strongest evidence first: equal bytes, then equal titles, then similar bytes, and
 * last their order between those that are paired already. */
#include "program/record_match.h"

/* Past this many pairs, likeness is not measured. */
enum { PAIRS_LIMIT = 1 << 16, LEAST_LIKENESS = 50 };

typedef struct {
    const Scene *before, *after;
    int *now; /* for each record of `before` */
    int *was; /* for each of `after` */
} RecordMatching;

static Bytes record_bytes(const Scene *scene, int index)
{
    const Record *record = &scene->records.items[index];
    return bytes_slice(buffer_bytes(&scene->bytes), record->offset, record->size);
}

/* Records of one role can stand for each other. */
static uint64_t role_key(const Scene *scene, int index)
{
    return bytes_hash(bytes_of_string(scene->records.items[index].role), 0);
}

static uint64_t bytes_key(const Scene *scene, int index)
{
    return bytes_hash(record_bytes(scene, index), role_key(scene, index));
}

static uint64_t title_key(const Scene *scene, int index)
{
    const char *title = scene->records.items[index].title;
    return title ? bytes_hash(bytes_of_string(title), role_key(scene, index)) : 0;
}

static void pair(const RecordMatching *matching, int old, int new)
{
    matching->now[old] = new;
    matching->was[new] = old;
}

typedef uint64_t RecordKey(const Scene *scene, int index);

static void count_keys(const Scene *scene, const int *partners, RecordKey *key_of, Map *counts)
{
    for (int i = 0; i < (int)scene->records.count; i++) {
        uint64_t key = partners[i] == NOWHERE ? key_of(scene, i) : 0;
        if (key) map_count_up(counts, key);
    }
}

/* Pairs those that have one key, in order, if each side has as many of them. */
static void pair_by_key(const RecordMatching *matching, RecordKey *key_of)
{
    SCOPED_BY(map_free) Map old_counts = {0}, new_counts = {0}, first = {0};
    count_keys(matching->before, matching->now, key_of, &old_counts);
    count_keys(matching->after, matching->was, key_of, &new_counts);
    SCOPED int *next = allocate(matching->after->records.count + 1, sizeof *next);
    for (int i = (int)matching->after->records.count; i--;) {
        uint64_t key = matching->was[i] == NOWHERE ? key_of(matching->after, i) : 0,
                 *later = map_find(&first, key);
        next[i] = later ? (int)*later : 0;
        if (key) map_put(&first, key, (uint64_t)i);
    }
    for (int i = 0; i < (int)matching->before->records.count; i++) {
        uint64_t key = matching->now[i] == NOWHERE ? key_of(matching->before, i) : 0,
                 *new = map_find(&first, key);
        if (!new || *map_find(&old_counts, key) != *map_find(&new_counts, key)) continue;
        pair(matching, i, (int)*new);
        *new = (uint64_t)next[*new];
    }
}

/* How many of the pairs of neighbouring bytes each record has, by a hash of them. */
typedef struct {
    int index, size;
    uint16_t counts[256];
} Profile;

typedef ARRAY(Profile) Profiles;

static Profiles unpaired_profiles(const Scene *scene, const int *partners)
{
    Profiles profiles = {0};
    for (int i = 0; i < (int)scene->records.count; i++) {
        if (partners[i] != NOWHERE) continue;
        Bytes bytes = bytes_slice(record_bytes(scene, i), 0, UINT16_MAX);
        array_push(&profiles, (Profile){i, (int)bytes.size});
        for (size_t at = 0; at < bytes.size; at++)
            array_last(&profiles)->counts[(uint8_t)(bytes.data[at] * 31 + (at ? bytes.data[at - 1] : 0))]++;
    }
    return profiles;
}

typedef struct {
    int likeness, old, new;
} Candidate;

/* In hundredths, with a hundred more for the same title. */
static int likeness(const RecordMatching *matching, const Profile *old, const Profile *new)
{
    if (role_key(matching->before, old->index) != role_key(matching->after, new->index)) return 0;
    int shared = 0;
    for (size_t i = 0; i < COUNT(old->counts); i++)
        shared += MIN(old->counts[i], new->counts[i]);
    uint64_t title = title_key(matching->before, old->index);
    return 200 * shared / MAX(old->size + new->size, 1) +
           (title && title == title_key(matching->after, new->index) ? 100 : 0);
}

static int best_first(const void *a, const void *b)
{
    const Candidate *first = a, *second = b;
    if (first->likeness != second->likeness) return ORDER(second->likeness, first->likeness);
    int distances[] = {abs(first->new - first->old), abs(second->new - second->old)};
    if (distances[0] != distances[1]) return ORDER(distances[0], distances[1]);
    return first->old != second->old ? ORDER(first->old, second->old) : ORDER(first->new, second->new);
}

static int role_count(const Scene *scene, uint64_t role)
{
    int count = 0;
    for (int i = 0; i < (int)scene->records.count; i++)
        count += role_key(scene, i) == role;
    return count;
}

/* Likeness is weak evidence, so it is asked only where records must have come or gone. */
static void pair_by_likeness(const RecordMatching *matching)
{
    SCOPED Profiles olds = unpaired_profiles(matching->before, matching->now),
                    news = unpaired_profiles(matching->after, matching->was);
    if (olds.count * news.count > PAIRS_LIMIT) return;
    SCOPED ARRAY(Candidate) candidates = {0};
    array_each (old, &olds) {
        uint64_t role = role_key(matching->before, old->index);
        if (role_count(matching->before, role) == role_count(matching->after, role)) continue;
        array_each (new, &news)
            array_push(&candidates, (Candidate){likeness(matching, old, new), old->index, new->index});
    }
    array_sort(&candidates, best_first);
    array_each (each, &candidates)
        if (each->likeness >= LEAST_LIKENESS && matching->now[each->old] == NOWHERE &&
            matching->was[each->new] == NOWHERE)
            pair(matching, each->old, each->new);
}

static int first_of_role(const Scene *scene, uint64_t role)
{
    int index = 0;
    while (index < (int)scene->records.count && role_key(scene, index) != role)
        index++;
    return index;
}

/* A record that was written anew is the one that follows the partner of the record before it. */
static void pair_by_order(const RecordMatching *matching)
{
    for (int i = 0, next = 0; i < (int)matching->before->records.count; i++) {
        uint64_t role = role_key(matching->before, i);
        if (!i || role != role_key(matching->before, i - 1)) next = first_of_role(matching->after, role);
        if (matching->now[i] == NOWHERE && next < (int)matching->after->records.count &&
            matching->was[next] == NOWHERE && role_key(matching->after, next) == role)
            pair(matching, i, next);
        if (matching->now[i] != NOWHERE) next = matching->now[i] + 1;
    }
}

IntList scene_match_records(const Scene *before, const Scene *after)
{
    IntList now = {0};
    SCOPED IntList was = {0};
    for (size_t i = 0; i < before->records.count; i++)
        array_push(&now, NOWHERE);
    for (size_t i = 0; i < after->records.count; i++)
        array_push(&was, NOWHERE);
    if (!now.count || !was.count) return now;

    const RecordMatching matching = {before, after, now.items, was.items};
    pair_by_key(&matching, bytes_key);
    pair_by_key(&matching, title_key);
    pair_by_likeness(&matching);
    pair_by_order(&matching);
    return now;
}
