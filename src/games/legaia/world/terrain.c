/* What the resident map says of the ground: how high it is, and which regions the player is in. */
#include "games/legaia/formats/map.h"
#include "games/legaia/state/host.h"

enum { CELL_HAS_STEPS = 0x800, TIER_MASK = 15, CAMERA_ZONE_SECTION = 3 };

Bytes resident_map(const Field *f)
{
    return bytes_slice(ram_bytes(f, peek32(f, RAM_MAP)), 0, f->machine.bare ? 0 : MAP_SIZE);
}

static int32_t tile_height(Bytes map, Bytes heights, int32_t x, int32_t z)
{
    uint32_t tier = bytes_le(map, MAP_WALLS + (size_t)(z * MAP_TILES + x), 1) & TIER_MASK;
    return (int16_t)bytes_le(heights, 2 * (size_t)tier, 2);
}

int32_t floor_at(Bytes map, Bytes heights, int32_t x, int32_t z)
{
    int32_t column = x >> 7 & OFF_STAGE, row = z >> 7 & OFF_STAGE, sum = 0, weighed = 0;
    for (int32_t corner = 0; corner < 4; corner++) {
        int32_t height = tile_height(map, heights, column + (corner & 1), row + (corner >> 1));
        sum += height;
        weighed += height * (corner & 1 ? x & 127 : TILE_SIZE - (x & 127)) *
                   (corner & 2 ? z & 127 : TILE_SIZE - (z & 127));
    }
    if (!(map_tile_bits(map, column, row) & CELL_HAS_STEPS)) return weighed / (TILE_SIZE * TILE_SIZE);

    Trigger steps;
    if (!map_trigger_at(map, TRIGGER_HEIGHT, column, row, &steps)) return sum >> 2;
    int32_t quarter = (x >> 6 & 1) + 2 * (z >> 6 & 1);
    return (sum >> 2) - 32 * steps.step - 16 * (steps.quarter_steps >> 2 * quarter & 3);
}

int32_t floor_under(const Field *f, Node c, int32_t x, int32_t z)
{
    Bytes map = resident_map(f),
          heights = {f->machine.bytes + ram_offset(RAM_FLOOR_HEIGHTS, FLOOR_HEIGHTS_SIZE),
                     FLOOR_HEIGHTS_SIZE};
    return map.size ? floor_at(map, heights, x, z) : peek_s16(f, c + NODE_Y);
}

int32_t host_floor_y(Field *f, Node c)
{
    int32_t y = floor_under(f, c, peek_s16(f, c + NODE_X), peek_s16(f, c + NODE_Z));
    if (resident_map(f).size) return y;
    return HOST_CALL(f, "floor_y", "actor:context", {node_id(f, c)}, .answer = y,
                     .assumption = "with no map, the floor is where the actor stands");
}

bool follows_floor(Field *f, Node c)
{
    return cflags(f, c, CFLAG_PERSON | CFLAG_ON_FLOOR) || read8(f, RAM_WORLD_MAP);
}

void floor_tick(Field *f, Node c)
{
    enum { SLOW_CLIMB = 6, PLAYER_CLIMB = 12 };
    uint32_t flags = peek32(f, c + NODE_FLAGS);
    int32_t y = peek_s16(f, c + NODE_Y), goal = -peek_s16(f, c + NODE_HEIGHT);
    if (!(flags & CFLAG_FIXED_HEIGHT)) {
        if (c != player(f) && !follows_floor(f, c)) return;
        int32_t climb = flags & CFLAG_SLOW_FLOOR ? SLOW_CLIMB
                        : c == player(f)         ? PLAYER_CLIMB
                                                 : UINT16_MAX,
                reach = climb * frames_per_tick(f);
        goal = floor_under(f, c, peek_s16(f, c + NODE_X), peek_s16(f, c + NODE_Z));
        goal = CLAMP(goal, y - reach, y + reach);
    }
    if (goal != y) write16(f, c + NODE_Y, goal);
}

void floor_set_step(Field *f, int32_t x, int32_t z, int32_t step)
{
    Bytes map = resident_map(f);
    const uint8_t *row = map_row_at(map, TRIGGER_HEIGHT, x, z);
    if (row) write16(f, peek32(f, RAM_MAP) + (uint32_t)(row - map.data) + offsetof(Trigger, step), step);
}

void regions_refresh(Field *f, int32_t x, int32_t z)
{
    if (!f->machine.bare) settle(f, RAM_REGIONS, map_regions_at(resident_map(f), x, z));
}

void regions_refresh_at_player(Field *f, int32_t bias)
{
    regions_refresh(f, (peek_s16(f, player(f) + NODE_X) + bias) >> 7,
                    (peek_s16(f, player(f) + NODE_Z) + bias) >> 7);
}

void camera_load_zone(Field *f, int32_t x, int32_t z)
{
    if (!f->machine.bare && bytes_le(loaded_man(f)->sections[CAMERA_ZONE_SECTION], 0, 1))
        regions_refresh(f, x, z);
}
