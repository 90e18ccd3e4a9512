/* Building a reply's data, and presenting it as text or as JSON. */
#pragma once

#include "debug/recall.h"
#include "shell/command.h"

enum { PRINT_LIMIT = 4096 }; /* items of one span */

/* Declares `item`, each element of an array in turn, and `item_index`. A null array has none. */
#define json_each(item, array)                                                                               \
    for (size_t item##_index = 0; item##_index < json_array_size(array); item##_index++)                     \
        for (const json_t *(item) = json_array_get(array, item##_index); item; (item) = NULL)

/* A JSON string of any bytes; those that are not UTF-8 are replaced. Null for NULL. */
json_t *json_text(const char *string);

/* The same, emptying and freeing the text. */
json_t *json_take_text(Text *text);
json_t *json_context(int id);
void json_put(json_t *object, const char *key, json_t *value);
json_t *json_put_array(json_t *object, const char *key); /* an empty one, for the caller to fill */

/* Adds `scene`, `record`, `pc` and, as users type it, `location`. They are null for nowhere. */
void json_put_location(json_t *object, const Machine *machine, Location location);

/* Adds `context`, `context_name` and `by`, the location, and the `instruction` if a script is acting. */
void json_put_site(json_t *object, const Machine *machine, const Site *site);
json_t *json_site(const Machine *machine, const Site *site);
json_t *json_call(const Machine *machine, const Call *call);

/* A write that history has found: when, by whom, and the change. */
json_t *json_write(const Debugger *debugger, const Write *write);

/* The `value` of an expression or a span, and its `text` for reading. NULL on an error. */
json_t *json_value(const Debugger *debugger, const Expr *expr, Error *error);
json_t *json_span(const Machine *machine, const Span *span, Error *error);

json_t *json_strings(const StringList *strings);

/* An act as the command that does it, and an array of those. */
json_t *json_act(Program *program, const Act *act);
json_t *json_acts(Program *program, const ActList *acts);

/* A member's string or number; "" or 0 if it has none. */
const char *json_get_text(const json_t *object, const char *key);
int64_t json_get_number(const json_t *object, const char *key);

/* Appends who acted and where, from the members of json_put_site. */
void show_site(const json_t *object, Text *text);

/* Appends a line of the heading and the strings, unless there are none. */
void show_joined(const char *heading, const json_t *strings, Text *text);

/* For a loop that fills an array of the reply. False, with the data dropped, if the user has cancelled. */
bool reply_may_grow(Reply *reply, const json_t *array);

/* Adds a line to the reply's `warning`, which a batch keeps out of standard output. */
void reply_warn(Reply *reply, const char *line);

/* For a command that has read the whole game: names the damaged scenes in the reply's `warning`. */
void reply_warn_of_damage(Reply *reply, const Program *program);

/* Appends the reply as lines that are safe to send to a terminal. An error is not included. This and
 * reply_json make the reply's rows, so the machine must not have changed, and the reply may fail only now. */
void reply_show(Reply *reply, Text *text);

/* Adds a line to those that a run produces, emptying and freeing the text. */
void reply_add_output(Reply *reply, Text *line);

/* Moves the lines that a run has produced so far, such as traces, out of the reply and into `text`. */
void reply_drain_output(Reply *reply, Text *text);

/* The reply as one line of JSON, with "ok" and any "error". The caller frees it. */
char *reply_json(Reply *reply);
void reply_free(Reply *reply);
