/* What a target does to a session, and what must hold of every reply. */
#include "base/lines.h"
#include "base/utf8.h"
#include "fuzz/fuzz.h"
#include "support/confine.h"

enum { RUN_UNITS = 2000, RUN_SLICES = 2, PROGRESS_REPORTS = 40 };

static Session *session;
static int reports_left;

/* Work is bounded by a count, and not by the clock, so that a finding can be repeated. */
static bool report(void *data, const char *task, uint64_t done, uint64_t total)
{
    reports_left -= total ? 1 : PROGRESS_REPORTS / 2;
    return reports_left > 0;
}

Session *fuzz_session(void)
{
    if (!session) {
        session = offline_session();
        session->progress.report = report;
    }
    return session;
}

void fuzz_session_close(void)
{
    if (session) session_free(session);
    session = NULL;
}

static void require_printable(const char *line, const char *output)
{
    for (const char *at = output; *at;) {
        uint32_t character = utf8_next(&at);
        require(character == '\n' || (character >= ' ' && (character < 0x7F || character >= 0xA0)),
                "`%s` shows the control character %#x", line, character);
    }
}

static void require_safe(const char *line, Reply *reply)
{
    Text text = {0};
    reply_show(reply, &text);
    require_printable(line, text_string(&text));
    array_free(&text);

    char *json = reply_json(reply);
    json_t *parsed = json ? json_loads(json, JSON_ALLOW_NUL, NULL) : NULL;
    require(parsed, "`%s` does not give JSON", line);
    for (const char *c = json; *c; c++)
        require((int8_t)*c >= ' ', "`%s` does not give one line of ASCII", line);
    require(reply->ok || *json_get_text(parsed, "error"), "`%s` fails without a reason", line);
    json_decref(parsed);
    free(json);
}

bool try_line(const char *line)
{
    reports_left = PROGRESS_REPORTS;
    Reply reply = session_execute(fuzz_session(), line);
    for (int slice = 0; reply.want == WANT_RESUME; slice++) {
        if (slice < RUN_SLICES)
            session_resume(session, &reply, RUN_UNITS);
        else
            session_interrupt(session, &reply);
    }
    require_safe(line, &reply);
    bool ok = reply.ok;
    reply_free(&reply);
    return ok;
}

void try_lines(const char *lines)
{
    Lines each = lines_open(bytes_of_string(lines));
    for (const char *line; (line = lines_next(&each));)
        if (!line_is_blank(line)) try_line(line);
    lines_close(&each);
}

void explore(void)
{
    try_lines(
        "info contexts\ninfo records --csv\nlist\ncheck\ngraph\nxref flag\nreach .\nstep 3\ninfo fields\n"
        "continue\ninfo contexts\nbacktrace\ninfo variables\ncalls --last 20\nreverse-step\nwhy");
}

void require_round_trip(void)
{
    const Machine *machine = session_debugger(session)->machine;
    int scene = machine_scene(machine);
    if (scene == NOWHERE) return;
    Text source = {0};
    machine->game->disassemble(machine->program, scene, &(ListingOptions){0}, &source);
    put_file("again.s", text_bytes(&source));
    array_free(&source);

    Buffer again = {0};
    Error error;
    require(load_assemble(&(OpenOptions){.file = "again.s", .vm = machine->game->name}, &again, NULL, NULL,
                          &error),
            "the listing does not assemble: %s", error.message);
    const Scene *listed = program_scene(machine->program, scene);
    require(bytes_equal(buffer_bytes(&again), bytes_slice(buffer_bytes(&listed->bytes), 0, listed->size)),
            "the listing assembles to other bytes");
    array_free(&again);
}
