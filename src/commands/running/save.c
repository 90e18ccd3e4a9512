/* Commands for the saves on the player's card. */
#include "game/saves.h"
#include "shell/consent.h"
#include "shell/present.h"
#include "shell/running.h"

/* NULL, with an error, unless the selected machine was opened with a card. */
static const Saves *require_card(const Session *session, Reply *reply)
{
    const Machine *machine = session_machine(session);
    if (machine_has_card(machine)) return machine->game->saves;
    return fail_with(NULL, &reply->error, "no memory card is open; `open` takes one with --save FILE");
}

static json_t *json_save(const SaveSummary *save)
{
    json_t *row = json_pack("{s:i,s:o,s:b}", "block", save->block, "file", json_text(save->file), "loadable",
                            save->of_this_game && !save->problem);
    const char *note = !save->of_this_game  ? "another game's"
                       : save->problem      ? save->problem
                       : !save->checksum_ok ? "wrong checksum"
                                            : NULL;
    json_put(row, "note", json_text(note));
    if (!save->of_this_game || save->problem) return row;

    json_put(row, "scene", json_text(save->scene));
    json_put(row, "place", json_text(save->place));
    json_put(row, "party", json_text(save->party));
    json_put(row, "gold", json_integer(save->money));
    json_put(row, "time", json_text(save->time));
    json_put(row, "checksum_ok", json_boolean(save->checksum_ok));
    json_put(row, "loaded", json_boolean(save->loaded));
    return row;
}

static bool info_saves(Session *session, const Args *args, Reply *reply)
{
    const Saves *saves = require_card(session, reply);
    if (!saves) return false;
    SCOPED SaveList list = {0};
    saves->list(session_machine(session), &list);
    json_t *rows = json_put_array(reply->data, "saves");
    array_each (save, &list)
        json_array_append_new(rows, json_save(save));
    return true;
}

static bool load_save(Session *session, const Args *args, Reply *reply)
{
    const Saves *saves = require_card(session, reply);
    if (!saves) return false;
    Act act = act_verb(&saves->load, arg_number(args, "N", 0));
    if (!reply_act(reply, &act)) return false;
    debugger_stop_here(session_debugger(session), STOP_STEP, "");
    SCOPED Text notes = {0};
    saves->describe(session_machine(session), &notes);
    reply_say(reply, "%s", text_string(&notes));
    return true;
}

static bool export_save(Session *session, const Args *args, Reply *reply)
{
    const Saves *saves = require_card(session, reply);
    if (!saves) return false;
    const Machine *machine = session_machine(session);
    const char *path = arg_text(args, "FILE");
    SCOPED Buffer card = {0};
    bool ok = saves->write_back(machine, path, &card, &reply->error) &&
              write_if_allowed(session, &(Output){path, buffer_bytes(&card)}, args, reply);
    if (ok)
        reply_say(reply, "Wrote %s, a copy of %s with the present progress.", path,
                  path_name(saves->card_path(machine->program)));
    return ok;
}

const Command save_commands[] = {
    {"info saves", NULL, "", info_saves, NULL, 0, "List the saves on the memory card.",
     .table = {"saves", "block file scene place time gold party loaded note"}},
    {"load save", NULL, "N", load_save, NULL, 0, "Start from the save in block N of the card.",
     "It brings its flags and the player's progress, and its scene loads if the disc is open."},
    {"export save", NULL, "FILE [--force]", export_save, NULL, 0,
     "Write the present flags into a copy of the card.",
     "The loaded save also gets the rest of the present progress, and a right checksum. It keeps its own "
     "scene and position. The extension of FILE says the format: .mcr, .mcd, .srm, .gme, or .mcs for that "
     "save alone."},
    {0},
};
