/* What the tests share. Each test runs in a process and a scratch folder of its own, which is also its home.
 */
#pragma once

#include "shell/present.h"
#include "shell/session.h"

#include <check.h>

/* TEST(name) { ... } defines a test and adds it to the suite. TEST_EACH runs it for each `index` below
 * `count`. */
#define TEST_EACH(name, count)                                                                               \
    static void name(int index);                                                                             \
    __attribute__((constructor)) static void name##_add(void)                                                \
    {                                                                                                        \
        static const TTest test = {#name, name, __FILE__, __LINE__};                                         \
        test_add(&test, (int)(count));                                                                       \
    }                                                                                                        \
    static void name(int index)
#define TEST(name) TEST_EACH(name, 1)

void test_add(const TTest *test, int count);

/* Ends the test as skipped, with the reason. Its whole program then shows as skipped. */
_Noreturn void test_skip(const char *reason);

/* What these return lasts until the test ends. */
PRINTF_LIKE(1, 2) const char *format(const char *pattern, ...);
const char *data_path(const char *name); /* under tests/data */
Bytes read_file(const char *path);
const json_t *read_json(const char *path);
const char *write_file(const char *name, Bytes bytes);
const char *write_text(const char *name, const char *text);

/* Runs a sed script on a file. */
void change_file(const char *path, const char *script);

#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "`%s` is not in:\n%s", part, text)
#define assert_lacks(text, part) ck_assert_msg(!strstr(text, part), "`%s` is in:\n%s", part, text)

/* The test's own session, made when first asked for. */
Session *the_session(void);
Machine *the_machine(void);

/* Runs a command that must succeed, and returns its data. */
PRINTF_LIKE(1, 2) const json_t *run(const char *command, ...);

/* The same, returning the text that a user would read. */
PRINTF_LIKE(1, 2) const char *run_text(const char *command, ...);

/* Runs a command that must fail, and returns its message. */
PRINTF_LIKE(1, 2) const char *run_error(const char *command, ...);

/* Runs a command that must stop for `reason`, and returns the stop. */
const json_t *run_to(const char *reason, const char *command);
PRINTF_LIKE(1, 2) int64_t value_of(const char *expression, ...);

/* Opens source text, or a scene of the made-up disc. */
void open_source(const char *source);
void open_fixture_scene(const char *scene);

static inline const char *repeated(const char *line, int count)
{
    Text text = {0};
    while (count--)
        text_add(&text, line);
    const char *all = format("%s", text_string(&text));
    array_free(&text);
    return all;
}

/* For a Progress: cancels at every report after as many as the int that `left` points to. */
static inline bool cancel_after(void *left, const char *task, uint64_t done, uint64_t total)
{
    return --*(int *)left >= 0;
}

/* The same for each report of the task of that name. */
static inline bool cancel_task(void *name, const char *task, uint64_t done, uint64_t total)
{
    return !same(task, name);
}

/* The last engine call of that name; NULL if there is none. */
const json_t *last_call(const char *name);

/* Runs the real program through the shell, as `$SCENEDBG arguments`. */
typedef struct {
    int status;
    const char *out, *err;
} Ran;

PRINTF_LIKE(1, 2) Ran run_program(const char *arguments, ...);

/* A small generator whose sequence depends on its seed alone. */
typedef struct {
    uint64_t state;
} Random;

uint32_t random_below(Random *random, uint32_t limit);
