/* Commands for translators. */
#include "commands/asking/rows.h"
#include "formats/po.h"
#include "shell/consent.h"
#include "shell/present.h"
#include "translate/translate.h"

/* A template is one that nobody has typed in. */
static bool is_template(const Output *output, Bytes old)
{
    SCOPED_BY(po_free) PoEntries entries = {0};
    if (!po_parse(output->path, old, &entries, NULL, IGNORED)) return false;
    array_each (entry, &entries)
        if (*entry->translation || entry->has_remark) return false;
    return entries.count && path_has_extension(output->path, ".pot");
}

static bool export_text(Session *session, const Args *args, Reply *reply)
{
    Catalogue catalogue = {0};
    const char *path = arg_text(args, "FILE");
    bool ok =
        translation_export(session_machine(session)->program, &catalogue, &session->progress,
                           &reply->error) &&
        write_if_allowed(session, &(Output){path, text_bytes(&catalogue.text), is_template, "a template"},
                         args, reply);
    array_free(&catalogue.text);
    if (!ok) return false;
    reply_set(reply, "entries", json_integer((json_int_t)catalogue.entries));
    reply_say(reply, "Wrote %s: %zu entr%s from %zu scene%s.", path, catalogue.entries,
              catalogue.entries == 1 ? "y" : "ies", catalogue.scenes, plural((int64_t)catalogue.scenes));
    reply_warn_of_damage(reply, session_machine(session)->program);
    return true;
}

static json_t *json_tally(const char *scene, const SceneTally *tally)
{
    return json_pack("{s:o,s:I,s:I,s:I,s:I,s:I}", "scene", json_text(scene), "entries",
                     (json_int_t)tally->entries, "translated", (json_int_t)tally->translated, "fuzzy",
                     (json_int_t)tally->fuzzy, "refused", (json_int_t)tally->refused, "percent",
                     (json_int_t)(100 * tally->translated / MAX(tally->entries, 1)));
}

static bool info_text(Session *session, const Args *args, Reply *reply)
{
    Program *program = session_machine(session)->program;
    const Translation *translation = program->translation;
    if (!require_wording(program, &reply->error)) return false;
    if (!translation) return reply_fail(reply, "no translation is open; open the game with --text FILE.po");
    json_t *rows = json_put_array(reply->data, "scenes"), *misfits = json_put_array(reply->data, "misfits");
    array_each (tally, &translation->tallies) {
        SCOPED Text name = {0};
        program_add_scene_name(program, &name, tally->scene);
        json_array_append_new(rows, json_tally(text_string(&name), tally));
    }
    SceneTally total = translation_total(translation);
    reply_set(reply, "total", json_tally("all", &total));
    array_each (misfit, &translation->misfits)
        if (misfit->kind != MISFIT_DROPPED)
            json_array_append_new(misfits,
                                  json_pack("{s:o,s:i,s:o}", "file", json_text(translation->path), "line",
                                            misfit->line, "message", json_text(misfit->message)));
    reply_set_format(reply, args);
    return true;
}

static void show_text(const json_t *data, Text *text)
{
    static const char columns[] = "scene entries translated fuzzy refused percent";
    if (show_csv(data, "scenes", columns, text)) return;
    json_t *rows = json_copy(json_object_get(data, "scenes"));
    if (json_array_size(rows) > 1) json_array_append(rows, json_object_get(data, "total"));
    show_table(rows, columns, text);
    json_decref(rows);
    json_each (misfit, json_object_get(data, "misfits"))
        text_printf(text, "%s:%d: %s\n", json_get_text(misfit, "file"), (int)json_get_number(misfit, "line"),
                    json_get_text(misfit, "message"));
}

const Command text_commands[] = {
    {"export text", NULL, "FILE [--force]", export_text, NULL, 0,
     "Write all dialogue, captions and shop names as a gettext PO file.",
     "Open the game with --text FILE to play, check and patch the translation."},
    {"info text", NULL, "[--csv]", info_text, show_text, 0,
     "Show how much of each scene is translated, and the entries that do not fit the game."},
    {0},
};
