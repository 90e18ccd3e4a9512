/* Commands that say how something came to be. */
#include "commands/running/waits.h"
#include "debug/recall.h"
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
    Error ignored;
    return !change->item.owner || !span_place(machine, &change->item, 0, &place, &ignored) ||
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
    json_t *value = json_value(debugger, subject->expr, &reply->error);
    Text origin = {0};
    text_printf(&origin, "%s: %s", value && span->count == 1 ? json_get_text(value, "text") : subject->text,
                span->owner ? "nothing has changed it since it was made"
                            : "it came with the opened file, and nothing has changed it");
    reply_set(reply, "origin", json_take_text(&origin));
    json_decref(value);
    return true;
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
    if (writes.count == 0) reply_say(reply, "Nothing has written %s.", arg_text(args, "PLACE"));
    if (writes.count > limit)
        reply_say(reply, "These are the last %llu of %llu writes; --last changes how many.",
                  (unsigned long long)limit, (unsigned long long)writes.count);
    reply_set(reply, "total", json_integer((json_int_t)writes.count));
    reply_set(reply, "writes", json_writes(debugger, &writes));
    return true;
}

const Command why_commands[] = {
    {"why", NULL, "[PLACE]", why, show_why, 0, "Find the last write that changed a flag, a field or memory.",
     "Later writes of the same value follow. With no PLACE, it explains a stuck run: who waits for what, who "
     "could release them, and why they will not."},
    {"history", NULL, "PLACE [--last COUNT]", history, NULL, 0, "List every write to it so far.",
     .table = {"writes", "step frame change by context:2 location instruction"}},
    {0},
};
