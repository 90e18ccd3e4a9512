/* A function that can fail returns false or NULL and leaves a message that the user can act on. */
#pragma once

#include "base/base.h"

typedef struct {
    char message[1024];
} Error;

PRINTF_LIKE(2, 3) void error_set(Error *error, const char *format, ...);

/* Puts a place in front of the message, as "place: message". */
PRINTF_LIKE(2, 3) void error_locate(Error *error, const char *format, ...);

/* The same two as expressions that are false, for `return fail(error, ...)`. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_at(...) (error_locate(__VA_ARGS__), false)
