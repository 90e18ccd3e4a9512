/* `reach`: what must be true for an instruction to run, and with --go, making it so. */
#include "analysis/logic/outlook.h"
#include "commands/asking/impasse.h"
#include "drive/steer.h"
#include "drive/walks.h"
#include "expr/location.h"
#include "shell/present.h"

/* A flag or item that is not as it must be, and the list in the reply of what would supply it. */
typedef struct {
    Reference subject;
    json_t *writers;
    size_t outside_menus; /* the writers that come before those in developers' menus */
} Shortage;

typedef struct {
    Session *session;
    const Machine *machine;
    SceneIndex indexed;
    Flowchart chart;
    int target;
    Route route;
    ARRAY(Shortage) lacks;
    Reply *reply;
} Inquiry;

static json_t *json_step(const Inquiry *inquiry, const RouteStep *step)
{
    static const char *const kinds[] = {"start", "spawn", "gate", "test", "wait", "call", "arrive"};
    static const char *const states[] = {"fails", "holds", ""};
    const Program *program = inquiry->machine->program;
    const Condition *condition = &step->condition;
    json_t *row = json_spot(inquiry->machine, step->at);
    Text text = {0};
    if (step->kind == STEP_START) add_start_text(program, step->at.scene, &step->start, &text);
    if (step->kind == STEP_SPAWN || step->kind >= STEP_CALL)
        location_add_instruction(inquiry->machine, step->at, &text);
    if (step_has_condition(step)) text_add(&text, condition->words);
    bool is_choice = step_has_condition(step) && condition->type == CONDITION_CHOICE;
    if (is_choice && flowchart_in_menu(&inquiry->chart, step->edge.to)) {
        text_add(&text, ", in a developers' menu");
        json_put(row, "developer_menu", json_true());
    }
    json_put(row, "kind", json_text(is_choice ? "choice" : kinds[step->kind]));
    json_put(row, "what", json_take_text(&text));
    if (!step_has_condition(step)) return row;

    json_put(row, "holds",
             step->truth == TRUTH_UNKNOWN ? json_null() : json_boolean(step->truth == TRUTH_YES));
    json_put(row, "now",
             json_text(step->clashes   ? "cannot hold"
                       : step->changed ? "may change first"
                                       : states[step->truth]));
    json_put(row, "always", json_boolean(step->always));
    json_put(row, "needed", json_text(step->always ? "always" : "on this route"));
    if (condition->place.variable) {
        span_add_expression(&condition->place, &text);
        json_put(row, "place", json_take_text(&text));
    }
    if (is_choice) json_put(row, "option", json_integer(condition->low));
    if (reference_is_switch(&condition->subject)) {
        json_put(row, kind_word(condition->subject.kind), json_integer(condition->subject.id));
        json_put(row, "value", json_integer(condition->subject.value));
    }
    return row;
}

static bool is_missing(const RouteStep *step)
{
    return step_has_condition(step) && !step->given && step->truth == TRUTH_NO &&
           reference_is_switch(&step->condition.subject);
}

static void add_lack(Inquiry *inquiry, const Reference *subject, json_t *row)
{
    array_push(&inquiry->lacks, (Shortage){*subject, json_array()});
    json_put(row, "writers", array_last(&inquiry->lacks)->writers);
}

static bool supplies(const Reference *write, const Reference *wanted)
{
    return (reference_changes(write) || write->use == USE_SELL) && reference_touches(write, wanted) &&
           (write->value || write->use == USE_SELL) == wanted->value;
}

static void add_supplier(const Inquiry *inquiry, const Usage *usage, const Instruction *instruction,
                         Startable startable)
{
    bool is_elsewhere = usage->at.scene != NOWHERE && usage->at.scene != inquiry->indexed.scene;
    array_each (lack, &inquiry->lacks)
        if (supplies(&usage->reference, &lack->subject) &&
            !(is_elsewhere && lack->subject.owner != NO_CONTEXT))
            json_array_insert_new(lack->writers,
                                  usage->in_menu ? json_array_size(lack->writers) : lack->outside_menus++,
                                  json_usage(inquiry->machine, usage, instruction, startable));
}

static void add_suppliers_in_scene(void *data, const SceneIndex *indexed)
{
    array_each (usage, &indexed->usages)
        add_supplier(data, usage, index_instruction(indexed, usage), index_startable(indexed, usage));
}

static bool find_suppliers(Inquiry *inquiry)
{
    Program *program = inquiry->machine->program;
    if (inquiry->lacks.count == 0) return true;
    if (!index_visit(program, NOWHERE, add_suppliers_in_scene, inquiry, &inquiry->session->progress,
                     &inquiry->reply->error))
        return false;
    reply_warn_of_damage(inquiry->reply, program);
    SCOPED UsageList engine = engine_usages(program, NOWHERE);
    array_each (usage, &engine)
        add_supplier(inquiry, usage, NULL, STARTABLE_YES);
    return true;
}

static json_t *json_route(Inquiry *inquiry)
{
    json_t *rows = json_array();
    array_each (step, &inquiry->route) {
        if (step->given) continue;
        json_t *row = json_step(inquiry, step);
        if (is_missing(step)) add_lack(inquiry, &step->condition.subject, row);
        json_array_append_new(rows, row);
    }
    return rows;
}

/* What would open the way: a flag that an opening lacks, or the opposite of one that a painting needs. */
static void add_key(Inquiry *inquiry, const WallChange *barrier, const RouteStep *step, json_t *keys)
{
    Reference flag = step->condition.subject;
    if (kind_class(flag.kind) == CLASS_ITEM || !reference_is_switch(&flag) ||
        (barrier->opens && !is_missing(step)))
        return;
    flag.value ^= !barrier->opens;
    json_t *row = json_pack("{s:i,s:i}", kind_word(flag.kind), flag.id, "value", flag.value);
    json_put(row, "what",
             json_text(condition_of_flag(inquiry->machine->program, barrier->at.scene, &flag).words));
    add_lack(inquiry, &flag, row);
    json_array_append_new(keys, row);
}

/* A barrier's instruction, with what it takes to run it. */
static json_t *json_barrier(Inquiry *inquiry, const WallChange *barrier)
{
    json_t *row = json_spot(inquiry->machine, barrier->at), *keys = json_array();
    int vertex = flowchart_find(&inquiry->chart, barrier->at.record, barrier->at.pc);
    SCOPED Route route = route_find(&inquiry->chart, inquiry->machine, vertex, false);
    route_mark_needs(&inquiry->chart, vertex, &route);
    Text instruction = {0}, start = {0}, needs = {0};
    location_add_instruction(inquiry->machine, barrier->at, &instruction);
    array_each (step, &route) {
        if (step->kind == STEP_START) {
            text_truncate(&start, 0);
            add_start_text(inquiry->machine->program, barrier->at.scene, &step->start, &start);
        }
        if (!step_has_condition(step) || step->given || !(step->always || barrier->opens)) continue;
        text_printf(&needs, "%s%s", needs.count ? " and " : "", step->condition.words);
        add_key(inquiry, barrier, step, keys);
    }
    json_put(row, "effect", json_text(barrier->opens ? "opens" : "shuts"));
    json_put(row, "instruction", json_take_text(&instruction));
    json_put(row, "after", json_take_text(&start));
    json_put(row, "if", json_take_text(&needs));
    json_put(row, "keys", keys);
    return row;
}

static json_t *json_walk(Inquiry *inquiry, const Walk *walk)
{
    static const char *const results[] = {"open", "shut", "impossible"};
    json_t *row = json_spot(inquiry->machine, walk->entrance), *barriers = json_array();
    array_each (barrier, &walk->walls)
        json_array_append_new(barriers, json_barrier(inquiry, barrier));
    json_object_update_new(
        row, json_pack("{s:i,s:i,s:b,s:s,s:s,s:o}", "x", walk->x, "z", walk->z, "walkable",
                       walk->result == WALK_OPEN, "way", results[walk->result], "verdict",
                       walk->result == WALK_OPEN ? "the player can walk there" : walk->obstacle.words,
                       "walls", barriers));
    return row;
}

static bool add_walks(Inquiry *inquiry, const Logic *logic)
{
    const Start *start = &inquiry->route.items[0].start;
    if (start->kind != START_TILE) return true;
    SCOPED_BY(walks_free) WalkList walks = {0};
    if (!walks_find(logic, inquiry->machine, &inquiry->indexed, start->record, &walks,
                    &inquiry->session->progress, &inquiry->reply->error))
        return false;
    json_t *rows = json_put_array(inquiry->reply->data, "walks");
    array_each (walk, &walks)
        json_array_append_new(rows, json_walk(inquiry, walk));
    return true;
}

/* The route takes for granted that the player can come by what it needs, and walk to its start. */
static bool add_players_view(Inquiry *inquiry)
{
    const Machine *machine = inquiry->machine;
    SCOPED_BY(outlook_free) Outlook outlook = {0};
    if (!machine->game->play || machine->bare) return true;
    if (!outlook_take(&outlook, machine, &inquiry->session->progress, &inquiry->reply->error)) return false;
    int atom = logic_code_at(&outlook.logic, flowchart_location(&inquiry->chart, inquiry->target));
    if (outlook_rules_out(&outlook, atom)) {
        SCOPED_BY(impasse_free) Impasse impasse = outlook_explain(&outlook, atom);
        reply_set(inquiry->reply, "reachable", json_false());
        reply_set(inquiry->reply, "blocked", json_impasse(machine, &impasse));
    }
    return add_walks(inquiry, &outlook.logic);
}

static bool explain(Inquiry *inquiry)
{
    enum { ROUTE_LIMIT = 2000 }; /* each step takes a search of the whole scene */
    if (inquiry->route.count > ROUTE_LIMIT)
        return reply_fail(inquiry->reply, "a route may have %d steps, and the best has %zu", ROUTE_LIMIT,
                          inquiry->route.count);
    route_mark_needs(&inquiry->chart, inquiry->target, &inquiry->route);
    if (!inquiry->machine->program->type->shares_space) /* where a record is only a region of memory */
        reply_set(inquiry->reply, "starts",
                  json_starts(inquiry->machine, &inquiry->indexed,
                              inquiry->chart.vertices.items[inquiry->target].record));
    reply_set(inquiry->reply, "route", json_route(inquiry));
    return add_players_view(inquiry) && find_suppliers(inquiry);
}

/* Tries each approach on a copy, so that one that leads nowhere leaves no trace. */
static bool rehearse(const Inquiry *inquiry, Approach *approach, Error *error)
{
    bool arrived = false, cancelled = false;
    error_set(error, "its scene cannot be loaded");
    for (Approach next = 0; next < APPROACH_COUNT && !arrived && !cancelled; next++) {
        if (!approach_applies(next, inquiry->machine, inquiry->indexed.scene)) continue;
        SCOPED_BY(steering_free)
        Steering steering = {driver_rehearsal(inquiry->machine, &inquiry->session->progress)};
        arrived = steer_to(&steering, &inquiry->chart, inquiry->target, *approach = next);
        cancelled = debugger_reason(steering.driver.debugger) == STOP_INTERRUPT;
        *error = steering.failure;
        debugger_free(steering.driver.debugger);
    }
    return arrived || fail(error, "it does not arrive, so nothing was changed: %s", error->message);
}

static bool go(const Inquiry *inquiry)
{
    Reply *reply = inquiry->reply;
    Approach approach = APPROACH_PRESENT;
    if (!session_debugger(inquiry->session)->target->has_history)
        return reply_fail(reply, "--go cannot steer a live game; `fork` makes a copy that it can");
    if (!rehearse(inquiry, &approach, &reply->error)) return false;

    SCOPED_BY(steering_free) Steering steering = {reply_driver(reply), .minds_obstacles = true};
    bool arrived = steer_to(&steering, &inquiry->chart, inquiry->target, approach);
    if (arrived) debugger_stop_here(session_debugger(inquiry->session), STOP_STEP, "");
    reply_set(reply, "arrived", json_boolean(arrived));
    json_t *forced = json_put_array(reply->data, "forced");
    array_each (act, &steering.acts)
        if (!act_runs(act)) json_array_append_new(forced, json_act(inquiry->machine->program, act));
    reply_set(reply, "passed", json_strings(&steering.passed));
    reply_set(reply, "commands", json_acts(inquiry->machine->program, &steering.acts));
    reply_set_stop(reply);
    if (!arrived) reply_say(reply, "It has not arrived: %s.", steering.failure.message);
    return true;
}

static const char *why_no_route(const Inquiry *inquiry)
{
    Ending ending =
        inquiry->target == NOWHERE ? NOT_ENDED : inquiry->chart.vertices.items[inquiry->target].dead;
    return ending ? ending_words(ending) : "no flow leads there";
}

static void say_never_runs(const Machine *machine, Location at, const char *why, Reply *reply)
{
    SCOPED Text place = {0};
    location_add_text(machine, at, &place);
    reply_say(reply, "%s never runs: %s.", text_string(&place), why);
}

static bool reach(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    Location at = arg(args, "LOC")->location;
    if (!require_analysis(machine, reply) || !location_settle(machine, &at, &reply->error)) return false;

    Inquiry inquiry = {session, machine, scene_index_take(machine->program, at.scene), .reply = reply};
    inquiry.chart = flowchart_new(&inquiry.indexed);
    inquiry.target = flowchart_find(&inquiry.chart, at.record, at.pc);
    if (inquiry.target != NOWHERE) inquiry.route = route_find(&inquiry.chart, machine, inquiry.target, false);
    bool reachable = inquiry.route.count > 0;
    array_each (step, &inquiry.route)
        reachable &=
            !step->clashes && !(step->kind == STEP_START &&
                                inquiry.indexed.records.items[step->start.record].startable == STARTABLE_NO);
    json_object_update_new(reply->data, json_spot(machine, at));
    reply_set(reply, "reachable", json_boolean(reachable));

    bool ok = true;
    const char *why_not = why_no_route(&inquiry);
    if (arg(args, "--go")) reply_set(reply, "arrived", json_false());
    if (inquiry.route.count)
        ok = arg(args, "--go") ? go(&inquiry) : explain(&inquiry);
    else if (arg(args, "--go"))
        ok = reply_fail(reply, "it does not arrive: %s", why_not);
    else
        say_never_runs(machine, at, why_not, reply);
    array_free(&inquiry.route);
    array_free(&inquiry.lacks);
    flowchart_free(&inquiry.chart);
    scene_index_free(&inquiry.indexed);
    return ok;
}

static void show_starts(const json_t *data, Text *text)
{
    enum { SHOWN = 6 };
    const json_t *starts = json_object_get(data, "starts");
    text_printf(text, "%s is started by", json_get_text(data, "record"));
    for (size_t i = 0; i < MIN(json_array_size(starts), SHOWN); i++)
        text_printf(text, "%s %s", i ? ";" : "", json_get_text(json_array_get(starts, i), "text"));
    if (json_array_size(starts) > SHOWN)
        text_printf(text, "; and in %zu more ways", json_array_size(starts) - SHOWN);
    text_add(text, json_array_size(starts) ? ".\n" : " nothing.\n");
}

static void show_suppliers(const json_t *step, Text *text)
{
    const json_t *writers = json_object_get(step, "writers");
    if (!writers) return;
    bool any_runs = false;
    json_each (writer, writers)
        any_runs |= !json_object_get(writer, "dead") && !json_object_get(writer, "developer_menu");
    text_printf(text, "\n%s that %s%s\n", any_runs ? "These make sure" : "No script makes sure",
                json_get_text(step, "what"),
                any_runs                   ? ":"
                : json_array_size(writers) ? ". These would:"
                                           : ".");
    show_table(writers, "location can_start instruction", text);
}

static void show_barriers(const json_t *barriers, Text *text)
{
    show_table(barriers, "location effect instruction after if", text);
    json_each (barrier, barriers)
        json_each (key, json_object_get(barrier, "keys"))
            show_suppliers(key, text);
}

/* Entrances that the same barriers shut off share one list of them. */
static void show_walk(const json_t *walk, const json_t *next, Text *text)
{
    const char *entrance = json_get_text(walk, "location");
    const json_t *barriers = json_object_get(walk, "walls");
    text_printf(text, "From tile %d, %d, where %s%s, %s.\n", (int)json_get_number(walk, "x"),
                (int)json_get_number(walk, "z"), *entrance ? entrance : "the player stands",
                *entrance ? " leads" : "", json_get_text(walk, "verdict"));
    if (json_equal(barriers, json_object_get(next, "walls"))) return;
    show_barriers(barriers, text);
    if (next && json_array_size(barriers)) text_add_char(text, '\n');
}

static void show_reach(const json_t *data, Text *text)
{
    const json_t *route = json_object_get(data, "route"), *walks = json_object_get(data, "walks"),
                 *forced = json_object_get(data, "forced");
    if (json_object_get(data, "starts")) show_starts(data, text);
    show_table(route, "location kind what now needed", text);
    json_each (step, route)
        show_suppliers(step, text);
    if (json_array_size(walks)) text_add_char(text, '\n');
    json_each (walk, walks)
        show_walk(walk, json_array_get(walks, walk_index + 1), text);
    if (json_object_get(data, "blocked")) text_add(text, "\nNo player can get there.\n");
    show_impasse(json_object_get(data, "blocked"), text);

    if (!forced) return;
    text_add(text, json_array_size(forced) ? "Forced:\n" : "Nothing had to be forced.\n");
    json_each (act, forced)
        text_printf(text, "    %s\n", json_string_value(act));
    json_each (obstacle, json_object_get(data, "passed"))
        text_printf(text, "A player could not walk there: %s.\n", json_string_value(obstacle));
    show_stop(data, text);
}

const Command reach_commands[] = {
    {"reach", NULL, "LOC [--go]", reach, show_reach, IN_SHELL | MOVES,
     "Say what must be true for an instruction to run.",
     "It shows how the record starts, the flags, choices, values and items on the way, which of them fail "
     "now, who could change that, and for a tile whether the player can walk there. --go forces what fails, "
     "runs there, and lists what it forced."},
    {0},
};
