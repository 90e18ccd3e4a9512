/* Properties of history, on random scripts and random acts, for both VMs. */
#include "support/field_script.h"

enum { SEEDS = 12, ACTS = 14, VISITS = 12 };

/* A machine to try them on, and the commands that make sense for it. `%u` is a small random number. */
typedef struct {
    void (*open)(Random *random);
    const char *outcome; /* shows what a recording must lead to again */
    const char *acts[10], *points[5], *places[6];
} Subject;

static void open_field(Random *random)
{
    open_source(random_field_scene(random));
}

static void add_acc24_command(Random *random, Text *text)
{
    unsigned a = random_below(random, 4), b = random_below(random, 4), literal = random_below(random, 9);
    switch (random_below(random, 6)) {
    case 0: text_printf(text, "000%u0c0%uc30%u1f", a, b, literal); break;     /* a = b + literal */
    case 1: text_printf(text, "200%uac0%uc10%u1f", a, literal, b + 2); break; /* a = rand(literal) * n */
    case 2: text_printf(text, "010%ucd0%u1f070%u", a, literal, b); break;     /* if (a < literal) inc b */
    case 3: text_printf(text, "0b0%u0%u", a, literal); break;
    case 4: text_printf(text, "080%u", a); break;
    default: text_add(text, "0503d0");
    }
}

static void open_acc24(Random *random)
{
    Text code = {0};
    text_add(&code, "020dd0000103020c03c1031f06"); /* jumps over the subroutine at d003 */
    for (int i = 0; i < 12; i++)
        add_acc24_command(random, &code);
    run("open --vm acc24 --at 0xd000 --hex %s020dd0", text_string(&code));
    run("set limit units 3000");
    array_free(&code);
}

static const Subject subjects[] = {
    {open_field,
     "print flag[0x100..0x107]",
     {"talk %u", "choose %u", "set flag[0x10%u] = 1", "spawn P2[1]", "move %u 9", "scene random",
      "set gold = %u", "set flag[0x107] = 1", "press cross", "set choices auto"},
     {"watch flag[0x100..0x103]", "catch cross 2", "break P1[1]+8", "catch call bgm_*",
      "watch ctx[1].x if new > old"},
     {"flag[0x101]", "flag[0x100..0x107]", "gold", "ctx[1].x", "ctx[1].pc", "ctx[2].flags"}},
    {open_acc24,
     "read 0xc900 8",
     {"set byte[c90%u] = 3", "write 0xc902 0%u01", "set acc = %u", "set u8[0xff90] = %u"},
     {"watch byte[c901]", "break d003", "watch acc if new == 3", "rwatch byte[c903] if step & 1",
      "catch op inc"},
     {"byte[c901]", "byte[c903]", "u8[0xc900..0xc903]", "u16[0xc902]", "acc", "pc"}},
};

static void try_command(const char *line)
{
    Reply reply = session_execute_whole(the_session(), line);
    reply_free(&reply);
}

static void try_act(const Subject *subject, Random *random)
{
    const char *act = NULL;
    while (!(act = subject->acts[random_below(random, COUNT(subject->acts))]))
        continue;
    try_command(format(act, 1 + random_below(random, 3)));
}

static uint64_t state_and_log(void)
{
    char *log = json_dumps(json_object_get(run("calls"), "calls"), JSON_COMPACT);
    uint64_t hash =
        bytes_hash((Bytes){the_machine()->bytes, the_machine()->size}, bytes_hash(bytes_of_string(log), 0));
    free(log);
    return hash;
}

static void play_at_random(const Subject *subject, Random *random, int frames)
{
    static const char *const moves[] = {"step %u", "step %u",  "stepi %u",
                                        "tick %u", "continue", "reverse-step %u"};
    run("set limit frames %d", frames);
    for (int i = 0; i < ACTS; i++) {
        try_command(format(moves[random_below(random, COUNT(moves))], 1 + random_below(random, 9)));
        try_act(subject, random);
    }
}

static uint64_t step_now(void)
{
    return the_machine()->clock.step;
}

/* The reference is a second machine that only ever runs forwards, by the recorded commands. */
TEST_EACH(any_step_is_as_running_straight_to_it, COUNT(subjects) * SEEDS)
{
    const Subject *subject = &subjects[index % COUNT(subjects)];
    Random random = {(uint64_t)index}, again = random;
    subject->open(&random);
    Map expected = {0};
    IntList steps = {0};
    for (int i = 0; i < 4 * ACTS; i++) {
        uint64_t before = step_now();
        const json_t *stop = json_object_get(run("step %u", 1 + random_below(&random, 4)), "stop");
        if (same(json_get_text(stop, "reason"), "step") && step_now() > before) {
            map_put(&expected, step_now(), state_and_log());
            array_push(&steps, (int)step_now());
        }
        if (random_below(&random, 3) == 0 || step_now() == before) try_act(subject, &random);
    }
    uint64_t at_end = state_and_log();
    const char *outcome = run_text("%s", subject->outcome);
    run("record save inputs");

    ck_assert_int_gt(steps.count, 0);
    for (int i = 0; i < VISITS; i++) {
        int step = steps.items[random_below(&random, (uint32_t)steps.count)];
        if ((uint64_t)step < step_now() && i % 2)
            run("reverse-step %d", (int)step_now() - step);
        else
            run("seek %d", step);
        ck_assert_msg(step_now() == (uint64_t)step && state_and_log() == *map_find(&expected, (uint64_t)step),
                      "step %d differs", step);
    }
    run("seek end");
    ck_assert(state_and_log() == at_end);

    subject->open(&again);
    run("source inputs");
    ck_assert_str_eq(run_text("%s", subject->outcome), outcome);
    map_free(&expected);
    array_free(&steps);
}

static const char *describe(const json_t *stop)
{
    return format("%llu %s %s %s", (unsigned long long)the_machine()->clock.moment,
                  json_get_text(stop, "reason"), json_get_text(stop, "location"),
                  json_get_text(stop, "place"));
}

/* So that a short run has many chapters, and joins some. */
static History *take_checkpoints_often(void)
{
    History *history = &session_debugger(the_session())->history;
    history->interval = 32;
    history->density = 4;
    return history;
}

static const char *answer_to(const char *question)
{
    Reply reply = session_execute_whole(the_session(), question);
    char *json = json_dumps(reply.data, JSON_COMPACT);
    const char *answer = format("%s", reply.ok ? json : reply.error.message);
    free(json);
    reply_free(&reply);
    return answer;
}

/* With an empty ledger, a search replays everything. */
TEST_EACH(summaries_change_no_answer, COUNT(subjects) * SEEDS / 2)
{
    const Subject *subject = &subjects[index % COUNT(subjects)];
    Random random = {(uint64_t)index + 2000};
    subject->open(&random);
    History *history = take_checkpoints_often();
    play_at_random(subject, &random, 40);
    ck_assert_int_gt(history->ledger.count, 0);

    const char *questions[2 * COUNT(subject->places)], *answers[COUNT(questions)];
    for (size_t i = 0; i < COUNT(questions); i++) {
        questions[i] = format(i % 2 ? "why %s" : "history %s --last 2", subject->places[i / 2]);
        answers[i] = answer_to(questions[i]);
    }
    for (size_t i = 0; i < COUNT(questions); i++) {
        ledger_free(&history->ledger);
        ck_assert_str_eq(answers[i], answer_to(questions[i]));
    }
}

static bool count_replay(void *count, const char *task, uint64_t done, uint64_t total)
{
    *(int *)count += !same(task, "listing");
    return true;
}

TEST_EACH(a_search_replays_only_the_stretches_that_matter, 3)
{
    static const char *const questions[] = {"why flag[0x7ff]", "history flag[0x142]", "reverse-continue"};
    run("open --vm field --bare --hex 514226fdff"); /* sets flag 0x142 for ever */
    run("set flag[0x7ff] = 1");
    run("watch flag[0x7ff]");
    run("step %d", 8 * CHECKPOINT_INTERVAL + 1000);
    int replays = 0;
    the_session()->progress = (Progress){count_replay, &replays};
    run("%s", questions[index]);
    the_session()->progress = (Progress){0};
    ck_assert(replays >= 1 && replays <= 2);
}

TEST_EACH(backward_stops_are_the_forward_ones, COUNT(subjects) * SEEDS)
{
    const Subject *subject = &subjects[index % COUNT(subjects)];
    Random random = {(uint64_t)index + 1000};
    subject->open(&random);
    play_at_random(subject, &random, 2000);
    run("seek start");
    for (size_t i = 0; i < COUNT(subject->points); i++)
        if (i == 0 || random_below(&random, 2)) run("%s", subject->points[i]);

    ARRAY(const char *) forwards = {0};
    uint64_t end = session_debugger(the_session())->history.end.moment;
    while (the_machine()->clock.moment < end && forwards.count < 150) {
        const json_t *stop = json_object_get(run("continue"), "stop");
        if (json_object_get(stop, "id")) array_push(&forwards, describe(stop));
    }
    forwards.count -= session_debugger(the_session())->hits.count > 0; /* the stop that we are at */
    while (forwards.count) {
        const char *backward = describe(json_object_get(run("reverse-continue"), "stop"));
        ck_assert_str_eq(backward, forwards.items[--forwards.count]);
    }
    run_to("start", "reverse-continue");
    array_free(&forwards);
}
