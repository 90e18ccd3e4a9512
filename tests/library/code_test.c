#include "library/embedding.h"

/* As "pc mnemonic name:kind=value ... ->target", with a line for each instruction. */
static const char *decode(const char *set, Bytes bytes, int32_t pc)
{
    size_t count = 0;
    const scenedbg_decoded *rows = scenedbg_decode_bytes(game, set, bytes.data, bytes.size, pc, &count);
    assert_ok(rows);
    Text text = {0};
    for (const scenedbg_decoded *row = rows; row < rows + count; row++) {
        text_printf(&text, "%x %s", row->instruction.pc, row->instruction.mnemonic);
        if (row->context != -1) text_printf(&text, " @%x", row->context);
        for (const scenedbg_operand *each = row->operands; each < row->operands + row->operand_count; each++)
            if (same(each->kind, "text"))
                text_printf(&text, " %s=%s", each->name, each->text);
            else
                text_printf(&text, " %s:%s=%lld", each->name, each->kind, (long long)each->value);
        for (size_t i = 0; i < row->target_count; i++)
            text_printf(&text, " ->%x", row->targets[i]);
        text_add(&text, row->falls_through ? "\n" : ".\n");
    }
    const char *result = format("%s", text_string(&text));
    array_free(&text);
    return result;
}

static const char *decode_source(const char *vm, const char *source, int32_t pc)
{
    size_t size = 0;
    uint8_t *bytes = scenedbg_assemble_text(game, vm, source, &size);
    assert_ok(bytes);
    const char *result = decode(vm, (Bytes){bytes, size}, pc);
    free(bytes);
    return result;
}

#define BYTES(string) ((Bytes){(const uint8_t *)(string), sizeof(string) - 1})

TEST(field_code_has_operands_and_targets)
{
    ck_assert_str_eq(
        decode_source("field",
                      "top:\nflag.jump_if_set 0x142, top\n@2 walk_to 17.5, 3, 2\n"
                      "morph.start 1, [5, -6]\ntext \"Hi\"\nscene.change 1, \"town01\", 1, 2, 3\njump top\n",
                      0x10),
        "10 flag.jump_if_set flag:flag=322 to:code=16 ->10\n"
        "14 walk_to @2 x:tile=145 z:tile=3 mode:number=2\n"
        "19 morph.start base:number=1 rates:number=5 rates:number=-6\n"
        "20 text line=\"Hi\"\n"
        "24 scene.change index:number=1 name=\"town01\" x:tile=1 z:tile=2 dir:number=3\n"
        "31 jump to:code=16 ->10.\n");
}

TEST(acc24_code_has_operands_and_targets)
{
    ck_assert_str_eq(
        decode_source("acc24",
                      ".org d000\ntop:\nword[d873] = byte[[c947]] * rand(3) + 0x0100\n"
                      "if (long[c910] == word[d000])\ngoto top\nbyte[c911] := 4\n"
                      "byte[c911] = rand(byte[c912])\ninc u32[c920]\nnative 1d69\ncall word[c9ca]\nend\n",
                      0xD000),
        "d000 let target:word=55411 load:byte pointer=51527 mul:rand=3 add:number=256\n"
        "d00b if load:long=51472 eq:word=53248 ->d014\n"
        "d011 goto address:code=53248 ->d000.\n"
        "d014 set target:byte=51473 value:number=4\n"
        "d017 let target:byte=51473 load:rand of byte=51474\n"
        "d01c inc target:u32=51488\n"
        "d01e native address:native=7529\n"
        "d021 calli address:word=51658\n"
        "d023 end.\n");
}

TEST(effects_and_idle_motion_decode_wherever_they_are)
{
    ck_assert_str_eq(decode("effect", BYTES("\x18\0\3\0\x19\0"), 0x20),
                     "20 fx.loop_a count:number=3\n24 fx.repeat_a ->24\n");
    ck_assert_str_eq(decode("idle motion", BYTES("\xFF\xFF\0\0\x05\x1E\x01"), 0x20),
                     "20 idle.otherwise\n24 idle.wait frames:number=30\n26 idle.restart ->24.\n");
}

TEST(an_instruction_that_is_cut_off_is_data)
{
    ck_assert_str_eq(decode("field", BYTES("\x25\x51"), 0), "0 nop.25\n1 .byte.\n");
    ck_assert_str_eq(decode("acc24", BYTES("\x06\x02"), 0xFFFE), "fffe return.\nffff .byte.\n");
}

TEST_EACH(any_bytes_decode_into_rows_that_cover_them, 4)
{
    static const char *const sets[] = {"field", "effect", "idle motion", "acc24"};
    Random random = {(uint64_t)index + 1};
    for (int round = 0; round < 300; round++) {
        uint8_t bytes[96];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)random_below(&random, random_below(&random, 3) ? 256 : 4);
        int32_t first = round % 2 ? 0x10000 - (int32_t)sizeof bytes : round, pc = first;
        size_t count = 0;
        const scenedbg_decoded *rows =
            scenedbg_decode_bytes(game, sets[index], bytes, sizeof bytes, pc, &count);
        for (const scenedbg_decoded *row = rows; row < rows + count; row++) {
            ck_assert_int_eq(row->instruction.pc, pc);
            pc += (int32_t)row->instruction.size;
            bool is_spelt = same(sets[index], "field"); /* the others have names for targets, or raw bytes */
            for (size_t i = 0; i < row->operand_count; i++)
                ck_assert(*row->operands[i].name &&
                          (!is_spelt || strstr(row->instruction.text, row->operands[i].text)));
        }
        ck_assert_int_eq(pc, first + (int32_t)sizeof bytes);
    }
}

TEST(says_why_it_cannot_decode_or_assemble)
{
    size_t count = 1;
    const uint8_t bytes[2] = {0};
    assert_fails(scenedbg_decode_bytes(game, "efect", bytes, 2, 0, &count), "`effect`");
    assert_fails(scenedbg_decode_bytes(game, "field", bytes, 0, 0, &count), "must be bytes");
    assert_fails(scenedbg_decode_bytes(game, "field", bytes, 2, 0xFFFF, &count), "0xffff");
    assert_fails(scenedbg_decode_bytes(game, "field", bytes, 2, -1, &count), "0xffff");
    assert_fails(scenedbg_assemble_text(game, "feild", "yield\n", &count), "`field`");
    assert_fails(scenedbg_assemble_text(game, "acc24", "end\nyield\n", &count), "source:2");
    assert_fails(scenedbg_assemble_text(game, "field", "text \"\xFF\"\n", &count), "UTF-8");
    assert_fails(scenedbg_assemble_text(game, "field", "; nothing\n", &count), "source");
    assert_fails(scenedbg_assemble_text(game, "acc24", "", &count), "source");
    assert_fails(scenedbg_assemble(game, "none.s", &count), "none.s");
    ck_assert_uint_eq(count, 0);
}

TEST(the_named_vm_says_what_source_means)
{
    ck_assert_str_eq(decode_source("acc24", "\xEF\xBB\xBFreturn\r\nend", 0), "0 return.\n1 end.\n");
}

TEST(a_location_decodes_as_list_shows_it)
{
    open_text("field", ".scene \"x\"\n.record P1[0]\nyield\n.record P1[1]\nyield\ntext \"A\"\nchoice.2 a, a\n"
                       "text \"B\"\ntext \"C\"\na:\nflag.set 3\nyield\n");
    scenedbg_instruction instruction = {0};
    assert_ok(scenedbg_decode(game, "P1[1]", &instruction));
    for (int i = 0; i < 6; i++) {
        const char *location = format("P1[1]+%d", instruction.pc + (int)instruction.size);
        assert_ok(scenedbg_decode(game, location, &instruction));
        assert_contains(command(format("list %s 1", location)),
                        format("\"size\":%zu,\"mnemonic\":\"%s\"", instruction.size, instruction.mnemonic));
    }
    assert_fails(scenedbg_decode(game, "P1[1]+0x400", &instruction), "P1[1]");
}
