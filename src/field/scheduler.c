/* The game loop, cut into units so that it can stop anywhere. A tick is the player, the system script, the
 * cutscenes, the text box and menus, and then the placements and objects. */
#include "field/dispatch.h"
#include "field/host.h"
#include "field/nodes.h"
#include "field/resume.h"
#include "field/runner.h"

/* Makes `node` or the first live actor after it the next to be ticked, unlinking the dead on the way. */
static void walk_list_from(Field *f, Node node)
{
    Host *host = f->host;
    while (node && ++host->visited <= POOL_NODES) {
        Node next = peek32(f, node + NODE_NEXT);
        if (peek32(f, node + NODE_FLAGS) & CFLAG_DEAD) {
            node_release(f, node);
        } else if (peek32(f, node + NODE_TICK) == TICK_ACTOR) {
            host->node = node;
            host->phase = PHASE_NODE_SCRIPT;
            return;
        }
        node = next;
    }
    host->phase = host->list == RAM_SYSTEM_LIST ? PHASE_SERVICES : PHASE_TICK_END;
}

static void walk_list(Field *f, uint32_t list)
{
    f->host->list = list;
    f->host->visited = 0;
    walk_list_from(f, list_first(f, list));
}

static void system_tick(Field *f)
{
    Node system = node_resolve(f, ID_SYSTEM);
    if (!system || peek16(f, system + NODE_BATTLE) || gflags(f, GFLAG_SYSTEM_HELD) ||
        cflags(f, system, CFLAG_LOCKED | CFLAG_DEAD))
        return;
    if (!cflags(f, system, CFLAG_ENGAGED) && cflags(f, player(f), CFLAG_LOCKED)) return;
    f->machine.site = node_site(f, system, BY_HOST);
    put_cflags(f, system, CFLAG_ENGAGED, true);
    runner_begin(f, system);
}

static void script_tick(Field *f, Node node)
{
    if (gflags(f, GFLAG_FREEZE_ACTORS)) {
        walk_list_from(f, peek32(f, node + NODE_NEXT));
        return;
    }
    f->host->phase = PHASE_NODE_MOTION;
    f->machine.site = node_site(f, node, BY_HOST);

    /* Nothing in the game would engage pasted bytes, so they get a turn in every tick. */
    if (program_scene(f->machine.program, f->host->world.scene)->loose)
        put_cflags(f, node, CFLAG_ENGAGED, true);
    if (cflags(f, node, CFLAG_ENGAGED) && peek32(f, node + NODE_SCRIPT)) runner_begin(f, node);
}

static void motion_tick(Field *f, Node node)
{
    f->machine.site = node_upkeep_site(f, node);
    if (cflags(f, node, CFLAG_BUSY)) walk_tick(f, node);
    clip_tick(f, node);
    walk_list_from(f, peek32(f, node + NODE_NEXT));
}

static void end_tick(Field *f)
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
        timers_tick(f);
        host->phase = PHASE_PLAYER;
        break;
    case PHASE_PLAYER:
        f->machine.site.context = ID_PLAYER;
        player_tick(f);
        host->phase = PHASE_SYSTEM;
        break;
    case PHASE_SYSTEM:
        system_tick(f);
        host->phase = PHASE_CUTSCENES;
        break;
    case PHASE_CUTSCENES: walk_list(f, RAM_SYSTEM_LIST); break;
    case PHASE_NODE_SCRIPT: script_tick(f, host->node); break;
    case PHASE_NODE_MOTION: motion_tick(f, host->node); break;
    case PHASE_SERVICES:
        if (!box_may_go_on(f)) return false;
        box_tick(f);
        walk_list(f, RAM_ACTOR_LIST);
        break;
    case PHASE_TICK_END: end_tick(f); break;
    default: scene_load_unit(f);
    }
    return true;
}

void field_run(Machine *machine)
{
    Field *f = as_field(machine);
    for (uint64_t began = machine->clock.moment;;) {
        Slice *slice = slice_top(f);
        if (slice && slice->result == SLICE_GOING) {
            if (!dispatch_slice(f, slice, began)) return;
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

bool field_next_site(const Machine *machine, Site *site)
{
    const Field *f = as_const_field(machine);
    const Slice *slice = slice_top(f);
    bool going = slice && slice->result == SLICE_GOING;
    *site = going ? node_site(f, slice->node, BY_SCRIPT) : site_of_nobody(BY_HOST, f->host->world.scene);
    return going && dispatch_due(f, slice, site->at.pc) == DUE_STEP;
}

void field_backtrace(const Machine *machine, SiteList *frames)
{
    const Field *f = as_const_field(machine);
    for (int depth = f->host->depth; depth--;)
        array_push(frames, node_site(f, f->host->slices[depth].node, BY_SCRIPT));
}
