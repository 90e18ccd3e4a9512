/* Commands for a game that is running in an emulator. */
#include "live/link.h"
#include "live/verify.h"
#include "shell/present.h"
#include "shell/running.h"

enum { DEFAULT_TIMEOUT = 5, TIMEOUT_LIMIT = 600, DEFAULT_VERIFY_COUNT = 1000 };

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

static json_t *json_mismatch(const Mismatch *mismatch)
{
    Text place = {0};
    span_add_expression(&mismatch->span, &place);
    return json_pack("{s:o,s:I,s:I,s:I}", "place", json_take_text(&place), "before",
                     (json_int_t)mismatch->before, "scenedbg", (json_int_t)mismatch->ours, "game",
                     (json_int_t)mismatch->theirs);
}

static json_t *json_difference(const Machine *machine, const Disagreement *difference)
{
    json_t *object = json_object(), *places = json_array();
    Text bytes = {0};
    text_add_bytes(&bytes, buffer_bytes(&difference->bytes), " ");
    json_put_site(object, machine, &difference->site);
    json_put(object, "instruction", json_text(difference->instruction));
    json_put(object, "bytes", json_take_text(&bytes));
    json_put(object, "step", json_integer((json_int_t)difference->step));
    json_put(object, "times", json_integer((json_int_t)difference->times));
    for (size_t i = 0; i < difference->mismatch_count; i++)
        json_array_append_new(places, json_mismatch(&difference->mismatches[i]));
    json_put(object, "places", places);
    return object;
}

static bool verify(Session *session, const Args *args, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    uint64_t count = 0;
    SCOPED_BY(verdict_free) Verdict verdict = {0};
    if (!require_live(session, args, reply) ||
        !arg_count(args, "N", DEFAULT_VERIFY_COUNT, INT32_MAX, &count, &reply->error) ||
        !live_verify(debugger, count, &session->progress, &verdict, &reply->error))
        return false;

    json_t *differences = json_array();
    array_each (difference, &verdict.differences)
        json_array_append_new(differences, json_difference(debugger->machine, difference));
    reply_set(reply, "version", json_text(SCENEDBG_VERSION));
    reply_set(reply, "agreed", json_integer((json_int_t)verdict.agreed));
    reply_set(reply, "differed", json_integer((json_int_t)verdict.differed));
    reply_set(reply, "skipped", json_integer((json_int_t)verdict.skipped));
    reply_set(reply, "differences", differences);
    reply_set_stop(reply);
    if (verdict.differed)
        return reply_fail(reply, "scenedbg and the game differ; please report the lines above");
    if (debugger->stop.reason == STOP_FAULT) return reply_fail(reply, "the check did not finish");
    return verdict.agreed || reply_fail(reply, "no instruction was compared");
}

static void show_verdict(const json_t *data, Text *text)
{
    json_each (difference, json_object_get(data, "differences")) {
        long long times = json_get_number(difference, "times");
        text_printf(text, "In %s, ", json_get_text(difference, "scene"));
        show_site(difference, text);
        text_printf(text, "\nbytes %s; differed %lld time%s, first at step %lld\n",
                    json_get_text(difference, "bytes"), times, plural(times),
                    (long long)json_get_number(difference, "step"));
        show_table(json_object_get(difference, "places"), "place before:2 scenedbg:2 game:2", text);
        text_add_char(text, '\n');
    }
    text_printf(text, "scenedbg %s against the game: %lld agreed, %lld differed, %lld skipped\n",
                json_get_text(data, "version"), (long long)json_get_number(data, "agreed"),
                (long long)json_get_number(data, "differed"), (long long)json_get_number(data, "skipped"));
    show_stop(data, text);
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
     "The copy runs under the host stub, so it can run ahead and go back with no effect on the game."},
    {"refresh", NULL, "", refresh, NULL, 0, "Read all of the live game's memory again.",
     "Use it after resuming the game or loading a state in the emulator itself."},
    {"verify", NULL, "[N]", verify, show_verdict, MOVES,
     "Run N instructions in both the live game and scenedbg, and report where they differ.",
     "N is 1000 unless given, and counts retries of a wait. The command fails if any instruction differs."},
    {0},
};
