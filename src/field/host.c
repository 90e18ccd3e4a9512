#include "field/host.h"

#include <ctype.h>

enum { FIRST_MUSIC_ID = 2000, FALLBACK_MUSIC_ID = 2002 };

int32_t host_random(Field *f)
{
    uint32_t *state = &f->host->world.random;
    *state = *state * 1103515245 + 12345;
    return HOST_CALL(f, "rand", "", .answer = (int32_t)(*state >> 16 & 0x7FFF),
                     .assumption = "the stub's own sequence");
}

int32_t host_encounter_roll(Field *f)
{
    int32_t first = host_random(f), second = host_random(f);
    return HOST_CALL(f, "encounter_roll", "", .answer = first % 487 - second % 487 + 974);
}

int32_t host_floor_y(Field *f, Node c)
{
    return HOST_CALL(f, "floor_y", "actor:context", {node_id(f, c)}, .answer = peek_s16(f, c + NODE_Y),
                     .assumption = "the floor is where the actor stands");
}

void crawl_set_geometry(Field *f, int32_t top, int32_t rows, int32_t period)
{
    write16(f, scene_block(f) + SCENE_CRAWL_TOP, top ? top : 0x40);
    write16(f, scene_block(f) + SCENE_CRAWL_ROWS, rows ? rows : 8);
    write16(f, scene_block(f) + SCENE_CRAWL_PERIOD, period ? period : 4);
}

int32_t host_music_entry(const Field *f, int32_t id)
{
    uint32_t track = (uint32_t)(id >= FIRST_MUSIC_ID ? id : FALLBACK_MUSIC_ID) - FIRST_MUSIC_ID;
    return (int32_t)(peek32(f, RAM_MUSIC_FIRST_ENTRY) + track);
}

/* A store that changes nothing would trip a watch on every tick. */
static void settle(Field *f, uint32_t address, uint32_t value)
{
    if (peek32(f, address) != value) write32(f, address, value);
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
    settle(f, RAM_PAD_PRESSED, tapped | (held & ~peek32(f, RAM_PAD_HELD)));
    settle(f, RAM_PAD_HELD, held);
    f->host->world.tapped_buttons = 0;
    f->host->world.prompting = false;
}

static void run_countdown(Field *f, int32_t frames)
{
    if (peek32(f, RAM_TIMER_LENGTH) == 0) return;
    int64_t left = (int64_t)(int32_t)peek32(f, RAM_TIMER_LEFT) - frames;
    int32_t expired = (int32_t)(peek16(f, RAM_TIMER_FLAGS + 2) & 0xFFF),
            low = (int32_t)(peek16(f, RAM_TIMER_FLAGS) & 0xFFF);
    write32(f, RAM_TIMER_LEFT, MAX(left, 0));
    if (left < (int32_t)peek32(f, RAM_TIMER_LOW_AT) && !flag_test(f, low)) flag_put(f, low, true);
    if (left > 0) return;
    write32(f, RAM_TIMER_LENGTH, 0);
    flag_put(f, expired, true);
    HOST_CALL(f, "timer_expired", "flag", {expired});
}

void host_begin_tick(Field *f)
{
    int32_t frames = frames_per_tick(f);
    write32(f, RAM_PLAY_TIME, peek32(f, RAM_PLAY_TIME) + (uint32_t)frames);
    settle_sound(f);
    read_pad(f);
    run_countdown(f, frames);
}

void host_request(Field *f, Request request)
{
    if (f->machine.bare) return;
    f->host->world.request = request;
    f->host->request_site = f->machine.site;
}

void host_request_scene(Field *f, const char *name)
{
    machine_notify(&f->machine, EVENT_SCENE, NO_CONTEXT);
    if (f->machine.bare) return;
    char *lower = memset(f->host->world.next_scene, 0, sizeof f->host->world.next_scene);
    for (size_t i = 0; i < SCENE_NAME_LENGTH && name[i]; i++)
        lower[i] = (char)tolower((uint8_t)name[i]);
    write_bytes(f, RAM_SCENE_REQUESTED, (Bytes){(const uint8_t *)lower, SCENE_NAME_LENGTH});
    put_gflags(f, GFLAG_SCENE_CHANGE, true);
    host_request(f, REQUEST_SCENE);
}
