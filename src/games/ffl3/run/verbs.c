/* What the user can do to a battle, and what they can tell the stubs to answer. */
#include "games/ffl3/run/describe.h"

static bool enter(Machine *machine, const VerbArgs *args, Error *error)
{
    if (args->values[0] < 0 || args->values[0] >= SPACE_SIZE)
        return fail(error, "an address is from 0000 to ffff");
    if (acc24_phase(machine) == PHASE_TERM || acc24_phase(machine) == PHASE_NATIVE)
        return fail(error, "a command is under way; `step` finishes it");
    acc24_enter(machine, (uint16_t)args->values[0]);
    return true;
}

static bool take_member(int64_t member, Error *error)
{
    return (member >= 0 && member < MEMBER_COUNT) ||
           fail(error, "members count from 0 to %d", MEMBER_COUNT - 1);
}

static bool menu(Machine *machine, const VerbArgs *args, Error *error)
{
    enum { WEAPON, TALENT, SPELL, ITEM, DEFEND };
    static const uint8_t types[] = {
        [WEAPON] = 0x00, [TALENT] = 0x10, [SPELL] = 0x20, [ITEM] = 0x30, [DEFEND] = 0x01};
    Answers *answers = &acc24_host(machine)->answers;
    if (args->count == 1) return fail(error, "say what that member does, as in `menu 0 weapon 5`");
    if (args->count) {
        int64_t action = args->values[1], target = args->count > 2 ? args->values[2] : FIRST_ENEMY;
        int64_t id = args->count > 3 ? args->values[3] : UINT8_MAX;
        if (!take_member(args->values[0], error)) return false;
        if (target != (uint8_t)target || id != (uint8_t)id)
            return fail(error, "TARGET and N are from 0 to 255");
        if (action != WEAPON && action != DEFEND && args->count < 4)
            return fail(error, "give the target, and the number of the talent, spell or item");
        memcpy(answers->choices[args->values[0]],
               (const uint8_t[]){types[action], 0, (uint8_t)target, (uint8_t)id}, CHOICE_SIZE);
    }
    answers->answered = true;
    return true;
}

static bool set_menu(Machine *machine, const VerbArgs *args, Error *error)
{
    acc24_host(machine)->answers.asks = args->values[0] == 0;
    acc24_host(machine)->answers.answered = false;
    return true;
}

static bool set_eater(Machine *machine, const VerbArgs *args, Error *error)
{
    if (args->count && !take_member(args->values[0], error)) return false;
    acc24_host(machine)->answers.eater = args->count ? (uint8_t)args->values[0] : UINT8_MAX;
    return true;
}

const Verb acc24_verbs[] = {
    {"enter", "ADDR", "Start a subroutine, without running.",
     "It returns to the command that was due. `call` does this and runs to that return.", enter, VERB_ENTER},
    {"menu", "[MEMBER weapon|talent|spell|item|defend [TARGET [N]]]", "Answer the battle menu for a member.",
     "Members count from 0. TARGET is a combatant, 0x40 plus a group, 0x80 for the party or 0x81 for all "
     "enemies. N is the number of the talent, spell or item. An answer stands for later rounds too, and the "
     "first is to attack combatant 5. With no arguments, it accepts the answers as they are.",
     menu, VERB_ACCEPT},
    {"set menu", "ask|auto", "Stop at each battle menu, or give it the standing answers.",
     "The default is auto.", set_menu},
    {"set eater", "[MEMBER]", "Say who takes the meat or parts after a battle.",
     "With no member, nobody does, which is the default.", set_eater},
    {0},
};
