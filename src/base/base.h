/* What every file needs: the standard types, a few macros, and allocation that cannot fail. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))
#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        __typeof__(a) held = (a);                                                                            \
        (a) = (b);                                                                                           \
        (b) = held;                                                                                          \
    } while (0)
#define KIB ((size_t)1024)
#define MIB (KIB * KIB)

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define ALWAYS_INLINE __attribute__((always_inline)) inline
#define NEVER_INLINE __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* These abort when memory runs out. Every size that comes from a file is checked against a limit first. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size); /* zeroed */
__attribute__((returns_nonnull)) void *reallocate(void *block, size_t count, size_t size);
__attribute__((returns_nonnull)) char *copy_chars(const char *chars, size_t length);
__attribute__((returns_nonnull)) char *copy_string(const char *string);

/* Frees the block that a pointer holds, or the items of an ARRAY, given the address of either. */
static inline void release_block(void *holder)
{
    void *block;
    memcpy((void *)&block, holder, sizeof block);
    free(block);
}

/* Before a local variable, which must have a first value: frees it at the end of its scope. The first is for
 * a pointer or an ARRAY, and the second for anything that has its own function. */
#define SCOPED SCOPED_BY(release_block)
#define SCOPED_BY(release) __attribute__((cleanup(release)))

/* Formats into a fixed buffer, cutting what does not fit. */
PRINTF_LIKE(3, 4) void format_into(char *buffer, size_t size, const char *format, ...);
#define FORMAT(array, ...) format_into(array, sizeof(array), __VA_ARGS__)

static inline bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}
