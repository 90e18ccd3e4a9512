#include "games/ffl3/formats/gb_rom.h"

enum {
    LOGO = 0x104,
    COLOUR_FLAG = 0x143,
    CARTRIDGE_TYPE = 0x147,
    SIZE_CODE = 0x148,
    DESTINATION = 0x14A,
    HEADER_CHECKSUM = 0x14D,
    HEADER_END = 0x150,
    LARGEST_SIZE_CODE = 8,
};

static uint8_t header_checksum(Bytes bytes)
{
    uint8_t sum = 0;
    for (size_t i = ROM_TITLE; i < HEADER_CHECKSUM; i++)
        sum = (uint8_t)(sum - bytes.data[i] - 1);
    return sum;
}

bool gb_rom_recognise(Bytes bytes)
{
    if (BYTES_MATCH(bytes, LOGO, "\xCE\xED\x66\x66\xCC\x0D")) return true;
    if (bytes.size < HEADER_END || bytes.data[SIZE_CODE] > LARGEST_SIZE_CODE) return false;
    return header_checksum(bytes) == bytes.data[HEADER_CHECKSUM] && bytes.data[ROM_TITLE] > ' ' &&
           bytes.data[ROM_TITLE] <= 'z';
}

void gb_rom_title(Bytes field, char *title)
{
    size_t length = 0;
    while (length < MIN(field.size, ROM_TITLE_SIZE) && field.data[length] >= ' ' && field.data[length] <= '~')
        length++;
    format_into(title, ROM_TITLE_SIZE + 1, "%.*s", (int)length, (const char *)field.data);
}

uint16_t gb_rom_checksum(Bytes bytes)
{
    uint16_t sum = 0;
    for (size_t i = 0; i < bytes.size; i++)
        if (i != ROM_CHECKSUM && i != ROM_CHECKSUM + 1) sum += bytes.data[i];
    return sum;
}

void gb_rom_set_checksums(Buffer *rom)
{
    rom->items[HEADER_CHECKSUM] = header_checksum(buffer_bytes(rom));
    store_le(rom->items + ROM_CHECKSUM, 2, __builtin_bswap16(gb_rom_checksum(buffer_bytes(rom))));
}

bool gb_rom_parse(Bytes bytes, Cartridge *cartridge, Error *error)
{
    if (bytes.size < HEADER_END)
        return fail(error, "the ROM is cut short: it ends within its header, after %zu bytes", bytes.size);
    if (bytes.size > ROM_SIZE_LIMIT)
        return fail(error, "a ROM may have at most %zu MiB", ROM_SIZE_LIMIT / MIB);
    if (bytes.data[SIZE_CODE] > LARGEST_SIZE_CODE)
        return fail(error, "the ROM's header is damaged: 0x%02x at 0x148 is no size", bytes.data[SIZE_CODE]);
    size_t stated = (size_t)2 * ROM_BANK_SIZE << bytes.data[SIZE_CODE];
    if (bytes.size < stated)
        return fail(error, "the ROM is truncated: it has %zu bytes, and its header says %zu", bytes.size,
                    stated);

    uint8_t type = bytes.data[CARTRIDGE_TYPE];
    *cartridge = (Cartridge){
        .mapper = type >= 0x01 && type <= 0x03   ? MAPPER_MBC1
                  : type >= 0x19 && type <= 0x1E ? MAPPER_MBC5
                                                 : MAPPER_OTHER,
        .type = type,
        .colour = bytes.data[COLOUR_FLAG] & 0x80,
        .japanese = bytes.data[DESTINATION] == 0,
        .checksum_holds =
            gb_rom_checksum(bytes) == __builtin_bswap16((uint16_t)bytes_le(bytes, ROM_CHECKSUM, 2)),
    };
    gb_rom_title(bytes_from(bytes, ROM_TITLE), cartridge->title);
    return true;
}
