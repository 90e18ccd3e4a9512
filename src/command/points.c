/* Commands that set and manage breakpoints, watchpoints and catchpoints. */
#include "base/lines.h"
#include "command/args.h"
#include "command/handlers.h"
#include "command/keeping.h"
#include "debug/location.h"

static Points *points_of(const Session *session)
{
    return &session_debugger(session)->points;
}

static bool parse_condition(const Session *session, const char *text, EventKind event, Expr **condition,
                            Reply *reply)
{
    if (!(*condition = expr_parse(session_machine(session), text, &reply->error))) return false;
    if (event == EVENT_WRITE || event == EVENT_READ || !expr_uses_change(*condition)) return true;
    expr_free(*condition);
    return reply_fail(reply, "`old` and `new` belong in a watch's condition");
}

static bool keep_point(Session *session, int id, Reply *reply)
{
    keeping_update_point(session, id);
    return keeping_save(session, reply);
}

static bool scene_has_context(const Machine *machine, int id)
{
    Context context;
    int scene = machine->vm->scene(machine);
    if (scene == NOWHERE) return true;
    array_each (record, &program_scene(machine->program, scene)->records)
        if (record->context == id) return true;
    return machine_context(machine, id, &context);
}

static bool add_point(Session *session, const Args *args, Point point, Reply *reply)
{
    const char *condition = arg_text(args, "if");
    const Debugger *debugger = session_debugger(session);
    if (!points_have_room(&debugger->points, &point, &reply->error) ||
        (debugger->target->admits && !debugger->target->admits(debugger, &point, &reply->error)) ||
        (condition && !parse_condition(session, condition, point.event, &point.condition, reply))) {
        free(point.pattern);
        free(point.forms);
        return false;
    }
    const Point *added = points_add(points_of(session), point);
    Text subject = {0};
    point_add_subject(session_machine(session), added, &subject);
    if (added->event == EVENT_ARRIVE) {
        text_add(&subject, ": ");
        location_add_instruction(session_machine(session), added->at, &subject);
    }
    bool waits = added->span.owner && added->places.count == 0;
    reply_set(reply, "id", json_integer(added->id));
    reply_say(reply, "%s %d %s %s%s", point_kind_word(added), added->id,
              added->event == EVENT_ARRIVE ? "at" : "on", text_string(&subject),
              waits ? ", once that exists" : "");
    if (added->target != NO_CONTEXT && !scene_has_context(session_machine(session), added->target))
        reply_say(reply, "This scene has no such context; `info records` lists their ids.");
    array_free(&subject);
    return keep_point(session, added->id, reply);
}

static bool set_break(Session *session, const Args *args, Reply *reply)
{
    Point point = point_on(EVENT_ARRIVE);
    point.at = arg(args, "LOC") ? arg(args, "LOC")->location : debugger_here(session_debugger(session));
    point.temporary = same(args->command->name, "tbreak");
    if (point.at.record == NOWHERE)
        return reply_fail(reply, "there is no current instruction; name a location");
    return location_settle(session_machine(session), &point.at, &reply->error) &&
           add_point(session, args, point, reply);
}

static bool set_watch(Session *session, const Args *args, Reply *reply)
{
    Point point = point_on(same(args->command->name, "rwatch") ? EVENT_READ : EVENT_WRITE);
    point.span = arg(args, "PLACE")->span;
    Place place;
    bool may_come_later = point.span.owner && !point.span.owner->count && point.span.id >= 0;
    if (!may_come_later &&
        !(span_place(session_machine(session), &point.span, 0, &place, &reply->error) &&
          span_place(session_machine(session), &point.span, point.span.count - 1, &place, &reply->error)))
        return false;
    return add_point(session, args, point, reply);
}

static bool catch_event(Session *session, const Args *args, EventKind event, Reply *reply)
{
    Point point = point_on(event);
    int64_t target = arg_number(args, "ID", NO_CONTEXT);
    if (arg(args, "ID") && (target < 0 || target > UINT16_MAX))
        return reply_fail(reply, "no context can have that id");
    point.target = (int)target;
    if (arg(args, "GLOB")) point.pattern = copy_string(arg_text(args, "GLOB"));
    return add_point(session, args, point, reply);
}

static bool catch_cross(Session *session, const Args *args, Reply *reply)
{
    return catch_event(session, args, EVENT_CROSS, reply);
}

static bool catch_call(Session *session, const Args *args, Reply *reply)
{
    return catch_event(session, args, EVENT_CALL, reply);
}

static bool catch_text(Session *session, const Args *args, Reply *reply)
{
    return catch_event(session, args, EVENT_TEXT, reply);
}

static bool catch_spawn(Session *session, const Args *args, Reply *reply)
{
    return catch_event(session, args, EVENT_SPAWN, reply);
}

static bool catch_scene(Session *session, const Args *args, Reply *reply)
{
    return catch_event(session, args, EVENT_SCENE, reply);
}

static bool catch_op(Session *session, const Args *args, Reply *reply)
{
    Point point = point_on(EVENT_EXECUTE);
    if (!(point.forms = program_match_forms(session_machine(session)->program, arg_text(args, "MNEMONIC"),
                                            &reply->error)))
        return false;
    point.pattern = copy_string(arg_text(args, "MNEMONIC"));
    return add_point(session, args, point, reply);
}

static bool trace(Session *session, const Args *args, Reply *reply)
{
    const char *what = arg_text(args, "WHAT");
    bool is_command = starts_with(what, "watch ") || starts_with(what, "rwatch ") ||
                      starts_with(what, "catch ") || starts_with(what, "break ");
    Text line = {0};
    text_printf(&line, "%s%s", is_command ? "" : "break ", what);
    Reply inner = session_execute(session, text_string(&line));
    array_free(&line);
    bool ok = json_object_get(inner.data, "id"); /* it may be set, and yet not saved */
    reply->error = inner.error;
    if (ok) {
        array_last(&points_of(session)->all)->trace = true;
        reply_set(reply, "id", json_integer(json_get_number(inner.data, "id")));
        reply_say(reply, "tracing %s", json_get_text(inner.data, "message"));
    }
    reply_free(&inner);
    return ok && keep_point(session, points_of(session)->last_id, reply);
}

static Point *find_point(const Session *session, int64_t id, Reply *reply)
{
    Point *point = id == (int)id ? points_find(points_of(session), (int)id) : NULL;
    if (!point)
        error_set(&reply->error, "there is no point %lld; `info breakpoints` lists them", (long long)id);
    return point;
}

static bool condition(Session *session, const Args *args, Reply *reply)
{
    Point *point = find_point(session, arg_number(args, "POINT", 0), reply);
    Expr *parsed = NULL;
    if (!point || (arg(args, "EXPR") &&
                   !parse_condition(session, arg_text(args, "EXPR"), point->event, &parsed, reply)))
        return false;
    expr_free(point->condition);
    point->condition = parsed;
    return keep_point(session, point->id, reply);
}

static bool ignore(Session *session, const Args *args, Reply *reply)
{
    Point *point = find_point(session, arg_number(args, "POINT", 0), reply);
    int64_t count = arg_number(args, "COUNT", 0);
    if (!point) return false;
    if (count < 0) return reply_fail(reply, "COUNT cannot be negative");
    point->ignore = (uint64_t)count;
    reply_say(reply, "%s %d will pass its next %lld hit%s", point_kind_word(point), point->id,
              (long long)count, plural(count));
    return true;
}

static bool add_to_list(const Session *session, Point *point, const char *line, Reply *reply)
{
    const char *rest = NULL;
    const Command *command = session_find_command(session, line, &rest, &reply->error);
    if (!command) return false;
    if (!same(command->name, "continue") && command->traits & (MOVES | SWITCHES))
        return reply_fail(reply, "`%s` cannot be in a command list; end the list with `continue` to run on",
                          command->name);
    array_push(&point->commands, copy_string(line));
    return true;
}

bool collect_command(Session *session, const char *line, Reply *reply)
{
    if (!same(line, "end"))
        return same(line, "silent") ||
               add_to_list(session, points_find(points_of(session), session->collecting), line, reply);
    session->collecting = 0;
    return true;
}

static bool commands(Session *session, const Args *args, Reply *reply)
{
    Point *point = find_point(session, arg_number(args, "POINT", points_of(session)->last_id), reply);
    if (!point) return false;
    strings_free(&point->commands);
    const char *rest = arg_text(args, "COMMANDS");
    if (!rest) session->collecting = point->id;
    if (!rest && session->interactive) reply_say(reply, "Type one command a line, then `end`.");
    bool ok = true;
    for (; ok && rest && *(rest = skip_spaces(rest)); rest += *rest == ';') {
        char *line = copy_chars(rest, strcspn(rest, ";"));
        ok = same(line, "end") || add_to_list(session, point, line, reply);
        rest += strlen(line);
        free(line);
    }
    if (!ok) strings_free(&point->commands);
    return ok;
}

/* The points that a list such as "1 3 5-7" names; all of them for none. */
static bool take_ids(const Session *session, const Args *args, IntList *ids, Reply *reply)
{
    const char *at = arg_text(args, "POINTS");
    if (!at)
        array_each (point, &points_of(session)->all)
            array_push(ids, point->id);
    while (at && *(at += strspn(at, " \t,"))) {
        char *end = NULL;
        long first = strtol(at, &end, 10), last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        if (end == at) return reply_fail(reply, "expected the number of a point, not `%s`", at);
        if (first == last && !find_point(session, first, reply)) return false;
        array_each (point, &points_of(session)->all)
            if (point->id >= first && point->id <= last) array_push(ids, point->id);
        at = end;
    }
    return true;
}

static bool change_points(Session *session, const Args *args, Reply *reply)
{
    size_t count = points_of(session)->all.count;
    if (same(args->command->name, "delete") && !arg(args, "POINTS") && count > 1 && session->interactive) {
        reply_set(reply, "question", json_sprintf("Delete all %zu points?", count));
        Text all = {0};
        text_printf(&all, "delete 1-%d", points_of(session)->last_id);
        reply->subject = text_take(&all);
        reply->want = WANT_CONSENT;
        return reply_fail(reply, "name the points to delete");
    }
    IntList ids = {0};
    bool ok = take_ids(session, args, &ids, reply);
    for (size_t i = 0; ok && i < ids.count; i++) {
        if (same(args->command->name, "delete"))
            points_remove(points_of(session), ids.items[i]);
        else
            points_enable(points_of(session), points_find(points_of(session), ids.items[i]),
                          same(args->command->name, "enable"));
        keeping_update_point(session, ids.items[i]);
    }
    array_free(&ids);
    return ok && keeping_save(session, reply);
}

static bool info_breakpoints(Session *session, const Args *args, Reply *reply)
{
    json_t *rows = json_array();
    array_each (point, &points_of(session)->all) {
        json_t *row = json_object(), *lines = json_array();
        Text subject = {0};
        point_add_subject(session_machine(session), point, &subject);
        json_put(row, "id", json_integer(point->id));
        json_put(row, "kind",
                 json_text(point->trace       ? "trace"
                           : point->temporary ? "tbreak"
                                              : point_kind_word(point)));
        json_put(row, "what", json_take_text(&subject));
        json_put(row, "enabled", json_boolean(point->enabled));
        json_put(row, "hits", json_integer((json_int_t)point->hits));
        if (point->ignore) json_put(row, "ignore", json_integer((json_int_t)point->ignore));
        if (point->condition) json_put(row, "condition", json_text(expr_text(point->condition)));
        array_each (line, &point->commands)
            json_array_append_new(lines, json_text(*line));
        json_put(row, "commands", lines);
        json_array_append_new(rows, row);
    }
    reply_set(reply, "breakpoints", rows);
    if (json_array_size(rows) == 0) reply_say(reply, "No breakpoints, watchpoints or catchpoints.");
    return true;
}

static void show_breakpoints(const json_t *data, Text *text)
{
    show_table(json_object_get(data, "breakpoints"), "id kind what enabled hits ignore condition commands",
               text);
}

const Command point_commands[] = {
    {"break", "b", "[LOC] [if EXPR]", set_break, NULL, 0, "Stop before an instruction.",
     "It stops once for each arrival, and not on every tick of a wait. `help locations` lists the forms of "
     "LOC."},
    {"tbreak", "tb", "[LOC] [if EXPR]", set_break, NULL, 0, "The same, for one hit only."},
    {"watch", "w", "PLACE [if EXPR]", set_watch, NULL, 0, "Stop after any write, even of the same value.",
     "PLACE is a flag, a range such as flag[0x140..0x14f] or flag[*], a field or memory. The condition may "
     "use old "
     "and new, as in `watch gold if new < old`. Writes by the host stub count too."},
    {"rwatch", "rw", "PLACE [if EXPR]", set_watch, NULL, 0, "Stop after any read."},
    {"catch cross", NULL, "[ID] [if EXPR]", catch_cross, NULL, 0,
     "Stop after an instruction acts on another context, or on that one."},
    {"catch call", NULL, "[GLOB] [if EXPR]", catch_call, NULL, 0,
     "Stop after an engine call, such as bgm_*."},
    {"catch op", NULL, "MNEMONIC... [if EXPR]", catch_op, NULL, 0,
     "Stop after an instruction of some form begins.",
     "A glob such as flag.*, a community name such as JMP_REL, or bytes such as 4c 51 work too."},
    {"catch text", NULL, "[if EXPR]", catch_text, NULL, 0, "Stop when text is shown."},
    {"catch spawn", NULL, "[ID] [if EXPR]", catch_spawn, NULL, 0,
     "Stop when a cutscene or an actor is spawned."},
    {"catch scene", NULL, "[if EXPR]", catch_scene, NULL, 0, "Stop when a script asks for another scene."},
    {"trace", NULL, "WHAT...", trace, NULL, 0, "Report each hit and run on.",
     "WHAT is a location, or a whole watch, rwatch or catch command, as in `trace watch flag[*]`."},
    {"condition", NULL, "POINT [EXPR]", condition, NULL, 0, "Change a point's condition, or remove it."},
    {"ignore", NULL, "POINT COUNT", ignore, NULL, 0, "Let a point pass its next COUNT hits."},
    {"commands", NULL, "[POINT] [COMMANDS...]", commands, NULL, SWITCHES,
     "Run commands at each hit of a point, by default the newest.",
     "Give them on the line, separated by ;, or on the following lines up to `end`. A last `continue` runs "
     "on."},
    {"enable", NULL, "[POINTS...]", change_points, NULL, 0, "Enable points, such as 1 3 5-7, or all."},
    {"disable", "dis", "[POINTS...]", change_points, NULL, 0, "Disable points, or all."},
    {"delete", "d", "[POINTS...]", change_points, NULL, 0, "Delete points, or all.",
     "On the screen, it asks before deleting all of several."},
    {"info breakpoints", NULL, "", info_breakpoints, show_breakpoints, 0,
     "List the points, with their hit counts."},
    {0},
};
