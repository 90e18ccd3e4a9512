/* The game loop around the engine: what the console does between two ticks, and the ways out of the field. */
#include "games/legaia/engine/parts.h"
#include "games/legaia/progress/resume.h"
#include "games/legaia/turn/runner.h"
#include "games/legaia/world/services.h"

/* clang-format off */
#define RAM_NEXT_PACKET 0x1F8003A0U /* pointer, to where the next thing is drawn */
#define RAM_PACKETS     0x8007B728U /* pointer */
#define RAM_BOX_DELAY   0x801F273CU
#define RAM_BOX_PAUSE   0x801F275CU
/* clang-format on */

enum { BOX_FIRST_CHOICE = 0x12, BOX_LAST_CHOICE = 0x18, BOX_WAITING = 0x19 };
enum { MODE_INTO_BATTLE = 8 };

/* Past this much work that has taken no moments, they pass with none, so that a run's budget bounds its time.
 */
enum { OWED_LIMIT = 1 << 20 };

static bool is_loading(const Host *host)
{
    return host->phase >= PHASE_LOAD && host->phase < PHASE_BETWEEN_TICKS;
}

void engine_leave(Field *f, const char *why, ...)
{
    Host *host = f->host;
    EngineState *engine = engine_of(f);
    SCOPED Text reason = {0};
    text_add_formatted(&reason, why);
    engine_choose(f, false, text_string(&reason));
    engine->left_at = f->machine.clock.moment + 1;
    engine->depth = host->depth = 0;
    HOST_CALL(f, "stub_takes_over", "why:text", .text = engine->why);

    if (host->phase == PHASE_LOAD_SYSTEM)
        scene_return(f);
    else if (is_loading(host))
        field_enter_scene(f, host->world.scene);
    else if (host->phase != PHASE_BETWEEN_TICKS)
        host->phase = PHASE_TICK_END;
    if (!is_loading(host) && host->world.request == REQUEST_NONE) resume_box(f, NULL);
    machine_notify(&f->machine, EVENT_LAYOUT, NO_CONTEXT);
}

void engine_ask_to_leave(Field *f)
{
    engine_of(f)->is_leaving = true;
    if (f->host->phase == PHASE_BETWEEN_TICKS || f->host->phase <= PHASE_LOAD)
        engine_leave(f, "you asked for it");
}

void engine_note_request(Field *f)
{
    uint32_t mode = peek16(f, RAM_MODE);
    if (f->host->world.request != REQUEST_NONE) return;
    if (peek32(f, RAM_GLOBAL_FLAGS) & GFLAG_SCENE_CHANGE)
        host_expect_scene(f, resume_scene_name(f, RAM_SCENE_REQUESTED).chars);
    else if (mode == MODE_MOVIE)
        fmv_request_sequel(f, (int32_t)peek16(f, RAM_MOVIE));
    else if (mode == MODE_MINIGAME || (mode == MODE_MENU && !is_loading(f->host)))
        host_request(f, mode == MODE_MENU ? REQUEST_TITLE : REQUEST_MINIGAME);
}

static void play_interlude(Field *f)
{
    interlude_decide(f);
    install_begin_return(f, true);
}

/* False if the game stays in the field. It may stop the run instead. */
static bool change_mode(Field *f)
{
    Host *host = f->host;
    uint32_t mode = peek16(f, RAM_MODE);
    engine_note_request(f);
    if (host->world.request == REQUEST_SCENE &&
        program_find_scene(f->machine.program, host->world.next_scene) != NOWHERE)
        engine_leave(f, "the game leaves for %s, and needs its drive to load that", host->world.next_scene);
    else if (host->world.request == REQUEST_SCENE || host->world.request == REQUEST_TITLE)
        scene_transition(f);
    else if (mode == MODE_INTO_BATTLE)
        install_begin_return(f, battle_decide(f));
    else if (host->world.request != REQUEST_NONE)
        play_interlude(f);
    else if (mode != MODE_FIELD)
        engine_leave(f, "the game leaves the field for its mode %u", mode);
    else
        return false;
    return true;
}

/* Plays the player's part in the text box and the menus. False, with the run stopped, if they must choose. */
static bool answer_box(Field *f)
{
    uint32_t state = peek32(f, RAM_BOX);
    bool listens = !(peek32(f, RAM_GLOBAL_FLAGS) & GFLAG_FREEZE_ACTORS) && !peek32(f, RAM_BOX_DELAY);
    bool offers = listens && state >= BOX_FIRST_CHOICE && state <= BOX_LAST_CHOICE && state % 2 == 0 &&
                  !peek32(f, RAM_BOX_PAUSE);
    if ((offers || menu_in_use(f)) && !box_may_go_on(f)) return false;
    if (offers)
        box_answer(f);
    else
        menu_tick(f);
    if (offers || (listens && state == BOX_WAITING && peek_s16(f, RAM_AUTO_PRESS) <= 0))
        f->host->world.tapped_buttons |= peek32(f, RAM_CONFIRM_BUTTONS);
    return true;
}

static bool begin_tick(Field *f)
{
    EngineState *engine = engine_of(f);
    if (f->host->unsettled) resume_settle(f);
    if (change_mode(f)) return f->machine.stop.reason == STOP_NONE;
    if (!answer_box(f)) return false;
    f->machine.site = site_of_nobody(BY_HOST, f->host->world.scene);
    host_begin_tick(f);
    write32(f, RAM_NEXT_PACKET, peek32(f, RAM_PACKETS));
    engine->before_tick.is_teleporting = is_teleporting(f);
    engine->before_tick.is_counting_down = peek32(f, RAM_TIMER_LENGTH);
    engine->before_tick.leader = peek8(f, RAM_PARTY_LEADER);
    engine->spent = 0;
    verifier_hear(f, TICK_BEGINS);
    f->host->phase = PHASE_NEXT_NODE;
    processor_start(f, CODE_GAME_LOOP, (Arguments){{1}});
    return true;
}

/* What the stub logs of its own work, the game only does. */
static void log_engine_work(Field *f)
{
    const EngineState *engine = engine_of(f);
    if (!engine->before_tick.is_teleporting && is_teleporting(f)) player_log_teleport(f);
    if (engine->before_tick.is_counting_down && !peek32(f, RAM_TIMER_LENGTH) && !peek32(f, RAM_TIMER_LEFT))
        countdown_log_end(f);
    if (engine->before_tick.leader != peek8(f, RAM_PARTY_LEADER) && node_with_tick(f, TICK_SPLIT_PARTY))
        split_party_log_lead(f);
}

/* False if the machine cannot go on, and so has done nothing. */
static bool host_unit(Field *f)
{
    Host *host = f->host;
    f->machine.site = site_of_nobody(BY_HOST, host->world.scene);
    switch (host->phase) {
    case PHASE_NO_SCENE: resume_stop_without_scene(f); return false;
    case PHASE_LOAD: install_begin(f); return true;
    case PHASE_BETWEEN_TICKS: return begin_tick(f);
    case PHASE_LOAD_PLACEMENTS:
    case PHASE_LOAD_SYSTEM: install_end(f, host->phase == PHASE_LOAD_PLACEMENTS); break;
    default:
        log_engine_work(f);
        verifier_hear(f, TICK_ENDS);
        schedule_end_tick(f);
    }
    engine_check_layout(f);
    if (engine_of(f)->runs && engine_of(f)->is_leaving) engine_ask_to_leave(f);
    return true;
}

/* A load starts afresh, whatever the processor was doing. */
static bool is_in_routine(const Field *f)
{
    return engine_of(f)->depth && f->host->phase > PHASE_LOAD;
}

void engine_run(Field *f, uint64_t began)
{
    Machine *machine = &f->machine;
    EngineState *engine = engine_of(f);
    engine_tools(f);
    while (engine->runs) {
        uint64_t left = machine->deadline - MIN(machine->deadline, machine->clock.moment);
        if (engine_is_at_instruction(f)) {
            if (!instruction_run(f, began)) return;
        } else if (!left) {
            return;
        } else if (engine->is_paying) {
            uint32_t paid = (uint32_t)MIN(left, engine->owed);
            machine->clock.moment += paid;
            engine->owed -= paid;
            engine->is_paying = engine->owed;
            continue;
        } else if (is_in_routine(f)) {
            processor_advance(f, left, true);
        } else {
            machine->clock.moment += host_unit(f);
        }
        engine->is_paying = engine->owed > OWED_LIMIT;
    }
}

bool engine_is_at_instruction(const Field *f)
{
    return engine_of(f)->is_due && !engine_of(f)->is_paying && slice_top(f);
}

bool engine_may_move_scripts(const Field *f)
{
    return !engine_of(f)->depth ||
           (engine_of(f)->is_due && f->host->depth == 1 && slice_top(f)->kind == SLICE_RUNNER);
}

void engine_load_until_script(Field *f)
{
    EngineState *engine = engine_of(f);
    engine_tools(f);
    install_begin(f);
    while (engine->runs && engine->depth && !engine->is_due && processor_advance(f, UINT64_MAX, false))
        continue;
    if (engine->runs && !engine->depth) host_unit(f);
    engine->is_paying = false;
    engine->owed = 0;
}
