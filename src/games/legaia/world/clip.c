/* The clip clock and the morph, which raise the local flags that scripts wait on. */
#include "games/legaia/formats/clips.h"
#include "games/legaia/state/host.h"

enum { POSE = 16, MORPH_PEAK = 0x1000 };

/* In the morph's state, each lane has a bit that is set while it is full. */
#define MORPH_FALLING (1U << 31)

bool clip_is_known(const Field *f, Node c)
{
    return peek16(f, peek32(f, c + NODE_CLIP_DATA) + CLIP_POSES);
}

int32_t clip_poses(const Field *f, Node c)
{
    return clip_is_known(f, c) ? (int32_t)peek16(f, peek32(f, c + NODE_CLIP_DATA) + CLIP_POSES)
                               : ASSUMED_POSES;
}

/* 0 if the bank is not loaded, or has no such clip. */
static uint32_t clip_address(const Field *f, Node c, int32_t clip)
{
    bool of_party =
        peek32(f, c + NODE_FLAGS) & CFLAG_PARTY_BANK && !(c == player(f) && peek32(f, RAM_PLAYER_CLIP_BANK));
    uint32_t bank = peek32(f, of_party            ? RAM_PARTY_CLIPS
                              : clip < THIRD_BANK ? RAM_SCENE_CLIPS
                                                  : RAM_EXTRA_CLIPS);
    size_t offset = clip_bank_offset(ram_bytes(f, bank), clip % THIRD_BANK);
    return offset ? bank + (uint32_t)offset : 0;
}

static uint32_t lane_weight(Node c, uint32_t lane)
{
    return c + NODE_MORPH_WEIGHTS + 2 * lane;
}

static uint32_t fill_lanes(Field *f, Node c, uint32_t lanes, bool full)
{
    for (uint32_t lane = 0; lane < lanes; lane++)
        write16(f, lane_weight(c, lane), full ? MORPH_PEAK : 0);
    return full ? ((1U << lanes) - 1) | MORPH_FALLING : 0;
}

/* These two take the morph's state, and return it changed. */
static uint32_t lane_rise(Field *f, Node c, uint32_t lane, uint32_t lanes, uint32_t state)
{
    if (state & (1U << lane | MORPH_FALLING) || (lane && !(state >> (lane - 1) & 1))) return state;
    increase16(f, lane_weight(c, lane), peek_s16(f, c + NODE_MORPH_RISES + 2 * lane) * frames_per_tick(f));
    if (peek16(f, lane_weight(c, lane)) <= MORPH_PEAK) return state;

    write16(f, lane_weight(c, lane), MORPH_PEAK);
    if (lane + 1 < lanes) return state | 1U << lane;
    bool holds = lflags(f, c, LFLAG_MORPH_HOLD);
    if (holds) put_lflags(f, c, LFLAG_MORPH_END, true);
    if (lflags(f, c, LFLAG_MORPH_RESETS)) return fill_lanes(f, c, lanes, false);
    return state | 1U << lane | (holds ? 0 : MORPH_FALLING);
}

static uint32_t lane_fall(Field *f, Node c, uint32_t lane, uint32_t lanes, uint32_t state)
{
    bool is_next = state >> lane & 1 && (lane + 1 == lanes || !(state >> (lane + 1) & 1));
    if (!(state & MORPH_FALLING) || !is_next || lflags(f, c, LFLAG_MORPH_HOLD)) return state;
    increase16(f, lane_weight(c, lane), -peek_s16(f, c + NODE_MORPH_FALLS + 2 * lane) * frames_per_tick(f));
    if (peek_s16(f, lane_weight(c, lane)) >= 0) return state;

    write16(f, lane_weight(c, lane), 0);
    state &= ~(1U << lane);
    if (lane == 0 && lflags(f, c, LFLAG_MORPH_REPEAT)) return state & ~MORPH_FALLING;
    if (lane == 0) put_lflags(f, c, LFLAG_MORPH_END, true);
    return state;
}

static void morph_tick(Field *f, Node c)
{
    enum { LANES_LIMIT = 8 };
    uint32_t lanes = MIN(peek8(f, c + NODE_MORPH_COUNT), LANES_LIMIT),
             state = peek32(f, c + NODE_MORPH_STATE);
    if (lflags(f, c, LFLAG_MORPH_FROZEN)) return;
    if (lflags(f, c, LFLAG_MORPH_FROM_PEAK)) {
        state |= fill_lanes(f, c, lanes, true);
        put_lflags(f, c, LFLAG_MORPH_FROM_PEAK, false);
    }
    if (state & MORPH_FALLING ? peek16(f, lane_weight(c, 0)) == 0
                              : peek16(f, lane_weight(c, lanes - 1)) == MORPH_PEAK)
        put_lflags(f, c, LFLAG_MORPH_END, true);
    for (uint32_t lane = 0; lane < lanes; lane++)
        state = lane_fall(f, c, lane, lanes, lane_rise(f, c, lane, lanes, state));
    settle(f, c + NODE_MORPH_STATE, state);
}

static int32_t clip_rate(Field *f, Node c)
{
    uint32_t data = peek32(f, c + NODE_CLIP_DATA);
    int32_t rate = read_s16(f, c + NODE_CLIP_RATE), divisor = (int32_t)peek8(f, data + CLIP_DIVISOR);
    return peek8(f, data + CLIP_FLAGS) & CLIP_DIVIDES_RATE && divisor ? (2 * rate + divisor - 1) / divisor
                                                                      : rate;
}

void clip_tick(Field *f, Node c)
{
    if (cflags(f, c, CFLAG_MORPHING)) morph_tick(f, c);
    int32_t clip = read_s16(f, c + NODE_CLIP), cursor = read_s16(f, c + NODE_CLIP_CURSOR);
    if (clip <= 0) return;
    if (clip != read_s16(f, c + NODE_BOUND_CLIP)) {
        write16(f, c + NODE_BOUND_CLIP, clip);
        write32(f, c + NODE_CLIP_DATA, clip_address(f, c, clip));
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
              .assumption = clip > 0 && !clip_address(f, c, clip) ? "the clip has 15 poses" : NULL);
    if (!f->machine.bare) clip_tick(f, c); /* in the game, one routine both binds and advances */
}
