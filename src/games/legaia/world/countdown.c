/* The countdown of `timer.start`. It counts play time, but only while the player can move. */
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/world/services.h"

enum { COUNTDOWN_STAGE = 0x54, COUNTDOWN_LINGERED = 0x68, LINGERING_FRAMES = 120 };
enum { STAGE_COUNTING, STAGE_EXPIRED, STAGE_LINGERING };

void countdown_show(Field *f)
{
    if (!peek32(f, RAM_TIMER_LENGTH))
        services_retire(f, TICK_COUNTDOWN);
    else if (!node_with_tick(f, TICK_COUNTDOWN))
        node_create(f, RAM_SYSTEM_LIST, TICK_COUNTDOWN);
}

static int32_t flag_at(const Field *f, uint32_t address)
{
    return (int32_t)peek16(f, address) % STORY_FLAG_COUNT;
}

bool countdown_will_set(const Field *f, int32_t flag)
{
    return node_with_tick(f, TICK_COUNTDOWN) &&
           (flag == flag_at(f, RAM_TIMER_FLAGS) || flag == flag_at(f, RAM_TIMER_FLAGS + 2));
}

void countdown_log_end(Field *f)
{
    HOST_CALL(f, "timer_expired", "flag", {flag_at(f, RAM_TIMER_FLAGS + 2)});
}

void countdown_tick(Field *f, Node node)
{
    uint32_t passed = peek32(f, RAM_PLAY_TIME) - peek32(f, RAM_TIMER_COUNTED);
    write32(f, RAM_TIMER_COUNTED, peek32(f, RAM_PLAY_TIME));
    if (cflags(f, player(f), CFLAG_LOCKED) || pad_is_held(f)) return;

    int32_t left = (int32_t)(read32(f, RAM_TIMER_LEFT) - passed), expired = flag_at(f, RAM_TIMER_FLAGS + 2);
    uint32_t stage = peek16(f, node + COUNTDOWN_STAGE);
    if (left <= 0 && stage == STAGE_COUNTING) countdown_log_end(f);
    if (left <= 0) {
        write32(f, RAM_TIMER_LENGTH, 0);
        flag_put(f, expired, true);
    }
    if (left < (int32_t)peek32(f, RAM_TIMER_LOW_AT)) flag_put(f, flag_at(f, RAM_TIMER_FLAGS), true);

    bool goes_on = stage == STAGE_COUNTING && peek32(f, RAM_TIMER_LENGTH);
    write32(f, RAM_TIMER_LEFT, goes_on ? left : 0);
    if (goes_on) return;

    /* It stays on the screen at zero for a while, and goes on setting its flags. */
    write16(f, node + COUNTDOWN_STAGE, MIN(stage + 1, STAGE_LINGERING));
    if (stage != STAGE_COUNTING) increase16(f, node + COUNTDOWN_LINGERED, frames_per_tick(f));
    if (peek_s16(f, node + COUNTDOWN_LINGERED) > LINGERING_FRAMES) node_kill(f, node);
}
