/* The real USA ROM, if SCENEDBG_FFL3_ROM names it. The figures were measured with the game's own interpreter.
 */
#include "games/ffl3/isa/decode.h"
#include "games/ffl3/run/native.h"
#include "support/ffl3_game.h"

#include <zlib.h>

typedef struct {
    int commands, bytes, lowest, highest, subroutines, natives, unresolved, undecodable, shared, torn_skips;
    uint32_t crc;
    int by_code[CODE_END + 1], by_operator[CODE_END];
} Figures;

/* clang-format off */
static const Figures expected_figures[] = {
    {2378, 8991, 0x4478, 0x7E52, 156, 43, 4, 0, 0, 0, 0x186C64A1,
     {519, 326, 374, 74, 0, 317, 177, 83, 2, 2, 2, 343, 150, 7, [CODE_END] = 2}},
    {3690, 13722, 0x4478, 0x7F32, 246, 49, 0, 0, 0, 0, 0x60345CF6,
     {674, 596, 626, 95, 0, 490, 269, 87, 3, 2, 3, 498, 257, 88, [CODE_END] = 2},
     {0, 33, 28, 151, 35, 212, 16, 0, 5, 1, 28, 22, 859, 145, 70, 52, 21, 13, 9, 115, [0x1E] = 1}},
};
/* clang-format on */

enum { COVERED = 1, SUBROUTINE = 2, NATIVE = 4 };

static const uint8_t *open_rom(void)
{
    assert_lacks(run_text("open \"%s\"", real_ffl3_rom()), "warning");
    return acc24_space(the_machine()->program);
}

static InstructionList walk(bool full)
{
    const uint8_t *space = open_rom();
    return acc24_walk(space, &acc24_program(the_machine()->program)->entries, full);
}

/* 1 if the mark is new there. */
static int mark(uint8_t *marks, int32_t address, uint8_t bit)
{
    bool fresh = !(marks[address] & bit);
    marks[address] |= bit;
    return fresh;
}

static IntList targets_of(const Instruction *command, bool full)
{
    IntList targets = {0};
    if (command->target_count) array_push(&targets, command->targets[0]);
    if (full) acc24_indirect_targets(the_machine()->bytes, command->pc, &targets);
    return targets;
}

static void tally(const Instruction *command, bool full, uint8_t *marks, Figures *figures)
{
    Bytes bytes = {the_machine()->bytes + command->pc, command->size};
    CommandKind kind = instruction_kind(command);
    figures->by_code[opcode_code(bytes.data[0])]++;
    figures->undecodable += kind == CMD_RESUME || command->pc + (int32_t)command->size > ROM_END;
    figures->crc = (uint32_t)crc32_z(figures->crc, (const uint8_t *)&command->pc, 2);
    for (int32_t i = 0; i < (int32_t)command->size; i++)
        ++*(mark(marks, command->pc + i, COVERED) ? &figures->bytes : &figures->shared);
    if (kind == CMD_NATIVE) figures->natives += mark(marks, (int32_t)bytes_le(bytes, 1, 2), NATIVE);
    if (kind == CMD_IF) {
        int32_t next = command->pc + (int32_t)command->size;
        figures->torn_skips +=
            command->targets[0] != next + (int32_t)acc24_decode_in(the_machine()->bytes, next, ROM_END).size;
    }

    IntList targets = targets_of(command, full);
    figures->unresolved += (kind == CMD_CALLI || kind == CMD_GOTOI) && !targets.count;
    array_each (target, &targets)
        figures->subroutines += command->calls && mark(marks, *target, SUBROUTINE);
    array_free(&targets);
    for (size_t at = command_head_size(bytes.data[0]); full && at + 1 < bytes.size;
         at += term_at(bytes, at).size)
        figures->by_operator[opcode_code(bytes.data[at])]++;
}

TEST_EACH(the_direct_and_the_full_walk_have_their_figures, 2)
{
    static uint8_t marks[SPACE_SIZE];
    InstructionList commands = walk(index);
    const Instruction *last = array_last(&commands);
    Figures figures = {(int)commands.count, .lowest = commands.items[0].pc,
                       .highest = last->pc + (int)last->size - 1};
    array_each (command, &commands)
        tally(command, index, marks, &figures);
    ck_assert_msg(memcmp(&figures, &expected_figures[index], sizeof figures) == 0,
                  "the figures differ: %d commands in %d bytes, with CRC-32 %08x", figures.commands,
                  figures.bytes, figures.crc);
    array_free(&commands);
}

static bool reaches_native(int entry)
{
    InstructionList reached = acc24_walk(the_machine()->bytes, &(IntList){&entry, 1}, true);
    bool found = false;
    array_each (command, &reached)
        found |= instruction_kind(command) == CMD_NATIVE;
    array_free(&reached);
    return found;
}

TEST(most_subroutines_reach_no_native_routine)
{
    static uint8_t marks[SPACE_SIZE];
    InstructionList commands = walk(true);
    int pure = 0;
    array_each (command, &commands) {
        IntList targets = targets_of(command, true);
        array_each (target, &targets)
            pure += command->calls && mark(marks, *target, SUBROUTINE) && !reaches_native(*target);
        array_free(&targets);
    }
    ck_assert_int_eq(pure, 148);
    array_free(&commands);
}

TEST(the_listing_assembles_to_the_bank_and_has_braces_once)
{
    const uint8_t *space = open_rom();
    run("disasm -o bank.s");
    run("asm bank.s -o bank.bin");
    ck_assert_uint_eq(read_file("bank.bin").size, ROM_BANK_SIZE);
    ck_assert(memcmp(read_file("bank.bin").data, space + BANKED_ROM, ROM_BANK_SIZE) == 0);

    const char *listing = (const char *)read_file("bank.s").data, *braced = NULL;
    for (const char *line = listing; *line; line += strcspn(line, "\n") + 1) {
        if (line[strcspn(line, "{;\n")] != '{') continue;
        ck_assert_ptr_null(braced);
        braced = line;
    }
    ck_assert(braced && starts_with(strchr(braced, ';'), "; 692a"));
    ck_assert_uint_eq(acc24_decode_in(space, 0x692A, ROM_END).size, 18);
}

/* What to set and what results are pairs of an address and bytes. */
static const struct {
    const char *name, *inputs;
    int commands;
    const char *results;
} subroutines[] = {
    {"field_ptr", "c9d6 05 c9e7 10", 6, "c9c2 90d2"},
    {"load_hp", "c9d6 02 d110 e703", 10, "c920 e703"},
    {"spell_cost", "c99d 2b", 16, "c97f 28"},
    {"update_hit_rate", "c905 14 c932 20", 13, "c991 58 d057 58"},
    {"body_damage", "c924 f401 c930 28 c9b6 0c", 7, "c9c0 0e01"},
    {"magic_damage", "c919 82 c933 32 c99b 20 c9b6 28", 9, "c9c0 0e01"},
    {"heal_fraction", "c922 5e01 c926 9001 c9b6 03", 6, "c9c0 ceff"},
    {"check_outcome", "d281 80 d303 ff d383 ff d403 ff d483 ff d503 ff d583 ff d603 ff", 167, "c9d0 01"},
    {"sort_turns", "c981 02 d01a 0a d09a 28 d11a 14 d19a 32 d21a 1e", 366, "c9d2 05 d808 0301040200"},
    {"random_member", "d001 80 ddff 04 ff90 2a ff93 07", 16, "c9f4 02 ff90 42"},
};

static void write_memory(uint32_t address, const char *hex)
{
    run("write %u %s", address, hex);
}

static void for_each_pair(const char *pairs, void (*visit)(uint32_t address, const char *hex))
{
    for (char *rest = NULL; *pairs; pairs = rest + 1 + strcspn(rest + 1, " ")) {
        uint32_t address = (uint32_t)strtoul(pairs, &rest, 16);
        visit(address, format("%.*s", (int)strcspn(rest + 1, " "), rest + 1));
    }
}

TEST_EACH(a_subroutine_gives_the_games_result, COUNT(subroutines))
{
    open_rom();
    for_each_pair(subroutines[index].inputs, write_memory);
    ck_assert_int_eq(json_get_number(run("call %s", subroutines[index].name), "commands"),
                     subroutines[index].commands);
    for_each_pair(subroutines[index].results, assert_memory);
}

TEST(the_games_routines_run_across_banks)
{
    run("open \"%s\" %s", real_ffl3_rom(), write_text("try.s", "native mul32\nnative find_message\nend\n"));
    write_memory(0xCD46, "3412 7856");
    run_to("end", "continue");
    run("assert u32[0xcd46] == 0x1234 * 0x5678 && word[ce8d] >= 0x4000 && byte[c0b1] == 0x0c");
}
