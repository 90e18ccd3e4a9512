/* The text of a notes file, which docs/how-to/keep-notes.md describes. Each line keeps the spelling that it
 * was read with, so saving changes only the lines whose notes have changed. */
#pragma once

#include "notes/fingerprint.h"
#include "notes/topic.h"

enum { NOTES_VERSION = 1, NOTES_LIMIT = 100000, NOTE_LINE_LIMIT = 4096, COMMENT_LIMIT = 1000 };

/* NOTE_NONE is the heading, a blank line or a # remark. */
typedef enum { NOTE_NONE, NOTE_NAME, NOTE_COMMENT, NOTE_POINT } NoteKind;

typedef struct {
    NoteKind kind;
    char *line;
    char *subject;           /* as the line has it; for a point, the whole line with single spaces */
    char *value;             /* the name or the comment */
    Fingerprint fingerprint; /* of the place that it is on; the subject is without it */

    /* What the line means for the open game. */
    bool resolved;
    Topic topic;
    char *problem;     /* why it does not apply, or NULL */
    bool lacks_scene;  /* that is the problem */
    bool is_displaced; /* it applies, but its instruction has changed */
} Note;

typedef ARRAY(Note) NoteList;

const char *note_kind_word(NoteKind kind);

/* A point has no value. */
Note note_new(NoteKind kind, const char *subject, const Fingerprint *fingerprint, const char *value);
Note note_copy(const Note *note);
void note_free(Note *note);

/* `error` is null if the note applies. */
void note_set_problem(Note *note, const Error *error);
void note_list_free(NoteList *list);

static inline bool notes_spelt_alike(const Note *a, const Note *b)
{
    return same(a->subject, b->subject) && same(a->fingerprint.text, b->fingerprint.text) &&
           same(a->fingerprint.record, b->fingerprint.record);
}

/* The word of the subject that says what the note is on; for a point, the one after its command. */
Bytes note_place(const Note *note);

/* Appends the subject, with the place that the note has now. */
void note_add_subject(const Note *note, Text *text);

/* The lines of a file that has no notes yet. */
NoteList notes_file_new(void);

/* Leaves the list empty on an error, which starts with the path and the line. */
bool notes_file_parse(const char *path, Bytes text, NoteList *list, Error *error);
void notes_file_add_text(const NoteList *list, Text *text);

/* Takes a new note over. Names and comments go in the order of their subjects, and points last. */
void notes_file_insert(NoteList *list, Note note);

/* Takes the words that may come before a point's own command, and returns the rest. */
const char *point_line_modifiers(const char *line, bool *disabled, bool *trace);
