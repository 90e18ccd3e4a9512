/* Final Fantasy Legend III's scripts as a Program. It has one scene, whose bytes are the 64 KiB address space
 * with bank 0C mapped, so an offset, a pc and an address are the same number. Its records are the regions of
 * that space: bank 00, bank 0C and RAM. The user's own code, where no ROM lies under it, is one more.
 *
 * A second scene, set aside, is the cartridge as the processor sees it, with a record for each bank:
 *
 *     | room for the address space | the ROM's file |
 *
 * The records of bank 00, bank 0C and RAM lie in the first part, and are read from a machine. */
#pragma once

#include "formats/tbl.h"
#include "game/game.h"
#include "games/ffl3/formats/gb_rom.h"
#include "games/ffl3/isa/isa.h"

extern const Game ffl3_game;
extern const ProgramType ffl3_programs;
extern const Isa acc24_isa;

enum { SCRIPTS_SCENE, BANKS_SCENE };

/* An address below BANKED_ROM is in bank 0, whatever `bank` says. */
typedef struct {
    uint16_t bank, address;
} RomPlace;

/* Addresses from `start` up to, but not including, `end`. */
typedef struct {
    int32_t start, end;
} Stretch;

static inline bool stretch_holds(Stretch stretch, int32_t address)
{
    return address >= stretch.start && address < stretch.end;
}

/* Where a subroutine's commands are. edit/editing.h draws it. Until it is edited, its head is its room. */
typedef struct {
    Stretch room, head;
    Stretch spill, tail; /* in free space; all zero if the room holds it all */
} Subroutine;

/* What the walks from the scripts' entries have found at an address. */
typedef enum { BYTE_UNKNOWN, BYTE_IN_SCRIPT, BYTE_STARTS_MACHINE_CODE, BYTE_IN_MACHINE_CODE } ByteUse;

typedef struct {
    Program base;
    Buffer rom;         /* the whole file with its patches, but not the user's code; empty if none is open */
    uint64_t file_hash; /* of the ROM without its patches */
    Cartridge cartridge;
    Stretch own_code;      /* what the user pasted, or the first stretch of their source; may be empty */
    ARRAY(Stretch) placed; /* every stretch of it */
    IntList entries;       /* where scripts start, besides what they lead to */
    int32_t origin;        /* where the user's code goes unless it says; NOWHERE for the ROM's free space */
    bool bare, has_source;
    ARRAY(Subroutine) rewritten;
    Tbl *characters;    /* the user's table, or NULL */
    char *battery_path; /* or NULL */
    uint8_t byte_uses[SPACE_SIZE];
} Acc24Program;

static inline const Acc24Program *acc24_program(const Program *program)
{
    return (const Acc24Program *)program;
}

/* The address space as the program has it. */
static inline const uint8_t *acc24_space(const Program *program)
{
    return program_scene(program, 0)->bytes.items;
}

/* Whether scripts see it, so that its bytes are those of their scene. */
static inline bool rom_place_is_mapped(RomPlace place)
{
    return place.address < BANKED_ROM || place.address >= ROM_END || place.bank == SCRIPT_BANK;
}

/* Where a place is in the bytes of its scene. */
static inline size_t rom_place_offset(RomPlace place)
{
    return place.address +
           (rom_place_is_mapped(place) ? 0 : SPACE_SIZE - BANKED_ROM + (size_t)place.bank * ROM_BANK_SIZE);
}

static inline RomPlace rom_place_at(int64_t offset)
{
    if (offset < SPACE_SIZE) return (RomPlace){SCRIPT_BANK, (uint16_t)offset};
    return (RomPlace){(uint16_t)((offset - SPACE_SIZE) / ROM_BANK_SIZE),
                      (uint16_t)(BANKED_ROM + offset % ROM_BANK_SIZE)};
}

/* The ROM with its edits, from a place to the end of its bank; empty if there is no such place. */
Bytes acc24_rom_from(const Program *program, RomPlace place);

/* A program with empty memory. Release it with program_release. */
Acc24Program *acc24_program_new(const char *title);
void acc24_program_free(Program *base);

/* Takes over a ROM that holds the scripts' bank, and maps it. */
void acc24_program_use_rom(Acc24Program *program, Buffer *rom, Cartridge cartridge);

/* Puts the user's bytes into the address space, which they must fit. The first become `own_code`. */
void acc24_program_place(Acc24Program *program, uint16_t address, Bytes bytes);

bool acc24_is_placed(const Acc24Program *program, uint16_t address);

/* From the lowest of the user's bytes to the highest. */
Stretch acc24_placed_extent(const Acc24Program *program);
void acc24_program_name_scene(Acc24Program *program, const char *name);

/* Divides the space into records, once everything is in place. */
void acc24_program_finish(Acc24Program *program);

/* The record that holds an address. */
Location acc24_locate(const Program *program, uint16_t address);

/* Where an address of bank 00 or 0C is in the ROM file. */
static inline size_t acc24_rom_offset(uint16_t address)
{
    return address < BANKED_ROM ? address : (size_t)(SCRIPT_BANK - 1) * ROM_BANK_SIZE + address;
}

/* Adds the names that come with scenedbg. */
void acc24_add_names(Symbols *symbols);

/* Adds the names of an RGBDS symbol file, and returns how many there were. */
size_t acc24_add_symbol_file(Symbols *symbols, Bytes file);
