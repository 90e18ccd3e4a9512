/* The clip clock and the morph, which raise the local flags that scripts wait on. */
#include "field/host.h"
#include "field/nodes.h"

enum { ASSUMED_POSES = 15, POSE = 16, MORPH_PEAK = 0x1000 };

int32_t clip_poses(const Field *f, Node c)
{
    int32_t poses = (int32_t)peek16(f, peek32(f, c + NODE_CLIP_DATA) + 2);
    return poses ? poses : ASSUMED_POSES;
}

static int32_t morph_length(const Field *f, Node c)
{
    int32_t frames = 0;
    for (uint32_t lane = 0; lane < MIN(peek8(f, c + NODE_MORPH_COUNT), 8); lane++) {
        int32_t speed = peek_s16(f, c + NODE_MORPH_RISES + 2 * lane);
        if (speed <= 0) return -1;
        frames += (MORPH_PEAK + speed - 1) / speed;
    }
    return frames;
}

static void morph_tick(Field *f, Node c)
{
    int32_t *elapsed = &f->host->world.morph_frames[node_slot(c)], length = morph_length(f, c);
    if (length < 0 || lflags(f, c, LFLAG_MORPH_FROZEN)) return;
    *elapsed = MIN(*elapsed + frames_per_tick(f), length);
    if (*elapsed == length) put_lflags(f, c, LFLAG_MORPH_END, true);
}

static int32_t clip_rate(Field *f, Node c)
{
    uint32_t data = peek32(f, c + NODE_CLIP_DATA);
    int32_t rate = read_s16(f, c + NODE_CLIP_RATE), divisor = (int32_t)peek8(f, data + 6);
    return peek8(f, data + 1) & 1 && divisor ? (2 * rate + divisor - 1) / divisor : rate;
}

void clip_tick(Field *f, Node c)
{
    if (cflags(f, c, CFLAG_MORPHING)) morph_tick(f, c);
    int32_t clip = read_s16(f, c + NODE_CLIP), cursor = read_s16(f, c + NODE_CLIP_CURSOR);
    if (clip <= 0) return;
    if (clip != read_s16(f, c + NODE_BOUND_CLIP)) {
        write16(f, c + NODE_BOUND_CLIP, clip);
        write32(f, c + NODE_CLIP_DATA, 0); /* the stub has no animation bank */
        cursor = 0;
    }

    int32_t length = clip_poses(f, c) * POSE;
    uint32_t flags = lflags(f, c, LFLAG_HOLD | LFLAG_CLAMP | LFLAG_REVERSE | LFLAG_RESTART | LFLAG_CLIP_END);
    if (flags & LFLAG_RESTART) {
        put_lflags(f, c, LFLAG_RESTART, false);
        cursor = flags & LFLAG_REVERSE ? length - POSE : 0;
    }
    if (!(flags & LFLAG_HOLD))
        cursor += (flags & LFLAG_REVERSE ? -1 : 1) * clip_rate(f, c) * frames_per_tick(f);

    bool ended = cursor < 0;
    if (ended) cursor = flags & LFLAG_CLAMP ? 0 : cursor + length;
    if (cursor >= length - 1) {
        cursor = flags & LFLAG_CLAMP ? length - 1 : 0;
        ended = true;
    }
    write16(f, c + NODE_CLIP_CURSOR, cursor);
    if (ended || flags & LFLAG_CLIP_END) put_lflags(f, c, LFLAG_CLIP_END, ended);
}

void host_clip_bind(Field *f, Node c)
{
    int32_t clip = peek_s16(f, c + NODE_CLIP);
    HOST_CALL(f, "clip_bind", "actor:context clip", {node_id(f, c), clip},
              .assumption = clip > 0 ? "the clip has 15 poses" : NULL);
    if (!f->machine.bare) clip_tick(f, c); /* in the game, one routine both binds and advances */
}
