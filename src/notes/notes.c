#include "notes/notes.h"

#include "base/file.h"
#include "expr/location.h"
#include "notes/point_line.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

enum { LOCK_TRIES = 1000, LOCK_PAUSE_NANOSECONDS = 5000000 };

#define NOT_FOUND "its instruction is not found in this version of the script"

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

/* Spells a place or a subject with the number that its record has now. NULL if that is not found. */
static char *renumbered(const Machine *machine, Finder *finder, const char *subject,
                        const Fingerprint *fingerprint, Error *error)
{
    const char *label = subject, *rest = strchr(subject, ']');
    int scene = NOWHERE;
    if (!fingerprint->record[0] || !rest) return copy_string(subject);
    if (!location_take_scene(machine, &label, &scene, error)) return NULL;
    int index =
        scene == NOWHERE || label > rest ? NOWHERE : fingerprint_find_record(finder, fingerprint, scene);
    if (index == NOWHERE)
        return fail_with(NULL, error, "its record is not found in this version of the scene");
    const Record *record = program_record_at(machine->program, scene, index);
    const char *contexts = machine->type->structs->name;
    return starts_with(label, contexts)
               ? copy_formatted("%.*s%s[%d%s", (int)(label - subject), subject, contexts, record->context,
                                rest)
               : copy_formatted("%.*s%s%s", (int)(label - subject), subject, record->label, rest + 1);
}

static bool find_place(const Debugger *debugger, Finder *finder, const char *place,
                       const Fingerprint *fingerprint, Location *at, Found *found, Error *error)
{
    Scope scope = {debugger->machine, debugger->context, .in_bulk = true};
    SCOPED char *now = renumbered(debugger->machine, finder, place, fingerprint, error);
    if (!now || !location_parse(&scope, NO_LOCATION, now, at, error)) return false;
    *found = fingerprint->text[0] ? fingerprint_find(finder, fingerprint, at) : FOUND_SAME;
    return *found != FOUND_NOTHING || fail(error, "%s", NOT_FOUND);
}

static bool find_instruction(Note *note, const Debugger *debugger, Finder *finder, Error *error)
{
    Bytes place = note_place(note);
    SCOPED char *text = copy_chars((const char *)place.data, place.size);
    Location at;
    Found found = FOUND_NOTHING;
    if (!find_place(debugger, finder, text, &note->fingerprint, &at, &found, error)) return false;
    note->topic = topic_of_instruction(debugger->machine->program, at);
    note->is_displaced = found == FOUND_CHANGED;
    return true;
}

static bool find_topic(Note *note, const Debugger *debugger, Finder *finder, Error *error)
{
    const Topic *topic = &note->topic;
    SCOPED char *now = renumbered(debugger->machine, finder, note->subject, &note->fingerprint, error);
    if (!now || !topic_parse(debugger, true, now, &note->topic, error)) return false;
    if (topic->scene != EVERY_SCENE && program_names_scenes(finder->program) && !strchr(note->subject, ':'))
        return fail(error, "it does not say which scene; write SCENE: before it");
    const Instruction *holder = topic->kind == KIND_CODE ? finder_instruction(finder, topic->at) : NULL;
    return !holder || holder->pc == topic->at.pc ||
           fail(error, "0x%x is inside the instruction at 0x%x", topic->at.pc, holder->pc);
}

/* A point with no fingerprint is left to its command. */
static void resolve(Note *note, const Debugger *debugger, Finder *finder)
{
    if (!is_annotation(note) && fingerprint_is_empty(&note->fingerprint)) return;
    bool is_on_code = note->fingerprint.text[0] || !is_annotation(note);
    Error error;
    note->is_displaced = false;
    note->resolved = (is_on_code ? find_instruction : find_topic)(note, debugger, finder, &error);
    note_set_problem(note, note->resolved ? NULL : &error);
}

static void apply(Note *note, const Machine *machine)
{
    if (!note->resolved || !is_annotation(note)) return;
    Symbols *symbols = &machine->program->symbols;
    const Topic *topic = &note->topic;
    if (note->kind == NOTE_COMMENT) {
        symbols_set_comment(symbols, topic->kind, topic->id, topic->scene, note->value);
        return;
    }
    Error error;
    note_set_problem(note, topic_can_be_named(machine, topic, note->value, &error) ? NULL : &error);
    if (note->problem) return;
    const Symbol *old = symbols_find(symbols, topic->kind, topic->id, topic->scene);
    Symbol *symbol =
        symbols_add(symbols, topic->kind, topic->id, topic->scene, note->value, old ? old->meaning : NULL);
    symbol->noted = true;
    symbol->size = topic->size;
    const char *colon = strchr(topic->text, ':');
    if (topic->kind == KIND_PLACE) symbol->place = copy_string(colon ? colon + 1 : topic->text);
}

/* A note that has lost its own instruction never hides one that has not. */
static void apply_if_vacant(Note *note, const Machine *machine)
{
    if (!note->resolved || !is_annotation(note)) return;
    const Symbols *symbols = &machine->program->symbols;
    const Topic *topic = &note->topic;
    const Symbol *name = symbols_find(symbols, topic->kind, topic->id, topic->scene);
    note->resolved = note->kind == NOTE_NAME
                         ? !name || !name->noted
                         : !symbols_comment(symbols, topic->kind, topic->id, topic->scene);
    if (!note->resolved) note_set_problem(note, &(Error){NOT_FOUND});
    apply(note, machine);
}

/* If the new source had the name as a label, that is where it belongs. */
static void follow_label(const Program *program, const char *name, Location *at)
{
    const Symbol *label = symbols_named(&program->symbols, KIND_CODE, name, at->scene);
    if (label) scene_locate(program_scene(program, at->scene), label->id, at);
}

static void follow(Note *note, Program *program, const Relocation *relocation, Finder *finder)
{
    if (note->topic.has_owner && note->fingerprint.record[0] && note->topic.scene == relocation->scene)
        note->resolved = false; /* a context's field has no place to follow, so it is looked for again */
    if (!note->resolved || note->topic.at.record == NOWHERE || note->topic.at.scene != relocation->scene)
        return;
    Location at = relocate(relocation, note->topic.at);
    if (note->kind == NOTE_NAME && note->topic.kind == KIND_CODE) follow_label(program, note->value, &at);
    note->resolved = at.record != NOWHERE;
    if (!note->resolved) {
        note_set_problem(note, &(Error){"an edit removed its record"});
        return;
    }
    note->topic = (note->topic.kind == KIND_CODE ? topic_of_instruction : topic_of_record)(program, at);
    if (!note->fingerprint.text[0]) return;
    Fingerprint now = fingerprint_take(finder, at);
    note->is_displaced = !fingerprints_agree(&note->fingerprint, &now);
}

/* An edit may have brought back the instruction that an earlier one took from a note. */
static void look_again(Note *note, const Debugger *debugger, Finder *finder)
{
    Note fresh = note_copy(note);
    resolve(&fresh, debugger, finder);
    bool is_better = fresh.resolved && (!note->resolved || !fresh.is_displaced);
    note_free(is_better ? note : &fresh);
    if (is_better) *note = fresh;
}

static void apply_all(Notes *notes, const Debugger *debugger)
{
    symbols_drop_notes(&debugger->machine->program->symbols);
    array_each (note, &notes->lines)
        if (!note->is_displaced) apply(note, debugger->machine);
    array_each (note, &notes->lines)
        if (note->is_displaced) apply_if_vacant(note, debugger->machine);
}

static void follow_all(NoteList *list, const Debugger *debugger, const Relocation *scenes, size_t count)
{
    Program *program = debugger->machine->program;
    SCOPED_BY(finder_free) Finder finder = {program};
    array_each (note, list) {
        bool was_astray = !note->resolved || note->is_displaced;
        for (size_t i = 0; i < count; i++)
            follow(note, program, &scenes[i], &finder);
        if (is_annotation(note) && !fingerprint_is_empty(&note->fingerprint) &&
            (!note->resolved || (was_astray && note->is_displaced)))
            look_again(note, debugger, &finder);
    }
}

void notes_follow(Notes *notes, const Debugger *debugger, const Relocation *scenes, size_t count)
{
    symbols_drop_notes(&debugger->machine->program->symbols);
    follow_all(&notes->changes, debugger, scenes, count);
    follow_all(&notes->lines, debugger, scenes, count);
    apply_all(notes, debugger);
}

void notes_add_place(Program *program, Location at, Text *text)
{
    SCOPED_BY(finder_free) Finder finder = {program};
    Fingerprint fingerprint = fingerprint_take(&finder, at);
    text_add(text, topic_of_instruction(program, at).text);
    fingerprint_add(&fingerprint, text);
}

bool notes_find_place(const Debugger *debugger, const char *text, Location *at, Error *error)
{
    SCOPED char *place = copy_chars(text, strcspn(text, "@"));
    const char *mark = strchr(text, '@');
    Fingerprint fingerprint = {0};
    SCOPED_BY(finder_free) Finder finder = {debugger->machine->program};
    Found found = FOUND_NOTHING;
    if (mark && !fingerprint_parse(mark + 1, &fingerprint))
        return fail(error, "`%s` is no fingerprint", mark + 1);
    return find_place(debugger, &finder, place, &fingerprint, at, &found, error);
}

static bool replaces(const Note *change, const Note *note)
{
    if (change->kind != note->kind) return false;
    if (is_annotation(note) && change->resolved && note->resolved)
        return topic_equal(&change->topic, &note->topic);
    return notes_spelt_alike(change, note);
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

static Note note_on(Program *program, NoteKind kind, const char *subject, const Topic *topic,
                    const char *value)
{
    SCOPED_BY(finder_free) Finder finder = {program};
    int record = topic->has_owner
                     ? scene_record_of_context(program_scene(program, topic->scene), topic->owner)
                     : topic->at.record;
    Fingerprint fingerprint = topic->kind == KIND_CODE ? fingerprint_take(&finder, topic->at)
                                                       : fingerprint_of_record(&finder, topic->scene, record);
    Note note = note_new(kind, subject, &fingerprint, value);
    note.resolved = true;
    note.topic = *topic;
    return note;
}

bool notes_annotate(Notes *notes, const Debugger *debugger, NoteKind kind, const Topic *topic,
                    const char *value)
{
    bool replaced =
        record(notes, note_on(debugger->machine->program, kind, topic->text, topic, value), !value);
    if (replaced)
        apply_all(notes, debugger);
    else if (value)
        apply(array_last(&notes->changes), debugger->machine);
    return replaced || value;
}

Note note_of_point(const Machine *machine, const Point *point)
{
    SCOPED Text line = {0};
    point_add_line(machine, point, &line);
    Note note;
    if (point->event == EVENT_ARRIVE) {
        Topic topic = topic_of_instruction(machine->program, point->at);
        note = note_on(machine->program, NOTE_POINT, text_string(&line), &topic, NULL);
    } else {
        note = note_new(NOTE_POINT, text_string(&line), &(Fingerprint){0}, NULL);
    }
    return note;
}

void notes_set_point(Notes *notes, const Note *point, bool present)
{
    record(notes, note_copy(point), !present);
}

void notes_inherit(Notes *notes, const Debugger *debugger, const Notes *other)
{
    SCOPED_BY(finder_free) Finder finder = {debugger->machine->program};
    array_each (change, &other->changes) {
        Note copy = note_copy(change);
        copy.resolved = false;
        resolve(&copy, debugger, &finder);
        record(notes, copy, false);
    }
    apply_all(notes, debugger);
}

/* A line that was known before keeps its meaning, which an edit may have moved. */
static bool resolve_fresh(const Notes *notes, NoteList *fresh, const Debugger *debugger,
                          const Progress *progress, Error *error)
{
    SCOPED_BY(finder_free) Finder finder = {debugger->machine->program};
    SCOPED_BY(map_free) Map known = {0};
    array_each (note, &notes->lines)
        map_put(&known, bytes_hash(bytes_of_string(note->line), 0), (uint64_t)(note - notes->lines.items));
    array_each (note, fresh) {
        const uint64_t *index = map_find(&known, bytes_hash(bytes_of_string(note->line), 0));
        if (index && same(notes->lines.items[*index].line, note->line)) {
            note_free(note);
            *note = note_copy(&notes->lines.items[*index]);
        } else {
            resolve(note, debugger, &finder);
        }
        if (!progress_step(progress, "reading notes", (size_t)(note - fresh->items), fresh->count, error))
            return false;
    }
    return true;
}

static void remember(Notes *notes, Bytes text)
{
    notes->seen.count = 0;
    buffer_add(&notes->seen, text);
}

bool notes_read(Notes *notes, const Debugger *debugger, const Progress *progress, Error *error)
{
    SCOPED_BY(file_close) File file = {0};
    if (!notes->path || !path_exists(notes->path)) return true;
    if (!file_open_text(&file, notes->path, error)) return false;
    NoteList fresh;
    if (!file.size || bytes_equal(file_bytes(&file), buffer_bytes(&notes->seen))) return true;
    if (!notes_file_parse(notes->path, file_bytes(&file), &fresh, error)) return false;
    if (!resolve_fresh(notes, &fresh, debugger, progress, error)) {
        note_list_free(&fresh);
        return false;
    }
    remember(notes, file_bytes(&file));
    note_list_free(&notes->lines);
    notes->lines = fresh;
    array_each (change, &notes->changes)
        make_change(&notes->lines, change);
    apply_all(notes, debugger);
    return true;
}

/* The lock is on the folder, because each save replaces the file. Closing the descriptor lets go of it. */
static bool lock_folder(const char *path, int *descriptor, Error *error)
{
    SCOPED char *target = realpath(path, NULL);
    const char *file = target ? target : path;
    SCOPED char *folder = copy_chars(file, (size_t)(path_name(file) - file));
    *descriptor = open(folder[0] ? folder : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int cause = *descriptor < 0 ? errno : EWOULDBLOCK;
    for (int tries = 0; cause == EWOULDBLOCK && tries < LOCK_TRIES; tries++) {
        if (tries) nanosleep(&(struct timespec){.tv_nsec = LOCK_PAUSE_NANOSECONDS}, NULL);
        cause = flock(*descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    }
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
    SCOPED Text text = {0};
    notes_file_add_text(&notes->lines, &text);
    bool ok = file_write(notes->path, text_bytes(&text), error);
    if (ok) remember(notes, text_bytes(&text));
    return ok;
}

bool notes_save(Notes *notes, const Debugger *debugger, Error *error)
{
    if (notes->changes.count == 0) return true;
    if (notes->makes_folder) path_make_folders(notes->path);
    int lock = -1;
    bool ok = lock_folder(notes->path, &lock, error) && notes_read(notes, debugger, NULL, error) &&
              write_lines(notes, error);
    if (lock >= 0) close(lock);
    if (ok) note_list_free(&notes->changes);
    return ok;
}
