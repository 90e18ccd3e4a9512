/* The directives for the map's rows: trigger tiles, the scripts of objects, and teleports. */
#include "games/legaia/formats/map_rows.h"
#include "games/legaia/source/assembler.h"

/* What one line says: a row for each tile of a box. */
typedef struct {
    const char *start;
    int64_t x[2], z[2];
    MapRow row;
    bool is_named;
} RowLine;

bool parse_map(Assembler *assembler, Lexer *lexer)
{
    Buffer *rows = &assembler->draft.rows;
    if (!rows->count) array_push(rows, false);
    rows->items[0] = true;
    return lexer_expect_end(lexer);
}

/* A tile, or FIRST..LAST. */
static bool parse_tiles(Lexer *lexer, const char *what, int64_t ends[2])
{
    if (!lexer_amount(lexer, what, KIND_NUMBER, 0, UINT8_MAX, &ends[0])) return false;
    ends[1] = ends[0];
    if (lexer_accept(lexer, "..") && !lexer_amount(lexer, what, KIND_NUMBER, 0, UINT8_MAX, &ends[1]))
        return false;
    if (lexer_sees(lexer, ".")) return lexer_fail(lexer, "a row is for a whole tile");
    return lexer_expect(lexer, ",");
}

static bool parse_box(Lexer *lexer, RowLine *line)
{
    line->start = lexer->token.start;
    return parse_tiles(lexer, "x", line->x) && parse_tiles(lexer, "z", line->z);
}

static bool check_tile(Assembler *assembler, const RowLine *line, MapRow row)
{
    Assembly *assembly = &assembler->assembly;
    Lexer *lexer = &assembly->lexer;
    if (MAX(row.trigger.x, row.trigger.z) >= MAP_TILES)
        return lexer_fail_at(lexer, line->start, "the map's tiles are from 0 to %d", MAP_TILES - 1);
    const uint64_t *first = map_find(&assembler->draft.row_lines, row_key(row));
    if (!first) return true;
    SourcePlace place = source_place(assembly->source, (int)*first, 0);
    return lexer_fail_at(lexer, line->start,
                         "tile %d, %d has a row at %s:%d, and the game takes only the first", row.trigger.x,
                         row.trigger.z, place.path, place.line);
}

/* As when the row that hid it has been taken out. */
static bool check_unused(Assembler *assembler, const RowLine *line, MapRow row)
{
    return MAX(row.trigger.x, row.trigger.z) >= MAP_TILES ||
           map_find(&assembler->draft.row_lines, row_key(row)) ||
           lexer_fail_at(
               &assembler->assembly.lexer, line->start,
               "no row above has tile %d, %d, so the game would use this one; take out `unused`, or the line",
               row.trigger.x, row.trigger.z);
}

static bool add_row(Assembler *assembler, const RowLine *line, MapRow row)
{
    Draft *draft = &assembler->draft;
    size_t index = rows_count(buffer_bytes(&draft->rows));
    if (index >= MAP_ROWS_LIMIT)
        return lexer_fail_at(&assembler->assembly.lexer, line->start, "a map may have %d rows",
                             MAP_ROWS_LIMIT);
    if (line->is_named) array_push(&draft->named, (NamedUse){NOWHERE, (int32_t)index});
    if (!map_find(&draft->row_lines, row_key(row)))
        map_put(&draft->row_lines, row_key(row), (uint64_t)assembler->assembly.line_number);
    assembly_mark(&assembler->assembly, MARK_ROW, line->start, index, 0);
    rows_add(&draft->rows, row);
    return true;
}

static bool add_rows(Assembler *assembler, Lexer *lexer, const RowLine *line)
{
    bool is_unused = lexer_accept(lexer, "unused");
    int64_t width = llabs(line->x[1] - line->x[0]) + 1, depth = llabs(line->z[1] - line->z[0]) + 1;
    for (int64_t i = 0; i < width * depth; i++) {
        MapRow row = line->row;
        row.trigger.x = (uint8_t)(line->x[0] + i % width * ORDER(line->x[1], line->x[0]));
        row.trigger.z = (uint8_t)(line->z[0] + i / width * ORDER(line->z[1], line->z[0]));
        if (!(is_unused ? check_unused : check_tile)(assembler, line, row) || !add_row(assembler, line, row))
            return false;
    }
    return true;
}

static bool parse_script(Assembler *assembler, Lexer *lexer, Numbering numbering, RowLine *line)
{
    const char *what = numbered_ids(numbering, assembler->counts).noun;
    NamedUse use = {NOWHERE, (int32_t)rows_count(buffer_bytes(&assembler->draft.rows))};
    size_t named = assembler->draft.named.count;
    Amount record;
    if (!parse_box(lexer, line) || !parse_record_number(assembler, what, numbering, use, &record) ||
        !amount_check(lexer, what, &record, 0, UINT8_MAX))
        return false;
    line->row = (MapRow){TRIGGER_RECORD, {.record = (uint8_t)record.value}};
    line->is_named = assembler->draft.named.count > named;
    return true;
}

bool parse_trigger(Assembler *assembler, Lexer *lexer)
{
    RowLine line = {0};
    int64_t gate = 1;
    if (!parse_script(assembler, lexer, NUMBERS_CUTSCENES, &line)) return false;
    if (lexer_accept(lexer, "gate") &&
        !(lexer_expect(lexer, "=") && lexer_amount(lexer, "the gate", KIND_NUMBER, 1, UINT8_MAX, &gate)))
        return false;
    line.row.trigger.gate = (uint8_t)gate;
    return add_rows(assembler, lexer, &line);
}

bool parse_object(Assembler *assembler, Lexer *lexer)
{
    RowLine line = {0};
    return parse_script(assembler, lexer, NUMBERS_CONTEXTS, &line) && add_rows(assembler, lexer, &line);
}

static uint8_t half_tiles(int64_t tile)
{
    return (uint8_t)(tile << 1 | tile >> 7);
}

bool parse_teleport(Assembler *assembler, Lexer *lexer)
{
    RowLine line = {0};
    int64_t x = 0, z = 0;
    if (!parse_box(lexer, &line) || !parse_tile(lexer, "the x to arrive at", &x) ||
        !lexer_expect(lexer, ",") || !parse_tile(lexer, "the z to arrive at", &z))
        return false;
    line.row = (MapRow){TRIGGER_TELEPORT, {.to_x = half_tiles(x), .to_z = half_tiles(z)}};
    return add_rows(assembler, lexer, &line);
}
