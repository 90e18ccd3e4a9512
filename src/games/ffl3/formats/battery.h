/* Final Fantasy Legend III's battery save: the cartridge's RAM, which holds each slot twice. */
#pragma once

#include "base/bytes.h"

enum { BATTERY_SIZE = 0x2000, BATTERY_SLOTS = 4, BATTERY_PLAYER_SLOTS = 3 };

/* Whether any slot is marked as used, sound or not. */
bool battery_recognise(Bytes file);

/* The image of the party's memory in slot `index`, from 0, or its spare copy. Empty if neither is sound. */
Bytes battery_slot(Bytes file, size_t index);

/* Whether that slot is marked as used, sound or not. */
bool battery_slot_is_used(Bytes file, size_t index);

/* Writes such an image into both copies of a slot. */
void battery_store(uint8_t *battery, size_t index, const uint8_t *game);
