#include "support/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <utmp.h>

enum { PATIENCE = 120, POLL_MILLISECONDS = 20, FRAME_POLLS = 50 };

Terminal terminal_start(int columns, int rows, const char *arguments)
{
    Terminal terminal = {.vterm = vterm_new(rows, columns)};
    vterm_set_utf8(terminal.vterm, true);
    vterm_screen_enable_altscreen(vterm_obtain_screen(terminal.vterm), true);
    vterm_screen_reset(vterm_obtain_screen(terminal.vterm), true);
    struct winsize size = {(unsigned short)rows, (unsigned short)columns};
    ck_assert(openpty(&terminal.master, &terminal.slave, NULL, NULL, &size) == 0 &&
              tcgetattr(terminal.slave, &terminal.modes) == 0);
    if ((terminal.child = fork()) == 0) {
        close(terminal.master);
        login_tty(terminal.slave);
        setenv("TERM", "xterm-256color", true);
        execl("/bin/sh", "sh", "-c", format("exec \"$SCENEDBG\" %s", arguments), (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    fcntl(terminal.master, F_SETFL, O_NONBLOCK);
    return terminal;
}

bool terminal_pump(Terminal *terminal, int milliseconds)
{
    char chunk[16384];
    ssize_t size = 0;
    bool any = false;
    poll(&(struct pollfd){terminal->master, POLLIN, 0}, 1, milliseconds);
    while ((size = read(terminal->master, chunk, sizeof chunk)) > 0) {
        vterm_input_write(terminal->vterm, chunk, (size_t)size);
        text_add_chars(&terminal->raw, chunk, (size_t)size);
        any = true;
    }
    return any;
}

void terminal_type(Terminal *terminal, const char *keys)
{
    for (time_t start = time(NULL); *keys;) {
        ssize_t written = write(terminal->master, keys, strlen(keys));
        keys += MAX(written, 0);
        terminal_pump(terminal, written > 0 ? 0 : POLL_MILLISECONDS);
        if (time(NULL) - start > PATIENCE) ck_abort_msg("the program takes no more keys");
    }
}

void terminal_click(Terminal *terminal, int column, int row)
{
    terminal_type(terminal, format("\033[<0;%d;%dM", column + 1, row + 1));
}

void terminal_drag(Terminal *terminal, int column, int row, int to_column, int to_row)
{
    terminal_click(terminal, column, row);
    terminal_type(terminal, format("\033[<0;%d;%dm", to_column + 1, to_row + 1));
}

void terminal_resize(Terminal *terminal, int columns, int rows)
{
    /* A fresh screen, since libvterm cannot reflow down to every size; the program redraws all of it. */
    terminal_pump(terminal, 0);
    vterm_free(terminal->vterm);
    terminal->vterm = vterm_new(rows, columns);
    vterm_set_utf8(terminal->vterm, true);
    vterm_screen_reset(vterm_obtain_screen(terminal->vterm), true);
    ioctl(terminal->master, TIOCSWINSZ, &(struct winsize){(unsigned short)rows, (unsigned short)columns});
}

const char *terminal_screen(const Terminal *terminal)
{
    int rows = 0, columns = 0;
    vterm_get_size(terminal->vterm, &rows, &columns);
    Text text = {0};
    for (int row = 0; row < rows; row++) {
        char line[4096];
        size_t length = vterm_screen_get_text(vterm_obtain_screen(terminal->vterm), line, sizeof line,
                                              (VTermRect){row, row + 1, 0, columns});
        while (length && line[length - 1] == ' ')
            length--;
        text_printf(&text, "%.*s\n", (int)length, line);
    }
    const char *screen = format("%s", text_string(&text));
    array_free(&text);
    return screen;
}

/* A frame may come in several pieces. It is whole once the cursor rests on the prompt. A screen that keeps
 * moving, or has no prompt, is taken as it is after a while. */
static const char *whole_frame(Terminal *terminal)
{
    for (int i = 0; i < FRAME_POLLS; i++) {
        int rows = 0, columns = 0;
        VTermPos cursor;
        vterm_get_size(terminal->vterm, &rows, &columns);
        vterm_state_get_cursorpos(vterm_obtain_state(terminal->vterm), &cursor);
        bool on_prompt = cursor.row == rows - 2;
        if (!terminal_pump(terminal, on_prompt ? 0 : POLL_MILLISECONDS) && on_prompt) break;
    }
    return terminal_screen(terminal);
}

typedef enum { SHOWS, LACKS, EQUALS } Expectation;

static const char *await(Terminal *terminal, Expectation expectation, const char *text)
{
    time_t start = time(NULL);
    for (const char *screen = terminal_screen(terminal);;) {
        if (expectation == EQUALS ? same(screen, text)
                                  : (strstr(screen, text) != NULL) == (expectation == SHOWS))
            return whole_frame(terminal);
        if (time(NULL) - start > PATIENCE / 4)
            ck_abort_msg("the screen should %s:\n%s\nbut is:\n%s", expectation == LACKS ? "not show" : "show",
                         text, screen);
        if (terminal_pump(terminal, POLL_MILLISECONDS)) screen = terminal_screen(terminal);
    }
}

const char *terminal_expect(Terminal *terminal, const char *text)
{
    return await(terminal, SHOWS, text);
}

void terminal_expect_gone(Terminal *terminal, const char *text)
{
    await(terminal, LACKS, text);
}

void terminal_expect_picture(Terminal *terminal, const char *name)
{
    const char *path = data_path(format("screens/%s.txt", name));
    if (getenv("UPDATE_SCREENS")) {
        while (terminal_pump(terminal, 500))
            continue;
        write_text(path, terminal_screen(terminal));
    }
    await(terminal, EQUALS, (const char *)read_file(path).data);
}

int terminal_finish(Terminal *terminal)
{
    int status = 0;
    for (time_t start = time(NULL); waitpid(terminal->child, &status, WNOHANG) == 0;
         terminal_pump(terminal, POLL_MILLISECONDS))
        if (time(NULL) - start > PATIENCE)
            ck_abort_msg("the program has not ended:\n%s", terminal_screen(terminal));
    terminal_pump(terminal, 0);

    struct termios modes;
    ck_assert(tcgetattr(terminal->master, &modes) == 0 && modes.c_lflag == terminal->modes.c_lflag &&
              modes.c_iflag == terminal->modes.c_iflag);
    const char *last_entry = text_string(&terminal->raw);
    for (const char *at = last_entry; (at = strstr(at, "\033[?1049h")); at++)
        last_entry = at;
    ck_assert_msg(!strstr(last_entry, "\033[?1049h") || strstr(last_entry, "\033[?1049l"),
                  "the program did not leave the alternate screen:\n%s", terminal_screen(terminal));
    close(terminal->master);
    close(terminal->slave);
    vterm_free(terminal->vterm);
    array_free(&terminal->raw);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}
