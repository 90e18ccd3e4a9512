/* Lists of rows, as a table, as CSV or as JSON. */
#pragma once

#include "base/progress.h"
#include "base/text.h"

#include <jansson.h>

#define REPLY_LIMIT (384 * MIB) /* of the text that rows become */

enum { ROWS_A_REPORT = 256 };

/* A row takes kilobytes as a JSON object, so a list that may be long makes each only as it is presented. A
 * zeroed Rows is no list. */
typedef struct {
    const char *key;     /* in the reply's JSON */
    const char *columns; /* as in "id:2 name state"; a digit after the colon asks for that many in hex */
    const char *csv_columns;
    size_t count;
    json_t *(*make)(const void *source, size_t index);
    void *source;
    void (*free_source)(void *source);
    void (*show)(const void *source, size_t index, const json_t *row, Text *text); /* if they make no table */
    bool is_one_text; /* each is a piece of one string */
} Rows;

/* Each appends text that is safe for a terminal, and fails if the user cancels or past REPLY_LIMIT. A table
 * has aligned columns under a heading, and leaves out those that are empty. */
bool rows_add_table(const Rows *rows, Text *text, const Progress *progress, Error *error);
bool rows_add_lines(const Rows *rows, Text *text, const Progress *progress, Error *error);
bool rows_add_csv(const Rows *rows, Text *text, const Progress *progress, Error *error);
bool rows_add_json(const Rows *rows, Text *text, const Progress *progress, Error *error);

/* The rows of an array of objects, which is borrowed. */
Rows rows_of_array(const json_t *array, const char *columns);
void show_table(const json_t *array, const char *columns, Text *text);

/* A text that may be too long to present in one go. It is emptied. */
Rows rows_of_pieces(const char *key, Text *text);

/* Appends a value as one line of ASCII, which holds no terminal controls. */
void text_add_json(Text *text, const json_t *value);
