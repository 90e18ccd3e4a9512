/* Where Final Fantasy Legend III (USA) keeps what the VM and its host depend on. */
#pragma once

enum {
    SPACE_SIZE = 0x10000,
    SCRIPT_BANK = 0x0C,
    BANKED_ROM = 0x4000,
    ROM_END = 0x8000,
    CARTRIDGE_RAM = 0xA000,
    WORK_RAM = 0xC000,
    BANKED_WORK_RAM = 0xD000,
    ECHO_RAM = 0xE000,
    SPRITE_RAM = 0xFE00,
    IO_PORTS = 0xFF00,
    IO_WORK_BANK = 0xFF70,
    HIGH_RAM = 0xFF80,
};

/* The interpreter and the scripts, in bank 0C. */
enum {
    ROM_INTERPRETER = 0x4000,
    ROM_NEXT_COMMAND = 0x4008,
    ROM_CALL_TABLE = 0x40CE,
    ROM_GOTO_TABLE = 0x40DE,
    ROM_NATIVE_RETURN = 0x4143,
    ROM_INTERPRETER_END = 0x445F,
    ROM_BATTLE = 0x4A2D,
    ROM_CLASS_CHANGE = 0x5FC8,
};

/* The VM's registers are ordinary memory, which scripts can read and overwrite. */
enum {
    DIRECT_PAGE = 0xC900,
    DIRECT_PAGE_SIZE = 0x100,
    REG_DEST = 0xCC01,
    REG_DTYPE = 0xCC03,
    REG_CMP = 0xCC04,
    REG_ACC = 0xCC05,
    REG_ARG = 0xCC08,
    REG_SIGN = 0xCC0B,
    REG_LEFT = 0xCC0C,
    REG_SP = 0xCC0F,
    SCRIPT_STACK = 0xCC11,
    SCRIPT_STACK_END = 0xCC36, /* nothing checks it, but the game's data starts here */
    REG_RNG = 0xFF90,
    REG_FRAME = 0xFF93,
    REG_TMP = 0xFF9F,
};

enum {
    RAM_BANK_STACK = 0xC0A0,
    RAM_BANK_DEPTH = 0xC0B0,
    RAM_CURRENT_BANK = 0xC0B1,
    RAM_DIVISION_SCRATCH_END = 0xC0C4,
    RAM_PARTY = 0xC500,
    RAM_EFFECT = 0xC9BD,
    RAM_MESSAGE = 0xC9BF,
    RAM_TIMER_RUNS = 0xCBFF,
    RAM_MEMBER = 0xCD36,
    RAM_MENU_CHOICES = 0xCE00,
    RAM_CPU_STACK = 0xCF00,
    RAM_CPU_STACK_TOP = 0xCFFF,
    RAM_COMBATANTS = 0xD000,
    RAM_TIMER = 0xDC80,
    RAM_SCREEN_EFFECT = 0xDE00,
};

enum { COMBATANT_SIZE = 0x80, COMBATANT_COUNT = 14, MEMBER_COUNT = 4, FIRST_ENEMY = 5 };
