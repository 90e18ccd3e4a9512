#include "games/legaia/state/host.h"

#include <ctype.h>

enum { FIRST_MUSIC_ID = 2000, FALLBACK_MUSIC_ID = 2002 };

int32_t host_decide(Field *f, const char *name, const char *signature, Answering answering,
                    const char *assumption)
{
    Call *call = machine_begin_call(&f->machine, name, signature);
    call->assumption = assumption;
    call->args[0] = answering.stub;
    call->args[0] = machine_ask(&f->machine, call, answering);
    machine_announce_call(&f->machine, call);
    return call->args[0];
}

int32_t random_draw(uint32_t *seed)
{
    *seed = *seed * 0x41C64E6D + 0x3039;
    return (int32_t)(*seed >> 16 & 0x7FFF);
}

int32_t host_draw(Field *f)
{
    return random_draw(&f->host->random);
}

int32_t host_random(Field *f)
{
    f->watchdog.last_draw = watchdog_now(f);
    return HOST_CALL(f, "rand", "", .answer = host_draw(f), .assumption = "the stub's own sequence");
}

int32_t host_encounter_roll(Field *f)
{
    int32_t first = host_random(f), second = host_random(f);
    return HOST_CALL(f, "encounter_roll", "", .answer = first % 487 - second % 487 + 974);
}

int32_t host_music_entry(const Field *f, int32_t id)
{
    uint32_t track = (uint32_t)(id >= FIRST_MUSIC_ID ? id : FALLBACK_MUSIC_ID) - FIRST_MUSIC_ID;
    return (int32_t)(peek32(f, RAM_MUSIC_FIRST_ENTRY) + track);
}

/* Music and sound load at once. */
static void settle_sound(Field *f)
{
    int32_t id = (int32_t)peek32(f, RAM_MUSIC_ID);
    uint32_t track = id >= FIRST_MUSIC_ID ? (uint32_t)host_music_entry(f, id)
                                          : peek32(f, RAM_SCENE_NUMBER) + 6 + (uint32_t)id;
    settle(f, RAM_MUSIC_WANTED, track);
    settle(f, RAM_MUSIC_LOADED, track);
    settle(f, RAM_MUSIC_STATE, peek32(f, RAM_MUSIC_STATE) | MUSIC_SWAPPED);
    settle(f, RAM_BANK_LOADED, peek32(f, RAM_BANK_WANTED));
    settle(f, RAM_STREAMING, 0);
}

static void read_pad(Field *f)
{
    uint32_t tapped = f->host->world.tapped_buttons;
    if (f->host->world.prompting && !tapped) {
        tapped = peek32(f, RAM_CONFIRM_BUTTONS);
        HOST_CALL(f, "button_press", "buttons:hex", {(int32_t)tapped},
                  .assumption = "the player confirms the prompt");
    }
    uint32_t held = f->host->world.held_buttons | tapped;
    pilot_tick(f, &held, &tapped);
    settle(f, RAM_PAD_PRESSED, tapped | (held & ~peek32(f, RAM_PAD_HELD)));
    settle(f, RAM_PAD_HELD, held);
    f->host->world.tapped_buttons = 0;
    f->host->world.prompting = false;
}

void host_begin_tick(Field *f)
{
    write32(f, RAM_PLAY_TIME, peek32(f, RAM_PLAY_TIME) + (uint32_t)frames_per_tick(f));
    settle_sound(f);
    read_pad(f);
}

void host_request(Field *f, Request request)
{
    if (f->machine.bare) return;
    f->host->world.request = request;
    f->host->request_site = f->machine.site;
}

void host_expect_scene(Field *f, const char *name)
{
    machine_notify(&f->machine, EVENT_SCENE, NO_CONTEXT);
    char *lower = memset(f->host->world.next_scene, 0, sizeof f->host->world.next_scene);
    for (size_t i = 0; i < SCENE_NAME_LENGTH && name[i]; i++)
        lower[i] = (char)tolower((uint8_t)name[i]);
    host_request(f, REQUEST_SCENE);
}

void host_request_scene(Field *f, const char *name)
{
    host_expect_scene(f, name);
    if (f->machine.bare) return;
    write_bytes(f, RAM_SCENE_REQUESTED,
                (Bytes){(const uint8_t *)f->host->world.next_scene, SCENE_NAME_LENGTH});
    put_gflags(f, GFLAG_SCENE_CHANGE, true);
}
