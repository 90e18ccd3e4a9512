/* The host stub: what stands in for the engine around the scripts. Every engine call is logged. In a bare
 * machine that is all that happens, so the functions here that would change something do nothing there. */
#pragma once

#include "field/ram.h"

typedef struct {
    const char *name, *signature; /* see Call */
    int32_t args[CALL_ARGS_LIMIT];
    int32_t answer;
    const char *text, *assumption;
} HostCall;

static ALWAYS_INLINE int32_t host_call(Field *f, HostCall request)
{
    Call *call = machine_begin_call(&f->machine, request.name, request.signature);
    memcpy(call->args, request.args, sizeof call->args);
    call->text = request.text ? copy_string(request.text) : NULL;
    call->assumption = request.assumption;
    return machine_end_call(&f->machine, call, request.answer);
}

/* HOST_CALL(f, "bgm_start", "id:bgm", {id}) logs a call, and gives its answer. */
#define HOST_CALL(f, called, ...) host_call(f, (HostCall){.name = called, __VA_ARGS__})

enum { MODEL_LOOK_ANGLES = 0x94, MODEL_LOOK_PART = 0x9A };

/* host.c */

int32_t host_random(Field *f);
int32_t host_encounter_roll(Field *f);
int32_t host_floor_y(Field *f, Node c);

/* A zero stands for the default. */
void crawl_set_geometry(Field *f, int32_t top, int32_t rows, int32_t period);

/* The archive entry that a music id loads. */
int32_t host_music_entry(const Field *f, int32_t id);

/* What the engine does at the start of a tick: the pad, music and sound banks, and the clocks. */
void host_begin_tick(Field *f);

/* Has something happen when the tick ends. */
void host_request(Field *f, Request request);
void host_request_scene(Field *f, const char *name);

/* timers.c */

/* Stores `value` at once, or when a ramp of `frames` ends. `owner` is the node that holds it, or 0. */
void host_ramp(Field *f, Node owner, uint32_t address, uint32_t size, int32_t value, int32_t frames);

/* Starts a timer in place of any of the same kind, owner and address. */
void timer_start(Field *f, Timer timer);

/* NULL if there is none. An owner of 0 matches any. */
const Timer *timer_find(const Field *f, TimerKind kind, Node owner);

/* Releases the contexts that wait for a timer, without waiting for its time. */
void timer_finish_now(Field *f, const Timer *timer);
void timers_forget(Field *f, Node node);
void timers_tick(Field *f);

/* clip.c */

int32_t clip_poses(const Field *f, Node c);
void clip_tick(Field *f, Node c);
void host_clip_bind(Field *f, Node c);

/* box.c */

/* The lines that the runner hands to the text box, and what follows them. */
typedef struct {
    uint32_t start, end;
    int options; /* of the choice at `end`, or 0 */
    uint32_t labels;
} Page;

Page page_at(const Field *f, uint32_t address);

/* Appends `count` lines from `address` as UTF-8, with `separator` between them. */
void page_add_lines(const Field *f, uint32_t address, int count, const char *separator, Text *text);

/* Whether the box can take a page, and whether it has closed on the one that it had. */
bool box_is_free(const Field *f);
bool box_has_closed(const Field *f);
void box_open(Field *f, uint32_t address);

/* Logs the page that is showing, and its choice. */
void box_log_page(Field *f);

/* The context whose page is showing, or 0. */
Node box_speaker(const Field *f);

/* How many options the box or a menu is offering the player; 0 if none. */
int box_options(const Field *f);

/* False, with the run stopped, if the player must choose first. */
bool box_may_go_on(Field *f);
void box_tick(Field *f);

/* player.c */

void player_tick(Field *f);

/* Starts the cutscene of a tile, if it has one. */
void player_trigger_tile(Field *f, int x, int z);

/* Whether some script holds the player. The system script's own brief pass does not count. */
bool player_is_locked(const Field *f);

/* The resident map; empty if there is none. */
Bytes resident_map(const Field *f);

/* walk.c */

void walk_tick(Field *f, Node c);

/* The motion that makes `c` busy; false if it has none. `actor` is who moves, which may be the player. */
bool walk_motion(const Field *f, Node c, Op *op, Node *actor);

/* scene.c */

enum { DEFAULT_DT = 2 };

void new_game(Field *f);

/* Parts of a new game: the engine's tables of directions, and the options for confirm and cancel. */
void install_directions(Field *f);
void install_default_buttons(Field *f);

/* One unit of the scene load that is under way. */
void scene_load_unit(Field *f);

/* As many as come before its first instruction. */
void scene_load_until_script(Field *f);

/* Deals with a battle or a request between ticks. False if there is none. It may stop the run instead. */
bool scene_transition(Field *f);

/* rest.c */

/* At the end of a tick of an open-ended run: stops it as idle or stuck if the state has been seen before. */
void rest_check(Field *f);

/* The same for a bare machine, whose instruction has just stalled. */
void rest_check_bare(Field *f);
void rest_reset(Machine *machine);

static inline uint64_t watchdog_now(const Field *f)
{
    return f->machine.clock.frame + 1;
}
