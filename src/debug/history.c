#include "debug/history.h"

#include "game/engine.h"
#include "machine/memory.h"

/* The density halves whenever history is found to take more memory than its budget. */
enum {
    HIGHEST_DENSITY = 128,
    LOWEST_DENSITY = 4,
    MEMORY_BUDGET = 32 << 20,
    INTERVALS_BETWEEN_WEIGHINGS = 16
};

enum { OPENING_MOMENTS = 1 << 22 };

/* A game's own code has speed to spare, and spends some to keep a step back within a key's time. */
enum { ENGINE_INTERVAL = CHECKPOINT_INTERVAL / 4 };

static void halt_on_event(void *machine, const Event *event)
{
    machine_halt(machine);
}

void history_open(History *history, Machine *machine, bool in_place)
{
    *history = (History){.machine = machine,
                         .interval = machine_engine(machine).is_game ? ENGINE_INTERVAL : CHECKPOINT_INTERVAL,
                         .density = HIGHEST_DENSITY,
                         .start = machine->clock,
                         .end = machine->clock};
    tally_restart(&machine->writes, machine->clock.moment);
    array_push(&history->checkpoints, snapshot_take(machine, NULL));

    /* A scene in which no script starts by itself opens after its first tick. */
    Site site;
    if (!machine_next_site(machine, &site) && !in_place) {
        Observer observer = {halt_on_event, machine, EVENT_BIT(EVENT_ARRIVE) | EVENT_BIT(EVENT_TICK)};
        history_replay(history, machine->clock.moment + OPENING_MOMENTS, &observer, 0);
    }
    history->start = machine->clock;
}

static void drop_responses(History *history, uint64_t first_call)
{
    while (history->responses.count && array_last(&history->responses)->call >= first_call)
        acts_free(&history->responses.items[--history->responses.count].writes);
}

void history_close(History *history)
{
    array_each (checkpoint, &history->checkpoints)
        snapshot_free(*checkpoint);
    array_free(&history->checkpoints);
    ledger_free(&history->ledger);
    array_free(&history->set_aside);
    array_each (input, &history->inputs)
        act_free(&input->act);
    array_free(&history->inputs);
    array_free(&history->rests);
    drop_responses(history, 0);
    array_free(&history->responses);
    array_free(&history->branches);
    array_each (mark, &history->bookmarks)
        free(mark->name);
    array_free(&history->bookmarks);
}

static size_t checkpoint_index(const History *history, uint64_t moment)
{
    size_t index = history->checkpoints.count - 1;
    while (index > 0 && history->checkpoints.items[index]->clock.moment > moment)
        index--;
    return index;
}

const Snapshot *history_checkpoint(const History *history, uint64_t moment)
{
    return history->checkpoints.items[checkpoint_index(history, moment)];
}

/* The spacing allowed at a checkpoint doubles each time that its distance does. */
static bool worth_keeping(const History *history, uint64_t moment)
{
    uint64_t now = history->machine->clock.moment, from_now = moment > now ? moment - now : now - moment;
    uint64_t distance = MIN(from_now, history->end.moment - moment), spacing = moment & (0 - moment);
    return spacing * history->density * 2 >= distance;
}

static void thin_out(History *history)
{
    Snapshot **all = history->checkpoints.items;
    size_t kept = 1;
    for (size_t i = 1; i < history->checkpoints.count; i++) {
        if (worth_keeping(history, all[i]->clock.moment)) {
            all[kept++] = all[i];
        } else {
            ledger_join_at(&history->ledger, all[i]->clock.moment);
            snapshot_free(all[i]);
        }
    }
    history->checkpoints.count = kept;
}

static size_t memory_taken(const History *history)
{
    size_t size = ledger_size(&history->ledger);
    array_each (checkpoint, &history->checkpoints)
        size += snapshot_size(*checkpoint, checkpoint > history->checkpoints.items ? checkpoint[-1] : NULL);
    return size;
}

/* The tallies are whole only if the machine has run here straight from the checkpoint before. */
static void close_chapter(History *history)
{
    TallyTable *writes = &history->machine->writes;
    uint64_t now = history->machine->clock.moment;
    if (writes->since == now) return;
    if (writes->since == history_checkpoint(history, now - 1)->clock.moment)
        ledger_add(&history->ledger, writes, now);
    tally_restart(writes, now);
}

static void add_checkpoint(History *history)
{
    uint64_t now = history->machine->clock.moment;
    close_chapter(history);
    size_t before = checkpoint_index(history, now);
    const Snapshot *neighbour = history->checkpoints.items[before];
    if (neighbour->clock.moment == now) return;

    array_insert(&history->checkpoints, before + 1, snapshot_take(history->machine, neighbour));
    if (now / history->interval % INTERVALS_BETWEEN_WEIGHINGS == 0 && history->density > LOWEST_DENSITY &&
        memory_taken(history) > MEMORY_BUDGET)
        history->density /= 2;
    thin_out(history);
}

static void note_progress(History *history)
{
    const Clock *clock = &history->machine->clock;
    if (clock->moment > history->end.moment) history->end = *clock;
    if (clock->moment % history->interval == 0) add_checkpoint(history);
}

void history_note_rest(History *history, StopReason reason)
{
    Clock now = history->machine->clock;
    bool noted = history->rests.count && array_last(&history->rests)->clock.moment >= now.moment;
    if (!noted && now.moment == history->end.moment) array_push(&history->rests, (Rest){now, reason});
}

Bookmark *history_bookmark(const History *history, const char *name)
{
    array_each (mark, &history->bookmarks)
        if (same(mark->name, name)) return mark;
    return NULL;
}

const Input *history_next_input(const History *history, uint64_t moment)
{
    size_t low = 0, high = history->inputs.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (history->inputs.items[middle].clock.moment < moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low < history->inputs.count ? &history->inputs.items[low] : NULL;
}

static int by_call(const void *a, const void *b)
{
    return ORDER(((const Response *)a)->call, ((const Response *)b)->call);
}

static int32_t replay_response(const History *history, const Call *call, int32_t stub_answer)
{
    if (!history->responses.count) return stub_answer;
    const Response *response = bsearch(&(Response){call->ordinal}, history->responses.items,
                                       history->responses.count, sizeof *response, by_call);
    if (!response) return stub_answer;
    Error ignored; /* they succeeded the first time */
    array_each (write, &response->writes)
        act_store(write, history->machine, &ignored);
    return response->answer;
}

static int32_t respond(void *data, const Call *call, Answering answering)
{
    History *history = data;
    if (call->ordinal <= history->end.calls) return replay_response(history, call, answering.stub);
    drop_responses(history, call->ordinal);
    array_push(&history->responses, (Response){call->ordinal});
    Response *response = array_last(&history->responses);
    response->answer = history->embedder.answer(history->embedder.data, history, call, answering);
    if (response->answer != answering.stub || response->writes.count) return response->answer;
    history->responses.count--;
    return answering.stub;
}

void history_attach(History *history, Embedder embedder)
{
    history->embedder = embedder;
    if (embedder.answer) history->machine->handler = (CallHandler){respond, history};
}

bool history_store(History *history, const Act *act, Error *error)
{
    if (!act_store(act, history->machine, error)) return false;
    ActList *writes = &array_last(&history->responses)->writes;
    array_push(writes, act_copy(act));
    return true;
}

/* An act can bring the machine to an instruction, as loading a scene does. No run announces that one. */
static void replay_input(Machine *machine, const Input *input)
{
    Error ignored; /* it succeeded the first time */
    bool was_at_arrival = machine_next_site(machine, &machine->site);
    act_perform(&input->act, machine, &ignored);
    machine->clock.moment++;
    if (machine_next_site(machine, &machine->site) && !was_at_arrival &&
        machine->clock.step >= machine->step_alarm)
        machine_notify(machine, EVENT_ARRIVE, NO_CONTEXT);
}

bool history_run(History *history, uint64_t deadline)
{
    Machine *machine = history->machine;
    machine->stop.reason = STOP_NONE;
    for (uint64_t now; (now = machine->clock.moment) < deadline;) {
        const Input *input = history_next_input(history, now);
        if (input && input->clock.moment == now) {
            machine->deadline = deadline;
            replay_input(machine, input);
        } else {
            /* The run was not at rest where the user went on to act. */
            bool open_ended = machine->open_ended;
            machine->open_ended &= !input;
            uint64_t next = MIN(deadline, now - now % history->interval + history->interval);
            machine_run(machine, input ? MIN(next, input->clock.moment) : next);
            machine->open_ended = open_ended;
        }
        note_progress(history);
        if (machine->deadline == 0) return false;
    }
    return true;
}

static void drop_future(History *history, Clock from)
{
    uint64_t moment = from.moment;
    while (history->inputs.count && array_last(&history->inputs)->clock.moment >= moment)
        act_free(&history->inputs.items[--history->inputs.count].act);
    while ((*array_last(&history->checkpoints))->clock.moment > moment)
        snapshot_free(history->checkpoints.items[--history->checkpoints.count]);
    ledger_cut(&history->ledger, moment);
    while (history->rests.count && array_last(&history->rests)->clock.moment > moment)
        history->rests.count--;
    for (size_t i = history->bookmarks.count; i--;) {
        if (history->bookmarks.items[i].clock.moment <= moment) continue;
        free(history->bookmarks.items[i].name);
        array_remove(&history->bookmarks, i);
    }
    if (moment < history->end.moment) array_push(&history->branches, moment);
    history->end = from;
    machine_forget_future(history->machine);
}

void history_branch(History *history)
{
    drop_future(history, history->machine->clock);
}

bool history_holds(const History *history, uint64_t moment, size_t branches)
{
    for (size_t i = branches; i < history->branches.count; i++)
        if (history->branches.items[i] < moment) return false;
    return moment >= history->start.moment && moment <= history->end.moment;
}

bool history_act(History *history, const Act *act, bool *branched, Error *error)
{
    Machine *machine = history->machine;
    Clock before = machine->clock, end = history->end;
    const Input *recorded = history_next_input(history, before.moment);
    bool repeated = recorded && recorded->clock.moment == before.moment && act_equal(&recorded->act, act);
    if (!repeated) history->end = before; /* so that any engine calls that it makes are new ones */
    bool ok = act_perform(act, machine, error);
    history->end = end;
    if (!ok) return false;

    *branched = !repeated && before.moment < end.moment;
    if (!repeated) {
        drop_future(history, before);
        array_push(&history->inputs, (Input){before, act_copy(act)});
    }
    machine->clock.moment++;
    note_progress(history);
    return true;
}

bool history_replay(History *history, uint64_t moment, const Observer *observer, uint64_t step_alarm)
{
    Machine *machine = history->machine;
    RunMode usual = machine_swap_mode(machine, (RunMode){observer ? *observer : (Observer){0}, step_alarm});
    bool arrived = false;
    for (uint64_t from = UINT64_MAX; !arrived && from != machine->clock.moment;) {
        from = machine->clock.moment;
        machine->halted = false;
        arrived = history_run(history, moment);
        if (machine->halted) break;
    }
    machine_swap_mode(machine, usual);
    return arrived;
}

void history_seek(History *history, uint64_t moment)
{
    const Snapshot *checkpoint = history_checkpoint(history, moment);
    uint64_t now = history->machine->clock.moment;
    if (now > moment || now < checkpoint->clock.moment) snapshot_restore(checkpoint, history->machine);
    history_replay(history, moment, NULL, UINT64_MAX);
}
