/* Commands that go back in a machine's history, and move about in it. */
#include "base/lines.h"
#include "command/args.h"
#include "command/handlers.h"
#include "command/moments.h"
#include "command/record.h"
#include "debug/location.h"
#include "debug/travel.h"
#include "source/lexer.h"

static bool reverse(Session *session, const Args *args, GoalKind kind, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    Goal goal = {kind};
    if (!require_history(debugger, &reply->error) ||
        !take_count(args, "N", 1, INT64_MAX, &goal.count, reply) ||
        !travel_back(debugger, goal, &session->progress, &reply->error))
        return false;
    array_each (hit, &debugger->hits) {
        const Point *point = points_find(&debugger->points, hit->id);
        if (point && point->temporary) points_remove(&debugger->points, hit->id);
    }
    reply_set_stop(session, reply);
    return true;
}

static bool reverse_step(Session *session, const Args *args, Reply *reply)
{
    return reverse(session, args, GOAL_STEP, reply);
}

static bool reverse_next(Session *session, const Args *args, Reply *reply)
{
    return reverse(session, args, GOAL_NEXT, reply);
}

static bool reverse_finish(Session *session, const Args *args, Reply *reply)
{
    return reverse(session, args, GOAL_FINISH, reply);
}

static bool reverse_continue(Session *session, const Args *args, Reply *reply)
{
    return reverse(session, args, GOAL_CONTINUE, reply);
}

static bool seek(Session *session, const Args *args, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    When when;
    if (!when_parse(debugger, arg_text(args, "WHEN"), &when, &reply->error)) return false;
    bool reached = travel_to(debugger, when);
    const Clock *clock = &debugger->machine->clock;
    uint64_t now = when.unit == WHEN_FRAME ? clock->frame : clock->step;
    if (reached || when.value < now) {
        reply_set_stop(session, reply);
        return true;
    }
    /* The rest of the way is new ground. */
    if (!debugger_start(debugger, (Goal){when.unit == WHEN_FRAME ? GOAL_FRAME : GOAL_STEP, when.value - now},
                        &reply->error))
        return false;
    debugger->muted = true;
    reply->want = WANT_RESUME;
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
    if (old) {
        free(old->name);
        array_remove(&history->bookmarks, (size_t)(old - history->bookmarks.items));
    }
    if (arg(args, "--delete")) return old || reply_fail(reply, "there is no bookmark `%s`", name);
    array_push(&history->bookmarks, (Bookmark){copy_string(name), debugger->machine->clock});
    reply_say(reply, "`seek %s` comes back to step %llu.", name,
              (unsigned long long)debugger->machine->clock.step);
    return true;
}

static json_t *json_clock(const char *key, const char *label, Clock clock)
{
    return json_pack("{s:o,s:I,s:I}", key, json_text(label), "step", (json_int_t)clock.step, "frame",
                     (json_int_t)clock.frame);
}

static bool info_bookmarks(Session *session, const Args *args, Reply *reply)
{
    const Debugger *debugger = session_debugger(session);
    if (!require_history(debugger, &reply->error)) return false;
    json_t *rows = json_pack("[o]", json_clock("name", "start", debugger->history.start));
    array_each (mark, &debugger->history.bookmarks)
        json_array_append_new(rows, json_clock("name", mark->name, mark->clock));
    json_array_append_new(rows, json_clock("name", "end", debugger->history.end));
    reply_set(reply, "bookmarks", rows);
    return true;
}

static void show_bookmarks(const json_t *data, Text *text)
{
    show_table(json_object_get(data, "bookmarks"), "name step frame", text);
}

static bool info_inputs(Session *session, const Args *args, Reply *reply)
{
    json_t *rows = json_array();
    array_each (input, &session_debugger(session)->history.inputs)
        json_array_append_new(rows, json_clock("command", input->act.command, input->clock));
    reply_set(reply, "inputs", rows);
    if (json_array_size(rows) == 0) reply_say(reply, "You have not acted on this machine.");
    return true;
}

static void show_inputs(const json_t *data, Text *text)
{
    show_table(json_object_get(data, "inputs"), "step frame command", text);
}

static bool record_save(Session *session, const Args *args, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    const char *path = arg_text(args, "FILE"), *title = debugger->machine->program->title;
    if (!require_history(debugger, &reply->error)) return false;

    Text script = {0};
    text_printf(&script, "# The inputs of a run of %.*s. Open the same files, and add -x with this one.\n",
                (int)strcspn(path_name(title), "\r\n"), path_name(title));
    if (session->selected && same(title, session->tabs.items[0]->debugger->machine->program->title))
        text_printf(&script, "machine %zu\n", session->selected + 1); /* of several that open together */
    StringList lines = record_lines(debugger);
    array_each (line, &lines)
        text_printf(&script, "%s\n", *line);
    bool ok = write_if_allowed(session, &(Output){path, text_bytes(&script)}, args, reply);
    if (ok) reply_say(reply, "Wrote %zu command%s to %s.", lines.count, plural((int64_t)lines.count), path);
    strings_free(&lines);
    array_free(&script);
    return ok;
}

/* Lines of a page and labels of a choice are not steps, and so are not counted. */
static void add_coverage(Machine *machine, int scene, int record, json_t *rows, json_t *missed)
{
    Code code = machine_code(machine, scene, record);
    InstructionList reached = flow_reach(&code, NULL, 0);
    int run = 0, total = 0;
    array_each (instruction, &reached) {
        Location at = {scene, record, instruction->pc};
        if (instruction->passive) continue;
        total++;
        run += machine_has_run(machine, at);
        if (!missed || machine_has_run(machine, at)) continue;
        json_t *row = json_object();
        json_put_site(row, machine, &(Site){BY_SCRIPT, NO_CONTEXT, at, 0});
        json_array_append_new(missed, row);
    }
    array_free(&reached);
    Location start = {scene, record, 0};
    if (total)
        json_array_append_new(rows, json_pack("{s:o,s:s,s:o,s:i,s:i}", "scene",
                                              json_text(program_scene(code.program, scene)->name), "record",
                                              program_record(code.program, start)->label, "name",
                                              json_text(program_record_name(code.program, start)), "run", run,
                                              "instructions", total));
}

static bool info_coverage(Session *session, const Args *args, Reply *reply)
{
    Machine *machine = session_machine(session);
    const Arg *only = arg(args, "RECORD");
    json_t *rows = json_array(), *missed = only ? json_array() : NULL;
    if (only) add_coverage(machine, only->location.scene, only->location.record, rows, missed);
    array_each (scene, &machine->program->scenes) {
        int index = (*scene)->index;
        bool visited = index == machine->vm->scene(machine) ||
                       ((size_t)index + 1 < machine->marks.count && machine->marks.items[index + 1].flags);
        for (int record = 0; !only && visited && record < (int)(*scene)->records.count; record++)
            add_coverage(machine, index, record, rows, NULL);
    }
    int64_t run = 0, total = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        run += json_get_number(json_array_get(rows, i), "run");
        total += json_get_number(json_array_get(rows, i), "instructions");
    }
    reply_set(reply, "coverage", rows);
    if (missed) reply_set(reply, "not_run", missed);
    reply_say(reply, "%lld of %lld instructions have run.", (long long)run, (long long)total);
    return true;
}

static void show_coverage(const json_t *data, Text *text)
{
    const json_t *missed = json_object_get(data, "not_run");
    if (json_array_size(missed)) text_add(text, "Not run:\n");
    show_table(missed ? missed : json_object_get(data, "coverage"),
               missed ? "location instruction" : "scene record name run instructions", text);
}

const Command history_commands[] = {
    {"reverse-step", "rs", "[N]", reverse_step, show_stop, MOVES | REPEATS, "Go back N instructions.",
     "Points stop a run backwards at the same places as forwards. Going forward again replays what you did; "
     "a new act "
     "in the past starts a new future."},
    {"reverse-next", "rn", "[N]", reverse_next, show_stop, MOVES | REPEATS,
     "Go back to the selected context's last instruction, over calls."},
    {"reverse-finish", "rf", "", reverse_finish, show_stop, MOVES,
     "Go back to the start of its turn, or to the call of its subroutine."},
    {"reverse-continue", "rc", "", reverse_continue, show_stop, MOVES | REPEATS,
     "Go back until a point stops the run, or to the start."},
    {"seek", NULL, "WHEN...", seek, show_stop, MOVES,
     "Go to a step, to `frame N`, to a bookmark, or to start or end.",
     "It passes over points. Beyond the end of history, the machine runs on to get there."},
    {"bookmark", NULL, "NAME [--delete]", bookmark, NULL, 0,
     "Name the present moment, for `seek` and `diff`."},
    {"info bookmarks", NULL, "", info_bookmarks, show_bookmarks, 0,
     "List the bookmarks, and the two ends of history."},
    {"info inputs", NULL, "", info_inputs, show_inputs, 0, "List what you have done to the machine."},
    {"info coverage", NULL, "[RECORD]", info_coverage, show_coverage, 0,
     "Count the instructions that have run, or list those of a record that have not."},
    {"record save", NULL, "FILE [--force]", record_save, NULL, 0,
     "Write the inputs that lead here as a file of commands.",
     "It holds no game data. Each input is anchored to the stop that it answered, so it still replays after "
     "an edit."},
    {0},
};
