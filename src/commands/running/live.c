/* Commands for a game that is running in an emulator. */
#include "live/live.h"
#include "live/link.h"
#include "shell/present.h"
#include "shell/running.h"

enum { DEFAULT_TIMEOUT = 5, TIMEOUT_LIMIT = 600 };

static void announce_machine(Session *session, const Text *notes, Reply *reply)
{
    reply_set(reply, "machine", json_integer((json_int_t)session->selected + 1));
    reply_say(reply, "%s", text_string(notes));
}

static const Game *game_that_attaches(void)
{
    const Loader *const *loader = loaders;
    while (!(*loader)->game->live)
        loader++;
    return (*loader)->game;
}

static bool attach(Session *session, const Args *args, Reply *reply)
{
    char name[sizeof((Link){0}).name];
    uint64_t seconds = 0;
    if (!link_parse_address(arg_text(args, "ADDRESS"), name, sizeof name, &reply->error) ||
        !arg_count(args, "--timeout", DEFAULT_TIMEOUT, TIMEOUT_LIMIT, &seconds, &reply->error))
        return false;
    for (size_t i = 0; i < session->tabs.count; i++) {
        const char *connection = live_connection(session->tabs.items[i]->debugger);
        if (connection && same(connection, name))
            return reply_fail(reply, "machine %zu is attached to %s already", i + 1, name);
    }

    const Debugger *selected = session_debugger(session);
    Attachment attachment = {name, (int)seconds * 1000, game_that_attaches(),
                             selected ? selected->machine->program : NULL};
    SCOPED Text notes = {0};
    Debugger *debugger = live_attach(&attachment, &session->progress, &notes, &reply->error);
    if (!debugger) return false;
    session_add(session, debugger, false);
    announce_machine(session, &notes, reply);
    return true;
}

static bool fork_machine(Session *session, const Args *args, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    SCOPED Text notes = {0};
    text_printf(&notes, "Machine %zu is a copy of machine %zu, and only edits reach them both.\n",
                session->tabs.count + 1, session->selected + 1);
    Machine *copy = debugger_is_live(debugger)
                        ? live_fork(debugger, &session->progress, &notes, &reply->error)
                        : machine_clone(debugger->machine);
    if (!copy) return false;
    text_truncate(&notes, notes.count - 1);
    session_add(session, debugger_new(copy, true), false);
    announce_machine(session, &notes, reply);
    return true;
}

/* The selected machine if it is live, or else the newest that is. */
static bool find_live(const Session *session, size_t *index)
{
    *index = session->selected;
    for (size_t i = session->tabs.count; i-- && !debugger_is_live(session->tabs.items[*index]->debugger);)
        *index = i;
    return debugger_is_live(session->tabs.items[*index]->debugger);
}

/* Its neighbour could be anything, so the newest machine of the same game takes over the selection. */
static void close_live(Session *session, size_t index)
{
    const Game *game = session->tabs.items[index]->debugger->machine->game;
    bool was_selected = session->selected == index;
    session_close(session, index);
    for (size_t i = 0; was_selected && i < session->tabs.count; i++)
        if (session->tabs.items[i]->debugger->machine->game == game) session->selected = i;
}

static bool detach(Session *session, const Args *args, Reply *reply)
{
    size_t index = 0;
    if (!find_live(session, &index)) return reply_fail(reply, "no machine is attached to an emulator");
    if (session->tabs.count == 1 && !fork_machine(session, args, reply)) return false;
    const char *connection = live_connection(session->tabs.items[index]->debugger);
    json_object_del(reply->data, "message");
    SCOPED Text notes = {0};
    if (connection)
        text_printf(&notes, "Detached from %s; the game runs on.", connection);
    else
        text_add(&notes, "The connection had been lost already.");
    close_live(session, index);
    announce_machine(session, &notes, reply);
    return true;
}

static bool require_live(const Session *session, const Args *args, Reply *reply)
{
    return debugger_is_live(session_debugger(session)) ||
           reply_fail(reply, "`%s` is for a live game, and the selected machine is not one; see `attach`",
                      args->command->name);
}

static bool refresh(Session *session, const Args *args, Reply *reply)
{
    return require_live(session, args, reply) &&
           live_refresh(session_debugger(session), &session->progress, &reply->error);
}

const Command live_commands[] = {
    {"attach", NULL, "ADDRESS [--timeout N]", attach, NULL, NO_MACHINE | SWITCHES,
     "Connect to an emulator's GDB server at [HOST:]PORT, and pause the game.",
     "The host is this computer unless one is named. PCSX-Redux uses port 3333 and DuckStation 2345. The "
     "game becomes a new machine, which shares the selected one's disc and names. An answer may take N "
     "seconds, by default 5."},
    {"detach", NULL, "", detach, NULL, SWITCHES,
     "Remove our breakpoints, let the game run, and close its machine.",
     "Any other way of leaving does the same."},
    {"fork", NULL, "", fork_machine, NULL, SWITCHES, "Copy this moment into a new, local machine.",
     "A copy of a live game runs under the host stub, so it can run ahead and go back with no effect on the "
     "game."},
    {"refresh", NULL, "", refresh, NULL, 0, "Read all of the live game's memory again.",
     "Use it after resuming the game or loading a state in the emulator itself."},
    {0},
};
