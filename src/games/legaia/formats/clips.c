#include "games/legaia/formats/clips.h"

enum { MARKER = 0x080C, CLIP_FRAME_SIZE = 16, BONE_POSE_SIZE = 8 };

size_t clip_bank_offset(Bytes bank, int clip)
{
    return clip >= 1 && (size_t)clip <= clip_bank_count(bank) ? bytes_le(bank, 4 * (size_t)clip, 4) : 0;
}

static size_t clip_size(Bytes clip)
{
    return CLIP_FRAME_SIZE +
           (size_t)BONE_POSE_SIZE * bytes_le(clip, CLIP_BONES, 1) * bytes_le(clip, CLIP_POSES, 2);
}

size_t clip_bank_size(Bytes bytes)
{
    size_t count = clip_bank_count(bytes), end = 4 + 4 * count;
    for (size_t i = 0; i < count; i++) {
        Bytes clip = bytes_from(bytes, end);
        if (clip_bank_offset(bytes, (int)i + 1) != end || bytes_le(clip, CLIP_MARKER, 2) != MARKER) return 0;
        end += clip_size(clip);
    }
    return count && end <= bytes.size ? end : 0;
}

void clip_bank_make_plain(Buffer *bank)
{
    buffer_add_le(bank, 4, THIRD_BANK - 1);
    for (uint32_t i = 0; i < THIRD_BANK - 1; i++)
        buffer_add_le(bank, 4, 4 * THIRD_BANK + i * CLIP_FRAME_SIZE);
    for (uint32_t i = 0; i < THIRD_BANK - 1; i++) {
        uint8_t *clip = buffer_extend(bank, CLIP_FRAME_SIZE);
        store_le(clip + CLIP_POSES, 2, ASSUMED_POSES);
        store_le(clip + CLIP_MARKER, 2, MARKER);
    }
}
