/* The front end with no screen: results go to standard output, as text or JSON, and messages to standard
 * error. */
#include "base/clock.h"
#include "base/lines.h"
#include "base/utf8.h"
#include "cli/cli.h"
#include "shell/present.h"
#include "tui/editor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>

#include <unistd.h>

enum { PROGRESS_INTERVAL = 100 };

typedef struct {
    Session *session;
    const Invocation *invocation;
    bool failed, done;
} Batch;

static volatile sig_atomic_t interrupted, ending_signal;
static bool progress_shown;

/* Set once a command has been told of Ctrl-C, and has answered in its own way. */
static bool interrupt_heard;

static bool hear_interrupt(void)
{
    return interrupt_heard = interrupted;
}

static void forget_heard_interrupt(void)
{
    if (interrupt_heard) interrupted = 0;
    interrupt_heard = false;
}

static void clear_progress(void)
{
    if (progress_shown) fputs("\r\033[K", stderr);
    progress_shown = false;
}

static void print_message(const char *prefix, const char *message)
{
    clear_progress();
    SCOPED Text text = {0};
    utf8_add_printable(&text, message);
    fprintf(stderr, "%s%s\n", prefix, text_string(&text));
}

void complain(const char *message)
{
    print_message("scenedbg: ", message);
}

/* Editors look for file:line:column at the very start of a line. */
void complain_of(const Error *error)
{
    print_message(error->cause && error->column ? "" : "scenedbg: ", error->message);
}

static void on_interrupt(int number)
{
    interrupted = 1;
    if (number == SIGINT) return;
    ending_signal = number;
    int saved = errno; /* so that a wait for standard input that is just about to begin ends too */
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    errno = saved;
}

static bool report_progress(void *data, const char *task, uint64_t done, uint64_t total)
{
    static int64_t last;
    if (!last) last = milliseconds_now(); /* quick work shows nothing */
    if (total && milliseconds_now() - last > PROGRESS_INTERVAL && isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r%s: %d%%\033[K", task, (int)(100.0 * (double)done / (double)total));
        progress_shown = true;
        last = milliseconds_now();
    }
    return !hear_interrupt();
}

void batch_watch_progress(Session *session)
{
    /* None of these kills us outright, since a live game must be let go. With no SA_RESTART, they also end a
     * wait for standard input. */
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    session->progress = (Progress){report_progress, NULL};
}

bool write_output(const char *text)
{
    clear_progress();
    if (ferror(stdout)) return false;
    if (fputs(text, stdout) != EOF && fflush(stdout) == 0) return true;
    if (errno != EPIPE) fprintf(stderr, "scenedbg: cannot write the output: %s\n", strerror(errno));
    return false;
}

static void emit(Batch *batch, const char *text)
{
    if (!write_output(text)) batch->failed = batch->done = true;
}

/* A terminal takes long over a long text. False if the user has cut it short. */
static bool emit_in_pieces(Batch *batch, Text *text)
{
    enum { PIECE = 16 * 1024 };
    forget_heard_interrupt();
    char *at = text->items;
    for (char *end; at && *at && !ferror(stdout); at = end) {
        if (at > text->items && hear_interrupt()) return false;
        end = at + strnlen(at, PIECE);
        end += strcspn(end, "\n");
        end += *end != '\0';
        char next = *end;
        *end = '\0';
        emit(batch, at);
        *end = next;
    }
    return true;
}

static void finish_run(Batch *batch, Reply *reply)
{
    while (reply->want == WANT_RESUME) {
        if (hear_interrupt() || batch->done)
            session_interrupt(batch->session, reply);
        else
            session_resume(batch->session, reply, RUN_BUDGET);
        SCOPED Text output = {0};
        if (!batch->invocation->json) reply_drain_output(reply, &output);
        if (output.count) emit(batch, output.items);
    }
}

/* `file` is where the line came from, or NULL. */
static void run_line(Batch *batch, const char *line, const char *file, int number)
{
    if (line_is_blank(line)) return;
    SCOPED_BY(reply_free) Reply reply = session_execute(batch->session, line);
    serve_editor(batch->session, &reply, NULL, NULL);
    finish_run(batch, &reply);

    SCOPED Text text = {0}, warning = {0};
    if (batch->invocation->json) {
        SCOPED char *json = reply_json(&reply);
        emit(batch, json);
        emit(batch, "\n");
    } else {
        text_add(&warning, json_get_text(reply.data, "warning"));
        json_object_del(reply.data, "warning"); /* standard output may be CSV or a graph */
        reply_show(&reply, &text);
        if (!emit_in_pieces(batch, &text)) reply.ok = fail(&reply.error, "interrupted");
    }
    if (warning.count) complain(text_string(&warning));
    if (!reply.ok && !batch->invocation->json) {
        if (file) error_locate_line(&reply.error, file, number, 0);
        complain_of(&reply.error);
    }
    batch->failed |= !reply.ok;
    forget_heard_interrupt();
    batch->done |= ending_signal || reply.want == WANT_QUIT || (!reply.ok && !batch->invocation->keep_going);
}

/* Ctrl-C that no command was slow enough to hear ends the batch. */
static void run_text(Batch *batch, Bytes text, const char *file, int lines_before)
{
    SCOPED_BY(lines_close) Lines lines = lines_open(text);
    for (const char *line; !batch->done && (line = lines_next(&lines));) {
        if (interrupted && !ending_signal) complain("interrupted");
        if (interrupted)
            batch->failed = batch->done = true;
        else
            run_line(batch, line, file, lines_before + lines.number);
    }
}

/* Each line is answered before the next is read, so that another program can hold a conversation. */
static void run_standard_input(Batch *batch)
{
    SCOPED Text line = {0};
    for (int number = 0, c = 0; !batch->done && c != EOF; number++) {
        text_truncate(&line, 0);
        while ((c = getchar()) != EOF && c != '\n')
            if (line.count <= LINE_LIMIT) text_add_char(&line, (char)c);
        if (c == EOF && interrupted) break; /* the line may be only half there */
        if (!looks_like_text(text_bytes(&line))) {
            complain("standard input is not text in UTF-8; UTF-16 is read only from a file, as in `-x FILE`");
            batch->failed = batch->done = true;
        }
        run_text(batch, text_bytes(&line), "standard input", number);
        if (batch->invocation->json) interrupted = 0; /* it was for a run that has just ended by itself */
    }
    batch->failed |= interrupted;
}

static void run_file(Batch *batch, const char *path)
{
    File file;
    Error error;
    if (file_open_text(&file, path, &error)) {
        run_text(batch, file_bytes(&file), path, 0);
        file_close(&file);
    } else {
        complain(error.message);
        batch->failed = batch->done = true;
    }
}

int batch_run(Session *session, const Invocation *invocation)
{
    Batch batch = {session, invocation};
    session->prints_pages = !invocation->json;
    array_each (script, &invocation->scripts) {
        if (batch.done) break;
        if (!script->is_file)
            run_text(&batch, bytes_of_string(script->text), NULL, 0);
        else if (same(script->text, "-"))
            run_standard_input(&batch);
        else
            run_file(&batch, script->text);
    }
    if (!batch.done && invocation->shell_command.count)
        run_line(&batch, text_string(&invocation->shell_command), NULL, 0);
    if (ending_signal) return EXIT_SIGNAL + ending_signal;
    if (session->collecting && !batch.done) complain("a command list has no `end`");
    return batch.failed || session->collecting ? EXIT_FAILURE : EXIT_SUCCESS;
}
