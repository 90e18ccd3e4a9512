/* The save states of Game Boy emulators: SameBoy and others that write BESS, mGBA, Gambatte and Mesen 2. */
#pragma once

#include "games/ffl3/formats/gb_rom.h"

enum { LEAST_WORK_RAM = 0x2000 };

/* The slices point into the file or into `unpacked`. Any may be empty but the work RAM. */
typedef struct {
    char title[ROM_TITLE_SIZE + 1]; /* of its ROM; empty if it does not say */
    bool has_checksum, has_crc;     /* of its ROM likewise */
    uint16_t rom_checksum;
    uint32_t rom_crc;

    bool colour, halted;
    uint16_t pc, af, bc, de, hl, sp;
    Bytes ports, work_ram, video_ram, cartridge_ram, sprite_ram, high_ram;
    Bytes mapper_writes; /* each is a 16-bit address and a value */
    uint16_t rom_bank;   /* in their place; 0 if it does not say either */
    Buffer unpacked;
} GbState;

bool gb_state_recognise(Bytes file);

/* Free the state even after an error. */
bool gb_state_parse(Bytes file, GbState *state, Error *error);

static inline void gb_state_free(GbState *state)
{
    array_free(&state->unpacked);
}
