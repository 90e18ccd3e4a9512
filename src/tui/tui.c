/* The loop: libedit reads a line, and its callback for each key is where the screen lives. */
#include "tui/tui.h"

#include "base/utf8.h"
#include "shell/args.h"
#include "shell/complete.h"
#include "tui/panes/panes.h"
#include "tui/screen.h"

static void search_scenes_as_typed(Screen *screen)
{
    Pane *scenes = screen_pane(screen, &scenes_pane);
    if (!screen_picks_scene(screen) || screen->searching || !scenes->focused) return;
    SCOPED_BY(prompt_line_free) PromptLine typed = prompt_line(screen->prompt);
    if (!same(text_string(&typed.before), text_string(&scenes->filter))) scenes->browsing = false;
    text_truncate(&scenes->filter, 0);
    text_add(&scenes->filter, text_string(&typed.before));
}

static Key wait_for_key(Screen *screen)
{
    if (screen->typeahead.count) {
        Key key = screen->typeahead.items[0];
        array_remove(&screen->typeahead, 0);
        return key;
    }
    Key key = terminal_key(0);
    if (key != NO_KEY) return key;
    screen_draw(screen);
    return terminal_key(WAIT_FOREVER);
}

static Key next_key(void *data)
{
    Screen *screen = data;
    while (!screen->quitting && !terminal_ending_signal()) {
        search_scenes_as_typed(screen);
        Key key = wait_for_key(screen);
        if (key == CONTROL('c')) {
            screen->session->collecting = 0;
            screen->reply_shown = screen->searching = false;
            return NO_KEY;
        }
        if (key == CONTROL('d') && prompt_is_empty(screen->prompt))
            screen_execute(screen, screen->session->collecting ? "end" : "quit");
        else if (key != NO_KEY && !screen_take_key(screen, key))
            return key;
    }
    return NO_KEY;
}

static void list_candidates(Screen *screen, const StringList *candidates)
{
    enum { LISTED = 300 };
    int width = 1;
    array_each (candidate, candidates)
        width = MAX(width, utf8_width(*candidate) + 2);
    size_t across = (size_t)MAX(COLS / width, 1);
    SCOPED Text text = {0};
    for (size_t i = 0; i < MIN(candidates->count, LISTED); i++) {
        text_add(&text, candidates->items[i]);
        text_add_spaces(&text, i % across == across - 1 ? 0 : width - utf8_width(candidates->items[i]));
        text_add(&text, i % across == across - 1 ? "\n" : "");
    }
    if (candidates->count > LISTED) text_printf(&text, "\nand %zu more", candidates->count - LISTED);
    screen->reply_start = screen->output.count;
    screen_say(screen, STYLE_NAME, text_string(&text));
    screen_reveal_output(screen, true);
}

static void offer_screen_names(const Screen *screen, const char *before, Completion *completion)
{
    SCOPED_BY(strings_free)
    StringList names = starts_with(before, "layout ") ? layout_names() : (StringList){0};
    if (starts_with(before, "pane ") || starts_with(before, "zoom ") || starts_with(before, "layout save ")) {
        strings_free(&names);
        array_each (pane, &screen->panes)
            array_push(&names, copy_string(pane->type->name));
    }
    array_each (name, &names)
        if (starts_with(*name, before + completion->start))
            array_push(&completion->candidates, copy_string(*name));
}

static void complete(void *data, const char *before)
{
    Screen *screen = data;
    Completion completion = session_complete(screen->session, before);
    offer_screen_names(screen, before, &completion);
    const StringList *candidates = &completion.candidates;
    size_t typed = strlen(before) - completion.start,
           common = candidates->count ? strlen(candidates->items[0]) : 0;
    array_each (candidate, candidates)
        while (strncmp(*candidate, candidates->items[0], common) != 0 ||
               (candidates->items[0][common] & 0xC0) == 0x80)
            common--;

    if (candidates->count && common >= typed) {
        SCOPED char *shared = copy_chars(candidates->items[0], common);
        prompt_insert(screen->prompt, typed, shared);
    }
    if (candidates->count > 1 && common <= typed) list_candidates(screen, candidates);
    strings_free(&completion.candidates);
}

/* In the list of scenes, a word that is no command's whole name picks the scene under the cursor. */
static bool picks_scene(const Screen *screen, const char *line)
{
    if (!screen_picks_scene(screen) || !screen->focus || screen->focus->type != &scenes_pane) return false;
    size_t length = word_length(line);
    array_each (command, &screen->session->commands) {
        if (strncmp(command->name, line, length) == 0 && strchr(" ", command->name[length])) return false;
        if (command->abbreviation && line[length] && strlen(command->abbreviation) == length &&
            starts_with(line, command->abbreviation))
            return false;
    }
    return !same(line, "q");
}

static void take_line(Screen *screen, const char *line)
{
    if (!line_is_blank(line)) {
        if (!picks_scene(screen, line) || !screen_activate(screen, screen->focus))
            screen_execute(screen, line);
    } else if (screen->reply_shown) {
        screen->reply_shown = screen_pane(screen, &output_pane)->browsing = false;
    } else if (screen->repeat) {
        SCOPED char *again = copy_string(screen->repeat);
        screen_execute(screen, again);
    }
}

static void greet(Screen *screen, const char *notes)
{
    const PaneType *offer = screen_offer(screen);
    if (offer) screen_focus(screen, screen_pane(screen, offer));
    screen_say(screen, STYLE_QUIET,
               offer == &saves_pane ? "Pick a save with the arrows and Enter."
               : offer              ? "Pick a scene with the arrows and Enter, or type part of its name."
                       : "F8 steps, F6 plays, F5 continues. `help` lists the commands, and `quit` leaves.");
    screen_say(screen, STYLE_ALERT, notes);
    text_add(&screen->status, notes);
    screen_reveal_output(screen, false);
}

static void screen_close(Screen *screen)
{
    array_each (pane, &screen->panes)
        pane_close(pane);
    array_each (line, &screen->output)
        free(line->text);
    array_free(&screen->panes);
    array_free(&screen->output);
    array_free(&screen->status);
    array_free(&screen->typeahead);
    baseline_free(&screen->before);
    baseline_free(&screen->before_hit);
    layout_free(&screen->layout);
    free(screen->repeat);
    prompt_free(screen->prompt);
}

bool tui_run(Session *session, const TuiOptions *options, Error *error)
{
    Screen screen = {.session = session, .layout.name = "step"};
    if (!(screen.prompt = prompt_new((PromptHooks){next_key, complete, &screen}, error))) return false;
    if (!terminal_open(error)) {
        screen_close(&screen);
        return false;
    }
    styles_init();
    terminal_use_mouse(options->mouse);
    for (const PaneType *const *type = pane_types; *type; type++) {
        array_push(&screen.panes, (Pane){0});
        pane_open(array_last(&screen.panes), *type);
    }
    Progress outer = session->progress;
    session->progress = (Progress){screen_report_progress, &screen};

    screen_measure(&screen, true);
    greet(&screen, options->notes);
    for (size_t i = 0; i < options->commands->count && !screen.quitting &&
                       screen_execute(&screen, options->commands->items[i]);
         i++)
        continue;
    while (!screen.quitting && !terminal_ending_signal()) {
        SCOPED char *line = prompt_read(screen.prompt);
        Pane *lender = screen.lender;
        screen.lender = NULL;
        if (line) take_line(&screen, line);
        if (lender && !screen.focus && screen_debugger_for(&screen, lender->type))
            screen_focus(&screen, lender);
    }
    session->progress = outer;
    terminal_close();
    screen_close(&screen);
    *options->ending_signal = terminal_ending_signal();
    return true;
}
