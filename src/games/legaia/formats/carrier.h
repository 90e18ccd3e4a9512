/* Finds the MANs and the clips in a block of the archive. Each is carried either packed in a bundle or plain
 * in a stream. */
#pragma once

#include "games/legaia/formats/archive.h"

enum { ASSET_MAN = 3, ASSET_CLIPS = 5, ASSET_STREAM_FOLLOWS = 0x14 };
enum { BUNDLE_DESCRIPTOR_LIMIT = 32, BUNDLE_TABLE = 8, BUNDLE_DESCRIPTOR_SIZE = 8 };

/* Both carriers describe an asset by a word with its type in the top byte and its size below. */
static inline uint32_t asset_type(uint32_t word)
{
    return word >> 24;
}

static inline uint32_t asset_size(uint32_t word)
{
    return word & 0xFFFFFF;
}

/* The game reads an entry into a buffer whose top it uses for something else. */
enum { CARRIER_SIZE_LIMIT = 0x52C00 };

/* Where a MAN lies. Offsets are from the start of the entry. */
typedef struct {
    int entry;
    bool packed;
    size_t table_offset; /* of the bundle's header */
    size_t word_offset;  /* of the MAN's type word */
    size_t payload_offset;
    size_t stored_size;
    size_t budget; /* the room for a packed MAN where it is */
} Carrier;

typedef struct {
    Carrier carrier;
    Buffer bytes;
} CarriedMan;

typedef ARRAY(CarriedMan) CarriedManList;

/* An entry that should hold a MAN, or may have, and gives none. */
typedef struct {
    int entry; /* -1 if there is no telling which */
    const char *problem;
} LostMan;

typedef ARRAY(LostMan) LostManList;

/* Every MAN of the block, the one that the game ends up with first. Those that damage has taken are appended
 * to `lost`, which may be null. */
CarriedManList block_find_mans(const Archive *archive, const Block *block, LostManList *lost);
void carried_mans_free(CarriedManList *list);

/* Each appends a bank of clips, as in formats/clips.h; or nothing, and is false, if none is sound. */
bool block_read_clips(const Archive *archive, const Block *block, Buffer *bank);
bool archive_read_party_clips(const Archive *archive, Buffer *bank);

/* Puts another MAN in the bytes of the carrier's entry, moving what follows it if need be. The entry gets
 * longer by as much as it lacks. Of several MANs in one entry, the last must be put first. */
void carrier_put_man(const Carrier *carrier, Bytes man, Buffer *entry);

/* By how much the MAN, as it is stored, can grow before its entry must; less than 0 if that must already. An
 * empty `man` stands for the one that is there. */
int64_t carrier_spare(const Carrier *carrier, Bytes entry, Bytes man);

/* The block's first entry that is a prescript, or -1. */
int block_find_prescript(const Archive *archive, const Block *block);
