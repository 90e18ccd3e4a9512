#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>

void *allocate(size_t count, size_t size)
{
    void *block = calloc(MAX(count, 1), MAX(size, 1));
    if (!block) abort();
    return block;
}

void *reallocate(void *block, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total)) abort();
    block = realloc(block, MAX(total, 1));
    if (!block) abort();
    return block;
}

char *copy_chars(const char *chars, size_t length)
{
    char *copy = allocate(length + 1, 1);
    if (length) memcpy(copy, chars, length);
    return copy;
}

char *copy_string(const char *string)
{
    return copy_chars(string, strlen(string));
}

void format_into(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
}
