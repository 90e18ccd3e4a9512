/* Runs a command with the screen alive, and serves what its reply asks for. */
#include "shell/present.h"
#include "tui/editor.h"
#include "tui/panes/panes.h"
#include "tui/screen.h"

enum { REDRAW_INTERVAL = 50, FRAMES_PER_SECOND = 60, PLAY_BUDGET = 16, TYPEAHEAD_LIMIT = 65536 };
enum { READING_START = 700, READING_PER_BYTE = 35, READING_LIMIT = 4000 };

/* Keys typed during long work wait their turn. True if the work should stop. */
static bool user_interrupts(Screen *screen, int wait, bool by_any_key)
{
    for (Key key; (key = terminal_key(wait)) != NO_KEY; wait = 0) {
        if (key == SPECIAL(KEY_RESIZE) || key == SPECIAL(KEY_MOUSE)) continue;
        if (key == CONTROL('c')) screen->typeahead.count = 0;
        if (key == CONTROL('c') || key == ESCAPE ||
            (by_any_key && (key == ' ' || key == '\r' || key >= SPECIAL_KEY)))
            return true;
        if (screen->typeahead.count < TYPEAHEAD_LIMIT) array_push(&screen->typeahead, key);
        if (by_any_key) return true;
    }
    return terminal_ending_signal();
}

static void set_status(Screen *screen, const char *status)
{
    text_truncate(&screen->status, 0);
    text_add(&screen->status, status);
}

/* The machine may be anywhere in its history meanwhile, so only the title bar is drawn. */
bool screen_report_progress(void *data, const char *task, uint64_t done, uint64_t total)
{
    Screen *screen = data;
    if (milliseconds_now() - screen->drawn_at < REDRAW_INTERVAL) return !screen->cancelled;
    SCOPED_BY(line_free) Line line = {0};
    line_printf(&line, STYLE_BAR, " %s", task);
    if (total) line_printf(&line, STYLE_BAR, ": %d%%", (int)(100.0 * (double)done / (double)total));
    line_add(&line, STYLE_BAR, "  (Ctrl-C interrupts)");
    line_draw(&line, (Placement){0, 0, COLS, .fill = STYLE_BAR});
    refresh();
    screen->drawn_at = milliseconds_now();
    screen->cancelled |= user_interrupts(screen, 0, false);
    return !screen->cancelled;
}

static void show_output(Screen *screen, Reply *reply)
{
    SCOPED Text text = {0};
    reply_drain_output(reply, &text);
    screen_say(screen, STYLE_PLAIN, text_string(&text));
}

static void run_at_full_speed(Screen *screen, Reply *reply)
{
    screen->hurried = true;
    for (int64_t looked = 0; reply->want == WANT_RESUME;) {
        session_resume(screen->session, reply, RUN_BUDGET);
        show_output(screen, reply);
        int64_t now = milliseconds_now();
        if (reply->want != WANT_RESUME || now == looked) continue;
        looked = now;
        if (user_interrupts(screen, 0, false)) session_interrupt(screen->session, reply);
        if (now - screen->drawn_at >= REDRAW_INTERVAL) screen_draw(screen);
    }
    screen->hurried = false;
}

/* How long the dialogue since call `after` takes to read. */
static int64_t reading_time(const Machine *machine, uint64_t after)
{
    Conversation news = machine_conversation(machine, after);
    const Utterance *page = conversation_last_text(&news);
    return page ? MIN(READING_START + READING_PER_BYTE * (int64_t)strlen(page->text), READING_LIMIT) : 0;
}

static void run_at_game_speed(Screen *screen, Reply *reply)
{
    const Machine *machine = session_debugger(screen->session)->machine;
    int64_t start = milliseconds_now();
    for (uint64_t first_frame = machine->clock.frame; reply->want == WANT_RESUME;) {
        Clock before = machine->clock;
        for (int64_t until = milliseconds_now() + REDRAW_INTERVAL; reply->want == WANT_RESUME &&
                                                                   machine->clock.frame == before.frame &&
                                                                   milliseconds_now() < until;)
            session_resume(screen->session, reply, PLAY_BUDGET);
        show_output(screen, reply);
        start += reading_time(machine, before.calls);

        int64_t due = start + (int64_t)(machine->clock.frame - first_frame) * 1000 / FRAMES_PER_SECOND;
        do {
            screen_draw(screen);
            if (reply->want == WANT_RESUME &&
                user_interrupts(screen, (int)MAX(due - milliseconds_now(), 0), true))
                session_interrupt(screen->session, reply);
        } while (reply->want == WANT_RESUME && milliseconds_now() < due);
    }
}

static Pane *pane_named(Screen *screen, const char *name, Error *error)
{
    SCOPED Text names = {0};
    Pane *found = NULL;
    array_each (pane, &screen->panes) {
        if (!screen_debugger_for(screen, pane->type)) continue;
        if (same(pane->type->name, name) || (!found && starts_with(pane->type->name, name))) found = pane;
        text_printf(&names, "%s%s", names.count ? ", " : "", pane->type->name);
    }
    if (!found) error_set(error, "there is no pane `%s`; there are %s", name, text_string(&names));
    return found;
}

static void pin(Screen *screen, const PaneType *type, const ScreenRequest *request)
{
    Pane *pane = screen_pane(screen, type);
    pane->pinned = true;
    pane->browsing = false;
    pane->location = request->location;
    pane->address = request->address;
    text_truncate(&pane->filter, 0);
}

static bool serve_screen_request(Screen *screen, Reply *reply)
{
    const ScreenRequest *request = &reply->screen;
    const char *name = request->pane;
    if (request->kind == SCREEN_MOUSE) {
        terminal_use_mouse(request->on);
    } else if (request->kind == SCREEN_VIEW || request->kind == SCREEN_MEMORY) {
        const PaneType *type = request->kind == SCREEN_VIEW ? &bytecode_pane : &memory_pane;
        Pane *had_focus = screen->focus;
        pin(screen, type, request);
        if (type == &bytecode_pane) pin(screen, &scenes_pane, request);
        screen_focus(screen, screen_pane(screen, type));
        if (!had_focus) screen_focus(screen, NULL);
    } else if (request->kind == SCREEN_ZOOM && !*name) {
        screen->zoomed = screen->zoomed  ? NULL
                         : screen->focus ? screen->focus
                                         : screen_pane(screen, &bytecode_pane);
    } else if (same(name, "next") || same(name, "previous")) {
        screen_focus_next(screen, same(name, "next") ? 1 : -1);
    } else {
        Pane *pane = same(name, "prompt") ? NULL : pane_named(screen, name, &reply->error);
        if (!pane && !same(name, "prompt")) return false;
        if (request->kind == SCREEN_ZOOM) screen->zoomed = pane;
        screen_focus(screen, pane);
    }
    return true;
}

/* Panes go back to following the machine when it moves, or when another is selected. */
static void follow_machine(Screen *screen, bool other_machine, bool moved)
{
    array_each (pane, &screen->panes) {
        if (!other_machine && (pane->type == &memory_pane || (pane->focused && !moved))) continue;
        pane->pinned = pane->browsing = false;
        pane->pan = 0;
    }
    const PaneType *offer = screen_offer(screen), *focused = screen->focus ? screen->focus->type : NULL;
    if ((focused == &scenes_pane || focused == &saves_pane) && focused != offer) screen_focus(screen, NULL);
    if (offer && (other_machine || focused == &saves_pane)) screen_focus(screen, screen_pane(screen, offer));
}

static void show_reply(Screen *screen, Reply *reply)
{
    SCOPED Text text = {0};
    reply_show(reply, &text);
    screen_say(screen, STYLE_PLAIN, text_string(&text));
    if (!reply->ok) screen_say(screen, STYLE_ALERT, reply->error.message);

    if (reply->stopped) {
        set_status(screen, "");
        debugger_add_stop(session_debugger(screen->session), &screen->status);
    }
    screen_reveal_output(screen, !reply->stopped);
}

static bool user_agrees(Screen *screen, const char *question)
{
    screen_say(screen, STYLE_ALERT, question);
    screen_reveal_output(screen, true);
    screen->question = "y or n? ";
    screen->typeahead.count = 0;
    Key key = NO_KEY;
    while ((key == NO_KEY || key == SPECIAL(KEY_RESIZE) || key == SPECIAL(KEY_MOUSE)) &&
           !terminal_ending_signal()) {
        screen_draw(screen);
        key = terminal_key(WAIT_FOREVER);
    }
    screen->question = NULL;
    return key == 'y' || key == 'Y';
}

/* The answer's reply takes the place of the question's. */
static void serve_consent(Screen *screen, Reply *reply)
{
    SCOPED_BY(reply_free) Reply question = *reply;
    bool agreed = user_agrees(screen, question.question);
    *reply = agreed ? session_execute(screen->session, question.subject) : reply_new(screen->session);
    if (!agreed) error_set(&reply->error, "Not confirmed.");
}

static void serve(Screen *screen, Reply *reply)
{
    if (reply->want == WANT_CONSENT) serve_consent(screen, reply);
    serve_editor(screen->session, reply, terminal_leave, terminal_return);
    if (reply->want == WANT_RESUME) {
        set_status(screen, reply->paced ? "playing" : "running");
        (reply->paced ? run_at_game_speed : run_at_full_speed)(screen, reply);
    }
    if (reply->want == WANT_SCREEN) reply->ok = serve_screen_request(screen, reply);
    screen->quitting |= reply->want == WANT_QUIT;
}

bool screen_execute(Screen *screen, const char *line)
{
    Session *session = screen->session;
    const Debugger *debugger = session_debugger(session);
    Baseline before = {NULL, session_tab(session)->serial};
    bool same_machine = before.machine == screen->baseline.machine;
    before.state = snapshot_take(debugger->machine, same_machine ? screen->baseline.state : NULL);
    int context = debugger->context;
    bool collecting = session->collecting;

    session->prints_pages = !screen_pane(screen, &dialogue_pane)->area.height;
    screen->busy = true;
    screen->cancelled = false;
    screen->drawn_at = milliseconds_now();
    SCOPED_BY(reply_free) Reply reply = session_execute(session, line);
    bool quiet = reply.want == WANT_SCREEN;
    if (!quiet) {
        screen->reply_start = screen->output.count;
        screen->reply_shown = false;
        SCOPED char *echo = copy_formatted("%s%s", collecting ? "> " : PROMPT_TEXT, line);
        screen_say(screen, STYLE_QUIET, echo);
    }
    serve(screen, &reply);
    screen->busy = false;

    debugger = session_debugger(session);
    bool other_machine = session_tab(session)->serial != before.machine;
    bool changed = !other_machine && debugger->machine->clock.moment != before.state->clock.moment;
    if (changed || other_machine) set_status(screen, "");
    if (changed || other_machine || debugger->context != context)
        follow_machine(screen, other_machine, reply.stopped);
    snapshot_free(changed ? screen->baseline.state : before.state);
    if (changed) screen->baseline = before;
    if (!quiet || !reply.ok) show_reply(screen, &reply);

    char *repeat = reply.command && reply.command->traits & REPEATS ? copy_string(line) : NULL;
    free(screen->repeat);
    screen->repeat = repeat;
    return reply.ok;
}
