/* Commands about the game's own code. */
#include "live/verify.h"
#include "shell/present.h"
#include "shell/running.h"

enum { DEFAULT_LINES = 12, LINES_LIMIT = 4096, DEFAULT_LIVE_COUNT = 1000 };

/* Each instruction and tick copies the machine, so this is a few milliseconds of work. */
enum { VERIFY_BUDGET = 256 };

static bool info_engine(Session *session, const Args *args, Reply *reply)
{
    const Debugger *debugger = session_debugger(session);
    EngineStatus status = machine_engine(debugger->machine);
    if (debugger_is_live(debugger)) status = (EngineStatus){true, "it runs in the emulator"};
    if (!status.why) status.why = "this game has no other";
    reply_set(reply, "engine", json_text(engine_word(status)));
    reply_set(reply, "why", json_text(status.why));
    reply_say(reply, "The %s runs around the scripts: %s.", status.is_game ? "game's own code" : "host stub",
              status.why);
    return true;
}

static bool list_code(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    int64_t address = arg_number(args, "ADDR", 0);
    uint64_t count = 0;
    if (!machine->game->engine) return reply_fail(reply, "scenedbg cannot list this game's machine code");
    if (!arg_count(args, "COUNT", DEFAULT_LINES, LINES_LIMIT, &count, &reply->error)) return false;
    json_t *code = json_machine_code(machine, (uint32_t)address, 0, (uint32_t)count);
    reply_set(reply, "code", code);
    return (address == (uint32_t)address && json_array_size(code)) ||
           reply_fail(reply, "no instruction starts at 0x%llx: it is outside RAM, or not a multiple of %u",
                      (unsigned long long)address, machine->game->engine->instruction_size);
}

static void show_code(const json_t *data, Text *text)
{
    show_machine_code(data, 0, text);
}

static json_t *json_mismatch(const Mismatch *mismatch)
{
    Text place = {0};
    span_add_expression(&mismatch->span, &place);
    return json_pack("{s:o,s:I,s:I,s:I}", "place", json_take_text(&place), "before",
                     (json_int_t)mismatch->before, "scenedbg", (json_int_t)mismatch->ours, "game",
                     (json_int_t)mismatch->theirs);
}

static json_t *json_difference(const Machine *machine, const Disagreement *difference)
{
    json_t *object = json_object(), *places = json_array();
    Text bytes = {0};
    text_add_bytes(&bytes, buffer_bytes(&difference->bytes), " ");
    json_put_site(object, machine, &difference->site);
    if (difference->instruction) json_put(object, "instruction", json_text(difference->instruction));
    if (difference->is_tick) json_put(object, "tick_at", json_integer((json_int_t)difference->frame));
    json_put(object, "bytes", json_take_text(&bytes));
    json_put(object, "step", json_integer((json_int_t)difference->step));
    json_put(object, "times", json_integer((json_int_t)difference->times));
    for (size_t i = 0; i < difference->mismatch_count; i++)
        json_array_append_new(places, json_mismatch(&difference->mismatches[i]));
    json_put(object, "places", places);
    return object;
}

static bool verify_engine(Session *session, uint64_t count, Verdict *verdict, Error *error)
{
    Debugger *debugger = session_debugger(session);
    Machine *machine = debugger->machine;
    if (!machine_engine(machine).is_game)
        return fail(
            error,
            "`verify` needs the game's own code: open a save state, borrow one with --engine, or `attach`");
    if (!debugger_start(debugger, (Goal){GOAL_CONTINUE}, error)) return false;
    Verifier *verifier = machine->game->engine->verify_begin(machine, count, verdict);
    while (debugger_resume(debugger, VERIFY_BUDGET)) {
        bool is_done = agreement_total(verdict->instructions) >= count || !machine_engine(machine).is_game;
        if (is_done || !progress_report(&session->progress, "verifying", 0, 0, IGNORED))
            debugger_interrupt(debugger);
        if (is_done) debugger_stop_here(debugger, STOP_STEP, "");
    }
    machine->game->engine->verify_end(verifier);
    return true;
}

static json_t *put_score(json_t *object, Agreement score)
{
    json_put(object, "agreed", json_integer((json_int_t)score.agreed));
    json_put(object, "differed", json_integer((json_int_t)score.differed));
    json_put(object, "skipped", json_integer((json_int_t)score.skipped));
    return object;
}

static bool verify(Session *session, const Args *args, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    bool is_live = debugger_is_live(debugger);
    uint64_t count = 0;
    SCOPED_BY(verdict_free) Verdict verdict = {0};
    if (!arg_count(args, "N", is_live ? DEFAULT_LIVE_COUNT : INT32_MAX, INT32_MAX, &count, &reply->error) ||
        !(is_live ? live_verify(debugger, count, &session->progress, &verdict, &reply->error)
                  : verify_engine(session, count, &verdict, &reply->error)))
        return false;

    json_t *differences = json_array();
    array_each (difference, &verdict.differences)
        json_array_append_new(differences, json_difference(debugger->machine, difference));
    reply_set(reply, "version", json_text(SCENEDBG_VERSION));
    put_score(reply->data, verdict.instructions);
    if (!is_live) reply_set(reply, "ticks", put_score(json_object(), verdict.ticks));
    reply_set(reply, "differences", differences);
    reply_end_run(reply);
    if (verdict.differences.count)
        return reply_fail(reply, "scenedbg and the game differ; please report the lines above");
    if (debugger->stop.reason == STOP_FAULT) return reply_fail(reply, "the check did not finish");
    return verdict.instructions.agreed || verdict.ticks.agreed ||
           reply_fail(reply, "no instruction was compared");
}

static void show_difference(const json_t *difference, Text *text)
{
    long long times = json_get_number(difference, "times");
    text_printf(text, "In %s, ", json_get_text(difference, "scene"));
    if (json_object_get(difference, "tick_at")) {
        text_printf(text, "the tick at frame %lld\n", (long long)json_get_number(difference, "tick_at"));
    } else {
        show_site(difference, text);
        text_printf(text, "\nbytes %s; ", json_get_text(difference, "bytes"));
    }
    text_printf(text, "differed %lld time%s, first at step %lld\n", times, plural(times),
                (long long)json_get_number(difference, "step"));
    show_table(json_object_get(difference, "places"), "place before:2 scenedbg:2 game:2", text);
    text_add_char(text, '\n');
}

static void show_score(const json_t *score, Text *text)
{
    text_printf(text, "%lld agreed, %lld differed, %lld skipped\n",
                (long long)json_get_number(score, "agreed"), (long long)json_get_number(score, "differed"),
                (long long)json_get_number(score, "skipped"));
}

static void show_verdict(const json_t *data, Text *text)
{
    json_each (difference, json_object_get(data, "differences"))
        show_difference(difference, text);
    text_printf(text, "scenedbg %s against the game: ", json_get_text(data, "version"));
    show_score(data, text);
    if (json_object_get(data, "ticks")) {
        text_add(text, "Whole ticks: ");
        show_score(json_object_get(data, "ticks"), text);
    }
    show_stop(data, text);
}

const Command engine_commands[] = {
    {"info engine", NULL, "", info_engine, NULL, 0,
     "Say whether the game's own code or the host stub runs, and why."},
    {"code", NULL, "ADDR [COUNT]", list_code, show_code, 0, "List the game's machine code."},
    {"verify", NULL, "[N]", verify, show_verdict, MOVES,
     "Run N instructions in both the game's own code and scenedbg, and report where they differ.",
     "N counts retries of a wait. On a state's code, whole ticks are compared too, and with no N it runs as "
     "`continue` does. In an emulator, N is 1000 unless given. The command fails if anything differs."},
    {0},
};
