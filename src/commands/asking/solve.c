/* `solve`: whether a player can get from the present to a goal, and how. */
#include "drive/solve/solve.h"
#include "commands/asking/impasse.h"
#include "expr/location.h"
#include "shell/consent.h"
#include "shell/present.h"
#include "shell/words.h"

#define ROUTE_HEADING "# A route of `solve`"

typedef struct {
    Objective objective;
    Expr *expr;
    Text words;
} Quest;

static void quest_free(Quest *quest)
{
    expr_free(quest->expr);
    array_free(&quest->words);
}

static bool aim_at_scene(Program *program, int scene, Quest *quest)
{
    quest->objective = objective_of_scene(program, scene);
    program_add_scene_name(program, &quest->words, scene);
    return true;
}

static bool aim_at_place(const Machine *machine, Location at, Quest *quest, Error *error)
{
    if (!location_settle(machine, &at, error)) return false;
    quest->objective.at = at;
    location_add_text(machine, at, &quest->words);
    return true;
}

/* A name is a scene's before it is a place's, and a place's before it is a flag's. */
static bool read_goal(const Debugger *debugger, const char *text, Quest *quest, Error *error)
{
    const Machine *machine = debugger->machine;
    Program *program = machine->program;
    int scene = text ? program_find_scene(program, text) : machine->game->play->ending(program);
    if (scene != NOWHERE) return aim_at_scene(program, scene, quest);
    if (!text)
        return fail(
            error,
            "it is not known where this game ends; name a goal, such as a scene, a location or a flag");

    Scope scope = debugger_scope(debugger);
    Location at;
    Error as_place;
    if (location_parse(&scope, debugger_here(debugger), text, &at, &as_place))
        return aim_at_place(machine, at, quest, error);
    quest->objective.expr = quest->expr = expr_parse(machine, text, error);
    text_add(&quest->words, text);
    if (quest->expr)
        return !expr_uses_change(quest->expr) || fail(error, "`old` and `new` belong in a watch's condition");
    if (strchr(text, ':') || location_is_spelt(program, machine_scene(machine), text)) *error = as_place;
    return false;
}

static bool is_earlier_route(const Output *output, Bytes old)
{
    return bytes_equal(bytes_slice(old, 0, strlen(ROUTE_HEADING)), bytes_of_string(ROUTE_HEADING));
}

static bool write_route(Reply *reply, const Args *args, const Quest *quest, const Solution *solution)
{
    const char *path = arg_text(args, "-o");
    SCOPED Text script = {0};
    text_add(&script, ROUTE_HEADING ". Open the same files, and add -x with this one.\n");
    array_each (act, &solution->route) {
        act_add_command(session_machine(reply->session)->program, act, &script);
        text_add_char(&script, '\n');
    }
    if (quest->expr) text_printf(&script, "assert %s\n", expr_text(quest->expr));
    if (!write_if_allowed(reply->session, &(Output){path, text_bytes(&script), is_earlier_route, "a route"},
                          args, reply))
        return false;
    reply_say(reply, "Wrote the route to %s.", path);
    return true;
}

/* The user's own points end it where they stop a run. */
static bool go(Reply *reply, const Solution *solution)
{
    const Debugger *debugger = session_debugger(reply->session);
    bool arrived = true;
    array_each (act, &solution->route) {
        if (!reply_act(reply, act)) return false;
        arrived =
            !act_runs(act) || (!debugger_main_hit(debugger) && debugger_reason(debugger) != STOP_INTERRUPT);
        if (!arrived) break;
    }
    reply_set(reply, "arrived", json_boolean(arrived));
    reply_set_stop(reply);
    if (!arrived) reply_say(reply, "It has stopped on the way.");
    return true;
}

static json_t *json_account(Program *program, const Solution *solution)
{
    json_t *rows = json_array();
    array_each (line, &solution->account) {
        json_t *row = json_object();
        Text scene = {0};
        if (program_names_scenes(program)) program_add_scene_name(program, &scene, line->scene);
        json_put(row, "scene", json_take_text(&scene));
        json_put(row, "do", json_text(line->act));
        json_put(row, "then", json_text(line->gains));
        json_array_append_new(rows, row);
    }
    return rows;
}

static bool report(Reply *reply, const Args *args, const Quest *quest, const Solution *solution)
{
    const Machine *machine = session_machine(reply->session);
    const char *goal = text_string(&quest->words);
    bool is_solved = solution->answer == ANSWER_SOLVED;
    reply_set(reply, "goal", json_text(goal));
    reply_set(reply, "solved", solution->answer == ANSWER_GAVE_UP ? json_null() : json_boolean(is_solved));
    reply_set(reply, "moves", json_integer((json_int_t)solution->moves));
    reply_set(reply, "route", json_acts(machine->program, &solution->route));
    reply_set(reply, "account", json_account(machine->program, solution));
    reply_set(reply, "blocked", is_solved ? json_null() : json_impasse(machine, &solution->impasse));
    if (solution->answer == ANSWER_IMPOSSIBLE)
        return reply_fail(reply, "it cannot be finished: no player can get to %s", goal);
    if (!is_solved) return reply_fail(reply, "gave up: no way to %s was found, but there may be one", goal);
    reply_say(reply, "Solved: %zu command%s to %s.", solution->route.count,
              solution->route.count == 1 ? " leads" : "s lead", goal);
    if (machine_engine(machine).is_game)
        reply_say(reply, "The route is for the host stub, so it begins by leaving the game's own code.");
    return (!arg(args, "-o") || write_route(reply, args, quest, solution)) &&
           (!arg(args, "--go") || go(reply, solution));
}

static bool run_solve(Session *session, const Args *args, Reply *reply)
{
    const Debugger *debugger = session_debugger(session);
    const Machine *machine = debugger->machine;
    if (!require_analysis(machine, reply)) return false;
    if (!machine->game->play || machine->bare)
        return reply_fail(reply, "`solve` needs a player who walks about, and this machine has none");
    if (arg(args, "--go") && !debugger->target->has_history)
        return reply_fail(reply, "--go cannot play a live game; `fork` makes a copy that it can");
    if (arg(args, "-o") &&
        !may_write(session, &(Output){arg_text(args, "-o"), {0}, is_earlier_route, "a route"}, args, reply))
        return false;

    SCOPED_BY(quest_free) Quest quest = {0};
    SCOPED_BY(logic_free) Logic logic = {0};
    SCOPED_BY(solution_free) Solution solution = {0};
    Scope scope = debugger_scope(debugger);
    const char *typed = arg_text(args, "GOAL...");
    SCOPED char *goal = typed && *typed == '"' ? unquote(typed, strlen(typed)) : NULL; /* as from the shell */
    if (!read_goal(debugger, goal ? goal : typed, &quest, &reply->error) ||
        !logic_read(&logic, &scope, quest.expr, &session->progress, &reply->error) ||
        !solve(&logic, machine, quest.objective, &solution, &session->progress, &reply->error))
        return false;
    int64_t value = 0;
    if (solution.answer != ANSWER_SOLVED && quest.expr &&
        !expr_evaluate(quest.expr, &scope, &value, &reply->error))
        return false;
    reply_warn_of_damage(reply, machine->program);
    return report(reply, args, &quest, &solution);
}

static void show_solve(const json_t *data, Text *text)
{
    show_table(json_object_get(data, "account"), "scene do then", text);
    show_impasse(json_object_get(data, "blocked"), text);
    if (json_object_get(data, "stop")) show_stop(data, text);
}

const Command solve_commands[] = {
    {"solve", NULL, "[GOAL...] [-o FILE] [--go] [--force]", run_solve, show_solve, IN_SHELL | MOVES,
     "Play to a goal as a player would, or say why nobody can.",
     "GOAL is a scene, a location or an expression; the default is the game's ending. It plays a copy from "
     "the present, or from a new game if no scene is loaded, and fails unless it gets there. -o writes the "
     "route as commands, and --force lets that replace another file. --go plays the route on this machine."},
    {0},
};
