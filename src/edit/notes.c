#include "edit/notes.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { LOCK_TRIES = 1000, LOCK_PAUSE_MICROSECONDS = 5000 };

Notes *notes_new(const char *path, bool keeps)
{
    Notes *notes = allocate(1, sizeof *notes);
    *notes = (Notes){1, path ? copy_string(path) : NULL, keeps && path, .lines = notes_file_new()};
    return notes;
}

void notes_release(Notes *notes)
{
    if (!notes || --notes->references > 0) return;
    note_list_free(&notes->lines);
    note_list_free(&notes->changes);
    array_free(&notes->seen);
    free(notes->path);
    free(notes);
}

static bool is_annotation(const Note *note)
{
    return note->kind == NOTE_NAME || note->kind == NOTE_COMMENT;
}

static void set_problem(Note *note, const char *problem)
{
    free(note->problem);
    note->problem = problem ? copy_string(problem) : NULL;
}

static void resolve(Note *note, const Debugger *debugger)
{
    if (!is_annotation(note)) return;
    Error error;
    note->resolved = topic_parse(debugger, note->subject, &note->topic, &error);
    if (note->resolved && note->topic.scene != EVERY_SCENE && debugger->machine->program->has_archive &&
        !debugger->machine->vm->flat_addresses && !strchr(note->subject, ':'))
        note->resolved = fail(&error, "it does not say which scene, as in town01:P2[3]");
    set_problem(note, note->resolved ? NULL : error.message);
}

static void apply(Note *note, const Machine *machine)
{
    if (!note->resolved) return;
    Symbols *symbols = &machine->program->symbols;
    const Topic *topic = &note->topic;
    if (note->kind == NOTE_COMMENT) {
        symbols_set_comment(symbols, topic->kind, topic->id, topic->scene, note->value);
        return;
    }
    Error error;
    set_problem(note, topic_can_be_named(machine, topic, note->value, &error) ? NULL : error.message);
    if (note->problem) return;
    const Symbol *old = symbols_find(symbols, topic->kind, topic->id, topic->scene);
    Symbol *symbol =
        symbols_add(symbols, topic->kind, topic->id, topic->scene, note->value, old ? old->meaning : NULL);
    symbol->noted = true;
    symbol->size = topic->size;
    const char *colon = strchr(topic->text, ':');
    if (topic->kind == KIND_PLACE) symbol->place = copy_string(colon ? colon + 1 : topic->text);
}

/* If the new source had the name as a label, that is where it belongs. */
static void follow_label(const Program *program, const char *name, Location *at)
{
    const Symbol *label = symbols_named(&program->symbols, KIND_CODE, name, at->scene);
    if (label) scene_locate(program_scene(program, at->scene), label->id, at);
}

static void follow(Note *note, Program *program, const Relocation *relocation)
{
    if (!note->resolved || note->topic.at.record == NOWHERE) return;
    Location at = relocate(relocation, note->topic.at);
    if (note->kind == NOTE_NAME && note->topic.kind == KIND_CODE) follow_label(program, note->value, &at);
    if ((note->resolved = at.record != NOWHERE))
        note->topic = (note->topic.kind == KIND_CODE ? topic_of_instruction : topic_of_record)(program, at);
    else
        set_problem(note, "an edit removed its record");
}

void notes_apply(Notes *notes, const Debugger *debugger, const Relocation *relocation)
{
    Program *program = debugger->machine->program;
    symbols_drop_notes(&program->symbols);
    if (relocation)
        array_each (change, &notes->changes)
            follow(change, program, relocation);
    array_each (note, &notes->lines) {
        if (relocation) follow(note, program, relocation);
        apply(note, debugger->machine);
    }
}

static bool replaces(const Note *change, const Note *note)
{
    if (change->kind != note->kind) return false;
    return change->resolved && note->resolved ? topic_equal(&change->topic, &note->topic)
                                              : same(change->subject, note->subject);
}

/* True if it took the place of another note. */
static bool make_change(NoteList *lines, const Note *change)
{
    bool found = false, wanted = change->line[0];
    for (size_t i = lines->count; i--;) {
        if (!replaces(change, &lines->items[i])) continue;
        note_free(&lines->items[i]);
        if (wanted)
            lines->items[i] = note_copy(change);
        else
            array_remove(lines, i);
        found = true;
        wanted = false;
    }
    if (wanted) notes_file_insert(lines, note_copy(change));
    return found;
}

/* Takes the change over. */
static bool record(Notes *notes, Note change, bool removal)
{
    if (removal) change.line[0] = '\0';
    array_push(&notes->changes, change);
    return make_change(&notes->lines, &change);
}

bool notes_annotate(Notes *notes, const Debugger *debugger, NoteKind kind, const Topic *topic,
                    const char *value)
{
    Note note = note_new(kind, topic->text, value);
    note.resolved = true;
    note.topic = *topic;
    bool replaced = record(notes, note, !value);
    if (replaced)
        notes_apply(notes, debugger, NULL);
    else if (value)
        apply(array_last(&notes->changes), debugger->machine);
    return replaced || value;
}

void notes_set_point(Notes *notes, const char *line, bool present)
{
    record(notes, note_new(NOTE_POINT, line, NULL), !present);
}

void notes_inherit(Notes *notes, const Debugger *debugger, const Notes *other)
{
    array_each (change, &other->changes) {
        Note copy = note_copy(change);
        resolve(&copy, debugger);
        record(notes, copy, false);
    }
    notes_apply(notes, debugger, NULL);
}

/* A line that was known before keeps its meaning, which an edit may have moved. */
static void adopt(Notes *notes, NoteList *fresh, const Debugger *debugger)
{
    Symbols *symbols = &debugger->machine->program->symbols;
    symbols->suggests_nothing = true;
    Map known = {0};
    array_each (note, &notes->lines)
        map_put(&known, bytes_hash(bytes_of_string(note->line), 0), (uint64_t)(note - notes->lines.items));
    array_each (note, fresh) {
        const uint64_t *index = map_find(&known, bytes_hash(bytes_of_string(note->line), 0));
        if (index && same(notes->lines.items[*index].line, note->line)) {
            note_free(note);
            *note = note_copy(&notes->lines.items[*index]);
        } else {
            resolve(note, debugger);
        }
    }
    map_free(&known);
    note_list_free(&notes->lines);
    notes->lines = *fresh;
    array_each (change, &notes->changes)
        make_change(&notes->lines, change);
    notes_apply(notes, debugger, NULL);
    symbols->suggests_nothing = false;
}

static void remember(Notes *notes, Bytes text)
{
    notes->seen.count = 0;
    buffer_add(&notes->seen, text);
}

bool notes_read(Notes *notes, const Debugger *debugger, Error *error)
{
    File file;
    if (!notes->path || !path_exists(notes->path)) return true;
    if (!file_open_text(&file, notes->path, error)) return false;
    NoteList fresh;
    bool changed = file.size && !bytes_equal(file_bytes(&file), buffer_bytes(&notes->seen));
    bool ok = !changed || notes_file_parse(notes->path, file_bytes(&file), &fresh, error);
    if (ok && changed) {
        remember(notes, file_bytes(&file));
        adopt(notes, &fresh, debugger);
    }
    file_close(&file);
    return ok;
}

/* The lock is on the folder, because each save replaces the file. Closing the descriptor lets go of it. */
static bool lock_folder(const char *path, int *descriptor, Error *error)
{
    char *target = realpath(path, NULL);
    const char *file = target ? target : path;
    char *folder = copy_chars(file, (size_t)(path_name(file) - file));
    *descriptor = open(folder[0] ? folder : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int cause = *descriptor < 0 ? errno : EWOULDBLOCK;
    for (int tries = 0; cause == EWOULDBLOCK && tries < LOCK_TRIES; tries++) {
        if (tries) usleep(LOCK_PAUSE_MICROSECONDS);
        cause = flock(*descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    }
    free(folder);
    free(target);
    return cause == 0 ||
           fail(error, "%s: cannot write: %s", path,
                cause == EWOULDBLOCK ? "another program has locked its folder" : strerror(cause));
}

static bool write_lines(Notes *notes, Error *error)
{
    if (notes->lines.count > NOTES_LIMIT)
        return fail(error, "%s: notes may have %d lines", notes->path, NOTES_LIMIT);
    if (path_exists(notes->path) && access(notes->path, W_OK) != 0)
        return fail(error, "%s: cannot write: %s", notes->path, strerror(errno));
    Text text = {0};
    notes_file_add_text(&notes->lines, &text);
    bool ok = file_write(notes->path, text_bytes(&text), error);
    if (ok) remember(notes, text_bytes(&text));
    array_free(&text);
    return ok;
}

bool notes_save(Notes *notes, const Debugger *debugger, Error *error)
{
    if (notes->changes.count == 0) return true;
    if (notes->makes_folder) path_make_folders(notes->path);
    int lock = -1;
    bool ok = lock_folder(notes->path, &lock, error) && notes_read(notes, debugger, error) &&
              write_lines(notes, error);
    if (lock >= 0) close(lock);
    if (ok) note_list_free(&notes->changes);
    return ok;
}
