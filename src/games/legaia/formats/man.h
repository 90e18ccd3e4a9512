/* A MAN is a scene's script file:
 *
 *     | bits | 16 floor heights | 3 counts | sections' offset | record offsets | records | 6 sections |
 * trailer | 0      2                  0x22       0x28               0x2B             data_start
 *
 * Offsets are 24 bits, from `data_start`. The three partitions hold objects, placements and cutscenes. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

enum { MAN_HEIGHTS = 2, MAN_COUNTS = 0x22, MAN_SECTIONS_OFFSET = 0x28, MAN_TABLE = 0x2B };
enum {
    MAN_HEIGHT_COUNT = 16,
    MAN_PARTITIONS = 3,
    MAN_SECTION_COUNT = 6,
    MAN_ENCOUNTER_SECTION = 0,
    MAN_NO_ENCOUNTERS_SIZE = 6, /* three strides and three counts, all 0 */
    MAN_IDLE_SECTION = 1,
    MAN_NAME_SECTION = 2
};
enum { MAN_WORLD_MAP = 0x100 };                               /* in its bits */
enum { MAN_SIZE_LIMIT = 0x62C00, MAN_RECORD_LIMIT = 0x7FFF }; /* the game's buffer, and its signed pc */

enum {
    MAN_PARTITION_LIMIT = 4096,
    MAN_SHARING_LIMIT = 4 * MAN_SIZE_LIMIT
}; /* records, and all their bytes */

typedef enum { PARTITION_OBJECTS, PARTITION_PLACEMENTS, PARTITION_CUTSCENES } Partition;

typedef struct {
    Bytes bytes;
    int counts[MAN_PARTITIONS], total;
    size_t data_start, sections_start;
    Bytes sections[MAN_SECTION_COUNT], trailer;
} Man;

/* Checks the frame of the file. Damaged records do not fail it. */
bool man_parse(Bytes bytes, Man *man, Error *error);

static inline bool man_has_idle_motion(const Man *man)
{
    return bytes_le(man->sections[MAN_IDLE_SECTION], 0, 1);
}

/* Records are numbered through all partitions by their flat index. */
int man_flat_index(const Man *man, Partition partition, int index);
Partition man_partition(const Man *man, int flat, int *index);
size_t man_record_offset(const Man *man, int flat);

/* The size of every record, which runs to the next record or to the sections. The caller frees the array. */
uint32_t *man_record_sizes(const Man *man);

typedef struct {
    Bytes label; /* Shift-JIS */
    uint8_t model, clip, x, z;
    Bytes skipped;
    Bytes none_of, all_of; /* 16-bit flags that gate a cutscene */
    size_t size;           /* and so the pc of the first instruction */
} RecordHeader;

/* False if the header is longer than the record. */
bool record_header_parse(Bytes record, Partition partition, RecordHeader *header);
void record_header_write(const RecordHeader *header, Partition partition, Buffer *out);
