/* A command's word:
 *
 *     | .. | sf | matrix | vector | offset | -- | lm | ---- | command |
 *          19   17       15       13            10          0
 *
 * `sf` drops twelve bits of fraction from the results, and `lm` keeps them from going below zero. */
#include "games/legaia/playstation/gte.h"

/* clang-format off */
enum {
    VXY0, VZ0, VXY1, VZ1, VXY2, VZ2, RGBC, OTZ, IR0, IR1, IR2, IR3, SXY0, SXY1, SXY2, SXYP,
    SZ0, SZ1, SZ2, SZ3, RGB0, RGB1, RGB2, RES1, MAC0, MAC1, MAC2, MAC3, IRGB, ORGB, LZCS, LZCR,

    /* Three groups, each a matrix in five registers and a vector in three. */
    ROTATION = 32, TRANSLATION = 37, LIGHT = 40, BACKGROUND = 45, LIGHT_COLOUR = 48, FAR_COLOUR = 53,
    OFX = 56, OFY, H, DQA, DQB, ZSF3, ZSF4, FLAG,
    GROUP_SIZE = LIGHT - ROTATION, LAST_CELL = 4,
};

enum {
    RTPS = 0x01, NCLIP = 0x06, OP = 0x0C, DPCS = 0x10, INTPL = 0x11, MVMVA = 0x12, NCDS = 0x13, CDP = 0x14,
    NCDT = 0x16, NCCS = 0x1B, CC = 0x1C, NCS = 0x1E, NCT = 0x20, SQR = 0x28, DCPL = 0x29, DPCT = 0x2A,
    AVSZ3 = 0x2D, AVSZ4 = 0x2E, RTPT = 0x30, GPF = 0x3D, GPL = 0x3E, NCCT = 0x3F,
};

/* Bits of FLAG. Where there is one for each axis, this is the first, and the others lie below it. */
enum {
    IR0_CLAMPED = 12, SCREEN_CLAMPED = 14, MAC0_UNDER = 15, MAC0_OVER = 16, DIVIDE_OVER = 17, Z_CLAMPED = 18,
    COLOUR_CLAMPED = 21, IR_CLAMPED = 24, MAC_UNDER = 27, MAC_OVER = 30,
};
/* clang-format on */

enum { FLAG_BITS = 0x7FFFF000, FLAG_ERRORS = 0x7F87E000, FRACTION = 12, ONE = 1 << FRACTION, AXES = 3 };

typedef struct {
    int64_t at[AXES];
} Triple;

typedef struct {
    Triple rows[AXES];
} Matrix;

/* A command under way. */
typedef struct {
    uint32_t *r;
    int shift;
    bool not_negative;
} Calculation;

/* Registers. */

uint32_t gte_read(const Gte *gte, unsigned index)
{
    const uint32_t *r = gte->r;
    uint32_t colour = 0;
    switch (index) {
    case SXYP: return r[SXY2];
    case IRGB:
    case ORGB:
        for (int axis = 0; axis < AXES; axis++)
            colour |= (uint32_t)CLAMP((int32_t)r[IR1 + axis] >> 7, 0, 31) << 5 * axis;
        return colour;
    case LZCR: return (uint32_t)__builtin_clrsb((int32_t)r[LZCS]) + 1;
    case FLAG: return r[FLAG] | (r[FLAG] & FLAG_ERRORS ? 1U << 31 : 0);
    default: return r[index];
    }
}

/* Moves a queue of registers along, and puts `value` in the last. */
static void push(uint32_t *r, int first, int last, uint32_t value)
{
    for (int i = first; i < last; i++)
        r[i] = r[i + 1];
    r[last] = value;
}

void gte_write(Gte *gte, unsigned index, uint32_t value)
{
#define ONLY(index) (UINT64_C(1) << (index))
    static const uint64_t signed_halves = ONLY(VZ0) | ONLY(VZ1) | ONLY(VZ2) | ONLY(IR0) | ONLY(IR1) |
                                          ONLY(IR2) | ONLY(IR3) | ONLY(ROTATION + LAST_CELL) |
                                          ONLY(LIGHT + LAST_CELL) | ONLY(LIGHT_COLOUR + LAST_CELL) | ONLY(H) |
                                          ONLY(DQA) | ONLY(ZSF3) | ONLY(ZSF4);
    static const uint64_t plain_halves = ONLY(OTZ) | ONLY(SZ0) | ONLY(SZ1) | ONLY(SZ2) | ONLY(SZ3);
    uint32_t *r = gte->r;
    r[index] = signed_halves & ONLY(index)  ? (uint32_t)(int16_t)value
               : plain_halves & ONLY(index) ? (uint16_t)value
               : index == FLAG              ? value & FLAG_BITS
                                            : value;
    if (index == SXYP) push(r, SXY0, SXY2, value);
    for (int axis = 0; index == IRGB && axis < AXES; axis++)
        r[IR1 + axis] = (value >> 5 * axis & 31) << 7;
}

/* The nth of the 16-bit numbers that are packed from a register on. */
static int64_t half(const uint32_t *r, int first, int n)
{
    return (int16_t)(r[first + n / 2] >> 16 * (n % 2));
}

static Triple halves(const uint32_t *r, int first, int n)
{
    return (Triple){{half(r, first, n), half(r, first, n + 1), half(r, first, n + 2)}};
}

static Triple words(const uint32_t *r, int first)
{
    return (Triple){{(int32_t)r[first], (int32_t)r[first + 1], (int32_t)r[first + 2]}};
}

static Triple vertex(const uint32_t *r, int n)
{
    return halves(r, VXY0 + 2 * n, 0);
}

static Matrix matrix(const uint32_t *r, int first)
{
    return (Matrix){{halves(r, first, 0), halves(r, first, AXES), halves(r, first, 2 * AXES)}};
}

/* A colour's channels, with four bits of fraction. */
static Triple channels(uint32_t colour)
{
    return (Triple){{colour << 4 & 0xFF0, colour >> 4 & 0xFF0, colour >> 12 & 0xFF0}};
}

static Triple times(Triple a, Triple b)
{
    return (Triple){{a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2]}};
}

static Triple scaled(Triple a, int64_t factor)
{
    return times(a, (Triple){{factor, factor, factor}});
}

/* Arithmetic, which notes in FLAG whatever does not fit. */

static int64_t clamp(Calculation *c, int64_t value, int64_t least, int64_t most, int flag)
{
    if (value < least || value > most) c->r[FLAG] |= 1U << flag;
    return CLAMP(value, least, most);
}

/* An axis adds up in 44 bits. */
static int64_t accumulate(Calculation *c, int axis, int64_t sum)
{
    enum { SPARE_BITS = 64 - 44 };
    int64_t kept = (int64_t)((uint64_t)sum << SPARE_BITS) >> SPARE_BITS;
    if (kept != sum) c->r[FLAG] |= 1U << ((sum < 0 ? MAC_UNDER : MAC_OVER) - axis);
    return kept;
}

static int64_t set_mac0(Calculation *c, int64_t value)
{
    if (value != (int32_t)value) c->r[FLAG] |= 1U << (value < 0 ? MAC0_UNDER : MAC0_OVER);
    c->r[MAC0] = (uint32_t)value;
    return value;
}

static int64_t least_ir(bool not_negative)
{
    return not_negative ? 0 : INT16_MIN;
}

/* Puts an axis's result in its MAC, and as much of that as fits in its IR. */
static void set_axis(Calculation *c, int axis, int64_t sum, bool not_negative)
{
    int32_t mac = (int32_t)(accumulate(c, axis, sum) >> c->shift);
    c->r[MAC1 + axis] = (uint32_t)mac;
    c->r[IR1 + axis] = (uint32_t)clamp(c, mac, least_ir(not_negative), INT16_MAX, IR_CLAMPED - axis);
}

static void set_result(Calculation *c, Triple sums)
{
    for (int axis = 0; axis < AXES; axis++)
        set_axis(c, axis, sums.at[axis], c->not_negative);
}

static Triple transform(Calculation *c, Matrix by, Triple vector, Triple offset)
{
    Triple sums = scaled(offset, ONE);
    for (int axis = 0; axis < AXES; axis++)
        for (int i = 0; i < AXES; i++)
            sums.at[axis] = accumulate(c, axis, sums.at[axis] + by.rows[axis].at[i] * vector.at[i]);
    return sums;
}

/* `base` plus IR times IR0. */
static void add_scaled(Calculation *c, Triple base)
{
    Triple step = scaled(words(c->r, IR1), (int32_t)c->r[IR0]);
    for (int axis = 0; axis < AXES; axis++)
        set_axis(c, axis, base.at[axis] + step.at[axis], c->not_negative);
}

/* Perspective. */

/* H / z with 16 bits of fraction, by a guess at the reciprocal and one round of Newton's method. */
static int64_t divide(Calculation *c, int64_t h, int64_t z)
{
    enum { LARGEST = 0x1FFFF };
    if (h >= 2 * z) return clamp(c, INT64_MAX, 0, LARGEST, DIVIDE_OVER);
    int shift = __builtin_clz((uint32_t)z) - 16;
    int64_t divisor = z << shift, guess = MAX(0x101, (0x40000 / (((divisor - 0x7FC0) >> 7) + 0x100) + 1) / 2);
    int64_t reciprocal = (0x80 + ((0x2000080 - divisor * guess) >> 8) * guess) >> 8;
    return MIN(((h << shift) * reciprocal + 0x8000) >> 16, LARGEST);
}

static void project(Calculation *c, int n, bool is_last)
{
    enum { Z = 2, SCREEN_EDGE = 0x400 };
    uint32_t *r = c->r, screen = 0;
    Triple sums = transform(c, matrix(r, ROTATION), vertex(r, n), words(r, TRANSLATION));
    for (int axis = 0; axis < Z; axis++)
        set_axis(c, axis, sums.at[axis], c->not_negative);

    /* IR3's flag goes by the depth, whatever `sf` and `lm` do to IR3 itself. */
    int64_t depth = sums.at[Z] >> FRACTION;
    r[MAC3] = (uint32_t)(sums.at[Z] >> c->shift);
    r[IR3] = (uint32_t)CLAMP((int32_t)r[MAC3], least_ir(c->not_negative), INT16_MAX);
    clamp(c, depth, INT16_MIN, INT16_MAX, IR_CLAMPED - Z);
    push(r, SZ0, SZ3, (uint32_t)clamp(c, depth, 0, UINT16_MAX, Z_CLAMPED));

    int64_t scale = divide(c, (uint16_t)r[H], r[SZ3]);
    for (int axis = 0; axis < Z; axis++) {
        int64_t place = set_mac0(c, scale * (int32_t)r[IR1 + axis] + (int32_t)r[OFX + axis]) >> 16;
        screen |= (uint32_t)(uint16_t)clamp(c, place, -SCREEN_EDGE, SCREEN_EDGE - 1, SCREEN_CLAMPED - axis)
                  << 16 * axis;
    }
    push(r, SXY0, SXY2, screen);
    if (!is_last) return;
    int64_t fog = set_mac0(c, scale * (int32_t)r[DQA] + (int32_t)r[DQB]) >> FRACTION;
    r[IR0] = (uint32_t)clamp(c, fog, 0, ONE, IR0_CLAMPED);
}

/* Twice the area of the last three points on the screen, whose sign tells which way they wind. */
static void measure_winding(Calculation *c)
{
    int64_t area = 0;
    for (int i = 0; i < 3; i++)
        area +=
            half(c->r, SXY0 + i, 0) * (half(c->r, SXY0 + (i + 1) % 3, 1) - half(c->r, SXY0 + (i + 2) % 3, 1));
    set_mac0(c, area);
}

static void average_depth(Calculation *c, int first, int factor)
{
    int64_t sum = 0;
    for (int i = first; i <= SZ3; i++)
        sum += c->r[i];
    c->r[OTZ] =
        (uint32_t)clamp(c, set_mac0(c, sum * (int32_t)c->r[factor]) >> FRACTION, 0, UINT16_MAX, Z_CLAMPED);
}

/* Vectors. */

static void cross_product(Calculation *c)
{
    Matrix rotation = matrix(c->r, ROTATION);
    Triple vector = words(c->r, IR1), sums;
    for (int axis = 0; axis < AXES; axis++) {
        int a = (axis + 1) % AXES, b = (axis + 2) % AXES;
        sums.at[axis] = rotation.rows[a].at[a] * vector.at[b] - rotation.rows[b].at[b] * vector.at[a];
    }
    set_result(c, sums);
}

/* What the hardware takes for the fourth matrix, which does not exist. */
static Matrix stray_matrix(const uint32_t *r)
{
    int64_t red = channels(r[RGBC]).at[0], a = half(r, ROTATION, 2), b = half(r, ROTATION, 4);
    return (Matrix){{{{-red, red, (int32_t)r[IR0]}}, {{a, a, a}}, {{b, b, b}}}};
}

static void multiply_as_asked(Calculation *c, uint32_t instruction)
{
    enum { NONE = 3 };
    const uint32_t *r = c->r;
    int fields = (int)(instruction >> 13 & 0x3F), group = fields >> 4, n = fields >> 2 & 3,
        offset_group = fields & 3;
    int offset_at = TRANSLATION + GROUP_SIZE * offset_group;
    Matrix by = group == NONE ? stray_matrix(r) : matrix(r, ROTATION + GROUP_SIZE * group);
    Triple vector = n == NONE ? words(r, IR1) : vertex(r, n),
           offset = offset_group == NONE ? (Triple){0} : words(r, offset_at);

    /* With the far colour, the hardware sets the flags for the first column and then loses its sum. */
    if (offset_at == FAR_COLOUR) {
        for (int axis = 0; axis < AXES; axis++)
            set_axis(c, axis, offset.at[axis] * ONE + by.rows[axis].at[0] * vector.at[0], false);
        offset = (Triple){0};
        vector.at[0] = 0;
    }
    set_result(c, transform(c, by, vector, offset));
}

/* Colours. */

static void push_colour(Calculation *c)
{
    uint32_t colour = c->r[RGBC] & 0xFF000000;
    for (int axis = 0; axis < AXES; axis++)
        colour |= (uint32_t)clamp(c, (int32_t)c->r[MAC1 + axis] >> 4, 0, UINT8_MAX, COLOUR_CLAMPED - axis)
                  << 8 * axis;
    push(c->r, RGB0, RGB2, colour);
}

/* Moves a colour toward the far colour, by IR0. */
static void fade(Calculation *c, Triple colour)
{
    Triple far = scaled(words(c->r, FAR_COLOUR), ONE);
    for (int axis = 0; axis < AXES; axis++)
        set_axis(c, axis, far.at[axis] - colour.at[axis], false);
    add_scaled(c, colour);
    push_colour(c);
}

static Triple lit_material(const Calculation *c)
{
    return times(channels(c->r[RGBC]), words(c->r, IR1));
}

typedef enum { LIGHT_ONLY, ON_MATERIAL, WITH_FOG } Shading;

/* IR holds the strength of each of the three lights. */
static void shade(Calculation *c, Shading shading)
{
    set_result(c, transform(c, matrix(c->r, LIGHT_COLOUR), words(c->r, IR1), words(c->r, BACKGROUND)));
    if (shading == ON_MATERIAL) set_result(c, lit_material(c));
    if (shading == WITH_FOG)
        fade(c, lit_material(c));
    else
        push_colour(c);
}

static void shade_normals(Calculation *c, int count, Shading shading)
{
    for (int n = 0; n < count; n++) {
        set_result(c, transform(c, matrix(c->r, LIGHT), vertex(c->r, n), (Triple){0}));
        shade(c, shading);
    }
}

void gte_command(Gte *gte, uint32_t instruction)
{
    uint32_t *r = gte->r, command = instruction & 0x3F;
    Calculation calculation = {r, instruction >> 19 & 1 ? FRACTION : 0, instruction >> 10 & 1},
                *c = &calculation;
    r[FLAG] = 0;
    switch (command) {
    case RTPS: project(c, 0, true); break;
    case RTPT:
        for (int n = 0; n < 3; n++)
            project(c, n, n == 2);
        break;
    case NCLIP: measure_winding(c); break;
    case AVSZ3: average_depth(c, SZ1, ZSF3); break;
    case AVSZ4: average_depth(c, SZ0, ZSF4); break;

    case OP: cross_product(c); break;
    case SQR: set_result(c, times(words(r, IR1), words(r, IR1))); break;
    case MVMVA: multiply_as_asked(c, instruction); break;
    case GPF:
    case GPL:
        add_scaled(c, scaled(words(r, MAC1), command == GPL ? 1 << c->shift : 0));
        push_colour(c);
        break;

    case DPCS: fade(c, scaled(channels(r[RGBC]), ONE)); break;
    case DPCT:
        for (int n = 0; n < 3; n++)
            fade(c, scaled(channels(r[RGB0]), ONE));
        break;
    case INTPL: fade(c, scaled(words(r, IR1), ONE)); break;
    case DCPL: fade(c, lit_material(c)); break;
    case CC: shade(c, ON_MATERIAL); break;
    case CDP: shade(c, WITH_FOG); break;
    case NCS: shade_normals(c, 1, LIGHT_ONLY); break;
    case NCT: shade_normals(c, 3, LIGHT_ONLY); break;
    case NCCS: shade_normals(c, 1, ON_MATERIAL); break;
    case NCCT: shade_normals(c, 3, ON_MATERIAL); break;
    case NCDS: shade_normals(c, 1, WITH_FOG); break;
    case NCDT: shade_normals(c, 3, WITH_FOG); break;
    default: break;
    }
}
