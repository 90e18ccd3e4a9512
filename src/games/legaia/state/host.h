/* The host stub: what stands in for the engine around the scripts. Every engine call is logged. In a bare
 * machine that is all that happens, so the functions here that would change something do nothing there. */
#pragma once

#include "games/legaia/state/ram.h"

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

/* Logs a call whose one argument is its answer, and gives that. */
int32_t host_decide(Field *f, const char *name, const char *signature, Answering answering,
                    const char *assumption);

/* The console's generator. The third is logged, for a script that draws. */
int32_t random_draw(uint32_t *seed);
int32_t host_draw(Field *f);
int32_t host_random(Field *f);
int32_t host_encounter_roll(Field *f);

/* The archive entry that a music id loads. */
int32_t host_music_entry(const Field *f, int32_t id);

/* What the engine does at the start of a tick: the pad, music and sound banks, and the clocks. */
void host_begin_tick(Field *f);

/* Has something happen when the tick ends. */
void host_request(Field *f, Request request);
void host_request_scene(Field *f, const char *name);

/* The same where the game's code has stored the request already. */
void host_expect_scene(Field *f, const char *name);

/* ramps.c */

typedef enum { RAMP_BYTE = 1, RAMP_HALF, RAMP_COLOUR, RAMP_WORD } RampKind;

typedef struct {
    Node owner; /* the node that holds the value, or 0 */
    uint32_t address;
    RampKind kind;
    int32_t from, to, frames;
} Ramp;

void ramp_start(Field *f, Ramp ramp);

/* Stores `value` at once, or ramps to it from the present one. */
void host_ramp(Field *f, Node owner, uint32_t address, RampKind kind, int32_t value, int32_t frames);
void ramps_reset(Field *f);
void ramps_tick(Field *f);

/* Adds those that idle motion cannot have started. */
uint64_t ramps_hash(const Field *f, uint64_t hash);

/* terrain.c */

/* The resident map; empty if there is none. */
Bytes resident_map(const Field *f);

/* The floor's Y at a point, by the heights of the tiers as RAM_FLOOR_HEIGHTS has them. */
enum { FLOOR_HEIGHTS_SIZE = MAN_COUNTS - MAN_HEIGHTS };
int32_t floor_at(Bytes map, Bytes heights, int32_t x, int32_t z);

/* The same in the loaded scene, and under an actor. With no map it is the actor's own. */
int32_t floor_under(const Field *f, Node c, int32_t x, int32_t z);
int32_t host_floor_y(Field *f, Node c);
bool follows_floor(Field *f, Node c);
void floor_tick(Field *f, Node c);
void floor_set_step(Field *f, int32_t x, int32_t z, int32_t step);

/* The region bits are a latch, which only these change. `bias` is added to the player's coordinates. */
void regions_refresh(Field *f, int32_t x, int32_t z);
void regions_refresh_at_player(Field *f, int32_t bias);
void camera_load_zone(Field *f, int32_t x, int32_t z);

/* clip.c */

/* Whether the bound clip's length is the game's, and not assumed. */
bool clip_is_known(const Field *f, Node c);
int32_t clip_poses(const Field *f, Node c);
void clip_tick(Field *f, Node c);
void host_clip_bind(Field *f, Node c);

/* shown_text.c */

/* Appends a framed line as the player reads it, with its names, items and counters filled in. */
void shown_add_line(const Field *f, Bytes line, Framing framing, Text *text);

/* menus.c */

/* The address of the open menu's selector, or 0. */
uint32_t menu_in_use(const Field *f);

/* What happens to the flags as it opens and closes. `option` counts from 0. */
void menu_open(Field *f);
void menu_close(Field *f, int option);

/* How many options it offers, and what one of them means. */
int menu_options(const Field *f);
void menu_add_option(const Field *f, int option, Text *text);

/* box.c */

/* The lines that the runner hands to the text box, and what follows them. */
typedef struct {
    uint32_t start, end;
    int options; /* of the choice at `end`, or 0 */
    uint32_t labels;
} ShownPage;

ShownPage page_at(const Field *f, uint32_t address);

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

/* Its two parts that the game's own box needs too: takes the answer to the page's choice, if it has one; and
 * closes the menu, if one is open. */
void box_answer(Field *f);
void menu_tick(Field *f);

/* player.c */

void player_tick(Field *f);

/* Each logs what a tile has begun. */
void player_log_trigger(Field *f, int x, int z, int record);
void player_log_teleport(Field *f);

/* Takes the player to have been on their tile already, so that its trigger does not fire. */
void player_note_tile(Field *f);

/* Asks for the leader's version of the clip that the player is to play. */
void player_choose_clip(Field *f, Node c);

/* Whether the pad is ignored, as it is for a while after a load, a teleport or text. */
bool pad_is_held(const Field *f);
bool is_teleporting(const Field *f);

/* Whether some script holds the player. The system script's own brief pass does not count. */
bool player_is_locked(const Field *f);

/* play/pilot.c */

/* At the start of a tick: adds the buttons of a walk that is under way. It ends an open-ended run when the
 * walk is over. */
void pilot_tick(Field *f, uint32_t *held, uint32_t *pressed);
void pilot_cancel(Field *f);

/* play/shop.c */

/* Stops an open-ended run with the stock of the shop that has just opened. */
void shop_open(Field *f);

/* view.c. An axis is 0 for x and 1 for z. */

/* Gives the view the size and the centre that a scene starts with. */
void view_reset(Field *f);
void view_aim(Field *f, uint32_t axis, int32_t negated);
void view_follow_player(Field *f);
bool node_is_out_of_view(const Field *f, Node node);

/* walk.c */

Motion walk_straight, walk_to_tile, walk_turn, walk_turn_to_actor;
void walk_tick(Field *f, Node c);
uint32_t compass_heading(Field *f, int32_t direction);
void walk_by(Field *f, Node actor, int32_t direction, int32_t distance);

/* The motion that makes `c` busy; false if it has none. `actor` is who moves, which may be the player. */
bool walk_motion(const Field *f, Node c, Op *op, Node *actor);

/* scene.c */

enum { DEFAULT_DT = 2 };
enum { FIRST_X = 0xE40, FIRST_Z = 0x2DC0 }; /* where a new game puts the player */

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

/* Back from another mode: actors keep their nodes and their places in their scripts, and only the system
 * script starts afresh. The game forgets who is engaged. */
void scene_return(Field *f);

/* The parts of a load and of a return that the game's own installer does not do. */
void scene_begin_load(Field *f, const Scene *scene, const char *assumption);
void scene_note_return(Field *f);

/* The game places the player last, and so undoes what the scripts' prologues have done to them. The first has
 * a load end at the arrival point; a return ends where the player was. */
void scene_expect_arrival(Field *f);
void scene_land_player(Field *f);

/* battle.c */

/* The system script's part in starting a battle. True while that takes the place of its turn. */
bool battle_tick(Field *f, Node system);

/* Between ticks: fights the battle that has begun, if any. */
bool battle_transition(Field *f);

/* The same for the minigame or the movie that has been asked for. */
void interlude_play(Field *f);

/* What those do before the game comes back from them. The first says whether the party has won. */
bool battle_decide(Field *f);
void interlude_decide(Field *f);

/* ops/party.c */

void party_make_leader(Field *f, int64_t id);

/* These deal with the part of the bag that the party can use. */
int32_t bag_count(const Field *f, int32_t item);
int32_t bag_room(const Field *f, int32_t item);
void bag_add(Field *f, int32_t item, int32_t count);

/* Takes one from the bag, or else from whoever wears it as an accessory. */
void bag_take(Field *f, int32_t item);

/* How many the party wears, in the slots from `first_slot` on. */
int32_t worn_count(const Field *f, int32_t item, uint32_t first_slot);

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

/* Notes that a program has tested the node's position or its clip. */
void watchdog_look(Field *f, Node node);

/* What a talk or a cutscene's start does to everyone who is walking about. */
void idle_stand_all(Field *f);

/* Notes that the player has walked into an actor, which ends a wait of its idle motion. */
void idle_note_bump(Field *f, Node actor);

/* Asks for what follows a movie. */
void fmv_request_sequel(Field *f, int32_t movie);
