/* Commands that go back in a machine's history, and move about in it. */
#include "notes/notes.h"
#include "shell/consent.h"
#include "shell/moments.h"
#include "shell/present.h"
#include "shell/running.h"
#include "source/lexer.h"

static bool reverse(Session *session, const Args *args, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    Goal goal = {args->command->goal};
    if (!require_history(debugger, &reply->error) ||
        !arg_count(args, "N", 1, INT64_MAX, &goal.count, &reply->error) ||
        !travel_back(debugger, goal, &session->progress, &reply->error))
        return false;
    reply_set_stop(reply);
    return true;
}

static bool seek(Session *session, const Args *args, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    When when;
    if (recording_mark(&session_tab(session)->waiting, arg_text(args, "WHEN")))
        return reply_fail(reply, "no replay has reached `%s` since the script was edited",
                          arg_text(args, "WHEN"));
    if (!when_parse(debugger, arg_text(args, "WHEN"), &when, &reply->error)) return false;
    bool reached = travel_to(debugger, when);
    const Clock *clock = &debugger->machine->clock;
    uint64_t now = when.unit == WHEN_FRAME ? clock->frame : clock->step;
    if (reached || when.value < now) {
        reply_set_stop(reply);
        return true;
    }
    /* The rest of the way is new ground. */
    Goal rest = when.unit == WHEN_FRAME
                    ? (Goal){GOAL_FRAME, when.value - now}
                    : (Goal){GOAL_STEP, when.value - now + machine_under_way(debugger->machine)};
    if (!reply_start(reply, rest)) return false;
    debugger->muted = true;
    return true;
}

static bool bookmark(Session *session, const Args *args, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    History *history = &debugger->history;
    const char *name = arg_text(args, "NAME");
    if (!require_history(debugger, &reply->error)) return false;
    if (!is_name(name) || when_is_keyword(name))
        return reply_fail(reply, "a bookmark's name is a word other than start, end, now, frame and machine");
    Bookmark *old = history_bookmark(history, name);
    bool was_waiting = recording_drop_mark(&session_tab(session)->waiting, name);
    if (old) {
        free(old->name);
        array_remove(&history->bookmarks, (size_t)(old - history->bookmarks.items));
    }
    if (arg(args, "--delete"))
        return old || was_waiting || reply_fail(reply, "there is no bookmark `%s`", name);
    array_push(&history->bookmarks, (Bookmark){copy_string(name), debugger->machine->clock});
    reply_say(reply, "`seek %s` comes back to step %llu.", name,
              (unsigned long long)debugger->machine->clock.step);
    return true;
}

static json_t *json_clock(const char *key, json_t *label, Clock clock)
{
    return json_pack("{s:o,s:I,s:I}", key, label, "step", (json_int_t)clock.step, "frame",
                     (json_int_t)clock.frame);
}

/* One that waits for a replay has no time. */
static json_t *json_waiting(const char *key, json_t *label)
{
    return json_pack("{s:o,s:n,s:n}", key, label, "step", "frame");
}

static bool info_bookmarks(Session *session, const Args *args, Reply *reply)
{
    const Debugger *debugger = session_debugger(session);
    if (!require_history(debugger, &reply->error)) return false;
    json_t *rows = json_pack("[o]", json_clock("name", json_text("start"), debugger->history.start));
    array_each (mark, &debugger->history.bookmarks)
        json_array_append_new(rows, json_clock("name", json_text(mark->name), mark->clock));
    json_array_append_new(rows, json_clock("name", json_text("end"), debugger->history.end));
    array_each (mark, &session_tab(session)->waiting.marks)
        if (mark->name) json_array_append_new(rows, json_waiting("name", json_text(mark->name)));
    reply_set(reply, "bookmarks", rows);
    return true;
}

static bool info_inputs(Session *session, const Args *args, Reply *reply)
{
    json_t *rows = json_put_array(reply->data, "inputs");
    array_each (input, &session_debugger(session)->history.inputs) {
        json_t *command = json_act(session_machine(session)->program, &input->act);
        json_array_append_new(rows, json_clock("command", command, input->clock));
        if (!reply_may_grow(reply, rows)) return false;
    }
    const Recording *waiting = &session_tab(session)->waiting;
    array_each (act, &waiting->acts)
        if (act->kind != ACT_RUN)
            json_array_append_new(rows,
                                  json_waiting("command", json_act(session_machine(session)->program, act)));
    if (recording_input_count(waiting)) reply_say(reply, "Those with no step wait for `replay`.");
    if (json_array_size(rows) == 0) reply_say(reply, "You have not acted on this machine.");
    return true;
}

static bool arrive(Session *session, const Args *args, Reply *reply)
{
    Goal goal = {GOAL_UNTIL, .expected = STOP_STEP};
    return notes_find_place(session_debugger(session), arg_text(args, "SUBJECT"), &goal.until,
                            &reply->error) &&
           arg_count(args, "N", 1, INT64_MAX, &goal.count, &reply->error) && reply_start(reply, goal);
}

/* Where the command's word for a record or a context ends, as that number may change; or NULL. */
static const char *after_subject(const Program *program, const Act *act, const char *line)
{
    const Record *record = program->type->shares_space ? NULL : program_record(program, act->place);
    if (!record) return NULL;
    if (!act->verb) return act->item.owner && act->item.id == record->context ? strchr(line, ']') : NULL;
    const char *word = strchr(line, ' ') + 1;
    return word + strcspn(word, " ");
}

static void add_command(Program *program, const Act *act, Text *script)
{
    SCOPED Text command = {0};
    act_add_command(program, act, &command);
    const char *line = text_string(&command), *rest = after_subject(program, act, line);
    SCOPED_BY(finder_free) Finder finder = {program};
    Fingerprint fingerprint =
        rest ? fingerprint_of_record(&finder, act->place.scene, act->place.record) : (Fingerprint){0};
    if (!rest) rest = line + command.count;
    text_add_chars(script, line, (size_t)(rest - line));
    fingerprint_add(&fingerprint, script);
    text_add(script, rest);
}

static void add_lines(Program *program, const ActList *acts, const char *margin, Text *script)
{
    array_each (act, acts) {
        text_add(script, margin);
        if (act->kind == ACT_RUN && act->goal.kind == GOAL_UNTIL && act->goal.until.record != NOWHERE) {
            text_add(script, "arrive ");
            notes_add_place(program, act->goal.until, script);
            if (act->goal.count > 1) text_printf(script, " %llu", (unsigned long long)act->goal.count);
        } else {
            add_command(program, act, script);
        }
        if (act->reason) text_printf(script, "  # %s %d", stop_reason_word(act->reason), (int)act->value);
        text_add_char(script, '\n');
    }
}

static bool record_save(Session *session, const Args *args, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    const char *path = arg_text(args, "FILE"), *title = debugger->machine->program->title;
    if (!require_history(debugger, &reply->error)) return false;

    SCOPED Text script = {0};
    text_printf(&script, "# The inputs of a run of %.*s. Open the same files, and add -x with this one.\n",
                (int)strcspn(path_name(title), "\r\n"), path_name(title));
    if (session->selected && same(title, session->tabs.items[0]->debugger->machine->program->title))
        text_printf(&script, "machine %zu\n", session->selected + 1); /* of several that open together */
    SCOPED_BY(acts_free) ActList acts = {0};
    if (!record_acts(&(Driver){debugger, &session->progress}, debugger->history.start,
                     debugger->machine->clock, &acts, &reply->error))
        return false;
    add_lines(debugger->machine->program, &acts, "", &script);
    const Recording *waiting = &session_tab(session)->waiting;
    if (recording_input_count(waiting)) {
        text_add(&script, "# No replay has reached these since the script was edited:\n");
        add_lines(debugger->machine->program, &waiting->acts, "# ", &script);
    }
    bool ok = write_if_allowed(session, &(Output){path, text_bytes(&script)}, args, reply);
    if (ok) reply_say(reply, "Wrote %zu command%s to %s.", acts.count, plural((int64_t)acts.count), path);
    return ok;
}

const Command history_commands[] = {
    {"reverse-step", "rs", "[N]", reverse, show_stop, MOVES | REPEATS, "Go back N instructions.",
     "Points stop a run backwards at the same places as forwards. Going forward again replays what you did; "
     "a new act in the past starts a new future.",
     .goal = GOAL_STEP},
    {"reverse-next", "rn", "[N]", reverse, show_stop, MOVES | REPEATS,
     "Go back to the selected context's last instruction, over calls.", .goal = GOAL_NEXT},
    {"reverse-finish", "rf", "", reverse, show_stop, MOVES,
     "Go back to the start of its turn, or to the call of its subroutine.", .goal = GOAL_FINISH},
    {"reverse-continue", "rc", "", reverse, show_stop, MOVES | REPEATS,
     "Go back until a point stops the run, or to the start.", .goal = GOAL_CONTINUE},
    {"seek", NULL, "WHEN...", seek, show_stop, MOVES,
     "Go to a step, to `frame N`, to a bookmark, or to start or end.",
     "It passes over points. Beyond the end of history, the machine runs on to get there."},
    {"bookmark", NULL, "NAME [--delete]", bookmark, NULL, 0,
     "Name the present moment, for `seek` and `diff`."},
    {"info bookmarks", NULL, "", info_bookmarks, NULL, 0, "List the bookmarks, and the two ends of history.",
     .table = {"bookmarks", "name step frame"}},
    {"info inputs", NULL, "", info_inputs, NULL, 0, "List what you have done to the machine.",
     .table = {"inputs", "step frame command"}},
    {"record save", NULL, "FILE [--force]", record_save, NULL, 0,
     "Write the inputs that lead here as a file of commands.",
     "It holds no game data. Each input is anchored to the stop that it answered or to its instruction, so "
     "it still replays after an edit."},
    {"arrive", NULL, "SUBJECT [N]", arrive, show_stop, MOVES,
     "Run to the Nth arrival at an instruction, or fail.",
     "Recordings use it. SUBJECT may have a fingerprint, as in a notes file, which finds the instruction in "
     "an edited script."},
    {0},
};
