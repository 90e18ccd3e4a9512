#include "games/ffl3/battle/stubs.h"

#include "games/ffl3/battle/menu.h"
#include "games/ffl3/data/text.h"

enum { EFFECT_BITS = 0x3F, EFFECT_IS_SCRIPTED = 0x80, LAST_BOSS = 0xC2, SAVED_BAG_SIZE = 0x60 };

void play_effect(Machine *machine, unsigned effect)
{
    effect &= EFFECT_BITS;
    if (effect == EFFECT_SHOW_PARTY) acc24_poke(machine, RAM_TIMER, 0);
    if (effect == EFFECT_SHOW_PARTY || effect == EFFECT_HIDE_PARTY)
        acc24_poke(machine, RAM_TIMER_RUNS, effect == EFFECT_SHOW_PARTY);
}

/* SplitMix64, by Steele, Lea and Flood. */
static uint8_t throw_dice(Acc24Host *host)
{
    uint64_t mixed = host->dice += UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
    return (uint8_t)(mixed ^ mixed >> 31);
}

/* The frames that pass in a routine are all that makes one battle differ from another. */
static void let_frames_pass(Machine *machine)
{
    const uint8_t *ram = machine->bytes;
    if (!acc24_host(machine)->dice) return;
    uint8_t frames = throw_dice(acc24_host(machine));
    acc24_poke(machine, REG_FRAME, ram[REG_FRAME] + frames);
    if (ram[RAM_TIMER_RUNS]) acc24_poke(machine, RAM_TIMER, (ram[RAM_TIMER] + frames) & TIMER_MASK);
}

void use_dice(Machine *machine, uint64_t seed)
{
    Acc24Host *host = acc24_host(machine);
    host->dice = seed;
    if (!seed) return;
    acc24_poke(machine, REG_RNG, throw_dice(host));
    acc24_poke(machine, REG_FRAME, throw_dice(host));
}

static void ask(Machine *machine, Call *call)
{
    machine_ask(machine, call, any_answer(0));
}

static void command_menu(Machine *machine, Call *call)
{
    play_effect(machine, EFFECT_HIDE_PARTY);
    menu_answer(machine, call);
}

static void prepare_meal_screen(Machine *machine, Call *call)
{
    play_effect(machine, EFFECT_HIDE_PARTY);
    acc24_poke(machine, RAM_RECORDS_IN_USE, RECORDS_AT_MEAL);
    ask(machine, call);
}

/* The game's menu refuses a member who is fallen, stone, paralysed or asleep. */
static void choose_eater(Machine *machine, Call *call)
{
    Acc24Host *host = acc24_host(machine);
    uint8_t usual = host->answers.eater;
    if (usual != NONE &&
        acc24_peek_word(machine, combatant_address(usual) + FIELD_STATUS) & STATUS_CANNOT_EAT)
        usual = NONE;
    host->tally.meal = machine->bytes[RAM_MEMBER];
    call->args[0] = usual;
    acc24_poke(machine, RAM_MEMBER, usual);
    int32_t eater = machine_ask(machine, call, (Answering){usual, 0, NONE});
    if (eater != usual) acc24_poke(machine, RAM_MEMBER, eater < GUEST ? (uint32_t)eater : NONE);
    call->args[0] = machine->bytes[RAM_MEMBER];
}

static void revive_party(Machine *machine)
{
    for (int member = 0; member < PARTY_COUNT; member++) {
        uint16_t record = (uint16_t)(RAM_PARTY + member * MEMBER_SIZE);
        uint8_t status = machine->bytes[record + FIELD_STATUS];
        if (status & STATUS_FALLEN || !acc24_peek_word(machine, record + FIELD_HP))
            memory_write(machine, record + FIELD_HP, 2, UINT16_MAX, 1);
        acc24_poke(machine, record + FIELD_STATUS, status & STATUS_STONE);
    }
}

static BattleEnd how_it_ended(const uint8_t *ram)
{
    enum { OUTCOME_WON = 1 };
    if (ram[combatant_address(0) + FIELD_STANCE] & STANCE_RUNS && !ram[RAM_ESCAPE_FAILED])
        return BATTLE_ESCAPED;
    return ram[RAM_OUTCOME] == OUTCOME_WON ? BATTLE_WON : BATTLE_LOST;
}

/* After a defeat the game asks whether to fight again, and for that puts back the gold and the bag. */
static void finish_battle(Machine *machine, Call *call)
{
    const uint8_t *ram = machine->bytes;
    Error error;
    acc24_host(machine)->tally.end = (uint8_t)how_it_ended(ram);
    play_effect(machine, EFFECT_HIDE_PARTY);
    if (!menu_tidy(machine, &error))
        machine_stop(machine, STOP_FAULT, "at the battle's end, %s", error.message);
    if (ram[RAM_RETRY] == NONE) {
        call->assumption = "the player will try again";
        memory_copy(machine, RAM_GOLD, (Bytes){ram + RAM_SAVED_BAG, SAVED_BAG_SIZE});
    }
    revive_party(machine);
    acc24_poke(machine, RAM_RECORDS_IN_USE, RECORDS_OF_PARTY);
    if (ram[RAM_FORMATION] == LAST_BOSS) acc24_poke(machine, RAM_VEHICLE, 0);
    ask(machine, call);
}

/* The scripts follow each of these with another message, which ends its sentence. */
static bool opens_sentence(uint8_t message)
{
    static const uint8_t openings[] = {13, 14, 18, 21, 22, 23, 24, 25, 26, 51, 52, 58, 59, 60};
    return memchr(openings, message, sizeof openings);
}

static void add_without_blank_ends(Text *text, const char *string)
{
    size_t length = strlen(string += strspn(string, "\n"));
    while (length && string[length - 1] == '\n')
        length--;
    text_add_chars(text, string, length);
}

/* The log has each message, and the dialogue whole sentences. */
static void print_message(Machine *machine, Call *call)
{
    Acc24Host *host = acc24_host(machine);
    uint8_t message = machine->bytes[RAM_MESSAGE];
    SCOPED Text words = {0}, page = {0};
    Text logged = {0};
    RomPlace place;
    call->args[0] = message;
    if (!table_row_place(machine->program, TABLE_MESSAGES, 0, &place)) {
        call->signature = "message";
        text_printf(&words, "{message %d}", message);
    } else {
        place.address = acc24_peek_word(machine, RAM_MESSAGE_TEXT);
        text_add_message(machine->program, place, machine->bytes, &words);
        add_without_blank_ends(&logged, text_string(&words));
        call->text = text_take(&logged);
    }
    ask(machine, call);

    size_t said = strlen(host->sentence);
    format_into(host->sentence + said, sizeof host->sentence - said, "%s", text_string(&words));
    if (call->text && opens_sentence(message)) return;
    add_without_blank_ends(&page, host->sentence);
    memset(host->sentence, 0, sizeof host->sentence);
    machine_say(machine, SPEECH_PAGE, text_string(&page));
}

/* A negative number heals, and one of 80xx or 88xx is not shown. */
static void animate_damage(Machine *machine, Call *call)
{
    BattleTally *tally = &acc24_host(machine)->tally;
    for (int combatant = 0; combatant < FIRST_ENEMY + ENEMY_COUNT; combatant++) {
        int16_t damage = (int16_t)acc24_peek_word(machine, (uint16_t)(RAM_DAMAGE_TABLE + 2 * combatant));
        *(combatant < FIRST_ENEMY ? &tally->damage_taken : &tally->damage_dealt) += (uint32_t)MAX(damage, 0);
    }
    ask(machine, call);
}

static void animate(Machine *machine, Call *call)
{
    call->args[0] = machine->bytes[RAM_SCREEN_EFFECT];
    play_effect(machine, machine->bytes[RAM_SCREEN_EFFECT]);
    ask(machine, call);
}

static void animate_action(Machine *machine, Call *call)
{
    call->args[0] = machine->bytes[RAM_EFFECT];
    if (!(call->args[0] & EFFECT_IS_SCRIPTED)) play_effect(machine, machine->bytes[RAM_EFFECT]);
    ask(machine, call);
}

/* clang-format off */
const RoutineStub acc24_stubs[] = {
    {COMMAND_MENU, "command_menu", "The player chooses actions: type, unused, target and id for each member",
     "first:pointer second:pointer third:pointer fourth:pointer guest:pointer", "the answers of `menu`", command_menu},
    {0x1D74, "choose_eater", "Asks who takes the meat or parts", "member:hex", "the answer of `set eater`", choose_eater},
    {0x1D71, "prepare_meal_screen", "Sets up the screen before meat or parts are offered", "", NULL, prepare_meal_screen},
    {0x1D77, "finish_battle",  "Closes the battle screen, and revives the fallen", "",             NULL, finish_battle},
    {0x5FB7, "print_message",  "Prints the text at the pointer in CE8D",           "message text", NULL, print_message},
    {0x6001, "redraw_party",   "Reloads the party's sprites",                      "",             NULL, ask},
    {0x6B68, "animate_miss",   "Miss animation",                                   "",             NULL, ask},
    {0x6B6C, "animate_damage", "Shows the numbers in the damage table",            "",             NULL, animate_damage},
    {0x6B71, "animate",        "Plays screen effect DE00",                         "effect",       NULL, animate},
    {0x6B7F, "animate_action", "Plays the action's effect C9BD",                   "effect",       NULL, animate_action},
};
/* clang-format on */

const RoutineStub *stub_at(uint16_t routine)
{
    for (size_t i = 0; i < STUB_COUNT; i++)
        if (acc24_stubs[i].address == routine) return &acc24_stubs[i];
    return NULL;
}

bool stub_waits(const Machine *machine)
{
    const Acc24Host *host = acc24_host(machine);
    return host->routine == COMMAND_MENU && host->answers.asks && !host->answers.answered;
}

bool stub_run(Machine *machine, const RoutineStub *stub)
{
    if (stub_waits(machine)) {
        machine_stop(machine, STOP_CHOICE, "the battle menu is open; answer it with `menu`");
        return false;
    }
    Call *call = machine_begin_call(machine, stub->name, stub->signature);
    call->assumption = stub->assumption;
    let_frames_pass(machine);
    stub->stand_in(machine, call);
    machine_announce_call(machine, call);
    acc24_host(machine)->stubbed_at[stub - acc24_stubs] = machine->clock.moment + 1;
    return true;
}

void acc24_stubbed(const Machine *machine, uint64_t since, StringList *names)
{
    for (size_t i = 0; i < STUB_COUNT; i++)
        if (acc24_host(machine)->stubbed_at[i] > since) array_push(names, copy_string(acc24_stubs[i].name));
}
