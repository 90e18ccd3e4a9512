/* Commands that say how something came to be. */
#include "drive/stuck.h"
#include "shell/moments.h"
#include "shell/present.h"
#include "shell/session.h"

enum { LATER_LISTED = 5, WRITES_LISTED = 10000, WRITES_LIMIT = 1000000 };

static json_t *json_writes(const Debugger *debugger, Writes *writes)
{
    json_t *rows = json_array();
    array_each (write, &writes->newest)
        json_array_append_new(rows, json_write(debugger, write));
    array_free(&writes->newest);
    return rows;
}

static void show_write(const json_t *write, const char *separator, Text *text)
{
    text_printf(text, "%s[step %lld, frame %lld] ", separator, (long long)json_get_number(write, "step"),
                (long long)json_get_number(write, "frame"));
    show_site(write, text);
    text_add_char(text, '\n');
}

/* A struct can be made anew under the same id. Then a change that was made to the old one is no answer. */
static bool still_holds(const Machine *machine, const Write *change)
{
    Place place;
    return !change->item.owner || !span_place(machine, &change->item, 0, &place, IGNORED) ||
           memory_peek(machine, place) == change->new;
}

static bool why_value(Session *session, const Arg *subject, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    const Span *span = &subject->span;
    Place place;
    Writes writes;
    if (!require_history(debugger, &reply->error) ||
        (!span->owner && !span_place(debugger->machine, span, 0, &place, &reply->error)) ||
        !recall_writes(debugger, span, true, LATER_LISTED, &session->progress, &writes, &reply->error))
        return false;

    bool changed = writes.changed && still_holds(debugger->machine, &writes.change);
    reply_set(reply, "write", changed ? json_write(debugger, &writes.change) : json_null());
    reply_set(reply, "later_count", json_integer((json_int_t)writes.count));
    reply_set(reply, "later", json_writes(debugger, &writes));
    if (changed) return true;

    if (!writes.changed && !span_place(debugger->machine, span, 0, &place, &reply->error)) {
        json_object_clear(reply->data);
        return false;
    }
    json_auto_t *value = json_value(debugger, subject->expr, &reply->error);
    Text origin = {0};
    text_printf(&origin, "%s: %s", value && span->count == 1 ? json_get_text(value, "text") : subject->text,
                span->owner ? "nothing has changed it since it was made"
                            : "it came with the opened file, and nothing has changed it");
    reply_set(reply, "origin", json_take_text(&origin));
    return true;
}

static void put_awaiting(json_t *row, const Debugger *debugger, const Awaiting *flag)
{
    if (flag->was_written) json_put(row, "write", json_write(debugger, &flag->write));
    if (!flag->was_searched) return;
    json_t *releasers = json_put_array(row, "releasers");
    array_each (releaser, &flag->releasers) {
        json_t *each = json_site(debugger->machine, &(Site){BY_SCRIPT, NO_CONTEXT, releaser->usage.at});
        if (releaser->usage.writer) json_put(each, "writer", json_text(releaser->usage.writer));
        if (releaser->usage.dead) json_put(each, "dead", json_true());
        json_put(each, "obstacle", json_text(releaser->obstacle));
        json_array_append_new(releasers, each);
    }
}

static json_t *json_waiter(const Debugger *debugger, const Waiter *waiter)
{
    json_t *row = json_site(debugger->machine, &(Site){BY_SCRIPT, waiter->context.id, waiter->context.at});
    json_put(row, "waits_for", json_text(waiter->context.waits_for));
    put_awaiting(row, debugger, &waiter->flag);
    if (!waiter->in_loop) return row;

    json_t *exits = json_put_array(row, "exits");
    array_each (exit, &waiter->exits) {
        json_t *each = json_site(debugger->machine, &(Site){BY_SCRIPT, NO_CONTEXT, exit->at});
        json_put(each, "until", json_text(exit->condition.words));
        put_awaiting(each, debugger, &exit->flag);
        json_array_append_new(exits, each);
    }
    json_put(row, "endless", json_boolean(waiter->is_endless));
    return row;
}

/* `why` with no place: who waits for what, and why nothing releases them.
 * Sets `waits`, and `deadlock` to those that wait for one another. */
static bool explain_waits(Session *session, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    SCOPED_BY(standstill_free) Standstill standstill = standstill_explain(debugger, &session->progress);
    json_t *rows = json_put_array(reply->data, "waits"), *ids = json_put_array(reply->data, "deadlock");
    SCOPED Text names = {0};
    array_each (waiter, &standstill.waiters) {
        json_array_append_new(rows, json_waiter(debugger, waiter));
        if (!waiter->is_deadlocked) continue;
        json_array_append_new(ids, json_integer(waiter->context.id));
        text_printf(&names, "%s0x%02x %s", names.count ? " and " : "", waiter->context.id,
                    context_name(debugger->machine, &waiter->context));
    }

    if (names.count) reply_say(reply, "%s wait for each other.", text_string(&names));
    if (!standstill.waiters.count && debugger->stop.reason == STOP_STUCK)
        reply_say(reply, "No script is waiting, but %s", debugger->stop.message);
    else if (!standstill.waiters.count)
        reply_say(reply, "No script is waiting%s. `why PLACE` says how a value came to be.",
                  standstill.player_locked ? ", though the player is locked" : "");
    return true;
}

static void show_releasers(const json_t *releasers, Text *text)
{
    if (releasers && json_array_size(releasers) == 0)
        text_add(text, "  No script of this scene could release it.\n");
    json_each (row, releasers) {
        bool dead = json_object_get(row, "dead");
        if (json_object_get(row, "writer"))
            text_printf(text, "  The engine could release it, in %s", json_get_text(row, "writer"));
        else
            text_printf(text, "  `%s` at %s %s", json_get_text(row, "instruction"),
                        json_get_text(row, "location"), dead ? "never runs" : "would release it");
        text_printf(text, "%s %s.\n", dead ? ":" : ", but", json_get_text(row, "obstacle"));
    }
}

static void show_flag(const json_t *row, Text *text)
{
    const json_t *write = json_object_get(row, "write");
    if (write) {
        text_printf(text, "  That became %lld at step %lld, by ", (long long)json_get_number(write, "new"),
                    (long long)json_get_number(write, "step"));
        show_site(write, text);
        text_add_char(text, '\n');
    }
    show_releasers(json_object_get(row, "releasers"), text);
}

static void show_loop(const json_t *wait, Text *text)
{
    if (json_is_true(json_object_get(wait, "endless")))
        text_add(text, "  It is in a loop that has no way out.\n");
    json_each (exit, json_object_get(wait, "exits")) {
        text_printf(text, "  %s until %s, by `%s` at %s.\n", exit_index ? "Or" : "It goes round a loop",
                    json_get_text(exit, "until"), json_get_text(exit, "instruction"),
                    json_get_text(exit, "location"));
        show_flag(exit, text);
    }
}

static void show_waits(const json_t *data, Text *text)
{
    json_each (wait, json_object_get(data, "waits")) {
        show_site(wait, text);
        text_printf(text, "\n  It waits for %s.\n", json_get_text(wait, "waits_for"));
        show_flag(wait, text);
        show_loop(wait, text);
    }
}

static bool why(Session *session, const Args *args, Reply *reply)
{
    return arg(args, "PLACE") ? why_value(session, arg(args, "PLACE"), reply) : explain_waits(session, reply);
}

static void show_why(const json_t *data, Text *text)
{
    show_waits(data, text);
    const json_t *write = json_object_get(data, "write"), *later = json_object_get(data, "later");
    if (json_is_object(write)) {
        text_add(text, json_get_text(write, "change"));
        show_write(write, "\n", text);
    } else if (write) {
        text_printf(text, "%s\n", json_get_text(data, "origin"));
    }
    int64_t count = json_get_number(data, "later_count");
    if (count)
        text_printf(text, "%lld later write%s of the same value%s:\n", (long long)count, plural(count),
                    count > LATER_LISTED ? ", ending with" : "");
    json_each (each, later)
        show_write(each, "  ", text);
}

typedef struct {
    const Debugger *debugger;
    Writes writes;
} WriteRows;

static json_t *make_write_row(const void *source, size_t index)
{
    const WriteRows *rows = source;
    return json_write(rows->debugger, &rows->writes.newest.items[index]);
}

static void free_write_rows(void *source)
{
    array_free(&((WriteRows *)source)->writes.newest);
    free(source);
}

static bool history(Session *session, const Args *args, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    uint64_t limit = 0;
    Writes writes;
    if (!require_history(debugger, &reply->error) ||
        !arg_count(args, "--last", WRITES_LISTED, WRITES_LIMIT, &limit, &reply->error) ||
        !recall_writes(debugger, &arg(args, "PLACE")->span, false, limit, &session->progress, &writes,
                       &reply->error))
        return false;
    if (writes.count == 0)
        reply_say(reply, "Nothing has written %s since the file was opened.", arg_text(args, "PLACE"));
    if (writes.count > limit)
        reply_say(reply, "These are the last %llu of %llu writes; --last changes how many.",
                  (unsigned long long)limit, (unsigned long long)writes.count);
    reply_set(reply, "total", json_integer((json_int_t)writes.count));
    WriteRows *source = allocate(1, sizeof *source);
    *source = (WriteRows){debugger, writes};
    reply->rows = (Rows){"writes",       "step frame change by context:2 location instruction",
                         NULL,           writes.newest.count,
                         make_write_row, source,
                         free_write_rows};
    return true;
}

const Command why_commands[] = {
    {"why", NULL, "[PLACE]", why, show_why, 0, "Find the last write that changed a flag, a field or memory.",
     "Later writes of the same value follow. With no PLACE, it explains a stuck run: who waits for what, who "
     "could release them, and why they will not."},
    {"history", NULL, "PLACE [--last COUNT]", history, NULL, 0, "List every write to it so far."},
    {0},
};
