/* Space that any hack has used is not free. */
#include "support/made_rom.h"

static const char table_hack[] =
    "top: word[c904] = &table + byte[c901]\n return\ntable: .byte 9, 5, 0, 0, 0, 0\n";

/* The address of the first free byte of a bank, or 0. */
static long free_in(const char *bank)
{
    json_each (row, json_object_get(run("info free"), "free"))
        if (starts_with(json_get_text(row, "where"), bank))
            return strtol(json_get_text(row, "where") + 3, NULL, 16);
    return 0;
}

TEST_EACH(a_second_hack_goes_after_the_zeros_of_the_first, 2)
{
    const char *bank = index ? "00:" : "0c:";
    if (index)
        run("open \"%s\"", real_ffl3_rom());
    else
        open_made_rom(made_battle);
    long start = free_in(bank);
    assert_contains(
        run_text("patch battle %s -o one.gb", write_text("one.acc24", "return\n.byte 9, 5, 0, 0, 0, 0\n")),
        "mark its end");
    run("open one.gb");
    ck_assert_int_eq(free_in(bank), start + 7 + 5 + 1);
    run("patch battle %s -o two.gb", write_text("two.acc24", table_hack));
    run("open two.gb");
    assert_memory((uint32_t)start + 1, "090500000000");
    ck_assert_int_gt(free_in(bank), start + 13 + 14);
}

TEST(a_long_blank_within_a_hack_is_not_free)
{
    run("open \"%s\"", data_path("gb/marker.gb"));
    long start = free_in("00:");
    run("patch battle %s -o one.gb",
        write_text("one.acc24", format("return\n%s.byte 1\n", repeated(".byte 0, 0, 0, 0, 0, 0\n", 100))));
    run("open one.gb");
    ck_assert_int_gt(free_in("00:"), start + 602);
}

TEST(nothing_is_free_after_a_table_that_has_no_mark)
{
    open_made_rom(format("call top\nend\n.org 7f00\n%s", table_hack));
    ck_assert_int_eq(free_in("0c:"), 0);
    assert_contains(run_text("info free"), "an earlier hack's data may go on into it");
    assert_contains(run_error("patch battle %s -o two.gb", write_text("two.acc24", "return\n")), "too large");
}

TEST(nor_after_anything_but_a_script_in_the_usa_releases_padding)
{
    Buffer rom = {0};
    buffer_add(&rom, read_file(real_ffl3_rom()));
    put_hex(&rom, 0x3E6C, "0905");
    run("open %s", write_rom("other.gb", &rom));
    ck_assert_int_eq(free_in("00:"), 0);
    ck_assert_int_eq(free_in("0c:"), 0x7FB2);
}

TEST(a_table_in_a_listing_of_the_whole_bank_keeps_its_zeros)
{
    run("open \"%s\"", real_ffl3_rom());
    const char *source = format("%s\n.org 3e6c\n.byte 9, 5, 0, 0, 0, 0, 0, 0, 0, 0\n", run_text("disasm"));
    run("patch battle %s -o one.gb", write_text("bank.acc24", source));
    run("open one.gb");
    assert_memory(0x3E6C, "09050000000000000000");
    ck_assert_int_eq(free_in("00:"), 0);
}
