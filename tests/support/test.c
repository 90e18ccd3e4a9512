#include "support/test.h"
#include "commands/table.h"

#include <stdio.h>
#include <sys/wait.h>

static Session *session;
static StringList strings;
static json_t *kept;

static const char *keep_string(char *string)
{
    array_push(&strings, string);
    return string;
}

static const json_t *keep_json(json_t *value)
{
    if (!kept) kept = json_array();
    json_array_append_new(kept, value);
    return value;
}

/* Declares `name`, the variadic arguments after `pattern` formatted by it. */
#define FORMATTED(name, pattern)                                                                             \
    Text formatted = {0};                                                                                    \
    text_add_formatted(&formatted, pattern);                                                                 \
    const char *(name) = keep_string(text_take(&formatted))

const char *format(const char *pattern, ...)
{
    FORMATTED(result, pattern);
    return result;
}

const char *data_path(const char *name)
{
    return format("%s/%s", getenv("SCENEDBG_TEST_DATA"), name);
}

Bytes read_file(const char *path)
{
    File file;
    Error error;
    ck_assert_msg(file_open(&file, path, &error) && file_hold(&file, 0, file.size, &error), "%s",
                  error.message);
    Bytes bytes = {(const uint8_t *)keep_string(copy_chars((const char *)file.data, file.size)), file.size};
    file_close(&file);
    return bytes;
}

const json_t *read_json(const char *path)
{
    json_t *value = json_load_file(path, 0, NULL);
    ck_assert_msg(value, "%s is not JSON", path);
    return keep_json(value);
}

const char *write_file(const char *name, Bytes bytes)
{
    FILE *stream = fopen(name, "wb");
    ck_assert(stream && (bytes.size == 0 || fwrite(bytes.data, bytes.size, 1, stream) == 1) &&
              fclose(stream) == 0);
    return name;
}

const char *write_text(const char *name, const char *text)
{
    return write_file(name, bytes_of_string(text));
}

Session *the_session(void)
{
    return session ? session : (session = session_new(command_groups));
}

Machine *the_machine(void)
{
    return session_debugger(the_session())->machine;
}

static Reply execute(const char *line, bool should_succeed)
{
    Reply reply = session_execute_whole(the_session(), line);
    if (reply.ok != should_succeed)
        ck_abort_msg("`%.300s` %s%s", line,
                     reply.ok ? "should have failed" : "failed: ", reply.ok ? "" : reply.error.message);
    return reply;
}

const json_t *run(const char *command, ...)
{
    FORMATTED(line, command);
    Reply reply = execute(line, true);
    SCOPED char *json = reply.rows.key ? reply_json(&reply) : NULL;
    const json_t *data = keep_json(json ? json_loads(json, 0, NULL) : json_incref(reply.data));
    reply_free(&reply);
    return data;
}

const char *run_text(const char *command, ...)
{
    FORMATTED(line, command);
    Reply reply = execute(line, true);
    Text text = {0};
    reply_show(&reply, &text);
    reply_free(&reply);
    return keep_string(text_take(&text));
}

const char *run_error(const char *command, ...)
{
    FORMATTED(line, command);
    Reply reply = execute(line, false);
    const char *message = format("%s", reply.error.message);
    reply_free(&reply);
    return message;
}

const json_t *run_to(const char *reason, const char *command)
{
    const json_t *stop = json_object_get(run("%s", command), "stop");
    ck_assert_msg(same(json_get_text(stop, "reason"), reason), "`%s` stopped as %s, not %s, at %s: %s",
                  command, json_get_text(stop, "reason"), reason, json_get_text(stop, "location"),
                  json_get_text(stop, "message"));
    return stop;
}

int64_t value_of(const char *expression, ...)
{
    FORMATTED(text, expression);
    return json_get_number(run("print %s", text), "value");
}

void change_file(const char *path, const char *script)
{
    ck_assert_int_eq(system(format("sed -i '%s' %s", script, path)), 0);
}

void open_source(const char *source)
{
    run("open %s", write_text("test.s", source));
}

void open_fixture_scene(const char *scene)
{
    run("open \"%s\" %s", data_path("legaia/disc/disc.cue"), scene);
}

const json_t *last_call(const char *name)
{
    const json_t *calls = json_object_get(run("calls %s", name), "calls");
    return json_array_get(calls, json_array_size(calls) - 1);
}

Ran run_program(const char *arguments, ...)
{
    FORMATTED(text, arguments);
    int status = system(format("\"$SCENEDBG\" >stdout.txt 2>stderr.txt %s", text));
    return (Ran){WIFEXITED(status) ? WEXITSTATUS(status) : -1, (const char *)read_file("stdout.txt").data,
                 (const char *)read_file("stderr.txt").data};
}

uint32_t random_below(Random *random, uint32_t limit)
{
    uint64_t mixed = random->state += UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)(bytes_hash((Bytes){(const uint8_t *)&mixed, sizeof mixed}, mixed >> 32) >> 16) % limit;
}

/* Closing the session runs its clean-up under the sanitizers too. */
__attribute__((destructor)) static void release(void)
{
    if (session) session_free(session);
    strings_free(&strings);
    json_decref(kept);
}
