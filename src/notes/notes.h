/* The user's notes on one program: names, comments and points, and the file that they are kept in.
 *
 * The file is the truth. Saving locks it, reads it again, makes this debugger's changes to what it holds now,
 * and replaces it whole; so two debuggers keep each other's notes, and the later wins where they disagree. */
#pragma once

#include "notes/notes_file.h"

typedef struct Notes {
    int references;
    char *path; /* NULL if they have no file */
    bool keeps; /* changes are to be saved, and points restored */
    bool makes_folder;
    NoteList lines;   /* the file, with the changes made */
    NoteList changes; /* not saved yet; one with an empty line is a removal */
    Buffer seen;      /* the file as it was last read or written */
} Notes;

Notes *notes_new(const char *path, bool keeps);
void notes_release(Notes *notes);

/* Takes in the file, if it exists and has changed, and gives its names and comments to the program. */
bool notes_read(Notes *notes, const Debugger *debugger, const Progress *progress, Error *error);

/* On an error the file is as it was, and the changes wait for the next try. */
bool notes_save(Notes *notes, const Debugger *debugger, Error *error);

/* Sets a name or a comment. A null value removes it, and then the result says if there was one. */
bool notes_annotate(Notes *notes, const Debugger *debugger, NoteKind kind, const Topic *topic,
                    const char *value);

/* The line that stands for a point, which the caller frees. */
Note note_of_point(const Machine *machine, const Point *point);

/* Adds such a line, or removes it. */
void notes_set_point(Notes *notes, const Note *point, bool present);

/* Makes the unsaved changes of other notes, which are on the same game. */
void notes_inherit(Notes *notes, const Debugger *debugger, const Notes *other);

/* Follows an edit of some scenes, and gives the program the names and comments afresh. The lines stay as they
 * are, since their fingerprints find the new places too. */
void notes_follow(Notes *notes, const Debugger *debugger, const Relocation *scenes, size_t count);

/* An instruction as a notes file spells it, which finds it again in an edited script. */
void notes_add_place(Program *program, Location at, Text *text);
bool notes_find_place(const Debugger *debugger, const char *text, Location *at, Error *error);
