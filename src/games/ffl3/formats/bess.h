/* The BESS trailer that SameBoy and other Game Boy emulators append to their save states. */
#pragma once

#include "games/ffl3/formats/gb_rom.h"

/* The slices point into the file. */
typedef struct {
    bool names_rom; /* the next two are known */
    char title[ROM_TITLE_SIZE + 1];
    uint16_t rom_checksum;

    bool colour, halted;
    uint16_t pc, af, bc, de, hl, sp;
    Bytes ports, work_ram, video_ram, cartridge_ram, sprite_ram, high_ram;
    Bytes mapper_writes; /* each is a 16-bit address and a value */
} Bess;

bool bess_recognise(Bytes file);
bool bess_parse(Bytes file, Bess *state, Error *error);
