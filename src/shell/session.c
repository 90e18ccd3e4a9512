#include "shell/session.h"
#include "base/lines.h"
#include "edit/edits.h"
#include "shell/args.h"
#include "shell/keeping.h"
#include "shell/points.h"
#include "shell/present.h"
#include "shell/reloading.h"
#include "shell/running.h"
#include "shell/tables.h"

enum { NESTING_LIMIT = 16 };

Session *session_new(const CommandGroup *groups)
{
    Session *session = allocate(1, sizeof *session);
    for (const CommandGroup *group = groups; group->title; group++) {
        for (const Command *command = group->commands; command->name; command++) {
            array_push(&session->commands, *command);
            FORMAT(array_last(&session->commands)->group, "%s", group->title);
        }
    }
    for (const Loader *const *loader = loaders; *loader; loader++) {
        const Game *game = (*loader)->game;
        for (const Verb *verb = game->verbs; verb->name; verb++) {
            array_push(&session->commands,
                       (Command){verb->name, NULL, verb->usage, run_verb, verb_walks(verb) ? show_stop : NULL,
                                 verb_walks(verb) ? MOVES : 0, verb->summary, verb->details, .game = game});
            FORMAT(array_last(&session->commands)->group, "Acting on the game (%s)", game->name);
        }
        for (const DataTable *table = game->tables; table && table->name; table++) {
            array_push(&session->commands, table_command(game, table));
            FORMAT(array_last(&session->commands)->group, "The game's tables (%s)", game->name);
        }
    }
    return session;
}

static void tab_free(Tab *tab)
{
    array_each (display, &tab->displays)
        expr_free(*display);
    array_free(&tab->displays);
    edits_leave(tab->edits, &tab->debugger);
    recording_free(&tab->waiting);
    array_each (kept, &tab->kept_points)
        note_free(&kept->note);
    array_free(&tab->kept_points);
    notes_release(tab->notes);
    debugger_free(tab->debugger);
    free(tab);
}

void session_free(Session *session)
{
    array_each (tab, &session->tabs)
        tab_free(*tab);
    array_free(&session->tabs);
    array_free(&session->commands);
    strings_free(&session->inputs);
    free(session);
}

Tab *session_tab(const Session *session)
{
    return session->tabs.count ? session->tabs.items[session->selected] : NULL;
}

Debugger *session_debugger(const Session *session)
{
    return session->tabs.count ? session_tab(session)->debugger : NULL;
}

/* The calls of the scene's load were made before anyone could listen. */
static void attach_listener(const Session *session, Debugger *debugger)
{
    debugger->on_call = session->on_call;
    debugger->on_call_data = session->on_call_data;
    for (uint64_t ordinal = 1; session->on_call && ordinal <= debugger->machine->clock.calls; ordinal++) {
        const Call *call = call_log_find(debugger->machine->log, ordinal);
        if (call) session->on_call(session->on_call_data, debugger, call);
    }
}

void session_listen(Session *session, CallListener *on_call, void *data)
{
    session->on_call = on_call;
    session->on_call_data = data;
    array_each (tab, &session->tabs)
        attach_listener(session, (*tab)->debugger);
}

static Tab *add_tab(Session *session, Debugger *debugger, Notes *notes, Edits *edits, bool replace)
{
    Tab *tab = allocate(1, sizeof *tab);
    tab->debugger = debugger;
    tab->notes = notes;
    tab->id = tab->serial = ++session->last_serial;
    tab->edits = edits_join(edits, (Runner){tab->id, &tab->debugger});
    if (replace && session->tabs.count) {
        tab_free(session_tab(session));
        session->tabs.items[session->selected] = tab;
    } else {
        session->selected = session->tabs.count;
        array_push(&session->tabs, tab);
    }
    attach_listener(session, debugger);
    if (debugger->target->has_history) history_attach(&debugger->history, session->embedder);
    return tab;
}

Tab *session_add(Session *session, Debugger *debugger, bool replace)
{
    array_each (tab, &session->tabs) {
        if ((*tab)->debugger->machine->program != debugger->machine->program) continue;
        (*tab)->notes->references++;
        return add_tab(session, debugger, (*tab)->notes, (*tab)->edits, replace);
    }
    SCOPED_BY(reply_free) Reply unheard = reply_new(session);
    Notes *notes = keeping_open(session, debugger, NULL, &unheard);
    return add_tab(session, debugger, notes, NULL, replace);
}

void session_close(Session *session, size_t index)
{
    tab_free(session->tabs.items[index]);
    array_remove(&session->tabs, index);
    if (session->selected >= index && session->selected > 0) session->selected--;
}

static bool add_opened(Session *session, Opened *opened, const char *notes_file, bool replace, Reply *reply)
{
    if (opened->notes.count) reply_say(reply, "%s", text_string(&opened->notes));
    array_free(&opened->notes);
    Debugger *debugger = debugger_new(opened->machine, opened->machine->from_state);
    Notes *notes = keeping_open(session, debugger, notes_file, reply);
    if (!notes) {
        debugger_free(debugger);
        return false;
    }
    add_tab(session, debugger, notes, NULL, replace);
    keeping_restore(session, reply);
    return true;
}

bool session_open(Session *session, const OpenOptions *options, bool add, Reply *reply)
{
    Opened opened;
    const char *notes_file = options->notes ? options->notes : session->notes_file;
    if (!open_options_empty(options)) {
        if (!load(options, &session->progress, &opened, &reply->error) ||
            !add_opened(session, &opened, notes_file, !add, reply))
            return false;
        session_note_origin(session, options);
        return true;
    }
    if (options->bare || options->at || options->patches.count || options->sources.count ||
        (options->engine && !same(options->engine, "stub")))
        return reply_fail(reply, "name a file, or paste bytes with --hex");

    size_t first = SIZE_MAX;
    for (const Loader *const *loader = loaders; *loader; loader++) {
        if (!(*loader)->open_demo || (options->vm && !same(options->vm, (*loader)->game->name))) continue;
        bool is_first = first == SIZE_MAX;
        if (!load_demo(*loader, &opened, &reply->error) ||
            !add_opened(session, &opened, is_first ? notes_file : NULL, !add && is_first, reply))
            return false;
        if (is_first) first = session->selected;
    }
    if (first == SIZE_MAX) return reply_fail(reply, "unknown VM `%s`", options->vm);
    session->selected = first;
    return true;
}

Reply reply_new(Session *session)
{
    return (Reply){session, .data = json_object()};
}

bool line_is_blank(const char *line)
{
    line = skip_spaces(line);
    return *line == '\0' || *line == '#' || *line == ';' || *line == '\x1A';
}

/* Whether the line's command takes the name of a file, or words to look for. */
static bool takes_names(const Session *session, const char *line)
{
    const char *rest = NULL;
    const Command *command = strchr(line, '#') ? session_find_command(session, line, &rest, IGNORED) : NULL;
    Parameter parameters[ARGS_LIMIT];
    for (size_t i = command ? usage_parameters(command->usage, parameters) : 0; i--;)
        if (parameters[i].type == ARG_FILE || parameters[i].holds == HOLDS_FILES ||
            parameters[i].holds == HOLDS_QUERY_ID)
            return true;
    return false;
}

static bool takes_remark(const Command *command)
{
    Parameter parameters[ARGS_LIMIT];
    size_t count = usage_parameters(command->usage, parameters);
    return count && parameters[count - 1].type == ARG_REMARK;
}

/* `typed` is the line with its comment, which a REMARK takes in. */
static bool dispatch(Session *session, const char *line, const char *typed, Reply *reply)
{
    if (session->collecting) return point_collect_command(session, line, &reply->error);
    const char *rest = NULL;
    const Command *command = session_find_command(session, line, &rest, &reply->error);
    if (!command) return false;
    const Debugger *debugger = session_debugger(session);
    if (!debugger && !(command->traits & NO_MACHINE))
        return reply_fail(reply, "nothing is open; try `open FILE`");
    if (command->game && debugger && command->game != debugger->machine->game)
        return reply_fail(reply, "`%s` is for the %s VM, and the selected machine is %s", command->name,
                          command->game->name, debugger->machine->game->name);

    if (takes_remark(command)) rest = skip_spaces(typed) + (rest - line);
    SCOPED_BY(args_free) Args args = {.command = command, .line = line};
    reply->command = command;
    return args_parse(&args, command->traits & NO_MACHINE ? NULL : debugger, rest, &reply->error) &&
           command->run(session, &args, reply);
}

Reply session_execute(Session *session, const char *line)
{
    Reply reply = reply_new(session);
    if (strlen(line) > LINE_LIMIT) {
        error_set(&reply.error, "a command may have %d characters", LINE_LIMIT);
    } else if (session->nesting >= NESTING_LIMIT) {
        error_set(&reply.error, "commands may run commands %d deep", NESTING_LIMIT);
    } else {
        SCOPED char *typed = with_plain_spaces(line),
                    *command = without_comment(typed, takes_names(session, typed));
        size_t inputs = session->inputs.count;
        if (!session->nesting && !session_check_reads(session, &reply))
            reply.error = (Error){0}; /* a pane's */
        session->nesting++;
        reply.ok = dispatch(session, command, typed, &reply);
        session->nesting--;
        if (reply.want != WANT_RESUME) session_check_reads(session, &reply);
        if (!session->nesting) session_watch_files(session, &reply);
        while (session->inputs.count > inputs)
            free(session->inputs.items[--session->inputs.count]);
    }
    return reply;
}

Reply session_execute_whole(Session *session, const char *line)
{
    Reply reply = session_execute(session, line);
    session_complete_run(session, &reply);
    return reply;
}
