#include "shell/running.h"

#include "drive/sandbox.h"
#include "game/datapath.h"
#include "shell/args.h"
#include "shell/narration.h"
#include "shell/present.h"
#include "shell/reloading.h"

enum { OPENING_CALLS = 64 };

/* In the middle of an expression, a location does not say how far it has got. */
static void put_term(json_t *stop, const Machine *machine)
{
    const Datapath *datapath = machine->game->datapath;
    SCOPED DatapathTerms terms = {0};
    Place place;
    datapath->terms(machine, &terms);
    variable_place(machine, variable_named(machine->type->variables, datapath->accumulator), 0, 0, &place);
    for (size_t i = 1; i < terms.count; i++) {
        const DatapathTerm *term = &terms.items[i];
        if (!term->due) continue;
        json_put(stop, "term",
                 json_sprintf("%s%s%s", term->mnemonic, *term->argument ? " " : "", term->argument));
        json_put(stop, "accumulator", json_integer(memory_peek(machine, place)));
    }
}

json_t *json_machine_code(const Machine *machine, uint32_t address, uint32_t before, uint32_t count)
{
    const Engine *engine = machine->game->engine;
    json_t *lines = json_array();
    for (uint32_t at = address - before * engine->instruction_size; count--; at += engine->instruction_size) {
        Text text = {0};
        if (engine->disassemble(machine, at, &text))
            json_array_append_new(
                lines, json_pack("{s:I,s:o}", "address", (json_int_t)at, "text", json_take_text(&text)));
        else if (at == address)
            break;
    }
    return lines;
}

void show_machine_code(const json_t *object, int64_t marked, Text *text)
{
    json_each (line, json_object_get(object, "code")) {
        long long address = json_get_number(line, "address");
        text_printf(text, "%s 0x%08llx  %s\n", address == marked ? "=>" : "  ", address,
                    json_get_text(line, "text"));
    }
    const json_t *returns = json_object_get(object, "returns");
    json_each (to, returns)
        text_printf(text, "%s0x%08llx", to_index ? ", " : "   returns to ",
                    (long long)json_integer_value(to));
    if (json_array_size(returns)) text_add_char(text, '\n');
}

static void put_machine_code(json_t *stop, const Machine *machine, uint32_t address)
{
    enum { LINES_BEFORE = 3, LINES_SHOWN = 6 };
    SCOPED CodeAddresses addresses = machine->game->engine->return_addresses(machine, address);
    json_t *returns = json_array();
    array_each (to, &addresses)
        json_array_append_new(returns, json_integer(*to));
    json_put(stop, "code", json_machine_code(machine, address, LINES_BEFORE, LINES_SHOWN));
    json_put(stop, "returns", returns);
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
    if (machine->game->datapath) put_term(stop, machine);
    if (site.agent == BY_NATIVE && machine_engine(machine).is_game &&
        (main || debugger->stop.reason != STOP_INTERRUPT))
        put_machine_code(stop, machine, site.native_address);
    if (main) json_put(stop, "id", json_integer(main->id));
    if (main && main->has_change) {
        Text place = {0};
        span_add_expression(&main->item, &place);
        json_put(stop, "place", json_take_text(&place));
        json_put(stop, "old", json_integer(main->old));
        json_put(stop, "new", json_integer(main->new));
    }
    if (main && main->target != NO_CONTEXT) json_put(stop, "target", json_integer(main->target));

    json_auto_t *ids = json_array();
    array_each (hit, &debugger->hits) {
        const Hit *first = debugger->hits.items;
        while (first->id != hit->id)
            first++;
        if (first == hit) json_array_append_new(ids, json_integer(hit->id));
    }
    if (json_array_size(ids) > 1) json_put(stop, "ids", json_incref(ids));

    Text message = {0};
    debugger_add_stop(debugger, &message);
    json_put(stop, "message", json_take_text(&message));
    json_put_text_box(stop, machine);
    return stop;
}

void reply_set_stop(Reply *reply)
{
    const Tab *tab = session_tab(reply->session);
    reply->stopped = true;
    reply_set(reply, "stop", json_stop(tab->debugger));
    json_auto_t *displays = json_array();
    array_each (display, &tab->displays) {
        Error error;
        json_t *value = json_value(tab->debugger, *display, &error);
        json_array_append_new(
            displays, value ? value : json_pack("{s:n,s:o}", "value", "text", json_text(error.message)));
    }
    if (tab->displays.count) reply_set(reply, "displays", json_incref(displays));
}

void show_stubbed(const json_t *data, Text *text)
{
    show_joined("Stubbed: ", json_object_get(data, "stubbed"), text);
}

void show_stop(const json_t *data, Text *text)
{
    const json_t *stop = json_object_get(data, "stop");
    if (!stop) return;
    const char *message = json_get_text(stop, "message");
    show_stubbed(data, text);
    if (*message) text_printf(text, "%s\n", message);
    text_printf(text, "[step %lld, frame %lld]", (long long)json_get_number(stop, "step"),
                (long long)json_get_number(stop, "frame"));
    if (*json_get_text(stop, "record") || json_object_get(stop, "id") || json_object_get(stop, "code")) {
        text_add_char(text, ' ');
        show_site(stop, text);
    }
    text_add_char(text, '\n');
    show_machine_code(stop, json_get_number(stop, "native_address"), text);
    long long accumulator = json_get_number(stop, "accumulator");
    if (json_object_get(stop, "term"))
        text_printf(text, "  accumulator %06llx (%lld); next: %s\n", accumulator, accumulator,
                    json_get_text(stop, "term"));
    json_each (display, json_object_get(data, "displays"))
        text_printf(text, "%zu: %s\n", display_index + 1, json_get_text(display, "text"));
}

static void log_trace(const Debugger *debugger, const Hit *hit, Reply *reply)
{
    Text line = {0};
    json_auto_t *site = json_site(debugger->machine, &hit->site);
    debugger_add_hit(debugger, hit, &line);
    text_printf(&line, " [step %llu, frame %llu] ", (unsigned long long)debugger->machine->clock.step,
                (unsigned long long)debugger->machine->clock.frame);
    show_site(site, &line);
    reply_add_output(reply, &line);
}

static bool run_command_list(const StringList *commands, Reply *reply)
{
    SCOPED_BY(strings_free) StringList lines = {0}; /* a command may delete the point */
    array_each (line, commands)
        array_push(&lines, copy_string(*line));
    array_each (line, &lines) {
        SCOPED_BY(reply_free) Reply inner = session_execute(reply->session, *line);
        Text text = {0};
        reply_show(&inner, &text);
        if (!inner.ok) text_printf(&text, "%s: %s", *line, inner.error.message);
        reply_add_output(reply, &text);
        if (!inner.ok) return reply_fail(reply, "%s", inner.error.message);
    }
    return true;
}

static bool serve_hit(void *data, const Hit *hit)
{
    Reply *reply = data;
    const Debugger *debugger = session_debugger(reply->session);
    const Point *point = points_find(&debugger->points, hit->id);
    reply_narrate(reply, hit->call);
    if (point->trace) log_trace(debugger, hit, reply);
    bool ok = run_command_list(&point->commands, reply);
    reply->ok &= ok;
    return ok;
}

Driver reply_driver(Reply *reply)
{
    return (Driver){session_debugger(reply->session), &reply->session->progress, serve_hit, reply};
}

bool reply_act(Reply *reply, const Act *act)
{
    Driver driver = reply_driver(reply);
    bool ok = drive(&driver, act, &reply->error);
    if (driver.branched) {
        reply_set(reply, "new_future", json_true());
        reply_say(reply, "This is the past: a new future starts here, and the old one is forgotten.");
    }
    return ok;
}

bool reply_start(Reply *reply, Goal goal)
{
    if (!debugger_start(session_debugger(reply->session), goal, &reply->error)) return false;
    reply->want = WANT_RESUME;
    return true;
}

/* An act that has set a script going selects it. */
static void select_subject(Debugger *debugger, const Args *args)
{
    const Arg *first = args->items;
    if (!args->count || !first->given) return;
    const Record *record =
        first->is.type == ARG_LOCATION ? program_record(debugger->machine->program, first->location) : NULL;
    Context context;
    if ((record || first->is.kind == KIND_CONTEXT) &&
        machine_context(debugger->machine, record ? record->context : (int)first->number, &context) &&
        context_is_engaged(&context))
        debugger->context = context.id;
}

static bool read_word(const Debugger *debugger, const char *text, Act *act, Error *error)
{
    VerbWord word = {text};
    VerbArgs args = act->args;
    word.is_number = evaluate_number(debugger, KIND_NUMBER, text, &word.number, error);
    if (!act->verb->read(debugger->machine, word, &args, error)) return false;
    act->args = args;
    return true;
}

/* A name may have a space in it, so a word that means nothing takes the first word of the rest of the line.
 */
static bool read_word_and_rest(const Debugger *debugger, const char *word, const char *rest, Act *act,
                               Error *error)
{
    if (read_word(debugger, word, act, error)) return read_word(debugger, rest, act, error);
    size_t length = word_length(rest);
    SCOPED char *name = copy_formatted("%s %.*s", word, (int)length, rest);
    rest = skip_spaces(rest + length);
    return read_word(debugger, name, act, IGNORED) && (!*rest || read_word(debugger, rest, act, error));
}

bool verb_act(const Debugger *debugger, const Args *args, Act *act, Error *error)
{
    *act = act_plain_verb(args->command->game->verbs);
    while (!same(act->verb->name, args->command->name))
        act->verb++;
    act->args.force = arg(args, "--force");
    for (const Arg *each = args->items; each < args->items + args->count; each++) {
        if (!each->given || each->is.is_option) continue;
        if (each->is.type == ARG_LOCATION) act->args.at = each->location;
        if (act->verb->read && each->is.type != ARG_KEYWORD) {
            const Arg *next = each + 1;
            if (next < args->items + args->count && next->given && next->is.type == ARG_REST)
                return read_word_and_rest(debugger, each->text, next->text, act, error);
            if (!read_word(debugger, each->text, act, error)) return false;
        } else if (act->args.count < VERB_ARGS_LIMIT) {
            act->args.values[act->args.count++] = each->number;
        }
    }
    return true;
}

bool run_verb(Session *session, const Args *args, Reply *reply)
{
    Act act;
    if (!verb_act(session_debugger(session), args, &act, &reply->error)) return false;
    bool runs = verb_walks(act.verb) && !arg(args, "--later");
    if (runs && !session_debugger(session)->target->has_history)
        return reply_fail(reply,
                          "a live game's player cannot be walked; `fork` makes a copy whose player can");
    if ((runs && !walk_is_possible(session_machine(session), &act, &session->progress, &reply->error)) ||
        !reply_act(reply, &act))
        return false;
    select_subject(session_debugger(session), args);
    SCOPED Text report = {0};
    if (act.verb->report) act.verb->report(session_machine(session), &report);
    if (report.count) reply_say(reply, "%s", text_string(&report));
    if (act.verb->role == VERB_CONTEST) debugger_stop_here(session_debugger(session), STOP_STEP, "");
    return !runs || reply_start(reply, (Goal){GOAL_CONTINUE});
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
        reply_add_output(reply, &line);
    }
}

void reply_end_run(Reply *reply)
{
    const Debugger *debugger = session_debugger(reply->session);
    SCOPED_BY(strings_free) StringList stubbed = {0};
    reply_narrate(reply, 0);
    add_assumptions(debugger, reply);
    EngineStatus engine = machine_engine(debugger->machine);
    if (engine.left_at > debugger->began.moment) {
        Text line = {0};
        text_printf(&line, "The host stub has taken over from the game's own code: %s.", engine.why);
        reply_add_output(reply, &line);
    }
    if (debugger_reason(debugger) == STOP_CHOICE) reply_ask_question(reply);
    machine_add_stubbed(debugger->machine, debugger->began.moment, &stubbed);
    if (stubbed.count) reply_set(reply, "stubbed", json_strings(&stubbed));
    reply->want = WANT_NOTHING;
    reply_set_stop(reply);
}

void session_resume(Session *session, Reply *reply, uint64_t budget)
{
    session_debugger(session)->is_shown = session->interactive;
    Driver driver = reply_driver(reply);
    DriveState state = drive_resume(&driver, budget, &reply->error);
    if (state == DRIVE_FAILED) reply->ok = false;
    if (!session_check_reads(session, reply))
        session_interrupt(session, reply);
    else if (state == DRIVE_GOES_ON)
        reply_narrate(reply, 0);
    else
        reply_end_run(reply);
}

void session_interrupt(Session *session, Reply *reply)
{
    debugger_interrupt(session_debugger(session));
    reply_end_run(reply);
}

void session_complete_run(Session *session, Reply *reply)
{
    while (reply->want == WANT_RESUME) {
        if (progress_report(&session->progress, "running", 0, 0, IGNORED))
            session_resume(session, reply, RUN_BUDGET);
        else
            session_interrupt(session, reply);
    }
}
