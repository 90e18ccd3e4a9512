/* The game loop, cut into units so that it can stop anywhere. A tick is the player, the text box and the
 * ramps, which head the system list; then the rest of that list, the effects and the actors. */
#include "games/legaia/run/scheduler.h"
#include "games/legaia/engine/engine.h"
#include "games/legaia/progress/resume.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/ambient.h"
#include "games/legaia/turn/dispatch.h"
#include "games/legaia/turn/runner.h"
#include "games/legaia/world/services.h"

static const uint32_t lists[] = {RAM_SYSTEM_LIST, RAM_EFFECT_LIST, RAM_ACTOR_LIST};

static void begin_list(Field *f, size_t list)
{
    f->host->list = list;
    f->host->visited = 0;
    f->host->next = list_first(f, lists[list]);
    f->host->phase = PHASE_NEXT_NODE;
}

void schedule_after(Field *f, Node node)
{
    bool on_system_list = peek32(f, node + NODE_LIST) == peek32(f, RAM_SYSTEM_LIST);
    begin_list(f, on_system_list ? 0 : COUNT(lists) - 1);
    f->host->node = node;
    f->host->next = peek32(f, node + NODE_NEXT);
    f->host->phase = node_id(f, node) == ID_SYSTEM ? PHASE_SYSTEM_DONE : PHASE_ACTOR_MOTION;
}

static void system_tick(Field *f, Node system)
{
    f->machine.site = node_site(f, system, BY_HOST);
    if (battle_tick(f, system) || gflags(f, GFLAG_SYSTEM_HELD) || cflags(f, system, CFLAG_LOCKED)) return;
    f->host->phase = PHASE_SYSTEM_DONE;
    if (!cflags(f, system, CFLAG_ENGAGED) && cflags(f, player(f), CFLAG_LOCKED)) return;
    put_cflags(f, system, CFLAG_ENGAGED, true);
    runner_begin(f, system);
}

static void end_actor(Field *f, Node node)
{
    f->machine.site = node_upkeep_site(f, node);
    clip_tick(f, node);
    f->host->phase = PHASE_NEXT_NODE;
}

static void move_actor(Field *f, Node node)
{
    if (cflags(f, node, CFLAG_BUSY)) walk_tick(f, node);
    if (idle_begin(f, node))
        f->host->phase = PHASE_ACTOR_CLIP;
    else
        end_actor(f, node);
}

static void actor_tick(Field *f, Node node)
{
    f->machine.site = node_upkeep_site(f, node);
    if (peek_s16(f, node + NODE_CLIP) >= 0 && !node_is_out_of_view(f, node)) floor_tick(f, node);
    if (gflags(f, GFLAG_FREEZE_ACTORS)) return;

    /* Nothing in the game would engage pasted bytes, so they get a turn in every tick. */
    if (program_scene(f->machine.program, f->host->world.scene)->loose)
        put_cflags(f, node, CFLAG_ENGAGED, true);
    if (cflags(f, node, CFLAG_ENGAGED) && peek32(f, node + NODE_SCRIPT)) {
        f->host->phase = PHASE_ACTOR_MOTION;
        f->machine.site = node_site(f, node, BY_HOST);
        runner_begin(f, node);
    } else {
        move_actor(f, node);
    }
}

/* The first walk to meet a dead node marks it, and the second unlinks it. */
static void bury(Field *f, Node node)
{
    if (peek32(f, node + NODE_FLAGS) & CFLAG_SEEN_DEAD)
        node_release(f, node);
    else
        put_cflags(f, node, CFLAG_SEEN_DEAD, true);
}

/* A node's successor is read before its tick, so what the last node adds waits for the next walk. */
static void tick_next_node(Field *f)
{
    Host *host = f->host;
    while (!host->next || ++host->visited > POOL_NODES) {
        if (host->list + 1 == COUNT(lists)) {
            host->phase = PHASE_TICK_END;
            return;
        }
        begin_list(f, host->list + 1);
    }
    Node node = host->node = host->next;
    host->next = peek32(f, node + NODE_NEXT);
    if (node_is_dead(f, node)) {
        bury(f, node);
        return;
    }
    switch (peek32(f, node + NODE_TICK)) {
    case TICK_SYSTEM: system_tick(f, node); break;
    case TICK_ACTOR: actor_tick(f, node); break;
    case TICK_EFFECT: effect_tick(f, node); break;
    default: service_tick(f, node);
    }
}

void schedule_after_box(Field *f)
{
    ramps_tick(f);
    begin_list(f, 0);
}

void schedule_end_tick(Field *f)
{
    f->machine.clock.frame += (uint64_t)MAX(frames_per_tick(f), 1);
    f->host->phase = PHASE_BETWEEN_TICKS;
    machine_notify(&f->machine, EVENT_TICK, NO_CONTEXT);
    if (f->machine.open_ended) rest_check(f);
}

/* False if the machine cannot go on, and so has done nothing. */
static bool host_unit(Field *f)
{
    Host *host = f->host;
    f->machine.site = site_of_nobody(BY_HOST, host->world.scene);
    switch (host->phase) {
    case PHASE_NO_SCENE:
        if (resume_return(f)) break;
        resume_stop_without_scene(f);
        return false;
    case PHASE_BETWEEN_TICKS:
        if (scene_transition(f)) return f->machine.stop.reason == STOP_NONE;
        host_begin_tick(f);
        host->phase = PHASE_PLAYER;
        break;
    case PHASE_PLAYER:
        f->machine.site.context = ID_PLAYER;
        player_tick(f);
        host->phase = PHASE_BOX;
        break;
    case PHASE_BOX:
        if (!box_may_go_on(f)) return false;
        box_tick(f);
        schedule_after_box(f);
        break;
    case PHASE_NEXT_NODE: tick_next_node(f); break;
    case PHASE_SYSTEM_DONE:
        if ((int32_t)peek32(f, RAM_TELEPORT_FRAMES) == JUST_TELEPORTED) write32(f, RAM_TELEPORT_FRAMES, 0);
        host->phase = PHASE_NEXT_NODE;
        break;
    case PHASE_ACTOR_MOTION: move_actor(f, host->node); break;
    case PHASE_ACTOR_CLIP: end_actor(f, host->node); break;
    case PHASE_TICK_END: schedule_end_tick(f); break;
    default: scene_load_unit(f);
    }
    return true;
}

void field_run(Machine *machine)
{
    Field *f = as_field(machine);
    const uint64_t began = machine->clock.moment;
    if (f->host->engine.runs) engine_run(f, began);
    while (!f->host->engine.runs) {
        Slice *slice = slice_top(f);
        if (slice && slice->result == SLICE_GOING) {
            if (!(slice_is_script(slice) ? dispatch_slice : ambient_slice)(f, slice, began)) return;
        } else if (machine->clock.moment >= machine->deadline) {
            return;
        } else if (slice) {
            runner_end_slice(f);
            machine->clock.moment++;
        } else {
            machine->clock.moment += host_unit(f);
        }
    }
}

static Site slice_site(const Field *f, const Slice *slice)
{
    return slice_is_script(slice) ? node_site(f, slice->node, BY_SCRIPT) : ambient_site(f, slice);
}

bool field_next_site(const Machine *machine, Site *site)
{
    const Field *f = as_const_field(machine);
    const Slice *slice = slice_top(f);
    bool going = slice && slice->result == SLICE_GOING;
    *site = going ? slice_site(f, slice) : site_of_nobody(BY_HOST, f->host->world.scene);
    if (f->host->engine.runs && !engine_is_at_instruction(f)) {
        if (f->host->engine.depth && f->host->phase > PHASE_LOAD) *site = engine_site(f);
        return false;
    }
    return going && slice_is_script(slice) && dispatch_due(f, slice, site->at.pc) == DUE_STEP;
}

void field_backtrace(const Machine *machine, SiteList *frames)
{
    const Field *f = as_const_field(machine);
    for (int depth = f->host->depth; depth--;)
        array_push(frames, slice_site(f, &f->host->slices[depth]));
}
