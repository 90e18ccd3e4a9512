/* Commands that run the machine. */
#include "expr/location.h"
#include "shell/running.h"

static bool start(const Args *args, Goal goal, Reply *reply)
{
    session_tab(reply->session)->was_paced = reply->paced;
    return arg_count(args, "N", 1, INT64_MAX, &goal.count, &reply->error) && reply_start(reply, goal);
}

static bool run(Session *session, const Args *args, Reply *reply)
{
    return start(args, (Goal){args->command->goal}, reply);
}

static bool until(Session *session, const Args *args, Reply *reply)
{
    Location at = arg(args, "LOC")->location;
    return location_settle(session_machine(session), &at, &reply->error) &&
           start(args, (Goal){GOAL_UNTIL, .until = at}, reply);
}

static bool resume(Session *session, const Args *args, Reply *reply)
{
    Goal goal = {GOAL_CONTINUE};
    const char *expected = arg_text(args, "--expect");
    while (expected && goal.expected < STOP_LIMIT && !same(expected, stop_reason_word(goal.expected)))
        goal.expected++;
    if (expected && !same(expected, stop_reason_word(goal.expected)))
        return reply_fail(reply, "`%s` is no reason for a stop", expected);
    return start(args, goal, reply);
}

static bool tick(Session *session, const Args *args, Reply *reply)
{
    return start(args, (Goal){GOAL_TICK}, reply);
}

static bool play(Session *session, const Args *args, Reply *reply)
{
    reply->paced = session_debugger(session)->target->has_history; /* an emulator keeps its own pace */
    return resume(session, args, reply);
}

static bool answer(Session *session, const Args *args, Reply *reply)
{
    const Debugger *debugger = session_debugger(session);
    const Verb *choose = game_verb(debugger->machine->game, VERB_CHOOSE);
    if (!choose) return reply_fail(reply, "no choice is on offer");
    Act act = act_verb(choose, arg_number(args, "N", 0));
    Goal goal = {debugger->goal.kind, .until = debugger->goal.until};
    reply->paced = session_tab(session)->was_paced;
    return reply_act(reply, &act) && reply_start(reply, goal);
}

static bool set_limit(Session *session, const Args *args, Reply *reply)
{
    RunLimits *limits = &session_debugger(session)->limits;
    uint64_t *limit = arg_number(args, "frames", 0) == 0 ? &limits->frames : &limits->moments, count = 0;
    if (!arg_count(args, "N", 0, INT64_MAX, &count, &reply->error)) return false;
    *limit = count;
    return true;
}

const Command run_commands[] = {
    {"step", "s", "[N]", run, show_stop, MOVES | REPEATS,
     "Run N instructions, of whichever context runs next.",
     "Retrying a wait is not a step, so a step over a wait lets time pass.", .goal = GOAL_STEP},
    {"stepi", "si", "[N]", run, show_stop, MOVES | REPEATS, "Run N of the machine's smallest units of work.",
     "A unit is an instruction, a retry of a wait, a phase of the game loop, or one operator of an "
     "expression.",
     .goal = GOAL_UNIT},
    {"next", "n", "[N]", run, show_stop, MOVES | REPEATS, "Run to the selected context's next instruction.",
     "Other contexts, waits and calls run meanwhile. If its script ends, the run stops at whatever comes "
     "next.",
     .goal = GOAL_NEXT},
    {"finish", "fin", "", run, show_stop, MOVES,
     "Run to the end of the selected context's turn, or of its subroutine.", .goal = GOAL_FINISH},
    {"until", "u", "LOC [N]", until, show_stop, MOVES,
     "Run until a script arrives at a location, or has N times."},
    {"continue", "c cont", "[--expect REASON]", resume, show_stop, MOVES | REPEATS | RESUMES,
     "Run until something stops the run.",
     "It stops as idle when nothing more will happen until the player acts, and as stuck when a script waits "
     "for something that nothing will do. With --expect, a stop for another reason is a failure."},
    {"tick", "t", "[N]", tick, show_stop, MOVES | REPEATS, "Run N passes of the game loop."},
    {"play", NULL, "", play, show_stop, MOVES, "Continue at the game's speed, with the panes moving.",
     "Enter turns a page of dialogue, and any other key stops it. With no screen, it is the same as "
     "`continue`."},
    {"answer", NULL, "N", answer, show_stop, MOVES,
     "Take option N of the question that is being asked, and go on.",
     "The number alone does the same. It goes on as the last run did: by a step, at the game's speed, or "
     "until something stops it."},
    {"set limit", NULL, "frames|units N", set_limit, NULL, 0, "Bound a run that never comes to rest.",
     "Such a run stops as limit. The defaults are 216000 frames, which is an hour of the game, and "
     "2000000000 units."},
    {0},
};
