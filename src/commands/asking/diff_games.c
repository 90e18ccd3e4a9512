#include "commands/asking/diff_games.h"

#include "analysis/changes/changes.h"
#include "commands/asking/rows.h"
#include "game/analysis.h"
#include "shell/present.h"

static void add_place(Program *program, const Change *change, bool names_scenes, Text *text)
{
    const Record *record = program_record(program, change->at);
    if (change->at.pc != NOWHERE) {
        program_add_location(program, text, change->at, names_scenes ? NOWHERE : change->at.scene);
        return;
    }
    if (change->at.scene != NOWHERE && names_scenes) program_add_scene_name(program, text, change->at.scene);
    if (record) text_printf(text, "%s%s", text->count ? ":" : "", record->label);
    if (change->entry != NOWHERE) asset_add_number(program, change->entry, text);
    if (*change->name) text_printf(text, "%s%s", text->count ? " " : "", change->name);
}

static json_t *json_change(Program *const programs[SIDES], const Change *change)
{
    Program *program = programs[change_side(change)];
    static const char *const words[] = {"removed", "added", "changed"};
    const Scene *scene = change->at.scene == NOWHERE ? NULL : program_scene(program, change->at.scene);
    const Record *record = program_record(program, change->at);
    int entry = scene ? scene->entry : change->entry;
    Text place = {0};
    add_place(program, change, programs[BEFORE]->has_archive || programs[AFTER]->has_archive, &place);

    json_t *row = json_object();
    json_put(row, "change", json_text(words[change->kind]));
    json_put(row, "what", json_text(change->what));
    json_put(row, "where", json_take_text(&place));
    json_put(row, "text", json_text(change->text));
    if (*change->name) json_put(row, "name", json_text(change->name));
    if (scene) json_put(row, "scene", json_text(scene->name));
    if (entry != NOWHERE) json_put(row, "entry", json_integer(entry));
    if (record) json_put(row, "record", json_text(record->label));
    if (change->at.pc != NOWHERE) json_put(row, "pc", json_integer(change->at.pc));
    return row;
}

bool diff_games(Session *session, Program *before, Program *after, bool code_only, Reply *reply)
{
    enum { ROWS_A_REPORT = 4096 };
    Comparison comparison = {{before, after}, code_only, &session->progress};
    const ChangeList *changes = &comparison.changes;
    json_t *rows = json_array();
    bool ok = compare_programs(&comparison, &reply->error);
    for (size_t i = 0; ok && i < changes->count; i++) {
        json_array_append_new(rows, json_change(comparison.programs, &changes->items[i]));
        if (i % ROWS_A_REPORT == 0)
            ok = progress_report(&session->progress, "listing", i, changes->count, &reply->error);
    }
    if (ok) {
        reply_set(reply, "same", json_boolean(changes->count == 0));
        reply_set(reply, "code_only", json_boolean(code_only));
        reply_set(reply, "changes", json_incref(rows));
        reply_warn_of_damage(reply, before);
        reply_warn_of_damage(reply, after);
    }
    json_decref(rows);
    changes_free(&comparison.changes);
    return ok;
}

void show_game_diff(const json_t *data, Text *text)
{
    if (show_csv(data, "changes", "change what where text name scene entry record pc", text)) return;
    show_table(json_object_get(data, "changes"), "change what where text", text);
    if (json_is_true(json_object_get(data, "same")))
        text_printf(text, "No difference%s.\n",
                    json_is_true(json_object_get(data, "code_only")) ? " in the code" : "");
}
