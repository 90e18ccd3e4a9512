#include "games/legaia/edit/renumbering.h"

#include "games/legaia/formats/map_rows.h"
#include "games/legaia/source/record_uses.h"

static bool fail_at_source_place(SourcePlace place, Error *error)
{
    return place.path && fail_at_line(error, place.path, place.line, place.column);
}

bool fail_at_place(const Program *new, Location at, bool of_record, Error *error)
{
    SourcePlace place = {0};
    source_place_of(new, at, of_record, &place);
    return fail_at_source_place(place, error);
}

bool renumbers_scripts(const Renumbering *renumbering)
{
    for (int i = 0; i < field_scene(renumbering->old, renumbering->scene)->man.total; i++)
        if (renumbering->now.items[i] != i) return true;
    return false;
}

static const char *old_label(const Renumbering *renumbering, int record)
{
    return program_record_at(renumbering->old, renumbering->scene, record)->label;
}

/* The record that a number stood for, or NOWHERE. */
static int old_meaning(const Renumbering *renumbering, Numbering numbering, int value)
{
    return field_numbered_record(renumbering->old, renumbering->scene, numbering, value);
}

/* Numbers in the source. */

typedef struct {
    const RecordUse *first;
    size_t count;
} UseRun;

static UseRun uses_in(const RecordUses *uses, int record)
{
    UseRun run = {0};
    array_each (use, uses)
        if (use->record == record && !run.count++) run.first = use;
    return run;
}

/* The old uses of the record that has become `record`, if the new ones are the same but for their numbers. */
static const RecordUse *old_counterparts(const Renumbering *renumbering, const RecordUses *old_uses,
                                         UseRun new)
{
    array_each (now, &renumbering->now) {
        if (!new.first || *now != new.first->record || *now == NOWHERE) continue;
        UseRun old = uses_in(old_uses, (int)(now - renumbering->now.items));
        bool is_same = old.count == new.count;
        for (size_t i = 0; is_same && i < old.count; i++)
            is_same = old.first[i].form == new.first[i].form;
        return is_same ? old.first : NULL;
    }
    return NULL;
}

/* Whether the new use leads to the record that `value` led to. */
static bool means_same(const Renumbering *renumbering, const RecordUse *use, int value)
{
    int old = old_meaning(renumbering, use->numbering, value),
        new = field_numbered_record(renumbering->new, 0, use->numbering, use->value);
    return old != NOWHERE && new != NOWHERE && renumbering->now.items[old] == new;
}

static void describe_use(const Renumbering *renumbering, const RecordUse *use, uint64_t count, Error *error)
{
    int old = old_meaning(renumbering, use->numbering, use->value), now = renumbering->now.items[old];
    SCOPED Text text = {0};
    record_use_add_number(use, &text);
    text_printf(&text, " in %s",
                use->record == NOWHERE ? "the map"
                                       : program_record_at(renumbering->new, 0, use->record)->label);
    if (count > 1) text_printf(&text, " and %d other place%s", (int)count - 1, plural((int64_t)count - 1));
    text_printf(&text, " was the number of %s, which ", old_label(renumbering, old));
    const Record *record = program_record(renumbering->new, (Location){0, now, 0});
    const Symbol *name =
        record ? symbols_find(&renumbering->new->symbols, KIND_CONTEXT, record->context, 0) : NULL;
    if (now == NOWHERE)
        text_add(&text, "this source no longer has");
    else if (name && !name->is_nickname)
        text_printf(&text, "now has another; write `%s`", name->name);
    else
        text_printf(&text, "now has another; give `.record %s` a name, and write that", record->label);
    error_set(error, "%s", text_string(&text));
    SourcePlace place = {0};
    record_use_place(renumbering->new, 0, use, &place);
    fail_at_source_place(place, error);
}

static uint64_t number_key(const RecordUse *use)
{
    return (uint64_t)use->numbering << 32 | (uint32_t)use->value;
}

/* A number is sound if it means what it did, or if the author has put it right. */
bool check_numbers(const Renumbering *renumbering, const Map *named, Error *error)
{
    SCOPED RecordUses old = field_record_uses(renumbering->old, renumbering->scene),
                      new = field_record_uses(renumbering->new, 0), stale = {0};
    SCOPED_BY(map_free) Map counts = {0};
    UseRun run = {0};
    const RecordUse *counterparts = NULL;
    array_each (use, &new) {
        if (map_find(named, use_key(use->record, use->pc)) ||
            old_meaning(renumbering, use->numbering, use->value) == NOWHERE ||
            means_same(renumbering, use, use->value))
            continue;
        if (!run.first || run.first->record != use->record) {
            run = uses_in(&new, use->record);
            counterparts = old_counterparts(renumbering, &old, run);
        }
        if (counterparts && means_same(renumbering, use, counterparts[use - run.first].value)) continue;
        if (map_count_up(&counts, number_key(use)) == 1) array_push(&stale, *use);
    }
    array_each (use, &stale) {
        Error next;
        describe_use(renumbering, use, *map_find(&counts, number_key(use)),
                     use == stale.items ? error : &next);
        if (use > stale.items && !error_add_line(error, &next)) break;
    }
    return !stale.count;
}

/* The map. */

static bool renumber_row(const Renumbering *renumbering, MapRow *row, Error *error)
{
    Numbering numbering = row->trigger.gate ? NUMBERS_CUTSCENES : NUMBERS_CONTEXTS;
    int old =
        row->kind == TRIGGER_RECORD ? old_meaning(renumbering, numbering, row->trigger.record) : NOWHERE;
    if (old == NOWHERE) return true;
    int now = renumbering->now.items[old],
        number = now - numbered_ids(numbering, field_scene(renumbering->new, 0)->man.counts).zero;
    if (now == NOWHERE)
        return fail(
            error,
            "the map's tile %d, %d has %s, which this source no longer has; list the rows that stay under "
            "`.map`, as `disasm` does",
            row->trigger.x, row->trigger.z, old_label(renumbering, old));
    row->trigger.record = (uint8_t)number;
    return number <= UINT8_MAX || fail(error, "the map's tile %d, %d has %s, whose new number is past 255",
                                       row->trigger.x, row->trigger.z, old_label(renumbering, old));
}

/* Changes those of the map's rows that `own` leaves in place. */
static bool renumber_map(const Renumbering *renumbering, Bytes own, Buffer *map, Error *error)
{
    SCOPED Buffer old = map_rows(buffer_bytes(map)), new = {0};
    array_push(&new, true);
    for (size_t i = 0; i < rows_count(buffer_bytes(&old)); i++) {
        MapRow row = rows_at(buffer_bytes(&old), i);
        bool is_replaced = rows_find(own, row) < rows_count(own);
        if (!is_replaced && !renumber_row(renumbering, &row, error)) return false;
        if (is_replaced && row.kind == TRIGGER_RECORD && !row.trigger.gate &&
            rows_at(own, rows_find(own, row)).trigger.gate)
            return fail(error,
                        "the map's tile %d, %d gives an object its script, so it cannot be a `.trigger`",
                        row.trigger.x, row.trigger.z);
        rows_add(&new, row);
    }
    return map_put_rows(map, buffer_bytes(&new));
}

/* The other file goes on using the old numbers in the map and the effects that the two share. */
static bool check_sibling(const Renumbering *renumbering, const Program *game, int scene, Error *error)
{
    if (!field_has_sibling(game, scene)) return true;
    const FieldScene *old = field_scene(renumbering->old, renumbering->scene);
    bool moves = false;
    for (int i = old->first_effect; i < old->record_count; i++)
        moves |= renumbering->now.items[i] - field_scene(renumbering->new, 0)->first_effect !=
                 i - old->first_effect;

    SCOPED Buffer map = {0};
    field_read_own_map(field_program(game), field_scene(game, scene), &map);
    SCOPED Buffer rows = map_rows(buffer_bytes(&map));
    for (size_t i = 0; i < rows_count(buffer_bytes(&rows)); i++) {
        MapRow was = rows_at(buffer_bytes(&rows), i), now = was;
        moves |= renumber_row(renumbering, &now, IGNORED) && now.trigger.record != was.trigger.record;
    }
    return !moves ||
           fail(error,
                "the files of %s share its map and its effects, so the records that those name must keep "
                "their numbers; add new ones after the last",
                program_scene(game, scene)->name);
}

static bool check_room(const Program *game, const Block *block, Bytes old, Bytes new, Error *error)
{
    const Archive *archive = &field_program(game)->archive;
    bool changes_own = !bytes_equal(bytes_slice(old, 0, MAP_FILE_SIZE), bytes_slice(new, 0, MAP_FILE_SIZE)),
         changes_extra = !bytes_equal(bytes_from(old, MAP_FILE_SIZE), bytes_from(new, MAP_FILE_SIZE));
    if (changes_own && !block_has_map(archive, block))
        return fail(error, "the disc has no map of %s to put new rows in", block->name);
    return !changes_extra || block_has_extra_triggers(archive, block) ||
           fail(error, "the map has no room for so many rows");
}

bool settle_rows(const Renumbering *renumbering, const Program *game, int scene, Buffer *rows, Error *error)
{
    const FieldScene *details = field_scene(game, scene);
    Bytes given = field_scene(renumbering->new, 0)->rows;
    SCOPED Buffer own = {0}, present = {0}, map = {0};
    field_read_own_map(field_program(game), details, &own);
    if (!own.count) {
        buffer_add(rows, given);
        return true;
    }
    field_read_map(field_program(game), details, &present);
    buffer_add(&map, buffer_bytes(&own));
    if (!check_sibling(renumbering, game, scene, error) ||
        (!rows_are_whole(given) && !renumber_map(renumbering, given, &map, error)))
        return false;
    if (!map_put_rows(&map, given)) return fail(error, "the map has no room for so many rows");

    if (bytes_equal(buffer_bytes(&map), buffer_bytes(&own))) return true;
    if (bytes_equal(buffer_bytes(&map), buffer_bytes(&present)))
        buffer_add(rows, details->rows);
    else
        *rows = map_rows(buffer_bytes(&map));
    return !details->block || check_room(game, details->block, buffer_bytes(&own), buffer_bytes(&map), error);
}
