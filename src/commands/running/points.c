/* Commands that set and manage breakpoints, watchpoints and catchpoints. */
#include "shell/points.h"
#include "base/lines.h"
#include "expr/location.h"
#include "shell/keeping.h"
#include "shell/present.h"

static Points *points_of(const Session *session)
{
    return &session_debugger(session)->points;
}

static bool keep_point(Session *session, int id, Reply *reply)
{
    keeping_update_point(session, id);
    return keeping_save(session, reply);
}

static bool scene_has_context(const Machine *machine, int id)
{
    Context context;
    int scene = machine_scene(machine);
    return scene == NOWHERE ||
           scene_record_of_context(program_scene(machine->program, scene), id) != NOWHERE ||
           machine_context(machine, id, &context);
}

/* `point` has just been set, or is NULL if that failed. */
static bool announce(Session *session, const Point *point, Reply *reply)
{
    if (!point) return false;
    const Machine *machine = session_machine(session);
    SCOPED Text subject = {0};
    point_add_subject(machine, point, &subject);
    if (point->event == EVENT_ARRIVE) {
        text_add(&subject, ": ");
        location_add_instruction(machine, point->at, &subject);
    }
    bool waits = point->span.owner && point->places.count == 0;
    reply_set(reply, "id", json_integer(point->id));
    reply_say(reply, "%s%s %d %s %s%s", point->trace ? "tracing " : "", point_kind_word(point), point->id,
              point->event == EVENT_ARRIVE ? "at" : "on", text_string(&subject),
              waits ? ", once that exists" : "");
    if (point->target != NO_CONTEXT && !scene_has_context(machine, point->target))
        reply_say(reply, "This scene has no such context; `info records` lists their ids.");
    return keep_point(session, point->id, reply);
}

static bool set_point(Session *session, const Args *args, Reply *reply)
{
    return announce(session, point_set(session, args, &reply->error), reply);
}

/* A location by itself stands for a `break` there. */
static bool trace(Session *session, const Args *args, Reply *reply)
{
    const char *what = arg_text(args, "WHAT");
    size_t length = strcspn(what, " ");
    bool is_command = false;
    array_each (command, &session->commands)
        is_command |= command->traits & SETS_POINT && what[length] && strcspn(command->name, " ") == length &&
                      strncmp(command->name, what, length) == 0;
    SCOPED char *line = copy_formatted("%s%s", is_command ? "" : "break ", what);
    Point *point = point_set_by_line(session, line, false, &reply->error);
    if (point) point->trace = true;
    return announce(session, point, reply);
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
                   !point_parse_condition(&(Scope){session_machine(session)}, arg_text(args, "EXPR"),
                                          point->event, &parsed, &reply->error)))
        return false;
    expr_free(point->condition);
    point->condition = parsed;
    point_find_contexts(point, session_machine(session));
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

static bool commands(Session *session, const Args *args, Reply *reply)
{
    Point *point = find_point(session, arg_number(args, "POINT", points_of(session)->last_id), reply);
    if (!point) return false;
    strings_free(&point->commands);
    point->resumes = false;
    const char *rest = arg_text(args, "COMMANDS");
    if (!rest) session->collecting = point->id;
    if (!rest && session->interactive) reply_say(reply, "Type one command a line, then `end`.");
    bool ok = true;
    for (; ok && rest && *(rest = skip_spaces(rest)); rest += *rest == ';') {
        size_t length = strcspn(rest, ";");
        SCOPED char *line = copy_chars(rest, length);
        for (size_t end = length; end && strchr(" \t", line[end - 1]);)
            line[--end] = '\0';
        ok = same(line, "end") || point_add_command(session, point, line, &reply->error);
        rest += length;
    }
    if (!ok) strings_free(&point->commands);
    point->resumes &= ok;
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
        reply->question = copy_formatted("Delete all %zu points?", count);
        reply->subject = copy_formatted("delete 1-%d", points_of(session)->last_id);
        reply->want = WANT_CONSENT;
        return reply_fail(reply, "name the points to delete");
    }
    SCOPED IntList ids = {0};
    if (!take_ids(session, args, &ids, reply)) return false;
    bool ok = true;
    array_each (id, &ids) {
        ok = progress_report(&session->progress, "changing points", (uint64_t)(id - ids.items), ids.count,
                             &reply->error);
        if (!ok) break;
        if (same(args->command->name, "delete"))
            points_remove(points_of(session), *id);
        else
            points_find(points_of(session), *id)->enabled = same(args->command->name, "enable");
        keeping_update_point(session, *id);
    }
    points_rearm(points_of(session));
    return keeping_save(session, reply) && ok;
}

static bool info_breakpoints(Session *session, const Args *args, Reply *reply)
{
    json_t *rows = json_put_array(reply->data, "breakpoints");
    array_each (point, &points_of(session)->all) {
        json_t *row = json_object(), *lines = json_strings(&point->commands);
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
        if (point->resumes) json_array_append_new(lines, json_text("continue"));
        json_put(row, "commands", lines);
        json_array_append_new(rows, row);
    }
    if (json_array_size(rows) == 0) reply_say(reply, "No breakpoints, watchpoints or catchpoints.");
    return true;
}

const Command point_commands[] = {
    {"break", "b", "[LOC] [if EXPR]", set_point, NULL, SETS_POINT, "Stop before an instruction.",
     "It stops once for each arrival, and not on every tick of a wait. `help locations` lists the forms of "
     "LOC.",
     .event = EVENT_ARRIVE},
    {"tbreak", "tb", "[LOC] [if EXPR]", set_point, NULL, SETS_POINT | IS_TEMPORARY,
     "The same, for one hit only.", .event = EVENT_ARRIVE},
    {"watch", "w", "PLACE [if EXPR]", set_point, NULL, SETS_POINT,
     "Stop after any write, even of the same value.",
     "PLACE is a flag, a range such as flag[0x140..0x14f] or flag[*], a field or memory. The condition may "
     "use old and new, as in `watch PLACE if new < old`. Writes by the host stub count too.",
     .event = EVENT_WRITE},
    {"rwatch", "rw", "PLACE [if EXPR]", set_point, NULL, SETS_POINT, "Stop after any read.",
     .event = EVENT_READ},
    {"catch cross", NULL, "[ID] [if EXPR]", set_point, NULL, SETS_POINT,
     "Stop after an instruction acts on another context, or on that one.", .event = EVENT_CROSS},
    {"catch call", NULL, "[GLOB] [if EXPR]", set_point, NULL, SETS_POINT,
     "Stop after any engine call, or one whose name matches.", .event = EVENT_CALL},
    {"catch op", NULL, "MNEMONIC... [if EXPR]", set_point, NULL, SETS_POINT,
     "Stop after an instruction of some form begins.",
     "A glob with *, a community name, or the instruction's first bytes in hex work too.",
     .event = EVENT_EXECUTE},
    {"catch text", NULL, "[WORDS...] [if EXPR]", set_point, NULL, SETS_POINT,
     "Stop when text is shown, or text that has those words.", .event = EVENT_TEXT},
    {"catch spawn", NULL, "[ID] [if EXPR]", set_point, NULL, SETS_POINT,
     "Stop when a script starts any context, or that one.", .event = EVENT_SPAWN},
    {"catch scene", NULL, "[if EXPR]", set_point, NULL, SETS_POINT,
     "Stop when a script asks for another scene.", .event = EVENT_SCENE},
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
    {"info breakpoints", NULL, "", info_breakpoints, NULL, 0, "List the points, with their hit counts.",
     .table = {"breakpoints", "id kind what enabled hits ignore condition commands"}},
    {0},
};
