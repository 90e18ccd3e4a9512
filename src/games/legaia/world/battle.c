/* Leaving the field for a battle, a minigame or a movie, and coming back. The stub plays none: it applies the
 * result that the user has asked for. */
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"

enum { AWAY_FRAMES = 1200 }; /* what leaving the field takes off the countdown */
enum { VAR_WINNINGS = 3 };

static void begin_battle(Field *f, Node system)
{
    write32(f, system + NODE_MOTION, 0);
    if (flag_test(f, FLAG_BATTLE_OPTION)) flag_put(f, FLAG_BATTLE_OPTION, false);
    if (flag_test(f, FLAG_MAY_LOSE)) {
        flag_put(f, FLAG_LOSS_ALLOWED, true);
        flag_put(f, FLAG_LOSS_EXPECTED, true);
    }
    flag_put(f, FLAG_BATTLE_WON, false);
    write16(f, system + NODE_BATTLE, BATTLE_BEGUN);
    put_cflags(f, player(f), CFLAG_LOCKED, false);
}

bool battle_tick(Field *f, Node system)
{
    uint32_t state = peek16(f, system + NODE_BATTLE), delay = peek8(f, RAM_BATTLE_DELAY);
    if (state == BATTLE_BEGUN) return true;
    if (delay) write8(f, RAM_BATTLE_DELAY, delay - 1);
    if (state == BATTLE_NONE) return false;
    put_cflags(f, player(f), CFLAG_LOCKED, true);
    if (!delay) begin_battle(f, system);
    return true;
}

bool battle_decide(Field *f)
{
    bool loses = f->host->world.policy.lose_battles;
    bool won = host_decide(f, "battle_end", "won", (Answering){!loses, 0, 1},
                           loses ? "the party loses" : "the party wins");
    if (won) flag_put(f, FLAG_BATTLE_WON, true);
    return won;
}

void interlude_decide(Field *f)
{
    if (f->host->world.request != REQUEST_MINIGAME) return;
    bool loses = f->host->world.policy.lose_minigames;
    bool won = host_decide(f, "minigame_end", "won", (Answering){!loses, 0, 1},
                           loses ? "the player loses" : "the player wins");
    flag_put(f, FLAG_MINIGAME_WON, won);
}

/* The game comes back from all three in one way. False if it is over. */
static bool come_back(Field *f, bool survived)
{
    write16(f, RAM_VARS + 2 * VAR_WINNINGS, read16(f, RAM_WINNINGS));
    flag_put(f, FLAG_SCRIPTED_BATTLE, false);
    if (flag_test(f, FLAG_RATES_EXPIRE)) {
        flag_put(f, FLAG_RATE_DOUBLE, false);
        flag_put(f, FLAG_RATE_HALF, false);
    }
    flag_put(f, FLAG_SURVIVED, survived);
    bool goes_on = survived || flag_test(f, FLAG_LOSS_ALLOWED);
    flag_put(f, FLAG_LOSS_ALLOWED, false);
    if (peek32(f, RAM_TIMER_LENGTH)) write32(f, RAM_TIMER_LEFT, read32(f, RAM_TIMER_LEFT) - AWAY_FRAMES);
    return goes_on;
}

static void fight(Field *f)
{
    if (!come_back(f, battle_decide(f))) {
        HOST_CALL(f, "game_over", "");
        f->host->world.request = REQUEST_TITLE;
    } else if (f->host->world.request == REQUEST_NONE) {
        scene_return(f);
    }
}

bool battle_transition(Field *f)
{
    Node system = node_find(f, ID_SYSTEM);
    uint32_t state = system ? peek16(f, system + NODE_BATTLE) : BATTLE_NONE;
    if (state == BATTLE_NONE || (state != BATTLE_BEGUN && f->host->world.request == REQUEST_NONE))
        return false;
    if (state != BATTLE_BEGUN) begin_battle(f, system); /* before the scene that has been asked for since */
    write16(f, system + NODE_BATTLE, BATTLE_NONE);
    fight(f);
    return true;
}

void interlude_play(Field *f)
{
    interlude_decide(f);
    come_back(f, true);
    scene_return(f);
}
