/* The `args` of the menus that use story flags. */
#pragma once

#include "base/bytes.h"

/* Row n has flag `flag` + n. Of `count` rows, `rows` are offered, from `first`. */
typedef struct {
    int32_t count, first, rows, flag;
} Picker;

static inline int32_t menu_flag_at(Bytes args, size_t offset)
{
    return sign_extend(bytes_le(args, offset, 2), 2);
}

static inline Picker picker_of(Bytes args)
{
    return (Picker){(int32_t)bytes_le(args, 0, 1), (int32_t)bytes_le(args, 1, 1),
                    (int32_t)bytes_le(args, 2, 1), menu_flag_at(args, 3)};
}

/* Leaving by exit k sets `flag` + 1 + k, and `flag` too unless `other` + k is set. */
enum { BOARD_EXITS = 3 };

typedef struct {
    int32_t flag, other;
} Board;

static inline Board board_of(Bytes args)
{
    return (Board){menu_flag_at(args, 6), menu_flag_at(args, 8)};
}

static inline int32_t coin_counter_flag(Bytes args)
{
    return menu_flag_at(args, 1);
}
