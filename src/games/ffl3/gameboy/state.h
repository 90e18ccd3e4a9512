/* An acc24 machine. Its block is the address space as scripts see it, and then the Acc24Host. */
#pragma once

#include "games/ffl3/gameboy/sm83.h"
#include "games/ffl3/isa/program.h"
#include "machine/memory.h"

enum { SCRIPT_CONTEXT = 0, WORK_BANKS = 8, WORK_BANK_SIZE = 0x1000, STUB_COUNT = 10 };

/* The console manages about this many, as measured in the game's opening battle. */
enum { COMMANDS_PER_FRAME = 58 };

/* What the next unit of work is. */
typedef enum {
    PHASE_COMMAND, /* the start of the command at `pc` */
    PHASE_TERM,    /* the operator at `cursor` */
    PHASE_STUB,    /* the stand-in for `routine`; the script goes on at `cursor` */
    PHASE_NATIVE,  /* an instruction of the processor, within `routine` */
} CommandPhase;

typedef struct {
    uint16_t rom;      /* what was last written to the cartridge's bank registers */
    bool ram_disabled; /* the cartridge's */
    uint8_t work;      /* the bank at D000 for the processor */
    uint8_t home;      /* the one for scripts, which is in the address space; the others are on the shelf */
} Banks;

/* A member's answer to the battle menu, as the game keeps it. */
typedef struct {
    uint8_t type, cursor, target, id;
} Choice;

/* What the stubs answer. */
typedef struct {
    Choice choices[PARTY_COUNT];
    uint8_t fresh; /* a bit for each choice that no menu has taken yet */
    uint8_t eater;
    bool runs, asks, answered;
} Answers;

typedef enum { BATTLE_GOES_ON, BATTLE_WON, BATTLE_LOST, BATTLE_ESCAPED } BattleEnd;

/* What the player has seen of a battle, and the game does not keep. */
typedef struct {
    uint32_t damage_dealt, damage_taken;
    uint8_t end;
    uint8_t drop, meal; /* an item and a species, or NONE */
} BattleTally;

#define EMPTY_TALLY ((BattleTally){.drop = NONE, .meal = NONE})

/* All the state that the game does not keep in memory. */
typedef struct {
    uint16_t pc;    /* of the command that is due or under way */
    uint16_t begun; /* the last command that was begun; if the user moves `pc` from it, it is abandoned */
    uint16_t cursor, routine;
    uint8_t phase;
    uint8_t frame_progress; /* commands since the last frame */
    uint32_t native_work;   /* instructions since the routine was entered */
    uint16_t script_sp;     /* the processor's stack pointer between commands */
    Sm83 cpu;
    Banks banks;
    Answers answers;
    BattleTally tally;
    bool needs_battle;               /* the combatants' memory holds a map, or a battle that is over */
    bool is_new_game;                /* the party was made by the game's code */
    uint8_t save_slot;               /* that the party came from; or 0 */
    uint64_t dice;                   /* see use_dice */
    char sentence[256];              /* the messages that wait for the rest of theirs */
    uint64_t stubbed_at[STUB_COUNT]; /* the moment after each stub last ran */
    uint8_t shelf[WORK_BANKS][WORK_BANK_SIZE];
} Acc24Host;

#define HOST_FIELD(member) ((uint32_t)(SPACE_SIZE + offsetof(Acc24Host, member)))

static inline Acc24Host *acc24_host(const Machine *machine)
{
    return (Acc24Host *)(void *)(machine->bytes + SPACE_SIZE);
}

static inline CommandPhase acc24_phase(const Machine *machine)
{
    const Acc24Host *host = acc24_host(machine);
    return host->pc == host->begun ? host->phase : PHASE_COMMAND;
}

static inline uint16_t acc24_peek_word(const Machine *machine, uint16_t address)
{
    return (uint16_t)(machine->bytes[(uint16_t)(address + 1)] << 8 | machine->bytes[address]);
}

/* Writes a byte of plain RAM, as the game would. */
static inline void acc24_poke(Machine *machine, unsigned address, unsigned value)
{
    memory_write(machine, address, 1, UINT8_MAX, value);
}

static inline Site acc24_site(const Machine *machine, Agent agent, uint16_t pc)
{
    return (Site){agent, SCRIPT_CONTEXT, acc24_locate(machine->program, pc), 0};
}

/* Whether an address is in a ROM that is not open, and nothing has been put there. */
static inline bool acc24_lacks_code(const Machine *machine, uint16_t address)
{
    const Acc24Program *program = acc24_program(machine->program);
    return address < ROM_END && !program->rom.count && !acc24_is_placed(program, address) &&
           !acc24_peek_word(machine, address);
}

uint16_t acc24_first_command(const Acc24Program *program);

extern const MachineType acc24_machines;

/* A machine that stands before the user's own code, or else before the battle. */
Machine *acc24_new_machine(Program *program, bool bare);
void acc24_run(Machine *machine);

/* Calls a subroutine, as if from just before the command that is due. */
void acc24_enter(Machine *machine, uint16_t address);
