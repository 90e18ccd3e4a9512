#include "games/ffl3/battle/menu.h"

#include "games/ffl3/data/layout.h"
#include "games/ffl3/gameboy/routine.h"

static const RomRoutine tidy_up = {{0x0B, 0x6683}}, return_picked_items = {{0x0B, 0x5E7B}},
                        describe_weapon = {{0x09, 0x5D64}}, describe_action = {{0x09, 0x5D7F}};

/* What the last two take and give. */
enum {
    RAM_ASKS_OF_TALENT = 0xCE25,
    RAM_ASKED_ID = 0xCE26,
    RAM_ASKS_OF_USE = 0xCE27,
    RAM_AIMS = 0xCE28,
    RAM_COST = 0xCE29
};
enum {
    AIMS_AT_ONE = 0x01,
    AIMS_AT_ALL = 0x04,
    AIMS_AT_MEMBER = 0x08,
    AIMS_AT_PARTY = 0x10,
    AIMS_AT_ENEMY = 0x80
};

static const Choice attack = {ACTION_WEAPON, 0, TARGET_USUAL, NONE};

Answers usual_answers(void)
{
    Answers answers = {.eater = NONE};
    for (size_t member = 0; member < PARTY_COUNT; member++)
        answers.choices[member] = attack;
    return answers;
}

int count_in_bag(const Machine *machine, int item)
{
    const uint8_t *bag = machine->bytes + RAM_BAG;
    for (size_t slot = 0; slot < BAG_SLOTS; slot++)
        if (bag[2 * slot] == item) return bag[2 * slot + 1];
    return 0;
}

bool menu_tidy(Machine *machine, Error *error)
{
    return !has_battles(machine->program) || routine_run(machine, tidy_up, error);
}

void menu_take_back(Machine *machine)
{
    if (has_battles(machine->program)) routine_run(machine, return_picked_items, IGNORED);
    for (unsigned member = 0; member < PARTY_COUNT; member++)
        acc24_poke(machine, combatant_address(member) + FIELD_STANCE, 0);
}

/* The menu passes over the absent, those who cannot act and those who act by themselves. If the party
 * runs, it asks nobody. */
static bool is_asked(const Machine *machine, unsigned member)
{
    const uint8_t *record = machine->bytes + combatant_address(member);
    return !acc24_host(machine)->answers.runs && record[FIELD_LEVEL] != NONE &&
           !(record[FIELD_FLAGS] & FLAG_AUTOMATIC) &&
           !(load_le(record + FIELD_STATUS, 2) & STATUS_CANNOT_ACT);
}

/* Has the game say what a choice can aim at, and what it costs. */
static bool describe(Machine *machine, unsigned member, Choice choice, Error *error)
{
    acc24_poke(machine, RAM_MEMBER, member);
    acc24_poke(machine, RAM_ASKS_OF_TALENT, choice.type == ACTION_TALENT);
    acc24_poke(machine, RAM_ASKED_ID, choice.id);
    acc24_poke(machine, RAM_ASKS_OF_USE, choice.type == ACTION_ITEM);
    return routine_run(machine, choice.type == ACTION_WEAPON ? describe_weapon : describe_action, error);
}

/* After `describe`. The script turns from a fallen enemy to the first that stands. */
static uint8_t usual_target(const Machine *machine, unsigned member)
{
    uint8_t aims = machine->bytes[RAM_AIMS];
    if (aims & AIMS_AT_ENEMY)
        return aims & AIMS_AT_ALL && !(aims & AIMS_AT_ONE) ? TARGET_ENEMIES : FIRST_ENEMY;
    return aims & AIMS_AT_MEMBER ? (uint8_t)member : aims & AIMS_AT_PARTY ? TARGET_PARTY : FIRST_ENEMY;
}

/* After `describe`. The members before this one have picked their items already. */
static bool can_pay(const Machine *machine, unsigned member, const Choice *choices)
{
    Choice choice = choices[member];
    if (choice.type == ACTION_SPELL)
        return acc24_peek_word(machine, combatant_address(member) + FIELD_MP) >= machine->bytes[RAM_COST];
    int picked = 0;
    for (unsigned other = 0; other < member && choice.id >= FIRST_SUPPLY; other++)
        picked += choices[other].type == ACTION_ITEM && choices[other].id == choice.id;
    return choice.type != ACTION_ITEM || count_in_bag(machine, choice.id) > picked;
}

/* Makes of a standing answer one that the menu could give now. */
static bool settle(Machine *machine, unsigned member, Choice *choices, Error *error)
{
    Choice *choice = &choices[member];
    if (choice->type == ACTION_DEFEND || choice->type == ACTION_GUARD) return true;
    if (!has_battles(machine->program)) {
        if (choice->target == TARGET_USUAL) choice->target = FIRST_ENEMY;
        return true;
    }
    if (!describe(machine, member, *choice, error)) return false;
    if (!(acc24_host(machine)->answers.fresh >> member & 1) && !can_pay(machine, member, choices)) {
        *choice = attack;
        return settle(machine, member, choices, error);
    }
    if (choice->target == TARGET_USUAL) choice->target = usual_target(machine, member);
    return true;
}

static const Choice *given_choices(const Machine *machine)
{
    return (const Choice *)(machine->bytes + RAM_MENU_CHOICES);
}

/* The menu clears only the targets and the ids, so a member who is not asked keeps their last type. */
static bool choose(Machine *machine, Choice *choices, Error *error)
{
    const Answers *answers = &acc24_host(machine)->answers;
    for (unsigned member = 0; member < PARTY_COUNT; member++) {
        bool chooses = is_asked(machine, member);
        choices[member] =
            chooses ? answers->choices[member] : (Choice){given_choices(machine)[member].type, 0, NONE, NONE};
        if (chooses && !settle(machine, member, choices, error)) return false;
    }
    return true;
}

static void change_stance(Machine *machine, unsigned member, unsigned mask, unsigned bits)
{
    memory_write(machine, combatant_address(member) + FIELD_STANCE, 1, mask, bits);
}

/* The scripts learn from the records who defends, and who guards whom. */
static void take_stances(Machine *machine)
{
    const Choice *choices = given_choices(machine);
    for (unsigned member = 0; member < PARTY_COUNT; member++) {
        if (!is_asked(machine, member)) continue;
        if (choices[member].type == ACTION_DEFEND)
            change_stance(machine, member, STANCE_DEFENDS, STANCE_DEFENDS);
        if (choices[member].type == ACTION_GUARD && choices[member].target < PARTY_COUNT)
            change_stance(machine, choices[member].target, STANCE_GUARDED | STANCE_GUARD_BITS,
                          STANCE_GUARDED | member);
    }
}

static void log_choices(const Machine *machine, Call *call)
{
    for (size_t member = 0; member < PARTY_COUNT; member++)
        call->args[member] = (int32_t)__builtin_bswap32(
            load_le(machine->bytes + RAM_MENU_CHOICES + member * sizeof(Choice), sizeof(Choice)));
}

void menu_answer(Machine *machine, Call *call)
{
    Answers *answers = &acc24_host(machine)->answers;
    Choice choices[PARTY_COUNT] = {0};
    Error error;
    if (!menu_tidy(machine, &error) || !choose(machine, choices, &error))
        machine_stop(machine, STOP_FAULT, "in the battle menu, %s", error.message);
    memory_copy(machine, RAM_MENU_CHOICES, (Bytes){(const uint8_t *)choices, sizeof choices});
    if (answers->runs) change_stance(machine, 0, STANCE_RUNS, STANCE_RUNS);
    answers->answered = false;
    answers->fresh = 0;

    log_choices(machine, call);
    machine_ask(machine, call, any_answer(0));
    log_choices(machine, call);
    if (memcmp(machine->bytes + RAM_MENU_CHOICES, choices, sizeof choices) != 0) call->assumption = NULL;
    take_stances(machine);
}
