#include "shell/reloading.h"

#include "notes/notes.h"
#include "shell/consent.h"
#include "shell/editing.h"
#include "shell/present.h"

void session_note_origin(Session *session, const OpenOptions *options)
{
    Tab *tab = session_tab(session);
    Origin *origin = &tab->edits->origin;
    origin->runner = tab->id;
    origin->options = open_options_copy(options, &origin->strings);
    array_each (path, &tab->debugger->machine->program->inputs)
        array_push(&origin->files, (WatchedFile){*path, path_stamp(*path)});
    tab->edits->first_recipe = tab->edits->recipes.count; /* opening it again makes those again */
}

static bool has_changed(const WatchedFile *file)
{
    return path_stamp(file->path) != file->stamp;
}

bool tab_files_have_changed(const Tab *tab, const StringList *except)
{
    array_each (file, &tab->edits->origin.files)
        if (!(except && strings_find(except, file->path)) && has_changed(file)) return true;
    return false;
}

void tab_note_reading(Tab *tab, const StringList *paths, bool is_taken_up)
{
    array_each (file, &tab->edits->origin.files) {
        if (!strings_find(paths, file->path)) continue;
        file->is_told = !is_taken_up;
        if (is_taken_up) file->stamp = path_stamp(file->path);
    }
}

bool session_check_reads(Session *session, Reply *reply)
{
    bool ok = true;
    array_each (tab, &session->tabs)
        ok &= pager_check((*tab)->debugger->machine->program->pager, &reply->error);
    if (ok) return true;
    json_object_clear(reply->data);
    reply->ok = reply->stopped = false;
    return false;
}

void session_watch_files(Session *session, Reply *reply)
{
    if (!session_tab(session)) return;
    array_each (file, &session_tab(session)->edits->origin.files) {
        if (file->is_told || !has_changed(file)) continue;
        file->is_told = true;
        Error change;
        fail_changed(&change, file->path);
        if (!reply->ok && same(reply->error.message, change.message)) continue;
        const char *earlier = json_get_text(reply->data, "warning");
        SCOPED char *warning = copy_formatted("%s%s%s", earlier, *earlier ? "\n" : "", change.message);
        reply_set(reply, "warning", json_text(warning));
    }
}

/* Opening it again. */

typedef struct {
    Program *old;
    const Debugger *new;
} Versions;

static int find_scene(const Versions *versions, int old)
{
    Program *new = versions->new->machine->program;
    SCOPED Text name = {0};
    program_add_scene_name(versions->old, &name, old);
    return new->has_archive               ? program_find_scene(new, text_string(&name))
           : old < (int)new->scenes.count ? old
                                          : NOWHERE;
}

static Location find_place(void *data, Location at)
{
    const Versions *versions = data;
    const Program *new = versions->new->machine->program;
    Location now = {find_scene(versions, at.scene), at.record, at.pc};
    if (now.scene == NOWHERE) return NO_LOCATION;
    if (at.record == NOWHERE) return now;
    if (bytes_equal(buffer_bytes(&program_scene(versions->old, at.scene)->bytes),
                    buffer_bytes(&program_scene(new, now.scene)->bytes)))
        return program_locate(new, now);
    SCOPED Text spelt = {0};
    notes_add_place(versions->old, at, &spelt);
    return notes_find_place(versions->new, text_string(&spelt), &now, IGNORED) ? now : NO_LOCATION;
}

static bool redo(Session *session, Program *old, const Recipe *recipe, size_t *redone, Error *error)
{
    const Tab *tab = session_tab(session);
    const Program *new = tab->debugger->machine->program;
    int scene = find_scene(&(Versions){old, tab->debugger}, recipe->at.scene);
    if (scene == NOWHERE) return fail(error, "the new file lacks that scene");
    if (recipe_is_met(recipe, old, new, scene)) return true;

    Splice splice;
    SCOPED_BY(revisions_free) RevisionList revisions = {0};
    array_push(&revisions, (Revision){scene});
    Edit edit = {recipe->title, &revisions, .splice = recipe->at.record == NOWHERE ? NULL : &splice};
    SCOPED_BY(transfer_free) Transfer transfer = {0};
    if (!recipe_revise(recipe, new, &splice, revisions.items, error) ||
        !edits_apply(tab->edits, &edit, &session->progress, &transfer, error))
        return false;
    notes_follow(tab->notes, tab->debugger, transfer.scenes.items, transfer.scenes.count);
    ++*redone;
    return true;
}

/* On the selected machine, which is new. */
static bool redo_edits(Session *session, const Edits *old, const Args *args, Reply *reply)
{
    size_t redone = 0;
    for (size_t i = old->first_recipe; i < old->recipes.count; i++) {
        const Recipe *recipe = &old->recipes.items[i];
        Error why = {0};
        if (redo(session, edits_program(old), recipe, &redone, &why)) continue;
        if (why.code == ERROR_INTERRUPTED) return fail_as(&reply->error, why.code, "%s", why.message);
        error_set(&reply->error, "%s cannot be made again: %s", recipe->title, why.message + why.cause);
        if (!arg(args, "--force")) return want_consent(args, "Drop what does not fit?", "drops it", reply);
        reply_say(reply, "Dropped %s: %s.", recipe->title, why.message + why.cause);
    }
    if (redone) reply_say(reply, "Made %zu edit%s again.", redone, plural((int64_t)redone));
    return true;
}

typedef struct {
    Versions versions;
    int scene;
    bool is_lost;
} DisplayMove;

static int64_t move_context(void *data, int64_t id)
{
    DisplayMove *move = data;
    Location at = program_locate_context(move->versions.old, move->scene, id);
    if (at.record == NOWHERE) return id;
    const Record *record =
        program_record(move->versions.new->machine->program, find_place(&move->versions, at));
    move->is_lost |= !record;
    return record ? record->context : id;
}

/* Frees the display, and is false, if a context that it names is gone. */
static bool move_display(Expr *display, DisplayMove move, Reply *reply)
{
    SCOPED char *was = copy_string(expr_text(display));
    expr_map_contexts(display, move_context, &move);
    if (!move.is_lost) return true;
    reply_say(reply, "Deleted the display of %s, whose record is gone.", was);
    expr_free(display);
    return false;
}

/* The new tab's own points came from the notes, and the old one has those too. */
static void hand_over(Tab *old, Tab *new, Recording *recording, Reply *reply)
{
    Versions versions = {old->debugger->machine->program, new->debugger};
    Transfer transfer = {.find = find_place, .data = &versions, .program = new->debugger->machine->program};
    size_t had = old->debugger->points.all.count;
    transfer_points(&transfer, old->debugger, new->debugger);
    size_t lost = had - new->debugger->points.all.count;
    if (lost) reply_say(reply, "Deleted %zu breakpoint%s on code that is gone.", lost, plural((int64_t)lost));
    SWAP(old->kept_points, new->kept_points);
    SWAP(old->displays, new->displays);
    DisplayMove move = {versions, machine_scene(old->debugger->machine)};
    array_keep(display, &new->displays, move_display(*display, move, reply));
    new->debugger->limits = old->debugger->limits;
    recording_transfer(recording, &transfer);
    SWAP(*recording, new->waiting);
}

/* A fork did not start from the files, so it cannot again. */
static size_t find_opener(const Session *session, const Edits *edits)
{
    size_t index = 0;
    while (index < session->tabs.count && session->tabs.items[index]->id != edits->origin.runner)
        index++;
    return index;
}

bool session_reopen(Session *session, const Args *args, Reply *reply)
{
    size_t selected = session->selected, count = session->tabs.count;
    Edits *edits = session_tab(session)->edits;
    const Notes *notes = session_tab(session)->notes;
    size_t index = find_opener(session, edits);
    Tab *old = index < count ? session->tabs.items[index] : NULL;
    SCOPED_BY(recording_free) Recording recording = {0};
    array_each (file, &edits->origin.files)
        file->is_told |= has_changed(file);
    if ((old && !recording_take(&(Driver){old->debugger, &session->progress}, &old->waiting, &recording,
                                &reply->error)) ||
        !session_open(session, &edits->origin.options, true, reply))
        return false;

    Tab *new = session_tab(session);
    if (!notes->path) notes_inherit(new->notes, new->debugger, notes);
    reply_say(reply, "Opened %s again.", new->debugger->machine->program->title);
    if (!redo_edits(session, edits, args, reply)) {
        json_object_clear(reply->data);
        session_close(session, count);
        session->selected = selected;
        return false;
    }
    if (edits_unsaved(edits) == NOWHERE) edits_mark_saved(new->edits, NOWHERE);
    for (size_t i = 0; i < count; i++)
        if (session->tabs.items[i]->edits == edits && i != index)
            reply_say(reply, "Machine %zu is a fork, and keeps the game as it was.", i + 1);
    edits_mark_saved(edits, NOWHERE);
    if (old) {
        hand_over(old, new, &recording, reply);
        SWAP(session->tabs.items[index], session->tabs.items[count]);
        session_close(session, count);
        session->selected = index;
    }
    reply_set(reply, "changed", json_true());
    session_replay(session, new, reply);
    return true;
}
