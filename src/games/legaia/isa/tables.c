#include "games/legaia/isa/tables.h"

/* clang-format off */
#define RAM_WIND_DOORS   0x80073A98U
#define RAM_GLYPH_WIDTHS 0x80073F1CU /* by byte, from the space on */
#define RAM_ICONS        0x80074050U
#define RAM_STRINGS      0x80073F24U
#define RAM_ITEM_NAMES   0x8007436CU
#define RAM_SPELL_NAMES  0x800754D0U
#define RAM_ARTS         0x80075EC4U /* each row starts with its character and its number */
#define RAM_HERO_NAMES   0x80078C5CU
/* clang-format on */

enum { NAME_LIMIT = 40, STRING_SIZE = 8, POINTER_ROW_SIZE = 12, HERO_ROW_SIZE = 26 };
enum { ART_ROW_SIZE = 20, ART_NAME = 12, ART_ROWS_LIMIT = 192 };

void tables_read_executable(FieldProgram *program, const Extent *file)
{
    enum { LOAD_ADDRESS = 0x18, HEADER_SIZE = 0x800 };
    if (extent_word(file, LOAD_ADDRESS) == EXECUTABLE_START)
        extent_read(file, HEADER_SIZE, EXECUTABLE_END - EXECUTABLE_START, &program->executable);
}

static Bytes from_address(const FieldProgram *program, uint32_t address)
{
    return bytes_from(buffer_bytes(&program->executable), address - EXECUTABLE_START);
}

static uint32_t number_at(const FieldProgram *program, uint32_t address, size_t size)
{
    return bytes_le(from_address(program, address), 0, size);
}

static uint32_t art_name(const FieldProgram *program, uint32_t index)
{
    for (uint32_t row = RAM_ARTS; row < RAM_ARTS + ART_ROWS_LIMIT * ART_ROW_SIZE; row += ART_ROW_SIZE)
        if (number_at(program, row, 2) == ((index & 0x3F) << 8 | index >> 6))
            return number_at(program, row + ART_NAME, 4);
    return 0;
}

static uint32_t string_address(const FieldProgram *program, NameTable table, uint32_t index)
{
    switch (table) {
    case TABLE_HEROES: return RAM_HERO_NAMES + HERO_ROW_SIZE * index;
    case TABLE_ITEMS: return number_at(program, RAM_ITEM_NAMES + POINTER_ROW_SIZE * index, 4);
    case TABLE_SPELLS: return number_at(program, RAM_SPELL_NAMES + POINTER_ROW_SIZE * index, 4);
    case TABLE_ARTS: return art_name(program, index);
    default: return RAM_STRINGS + STRING_SIZE * index;
    }
}

Bytes table_string(const FieldProgram *program, NameTable table, uint32_t index)
{
    Bytes name = bytes_slice(from_address(program, string_address(program, table, index)), 0, NAME_LIMIT);
    if (bytes_le(name, 0, 1) == 1) name = bytes_from(name, 1); /* a mark for the menus */
    size_t size = line_size(name, false, false);
    return bytes_slice(name, 0, size <= name.size ? size - 1 : 0);
}

int32_t table_price(const FieldProgram *program, int32_t item)
{
    if (!program->executable.count) return NOWHERE;
    return (int32_t)number_at(program, RAM_ITEM_NAMES + POINTER_ROW_SIZE * (uint32_t)item - 2, 2);
}

bool table_wind_door(const FieldProgram *program, size_t index, WindDoor *door)
{
    enum { ROWS = 20, ROW_SIZE = 6, FIRST_FLAG = 0x20 };
    Bytes row = bytes_slice(from_address(program, RAM_WIND_DOORS), index * ROW_SIZE, ROW_SIZE);
    if (index >= ROWS || row.size < ROW_SIZE || row.data[0] == UINT8_MAX) return false;
    *door = (WindDoor){FIRST_FLAG + row.data[1], (int)bytes_le(row, 2, 2), row.data[4], row.data[5]};
    return true;
}

Bytes table_glyph_widths(const FieldProgram *program)
{
    return bytes_slice(from_address(program, RAM_GLYPH_WIDTHS), 0, UINT8_MAX + 1);
}

Bytes table_icons(const FieldProgram *program)
{
    return from_address(program, RAM_ICONS);
}
