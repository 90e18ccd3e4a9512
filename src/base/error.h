/* A function that can fail returns false or NULL and leaves a message that the user can act on. */
#pragma once

#include "base/base.h"

typedef enum {
    ERROR_OTHER,
    ERROR_INTERRUPTED,
    ERROR_MISSPELT, /* the message names what may have been meant */
    ERROR_NO_SCENE,
} ErrorCode;

typedef struct {
    char message[1024];
    ErrorCode code;
    int line, column; /* of the text file that is at fault, or 0 */
    size_t cause;     /* where the message goes on after the file and line in front of it */
} Error;

/* For a caller that does not need to know why. */
#define IGNORED (&(Error){0})

PRINTF_LIKE(2, 3) void error_set(Error *error, const char *format, ...);

/* Puts a place in front of the message, as "place: message". */
PRINTF_LIKE(2, 3) void error_locate(Error *error, const char *format, ...);

/* The same for a line of a text file. `line` and `column` may be 0. */
void error_locate_line(Error *error, const char *path, int line, int column);

/* Adds another error's message as a further line, if there is room for it. */
bool error_add_line(Error *error, const Error *next);

/* The first three as expressions that are false, for `return fail(error, ...)`. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_at_line(...) (error_locate_line(__VA_ARGS__), false)
#define fail_in_file(error, path) fail_at_line(error, path, 0, 0)
#define fail_at(...) (error_locate(__VA_ARGS__), false)

/* The same as `fail` where a failure is another value, such as NULL. */
#define fail_with(value, ...) (error_set(__VA_ARGS__), (value))

/* The same as `fail`, with a code for callers that must tell failures apart. */
#define fail_as(error, as, ...) (error_set(error, __VA_ARGS__), (error)->code = (as), false)
