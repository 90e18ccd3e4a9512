/* The processor alone, on 64 KiB of plain memory. */
#include "games/ffl3/gameboy/sm83.h"
#include "support/ffl3_game.h"

enum { ZERO = 0x80, SUBTRACT = 0x40, HALF = 0x20, CARRY = 0x10, STACK_TOP = 0xF000, HALT = 0x76 };

static uint8_t memory[0x10000];

static uint8_t read_memory(void *data, uint16_t address)
{
    return memory[address];
}

static void write_memory(void *data, uint16_t address, uint8_t value)
{
    memory[address] = value;
}

static const Sm83Bus bus = {read_memory, write_memory, NULL};

static Sm83 run_until_halt(Sm83 cpu)
{
    while (sm83_step(&cpu, &bus) == SM83_RAN)
        continue;
    return cpu;
}

/* Each runs from 0000 with zeroed registers and sp = F000, up to a HALT that is put after it. */
static const struct {
    const char *what, *code;
    unsigned af, bc, de, hl, sp;
} programs[] = {
    {"loads between registers", "0612 48 51 5a 63 6c 7d", 0x1200, 0x1212, 0x1212, 0x1212, STACK_TOP},
    {"[hl+] and [hl-]", "2100c0 3e11 22 3e22 32 2a 47 3a", 0x2200, 0x1100, 0, 0xC000, STACK_TOP},
    {"[bc] and [de]", "0100c0 1100c0 3e5a 02 af 1a", 0x5A80, 0xC000, 0xC000, 0, STACK_TOP},
    {"the high page", "3e33 e080 0e80 af f2 0c e2 fa81ff 47 f081", 0x3300, 0x3381, 0, 0, STACK_TOP},
    {"pop af drops the low bits", "01ff12 c5 f1 f5 d1", 0x12F0, 0x12FF, 0x12F0, 0, STACK_TOP},
    {"storing sp", "313412 0800c0 3100c0 e1", 0, 0, 0, 0x1234, 0xC002},
    {"words wrap and keep the flags", "37 0b 13 3b", 0x0010, 0xFFFF, 1, 0, STACK_TOP - 1},
    {"add hl carries from bit 11", "af 21ff0f 010100 09", 0x00A0, 1, 0, 0x1000, STACK_TOP},
    {"add hl carries from bit 15", "39 39", 0x0010, 0, 0, 0xE000, STACK_TOP},
    {"an offset from sp is signed", "310100 f8ff", 0x0030, 0, 0, 0, 1},
    {"add sp and ld sp", "210010 f9 e8fe", 0, 0, 0, 0x1000, 0x0FFE},
    {"inc keeps the carry", "37 06ff 04", 0x00B0, 0, 0, 0, STACK_TOP},
    {"dec [hl] borrows", "2100c0 35 7e", 0xFF60, 0, 0, 0xC000, STACK_TOP},
    {"rla never sets zero", "3e80 17", 0x0010, 0, 0, 0, STACK_TOP},
    {"rlc, rrc, rl and rr", "018181 118080 cb00 cb09 cb12 cb1b", 0, 0x03C0, 0x01C0, 0, STACK_TOP},
    {"sla, sra, swap and srl", "018181 11011e cb20 cb29 cb32 cb3b", 0x0090, 0x02C0, 0xE100, 0, STACK_TOP},
    {"set, res and bit", "2100c0 cbfe cbc6 cb86 37 cb46 7e", 0x80B0, 0, 0, 0xC000, STACK_TOP},
    {"cpl and ccf", "2f 3f", 0xFF10, 0, 0, 0, STACK_TOP},
    {"a loop that multiplies", "060d 111100 19 05 20fc", 0x00C0, 0, 0x11, 13 * 0x11, STACK_TOP},
    {"jumps on conditions", "37 d20800 da0900 04 04 0c 3801 0c", 0x0010, 1, 0, 0, STACK_TOP},
    {"calls on conditions", "c40800 cc0800 1804 04 c8 c0 04", 0, 0x0100, 0, 0, STACK_TOP},
    {"rst, reti and jp hl", "f3 fb cf 210a00 e9 04 0c d9", 0, 1, 0, 0x000A, STACK_TOP},
};

TEST_EACH(a_program_leaves_its_registers, COUNT(programs))
{
    put_hex(&(Buffer){memory, sizeof memory}, 0, format("%s 76", programs[index].code));
    Sm83 cpu = run_until_halt((Sm83){.sp = STACK_TOP});
    const char *pattern = "%s: af %04x bc %04x de %04x hl %04x sp %04x";
    ck_assert_str_eq(format(pattern, programs[index].what, sm83_pair(&cpu, SM83_AF), sm83_pair(&cpu, SM83_BC),
                            sm83_pair(&cpu, SM83_DE), sm83_pair(&cpu, SM83_HL), cpu.sp),
                     format(pattern, programs[index].what, programs[index].af, programs[index].bc,
                            programs[index].de, programs[index].hl, programs[index].sp));
}

static unsigned af_after(const char *code, int a, int b, int flags)
{
    *stpcpy((char *)memory, code) = HALT;
    Sm83 cpu = run_until_halt(
        (Sm83){.r = {[SM83_A] = (uint8_t)a, [SM83_B] = (uint8_t)b, [SM83_F] = (uint8_t)flags}});
    return sm83_pair(&cpu, SM83_AF);
}

/* A and the flags, from the true result and that of the low digits alone. */
static unsigned af_of(int result, int low_result, int flags)
{
    return (unsigned)((result & 0xFF) << 8 | (result & 0xFF ? 0 : ZERO) |
                      (result != (result & 0xFF) ? CARRY : 0) |
                      (low_result != (low_result & 0xF) ? HALF : 0) | flags);
}

TEST_EACH(arithmetic_holds_for_every_pair_of_bytes, 2)
{
    int carry = index, flags = carry * CARRY, wrong = 0;
    for (int a = 0; a < 256; a++) {
        for (int b = 0; b < 256; b++) {
            unsigned difference = af_of(a - b, a % 16 - b % 16, SUBTRACT);
            wrong += af_after("\x80", a, b, flags) != af_of(a + b, a % 16 + b % 16, 0);
            wrong += af_after("\x88", a, b, flags) != af_of(a + b + carry, a % 16 + b % 16 + carry, 0);
            wrong += af_after("\x90", a, b, flags) != difference;
            wrong += af_after("\x98", a, b, flags) != af_of(a - b - carry, a % 16 - b % 16 - carry, SUBTRACT);
            wrong += af_after("\xA0", a, b, flags) != af_of(a & b, 0, HALF);
            wrong += af_after("\xA8", a, b, flags) != af_of(a ^ b, 0, 0);
            wrong += af_after("\xB0", a, b, flags) != af_of(a | b, 0, 0);
            wrong += af_after("\xB8", a, b, flags) != ((unsigned)a << 8 | (difference & 0xFF));
        }
    }
    ck_assert_int_eq(wrong, 0);
}

/* The hundreds go above the byte, where they count as a carry. */
static int decimal(int value)
{
    return value < 0 ? decimal(value + 100) - 0x100 : value / 100 << 8 | value / 10 % 10 << 4 | value % 10;
}

TEST(daa_makes_sums_and_differences_decimal)
{
    int wrong = 0;
    for (int a = 0; a < 100; a++) {
        for (int b = 0; b < 100; b++) {
            wrong += af_after("\x80\x27", decimal(a), decimal(b), 0) != af_of(decimal(a + b), 0, 0);
            wrong += af_after("\x90\x27", decimal(a), decimal(b), 0) != af_of(decimal(a - b), 0, SUBTRACT);
        }
    }
    ck_assert_int_eq(wrong, 0);
}

TEST(only_two_opcodes_wait_and_eleven_are_illegal)
{
    Text refused = {0};
    for (int opcode = 0; opcode < 256; opcode++) {
        Sm83 cpu = {0};
        memory[0] = (uint8_t)opcode;
        Sm83Result result = sm83_step(&cpu, &bus);
        if (result == SM83_RAN) continue;
        text_printf(&refused, result == SM83_WAITS ? "(%02x) " : "%02x ", opcode);
        ck_assert_int_eq(cpu.pc, 0);
    }
    ck_assert_str_eq(text_string(&refused), "(10) (76) d3 db dd e3 e4 eb ec ed f4 fc fd ");
    array_free(&refused);
}
