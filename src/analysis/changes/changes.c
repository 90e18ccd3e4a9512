#include "analysis/changes/changes.h"

#include "base/align.h"
#include "game/analysis.h"
#include "program/record_match.h"

static const Location no_place = {NOWHERE, NOWHERE, NOWHERE};

Change *changes_add(ChangeList *changes, ChangeKind kind, const char *what, Location at, const char *name,
                    const char *text)
{
    array_push(changes, (Change){kind, what, at, NOWHERE, copy_string(name), copy_string(text)});
    return array_last(changes);
}

static void changes_truncate(ChangeList *changes, size_t count)
{
    for (; changes->count > count; changes->count--) {
        free(array_last(changes)->name);
        free(array_last(changes)->text);
    }
}

void changes_free(ChangeList *changes)
{
    changes_truncate(changes, 0);
    array_free(changes);
}

static const Contents *contents_of(const Comparison *comparison)
{
    return comparison->programs[BEFORE]->game->contents;
}

/* Pairing. */

/* The index of something on each side; NOWHERE on a side that lacks it. */
typedef struct {
    int index[SIDES];
} Pair;

typedef ARRAY(Pair) PairList;

/* Pairs the first of each key with the first, the second with the second, and so on. What only the later side
 * has comes last. Frees the keys. */
static PairList pair_up(HashList keys[SIDES])
{
    PairList pairs = {0};
    SCOPED_BY(map_free) Map pair_of = {0};
    for (Side side = BEFORE; side < SIDES; side++) {
        SCOPED_BY(map_free) Map repeats = {0};
        for (int i = 0; i < (int)keys[side].count; i++) {
            const uint64_t *earlier = map_find(&repeats, keys[side].items[i]);
            uint64_t ordinal = earlier ? *earlier + 1 : 0, key = keys[side].items[i] + ordinal;
            map_put(&repeats, keys[side].items[i], ordinal);
            const uint64_t *known = map_find(&pair_of, key);
            size_t pair = known ? *known : pairs.count;
            if (pair >= pairs.count) array_push(&pairs, (Pair){{NOWHERE, NOWHERE}});
            pairs.items[pair].index[side] = i;
            map_put(&pair_of, key, pair);
        }
        array_free(&keys[side]);
    }
    return pairs;
}

static ChangeKind kind_of(const Pair *pair)
{
    if (pair->index[AFTER] == NOWHERE) return CHANGE_REMOVED;
    return pair->index[BEFORE] == NOWHERE ? CHANGE_ADDED : CHANGE_CHANGED;
}

static uint64_t hash_string(const char *string, uint64_t seed)
{
    return bytes_hash(bytes_of_string(string), seed);
}

/* Properties. */

static PairList pair_properties(const PropertyList lists[SIDES], bool by_value)
{
    HashList keys[SIDES] = {0};
    for (Side side = BEFORE; side < SIDES; side++)
        array_each (property, &lists[side])
            array_push(&keys[side],
                       hash_string(property->name,
                                   hash_string(property->what,
                                               by_value ? hash_string(property->text, property->hash) : 0)));
    return pair_up(keys);
}

/* NULL on a side that lacks it. */
static const Property *paired_property(const PropertyList lists[SIDES], const Pair *pair, Side side)
{
    return pair->index[side] == NOWHERE ? NULL : &lists[side].items[pair->index[side]];
}

/* Leaves in the lists only what counts and has no equal on the other side. */
static void drop_equal_properties(PropertyList lists[SIDES], bool code_only)
{
    SCOPED PairList pairs = pair_properties(lists, true);
    for (Side side = BEFORE; side < SIDES; side++) {
        PropertyList rest = {0};
        array_each (pair, &pairs) {
            const Property *property = paired_property(lists, pair, side);
            if (!property || kind_of(pair) == CHANGE_CHANGED) continue;
            if (!code_only || !property->wording) array_push(&rest, *property);
        }
        array_free(&lists[side]);
        lists[side] = rest;
    }
}

/* Frees the lists. */
static void compare_properties(Comparison *comparison, PropertyList lists[SIDES], const Location at[SIDES])
{
    drop_equal_properties(lists, comparison->code_only);
    SCOPED PairList pairs = pair_properties(lists, false);
    array_each (pair, &pairs) {
        const Property *old = paired_property(lists, pair, BEFORE),
                       *new = paired_property(lists, pair, AFTER);
        bool look_alike = old && new &&same(old->text, new->text);
        for (Side side = look_alike ? AFTER : BEFORE; side < SIDES; side++) {
            const Property *property = side == BEFORE ? old : new;
            if (!property) continue;
            ChangeKind kind = look_alike ? CHANGE_CHANGED : side == BEFORE ? CHANGE_REMOVED : CHANGE_ADDED;
            changes_add(&comparison->changes, kind, property->what, at[side], property->name, property->text);
        }
    }
    array_free(&lists[BEFORE]);
    array_free(&lists[AFTER]);
}

/* Scenes. */

static void compare_records(Comparison *comparison, const Pair *scenes, const Pair *records)
{
    Code codes[SIDES] = {0};
    Location at[SIDES];
    PropertyList headers[SIDES] = {0};
    for (Side side = BEFORE; side < SIDES; side++) {
        at[side] = (Location){scenes->index[side], records->index[side], NOWHERE};
        if (at[side].record == NOWHERE) continue;
        codes[side] = program_code(comparison->programs[side], at[side].scene, at[side].record);
    }
    ChangeKind kind = kind_of(records);
    const char *was = kind == CHANGE_CHANGED ? code_record(&codes[BEFORE])->label : NULL;
    bool keeps_label = was && same(was, code_record(&codes[AFTER])->label), has_moved = was && !keeps_label;
    if (keeps_label && bytes_equal(codes[BEFORE].bytes, codes[AFTER].bytes)) return;

    Side shown = kind == CHANGE_REMOVED ? BEFORE : AFTER;
    char old_size[32] = "", text[96];
    if (codes[BEFORE].bytes.size != codes[AFTER].bytes.size)
        FORMAT(old_size, "%zu -> ", codes[BEFORE].bytes.size);
    FORMAT(text, "%s, %s%zu bytes%s%s", program_record(codes[shown].program, at[shown])->role, old_size,
           codes[AFTER].bytes.size, has_moved ? ", was " : "", has_moved ? was : "");
    size_t heading = comparison->changes.count;
    changes_add(&comparison->changes, kind, "record", at[shown], "", text);

    for (Side side = BEFORE; side < SIDES; side++)
        if (codes[side].program && contents_of(comparison)->of_record)
            contents_of(comparison)->of_record(&codes[side], &headers[side]);
    compare_properties(comparison, headers, at);
    compare_code(codes, comparison->code_only, &comparison->changes);
    if (keeps_label && comparison->changes.count == heading + 1)
        changes_truncate(&comparison->changes, heading);
}

static bool both_are_whole(const Comparison *comparison)
{
    return comparison->programs[BEFORE]->has_archive && comparison->programs[AFTER]->has_archive;
}

/* A record that has a new number takes that as its key, from any that had it. */
static void follow_renumbering(const Scene *old, const Scene *new, HashList *labels)
{
    SCOPED IntList now = scene_match_records(old, new);
    SCOPED_BY(map_free) Map taken = {0};
    for (size_t i = 0; i < labels->count; i++) {
        if (now.items[i] == NOWHERE) continue;
        labels->items[i] = hash_string(new->records.items[now.items[i]].label, 0);
        map_put(&taken, labels->items[i], true);
    }
    for (size_t i = 0; i < labels->count; i++)
        if (now.items[i] == NOWHERE && map_find(&taken, labels->items[i]))
            labels->items[i] = hash_string(old->records.items[i].label, 1);
}

static void compare_scenes(Comparison *comparison, const Pair *scenes)
{
    const Contents *contents = contents_of(comparison);
    Location at[SIDES];
    PropertyList properties[SIDES] = {0};
    HashList labels[SIDES] = {0};
    for (Side side = BEFORE; side < SIDES; side++) {
        Program *program = comparison->programs[side];
        const Scene *scene = program_scene(program, scenes->index[side]);
        at[side] = (Location){scene->index, NOWHERE, NOWHERE};
        if (contents->of_scene) contents->of_scene(program, scene->index, &properties[side]);
        if (contents->around_scene && both_are_whole(comparison) &&
            program_find_scene(program, scene->name) ==
                scene->index) /* a second file shares the first's map */
            contents->around_scene(program, scene->index, &properties[side]);

        /* A scene's main file on its own says nothing of the records in its others, which come last. */
        const Scene *other = program_scene(comparison->programs[!side], scenes->index[!side]);
        bool main_only =
            program->has_archive && !both_are_whole(comparison) && other->size == other->bytes.count;
        array_each (record, &scene->records)
            if (!main_only || record->offset < scene->size)
                array_push(&labels[side], hash_string(record->label, 0));
    }
    compare_properties(comparison, properties, at);
    if (!comparison->programs[BEFORE]->type->shares_space)
        follow_renumbering(program_scene(comparison->programs[BEFORE], scenes->index[BEFORE]),
                           program_scene(comparison->programs[AFTER], scenes->index[AFTER]), &labels[BEFORE]);

    SCOPED PairList records = pair_up(labels);
    array_each (pair, &records)
        compare_records(comparison, scenes, pair);
}

static void report_lone_scene(Comparison *comparison, const Pair *pair)
{
    Side side = kind_of(pair) == CHANGE_REMOVED ? BEFORE : AFTER;
    const Scene *scene = program_scene(comparison->programs[side], pair->index[side]);
    char text[64];
    FORMAT(text, "%zu record%s", scene->records.count, plural((int64_t)scene->records.count));
    changes_add(&comparison->changes, kind_of(pair), "scene", (Location){scene->index, NOWHERE, NOWHERE}, "",
                text);
}

/* Entries may have been renumbered, so scenes go by their names and then their order. */
static PairList pair_all_scenes(const Comparison *comparison)
{
    IntList orders[SIDES];
    HashList names[SIDES] = {0};
    for (Side side = BEFORE; side < SIDES; side++) {
        orders[side] = program_all_scenes(comparison->programs[side]);
        array_each (index, &orders[side])
            array_push(&names[side], hash_string(program_scene(comparison->programs[side], *index)->name, 0));
    }
    PairList pairs = pair_up(names);
    for (Side side = BEFORE; side < SIDES; side++) {
        array_each (pair, &pairs)
            if (pair->index[side] != NOWHERE) pair->index[side] = orders[side].items[pair->index[side]];
        array_free(&orders[side]);
    }
    return pairs;
}

static bool is_lone_scene(const Program *program)
{
    return program_is_one_scene(program);
}

static bool pair_scenes(const Comparison *comparison, PairList *pairs, Error *error)
{
    Side lone = is_lone_scene(comparison->programs[BEFORE]) ? BEFORE : AFTER;
    Program *other = comparison->programs[!lone];
    if (!is_lone_scene(comparison->programs[lone])) {
        *pairs = pair_all_scenes(comparison);
        return true;
    }
    Pair pair = {{0, 0}};
    if (!is_lone_scene(other)) {
        const Scene *scene = program_scene(comparison->programs[lone], 0);
        char file[96];
        FORMAT(file, "%s.%d", scene->name, scene->entry);
        pair.index[!lone] = program_find_scene(other, file);
        if (pair.index[!lone] == NOWHERE) pair.index[!lone] = program_find_scene(other, scene->name);
        if (pair.index[!lone] == NOWHERE)
            return fail(error, "%s has no scene `%s`; name %s after the scene that it replaces", other->title,
                        scene->name, comparison->programs[lone]->title);
    }
    array_push(pairs, pair);
    return true;
}

/* The archive. */

static void describe_bytes(Bytes before, Bytes after, Text *text)
{
    size_t shared = MIN(before.size, after.size), first = 0, count = 0;
    for (size_t i = shared; i--;) {
        if (before.data[i] == after.data[i]) continue;
        first = i;
        count++;
    }
    if (before.size != after.size)
        text_printf(text, "%zu -> %zu bytes%s", before.size, after.size, count ? "; " : "");
    if (count)
        text_printf(text, "%zu byte%s, from +0x%zx", count, count == 1 ? " differs" : "s differ", first);
}

/* False past the last asset of both. */
static bool compare_asset(Comparison *comparison, size_t index, Buffer bytes[SIDES], size_t *total)
{
    Asset assets[SIDES] = {0};
    Pair pair;
    for (Side side = BEFORE; side < SIDES; side++) {
        const Program *program = comparison->programs[side];
        bytes[side].count = 0;
        pair.index[side] =
            program->game->analysis->asset(program, index, &assets[side], &bytes[side]) ? 0 : NOWHERE;
    }
    if (pair.index[BEFORE] == NOWHERE && pair.index[AFTER] == NOWHERE) return false;
    *total = MAX(assets[BEFORE].total, assets[AFTER].total);
    bool records_say_all = comparison->code_only || comparison->programs[BEFORE]->type->shares_space;
    if (records_say_all && assets[BEFORE].holds_script && assets[AFTER].holds_script) return true;
    if (bytes_equal(buffer_bytes(&bytes[BEFORE]), buffer_bytes(&bytes[AFTER]))) return true;

    SCOPED Text text = {0};
    describe_bytes(buffer_bytes(&bytes[BEFORE]), buffer_bytes(&bytes[AFTER]), &text);
    const Asset *asset = &assets[kind_of(&pair) == CHANGE_REMOVED ? BEFORE : AFTER];
    changes_add(&comparison->changes, kind_of(&pair),
                comparison->programs[BEFORE]->game->analysis->asset_noun, no_place, asset->group,
                text_string(&text))
        ->entry = asset->entry;
    return true;
}

static bool has_assets(const Program *program)
{
    Asset asset;
    SCOPED Buffer bytes = {0};
    const Analysis *analysis = program->game->analysis;
    return analysis && analysis->asset && analysis->asset(program, 0, &asset, &bytes);
}

static bool compare_media(Comparison *comparison, Error *error)
{
    if (!has_assets(comparison->programs[BEFORE]) || !has_assets(comparison->programs[AFTER])) return true;
    PropertyList files[SIDES] = {0};
    bool going = true;
    for (Side side = BEFORE; side < SIDES && going && contents_of(comparison)->of_game; side++)
        going = contents_of(comparison)
                    ->of_game(comparison->programs[side], &files[side], comparison->progress, error);
    comparison->has_compared_files = going && files[BEFORE].count && files[AFTER].count;
    if (!comparison->has_compared_files) /* an archive that was taken off its disc */
        files[BEFORE].count = files[AFTER].count = 0;
    compare_properties(comparison, files, (Location[SIDES]){no_place, no_place});

    Buffer bytes[SIDES] = {0};
    for (size_t index = 0, total = 0; going && compare_asset(comparison, index, bytes, &total); index++)
        going = progress_report(comparison->progress, "comparing the archives", index, total, error);
    array_free(&bytes[BEFORE]);
    array_free(&bytes[AFTER]);
    return going;
}

bool compare_programs(Comparison *comparison, Error *error)
{
    const Program *before = comparison->programs[BEFORE], *after = comparison->programs[AFTER];
    if (!before->game->contents)
        return fail(error, "programs of the %s VM cannot be compared", before->game->name);

    if (!before->type->has_scenes && has_assets(before) != has_assets(after))
        return fail(error,
                    "only one side has a ROM; to see what code changes in one, open both and `diff ROM`");

    SCOPED PairList scenes = {0};
    /* An asset is known to hold a script only once the scenes have been found. */
    bool going = pair_scenes(comparison, &scenes, error) && compare_media(comparison, error);
    for (size_t i = 0; going && i < scenes.count; i++) {
        (kind_of(&scenes.items[i]) == CHANGE_CHANGED ? compare_scenes : report_lone_scene)(comparison,
                                                                                           &scenes.items[i]);
        going = progress_report(comparison->progress, "comparing scenes", i, scenes.count, error);
    }
    return going;
}
