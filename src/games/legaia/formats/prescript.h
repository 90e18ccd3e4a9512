/* A scene's prescript holds its effect programs: a 16-bit count, an offset for each record, and the records.
 * Record 0 is a table of sounds. Each of the others is a model, a spare word, and code. */
#pragma once

#include "base/bytes.h"

enum { PRESCRIPT_RECORD_LIMIT = 4096, PRESCRIPT_SIZE_LIMIT = 0x20000, EFFECT_HEADER_SIZE = 4 };

/* The number of records, or 0 if the bytes do not start with a sound table of them. Of a prescript of `size`
 * bytes, `start` need hold only the table. */
size_t prescript_count(Bytes start, size_t size);

static inline size_t prescript_offset(Bytes prescript, size_t record)
{
    return record < bytes_le(prescript, 0, 2) ? bytes_le(prescript, 2 + 2 * record, 2) : prescript.size;
}

/* The same bytes without the zeros that pad the last record. */
Bytes prescript_trimmed(Bytes prescript);
