#include "shell/keeping.h"

#include "notes/point_line.h"
#include "shell/points.h"

static char *default_path(const Program *program)
{
    SCOPED Text name = {0};
    text_add(&name, "notes/");
    bool has_name = load_add_game_name(program, &name);
    text_add(&name, ".notes");
    return has_name ? path_in_home("XDG_DATA_HOME", ".local/share", text_string(&name)) : NULL;
}

Notes *keeping_open(const Session *session, const Debugger *debugger, const char *file, Reply *reply)
{
    SCOPED char *usual =
        file || session->notes_use == NOTES_UNUSED ? NULL : default_path(debugger->machine->program);
    Notes *notes = notes_new(file ? file : usual, file || session->notes_use == NOTES_KEPT);
    notes->makes_folder = usual;

    Error error;
    if (!notes_read(notes, debugger, file ? &session->progress : NULL, &error)) {
        if (file) {
            reply->error = error;
            notes_release(notes);
            return NULL;
        }
        reply_say(reply, "%s; the notes are not loaded, and that file is left as it is", error.message);
    }
    array_each (tab, &session->tabs) {
        const Notes *other = (*tab)->notes;
        if (notes->path && other->path && same(notes->path, other->path))
            notes_inherit(notes, debugger, other);
    }
    return notes;
}

static KeptPoint *find_kept(const Tab *tab, int id, const Note *note)
{
    array_each (kept, &tab->kept_points)
        if (note ? notes_spelt_alike(&kept->note, note) : kept->id == id) return kept;
    return NULL;
}

static void restore_point(Session *session, Note *note)
{
    Tab *tab = session_tab(session);
    bool disabled = false, trace = false;
    SCOPED Text line = {0};
    note_add_subject(note, &line);
    Error error;
    const char *command = point_line_modifiers(text_string(&line), &disabled, &trace);
    SCOPED NamedContexts contexts = {0};
    Point *point = point_line_find_contexts(tab->debugger, note->subject, &contexts, &error)
                       ? point_set_by_line(session, command, true, &error)
                       : NULL;
    if (point) {
        if (contexts.count) point->contexts.count = 0; /* the line knows them better than the loaded scene */
        array_push_all(&point->contexts, &contexts);
        point_renumber(point, tab->debugger->machine->program);
        point->trace = trace;
        point->enabled = !disabled;
        array_push(&tab->kept_points, (KeptPoint){point->id, note_copy(note)});
    }
    note_set_problem(note, point ? NULL : &error);
}

/* A lone scene shares the notes of its game, most of which are about other scenes. */
static bool is_about_absent_scene(const Program *program, const Note *note)
{
    return !program->has_archive && note->lacks_scene;
}

static void report_problems(const Tab *tab, Reply *reply)
{
    const NoteList *lines = &tab->notes->lines;
    size_t count = 0, displaced = 0;
    array_each (note, lines) {
        if (note->kind == NOTE_POINT && !tab->notes->keeps) continue;
        displaced += note->is_displaced && !note->problem;
        if (!note->problem || is_about_absent_scene(tab->debugger->machine->program, note) || count++)
            continue;
        reply_say(reply, "%s:%d: this note is kept, but does not apply: %s", tab->notes->path,
                  (int)(note - lines->items) + 1, note->problem);
    }
    if (count > 1) reply_say(reply, "Nor do %zu more; `info notes` says why.", count - 1);
    if (displaced)
        reply_say(reply, "The instruction has changed under %zu note%s; `info notes` says which.", displaced,
                  plural((int64_t)displaced));
}

void keeping_restore(Session *session, Reply *reply)
{
    Tab *tab = session_tab(session);
    array_each (note, &tab->notes->lines)
        if (tab->notes->keeps && note->kind == NOTE_POINT && !note->problem && !find_kept(tab, 0, note))
            restore_point(session, note);
    points_rearm(&tab->debugger->points);

    size_t count = tab->kept_points.count;
    if (count && session->interactive)
        reply_say(reply, "%zu point%s restored from your notes; see `info breakpoints`.", count,
                  plural((int64_t)count));
    report_problems(tab, reply);
}

void keeping_update_point(Session *session, int id)
{
    Tab *tab = session_tab(session);
    if (!tab->notes->keeps) return;
    KeptPoint *kept = find_kept(tab, id, NULL);
    if (kept) {
        Note old = kept->note;
        array_remove(&tab->kept_points, (size_t)(kept - tab->kept_points.items));
        if (!find_kept(tab, 0, &old)) notes_set_point(tab->notes, &old, false);
        note_free(&old);
    }
    const Point *point = points_find(&tab->debugger->points, id);
    if (!point || point->temporary) return;
    Note note = note_of_point(tab->debugger->machine, point);
    if (strlen(note.line) <= NOTE_LINE_LIMIT) {
        notes_set_point(tab->notes, &note, true);
        array_push(&tab->kept_points, (KeptPoint){id, note});
    } else {
        note_free(&note);
    }
}

bool keeping_save(Session *session, Reply *reply)
{
    const Tab *tab = session_tab(session);
    Error error;
    if (!tab->notes->keeps || notes_save(tab->notes, tab->debugger, &error)) return true;
    error_set(&reply->error,
              "%s. The change holds, but is not saved: `notes save` tries again, and `notes save OUT` writes "
              "a copy",
              error.message);
    if (session->interactive) reply_say(reply, "%s.", reply->error.message);
    return session->interactive;
}

bool session_save_notes(Session *session, Error *error)
{
    bool ok = true;
    array_each (tab, &session->tabs)
        if ((*tab)->notes->keeps && !notes_save((*tab)->notes, (*tab)->debugger, error)) ok = false;
    return ok || fail_at(error, "some notes were not saved");
}
