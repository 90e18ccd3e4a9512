#include "games/legaia/source/disassemble_map.h"

#include "games/legaia/formats/map_rows.h"

/* The game never comes to a row that is off the map, or behind another on its tile. */
static bool is_unused(const Map *seen, MapRow row)
{
    return MAX(row.trigger.x, row.trigger.z) >= MAP_TILES || map_find(seen, row_key(row));
}

/* How many rows from `first` on say the same of a straight line of tiles. */
static size_t run_length(Bytes rows, size_t first, const Map *seen)
{
    MapRow start = rows_at(rows, first);
    if (first + 1 == rows_count(rows) || is_unused(seen, start)) return 1;
    Trigger second = rows_at(rows, first + 1).trigger;
    int dx = second.x - start.trigger.x, dz = second.z - start.trigger.z;
    size_t length = 1;
    for (MapRow due = start; abs(dx) + abs(dz) == 1 && first + length < rows_count(rows); length++) {
        due.trigger.x = (uint8_t)(due.trigger.x + dx);
        due.trigger.z = (uint8_t)(due.trigger.z + dz);
        MapRow row = rows_at(rows, first + length);
        if (memcmp(&row, &due, sizeof row) != 0 || is_unused(seen, row)) break;
    }
    return length;
}

static void add_tiles(int first, int last, Text *text)
{
    text_add_decimal(text, first);
    if (last != first) text_printf(text, "..%d", last);
    text_add(text, ", ");
}

static void add_line(const Code *scene, const Labeller *labeller, MapRow row, Trigger last, Text *text)
{
    Trigger first = row.trigger;
    text_add(text, row.kind == TRIGGER_TELEPORT ? ".teleport " : first.gate ? ".trigger " : ".object ");
    add_tiles(first.x, last.x, text);
    add_tiles(first.z, last.z, text);
    if (row.kind == TRIGGER_TELEPORT) {
        text_printf(text, "%d%s, %d%s", first.to_x / 2, first.to_x % 2 ? ".5" : "", first.to_z / 2,
                    first.to_z % 2 ? ".5" : "");
        return;
    }
    field_add_record_number(scene, labeller, first.gate ? NUMBERS_CUTSCENES : NUMBERS_CONTEXTS,
                            first.gate ? KIND_NUMBER : KIND_CONTEXT, first.record, text);
    if (first.gate > 1) text_printf(text, " gate=%d", first.gate);
}

void field_disassemble_map(const Program *program, int scene, const Labeller *labeller, Text *text)
{
    const FieldScene *details = field_scene(program, scene);
    SCOPED Buffer map = {0};
    bool has_map = field_read_map(field_program(program), details, &map);
    SCOPED Buffer all = map_rows(buffer_bytes(&map));
    Bytes rows = has_map || details->block ? buffer_bytes(&all) : details->rows;
    if (!rows_count(rows) && !details->rows.size) return;

    text_add(text, rows_are_whole(rows) ? "\n.map ; these are all of its rows\n" : "\n");
    SCOPED_BY(map_free) Map seen = {0};
    for (size_t i = 0, end; i < rows_count(rows);) {
        end = i + run_length(rows, i, &seen);
        add_line(&(Code){program, scene}, labeller, rows_at(rows, i), rows_at(rows, end - 1).trigger, text);
        text_add(text, is_unused(&seen, rows_at(rows, i)) ? " unused\n" : "\n");
        for (; i < end; i++)
            map_put(&seen, row_key(rows_at(rows, i)), true);
    }
}
