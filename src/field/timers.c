#include "field/host.h"
#include "field/nodes.h"

static void release(Field *f, const Timer *timer)
{
    put_cflags(f, timer->owner, CFLAG_BUSY, false);
    if (timer->also_released) put_cflags(f, timer->also_released, CFLAG_BUSY, false);
}

static void land(Field *f, const Timer *timer)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        write16(f, timer->owner + NODE_X + 2 * axis, timer->values[axis]);
}

static void expire(Field *f, Timer *slot)
{
    Timer timer = *slot;
    *slot = (Timer){0};
    while (f->host->world.timer_end && !f->host->world.timers[f->host->world.timer_end - 1].kind)
        f->host->world.timer_end--;

    if (timer.kind == TIMER_HOP || timer.kind == TIMER_TELEPORT) land(f, &timer);
    if (timer.kind == TIMER_STORE)
        write_sized(f, timer.address, timer.size, timer.values[0]);
    else if (timer.kind == TIMER_TELEPORT)
        player_trigger_tile(f, timer.values[0] / TILE_SIZE, timer.values[2] / TILE_SIZE);
    else
        release(f, &timer);
}

void timer_finish_now(Field *f, const Timer *timer)
{
    expire(f, &f->host->world.timers[timer - f->host->world.timers]);
}

void timer_start(Field *f, Timer timer)
{
    if (f->machine.bare) return;
    Timer *timers = f->host->world.timers, *slot = NULL, *soonest = timers;
    for (Timer *each = timers; each < timers + MIN(f->host->world.timer_end + 1, TIMER_LIMIT); each++) {
        bool replaced =
            each->kind == timer.kind && each->owner == timer.owner && each->address == timer.address;
        if (replaced || (!slot && !each->kind)) slot = each;
        if (each->frames < soonest->frames) soonest = each;
    }
    if (!slot) {
        HOST_CALL(f, "timer_overflow", "", .assumption = "the ramp nearest its end finishes now");
        expire(f, slot = soonest);
    }
    *slot = timer;
    f->host->world.timer_end = MAX(f->host->world.timer_end, (int)(slot - timers) + 1);
}

void host_ramp(Field *f, Node owner, uint32_t address, uint32_t size, int32_t value, int32_t frames)
{
    if (frames == 0) {
        write_sized(f, address, size, value);
        return;
    }
    HOST_CALL(f, "ramp", "dest:pointer to frames", {(int32_t)address, value, frames});
    timer_start(f, (Timer){TIMER_STORE, frames, owner, 0, address, size, {value}});
}

const Timer *timer_find(const Field *f, TimerKind kind, Node owner)
{
    for (int i = 0; i < f->host->world.timer_end; i++) {
        const Timer *timer = &f->host->world.timers[i];
        if (timer->kind == kind && (!owner || timer->owner == owner)) return timer;
    }
    return NULL;
}

void timers_forget(Field *f, Node node)
{
    for (int i = 0; i < f->host->world.timer_end; i++) {
        Timer *timer = &f->host->world.timers[i];
        if (timer->also_released == node) timer->also_released = 0;
        if (timer->owner != node) continue;
        if (timer->also_released) put_cflags(f, timer->also_released, CFLAG_BUSY, false);
        *timer = (Timer){0};
    }
}

/* This runs first in a tick, so that a timer's count is the same whichever list its starter is on. */
void timers_tick(Field *f)
{
    int32_t frames = frames_per_tick(f);
    f->host->world.glide_frames = MAX(f->host->world.glide_frames - frames, 0);
    Site site = f->machine.site;
    for (int i = 0; i < f->host->world.timer_end; i++) {
        Timer *timer = &f->host->world.timers[i];
        if (!timer->kind || (timer->frames -= frames) > 0) continue;
        f->machine.site = timer->kind == TIMER_HOP ? node_motion_site(f, timer->owner)
                          : timer->owner           ? node_upkeep_site(f, timer->owner)
                                                   : site;
        expire(f, timer);
    }
    f->machine.site = site;
}
