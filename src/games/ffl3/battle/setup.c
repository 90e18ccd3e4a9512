#include "games/ffl3/battle/setup.h"

#include "games/ffl3/battle/stubs.h"
#include "games/ffl3/gameboy/routine.h"

/* The parts of the game's code that need no hardware. The first two lie around the naming of the party. */
static const RomRoutine new_game[] = {{{0x01, 0x7D40}, .until = 0x7D5F}, {{0x01, 0x7DB1}, .until = 0x7DC5}},
                        find_next_levels = {{0x0F, 0x79D4}}, settle_counts = {{0x0B, 0x5A18}},
                        build_combatants = {{0x0B, 0x4444}}, keep_bag_for_retry = {{0x0F, 0x7DBE}};

bool has_party(const Machine *machine)
{
    return acc24_peek_word(machine, RAM_PARTY + FIELD_MAX_HP) != 0;
}

typedef bool Preparation(Machine *machine, const void *data, Error *error);

/* The game's code may fail half-way in a hack, so the block is put back then. */
static bool all_or_nothing(Machine *machine, Preparation *prepare, const void *data, Error *error)
{
    SCOPED uint8_t *before =
        memcpy(reallocate(NULL, HOST_FIELD(shelf), 1), machine->bytes, HOST_FIELD(shelf));
    bool ok = prepare(machine, data, error);
    if (!ok) memcpy(machine->bytes, before, HOST_FIELD(shelf));
    return ok;
}

static bool make_new_party(Machine *machine, const void *data, Error *error)
{
    acc24_host(machine)->is_new_game = true;
    acc24_poke(machine, RAM_RECORDS_IN_USE, RECORDS_OF_PARTY);
    return routine_run(machine, new_game[0], error) && routine_run(machine, new_game[1], error);
}

bool start_new_game(Machine *machine, Error *error)
{
    return all_or_nothing(machine, make_new_party, NULL, error);
}

typedef struct {
    uint8_t number, formation[FORMATION_SIZE];
} Encounter;

/* The script that was running, if any, is given up. */
static void reset_interpreter(Machine *machine)
{
    Acc24Host *host = acc24_host(machine);
    host->banks.work = host->banks.home;
    host->script_sp = RAM_CPU_STACK_TOP;
    host->phase = PHASE_COMMAND;
    host->needs_battle = false;
    host->tally = EMPTY_TALLY;
    host->sentence[0] = '\0';
    memory_write(machine, HOST_FIELD(pc), 2, UINT16_MAX, ROM_BATTLE);
    memory_write(machine, REG_SP, 2, UINT16_MAX, SCRIPT_STACK);
    acc24_poke(machine, RAM_BANK_DEPTH, 0);
}

static bool has_room_for_enemies(const Machine *machine, Error *error)
{
    const uint8_t *sizes = machine->bytes + RAM_GROUP_SIZES;
    return sizes[0] + sizes[1] + sizes[2] <= ENEMY_COUNT ||
           fail(error, "that makes %d enemies, and the game has room for %d", sizes[0] + sizes[1] + sizes[2],
                ENEMY_COUNT);
}

static bool set_up(Machine *machine, const void *data, Error *error)
{
    const Encounter *encounter = data;
    const uint8_t *ram = machine->bytes;
    reset_interpreter(machine);
    acc24_poke(machine, RAM_RECORDS_IN_USE, RECORDS_OF_PARTY);
    if (!routine_run(machine, find_next_levels, error)) return false;

    memory_copy(machine, RAM_FORMATION, (Bytes){encounter->formation, FORMATION_SIZE});
    acc24_poke(machine, RAM_FORMATION_NUMBER, encounter->number);
    acc24_poke(machine, RAM_RETRY, 0);
    acc24_poke(machine, RAM_AREA, MAX(ram[RAM_AREA], 1));
    acc24_poke(machine, RAM_RECORDS_IN_USE, RECORDS_OF_BATTLE);
    if (!routine_run(machine, settle_counts, error) || !has_room_for_enemies(machine, error) ||
        !routine_run(machine, build_combatants, error) || !routine_run(machine, keep_bag_for_retry, error))
        return false;
    acc24_poke(machine, RAM_PARTY_SIZE,
               ram[combatant_address(GUEST) + FIELD_LEVEL] == NONE ? GUEST : GUEST + 1);
    play_effect(machine, EFFECT_SHOW_PARTY);
    return true;
}

static bool start(Machine *machine, const Encounter *encounter, Error *error)
{
    if (!has_battles(machine->program) || machine->bare)
        return fail(error, "a battle is set up by the game's own code; open its ROM, without --bare");
    if (!has_party(machine)) return fail(error, "there is no party: its first member has no hit points");
    return all_or_nothing(machine, set_up, encounter, error) || fail_at(error, "the battle cannot be set up");
}

/* Events start their battles with fixed counts. */
static bool has_random_counts(const Program *program, int number)
{
    for (int area = 0; area < AREA_COUNT; area++) {
        Bytes formations = table_row(program, TABLE_ENCOUNTERS, area);
        if (formations.size && memchr(formations.data, number, formations.size)) return true;
    }
    return false;
}

bool start_formation(Machine *machine, int number, Error *error)
{
    Encounter encounter = {
        (uint8_t)(has_random_counts(machine->program, number) ? number : number | FIXED_COUNTS)};
    Bytes formation = table_row(machine->program, TABLE_FORMATIONS, number & ~FIXED_COUNTS);
    if (formation.size) memcpy(encounter.formation, formation.data, FORMATION_SIZE);
    return start(machine, &encounter, error);
}

bool start_against(Machine *machine, const uint8_t species[GROUP_COUNT], Error *error)
{
    return start(machine, &(Encounter){FIXED_COUNTS, {species[0], species[1], species[2]}}, error);
}

bool require_battle(const Machine *machine, Error *error)
{
    const Acc24Host *host = acc24_host(machine);
    uint8_t size = machine->bytes[RAM_PARTY_SIZE];
    bool is_set_up = !host->needs_battle && (size == GUEST || size == GUEST + 1);
    if (is_set_up || machine->bare || host->pc != ROM_BATTLE || !has_battles(machine->program)) return true;
    return fail(error,
                "no battle is set up; start one with `battle N` (`info battles` lists them), or open a "
                "state that was saved in one");
}
