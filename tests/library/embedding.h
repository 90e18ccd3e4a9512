/* What the tests of the public library share. */
#pragma once

#include "scenedbg/scenedbg.h"
#include "support/test.h"

static scenedbg *game;

static void free_game(void)
{
    scenedbg_free(game);
}

/* Each test has a process of its own, and so a debugger of its own. */
__attribute__((constructor)) static void make_game(void)
{
    game = scenedbg_new();
    atexit(free_game);
}

#define assert_ok(call)                                                                                      \
    do {                                                                                                     \
        bool succeeded = (call);                                                                             \
        ck_assert_msg(succeeded && !*scenedbg_error(game), "%s: %s", #call, scenedbg_error(game));           \
    } while (0)

#define assert_fails(call, message)                                                                          \
    do {                                                                                                     \
        ck_assert(!(call));                                                                                  \
        assert_contains(scenedbg_error(game), message);                                                      \
    } while (0)

#define assert_stops(call, reason)                                                                           \
    do {                                                                                                     \
        assert_ok(call);                                                                                     \
        ck_assert_int_eq(scenedbg_stop_reason(game), SCENEDBG_STOP_##reason);                                \
    } while (0)

static inline const char *command(const char *line)
{
    const char *reply = scenedbg_command(game, line);
    ck_assert_msg(!*scenedbg_error(game), "%s: %s", line, reply);
    return reply;
}

static inline int64_t value(const char *expression)
{
    int64_t result = 0;
    assert_ok(scenedbg_evaluate(game, expression, &result));
    return result;
}

static inline void open_demo(void)
{
    assert_ok(scenedbg_open(game, NULL, NULL));
}

static inline void open_text(const char *vm, const char *source)
{
    assert_ok(scenedbg_open_files(game, &(scenedbg_files){write_text("code.s", source), .vm = vm}));
}

static inline scenedbg_moment now(void)
{
    scenedbg_moment moment;
    assert_ok(scenedbg_now(game, &moment));
    return moment;
}
