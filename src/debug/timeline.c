#include "debug/timeline.h"

#include "debug/recall.h"

/* In frames, a quarter of the ticks lie ahead. The bound on moments is for a machine whose ticks are long or
 * absent. */
enum { FRAMES_AHEAD = TIMELINE_TICKS / 4, FRAMES_BEHIND = TIMELINE_TICKS * 3 / 2, MOMENTS_AROUND = 1 << 18 };

typedef struct {
    Timeline *timeline;
    Machine *machine;
    Points flags;
    HitList hits;
    uint64_t last_frame;
} Observation;

void timeline_free(Timeline *timeline)
{
    array_each (tick, &timeline->ticks)
        array_free(&tick->deeds);
    array_free(&timeline->ticks);
    snapshot_free(timeline->tail);
    timeline->tail = NULL;
}

static void note(Observation *survey, int context, Doing doing)
{
    TimelineTick *tick = array_last(&survey->timeline->ticks);
    Deed deed = {context, doing, survey->machine->clock.step - 1};
    array_each (old, &tick->deeds) {
        if (old->context != context) continue;
        if (doing > old->doing) *old = deed;
        return;
    }
    if (context != NO_CONTEXT) array_push(&tick->deeds, deed);
}

/* All the copies of a program in the background count as one. */
static int lane_of(const Machine *machine, int context, Location at)
{
    const Record *record = program_record(machine->program, at);
    return record && record->isa->in_background ? record->context : context;
}

static void note_states(Observation *survey)
{
    SCOPED ContextList contexts = machine_contexts(survey->machine);
    array_each (context, &contexts) {
        int lane = lane_of(survey->machine, context->id, context->at);
        if (context->state == CONTEXT_WAITING || context->state == CONTEXT_TEXT) note(survey, lane, DID_WAIT);
        if (context->doing[0] && !(context->in_background && context->state == CONTEXT_IDLE))
            note(survey, lane, DID_MOVE);
    }
}

static void begin_tick(Timeline *timeline, const Machine *machine, uint64_t moment)
{
    if (timeline->ticks.count == TIMELINE_TICKS) {
        array_free(&timeline->ticks.items[0].deeds);
        array_remove(&timeline->ticks, 0);
    }
    array_push(&timeline->ticks, (TimelineTick){machine->clock, machine_scene(machine)});
    array_last(&timeline->ticks)->start.moment = moment;
}

static void observe(void *data, const Event *event)
{
    Observation *survey = data;
    Machine *machine = survey->machine;
    int lane = lane_of(machine, machine->site.context, machine->site.at);
    survey->hits.count = 0;
    points_match(&survey->flags, event, &survey->hits);
    if (survey->hits.count && survey->hits.items->old != survey->hits.items->new)
        note(survey, lane, DID_WRITE_FLAG);
    if (event->kind == EVENT_EXECUTE) note(survey, lane, DID_RUN);
    if (event->kind == EVENT_TEXT) note(survey, lane, DID_SPEAK);
    if (event->kind == EVENT_CROSS) {
        note(survey, lane, DID_CROSS);
        note(survey, event->target, DID_RECEIVE);
    }
    if (event->kind != EVENT_TICK) return;
    note_states(survey);
    begin_tick(survey->timeline, machine, machine->clock.moment + 1);
    if (machine->clock.frame >= survey->last_frame) machine_halt(machine);
}

static void halt_at_frame(void *data, const Event *event)
{
    const Observation *survey = data;
    if (survey->machine->clock.frame >= survey->last_frame) machine_halt(survey->machine);
}

static void start_afresh(Timeline *timeline, History *history, Clock now)
{
    Machine *machine = history->machine;
    timeline_free(timeline);
    timeline->branches = history->branches.count;
    history_seek(history, MAX(now.moment - MIN(now.moment, MOMENTS_AROUND), history->start.moment));
    Observation skip = {.machine = machine, .last_frame = now.frame - MIN(now.frame, FRAMES_BEHIND)};
    if (machine->clock.frame < skip.last_frame)
        history_replay(history, now.moment, &(Observer){halt_at_frame, &skip, EVENT_BIT(EVENT_TICK)},
                       UINT64_MAX);
    begin_tick(timeline, machine, machine->clock.moment);
}

static bool can_extend(const Timeline *timeline, const History *history, Clock now)
{
    return timeline->tail && timeline->branches == history->branches.count &&
           timeline->ticks.items[0].start.moment <= now.moment &&
           now.moment <= timeline->tail->clock.moment + MOMENTS_AROUND &&
           now.frame <= timeline->tail->clock.frame + FRAMES_BEHIND;
}

void timeline_update(Timeline *timeline, Debugger *debugger)
{
    History *history = &debugger->history;
    Machine *machine = debugger->machine;
    Clock now = machine->clock;
    uint64_t last_moment = MIN(history->end.moment, now.moment + MOMENTS_AROUND);
    Observation survey = {timeline, machine, {machine}, .last_frame = now.frame + FRAMES_AHEAD};
    bool extends = can_extend(timeline, history, now);
    if (extends &&
        (timeline->tail->clock.moment >= last_moment || timeline->tail->clock.frame >= survey.last_frame))
        return;

    Snapshot *present = recall_leave(debugger);
    if (extends)
        snapshot_restore(timeline->tail, machine);
    else
        start_afresh(timeline, history, now);
    Point watch = point_on(EVENT_WRITE);
    watch.span = span_of_story_flags(machine);
    points_add(&survey.flags, watch);

    uint32_t wanted = survey.flags.wanted | EVENT_BIT(EVENT_EXECUTE) | EVENT_BIT(EVENT_TEXT) |
                      EVENT_BIT(EVENT_CROSS) | EVENT_BIT(EVENT_TICK);
    history_replay(history, last_moment, &(Observer){observe, &survey, wanted}, UINT64_MAX);
    snapshot_free(timeline->tail);
    timeline->tail = snapshot_take(machine, present);
    points_free(&survey.flags);
    array_free(&survey.hits);
    recall_return(debugger, present);
}
