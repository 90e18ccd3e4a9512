/* Stand-ins for the ten routines that poll the screen, read the keys or wait for an interrupt. */
#include "games/ffl3/run/native.h"

enum { COMMAND_MENU = 0x1D69, NOBODY = 0xFF };

static void log_choices(const Machine *machine, Call *call)
{
    for (size_t member = 0; member < MEMBER_COUNT; member++)
        call->args[member] = (int32_t)__builtin_bswap32(
            load_le(machine->bytes + RAM_MENU_CHOICES + member * CHOICE_SIZE, CHOICE_SIZE));
}

/* An embedder answers by writing over the choices. */
static void answer_menu(Machine *machine, Call *call)
{
    Answers *answers = &acc24_host(machine)->answers;
    memory_copy(machine, RAM_MENU_CHOICES,
                (Bytes){(const uint8_t *)answers->choices, sizeof answers->choices});
    answers->answered = false;
    log_choices(machine, call);
    machine_ask(machine, call, any_answer(0));
    log_choices(machine, call);
    if (memcmp(machine->bytes + RAM_MENU_CHOICES, answers->choices, sizeof answers->choices) != 0)
        call->assumption = NULL;
}

static void answer_eater(Machine *machine, Call *call)
{
    uint8_t usual = acc24_host(machine)->answers.eater;
    call->args[0] = usual;
    memory_write(machine, RAM_MEMBER, 1, UINT8_MAX, usual);
    int32_t eater = machine_ask(machine, call, (Answering){usual, 0, NOBODY});
    if (eater != usual)
        memory_write(machine, RAM_MEMBER, 1, UINT8_MAX, eater < MEMBER_COUNT ? (uint32_t)eater : NOBODY);
    call->args[0] = machine->bytes[RAM_MEMBER];
}

/* clang-format off */
const RoutineStub acc24_stubs[] = {
    {COMMAND_MENU, 0, "command_menu", "The player chooses actions: type, unused, target and id for each member",
     "first:pointer second:pointer third:pointer fourth:pointer", "the answers of `menu`", answer_menu},
    {0x1D74, 0, "choose_eater", "Asks who takes the meat or parts", "member:hex", "the answer of `set eater`", answer_eater},
    {0x1D71, 0,                 "prepare_meal_screen", "Sets up the screen before meat or parts are offered", ""},
    {0x1D77, 0,                 "finish_battle",       "Closes the battle screen", ""},
    {0x5FB7, RAM_MESSAGE,       "print_message",       "Prints the text at the pointer in CE8D", "message"},
    {0x6001, 0,                 "redraw_party",        "Reloads the party's sprites", ""},
    {0x6B68, 0,                 "animate_miss",        "Miss animation", ""},
    {0x6B6C, 0,                 "animate_damage",      "Shows the numbers in the damage table", ""},
    {0x6B71, RAM_SCREEN_EFFECT, "animate",             "Plays screen effect DE00", "effect"},
    {0x6B7F, RAM_EFFECT,        "animate_action",      "Plays the action's effect C9BD", "effect"},
};
/* clang-format on */

Answers stub_defaults(void)
{
    Answers answers = {.eater = NOBODY};
    for (size_t member = 0; member < MEMBER_COUNT; member++)
        memcpy(answers.choices[member], (const uint8_t[]){0, 0, FIRST_ENEMY, NOBODY}, CHOICE_SIZE);
    return answers;
}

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
    call->args[0] = machine->bytes[stub->argument];
    call->assumption = stub->assumption;
    if (stub->answer)
        stub->answer(machine, call);
    else
        machine_ask(machine, call, any_answer(0));
    machine_announce_call(machine, call);
    acc24_host(machine)->stubbed_at[stub - acc24_stubs] = machine->clock.moment + 1;
    return true;
}

void acc24_stubbed(const Machine *machine, uint64_t since, StringList *names)
{
    for (size_t i = 0; i < STUB_COUNT; i++)
        if (acc24_host(machine)->stubbed_at[i] > since) array_push(names, copy_string(acc24_stubs[i].name));
}
