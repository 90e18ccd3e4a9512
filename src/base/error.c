#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, const char *format, ...)
{
    Error fresh; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    memcpy(error->message, fresh.message, strlen(fresh.message) + 1);
    error->code = ERROR_OTHER;
    error->line = error->column = 0;
    error->cause = 0;
}

void error_locate(Error *error, const char *format, ...)
{
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    char message[sizeof error->message];
    FORMAT(message, "%s: %s", place, error->message);
    memcpy(error->message, message, sizeof message);
    error->cause = 0;
}

void error_locate_line(Error *error, const char *path, int line, int column)
{
    char place[sizeof error->message / 2];
    FORMAT(place, column ? "%s:%d:%d" : line ? "%s:%d" : "%s", path, line, column);
    error_locate(error, "%s", place);
    error->line = line;
    error->column = column;
    error->cause = strlen(place) + strlen(": ");
}

bool error_add_line(Error *error, const Error *next)
{
    size_t used = strlen(error->message), room = sizeof error->message - used;
    bool fits = strlen(next->message) + 1 < room;
    if (fits) format_into(error->message + used, room, "\n%s", next->message);
    return fits;
}
