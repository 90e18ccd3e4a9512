#include "games/ffl3/formats/battery.h"

#define SLOT_MARK "\xC6\x62\x83"

enum { SLOT_SIZE = 0x2D8, SLOT_SUM = 3, SLOT_DATA = 6, COPIES = 2, LARGEST_CARTRIDGE_RAM = 0x20100 };

static size_t slot_offset(size_t copy, size_t index)
{
    return (copy * BATTERY_SLOTS + index) * SLOT_SIZE;
}

bool battery_slot_is_used(Bytes file, size_t index)
{
    return BYTES_MATCH(file, slot_offset(0, index), SLOT_MARK) ||
           BYTES_MATCH(file, slot_offset(1, index), SLOT_MARK);
}

bool battery_recognise(Bytes file)
{
    for (size_t index = 0; index < BATTERY_SLOTS; index++)
        if (battery_slot_is_used(file, index)) return file.size <= LARGEST_CARTRIDGE_RAM;
    return false;
}

static uint32_t sum_of(const uint8_t *game)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < SLOT_SIZE - SLOT_DATA; i++)
        sum += game[i];
    return sum;
}

static bool is_sound(Bytes slot)
{
    return slot.size == SLOT_SIZE && BYTES_MATCH(slot, 0, SLOT_MARK) &&
           sum_of(slot.data + SLOT_DATA) == bytes_le(slot, SLOT_SUM, 3);
}

Bytes battery_slot(Bytes file, size_t index)
{
    for (size_t copy = 0; copy < COPIES; copy++) {
        Bytes slot = bytes_slice(file, slot_offset(copy, index), SLOT_SIZE);
        if (is_sound(slot)) return bytes_from(slot, SLOT_DATA);
    }
    return (Bytes){0};
}

void battery_store(uint8_t *battery, size_t index, const uint8_t *game)
{
    for (size_t copy = 0; copy < COPIES; copy++) {
        uint8_t *slot = battery + slot_offset(copy, index);
        memcpy(slot, SLOT_MARK, SLOT_SUM);
        store_le(slot + SLOT_SUM, 3, sum_of(game));
        memcpy(slot + SLOT_DATA, game, SLOT_SIZE - SLOT_DATA);
    }
}
