/* Runs a command with the screen alive, and serves what its reply asks for. */
#include "game/dialogue.h"
#include "shell/present.h"
#include "tui/editor.h"
#include "tui/panes/panes.h"
#include "tui/screen.h"

enum { REDRAW_INTERVAL = 50, FRAMES_PER_SECOND = 60, PLAY_BUDGET = 4, TYPEAHEAD_LIMIT = 65536 };
#define ASKING "choice: type the number of your answer"

enum { READING_START = 700, READING_PER_BYTE = 35, READING_LIMIT = 4000 };

/* Keys typed during long work wait their turn. True if the work should stop. */
static bool user_interrupts(Screen *screen)
{
    for (Key key; (key = terminal_key(0)) != NO_KEY;) {
        if (key == SPECIAL(KEY_RESIZE) || key == SPECIAL(KEY_MOUSE)) continue;
        if (key == CONTROL('c')) screen->typeahead.count = 0;
        if (key == CONTROL('c') || key == ESCAPE) return true;
        if (screen->typeahead.count < TYPEAHEAD_LIMIT) array_push(&screen->typeahead, key);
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
    screen->cancelled |= user_interrupts(screen);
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
        if (user_interrupts(screen)) session_interrupt(screen->session, reply);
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

/* Runs to the next frame, or until a page is shown. Returns the time to read that. */
static int64_t run_frame(Screen *screen, Reply *reply)
{
    const Machine *machine = session_machine(screen->session);
    Clock before = machine->clock;
    int64_t pause = 0, until = milliseconds_now() + REDRAW_INTERVAL;
    while (reply->want == WANT_RESUME && machine->clock.frame == before.frame && !pause &&
           milliseconds_now() < until) {
        session_resume(screen->session, reply, PLAY_BUDGET);
        pause = reading_time(machine, before.calls);
    }
    return pause;
}

/* Shows the present frame until a time. Enter ends the wait early, as it turns a page. Any other key stops
 * the run, and one that can start a command does that too. */
static void show_frame(Screen *screen, Reply *reply, int64_t until)
{
    screen_measure(screen, false);
    do {
        screen_draw(screen);
        Key key = terminal_key((int)MAX(until - milliseconds_now(), 0));
        if (key == '\r') return;
        bool is_passive = key == NO_KEY || key == SPECIAL(KEY_RESIZE) || key == SPECIAL(KEY_MOUSE);
        if (key > ' ' && key < SPECIAL_KEY) array_push(&screen->typeahead, key);
        if (!is_passive || terminal_ending_signal()) session_interrupt(screen->session, reply);
    } while (reply->want == WANT_RESUME && milliseconds_now() < until);
}

static bool is_box_open(const Machine *machine)
{
    SCOPED_BY(text_box_free) TextBox box = machine_text_box(machine);
    return box.is_open;
}

/* A page is shown whole, and the game stands still while it is read. So no more time is spent on the frames
 * in which the game's own box types it out. */
static void run_at_game_speed(Screen *screen, Reply *reply)
{
    const Machine *machine = session_debugger(screen->session)->machine;
    int64_t start = milliseconds_now();
    bool has_read = is_box_open(machine);
    for (uint64_t first_frame = machine->clock.frame; reply->want == WANT_RESUME;) {
        int64_t pause = run_frame(screen, reply);
        show_output(screen, reply);

        int64_t due = start + (int64_t)(machine->clock.frame - first_frame) * 1000 / FRAMES_PER_SECOND;
        int64_t saved = has_read ? MAX(due - milliseconds_now(), 0) : 0;
        start -= saved;
        due -= saved;
        has_read = pause || (has_read && is_box_open(machine));
        if (reply->want == WANT_RESUME) show_frame(screen, reply, due + pause);
        start += CLAMP(milliseconds_now() - due, 0, pause);
    }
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
    /* The Dialogue pane has the options, with their question. */
    json_t *stop = json_object_get(reply->data, "stop");
    bool is_asking = json_object_get(stop, "options") && !screen->session->prints_pages &&
                     debugger_reason(session_debugger(screen->session)) == STOP_CHOICE;
    if (is_asking) json_put(stop, "message", json_text(ASKING));

    /* Where machine code only carries out a script's instruction, its listing would cover what matters. */
    if (json_object_get(stop, "instruction") &&
        debugger_reason(session_debugger(screen->session)) != STOP_FAULT) {
        json_object_del(stop, "code");
        json_object_del(stop, "returns");
    }

    SCOPED Text text = {0};
    reply_show(reply, &text);
    screen_say(screen, STYLE_PLAIN, text_string(&text));
    if (!reply->ok) screen_say(screen, STYLE_ALERT, reply->error.message);

    const Debugger *debugger = session_debugger(screen->session);
    if (reply->stopped) {
        set_status(screen, is_asking ? ASKING : "");
        if (!is_asking) debugger_add_stop(debugger, &screen->status);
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
    screen->quitting |= reply->want == WANT_QUIT;
}

static void adopt_baseline(Screen *screen, Baseline *before, uint64_t machine)
{
    baseline_free(&screen->before);
    baseline_free(&screen->before_hit);
    screen->before = *before;
    screen->baselines_of = machine;
    *before = (Baseline){0};
}

/* A run may have changed much. What a watch or a catch is about is what its one instruction did. */
static void recall_before_hit(Screen *screen, Debugger *debugger)
{
    const Hit *hit = debugger_main_hit(debugger);
    if (hit && hit->reason != STOP_BREAKPOINT && debugger->target->has_history && !screen->before_hit.state &&
        debugger->machine->clock.moment > debugger->history.start.moment)
        screen->before_hit = baseline_recall(debugger);
}

/* While the user steps or plays, panes keep their room. After a leap they may give it up. */
static bool is_leap(const Reply *reply)
{
    bool steps = reply->command && (reply->command->traits & (REPEATS | RESUMES)) == REPEATS;
    return reply->stopped && !steps && !reply->paced &&
           debugger_reason(session_debugger(reply->session)) != STOP_STEP;
}

static void echo_command(Screen *screen, const char *line, bool collecting)
{
    screen->reply_start = screen->output.count;
    screen->reply_shown = false;
    SCOPED char *echoed = copy_formatted("%s%s", collecting ? "> " : PROMPT_TEXT, line);
    screen_say(screen, STYLE_QUIET, echoed);
}

bool screen_execute(Screen *screen, const char *line)
{
    Session *session = screen->session;
    Debugger *debugger = session_debugger(session);
    uint64_t machine = session_tab(session)->serial, moment = debugger->machine->clock.moment;
    SCOPED_BY(baseline_free)
    Baseline before =
        baseline_take(debugger->machine, machine == screen->baselines_of ? &screen->before : NULL);
    int context = debugger->context;
    bool collecting = session->collecting;

    debugger->crossings.wanted = debugger->target->has_history;
    session->prints_pages = !screen_shows_dialogue(screen);
    screen->busy = true;
    screen->cancelled = false;
    screen->drawn_at = milliseconds_now();
    SCOPED_BY(reply_free) Reply reply = session_execute(session, line);
    if (reply.want == WANT_SCREEN) reply.ok = screen_serve_request(screen, &reply);
    bool quiet = reply.want == WANT_SCREEN && reply.ok && !json_object_get(reply.data, "message");
    if (!quiet) echo_command(screen, line, collecting);
    if (reply.want == WANT_RESUME) adopt_baseline(screen, &before, machine);
    serve(screen, &reply);
    screen->busy = false;

    debugger = session_debugger(session);
    bool other_machine = session_tab(session)->serial != machine;
    bool changed = !other_machine && debugger->machine->clock.moment != moment;
    bool is_elsewhere = changed || other_machine || debugger->context != context;
    if (changed || other_machine) set_status(screen, "");
    if (is_elsewhere) follow_machine(screen, other_machine, reply.stopped);
    if (changed && before.state) adopt_baseline(screen, &before, machine);
    if (reply.stopped && !other_machine) recall_before_hit(screen, debugger);
    screen->at_stop = reply.stopped || (screen->at_stop && !is_elsewhere);
    screen_measure(screen, other_machine || is_leap(&reply));
    if (!quiet) show_reply(screen, &reply);

    char *repeat = reply.command && reply.command->traits & REPEATS ? copy_string(line) : NULL;
    free(screen->repeat);
    screen->repeat = repeat;
    return reply.ok;
}
