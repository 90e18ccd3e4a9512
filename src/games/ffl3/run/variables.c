/* The VM's registers and the game's structs, as users name them in expressions. */
#include "games/ffl3/data/names.h"
#include "games/ffl3/run/describe.h"

/* clang-format off */
#define HEX(name, address, size, text)    {name, address, size, false, KIND_HEX, text}
#define NUMBER(name, address, size, text) {name, address, size, false, KIND_NUMBER, text}
#define ROW(name, address, items, text)   {name, address, 1, false, KIND_HEX, text, .count = (items)}
#define PRIVATE(name, member, kind, ...) {name, HOST_FIELD(member), 2, false, kind, __VA_ARGS__, .is_private = true}

const Variable acc24_registers[] = {
    HEX("acc",    REG_ACC,   3, "the accumulator"),
    HEX("arg",    REG_ARG,   3, "the last operand fetched"),
    {"dest", REG_DEST, 2, false, KIND_VARIABLE, "where the present assignment stores"},
    NUMBER("dtype", REG_DTYPE, 1, "the type of that target"),
    HEX("cmp",    REG_CMP,   1, "0 in an assignment, 1 in an `if`, and then the last comparer's code"),
    HEX("left",   REG_LEFT,  3, "the left side of the comparison"),
    HEX("sign",   REG_SIGN,  1, "bit 7 is the sign of the last product or quotient"),
    {"sp", REG_SP, 2, false, KIND_VARIABLE, "the first free byte of the stack of return addresses"},
    HEX("rng",    REG_RNG,   1, "the random generator's state"),
    HEX("frame_counter", REG_FRAME, 1, "the game's count of frames, an input to the generator"),
    HEX("tmp",    REG_TMP,   1, "the interpreter's scratch byte"),
    {0},
};

static const Variable context_fields[] = {
    PRIVATE("pc",       pc,             KIND_CODE, "the command that is due or under way", .is_pc = true),
    PRIVATE("cpu_pc",   cpu.pc,         KIND_NATIVE, "the processor's next instruction, in a native routine"),
    PRIVATE("cpu_sp",   cpu.sp,         KIND_VARIABLE, "the processor's stack pointer"),
    PRIVATE("cpu_af",   cpu.r[SM83_AF], KIND_HEX, "the processor's A and flags"),
    PRIVATE("cpu_bc",   cpu.r[SM83_BC], KIND_HEX, "the processor's B and C"),
    PRIVATE("cpu_de",   cpu.r[SM83_DE], KIND_HEX, "the processor's D and E"),
    PRIVATE("cpu_hl",   cpu.r[SM83_HL], KIND_HEX, "the processor's H and L"),
    PRIVATE("rom_bank", banks.rom,      KIND_HEX, "the bank that the processor has asked for at 4000"),
    {0},
};

#define MEMBER_FIELDS \
    NUMBER("level",    FIELD_LEVEL,  1, "255 marks an empty slot"), \
    NUMBER("hp",       FIELD_HP,     2, "hit points"), \
    NUMBER("max_hp",   FIELD_MAX_HP, 2, "their maximum"), \
    NUMBER("mp",       FIELD_MP,     2, "magic points"), \
    NUMBER("max_mp",   0x16,         2, "their maximum"), \
    HEX   ("status",   FIELD_STATUS, 2, "80 fallen, 40 stone, 20 mute, 10 blind, 08 poison, 04 curse, 8000 paralysed, 4000 asleep, 2000 confused"), \
    NUMBER("attack",   0x18,         1, "the strength of its blows"), \
    NUMBER("defence",  0x19,         1, "taken from damage"), \
    NUMBER("agility",  0x1A,         1, "orders the turns"), \
    NUMBER("magic",    0x1B,         1, "feeds the damage of spells"), \
    NUMBER("hit_rate", 0x57,         1, "in percent"), \
    NUMBER("exp",      FIELD_EXP,    3, "a party member's experience"), \
    HEX   ("class",    FIELD_CLASS,  1, "in bits 0 to 2; 2 is the natural form"), \
    {"species", FIELD_SPECIES, 1, false, KIND_SPECIES, "the monster's or the form's number"}, \
    NUMBER("element",  0x0F,         1, "0 to 3"), \
    {"weapon", 0x40, 1, false, KIND_ITEM_OR_SPELL, "an item's number; ff is none"}, \
    HEX   ("flags",    FIELD_FLAGS,  1, "bit 7: it acts automatically"), \
    {"talents", FIELD_TALENTS, 1, false, KIND_TALENT, "their numbers; ff is none", .count = TALENT_SLOTS}, \
    ROW   ("name",     FIELD_NAME,   6, "a party member's, in the game's characters")

static const Variable member_fields[] = {MEMBER_FIELDS, {0}};

static const Variable combatant_fields[] = {
    MEMBER_FIELDS,
    ROW("action", FIELD_ACTION, 3, "type, target and id"),
    HEX("stance", FIELD_STANCE, 1, "20 it defends; 10 plus a member who guards it; 80, in the first, the party runs"),
    {0},
};
/* clang-format on */

static bool locate_context(const Machine *machine, int64_t id, uint32_t *address)
{
    *address = 0;
    return id == SCRIPT_CONTEXT;
}

static bool locate_combatant(const Machine *machine, int64_t id, uint32_t *address)
{
    *address = RAM_COMBATANTS + (uint32_t)id * COMBATANT_SIZE;
    return id >= 0 && id < COMBATANT_COUNT;
}

static bool locate_member(const Machine *machine, int64_t id, uint32_t *address)
{
    *address = RAM_PARTY + (uint32_t)id * MEMBER_SIZE;
    return id >= 0 && id < PARTY_COUNT;
}

static bool is_in_use(const Machine *machine, uint32_t record)
{
    return machine->bytes[record + FIELD_LEVEL] != NONE &&
           acc24_peek_word(machine, (uint16_t)(record + FIELD_MAX_HP));
}

/* The last record is the game's scratch. An enemy's longer name lies where a member has experience and a
 * name. */
static bool combatant_has(const Machine *machine, int64_t id, const Variable *field)
{
    if (!field)
        return !acc24_host(machine)->needs_battle && id < FIRST_ENEMY + ENEMY_COUNT &&
               is_in_use(machine, combatant_address((unsigned)id));
    return field->address != FIELD_NAME && (id < FIRST_ENEMY || field->address != FIELD_EXP);
}

static bool member_has(const Machine *machine, int64_t id, const Variable *field)
{
    return field ? field->address != FIELD_NAME : is_in_use(machine, RAM_PARTY + (uint32_t)id * MEMBER_SIZE);
}

void acc24_add_combatant_name(const Machine *machine, int64_t id, Text *text)
{
    text_add_record_name(machine->program, machine->bytes + combatant_address((unsigned)id),
                         id >= FIRST_ENEMY, text);
}

void acc24_add_member_name(const Machine *machine, int64_t id, Text *text)
{
    text_add_record_name(machine->program, machine->bytes + RAM_PARTY + id * MEMBER_SIZE, false, text);
}

const StructType acc24_structs[] = {
    {"ctx", KIND_CONTEXT, context_fields, locate_context},
    [STRUCT_COMBATANT] = {"combatant", KIND_NUMBER, combatant_fields, locate_combatant, COMBATANT_COUNT, true,
                          combatant_has, acc24_add_combatant_name, NO_BATTLE},
    [STRUCT_MEMBER] = {"party_member", KIND_NUMBER, member_fields, locate_member, PARTY_COUNT, false,
                       member_has, acc24_add_member_name},
    {0},
};
