#include "tui/view/terminal.h"

#include "base/descriptor.h"

#include <fcntl.h>
#include <langinfo.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { ESCAPE_DELAY = 25 };

/* There is one terminal, and signal handlers must reach it. */
static SCREEN *screen;
static int wake_pipe[2];
static volatile sig_atomic_t ending_signal, resized, interrupted;

static void on_signal(int number)
{
    if (number == SIGWINCH)
        resized = 1;
    else if (number == SIGINT)
        interrupted = 1;
    else
        ending_signal = number;
    ssize_t ignored = write(wake_pipe[1], "", 1); /* a full pipe will wake the wait anyway */
    (void)ignored;
}

static void on_crash(int number)
{
    endwin(); /* not safe in a handler, but the alternative is a ruined terminal */
    raise(number);
}

static void catch_signals(void)
{
    static const int waking[] = {SIGWINCH, SIGINT, SIGTERM, SIGHUP, SIGQUIT},
                     fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < COUNT(waking); i++)
        sigaction(waking[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    for (size_t i = 0; i < COUNT(fatal); i++)
        sigaction(fatal[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND}, NULL);
}

bool terminal_open(Error *error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return fail(error, "the screen needs a terminal; for a pipe or a script, add -b or --json");
    if (!pipe_open(wake_pipe, O_NONBLOCK)) return fail(error, "too many open files");
    catch_signals();
    screen = newterm(NULL, stdout, stdin);
    if (screen && !tigetstr("cup")) terminal_close();
    if (!screen)
        return fail(error, "the terminal type `%s` cannot show the screen; set TERM, or add -b",
                    getenv("TERM") ? getenv("TERM") : "");
    raw();
    noecho();
    nonl();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_DELAY);
    mouseinterval(0);
    return true;
}

void terminal_close(void)
{
    terminal_use_mouse(false);
    endwin();
    delscreen(screen);
    screen = NULL;
    close(wake_pipe[0]);
    close(wake_pipe[1]);
    wake_pipe[1] = -1;
}

void terminal_use_mouse(bool on)
{
    mousemask(on ? BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0, NULL);
}

bool terminal_is_utf8(void)
{
    return same(nl_langinfo(CODESET), "UTF-8");
}

static Key waiting_key(void)
{
    struct winsize size;
    if (resized) {
        resized = 0;
        if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
            resize_term(size.ws_row, size.ws_col);
        clearok(curscr, true);
        return SPECIAL(KEY_RESIZE);
    }
    if (interrupted) {
        interrupted = 0;
        return CONTROL('c');
    }
    if (terminal_is_utf8()) {
        wint_t character = 0;
        int kind = get_wch(&character);
        return kind == ERR ? NO_KEY : kind == KEY_CODE_YES ? SPECIAL((Key)character) : (Key)character;
    }
    /* Elsewhere get_wch loses the key after one that it cannot read. */
    int byte = 0;
    while ((byte = getch()) >= 0x80 && byte < KEY_MIN)
        continue;
    return byte == ERR ? NO_KEY : byte >= KEY_MIN ? SPECIAL(byte) : byte;
}

Key terminal_key(int milliseconds)
{
    Key key = waiting_key(); /* curses buffers keys, so it must be drained before a poll */
    if (key != NO_KEY || ending_signal) return key;
    struct pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {wake_pipe[0], POLLIN, 0}};
    poll(sources, COUNT(sources), milliseconds);
    if (sources[0].revents & (POLLHUP | POLLERR | POLLNVAL)) ending_signal = SIGHUP;
    for (char drained[64]; sources[1].revents && read(wake_pipe[0], drained, sizeof drained) > 0;)
        continue;
    return waiting_key();
}

int terminal_ending_signal(void)
{
    return ending_signal;
}

void terminal_leave(void)
{
    endwin();
}

void terminal_return(void)
{
    interrupted = 0;
    resized = 1; /* it may have been, meanwhile */
    refresh();
}
