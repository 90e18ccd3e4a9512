/* Where Final Fantasy Legend III (USA) keeps what the VM and its host depend on. */
#pragma once

#include <stdint.h>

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
    RAM_GOLD = 0xC6E0,
    RAM_VEHICLE = 0xC6E3,
    RAM_BAG = 0xC6FF,
    RAM_ROUND = 0xC980,
    RAM_ESCAPE_FAILED = 0xC982,
    RAM_EFFECT = 0xC9BD,
    RAM_MESSAGE = 0xC9BF,
    RAM_OUTCOME = 0xC9D0,
    RAM_AREA = 0xCA2D, /* with 0, there are no drops and no second try */
    RAM_TIMER_RUNS = 0xCBFF,
    RAM_GROUP_SIZES = 0xCC36,
    RAM_FORMATION = 0xCC59,
    RAM_MEMBER = 0xCD36,
    RAM_RECORDS_IN_USE = 0xCD37,
    RAM_MESSAGE_OBJECT = 0xCD4C,
    RAM_MENU_CHOICES = 0xCE00,
    RAM_ITEM_NAME = 0xCE3C,
    RAM_NUMBERS = 0xCE7C,
    RAM_MESSAGE_TEXT = 0xCE8D,
    RAM_ITEM_SLOT = 0xCE94,
    RAM_RETRY = 0xCEDA,
    RAM_CPU_STACK = 0xCF00,
    RAM_CPU_STACK_TOP = 0xCFFF,
    RAM_COMBATANTS = 0xD000,
    RAM_DAMAGE_TABLE = 0xD822,
    RAM_TIMER = 0xDC80,
    RAM_SAVED_BAG = 0xDD00,
    RAM_PARTY_SIZE = 0xDDFF,
    RAM_SCREEN_EFFECT = 0xDE00,
    RAM_FORMATION_NUMBER = 0xFFCA,
};

enum { NONE = 0xFF /* no member, item, species or level */, TIMER_MASK = 0x0F, BAG_SLOTS = 24 };

/* Which records the game's machine code takes for the party's. */
enum { RECORDS_OF_PARTY, RECORDS_OF_BATTLE, RECORDS_AT_MEAL };

enum { GUEST = 4, PARTY_COUNT = 5, FIRST_ENEMY = 5, ENEMY_COUNT = 8, COMBATANT_COUNT = 14 };

/* A combatant's record starts as a member's does. */
enum { MEMBER_SIZE = 0x60, COMBATANT_SIZE = 0x80, TALENT_SLOTS = 8 };

enum {
    FIELD_FLAGS = 0x00,
    FIELD_STATUS = 0x01,
    FIELD_LEVEL = 0x03,
    FIELD_EXP = 0x04,
    FIELD_ENEMY_NAME = 0x05,
    FIELD_NAME = 0x07,
    FIELD_CLASS = 0x0D,
    FIELD_SPECIES = 0x0E,
    FIELD_HP = 0x10,
    FIELD_MAX_HP = 0x12,
    FIELD_MP = 0x14,
    FIELD_TALENTS = 0x48,
    FIELD_STANCE = 0x61,
    FIELD_ACTION = 0x62,
};

enum { FLAG_AUTOMATIC = 0x80, CLASS_BITS = 7, NATURAL_FORM = 2 };
enum { STATUS_STONE = 0x40, STATUS_FALLEN = 0x80, STATUS_CANNOT_EAT = 0xC0C0, STATUS_CANNOT_ACT = 0xE0C0 };
enum { STANCE_GUARD_BITS = 0x0F, STANCE_GUARDED = 0x10, STANCE_DEFENDS = 0x20, STANCE_RUNS = 0x80 };

enum {
    ACTION_WEAPON = 0x00,
    ACTION_DEFEND = 0x01,
    ACTION_TALENT = 0x10,
    ACTION_GUARD = 0x11,
    ACTION_SPELL = 0x20,
    ACTION_ITEM = 0x30,
};

static inline uint16_t combatant_address(unsigned combatant)
{
    return (uint16_t)(RAM_COMBATANTS + combatant * COMBATANT_SIZE);
}
