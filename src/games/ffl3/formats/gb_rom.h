/* A Game Boy ROM: its header, and the cartridge that the header describes. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#define ROM_SIZE_LIMIT (8 * MIB) /* the most that MBC5 addresses */

enum { ROM_BANK_SIZE = 0x4000, ROM_TITLE = 0x134, ROM_TITLE_SIZE = 16, ROM_CHECKSUM = 0x14E };

typedef enum { MAPPER_MBC1, MAPPER_MBC5, MAPPER_OTHER } Mapper;

typedef struct {
    char title[ROM_TITLE_SIZE + 1]; /* printable ASCII */
    Mapper mapper;
    uint8_t type; /* the header's own number for the cartridge */
    bool colour, japanese;
    bool checksum_holds;
} Cartridge;

/* Whether the bytes start with a header: the logo, or a header checksum that holds. */
bool gb_rom_recognise(Bytes bytes);

/* Fails if the file is shorter than its header says. */
bool gb_rom_parse(Bytes bytes, Cartridge *cartridge, Error *error);

/* Copies a title, of a ROM or from a state, as printable ASCII. `title` holds ROM_TITLE_SIZE + 1. */
void gb_rom_title(Bytes field, char *title);

/* Puts both of the header's checksums right, in a ROM that gb_rom_parse accepts. */
void gb_rom_set_checksums(Buffer *rom);

/* What the header's last two bytes should hold, high byte first. */
uint16_t gb_rom_checksum(Bytes bytes);
