/* Edits of the banks that scripts do not see. Their bytes are written over, and nothing moves. */
#include "games/ffl3/edit/editing.h"
#include "games/ffl3/isa/machine_code.h"

enum { EXCERPT_ROWS = 8, ROW_SIZE = 8 };

static bool require_other_bank(const Program *program, Location at, Error *error)
{
    RomPlace place = machine_code_place(at);
    if (rom_place_is_mapped(place))
        return fail(
            error,
            "that is machine code or data beside the scripts; change it with source that has an `.org`");
    return acc24_rom_from(program, place).size || fail(error, "the ROM has no such bank");
}

bool acc24_extract_data(const Program *program, Location at, const char *instead, Excerpt *excerpt,
                        Error *error)
{
    if (!require_other_bank(program, at, error)) return false;
    Bytes rest = acc24_rom_from(program, machine_code_place(at));
    excerpt->line = 1;
    if (instead) text_printf(&excerpt->text, "%s\n", instead);
    for (size_t offset = 0; !instead && offset < MIN(rest.size, (size_t)EXCERPT_ROWS * ROW_SIZE);
         offset += ROW_SIZE) {
        text_add(&excerpt->text, ".byte 0x");
        text_add_bytes(&excerpt->text, (Bytes){rest.data + offset, MIN(rest.size - offset, ROW_SIZE)},
                       ", 0x");
        text_printf(&excerpt->text, " ; %04zx\n", (size_t)at.pc + offset);
    }
    return true;
}

bool acc24_splice_data(const Program *program, Location at, Source source, Revision *revision, Error *error)
{
    SCOPED_BY(assembled_free) Assembled assembled = {0};
    if (!require_other_bank(program, at, error) ||
        !acc24_assemble_for(acc24_program(program), source, at.pc, &assembled, error))
        return false;
    const Segment *data = assembled.segments.items;
    if (assembled.segments.count != 1 || data->address != at.pc || assembled.entries.count)
        return fail(error, "this bank has no scripts; give only `.byte` and `.word`");
    if ((size_t)at.pc + data->bytes.count > ROM_END) return fail(error, "that runs past the end of the bank");

    int32_t offset = (int32_t)location_offset(program, at);
    CodeRange range = {offset, offset + (int32_t)data->bytes.count};
    buffer_add(&revision->bytes, buffer_bytes(&program_scene(program, BANKS_SCENE)->bytes));
    memcpy(revision->bytes.items + offset, data->bytes.items, data->bytes.count);
    array_push(&revision->move.before, range);
    array_push(&revision->move.after, range);
    return true;
}
