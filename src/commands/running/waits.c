#include "commands/running/waits.h"

#include "drive/stuck.h"
#include "shell/present.h"

static json_t *json_instruction_at(const Machine *machine, int context, Location at)
{
    json_t *row = json_object();
    json_put_site(row, machine, &(Site){BY_SCRIPT, context, at, 0});
    return row;
}

static void put_awaiting(json_t *row, const Debugger *debugger, const Awaiting *flag)
{
    if (flag->was_written) json_put(row, "write", json_write(debugger, &flag->write));
    if (!flag->was_searched) return;
    json_t *releasers = json_array();
    array_each (releaser, &flag->releasers) {
        json_t *each = json_instruction_at(debugger->machine, NO_CONTEXT, releaser->usage.at);
        if (releaser->usage.writer) json_put(each, "writer", json_text(releaser->usage.writer));
        if (releaser->usage.dead) json_put(each, "dead", json_true());
        json_put(each, "obstacle", json_text(releaser->obstacle));
        json_array_append_new(releasers, each);
    }
    json_put(row, "releasers", releasers);
}

static json_t *json_waiter(const Debugger *debugger, const Waiter *waiter)
{
    json_t *row = json_instruction_at(debugger->machine, waiter->context.id, waiter->context.at);
    json_put(row, "waits_for", json_text(waiter->context.waits_for));
    put_awaiting(row, debugger, &waiter->flag);
    if (!waiter->in_loop) return row;

    json_t *exits = json_array();
    array_each (exit, &waiter->exits) {
        json_t *each = json_instruction_at(debugger->machine, NO_CONTEXT, exit->at);
        json_put(each, "until", json_text(exit->condition.words));
        put_awaiting(each, debugger, &exit->flag);
        json_array_append_new(exits, each);
    }
    json_put(row, "exits", exits);
    json_put(row, "endless", json_boolean(waiter->is_endless));
    return row;
}

bool explain_waits(Session *session, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    Standstill standstill = standstill_explain(debugger, &session->progress);
    json_t *rows = json_array(), *ids = json_array();
    Text names = {0};
    array_each (waiter, &standstill.waiters) {
        json_array_append_new(rows, json_waiter(debugger, waiter));
        if (!waiter->is_deadlocked) continue;
        json_array_append_new(ids, json_integer(waiter->context.id));
        text_printf(&names, "%s0x%02x %s", names.count ? " and " : "", waiter->context.id,
                    context_name(debugger->machine, &waiter->context));
    }
    reply_set(reply, "waits", rows);
    reply_set(reply, "deadlock", ids);

    if (names.count) reply_say(reply, "%s wait for each other.", text_string(&names));
    if (!standstill.waiters.count && debugger->stop.reason == STOP_STUCK)
        reply_say(reply, "No script is waiting, but %s", debugger->stop.message);
    else if (!standstill.waiters.count)
        reply_say(reply, "No script is waiting%s. `why PLACE` says how a value came to be.",
                  standstill.player_locked ? ", though the player is locked" : "");
    array_free(&names);
    standstill_free(&standstill);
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

void show_waits(const json_t *data, Text *text)
{
    json_each (wait, json_object_get(data, "waits")) {
        show_site(wait, text);
        text_printf(text, "\n  It waits for %s.\n", json_get_text(wait, "waits_for"));
        show_flag(wait, text);
        show_loop(wait, text);
    }
}
