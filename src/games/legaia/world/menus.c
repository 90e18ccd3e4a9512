/* The screens that the menu instructions open. The stub shows none of them: it does to the story flags what
 * the player's use of one would. */
#include "games/legaia/isa/menu_arguments.h"
#include "games/legaia/state/host.h"

enum { MENU_CODE_LOCK = 2, MENU_PICKER = 4, MENU_BOARD = 5, MENU_COIN_COUNTER = 6, MENU_TITLE = 0x0C };

uint32_t menu_in_use(const Field *f)
{
    uint32_t state = peek32(f, RAM_MENU);
    return state > MENU_CLOSED ? state : 0;
}

static int32_t screen(const Field *f)
{
    return (int32_t)peek8(f, menu_in_use(f));
}

static Bytes arguments(const Field *f)
{
    return ram_bytes(f, menu_in_use(f) + 1);
}

int menu_options(const Field *f)
{
    return screen(f) == MENU_PICKER  ? picker_of(arguments(f)).rows
           : screen(f) == MENU_BOARD ? BOARD_EXITS
                                     : 0;
}

void menu_add_option(const Field *f, int option, Text *text)
{
    Picker picker = picker_of(arguments(f));
    if (screen(f) == MENU_PICKER)
        text_printf(text, "the destination that sets flag 0x%03x", picker.flag + picker.first + option);
    else
        text_printf(text, "the exit that sets flag 0x%03x", board_of(arguments(f)).flag + 1 + option);
}

void menu_open(Field *f)
{
    if (screen(f) == MENU_SHOP) shop_open(f);
    for (int32_t i = 0; screen(f) == MENU_BOARD && i <= BOARD_EXITS; i++)
        flag_put(f, board_of(arguments(f)).flag + i, false);
    if (screen(f) != MENU_COIN_COUNTER) return;
    flag_put(f, FLAG_COINS_CHANGED, true);
    flag_put(f, coin_counter_flag(arguments(f)), false);
}

/* To pick the place where one is already is to cancel. */
static void pick_destination(Field *f, Picker picker, int option)
{
    int32_t present = NOWHERE, row = picker.first + option;
    for (int32_t i = 0; i < picker.count; i++) {
        if (flag_test(f, picker.flag + i) && present == NOWHERE) present = i;
        flag_put(f, picker.flag + i, false);
    }
    if (picker.rows && row != present) flag_put(f, picker.flag + row, true);
}

static void leave_board(Field *f, Board board, int exit)
{
    flag_put(f, board.flag + 1 + exit, true);
    if (!flag_test(f, board.other + exit)) flag_put(f, board.flag, true);
}

void menu_close(Field *f, int option)
{
    const char *assumption = NULL;
    switch (screen(f)) {
    case MENU_PICKER: pick_destination(f, picker_of(arguments(f)), option); break;
    case MENU_BOARD: leave_board(f, board_of(arguments(f)), option); break;
    case MENU_SHOP: break;
    case MENU_TITLE: host_request(f, REQUEST_TITLE); return; /* its script never runs on */
    case MENU_CODE_LOCK:
        flag_put(f, FLAG_CODE_RIGHT, !f->host->world.policy.wrong_code);
        assumption = f->host->world.policy.wrong_code ? "the code is wrong" : "the code is right";
        break;
    default: assumption = "the player changes nothing";
    }
    HOST_CALL(f, "menu_close", "screen:hex", {screen(f)}, .assumption = assumption);
    write32(f, RAM_MENU, MENU_CLOSED);
}
