/* Growable arrays of any type. A zeroed array is empty. The macros evaluate `array` more than once. */
#pragma once

#include "base/base.h"

#define ARRAY(Type)                                                                                          \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

static inline void *array_grown(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    if (!UNLIKELY(!items || wanted > *capacity)) return items;
    *capacity = MAX(wanted, *capacity * 2 + 8);
    return reallocate(items, *capacity, item_size);
}

#define array_reserve(array, more)                                                                           \
    ((array)->items = array_grown((array)->items, &(array)->capacity, (array)->count + (more),               \
                                  sizeof(__typeof__(*(array)->items))))

#define array_push(array, ...)                                                                               \
    (array_reserve(array, 1), (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

/* Appends each element of another array. */
#define array_push_all(array, other)                                                                         \
    array_each (pushed, other)                                                                               \
    array_push(array, *pushed)

#define array_last(array) (&(array)->items[(array)->count - 1])

#define array_insert(array, index, ...)                                                                      \
    (array_reserve(array, 1),                                                                                \
     memmove((array)->items + (index) + 1, (array)->items + (index),                                         \
             ((array)->count++ - (index)) * sizeof(__typeof__(*(array)->items))),                            \
     (void)((array)->items[index] = (__VA_ARGS__)))

#define array_remove(array, index)                                                                           \
    ((array)->count--, (void)memmove((array)->items + (index), (array)->items + (index) + 1,                 \
                                     ((array)->count - (index)) * sizeof(__typeof__(*(array)->items))))

/* Drops the elements for which `condition` is false. In it, `item` points to each in turn. */
#define array_keep(item, array, condition)                                                                   \
    do {                                                                                                     \
        size_t kept_count = 0;                                                                               \
        array_each (item, array)                                                                             \
            if (condition) (array)->items[kept_count++] = *(item);                                           \
        (array)->count = kept_count;                                                                         \
    } while (0)

#define array_reverse(array)                                                                                 \
    for (size_t low = 0; low < (array)->count / 2; low++)                                                    \
    SWAP((array)->items[low], (array)->items[(array)->count - 1 - low])

#define array_sort(array, compare)                                                                           \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof(__typeof__(*(array)->items)), compare)    \
                    : (void)0)

#define array_free(array)                                                                                    \
    (free((void *)(array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

/* Declares `item`, a pointer to each element in turn. The body must not grow the array. */
#define array_each(item, array)                                                                              \
    for (__typeof__(*(array)->items) *(item) = (array)->items;                                               \
         (item) && (item) < (array)->items + (array)->count; (item)++)

/* For qsort: negative, zero or positive. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef ARRAY(int) IntList;

static inline bool ints_have(const IntList *list, int value)
{
    array_each (each, list)
        if (*each == value) return true;
    return false;
}

/* A list that owns its strings. */
typedef ARRAY(char *) StringList;

static inline void strings_free(StringList *list)
{
    array_each (string, list)
        free(*string);
    array_free(list);
}

/* NULL if the list has no equal string. */
static inline char **strings_find(const StringList *list, const char *string)
{
    array_each (each, list)
        if (same(*each, string)) return each;
    return NULL;
}

/* Takes the string over. */
static inline void strings_add_once(StringList *list, char *string)
{
    if (strings_find(list, string))
        free(string);
    else
        array_push(list, string);
}
