/* A bank of animation clips: a 32-bit count, an offset from the bank's start for each clip, then the clips.
 *
 *     | bones | flags | poses | marker | divisor | - | 8 bytes for each bone in each pose | 8 zeros |
 *     0       1       2       4        6             8
 */
#pragma once

#include "base/bytes.h"

enum { CLIP_BONES = 0, CLIP_FLAGS = 1, CLIP_POSES = 2, CLIP_MARKER = 4, CLIP_DIVISOR = 6 };
enum { CLIP_DIVIDES_RATE = 1 }; /* in its flags */

/* The first clip that is in neither the party's bank nor the scene's; and the length of one that is unknown.
 */
enum { THIRD_BANK = 0x400, ASSUMED_POSES = 15 };

static inline size_t clip_bank_count(Bytes bank)
{
    return bytes_le(bank, 0, 4);
}

/* Where a clip lies in its bank, or 0 if there is no such clip. Scripts count clips from 1. */
size_t clip_bank_offset(Bytes bank, int clip);

/* The size of the bank that `bytes` start with, or 0 if they do not start with a whole one. */
size_t clip_bank_size(Bytes bytes);

/* Appends a bank in which every clip has the assumed length, and no bones. */
void clip_bank_make_plain(Buffer *bank);
