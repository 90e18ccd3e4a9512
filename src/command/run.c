/* Commands that run the machine, and the VM's verbs. */
#include "command/args.h"
#include "command/handlers.h"
#include "debug/location.h"

bool take_count(const Args *args, const char *name, int64_t otherwise, int64_t most, uint64_t *count,
                Reply *reply)
{
    int64_t given = arg_number(args, name, otherwise);
    *count = (uint64_t)given;
    if (given >= 1 && given <= most) return true;
    return most == INT64_MAX ? reply_fail(reply, "%s must be at least 1", name)
                             : reply_fail(reply, "%s must be from 1 to %lld", name, (long long)most);
}

static bool start(Session *session, const Args *args, Goal goal, Reply *reply)
{
    if (!take_count(args, "N", 1, INT64_MAX, &goal.count, reply)) return false;
    if (goal.kind == GOAL_STEP && machine_under_way(session_machine(session))) goal.count--;
    if (!debugger_start(session_debugger(session), goal, &reply->error)) return false;
    reply->want = WANT_RESUME;
    return true;
}

static bool step(Session *session, const Args *args, Reply *reply)
{
    return start(session, args, (Goal){GOAL_STEP}, reply);
}

static bool stepi(Session *session, const Args *args, Reply *reply)
{
    return start(session, args, (Goal){GOAL_UNIT}, reply);
}

static bool next(Session *session, const Args *args, Reply *reply)
{
    return start(session, args, (Goal){GOAL_NEXT}, reply);
}

static bool finish(Session *session, const Args *args, Reply *reply)
{
    return start(session, args, (Goal){GOAL_FINISH}, reply);
}

static bool until(Session *session, const Args *args, Reply *reply)
{
    Location at = arg(args, "LOC")->location;
    return location_settle(session_machine(session), &at, &reply->error) &&
           start(session, args, (Goal){GOAL_UNTIL, .until = at}, reply);
}

static bool resume(Session *session, const Args *args, Reply *reply)
{
    Goal goal = {GOAL_CONTINUE};
    const char *expected = arg_text(args, "--expect");
    while (expected && goal.expected < STOP_LIMIT && !same(expected, stop_reason_word(goal.expected)))
        goal.expected++;
    if (expected && !same(expected, stop_reason_word(goal.expected)))
        return reply_fail(reply, "`%s` is no reason for a stop", expected);
    return start(session, args, goal, reply);
}

static bool tick(Session *session, const Args *args, Reply *reply)
{
    if (session_machine(session)->bare)
        return reply_fail(reply, "a bare machine has no game loop; use `step`");
    return start(session, args, (Goal){GOAL_TICK}, reply);
}

static bool play(Session *session, const Args *args, Reply *reply)
{
    reply->paced = session_debugger(session)->target->has_history; /* an emulator keeps its own pace */
    return resume(session, args, reply);
}

static bool set_limit(Session *session, const Args *args, Reply *reply)
{
    RunLimits *limits = &session_debugger(session)->limits;
    uint64_t *limit = arg_number(args, "frames", 0) == 0 ? &limits->frames : &limits->moments, count = 0;
    if (!take_count(args, "N", 0, INT64_MAX, &count, reply)) return false;
    *limit = count;
    return true;
}

/* The last time so far, or within the present step, that the user did this verb. */
static const Input *last_use(const Debugger *debugger, const Verb *verb)
{
    const Input *found = NULL;
    array_each (input, &debugger->history.inputs)
        if (input->act.verb == verb && input->clock.step <= debugger->machine->clock.step) found = input;
    return found;
}

static bool would_succeed(const Act *act, const Machine *machine, Error *error)
{
    Machine *trial = machine_clone(machine);
    bool ok = act_perform(act, trial, error);
    machine_free(trial);
    return ok;
}

/* `seek` goes by steps, and a choice is answered between two of them. So in the past, an answer goes to
 * the question of the present step, even if that has been answered. */
static bool answer(Session *session, Act *act, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    const Clock now = debugger->machine->clock;
    const Input *earlier = last_use(debugger, act->verb);
    if (earlier && earlier->clock.step == now.step && now.moment < debugger->history.end.moment &&
        !would_succeed(act, debugger->machine, &reply->error)) {
        history_seek(&debugger->history, earlier->clock.moment);
        bool fits = would_succeed(act, debugger->machine, &reply->error);
        if (!fits) history_seek(&debugger->history, now.moment);
        points_relocate(&debugger->points);
        if (!fits) act_free(act);
        return fits && session_act(session, act, reply);
    }
    if (session_act(session, act, reply)) return true;
    if (!earlier || earlier->clock.step == now.step) return false;
    return reply_fail(reply, "%s; to change `%s`, first `seek %llu`", reply->error.message,
                      earlier->act.command, (unsigned long long)earlier->clock.step);
}

bool run_verb(Session *session, const Args *args, Reply *reply)
{
    Machine *machine = session_machine(session);
    Act act = {ACT_VERB, .verb = machine->vm->verbs, .args.force = arg(args, "--force")};
    while (!same(act.verb->name, args->command->name))
        act.verb++;

    /* The command is recorded with its arguments worked out, so that it means the same in a script. */
    Text command = {0};
    text_add(&command, act.verb->name);
    int scene = machine->vm->scene(machine);
    for (const Arg *given = args->items; given < args->items + args->count; given++) {
        if (!given->given) continue;
        text_add_char(&command, ' ');
        if (given->type == ARG_NUMBER)
            kind_add_number(&command, given->kind, given->number);
        else
            text_add(&command,
                     given->type == ARG_LOCATION
                         ? program_record_at(machine->program, given->location.scene, given->location.record)
                               ->label
                         : given->text);
        if (given->type == ARG_LOCATION && given->location.scene != scene) {
            array_free(&command);
            return reply_fail(reply, "%s is in another scene; `scene NAME` loads it", given->text);
        }
        if (!given->is_option && act.args.count < ACT_ARGS_LIMIT)
            act.args.values[act.args.count++] =
                given->type == ARG_LOCATION ? given->location.record : given->number;
    }
    act.command = text_take(&command);
    if (!(act.verb->answers ? answer : session_act)(session, &act, reply)) return false;
    if (machine->vm->scene(machine) != scene) debugger_stop_here(session_debugger(session), STOP_STEP, "");
    return true;
}

const Command run_commands[] = {
    {"step", "s", "[N]", step, show_stop, MOVES | REPEATS,
     "Run N instructions, of whichever context runs next.",
     "Retrying a wait is not a step, so a step over a wait lets time pass."},
    {"stepi", "si", "[N]", stepi, show_stop, MOVES | REPEATS,
     "Run N of the machine's smallest units of work.",
     "A unit is an instruction, a retry of a wait, a phase of the game loop, or one operator of an "
     "expression."},
    {"next", "n", "[N]", next, show_stop, MOVES | REPEATS, "Run to the selected context's next instruction.",
     "Other contexts, waits and calls run meanwhile. If its script ends, the run stops at whatever comes "
     "next."},
    {"finish", "fin", "", finish, show_stop, MOVES,
     "Run to the end of the selected context's turn, or of its subroutine."},
    {"until", "u", "LOC", until, show_stop, MOVES, "Run until a script arrives at a location."},
    {"continue", "c cont", "[--expect REASON]", resume, show_stop, MOVES | REPEATS,
     "Run until something stops the run.",
     "It stops as idle when nothing more will happen until the player acts, and as stuck when a script waits "
     "for "
     "something that nothing will do. With --expect, a stop for another reason is a failure."},
    {"tick", "t", "[N]", tick, show_stop, MOVES | REPEATS, "Run N passes of the game loop."},
    {"play", NULL, "", play, show_stop, MOVES, "Continue at the game's speed, with the panes moving.",
     "Any key stops it. With no screen, it is the same as `continue`."},
    {"set limit", NULL, "frames|units N", set_limit, NULL, 0, "Bound a run that never comes to rest.",
     "Such a run stops as limit. The defaults are 216000 frames, which is an hour of the game, and "
     "2000000000 units."},
    {0},
};
