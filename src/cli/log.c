/* --log: every engine call, as JSON Lines. */
#include "cli/cli.h"
#include "shell/consent.h"
#include "shell/present.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void log_call(void *stream, const Debugger *debugger, const Call *call)
{
    json_t *object = json_call(debugger->machine, call);
    json_dumpf(object, stream, JSON_COMPACT | JSON_ENSURE_ASCII);
    fputc('\n', stream);
    json_decref(object);
}

static bool is_earlier_log(const Output *output, Bytes old)
{
    json_t *first =
        json_loadb((const char *)old.data, old.size, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL);
    bool is_call =
        json_object_get(first, "frame") && json_object_get(first, "name") && json_object_get(first, "args");
    json_decref(first);
    return is_call;
}

static bool cannot_write(const char *path, Error *error)
{
    return fail(error, "%s: cannot write the log: %s", path, strerror(errno));
}

FILE *log_open(Session *session, const char *path, Reply *reply)
{
    /* Where the shell has sent one of these to a file, opening it again would empty that. */
    int shared = same(path, "/dev/stdout") ? STDOUT_FILENO : same(path, "/dev/stderr") ? STDERR_FILENO : -1;
    if (shared < 0 &&
        !may_write(session, &(Output){path, .is_earlier = is_earlier_log, .noun = "a log"}, NULL, reply))
        return NULL;
    FILE *log = shared < 0 ? fopen(path, "we") : fdopen(fcntl(shared, F_DUPFD_CLOEXEC, 0), "w");
    if (!log) {
        cannot_write(path, &reply->error);
        return NULL;
    }
    if (shared >= 0) setvbuf(log, NULL, _IOLBF, 0);
    session->log_path = path;
    session_listen(session, log_call, log);
    return log;
}

bool log_close(Session *session, FILE *log, Error *error)
{
    session_listen(session, NULL, NULL);
    bool written = !ferror(log);
    return (fclose(log) == 0 && written) || cannot_write(session->log_path, error);
}
