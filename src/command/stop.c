/* How a run ends: traces and command lists, and the report of the stop. */
#include "command/handlers.h"
#include "debug/location.h"
#include "machine/datapath.h"
#include "machine/memory.h"

enum { OUTPUT_LIMIT = 100000, OPENING_CALLS = 64, HITS_SHOWN = 16 };

/* Appends what a hit was, as in "watch 1: flag[0x142] 0 -> 1". */
static void add_hit_text(const Debugger *debugger, const Hit *hit, Text *text)
{
    const Machine *machine = debugger->machine;
    const Point *point = points_find(&debugger->points, hit->id);
    const Call *call = hit->call ? call_log_find(machine->log, hit->call) : NULL;
    text_printf(text, "%s %d",
                point && point->trace ? "trace"
                : point               ? point_kind_word(point)
                                      : stop_reason_word(hit->reason),
                hit->id);
    if (hit->reason != STOP_BREAKPOINT) text_add(text, ": ");
    if (hit->has_change) {
        span_add_name(machine, &hit->item, text);
        text_add(text, point && point->event == EVENT_READ ? " is " : " ");
        if (!point || point->event != EVENT_READ) {
            span_add_value(machine, &hit->item, hit->old, text);
            text_add(text, " -> ");
        }
        span_add_value(machine, &hit->item, hit->new, text);
    } else if (call) {
        call_add_text(call, &machine->program->symbols, text);
    } else if (hit->target != NO_CONTEXT) {
        text_add(text, point && point->event == EVENT_SPAWN ? "starts " : "acts on ");
        symbols_add_both(&machine->program->symbols, text, KIND_CONTEXT, hit->target, hit->site.at.scene);
    } else if (point && hit->reason == STOP_CATCH) {
        point_add_subject(machine, point, text);
    }
    if (hit->condition_failed)
        text_printf(text, " (its condition failed: %s)", debugger->points.error.message);
}

/* In the middle of an expression, a location does not say how far it has got. */
static void put_term(json_t *stop, const Machine *machine)
{
    const Datapath *datapath = machine->vm->datapath;
    DatapathTerms terms = {0};
    Place place;
    datapath->terms(machine, &terms);
    variable_place(machine, variable_named(machine->vm->variables, datapath->accumulator), 0, 0, &place);
    for (size_t i = 1; i < terms.count; i++) {
        const DatapathTerm *term = &terms.items[i];
        if (!term->due) continue;
        json_put(stop, "term",
                 json_sprintf("%s%s%s", term->mnemonic, *term->argument ? " " : "", term->argument));
        json_put(stop, "accumulator", json_integer(memory_peek(machine, place)));
    }
    array_free(&terms);
}

static json_t *json_stop(const Debugger *debugger)
{
    const Machine *machine = debugger->machine;
    const Hit *main = debugger_main_hit(debugger);
    Site site = debugger_site(debugger);
    json_t *stop = json_object();
    json_put(stop, "reason", json_text(stop_reason_word(debugger_reason(debugger))));
    json_put(stop, "step", json_integer((json_int_t)machine->clock.step));
    json_put(stop, "frame", json_integer((json_int_t)machine->clock.frame));
    json_put_site(stop, machine, &site);
    if (machine->vm->datapath) put_term(stop, machine);
    if (main) json_put(stop, "id", json_integer(main->id));
    if (main && main->has_change) {
        Text place = {0};
        span_add_expression(&main->item, &place);
        json_put(stop, "place", json_take_text(&place));
        json_put(stop, "old", json_integer(main->old));
        json_put(stop, "new", json_integer(main->new));
    }
    if (main && main->target != NO_CONTEXT) json_put(stop, "target", json_integer(main->target));

    Text message = {0};
    json_t *ids = json_array();
    for (size_t i = 0; i < debugger->hits.count; i++) {
        json_add_once(ids, json_integer(debugger->hits.items[i].id));
        if (i == HITS_SHOWN) text_printf(&message, "\nand %zu more", debugger->hits.count - i);
        if (i >= HITS_SHOWN) continue;
        text_add(&message, i ? "\n" : "");
        add_hit_text(debugger, &debugger->hits.items[i], &message);
    }
    if (json_array_size(ids) > 1) json_put(stop, "ids", json_incref(ids));
    json_decref(ids);
    StopReason reason = debugger->stop.reason;
    if (reason != STOP_NONE && ((reason != STOP_STEP && reason != STOP_START) || debugger->stop.message[0]))
        text_printf(&message, "%s%s%s%s", message.count ? "\n" : "", stop_reason_word(reason),
                    debugger->stop.message[0] ? ": " : "", debugger->stop.message);
    json_put(stop, "message", json_take_text(&message));
    return stop;
}

void reply_set_stop(Session *session, Reply *reply)
{
    const Tab *tab = session_tab(session);
    reply_set(reply, "stop", json_stop(tab->debugger));
    json_t *displays = json_array();
    array_each (display, &tab->displays) {
        Error error;
        json_t *value = json_value(tab->debugger, *display, &error);
        json_array_append_new(
            displays, value ? value : json_pack("{s:n,s:o}", "value", "text", json_text(error.message)));
    }
    if (tab->displays.count)
        reply_set(reply, "displays", displays);
    else
        json_decref(displays);
}

void reply_add_stubbed(Reply *reply, const Machine *machine, uint64_t since)
{
    StringList names = {0};
    if (machine->vm->stubbed) machine->vm->stubbed(machine, since, &names);
    if (names.count && !json_object_get(reply->data, "stubbed")) reply_set(reply, "stubbed", json_array());
    array_each (name, &names)
        json_add_once(json_object_get(reply->data, "stubbed"), json_text(*name));
    strings_free(&names);
}

void show_stubbed(const json_t *data, Text *text)
{
    show_joined("Stubbed: ", json_object_get(data, "stubbed"), text);
}

void show_stop(const json_t *data, Text *text)
{
    const json_t *stop = json_object_get(data, "stop"), *display = NULL;
    if (!stop) return;
    const char *message = json_get_text(stop, "message");
    show_stubbed(data, text);
    if (*message) text_printf(text, "%s\n", message);
    text_printf(text, "[step %lld, frame %lld]", (long long)json_get_number(stop, "step"),
                (long long)json_get_number(stop, "frame"));
    if (*json_get_text(stop, "record") || json_object_get(stop, "id")) {
        text_add_char(text, ' ');
        show_site(stop, text);
    }
    text_add_char(text, '\n');
    long long accumulator = json_get_number(stop, "accumulator");
    if (json_object_get(stop, "term"))
        text_printf(text, "  accumulator %06llx (%lld); next: %s\n", accumulator, accumulator,
                    json_get_text(stop, "term"));
    size_t index = 0;
    json_array_foreach (json_object_get(data, "displays"), index, display)
        text_printf(text, "%zu: %s\n", index + 1, json_get_text(display, "text"));
}

static void add_output(Reply *reply, Text *line)
{
    if (!json_object_get(reply->data, "output")) reply_set(reply, "output", json_array());
    json_t *output = json_object_get(reply->data, "output");
    while (line->count && line->items[line->count - 1] == '\n')
        text_truncate(line, line->count - 1);
    if (json_array_size(output) == OUTPUT_LIMIT)
        reply_set(reply, "output_dropped", json_integer(json_get_number(reply->data, "output_dropped") + 1));
    if (json_array_size(output) < OUTPUT_LIMIT && line->count)
        json_array_append_new(output, json_take_text(line));
    array_free(line);
}

static void log_trace(const Debugger *debugger, const Hit *hit, Reply *reply)
{
    Text line = {0};
    json_t *site = json_object();
    json_put_site(site, debugger->machine, &hit->site);
    add_hit_text(debugger, hit, &line);
    text_printf(&line, " [step %llu, frame %llu] ", (unsigned long long)debugger->machine->clock.step,
                (unsigned long long)debugger->machine->clock.frame);
    show_site(site, &line);
    json_decref(site);
    add_output(reply, &line);
}

static void run_command_list(Session *session, const StringList *commands, Reply *reply)
{
    StringList lines = {0}; /* a command may delete the point */
    array_each (line, commands)
        array_push(&lines, copy_string(*line));
    bool ok = true;
    for (size_t i = 0; i < lines.count && ok && !line_continues(lines.items[i]); i++) {
        Reply inner = session_execute(session, lines.items[i]);
        Text text = {0};
        reply_show(&inner, &text);
        if (!(ok = inner.ok)) text_printf(&text, "%s: %s", lines.items[i], inner.error.message);
        if (!ok) reply->error = inner.error;
        reply->ok &= ok;
        add_output(reply, &text);
        reply_free(&inner);
    }
    strings_free(&lines);
}

/* Deals with each hit, and leaves in the list only those that stop the run. */
static void serve_hits(Session *session, Debugger *debugger, Reply *reply)
{
    HitList hits = debugger->hits; /* an act in a command list clears the debugger's own */
    debugger->hits = (HitList){0};
    for (size_t i = 0; i < hits.count;) {
        Hit hit = hits.items[i];
        const Point *point = points_find(&debugger->points, hit.id);
        bool passes = point && point_passes(point) && !hit.condition_failed,
             temporary = point && point->temporary;
        if (passes && point->trace) log_trace(debugger, &hit, reply);
        if (point && !hit.condition_failed) run_command_list(session, &point->commands, reply);
        if (temporary) points_remove(&debugger->points, hit.id);
        if (passes && reply->ok)
            array_remove(&hits, i);
        else
            i++;
    }
    array_free(&debugger->hits);
    debugger->hits = hits;
}

static void add_assumptions(const Debugger *debugger, Reply *reply)
{
    const Machine *machine = debugger->machine;
    uint64_t last = MIN(machine->clock.calls, debugger->began.calls + OPENING_CALLS);
    for (uint64_t ordinal = debugger->began.calls + 1; ordinal <= last; ordinal++) {
        const Call *call = call_log_find(machine->log, ordinal);
        if (!call || !same(call->name, CALL_RESUME)) continue;
        Text line = {0};
        call_add_text(call, &machine->program->symbols, &line);
        add_output(reply, &line);
    }
}

static void finish_reply(Session *session, Reply *reply)
{
    add_assumptions(session_debugger(session), reply);
    reply->want = WANT_NOTHING;
    reply_add_stubbed(reply, session_machine(session), session_debugger(session)->began.moment);
    reply_set_stop(session, reply);
}

void session_resume(Session *session, Reply *reply, uint64_t budget)
{
    Debugger *debugger = session_debugger(session);
    if (debugger_resume(debugger, budget)) return;
    serve_hits(session, debugger, reply);
    if (debugger->hits.count == 0 && debugger->stop.reason == STOP_NONE) {
        if (debugger_carry_on(debugger, &reply->error)) return;
        reply->ok = false;
    }
    StopReason expected = debugger->goal.expected, reason = debugger_reason(debugger);
    if (expected != STOP_NONE && reason != expected)
        reply->ok = reply_fail(reply, "the run stopped as %s, not as %s", stop_reason_word(reason),
                               stop_reason_word(expected));
    finish_reply(session, reply);
}

void session_interrupt(Session *session, Reply *reply)
{
    debugger_interrupt(session_debugger(session));
    finish_reply(session, reply);
}
