#include "games/ffl3/formats/battery.h"

#define SLOT_MARK "\xC6\x62\x83"

enum { SLOT_SIZE = 0x2D8, SLOT_SUM = 3, SLOT_DATA = 6, COPIES = 2, LARGEST_CARTRIDGE_RAM = 0x20100 };

bool battery_recognise(Bytes file)
{
    for (size_t i = 0; i < (size_t)COPIES * BATTERY_SLOTS; i++)
        if (BYTES_MATCH(file, i * SLOT_SIZE, SLOT_MARK)) return file.size <= LARGEST_CARTRIDGE_RAM;
    return false;
}

static bool is_sound(Bytes slot)
{
    uint32_t sum = 0;
    for (size_t i = SLOT_DATA; i < slot.size; i++)
        sum += slot.data[i];
    return slot.size == SLOT_SIZE && BYTES_MATCH(slot, 0, SLOT_MARK) && sum == bytes_le(slot, SLOT_SUM, 3);
}

Bytes battery_slot(Bytes file, size_t index)
{
    for (size_t copy = 0; copy < COPIES; copy++) {
        Bytes slot = bytes_slice(file, (copy * BATTERY_SLOTS + index) * SLOT_SIZE, SLOT_SIZE);
        if (is_sound(slot)) return bytes_from(slot, SLOT_DATA);
    }
    return (Bytes){0};
}
