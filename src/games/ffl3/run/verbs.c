/* What the user can do to a battle, and what they can tell the stubs to answer. */
#include "base/lines.h"
#include "games/ffl3/battle/menu.h"
#include "games/ffl3/battle/setup.h"
#include "games/ffl3/battle/stubs.h"
#include "games/ffl3/data/names.h"
#include "games/ffl3/run/describe.h"
#include "source/lexer.h"

static bool enter(Machine *machine, const VerbArgs *args, Error *error)
{
    if (args->values[0] < 0 || args->values[0] >= SPACE_SIZE)
        return fail(error, "an address is from 0000 to ffff");
    if (acc24_phase(machine) == PHASE_TERM || acc24_phase(machine) == PHASE_NATIVE)
        return fail(error, "a command is under way; `step` finishes it");
    acc24_enter(machine, (uint16_t)args->values[0]);
    return true;
}

static bool append(VerbArgs *args, int64_t value)
{
    args->values[args->count++] = value;
    return true;
}

/* A name of a species, say, is an expression too, but not one that is meant as a target. */
static bool is_plain_number(const Machine *machine, VerbWord word)
{
    return word.is_number && !is_rom_symbol(machine->program, word.text);
}

/* Battles. */

enum { BY_FORMATION, BY_SPECIES };

static bool read_one_species(const Program *program, const char *word, int64_t *species, Error *error)
{
    Lexer lexer = lexer_open(word, error);
    SCOPED IntList named = ids_named(program, KIND_SPECIES, word, 0, SPECIES_COUNT);
    if (named.count || lexer.token.kind != TOKEN_NUMBER)
        return symbols_choose(&program->symbols, KIND_SPECIES, word, &named, species, error);
    return lexer_number(&lexer, "a species", 0, SPECIES_COUNT - 1, species) && lexer_expect_end(&lexer);
}

/* A name may have spaces in it, so the longest run of words that is one is taken. */
static bool read_species(const Program *program, const char *list, VerbArgs *args, Error *error)
{
    for (size_t length; *(list += strspn(list, " \t,")); list += length) {
        SCOPED char *word = copy_chars(list, strcspn(list, ","));
        int64_t species = 0;
        while (!read_one_species(program, word, &species, error)) {
            if (!strchr(word, ' ')) return false;
            *strrchr(word, ' ') = '\0';
        }
        if (args->count > GROUP_COUNT) return fail(error, "a battle has at most %d species", GROUP_COUNT);
        append(args, species);
        length = strlen(word);
    }
    return args->count > 1 || fail(error, "name a formation or a species");
}

static bool read_battle(const Machine *machine, VerbWord word, VerbArgs *args, Error *error)
{
    if (!has_battles(machine->program))
        return fail(error, "a battle needs the game's ROM; name it when you open");
    if (!args->count) append(args, is_plain_number(machine, word) ? BY_FORMATION : BY_SPECIES);
    if (args->values[0] == BY_SPECIES) return read_species(machine->program, word.text, args, error);
    return word.is_number && append(args, word.number);
}

static bool battle(Machine *machine, const VerbArgs *args, Error *error)
{
    if (args->values[0] == BY_SPECIES) {
        uint8_t species[GROUP_COUNT];
        for (int group = 0; group < GROUP_COUNT; group++)
            species[group] = group + 1 < args->count ? (uint8_t)args->values[group + 1] : NONE;
        return start_against(machine, species, error);
    }
    if (args->values[1] != (uint8_t)args->values[1])
        return fail(error, "the formations are 0 to %d; `info battles` lists them", FORMATION_COUNT - 1);
    return start_formation(machine, (int)args->values[1], error);
}

static void report_battle(const Machine *machine, Text *text)
{
    for (unsigned member = 0; member < machine->bytes[RAM_PARTY_SIZE]; member++) {
        text_add(text, member ? ", " : "");
        acc24_add_combatant_name(machine, member, text);
    }
    for (int group = 0; group < GROUP_COUNT; group++) {
        int size = machine->bytes[RAM_GROUP_SIZES + group];
        if (!size) continue;
        text_printf(text, "%s%d ", group ? ", " : " against ", size);
        text_add_name_of(machine->program, KIND_SPECIES, machine->bytes[RAM_FORMATION + group], text);
    }
    text_add_char(text, '.');
}

/* The menu. Its arguments are these, and the second is an index of `action_types`. */

enum { MENU_MEMBER, MENU_ACTION, MENU_TARGET, MENU_ID };

static const uint8_t action_types[] = {ACTION_WEAPON, ACTION_TALENT, ACTION_SPELL,
                                       ACTION_ITEM,   ACTION_DEFEND, ACTION_GUARD};

static bool takes_id(uint8_t type)
{
    return type == ACTION_TALENT || type == ACTION_SPELL || type == ACTION_ITEM;
}

/* The first enemy of that name that stands, or NOWHERE. */
static int enemy_named(const Machine *machine, const char *word)
{
    SCOPED Text name = {0};
    for (unsigned id = FIRST_ENEMY; id < FIRST_ENEMY + ENEMY_COUNT; id++) {
        bool is_gone = !acc24_structs[STRUCT_COMBATANT].has(machine, id, NULL) ||
                       machine->bytes[combatant_address(id) + FIELD_STATUS] & STATUS_FALLEN;
        text_truncate(&name, 0);
        if (!is_gone) acc24_add_combatant_name(machine, id, &name);
        if (spells_name(word, text_string(&name))) return (int)id;
    }
    return NOWHERE;
}

static bool read_member(const Machine *machine, VerbWord word, VerbArgs *args, Error *error)
{
    SCOPED Text name = {0};
    for (unsigned member = 0; member < PARTY_COUNT && !is_plain_number(machine, word); member++) {
        text_truncate(&name, 0);
        acc24_add_member_name(machine, member, &name);
        if (spells_name(word.text, text_string(&name))) return append(args, member);
    }
    if (spells_name(word.text, "guest")) return append(args, GUEST);
    return is_plain_number(machine, word)
               ? append(args, word.number)
               : fail(error, "no member is called `%s`; `info party` lists them", word.text);
}

static bool owns(const Machine *machine, int64_t member, uint8_t type, int id)
{
    if (type == ACTION_ITEM) return count_in_bag(machine, id);
    return type == ACTION_TALENT && member >= 0 && member < PARTY_COUNT &&
           memchr(machine->bytes + RAM_PARTY + member * MEMBER_SIZE + FIELD_TALENTS, id, TALENT_SLOTS);
}

/* Of several with one name, the one that the member has is meant. */
static bool read_id(const Machine *machine, VerbWord word, VerbArgs *args, Error *error)
{
    if (is_plain_number(machine, word)) return append(args, word.number);
    uint8_t type = action_types[args->values[MENU_ACTION]];
    Kind kind = type == ACTION_TALENT ? KIND_TALENT : KIND_ITEM_OR_SPELL;
    SCOPED IntList named = ids_named(machine->program, kind, word.text, type == ACTION_ITEM ? SPELL_COUNT : 0,
                                     type == ACTION_SPELL ? SPELL_COUNT : NONE),
                   owned = {0};
    array_each (id, &named)
        if (owns(machine, args->values[MENU_MEMBER], type, *id)) array_push(&owned, *id);
    int64_t id = 0;
    return symbols_choose(&machine->program->symbols, kind, word.text, owned.count ? &owned : &named, &id,
                          error) &&
           append(args, id);
}

static bool read_target(const Machine *machine, VerbWord word, VerbArgs *args, Error *error)
{
    static const struct {
        const char *word;
        uint8_t target;
    } sides[] = {{"party", TARGET_PARTY},
                 {"enemies", TARGET_ENEMIES},
                 {"group1", TARGET_GROUPS + 1},
                 {"group2", TARGET_GROUPS + 2},
                 {"group3", TARGET_GROUPS + 3}};
    for (size_t i = 0; i < COUNT(sides); i++)
        if (spells_name(word.text, sides[i].word)) return append(args, sides[i].target);
    if (is_plain_number(machine, word)) return append(args, word.number);
    int enemy = enemy_named(machine, word.text);
    if (enemy != NOWHERE) return append(args, enemy);
    if (read_member(machine, word, args, error)) return true;
    if (!takes_id(action_types[args->values[MENU_ACTION]]))
        return fail(error, "no combatant is called `%s`; `info combatants` lists them", word.text);
    return append(args, TARGET_USUAL) && read_id(machine, word, args, error);
}

static bool read_menu(const Machine *machine, VerbWord word, VerbArgs *args, Error *error)
{
    switch (args->count) {
    case MENU_MEMBER: return read_member(machine, word, args, error);
    case MENU_TARGET: return read_target(machine, word, args, error);
    case MENU_ID: return read_id(machine, word, args, error);
    default: return fail(error, "the target goes before the talent, spell or item");
    }
}

static bool require_member(int64_t member, int count, Error *error)
{
    return (member >= 0 && member < count) || fail(error, "members count from 0 to %d", count - 1);
}

static bool is_target(int64_t target)
{
    return (target >= 0 && target < FIRST_ENEMY + ENEMY_COUNT) ||
           (target > TARGET_GROUPS && target <= TARGET_GROUPS + GROUP_COUNT) || target == TARGET_PARTY ||
           target == TARGET_ENEMIES || target == TARGET_USUAL;
}

static bool make_choice(const VerbArgs *args, Choice *choice, Error *error)
{
    if (args->count <= MENU_ACTION) return fail(error, "say what that member does, as in `menu 0 weapon 5`");
    uint8_t type = action_types[args->values[MENU_ACTION]];
    int64_t target =
        args->count > MENU_TARGET && type != ACTION_DEFEND ? args->values[MENU_TARGET] : TARGET_USUAL;
    int64_t id = args->count > MENU_ID ? args->values[MENU_ID] : NONE;
    if (!is_target(target))
        return fail(error,
                    "a target is a combatant from 0 to 12, group1 to group3 (0x41 to 0x43), party (0x80) or "
                    "enemies (0x81)");
    if (type == ACTION_GUARD && (target >= PARTY_COUNT || target == args->values[MENU_MEMBER]))
        return fail(error, "say which other member to guard");
    if (takes_id(type) && args->count <= MENU_ID)
        return fail(error, "give the name or the number of the talent, spell or item, after any target");
    *choice = (Choice){type, 0, (uint8_t)target, (uint8_t)id};
    return id == (uint8_t)id || fail(error, "a talent, spell or item has a number from 0 to 255");
}

static bool menu(Machine *machine, const VerbArgs *args, Error *error)
{
    Answers *answers = &acc24_host(machine)->answers;
    Choice choice;
    if (args->count) {
        int64_t member = args->values[MENU_MEMBER];
        if (!require_member(member, PARTY_COUNT, error) || !make_choice(args, &choice, error)) return false;
        answers->choices[member] = choice;
        answers->fresh |= (uint8_t)(1 << member);
        answers->runs = false;
    }
    answers->answered = true;
    return true;
}

static bool menu_run(Machine *machine, const VerbArgs *args, Error *error)
{
    acc24_host(machine)->answers.runs = acc24_host(machine)->answers.answered = true;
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
    if (args->count && !require_member(args->values[0], GUEST, error)) return false;
    acc24_host(machine)->answers.eater = args->count ? (uint8_t)args->values[0] : NONE;
    return true;
}

static bool set_dice(Machine *machine, const VerbArgs *args, Error *error)
{
    use_dice(machine, (uint64_t)args->values[0]);
    return true;
}

const Verb acc24_verbs[] = {
    {"battle", "[formation|species] WHICH...", "Set up a battle against the present party, without running.",
     "WHICH is a formation's number, as `info battles` lists them, or up to three species. The game's own "
     "code decides how many enemies come, and 128 plus a formation's number asks for its fixed counts.",
     battle, VERB_CONTEST, read_battle, report_battle},
    {"enter", "ADDR", "Start a subroutine, without running.",
     "It returns to the command that was due. `call` does this and runs to that return.", enter, VERB_ENTER},
    {"menu", "[WHO weapon|talent|spell|item|defend|guard [WHOM [WHICH...]]]",
     "Answer the battle menu for a member.",
     "WHO is a member's name or number, from 0; the guest is 4. WHOM is a combatant's name or number, group1 "
     "to group3, party or enemies. WHICH is the talent, spell or item; before its name, WHOM may be left "
     "out. An answer stands for later rounds too, while the member has the MP or the item. At first "
     "everybody attacks. With no arguments, it accepts the answers as they are.",
     menu, VERB_ACCEPT, read_menu},
    {"menu run", "", "Have the party try to run away.",
     "It tries in each round, until a member is given an answer.", menu_run},
    {"set menu", "ask|auto", "Stop at each battle menu, or give it the standing answers.",
     "The default is auto.", set_menu},
    {"set eater", "[WHO]", "Say who takes the meat or parts after a battle.",
     "With no member, nobody does, which is the default.", set_eater, .read = read_member},
    {"set dice", "N", "Throw other dice from here on.",
     "The game's random numbers depend on how many frames pass in its menus, messages and animations. Each N "
     "gives another series of such waits, and always the same one. With 0, the default, they take no time.",
     set_dice, VERB_SHUFFLE},
    {0},
};
