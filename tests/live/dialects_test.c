/* Each emulator's dialect, and what goes wrong with a connection. */
#include "support/scripted_stub.h"
#include "support/terminal.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static ScriptedStub *start(Persona persona)
{
    return scripted_stub_start(persona, qemu_start("-DGAME_CALLS"));
}

static const char *attach(const ScriptedStub *stub, int timeout)
{
    return run_text("attach %d --timeout %d", stub->port, timeout);
}

TEST_EACH(a_whole_session, PERSONA_COUNT)
{
    static const char *const names[] = {"to PCSX-Redux", "to DuckStation", "to an older DuckStation"};
    ScriptedStub *stub = start(index);
    const char *greeting = attach(stub, 60);
    assert_contains(greeting, names[index]);
    run("watch flag[0x140..0x143]");
    run("set var[255] = 0x140");
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "native_address"), GUEST_FLAG_STORE);

    /* The second time round, flag 0x142 is stored unchanged. */
    static const char *const writers[] = {"flag.set swept",   "flag.set ground", "flag.set sails_up",
                                          "flag.clear swept", "flag.set swept",  "flag.clear swept"};
    for (size_t i = 0; i < COUNT(writers); i++)
        ck_assert_str_eq(json_get_text(run_to("watch", "continue"), "instruction"), writers[i]);
    ck_assert_msg(stub->dispatcher_breaks == 0, "a flag watch should let the game run at full speed");

    run("disable 1");
    run("catch cross");
    ck_assert_int_eq(json_get_number(run_to("catch", "continue"), "target"), 1);
    ck_assert_str_eq(json_get_text(run_to("step", "step"), "instruction"), "gold.add 7");
    run("delete 2");
    ck_assert_int_eq(json_get_number(run("verify 12"), "agreed"), 12);
    run("write 0x80100000 e001");
    ck_assert_str_eq(json_get_text(run("read 0x80100000 2"), "hex"), "e001");
    run("enable 1");
    run_to("watch", "continue");
    run("detach");
    scripted_stub_expect_clean_exit(stub);
}

TEST_EACH(a_pause_in_the_emulator_stops_the_run, PERSONA_COUNT)
{
    ScriptedStub *stub = start(index);
    attach(stub, 60);
    stub->user_pauses = true;
    assert_contains(json_get_text(run_to("interrupt", "continue"), "message"), "paused in the emulator");
}

/* DuckStation then sends a stop reply that nobody has asked for. */
TEST_EACH(a_game_resumed_in_the_emulator_is_paused_before_a_change, PERSONA_COUNT)
{
    ScriptedStub *stub = start(index);
    attach(stub, 60);
    for (stub->user_resumes = true; stub->user_resumes;)
        usleep(1000);
    run("set gold = 9");
    ck_assert(!stub->running);
    ck_assert_int_eq(value_of("gold"), 9);
    run("detach");
    scripted_stub_expect_clean_exit(stub);
}

TEST(an_emulator_that_cannot_step_is_named)
{
    ScriptedStub *stub = start(OLDER_DUCKSTATION);
    stub->cannot_step = true;
    attach(stub, 60);
    assert_contains(json_get_text(run_to("fault", "stepi 2"), "message"), "since March 2025");
    scripted_stub_expect_clean_exit(stub);
}

/* Those are PCSX-Redux's default settings. */
TEST(traps_that_never_fire_are_found_at_once)
{
    static const char *const commands[] = {"watch flag[0x142]", "break P1[0]+0x09", "step", "tick", "verify"};
    ScriptedStub *stub = start(REDUX);
    stub->deaf = true;
    assert_contains(attach(stub, 60), "-interpreter -debugger");
    for (size_t i = 0; i < COUNT(commands); i++)
        assert_contains(run_error("%s", commands[i]), "-interpreter -debugger");
    run("set gold = 9");
    stub->user_pauses = true;
    run_to("interrupt", "continue");
    run("close");
    scripted_stub_expect_clean_exit(stub);
}

TEST(a_write_with_no_stop_is_blamed_on_nobody)
{
    ScriptedStub *stub = start(REDUX);
    attach(stub, 60);
    stub->deaf = the_session()->interactive = true;
    run("watch flag[0x142]");
    run("set flag[0x140] = 1");
    const json_t *stop = run_to("interrupt", "continue");
    assert_contains(json_get_text(stop, "message"), "did not say who wrote it");
    ck_assert(!json_object_get(stop, "native_address"));
}

TEST_EACH(a_store_in_a_delay_slot_is_named, PERSONA_COUNT)
{
    attach(start(index), 60);
    run("set flag[0x150] = 1");
    run("watch flag[0x150]");
    run("set var[255] = -0x150");
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "native_address"), GUEST_DELAYED_STORE);
}

TEST_EACH(a_breakpoint_is_hit_at_each_arrival, PERSONA_COUNT)
{
    ScriptedStub *stub = start(index);
    attach(stub, 60);
    the_session()->interactive = true;
    run("break P1[0]+0x0b");
    run("break P1[0]+0x13");
    run("set flag[0x140] = 1");
    for (int i = 0; i < 6; i++) {
        ck_assert_str_eq(json_get_text(run_to("breakpoint", "continue"), "instruction"),
                         i % 2 ? "gold.add 7" : "wait 6");
        ck_assert_int_eq(value_of("var[3]"), i / 2);
    }
    run("detach");
    scripted_stub_expect_clean_exit(stub);
}

/* The guest counts its ticks in a place that a refresh does not read. */
TEST_EACH(memory_outside_the_state_is_never_stale, PERSONA_COUNT)
{
    attach(start(index), 60);
    run("set flag[0x140] = 1");
    run("break P1[0]+0x13 if u32[%u] > 0", GUEST_ROUNDS);
    for (int64_t round = 0, last = 0; round < 2; round++) {
        run_to("breakpoint", "continue");
        ck_assert_int_gt(value_of("u32[%u]", GUEST_ROUNDS), last);
        last = value_of("u32[%u]", GUEST_ROUNDS);
    }
}

/* The system script runs its loop all the while, and the miller's never starts. */
TEST_EACH(a_breakpoint_that_is_not_reached_leaves_the_game_alone, 2)
{
    ScriptedStub *stub = start(REDUX);
    attach(stub, 60);
    bool on_screen = the_session()->interactive = index;
    run("set flag[0x140] = 1");
    run("break P1[1]+0x1c");
    Reply reply = session_execute(the_session(), "continue");
    while (!stub->read_watches || !stub->running)
        session_resume(the_session(), &reply, RUN_BUDGET);
    int frames = stub->busy_frames, stops = stub->stops;
    for (int i = 0; i < 50; i++)
        session_resume(the_session(), &reply, RUN_BUDGET);
    ck_assert_int_eq(stub->stops, stops);
    ck_assert(on_screen || stub->busy_frames == frames);
    session_interrupt(the_session(), &reply);
    reply_free(&reply);
    ck_assert_int_gt(value_of("var[3]"), 0);
}

TEST_EACH(attaching_and_stepping_take_few_frames, 2)
{
    ScriptedStub *stub = start(REDUX);
    assert_lacks(attach(stub, 60), "does not stop");
    ck_assert_int_lt(stub->busy_frames, 90);
    run("set flag[0x140] = 1");
    run("until P1[0]+0x0e");
    if (index) run("break P1[1]+0x1c");
    if (index) run("watch flag[0x7ff]");
    run("step");
    for (int step = 0; step < 6; step++) {
        int before = stub->busy_frames;
        run_to("step", "step");
        ck_assert_int_le(stub->busy_frames - before, 4);
    }
}

TEST(a_scratchpad_of_zeros_is_not_trusted)
{
    ScriptedStub *stub = start(REDUX);
    stub->no_scratchpad = true;
    assert_contains(attach(stub, 60), "does not serve the scratchpad");
    assert_contains(run_text("print dt"), "unknown");
    assert_contains(run_error("verify"), "scratchpad");
    assert_contains(run_error("watch gflag[1]"), "fork");
    run("stepi");
    assert_contains(run_text("fork"), "lacks the scratchpad");
    const char *ticks = run_text("tick 2");
    assert_contains(ticks, "what=\"scratchpad\", dt=2");
}

TEST(a_real_scratchpad_of_zeros_is_left_as_it_was)
{
    run("open \"%s\"", data_path("guest/mill.field"));
    run("set dt = 0");
    attach(scripted_stub_start(REDUX, qemu_start_from_machine("")), 60);
    ck_assert_int_eq(value_of("u32[0x1f800000] + dt"), 0);
}

TEST(a_write_that_is_dropped_fails)
{
    ScriptedStub *stub = start(REDUX);
    attach(stub, 60);
    stub->drops_writes = true;
    assert_contains(run_error("set gold = 9"), "read back differently");
    ck_assert_int_eq(value_of("gold"), 500);
}

static const struct {
    Fault fault;
    const char *message;
} faults[] = {
    {FAULT_CHECKSUM, "checksum is wrong"}, {FAULT_NOISE, "not a packet"},
    {FAULT_DIGITS, "is not the memory"},   {FAULT_ENDLESS, "does not end"},
    {FAULT_SILENCE, "no answer in 2 s"},   {FAULT_DROP, "connection was lost"},
};

TEST_EACH(a_fault_keeps_the_last_state_and_frees_the_game, COUNT(faults))
{
    ScriptedStub *stub = start(OLDER_DUCKSTATION);
    attach(stub, faults[index].fault == FAULT_SILENCE ? 2 : 60);
    run("set flag[0x140] = 1");
    run("watch gold");
    run_to("watch", "continue");
    stub->fault = faults[index].fault;
    const char *message = run_error("continue");
    assert_contains(message, faults[index].message);
    assert_contains(message, format("127.0.0.1:%d", stub->port));
    if (faults[index].fault != FAULT_DROP) scripted_stub_expect_clean_exit(stub);

    assert_contains(run_error("set gold = 1"), "last state");
    ck_assert_int_eq(value_of("gold"), 507);
    run("fork");
    run("tick 5");
    ck_assert_int_eq(value_of("gold"), 514);
}

TEST(a_drop_during_a_run_is_a_fault)
{
    ScriptedStub *stub = start(DUCKSTATION);
    attach(stub, 60);
    the_session()->interactive = true;
    Reply reply = session_execute(the_session(), "continue");
    stub->fault = FAULT_DROP;
    while (reply.want == WANT_RESUME)
        session_resume(the_session(), &reply, RUN_BUDGET);
    const json_t *stop = json_object_get(reply.data, "stop");
    ck_assert_str_eq(json_get_text(stop, "reason"), "fault");
    assert_contains(json_get_text(stop, "message"), "connection was lost");
    reply_free(&reply);
    assert_contains(run_text("info contexts"), "miller");
}

TEST(the_last_state_stays_on_the_screen)
{
    ScriptedStub *stub = start(OLDER_DUCKSTATION);
    Terminal terminal =
        terminal_start(120, 40, format("-e 'attach %d --timeout 60' -e continue", stub->port));
    terminal_expect(&terminal, "running");
    stub->fault = FAULT_DROP;
    terminal_expect(&terminal, "connection was lost");
    terminal_expect(&terminal, "waits for flag[0x140]");
    terminal_type(&terminal, "quit\r");
    ck_assert_int_eq(terminal_finish(&terminal), 0);
}

TEST(another_game_is_refused_untouched)
{
    run("open \"%s\"", data_path("guest/mill.field"));
    run("set u32[0x8007c364] = 0");
    run("set dt = 0");
    ScriptedStub *stub = scripted_stub_start(DUCKSTATION, qemu_start_from_machine(""));
    assert_contains(run_error("attach %d --timeout 60", stub->port), "another game");
    scripted_stub_expect_clean_exit(stub);
    ck_assert_int_eq(stub->writes, 0);
    ck_assert_int_eq(the_session()->tabs.count, 1);
}

TEST(a_silent_or_refusing_port_and_bad_addresses)
{
    int port = 0, listener = listen_on_loopback(&port);
    assert_contains(run_error("attach %d --timeout 1", port), "no answer in 1 s");
    shutdown(listener, SHUT_RD); /* it refuses from here on, and the port stays ours */
    assert_contains(run_error("attach %d", port), "refused. Is the emulator's GDB server on");
    close(listener);
    static const char *const addresses[] = {"0", "65536", "localhost", "localhost:", "33x3", "-1"};
    for (size_t i = 0; i < COUNT(addresses); i++)
        ck_assert(!strstr(run_error("attach %s", addresses[i]), "connect"));
}

static void await_traps(const ScriptedStub *stub, Terminal *terminal)
{
    for (int waits = 0; !stub->traps; waits++) {
        ck_assert_msg(waits < 6000 && !stub->closed, "no trap was set:\n%s", terminal_screen(terminal));
        terminal_pump(terminal, 10);
    }
}

static int batch_finish(Terminal *terminal)
{
    int status = 0;
    ck_assert(waitpid(terminal->child, &status, 0) > 0 && WIFEXITED(status));
    vterm_free(terminal->vterm);
    array_free(&terminal->raw);
    return WEXITSTATUS(status);
}

static const struct {
    const char *arguments;
    int signal, status;
} exits[] = {
    {"-b -e continue", SIGTERM, 128 + SIGTERM},
    {"-b -e continue", SIGHUP, 128 + SIGHUP},
    {"-b -e continue", SIGINT, 0},
    {"-b -e tick -x -", SIGTERM, 128 + SIGTERM},
    {"-e continue", SIGTERM, 128 + SIGTERM},
    {"-e tick", SIGHUP, 128 + SIGHUP},
    {"-e continue -e quit", SIGINT, 0},
    {"-b -e tick -e open", 0, 0},
    {"-b -e tick -e nonsense", 0, 1},
    {"-e tick -e quit", 0, 0},
};

TEST_EACH(every_way_of_leaving_frees_the_game, COUNT(exits))
{
    ScriptedStub *stub = start(OLDER_DUCKSTATION);
    Terminal terminal = terminal_start(
        100, 30,
        format("-e 'attach %d --timeout 60' -e 'watch gold' %s", stub->port, exits[index].arguments));
    if (exits[index].signal) {
        await_traps(stub, &terminal);
        kill(terminal.child, exits[index].signal);
    }
    int status =
        starts_with(exits[index].arguments, "-b") ? batch_finish(&terminal) : terminal_finish(&terminal);
    ck_assert_int_eq(status, exits[index].status);
    scripted_stub_expect_clean_exit(stub);
}
