#include "shell/editing.h"

#include "notes/notes.h"
#include "shell/running.h"

enum { SCENES_NAMED = 3 };

bool session_can_edit(const Session *session, Reply *reply)
{
    const Tab *selected = session_tab(session);
    const Game *game = selected->debugger->machine->game;
    if (!game->editing) return reply_fail(reply, "%s scripts cannot be edited", game->name);
    if (!flow_may_walk(selected->debugger->machine->program, &reply->error)) return false;
    if (!selected->debugger->target->has_history)
        return reply_fail(reply, "a live game cannot be edited; `fork` makes a copy that can");
    for (size_t i = 0; i < session->tabs.count; i++)
        if (session->tabs.items[i]->edits == selected->edits &&
            !session->tabs.items[i]->debugger->target->has_history)
            return reply_fail(reply, "machine %zu runs the same scripts live; `detach` first", i + 1);
    return true;
}

static void add_waiting(const Recording *waiting, Text *text)
{
    size_t inputs = recording_input_count(waiting),
           marks = waiting->marks.count - !!recording_mark(waiting, NULL);
    if (inputs) text_printf(text, " %zu input%s", inputs, plural((int64_t)inputs));
    if (marks) text_printf(text, "%s %zu bookmark%s", inputs ? " and" : "", marks, plural((int64_t)marks));
    if (inputs || marks) text_printf(text, " wait%s for `replay`.", inputs + marks == 1 ? "s" : "");
}

void session_replay(Session *session, Tab *tab, Reply *reply)
{
    tab->debugger->on_call = NULL;
    ReplayResult result = recording_play(&(Driver){tab->debugger, &session->progress}, &tab->waiting);
    tab->debugger->on_call = session->on_call;
    tab->debugger->on_call_data = session->on_call_data;

    bool is_selected = tab == session_tab(session);
    SCOPED Text text = {0};
    if (result.played < result.due)
        text_printf(&text, " Replayed %zu of %zu commands", result.played, result.due);
    if (result.played < result.due && result.why.code == ERROR_INTERRUPTED)
        text_add(&text, ", and was interrupted.");
    else if (result.played < result.due)
        text_printf(&text, ". `%s` no longer fits: %s.", text_string(&result.unfit), result.why.message);
    else if (result.played && is_selected)
        text_printf(&text, " Replayed %zu command%s.", result.played, plural((int64_t)result.played));
    add_waiting(&tab->waiting, &text);
    array_free(&result.unfit);

    size_t number = 1;
    while (session->tabs.items[number - 1] != tab)
        number++;
    if (!is_selected) {
        reply_say(reply, "Machine %zu runs the new code too.%s", number, text_string(&text));
        return;
    }
    if (text.count) reply_say(reply, "%s", text_string(&text) + 1);
    reply_set(reply, "replayed", json_integer((json_int_t)result.played));
    reply_set(reply, "recorded", json_integer((json_int_t)result.due));
    reply_set(reply, "waiting", json_integer((json_int_t)recording_input_count(&tab->waiting)));
    reply_set_stop(reply);
}

static void report_change(Program *program, const Transfer *transfer, Reply *reply)
{
    int64_t growth = 0;
    size_t count = transfer->scenes.count;
    SCOPED Text text = {0};
    array_each (changed, &transfer->scenes) {
        growth +=
            (int64_t)program_scene(program, changed->scene)->bytes.count - (int64_t)changed->bytes.count;
        if (count > SCENES_NAMED) continue;
        if (text.count) text_add(&text, changed == array_last(&transfer->scenes) ? " and " : ", ");
        program_add_scene_name(program, &text, changed->scene);
    }
    if (count > SCENES_NAMED) text_printf(&text, "%zu scenes", count);
    if (growth)
        text_printf(&text, ", which %s %lld byte%s %s", count == 1 ? "is" : "are", llabs(growth),
                    plural(llabs(growth)), growth > 0 ? "longer" : "shorter");
    reply_set(reply, "changed", json_true());
    reply_set(reply, "growth", json_integer(growth));
    reply_say(reply, "Changed %s.", text_string(&text));
}

static void report_remarks(const Edit *edit, Reply *reply)
{
    array_each (revision, edit->revisions)
        if (revision->remarks.count) reply_say(reply, "%s", text_string(&revision->remarks));
}

typedef struct {
    Tab *tab;
    Recording recording;
} Rerun;

/* With no edit, it takes the last one back. */
static bool change(Session *session, const Edit *edit, Reply *reply)
{
    Tab *selected = session_tab(session);
    Edits *edits = selected->edits;
    const Progress *progress = &session->progress;
    SCOPED ARRAY(Rerun) reruns = {0};
    array_push(&reruns, (Rerun){selected});
    array_each (tab, &session->tabs)
        if ((*tab)->edits == edits && *tab != selected) array_push(&reruns, (Rerun){*tab});

    bool ok = true;
    array_each (rerun, &reruns)
        ok = ok && recording_take(&(Driver){rerun->tab->debugger, progress}, &rerun->tab->waiting,
                                  &rerun->recording, &reply->error);
    SCOPED_BY(transfer_free) Transfer transfer = {0};
    const char *undone = edits_last(edits);
    ok = ok && (edit ? edits_apply(edits, edit, progress, &transfer, &reply->error)
                     : edits_undo(edits, progress, &transfer, &reply->error));
    if (!ok) {
        array_each (rerun, &reruns)
            recording_free(&rerun->recording);
        return false;
    }

    notes_follow(selected->notes, selected->debugger, transfer.scenes.items, transfer.scenes.count);
    if (!edit) reply_say(reply, "Took back %s.", undone);
    report_change(edits_program(edits), &transfer, reply);
    if (edit) report_remarks(edit, reply);
    array_each (rerun, &reruns) {
        Tab *tab = rerun->tab;
        tab->serial = ++session->last_serial; /* what was known of the old machine no longer holds */
        transfer.machine = tab->id;
        recording_transfer(&rerun->recording, &transfer);
        recording_free(&tab->waiting);
        tab->waiting = rerun->recording;
        session_replay(session, tab, reply);
    }
    return true;
}

bool session_edit(Session *session, const Edit *edit, Reply *reply)
{
    Program *program = session_machine(session)->program;
    if (!session_can_edit(session, reply)) return false;
    if (edit_changes_code(program, edit)) return change(session, edit, reply);
    edits_add_names(program, edit);
    if (edit->is_saved)
        array_each (revision, edit->revisions)
            edits_mark_saved(session_tab(session)->edits, revision->scene);
    reply_set(reply, "changed", json_false());
    reply_say(reply, "The code is the same as before.");
    return true;
}

bool session_undo(Session *session, Reply *reply)
{
    if (!edits_last(session_tab(session)->edits)) return reply_fail(reply, "there is no edit to take back");
    return session_can_edit(session, reply) && change(session, NULL, reply);
}
