/* Tells when an open-ended run has nothing new to do.
 *
 * The *story* is all that scripts can see, but for clocks and for people who are walking about. Beside it run
 * *parts* that could change it later: effects and idle motion that write flags, and any actor whose position
 * or clip a script has tested. The run is at rest when the story and its parts repeat together, exactly. With
 * chance among them they never do, so it is also at rest when none has done anything new for a while. */
#include "games/legaia/analysis/analysis.h"
#include "games/legaia/run/describe.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/ambient.h"
#include "games/legaia/world/services.h"

/* A fingerprint maps to the time at which it was first seen. */
enum { FINGERPRINT_LIMIT = 1 << 20 };

/* Longer than any one wait of an effect. */
enum { QUIET_FRAMES = 2 * 60 * 60 };

/* The game's own code has clocks that nobody has listed, so a repeat proves nothing until it has lasted. */
enum { ENGINE_QUIET_FRAMES = 5 * 60 };

/* For fewer ticks than this in a row, being free is of no use to the player. */
enum { TICKS_AT_EASE = 3 };

void rest_reset(Machine *machine)
{
    Watchdog *watchdog = &as_field(machine)->watchdog;
    map_free(&watchdog->seen);
    map_free(&watchdog->signals);
    *watchdog = (Watchdog){0};
}

void watchdog_look(Field *f, Node node)
{
    f->watchdog.last_look[node_slot(node)] = watchdog_now(f);
}

static uint64_t hash_range(const Field *f, uint32_t start, uint32_t end, uint64_t hash)
{
    uint32_t offset = ram_offset(start, end - start);
    return offset == RAM_NOWHERE ? hash : bytes_hash((Bytes){f->machine.bytes + offset, end - start}, hash);
}

static uint64_t hash_number(uint64_t number, uint64_t hash)
{
    return bytes_hash((Bytes){(const uint8_t *)&number, sizeof number}, hash);
}

/* The engagement count is left out, since it grows on every stalled tick. */
static uint64_t hash_context(const Field *f, Node node, uint64_t hash)
{
    uint32_t flags = peek32(f, node + NODE_FLAGS);
    uint64_t local_flags = peek16(f, node + NODE_LOCAL_FLAGS) & ~(uint32_t)LFLAG_CLIP_END;
    hash = hash_number((local_flags << 16 | peek16(f, node + NODE_PROGRESS)) << 32 | flags, hash);
    hash = hash_range(f, node + NODE_SCRIPT, node + NODE_MORPH_WEIGHTS, hash);
    if (peek32(f, node + NODE_IDLE_MOTION) && !(flags & CFLAG_BUSY)) return hash;
    return hash_range(f, node + NODE_CLIP, node + NODE_CLIP + 2,
                      hash_range(f, node + NODE_X, node + NODE_ENGAGEMENTS, hash));
}

static uint64_t hash_story(const Field *f, const NodeList *contexts)
{
    static const uint32_t ranges[][2] = {
        {RAM_GLOBAL_FLAGS, RAM_GLOBAL_FLAGS + 4},
        {RAM_ARRIVAL_X, RAM_COMPASS},
        {RAM_MENU, RAM_MENU + 4},
        {RAM_PARTY_SIZE, RAM_TIMER_FLAGS + 4},
        {RAM_CHARACTERS, RAM_BAG + 2 * BAG_SLOTS},
        {RAM_VARS, RAM_IDLE_CLIPS},
        {RAM_EFFECT_SWITCH, RAM_EFFECT_SWITCH + 4},
        {RAM_BOX, RAM_BOX_END},
        {RAM_BOX_ROWS, RAM_BOX_ROWS_END}, /* all else repeats while a long page scrolls */
    };
    uint64_t hash = bytes_hash((Bytes){(const uint8_t *)&f->host->world, sizeof f->host->world}, 0);
    for (size_t i = 0; i < COUNT(ranges); i++)
        hash = hash_range(f, ranges[i][0], ranges[i][1], hash);
    if (f->host->engine.runs) /* which keeps its count of frames, and its camera, among the rest */
        hash = hash_range(f, RAM_TELEPORT_FRAMES, RAM_PAD_HOLD + 4, hash);
    else
        hash = hash_range(f, RAM_MENU, RAM_PLAYER_CLIP + 4, hash);
    hash = hash_range(f, scene_block(f) + SCENE_CHOICE, scene_block(f) + SCENE_BLOCK_SIZE, hash);
    for (size_t i = 0; i < contexts->count; i++)
        hash = hash_context(f, contexts->items[i], hash);
    list_each (node, f, RAM_SYSTEM_LIST)
        if (service_matters(f, node)) hash = hash_range(f, node + NODE_TICK, node + NODE_SIZE, hash);
    return ramps_hash(f, hash);
}

/* Whether a program, or an effect that it starts, writes anything that another can test. */
static bool signals(Field *f, int record)
{
    if (record == NOWHERE) return true;
    uint64_t key = (uint64_t)f->host->world.scene << 32 | (uint32_t)record;
    const uint64_t *known = map_find(&f->watchdog.signals, key);
    if (known) return *known;
    bool found = field_record_signals(f->machine.program, f->host->world.scene, record);
    map_put(&f->watchdog.signals, key, found);
    return found;
}

/* Notes a fingerprint, and returns when it was first seen; 0 if it is new. */
static uint64_t recall(Field *f, uint64_t state)
{
    const uint64_t *first = map_find(&f->watchdog.seen, state);
    if (first) return *first;
    if (f->watchdog.seen.count >= FINGERPRINT_LIMIT) map_free(&f->watchdog.seen);
    map_put(&f->watchdog.seen, state, watchdog_now(f));
    return 0;
}

typedef struct {
    Field *f;
    uint64_t story, whole;
} Situation;

/* `stage` is where the part has got to. Only the whole takes in the rest of its node, and its draws. */
static void add_part(Situation *survey, Node node, uint64_t stage)
{
    Field *f = survey->f;
    if (!recall(f, stage)) f->watchdog.last_news = watchdog_now(f);
    survey->whole = hash_number(f->watchdog.draws[node_slot(node)], hash_number(stage, survey->whole));
}

static void add_effect(Situation *survey, Node effect)
{
    Field *f = survey->f;
    if (node_is_dead(f, effect) || !signals(f, effect_slice(f, effect).record)) return;
    uint64_t stage = hash_range(f, effect + EFFECT_LOOP_A, effect + NODE_SCRIPT, survey->story);
    stage = hash_number(peek16(f, effect + EFFECT_PC) << 16 | peek16(f, effect + EFFECT_TIMER), stage);
    add_part(survey, effect, hash_number(peek32(f, effect + EFFECT_RECORD), stage));
}

static void add_actor(Situation *survey, Node actor, uint64_t since)
{
    enum { CELL_SHIFT = 6 };
    Field *f = survey->f;
    bool moves = peek32(f, actor + NODE_IDLE_MOTION),
         is_tested = f->watchdog.last_look[node_slot(actor)] >= since;
    uint64_t own = hash_number(actor, survey->story);
    if (moves && (is_tested || signals(f, idle_slice(f, actor).record)))
        add_part(survey, actor, hash_range(f, actor + NODE_IDLE_PC, actor + NODE_TILE_X, own));
    if (!is_tested) return;
    add_part(
        survey, actor,
        hash_number(peek16(f, actor + NODE_X) >> CELL_SHIFT << 16 | peek16(f, actor + NODE_Z) >> CELL_SHIFT,
                    own));
    add_part(survey, actor, hash_range(f, actor + NODE_CLIP, actor + NODE_MORPH_COUNT, own));
    add_part(survey, actor, hash_range(f, actor + NODE_MORPH_WEIGHTS, actor + NODE_MORPH_SOURCES, own));
}

/* Since when the run has only repeated itself; 0 if it has not. `exactly` says whether it is sure to go on
 * so. */
static uint64_t at_rest_since(Field *f, bool *exactly)
{
    NodeList contexts = nodes_list_contexts(f);
    if (contexts.count < COUNT(contexts.items)) contexts.items[contexts.count++] = player(f);

    uint64_t story = hash_story(f, &contexts), since = recall(f, story);
    if (!since) {
        f->watchdog.last_news = watchdog_now(f);
        return 0;
    }
    Situation survey = {f, story, story};
    list_each (effect, f, RAM_EFFECT_LIST)
        add_effect(&survey, effect);
    for (size_t i = 0; i < contexts.count; i++)
        add_actor(&survey, contexts.items[i], since);
    if (f->watchdog.last_draw >= since) survey.whole = hash_number(f->watchdog.last_draw, survey.whole);
    if (survey.whole != story) since = recall(f, survey.whole);

    if (f->host->engine.runs && watchdog_now(f) - f->watchdog.last_news < ENGINE_QUIET_FRAMES) return 0;
    *exactly = since;
    return since || watchdog_now(f) - f->watchdog.last_news < QUIET_FRAMES ? since
                                                                           : f->watchdog.last_news + 1;
}

void rest_check_bare(Field *f)
{
    Watchdog *watchdog = &f->watchdog;
    uint64_t step = f->machine.clock.step;
    watchdog->stalls = step == watchdog->last_stall + 1 ? watchdog->stalls + 1 : 0;
    watchdog->last_stall = step;
    if (watchdog->stalls > UINT16_MAX) /* longer than any count that a wait keeps */
        machine_stop(&f->machine, STOP_STUCK,
                     "the pc stays here, and a bare machine has nothing to release it");
}

static void note_freedom(Field *f)
{
    Watchdog *watchdog = &f->watchdog;
    watchdog->free_ticks = player_is_locked(f) ? 0 : MIN(watchdog->free_ticks + 1, TICKS_AT_EASE);
    if (watchdog->free_ticks) watchdog->last_free = watchdog_now(f);
    if (watchdog->free_ticks == TICKS_AT_EASE) watchdog->last_at_ease = watchdog_now(f);
}

void rest_check(Field *f)
{
    const Watchdog *watchdog = &f->watchdog;
    note_freedom(f);
    bool exactly = false;
    uint64_t since = at_rest_since(f, &exactly);
    bool is_free = watchdog->last_free >= since;
    /* Of a cycle in which the player is sometimes free, the place to stop is where they can act. */
    if (!since || (is_free && player_is_locked(f))) return;

    SCOPED Text words = {0};
    bool replays = watchdog->last_cutscene >= since,
         is_held = replays ? watchdog->last_at_ease < since : !is_free;
    bool is_stuck = is_held && watchdog->last_pad_read < since;
    if (replays)
        describe_replay(f, watchdog->cutscene, exactly ? watchdog_now(f) - since : 0, is_stuck, &words);
    else if (is_stuck)
        describe_stuck(f, &words);
    else
        text_add(&words, is_held ? "a script is watching the pad; try `press` or `hold`"
                                 : "nothing more happens until the player acts");
    if (!exactly)
        text_printf(&words, "\nChance or an effect still runs, and has brought nothing new in %d seconds.",
                    QUIET_FRAMES / 60);
    machine_stop(&f->machine, is_stuck ? STOP_STUCK : STOP_IDLE, "%s", text_string(&words));
}
