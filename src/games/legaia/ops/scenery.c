#include "games/legaia/formats/map.h"
#include "games/legaia/ops/ops.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/world/services.h"

/* clang-format off */
#define RAM_FOG_COUNT     0x80073EDCU
#define RAM_BACKDROP      0x8007B634U /* blue, green, red */
#define RAM_LIGHT         0x8007B780U
#define RAM_SCREEN_TINT   0x8007BCB8U
#define RAM_FADE_KIND     0x8007BCCCU /* then blue, green, red */
#define RAM_FADE_BLEND    0x8007BCE0U
/* clang-format on */

enum { WHITE = 0xFFFFFF, FOG_REGION_SIZE = 11, FOG_REGION_FLAG = 9, STP = 0x8000, STP_WIDTH = 16 };

static void fade(Field *f, int32_t from, int32_t to, int32_t frames)
{
    HOST_CALL(f, "fade_spawn", "blend kind from:rgb to:rgb frames",
              {(int32_t)peek8(f, RAM_FADE_BLEND), (int32_t)peek8(f, RAM_FADE_KIND), from, to, frames});
}

Outcome op_screen_fade(Field *f, const Op *op, Node c)
{
    int32_t mode = op->args[0], colour = op->args[1] << 16 | op->args[2] << 8 | op->args[3],
            frames = op->args[4];
    int32_t blend = mode & 1 ? 2 : 1, old_colour = (int32_t)peek(f, RAM_FADE_KIND + 1, 3);
    Node old_fade = read32(f, RAM_FADE);
    if (old_fade) {
        node_kill(f, old_fade);
        fade(f, old_colour, 0, frames);
        service_show(f, TICK_FADE, MAX(frames, 1));
    }

    write8(f, RAM_FADE_BLEND, blend);
    write8(f, RAM_FADE_KIND, mode & 2 ? 8 : mode & 4 ? 0 : 2);
    write_sized(f, RAM_FADE_KIND + 1, 3, colour);
    write32(f, RAM_FADE, colour ? node_create(f, RAM_SYSTEM_LIST, TICK_FADE) : 0);
    if (colour) fade(f, 0, colour, colour == WHITE && blend == 2 ? frames - frames / 8 : frames);
    return OUTCOME_NEXT;
}

static void ramp_colour(Field *f, uint32_t address, const Op *op)
{
    for (uint32_t i = 0; i < 3; i++)
        host_ramp(f, 0, address + i, RAMP_BYTE, op->args[i], op->args[3]);
}

Outcome op_screen_tint(Field *f, const Op *op, Node c)
{
    call_with_operands(f, op, "screen_tint");
    ramp_colour(f, RAM_SCREEN_TINT, op);
    return OUTCOME_NEXT;
}

Outcome op_screen_backdrop(Field *f, const Op *op, Node c)
{
    static const uint32_t frame_buffers[] = {0x8007BF5D, 0x8007BFD1};
    call_with_operands(f, op, "screen_backdrop");
    for (uint32_t i = 0; i < 3; i++)
        write8(f, RAM_BACKDROP + 2 - i, op->args[i]);
    for (size_t i = 0; i < COUNT(frame_buffers); i++)
        ramp_colour(f, frame_buffers[i], op);
    return OUTCOME_NEXT;
}

Outcome op_screen_shutter(Field *f, const Op *op, Node c)
{
    call_with_operands(f, op, "shutter");
    service_show(f, TICK_SHUTTER, MAX(op->args[0] + op->args[1] + op->args[2], 1));
    if (op->args[2] || f->machine.bare) return OUTCOME_NEXT;
    f->fault = "a shutter that opens in no time; the game would divide by zero, and crash";
    return OUTCOME_FAULT;
}

Outcome op_light_set(Field *f, const Op *op, Node c)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        write16(f, RAM_LIGHT + 2 * axis, op->args[axis]);
    write32(f, RAM_LIGHT + 8, op->args[3]);
    call_with_operands(f, op, "light_set");
    return OUTCOME_NEXT;
}

Outcome op_fog_refresh(Field *f, const Op *op, Node c)
{
    uint32_t regions = read32(f, RAM_FOG_REGIONS), count = regions ? read8(f, RAM_FOG_COUNT) : 0;
    for (uint32_t region = regions; count--; region += FOG_REGION_SIZE)
        write8(f, region, !flag_test(f, (int32_t)read16(f, region + FOG_REGION_FLAG)));
    return OUTCOME_NEXT;
}

Outcome op_floor_heights(Field *f, const Op *op, Node c)
{
    for (uint32_t i = 0; i < MAN_HEIGHT_COUNT; i++) {
        int32_t height = peek_s16(f, instruction_address(f) + (uint32_t)op->args[0] + 2 * i);
        write16(f, RAM_FLOOR_HEIGHTS + 2 * i, -height);
        write16(f, read32(f, RAM_MAN) + MAN_HEIGHTS + 2 * i, height);
    }
    return OUTCOME_NEXT;
}

Outcome op_floor_wave(Field *f, const Op *op, Node c)
{
    call_with_operands(f, op, "floor_wave");
    service_show(f, TICK_FLOOR_WAVE, UNTIL_RETIRED);
    if (op->args[0] == 0 || f->machine.bare) return OUTCOME_NEXT;
    f->fault = "a floor wave of this kind; the game would hang in the next tick";
    return OUTCOME_FAULT;
}

Outcome op_floor_fill_step(Field *f, const Op *op, Node c)
{
    call_with_operands(f, op, "tile_record_fill");
    for (int32_t z = op->args[1]; z <= op->args[3]; z++)
        for (int32_t x = op->args[0]; x <= op->args[2]; x++)
            floor_set_step(f, x, z, op->args[4]);
    return OUTCOME_NEXT;
}

/* The rows are one further along than the operands say. */
static Outcome paint_walls(Field *f, const Op *op, bool solid)
{
    uint32_t walls = read32(f, RAM_MAP) + MAP_WALLS;
    uint32_t mask = (uint32_t)(op->form->does.value ? op->form->does.value : op->args[4]) << 4 & 0xFF;
    for (int32_t z = op->args[1] + 1; z <= op->args[3] + 1; z++)
        for (int32_t x = op->args[0]; x <= op->args[2]; x++)
            write_bits(f, walls + (uint32_t)(z * MAP_TILES + x), 1, mask, solid ? mask : 0);
    return OUTCOME_NEXT;
}

Outcome op_wall_clear(Field *f, const Op *op, Node c)
{
    return paint_walls(f, op, false);
}

Outcome op_wall_set(Field *f, const Op *op, Node c)
{
    return paint_walls(f, op, true);
}

/* Coordinates wrap, as on the GPU. */
static uint32_t pixel_offset(int32_t x, int32_t y)
{
    return HOST_FIELD(vram) + 2 * ((uint32_t)y % VRAM_HEIGHT * VRAM_WIDTH + (uint32_t)x % VRAM_WIDTH);
}

static void copy_pixels(Field *f, const char *call, const int32_t *box)
{
    int32_t from_x = box[0], from_y = box[1], width = box[2], height = box[3], to_x = box[4], to_y = box[5];
    HOST_CALL(f, call, "sx sy w h dx dy", {from_x, from_y, width, height, to_x, to_y});
    for (int32_t y = 0; y < MIN(height, VRAM_HEIGHT) && !f->machine.bare; y++) {
        for (int32_t x = 0; x < MIN(width, VRAM_WIDTH); x++) {
            uint32_t pixel = memory_read(&f->machine, pixel_offset(from_x + x, from_y + y), 2, UINT16_MAX);
            memory_write(&f->machine, pixel_offset(to_x + x, to_y + y), 2, UINT16_MAX, pixel);
        }
    }
}

Outcome op_vram_grab(Field *f, const Op *op, Node c)
{
    const int32_t *a = op->args;
    bool wide = a[2] > 0xFF;
    if (wide)
        copy_pixels(f, "vram_copy_queue",
                    (const int32_t[]){a[0] + 0xF0, a[1], a[2] - 0xE0, a[3], a[4] + 0x100, a[5]});
    copy_pixels(f, "vram_copy_queue", (const int32_t[]){a[0], a[1], wide ? 0x100 : a[2], a[3], a[4], a[5]});
    return OUTCOME_NEXT;
}

Outcome op_vram_copy(Field *f, const Op *op, Node c)
{
    copy_pixels(f, "vram_move", op->args);
    return OUTCOME_NEXT;
}

Outcome op_vram_stp(Field *f, const Op *op, Node c)
{
    bool set = op->form->does.value;
    HOST_CALL(f, "vram_stp", "x y set", {op->args[0], op->args[1], set});
    for (int32_t i = 0; i < STP_WIDTH && !f->machine.bare; i++) {
        /* Zero is transparent and STP alone is black, so neither may turn into the other. */
        uint32_t offset = pixel_offset(op->args[0] + i, op->args[1]);
        if (memory_read(&f->machine, offset, 2, UINT16_MAX) != (set ? 0 : STP))
            memory_write(&f->machine, offset, 2, STP, set ? STP : 0);
    }
    return OUTCOME_NEXT;
}

Outcome op_clut_set(Field *f, const Op *op, Node c)
{
    bool parks = op->prefixed && op->args[6] != 0;
    if (parks && !acquire(f, c)) return OUTCOME_STAY;
    call_with_operands(f, op, "clut_set");
    if (op->args[6]) palette_fade_start(f, parks ? c : 0, selector_address(f, op));
    return OUTCOME_NEXT;
}

Outcome op_clut_fade(Field *f, const Op *op, Node c)
{
    call_with_operands(f, op, "clut_fade");
    service_show(f, TICK_PALETTE_TINT, MAX(op->args[6], 1));
    return OUTCOME_NEXT;
}
