#include "shell/points.h"

#include "base/lines.h"
#include "expr/location.h"
#include "shell/args.h"

bool point_parse_condition(const Scope *scope, const char *text, EventKind event, Expr **condition,
                           Error *error)
{
    Expr *parsed = expr_parse_as(scope, KIND_NUMBER, text, error);
    if (!parsed) return false;
    if (event != EVENT_WRITE && event != EVENT_READ && expr_uses_change(parsed)) {
        expr_free(parsed);
        return fail(error, "`old` and `new` belong in a watch's condition");
    }
    *condition = parsed;
    return true;
}

static bool settle_breakpoint(const Machine *machine, Location *at, Error *error)
{
    const Program *program = machine->program;
    if (at->record == NOWHERE) return fail(error, "there is no current instruction; name a location");
    *at = program_any_code(program, *at);
    if (!location_is_aside(program, *at)) return location_settle(machine, at, error);
    Code code = program_code(program, at->scene, at->record);
    return location_require_held(&code, at->pc, error) &&
           (!program->type->require_runs || program->type->require_runs(program, *at, error));
}

static bool check_place(const Machine *machine, Point *point, Error *error)
{
    if (point->event == EVENT_ARRIVE) return settle_breakpoint(machine, &point->at, error);
    const Span *span = &point->span;
    Place place;
    bool may_come_later = span->owner && !span->owner->count && span->id >= 0;
    return !span->variable || may_come_later ||
           (span_place(machine, span, 0, &place, error) &&
            span_place(machine, span, span->count - 1, &place, error));
}

Point *point_add(Debugger *debugger, Point point, Error *error)
{
    if (check_place(debugger->machine, &point, error) && points_have_room(&debugger->points, &point, error) &&
        (!debugger->target->admits || debugger->target->admits(debugger, &point, error)))
        return points_add(&debugger->points, point);
    point_free(&point);
    return NULL;
}

static bool aim_catch(const Machine *machine, const Args *args, Point *point, Error *error)
{
    if (!(machine->type->events & EVENT_BIT(point->event)))
        return fail(error, "that never happens in the %s VM", machine->game->name);
    int64_t target = arg_number(args, "ID", NO_CONTEXT);
    if (arg(args, "ID") && (target < 0 || target > UINT16_MAX))
        return fail(error, "no context can have that id");
    point->target = (int)target;
    const char *mnemonic = arg_text(args, "MNEMONIC"),
               *pattern = mnemonic ? mnemonic : arg_text(args, point->event == EVENT_TEXT ? "WORDS" : "GLOB");
    if (pattern) point->pattern = copy_string(pattern);
    return !mnemonic || program_match_forms(machine->program, mnemonic, &point->forms, error);
}

Point *point_set(Session *session, const Args *args, Error *error)
{
    Debugger *debugger = session_debugger(session);
    Point point = point_on(args->command->event);
    point.temporary = args->command->traits & IS_TEMPORARY;
    const char *condition = arg_text(args, "if");
    bool ok = true;
    if (point.event == EVENT_ARRIVE)
        point.at = arg(args, "LOC") ? arg(args, "LOC")->location : debugger_here(debugger);
    else if (point.event == EVENT_WRITE || point.event == EVENT_READ)
        point.span = arg(args, "PLACE")->span;
    else
        ok = aim_catch(debugger->machine, args, &point, error);
    if (ok && (!condition || point_parse_condition(&(Scope){debugger->machine, .in_bulk = args->in_bulk},
                                                   condition, point.event, &point.condition, error)))
        return point_add(debugger, point, error);
    point_free(&point);
    return NULL;
}

Point *point_set_by_line(Session *session, const char *line, bool in_bulk, Error *error)
{
    const char *rest = NULL;
    SCOPED_BY(args_free)
    Args args = {session_find_command(session, line, &rest, error), line, .in_bulk = in_bulk};
    bool ok = args.command &&
              (args.command->traits & SETS_POINT || fail(error, "`%s` sets no point", args.command->name)) &&
              args_parse(&args, session_debugger(session), rest, error);
    return ok ? point_set(session, &args, error) : NULL;
}

bool point_add_command(const Session *session, Point *point, const char *line, Error *error)
{
    const char *rest = NULL;
    const Command *command = session_find_command(session, line, &rest, error);
    if (!command) return false;
    if (command->traits & RESUMES && !*skip_spaces(rest)) return (point->resumes = true);
    if (command->traits & (MOVES | SWITCHES))
        return fail(error, "`%s` cannot be in a command list; end the list with `continue` to run on",
                    command->name);
    if (!point->resumes) array_push(&point->commands, copy_string(line)); /* as in gdb, the rest never runs */
    return true;
}

bool point_collect_command(Session *session, const char *line, Error *error)
{
    Point *point = points_find(&session_debugger(session)->points, session->collecting);
    if (same(line, "end")) session->collecting = 0;
    return same(line, "end") || same(line, "silent") || point_add_command(session, point, line, error);
}
