/* A session holds the open machines and runs commands on them. The text, JSON and curses front ends, and the
 * public library, all drive it the same way. */
#pragma once

#include "drive/replay.h"
#include "load/load.h"
#include "notes/notes_file.h"
#include "shell/command.h"

enum { LINE_LIMIT = 1 << 20 };

/* A point, and the line that stands for it in the notes. */
typedef struct {
    int id;
    Note note;
} KeptPoint;

/* What is done with a game's own notes file. One that the user names is always kept. */
typedef enum { NOTES_UNUSED, NOTES_READ, NOTES_KEPT } NotesUse;

/* An open machine, with what the user has attached to it. */
typedef struct {
    Debugger *debugger;
    uint64_t serial;     /* from 1; never used again in this session, and new after each edit */
    uint64_t id;         /* its first serial */
    struct Notes *notes; /* these two are shared by the tabs of one program */
    struct Edits *edits;
    ARRAY(KeptPoint) kept_points;
    ARRAY(Expr *) displays;
    Recording waiting; /* the inputs and bookmarks that no replay has reached since an edit */
    bool was_paced;    /* its last run was at the game's speed */
} Tab;

typedef void CallListener(void *data, const Debugger *debugger, const Call *call);

struct Session {
    ARRAY(Tab *) tabs;
    size_t selected;
    uint64_t last_serial;
    ARRAY(Command) commands; /* every group's rows, and every game's verbs */

    /* The front end sets these. */
    Progress progress;
    bool interactive;
    bool prints_pages; /* a run's dialogue is among its lines of output, and not under a key of its own */
    NotesUse notes_use;
    const char *notes_file; /* for whatever is opened with no --notes of its own, or NULL */
    const char *log_path;   /* or NULL */
    CallListener *on_call;
    void *on_call_data;
    Embedder embedder; /* for each machine that is opened */

    /* The files being read, beside the machines' own: the front end's, then those of the commands under way.
     * What a command adds is dropped when it ends. */
    StringList inputs;

    int collecting; /* the point whose command list is being typed, or 0 */
    int nesting;    /* of commands run by commands */
};

Session *session_new(const CommandGroup *groups);
void session_free(Session *session);

/* The selected machine; NULL if none is open. */
Tab *session_tab(const Session *session);
Debugger *session_debugger(const Session *session);

static inline Machine *session_machine(const Session *session)
{
    return session_debugger(session)->machine;
}

/* Opens what the options name, or else the demo, in place of the selected machine or beside it. */
bool session_open(Session *session, const OpenOptions *options, bool add, Reply *reply);

/* Tells `on_call` of the engine calls that the machines have made, and of all later ones. */
void session_listen(Session *session, CallListener *on_call, void *data);

/* Takes the debugger over and selects it. */
Tab *session_add(Session *session, Debugger *debugger, bool replace);
void session_close(Session *session, size_t index);

/* Tries once more to save any notes that could not be saved when they were made. */
bool session_save_notes(Session *session, Error *error);

/* A reply with no data yet. */
Reply reply_new(Session *session);

/* Whether a line is blank or a comment, and so gets no reply. */
bool line_is_blank(const char *line);

/* Runs one line. If the reply wants WANT_RESUME, it is not complete until session_resume has finished it. */
Reply session_execute(Session *session, const char *line);
void session_resume(Session *session, Reply *reply, uint64_t budget);
void session_interrupt(Session *session, Reply *reply);

/* Resumes a reply until it wants no more of that, or the session's progress callback cancels. */
void session_complete_run(Session *session, Reply *reply);

/* Runs one line to its end, stopping early if the session's progress callback cancels. */
Reply session_execute_whole(Session *session, const char *line);

/* Whether a row of the session's commands is the first under its heading. */
static inline bool command_opens_group(const Session *session, const Command *command)
{
    return command == session->commands.items || !same(command->group, command[-1].group);
}

/* The command that a line starts with, and where its arguments start; NULL if there is none. */
const Command *session_find_command(const Session *session, const char *line, const char **rest,
                                    Error *error);

/* Writes each scene that has unsaved edits as source, under the user's state folder, and returns a line about
 * each. */
StringList session_rescue(const Session *session);
