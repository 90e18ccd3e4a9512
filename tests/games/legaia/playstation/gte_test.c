/* The results here were worked out from the formulas of psx-spx. */
#include "games/legaia/playstation/gte.h"
#include "support/test.h"

/* clang-format off */
enum {
    VXY0, VZ0, RGBC = 6, OTZ, IR0, IR1, IR2, IR3, SXY0, SXY1, SXY2, SXYP, SZ1 = 17, SZ2, SZ3, RGB2 = 22, MAC0 = 24, MAC1,
    MAC2, MAC3, IRGB, ORGB, LZCS, LZCR, R11 = 32, R22 = 34, R33 = 36, TRX, TRY, TRZ, RFC = 53, OFX = 56, OFY, H,
    ZSF3 = 61, FLAG = 63,
};
enum { NONE, RTPS = 0x01, NCLIP = 0x06, OP = 0x0C, DPCS = 0x10, MVMVA = 0x12, SQR = 0x28, AVSZ3 = 0x2D, GPF = 0x3D };
/* clang-format on */

enum { FRACTION = 1 << 19, NOT_NEGATIVE = 1 << 10, ONE = 0x1000 };

#define PAIR(low, high) ((uint32_t)(uint16_t)(high) << 16 | (uint16_t)(low))
#define ERROR(bits) (1U << 31 | (bits))

typedef struct {
    unsigned index;
    uint32_t value;
} Setting;

/* The rotation starts as the identity. Each list ends with two zeros. */
static const struct {
    Setting before[7];
    uint32_t command;
    Setting after[5];
} cases[] = {
    {{{IR1, 0x18000}, {SZ1, 0x18000}}, NONE, {{IR1, 0xFFFF8000}, {SZ1, 0x8000}}},
    {{{SXYP, 1}, {SXYP, 2}, {SXYP, 3}}, NONE, {{SXY0, 1}, {SXY2, 3}, {SXYP, 3}}},
    {{{IRGB, 0x7C01}, {IR2, -1U}}, NONE, {{IR1, 0x80}, {IR3, 0xF80}, {ORGB, 0x7C01}}},
    {{{LZCS, 0xFFF00000}}, NONE, {{LZCR, 12}}},
    {{{FLAG, -1U}}, NONE, {{FLAG, 0xFFFFF000}}},

    {{{VXY0, PAIR(100, -60)}, {VZ0, 12}, {TRZ, 500}, {H, 256}, {OFX, 160 << 16}, {OFY, 120 << 16}},
     RTPS | FRACTION,
     {{SXY2, PAIR(210, 90)}, {SZ3, 512}, {FLAG, 0}}},
    {{{VXY0, PAIR(600, 0)}, {VZ0, 100}, {H, 256}},
     RTPS | FRACTION,
     {{SXY2, 0x3FF}, {FLAG, ERROR(1 << 17 | 1 << 14)}}},
    {{{SXY1, PAIR(10, 0)}, {SXY2, PAIR(0, -5)}}, NCLIP, {{MAC0, -50U}}},
    {{{SZ1, 100}, {SZ2, 200}, {SZ3, 500}, {ZSF3, ONE / 4}}, AVSZ3, {{OTZ, 200}}},
    {{{IR1, 1}, {IR2, 2}, {IR3, 4}}, OP | FRACTION, {{MAC1, 2}, {MAC2, -3U}, {MAC3, 1}}},
    {{{IR1, 200}, {IR2, -3U}}, SQR, {{MAC1, 40000}, {IR1, 0x7FFF}, {IR2, 9}, {FLAG, ERROR(1 << 24)}}},
    {{{VXY0, PAIR(5, -9)}, {TRX, 1}}, MVMVA | FRACTION | NOT_NEGATIVE, {{IR1, 6}, {IR2, 0}, {MAC2, -9U}}},
    {{{VXY0, 1}, {TRX, INT32_MAX}}, MVMVA | FRACTION, {{MAC1, 0x80000000}, {FLAG, ERROR(1 << 30 | 1 << 24)}}},
    {{{RGBC, 0x30402010}, {RFC, 0x500}, {IR0, ONE / 2}}, DPCS | FRACTION, {{RGB2, 0x30201030}}},
    {{{IR0, 2 * ONE}, {IR1, 0x100}, {IR2, 0x900}}, GPF | FRACTION, {{RGB2, 0xFF20}, {FLAG, 1 << 20}}},
};

TEST_EACH(registers_and_commands, COUNT(cases))
{
    Gte gte = {{[R11] = ONE, [R22] = ONE, [R33] = ONE}};
    for (const Setting *given = cases[index].before; given->index || given->value; given++)
        gte_write(&gte, given->index, given->value);
    if (cases[index].command) gte_command(&gte, cases[index].command);
    for (const Setting *wanted = cases[index].after; wanted->index || wanted->value; wanted++)
        ck_assert_msg(gte_read(&gte, wanted->index) == wanted->value, "register %u is %#x", wanted->index,
                      gte_read(&gte, wanted->index));
}
