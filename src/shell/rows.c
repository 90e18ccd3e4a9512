#include "shell/rows.h"

#include "base/utf8.h"
#include "shell/present.h"

enum { COLUMN_LIMIT = 16, GAP = 2 };

/* A cell up to the first width always widens its column, and one past the second never does. */
enum { USUAL_WIDTH = 40, WIDEST = 80 };

typedef struct {
    char key[32];
    KindInfo notation;
    bool is_filled;
    size_t counted, total_width; /* of the cells that are neither empty nor past WIDEST */
    bool has_width[WIDEST + 1];
    int width; /* 0 if every cell is empty */
} Column;

typedef struct {
    Column items[COLUMN_LIMIT];
    size_t count;
} Columns;

static Columns parse_columns(const char *keys)
{
    Columns columns = {0};
    for (const char *at = keys; *at && columns.count < COLUMN_LIMIT; at += strspn(at, " ")) {
        size_t length = strcspn(at, " "), key_length = strcspn(at, ": ");
        Column *column = &columns.items[columns.count++];
        column->notation.hex_digits = key_length < length ? at[key_length + 1] - '0' : 0;
        FORMAT(column->key, "%.*s", (int)key_length, at);
        at += length;
    }
    return columns;
}

static bool may_go_on(const Rows *rows, size_t index, const Text *text, const Progress *progress,
                      Error *error)
{
    if (text->count > REPLY_LIMIT)
        return fail(error, "the reply would be over %zu MiB; ask for less", REPLY_LIMIT / MIB);
    return (index + 1) % ROWS_A_REPORT || progress_report(progress, "listing", index, rows->count, error);
}

/* Tables. */

static void add_cell(const json_t *value, Kind kind, Text *text)
{
    size_t start = text->count;
    if (json_is_integer(value)) kind_add_number(text, kind, json_integer_value(value));
    if (json_is_true(value)) text_add(text, "yes");
    if (json_is_string(value)) utf8_add_printable(text, json_string_value(value));
    for (size_t i = start; i < text->count; i++)
        if (text->items[i] == '\n') text->items[i] = ' ';
    json_each (item, value) {
        text_add(text, item_index ? " " : "");
        add_cell(item, kind, text);
    }
}

/* Appends each cell with its terminator, and notes its width. */
static void measure_row(const json_t *row, Columns *columns, Text *cells)
{
    for (Column *column = columns->items; column < columns->items + columns->count; column++) {
        size_t start = cells->count;
        add_cell(json_object_get(row, column->key), &column->notation, cells);
        int width = utf8_width(text_string(cells) + start);
        column->is_filled |= cells->count > start;
        text_add_char(cells, '\0');
        if (width == 0 || width > WIDEST) continue;
        column->counted++;
        column->total_width += (size_t)width;
        column->has_width[width] = true;
    }
}

/* A cell that is far wider than the others pushes only the rest of its own row aside. */
static int choose_width(const Column *column)
{
    if (!column->is_filled) return 0;
    int width = (int)CLAMP(2 * column->total_width / MAX(column->counted, 1), USUAL_WIDTH, WIDEST);
    while (width && !column->has_width[width])
        width--;
    return MAX(width, (int)strlen(column->key));
}

/* Returns the cells of the next row. */
static const char *add_row(const char *cell, const Columns *columns, Text *text)
{
    int overhang = 0;
    for (const Column *column = columns->items; column < columns->items + columns->count; column++) {
        if (column->width) {
            overhang += utf8_width(cell) - column->width;
            text_add(text, cell);
            text_add_spaces(text, GAP - MIN(overhang, 0));
            overhang = MAX(overhang, 0);
        }
        cell += strlen(cell) + 1;
    }
    while (text->count && text->items[text->count - 1] == ' ')
        text_truncate(text, text->count - 1);
    text_add_char(text, '\n');
    return cell;
}

bool rows_add_table(const Rows *rows, Text *text, const Progress *progress, Error *error)
{
    Columns columns = parse_columns(rows->columns);
    SCOPED Text cells = {0};
    for (size_t i = 0; i < columns.count; i++) {
        for (const char *c = columns.items[i].key; *c; c++)
            text_add_char(&cells, (char)(*c == '_' ? ' ' : *c));
        text_add_char(&cells, '\0');
    }
    for (size_t i = 0; i < rows->count; i++) {
        json_auto_t *row = rows->make(rows->source, i);
        measure_row(row, &columns, &cells);
        if (!may_go_on(rows, i, &cells, progress, error)) return false;
    }
    for (size_t i = 0; i < columns.count; i++)
        columns.items[i].width = choose_width(&columns.items[i]);

    const char *cell = text_string(&cells);
    for (size_t i = 0; rows->count && i <= rows->count; i++) {
        cell = add_row(cell, &columns, text);
        if (!may_go_on(rows, i, text, progress, error)) return false;
    }
    return true;
}

static json_t *make_of_array(const void *array, size_t index)
{
    return json_incref(json_array_get(array, index));
}

Rows rows_of_array(const json_t *array, const char *columns)
{
    return (Rows){NULL, columns, columns, json_array_size(array), make_of_array, (void *)array};
}

void show_table(const json_t *array, const char *columns, Text *text)
{
    Rows rows = rows_of_array(array, columns);
    rows_add_table(&rows, text, NULL, IGNORED);
}

/* A long text, in pieces of whole lines. */

enum { PIECE_SIZE = 8 * 1024 };

static const char *piece_start(const Text *text, size_t index)
{
    const char *at = text_string(text) + MIN(index * PIECE_SIZE, text->count);
    return index ? at + strcspn(at, "\n") : at;
}

static json_t *make_piece(const void *text, size_t index)
{
    const char *start = piece_start(text, index);
    SCOPED char *piece = copy_chars(start, (size_t)(piece_start(text, index + 1) - start));
    return json_text(piece);
}

static void show_piece(const void *whole, size_t index, const json_t *piece, Text *text)
{
    text_add(text, json_string_value(piece));
}

static void free_text(void *text)
{
    array_free((Text *)text);
    free(text);
}

Rows rows_of_pieces(const char *key, Text *text)
{
    Text *taken = allocate(1, sizeof *taken);
    *taken = *text;
    *text = (Text){0};
    return (Rows){key, .count = taken->count / PIECE_SIZE + 1, make_piece, taken, free_text, show_piece,
                  true};
}

/* CSV. */

static void add_csv_value(const json_t *value, Text *text)
{
    if (json_is_integer(value)) text_add_decimal(text, json_integer_value(value));
    if (json_is_boolean(value)) text_add(text, json_is_true(value) ? "true" : "false");
    for (const char *c = json_string_value(value); c && *c; c++)
        text_add_chars(text, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    json_each (item, value) {
        if (item_index) text_add(text, json_is_string(item) ? "; " : " ");
        add_csv_value(item, text);
    }
}

/* Text is always quoted. What a spreadsheet would run as a formula gets the apostrophe that marks text. */
static void add_csv_cell(const json_t *value, Text *text)
{
    bool is_text = json_is_string(value) || json_is_array(value);
    const char *start = json_string_value(json_is_array(value) ? json_array_get(value, 0) : value);
    if (start) start += strspn(start, " \t\r\n");
    if (is_text) text_add(text, start && *start && strchr("=+-@", *start) ? "\"'" : "\"");
    add_csv_value(value, text);
    if (is_text) text_add_char(text, '"');
}

bool rows_add_lines(const Rows *rows, Text *text, const Progress *progress, Error *error)
{
    SCOPED Text lines = {0};
    for (size_t i = 0; i < rows->count; i++) {
        json_auto_t *row = rows->make(rows->source, i);
        text_truncate(&lines, 0);
        rows->show(rows->source, i, row, &lines);
        utf8_add_printable(text, text_string(&lines));
        if (!may_go_on(rows, i, text, progress, error)) return false;
    }
    return true;
}

bool rows_add_csv(const Rows *rows, Text *text, const Progress *progress, Error *error)
{
    Columns columns = parse_columns(rows->csv_columns);
    SCOPED Text line = {0};
    for (size_t i = 0; i <= rows->count; i++) {
        json_auto_t *row = i ? rows->make(rows->source, i - 1) : NULL;
        text_truncate(&line, 0);
        for (size_t column = 0; column < columns.count; column++) {
            if (row)
                add_csv_cell(json_object_get(row, columns.items[column].key), &line);
            else
                text_add(&line, columns.items[column].key);
            text_add_char(&line, column + 1 == columns.count ? '\n' : ',');
        }
        utf8_add_printable(text, text_string(&line));
        if (!may_go_on(rows, i, text, progress, error)) return false;
    }
    return true;
}

/* JSON. */

static int add_dumped(const char *chars, size_t length, void *text)
{
    text_add_chars(text, chars, length);
    return 0;
}

void text_add_json(Text *text, const json_t *value)
{
    json_dump_callback(value, add_dumped, text, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY);
}

static void add_json_characters(Text *text, const json_t *string)
{
    SCOPED Text quoted = {0};
    text_add_json(&quoted, string);
    text_add_chars(text, quoted.items + 1, quoted.count - 2);
}

bool rows_add_json(const Rows *rows, Text *text, const Progress *progress, Error *error)
{
    text_add_char(text, rows->is_one_text ? '"' : '[');
    for (size_t i = 0; i < rows->count; i++) {
        json_auto_t *row = rows->make(rows->source, i);
        if (i && !rows->is_one_text) text_add_char(text, ',');
        (rows->is_one_text ? add_json_characters : text_add_json)(text, row);
        if (!may_go_on(rows, i, text, progress, error)) return false;
    }
    text_add_char(text, rows->is_one_text ? '"' : ']');
    return true;
}
