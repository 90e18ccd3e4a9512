/* The engine's table of ramps, each of which moves a value evenly to a goal. Row 0 heads a ring of those in
 * use, oldest first. */
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"

/* clang-format off */
enum {
    RAMP_OWNER = 0x00, RAMP_ADDRESS = 0x04, RAMP_FROM = 0x08, RAMP_TO = 0x0C, RAMP_FRAMES = 0x10,
    RAMP_LEFT = 0x14, RAMP_KIND = 0x18, RAMP_NEXT = 0x1A, RAMP_PREVIOUS = 0x1C, RAMP_IN_USE = 0x1E,
    RAMP_SIZE = 0x20, RAMP_ROWS = 64,
};
/* clang-format on */

#define ramps_each(row, f)                                                                                   \
    for (uint32_t(row) = next_row(f, RAM_RAMPS), row##_left = RAMP_ROWS; (row) != RAM_RAMPS && row##_left;   \
         (row) = next_row(f, row), row##_left--)

static uint32_t row_at(uint32_t index)
{
    return RAM_RAMPS + RAMP_SIZE * (index % RAMP_ROWS);
}

static uint32_t next_row(const Field *f, uint32_t row)
{
    return row_at(peek16(f, row + RAMP_NEXT));
}

static uint32_t size_of(RampKind kind)
{
    return kind == RAMP_BYTE || kind == RAMP_HALF ? kind : 4;
}

void ramps_reset(Field *f)
{
    write_bytes(f, RAM_RAMPS, (Bytes){NULL, (size_t)RAMP_ROWS * RAMP_SIZE});
}

void ramp_start(Field *f, Ramp ramp)
{
    uint32_t index = 1, last = peek16(f, RAM_RAMPS + RAMP_PREVIOUS);
    while (index < RAMP_ROWS && peek16(f, row_at(index) + RAMP_IN_USE))
        index++;
    if (index == RAMP_ROWS || f->machine.bare) return; /* the game drops it too */

    uint32_t row = row_at(index);
    write32(f, row + RAMP_OWNER, ramp.owner);
    write32(f, row + RAMP_ADDRESS, ramp.address);
    write32(f, row + RAMP_FROM, ramp.from);
    write32(f, row + RAMP_TO, ramp.to);
    write32(f, row + RAMP_FRAMES, ramp.frames);
    write32(f, row + RAMP_LEFT, ramp.frames);
    write16(f, row + RAMP_KIND, ramp.kind);
    write16(f, row + RAMP_IN_USE, 1);
    write16(f, row + RAMP_NEXT, 0);
    write16(f, row + RAMP_PREVIOUS, last);
    write16(f, row_at(last) + RAMP_NEXT, index);
    write16(f, RAM_RAMPS + RAMP_PREVIOUS, index);
}

void host_ramp(Field *f, Node owner, uint32_t address, RampKind kind, int32_t value, int32_t frames)
{
    if (frames == 0) {
        write_sized(f, address, size_of(kind), value);
        return;
    }
    int32_t from = kind == RAMP_HALF ? peek_s16(f, address) : (int32_t)peek(f, address, size_of(kind));
    if (slice_is_script(slice_top(f)))
        HOST_CALL(f, "ramp", "dest:pointer to frames", {(int32_t)address, value, frames});
    ramp_start(f, (Ramp){owner, address, kind, from, value, frames});
}

static int32_t between(int64_t from, int64_t to, int64_t left, int64_t frames)
{
    return (int32_t)(to + (from - to) * left / MAX(frames, left));
}

static int32_t value_now(const Field *f, uint32_t row, int32_t left)
{
    int32_t from = (int32_t)peek32(f, row + RAMP_FROM), to = (int32_t)peek32(f, row + RAMP_TO),
            frames = (int32_t)peek32(f, row + RAMP_FRAMES), colour = 0;
    if (left <= 0) return to;
    if (peek16(f, row + RAMP_KIND) != RAMP_COLOUR) return between(from, to, left, frames);

    /* Green and blue have a byte of fraction, and so are rounded down and not toward their goals. */
    for (int shift = 0; shift < 24; shift += 8) {
        int fraction = shift ? 8 : 0;
        int32_t channel =
            between((from >> shift & 0xFF) << fraction, (to >> shift & 0xFF) << fraction, left, frames);
        colour |= (channel >> fraction & 0xFF) << shift;
    }
    return colour;
}

/* False once it is over. */
static bool advance(Field *f, uint32_t row)
{
    Node owner = peek32(f, row + RAMP_OWNER);
    if (node_is_dead(f, owner)) return false;
    int32_t left = (int32_t)(peek32(f, row + RAMP_LEFT) - (uint32_t)frames_per_tick(f));
    f->machine.site = owner ? node_upkeep_site(f, owner) : site_of_nobody(BY_HOST, f->host->world.scene);
    write32(f, row + RAMP_LEFT, left);
    write_sized(f, peek32(f, row + RAMP_ADDRESS), size_of(peek16(f, row + RAMP_KIND)),
                value_now(f, row, left));
    return left > 0;
}

void ramps_tick(Field *f)
{
    ramps_each (row, f) {
        if (advance(f, row)) continue;
        uint32_t next = peek16(f, row + RAMP_NEXT), previous = peek16(f, row + RAMP_PREVIOUS);
        write16(f, row + RAMP_IN_USE, 0);
        write16(f, row_at(previous) + RAMP_NEXT, next);
        write16(f, row_at(next) + RAMP_PREVIOUS, previous);
    }
}

uint64_t ramps_hash(const Field *f, uint64_t hash)
{
    ramps_each (row, f)
        if (!peek32(f, peek32(f, row + RAMP_OWNER) + NODE_IDLE_MOTION))
            hash = bytes_hash(bytes_slice(ram_bytes(f, row), 0, RAMP_KIND), hash);
    return hash;
}
