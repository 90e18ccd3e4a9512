/* The listing and the assembler. */
#include "games/ffl3/isa/decode.h"
#include "games/ffl3/source/assemble.h"
#include "support/ffl3_game.h"

static const char *const lines[][2] = {
    {"2047ec80dc1f", "word[c947] = 0xdc80"},
    {"6147cf021f", "if (byte[[c947]] <= 2)"},
    {"0b102a", "byte[c910] := 0x2a"},
    {"c000d90c10c30121121f", "word[d900] = (byte[c910] + 1) * word[c912]"},
    {"c1000d10c5c01f", "if (0 < (byte[c910] & 0xc0))"},
    {"01101300d91f", "if (byte[c910] == byte[d900])"},
    {"a010c91211d1051f", "byte[!c910] = rand(byte[c911]) -| 5"},
    {"0010a3061f", "byte[c910] = acc + rand(6)"},
    {"0010c0053f", "byte[c910] = {c0} 5 {3f}"},
    {"0010b300d909111f", "byte[c910] = long[[d900]], ~byte[c911]"},
    {"2010ec02001f", "word[c910] = 0x0002"},
    {"d1051f", "resume acc + 5"},
    {"26", "{26} return"},
    {"02e758", "goto 58e7"},
    {"03496b", "native 6b49"},
    {"09ca", "call word[c9ca]"},
    {"2d", "goto table[1]"},
    {"ec", "call table[7]"},
    {"e8d6", "dec u64[c9d6]"},
    {"0412", "nop 0x12"},
};

TEST_EACH(a_line_and_its_bytes_determine_each_other, COUNT(lines))
{
    run("open --vm acc24 --bare --hex %s", lines[index][0]);
    const json_t *row = json_array_get(json_object_get(run("list . 1"), "instructions"), 0);
    ck_assert_str_eq(json_get_text(row, "text"), lines[index][1]);
    run("open --vm acc24 --bare %s", write_text("line.s", format("%s\n", lines[index][1])));
    assert_memory(0xD000, format("%s00", lines[index][0]));
}

/* Any opcode, with closing bytes often enough for expressions to be short. */
static void fill_with_commands(Random *random, Buffer *bytes)
{
    for (size_t i = 0; i < bytes->count; i++) {
        uint32_t kind = random_below(random, 8);
        bytes->items[i] = (uint8_t)(kind == 0   ? CODE_END
                                    : kind == 1 ? DIRECT_PAGE >> 8
                                                : random_below(random, 256));
    }
}

TEST_EACH(any_bytes_list_and_assemble_back, 4)
{
    Random random = {(uint64_t)index};
    Buffer bytes = {0};
    buffer_extend(&bytes, 0x4000);
    for (int round = 0; round < 8; round++) {
        fill_with_commands(&random, &bytes);
        Acc24Program *program = acc24_program_new("random");
        if (index & 1) acc24_add_names(&program->base.symbols);
        acc24_program_place(program, BANKED_ROM, buffer_bytes(&bytes));
        acc24_enter_own_code(program);
        acc24_program_finish(program);
        Text text = {0};
        ffl3_game.disassemble(&program->base, 0, &(ListingOptions){.linear = index & 2}, &text);

        Assembled again;
        Error error = {0};
        ck_assert_msg(
            acc24_assemble(&program->base.symbols, (Source){"random", text_bytes(&text)}, 0, &again, &error),
            "%s", error.message);
        ck_assert_uint_eq(again.segments.items[0].bytes.count, bytes.count);
        ck_assert(memcmp(again.segments.items[0].bytes.items, bytes.items, bytes.count) == 0);
        assembled_free(&again);
        array_free(&text);
        program_release(&program->base);
    }
    array_free(&bytes);
}

TEST(labels_names_and_data_survive_a_round_trip)
{
    write_text("first.s", ".variable odds c947 2\n.org d900\n"
                          "start: word[odds] = &chances\n"
                          "    byte[odds + 1] = byte[chances + 2]\n"
                          "    call helper\n    native print_message\n    end\n"
                          "chances: .byte 1, 2, 3\n    .word helper\n"
                          "helper: inc word[damage]\n    return\n");
    run("open first.s");
    assert_memory(0xD900, "2047ec13d91f00481315d91f0518d903b75f1f01020318d927c006");
    run("comment helper \"one more\"");
    run("disasm -o second.s");
    const char *listing = (const char *)read_file("second.s").data;
    assert_contains(listing, "call helper");
    assert_contains(listing, "inc word[damage]");
    assert_contains(listing, "; d918 ; one more");
    ck_assert_int_eq(
        run_program("asm first.s -o a.bin && $SCENEDBG asm second.s -o b.bin && cmp a.bin b.bin").status, 0);
}

TEST(source_reads_the_same_however_it_was_saved)
{
    open_acc24("\xEF\xBB\xBF; a comment\r\nagain:\r\n\tbyte[C910]\t=\t$2A  \r\n\r\n\tgoto again");
    assert_memory(0xC100, "0010cc2a1f0200c1");
}

TEST(code_starts_at_its_first_command)
{
    open_acc24("odds: .byte 7\nbyte[c910] = byte[odds]\nend\n");
    run_to("end", "continue");
    assert_memory(0xC910, "07");
}

static const char *const mistakes[][2] = {
    {"byte[c910] = 1 + (2 * 3)", "2:18: terms apply from left to right"},
    {"if (byte[c910] != 1)", "there is no !="},
    {"if (byte[d900] == 1)", "an `if` cannot start with this"},
    {"byte[c910] = 1 + byte[d900]", "can only be loaded"},
    {"byte[c910] = 1 < 2", "only an `if` can compare"},
    {"byte[c910] := 256", "255"},
    {"word[c910] = 65536", "65535"},
    {"byte[damag] = 1", "did you mean `damage`"},
    {"byte[c910] = damage", "write byte[damage]"},
    {"goto nowhere", "unknown label `nowhere`"},
    {"call 0b:5000", "only bank 0c"},
    {"inc byte[d900]", "from c900 to c9ff"},
    {"call table[8]", "the index"},
    {"{05} return", "another command"},
    {".org c100\nend", "overlaps"},
    {".org e000\nend", "would not be in ROM or RAM"},
    {".bite 1", "unknown directive"},
};

TEST_EACH(a_mistake_is_named_with_its_place, COUNT(mistakes))
{
    const char *error =
        run_error("open %s", write_text("bad.acc24", format("nop 0\n%s\n", mistakes[index][0])));
    assert_contains(error, "bad.acc24:");
    assert_contains(error, mistakes[index][1]);
}

TEST(the_listing_follows_the_short_tables)
{
    Buffer rom = made_up_rom();
    put_hex(&rom, acc24_rom_offset(ROM_CALL_TABLE + 2), "0050");
    put_hex(&rom, acc24_rom_offset(ROM_GOTO_TABLE + 4), "1050");
    put_hex(&rom, acc24_rom_offset(ROM_BATTLE), "2c 1f");
    put_hex(&rom, acc24_rom_offset(ROM_CLASS_CHANGE), "1f");
    put_hex(&rom, acc24_rom_offset(0x5000), "0710 4d");
    put_hex(&rom, acc24_rom_offset(0x5010), "0811 06");
    const char *listing = run_program("disasm %s", write_rom("game.gb", &rom)).out;
    assert_contains(listing, "; 4a2d, to sub_5000");
    assert_contains(listing, "at_5010:\n    dec byte[c911]");

    run("open game.gb");
    run("name 5000 tally");
    assert_contains(run_text("list . 1"), "call table[1]  ; tally");
    run_to("end", "continue");
    assert_memory(0xC910, "01ff");
}
