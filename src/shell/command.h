/* A command is one row of a table: how it is typed, what it does, and how its data reads as text.
 * Parsing, completion, help and the manual's list all follow from the row. */
#pragma once

#include "debug/debugger.h"
#include "game/usage.h"
#include "shell/rows.h"

typedef struct Session Session;
typedef struct Command Command;

/* Arguments. All are parsed before the command's function runs. */

typedef struct {
    Parameter is;
    bool given;
    char *text;     /* as typed, less any quotes */
    int64_t number; /* a number, or the index of a keyword or a scene */
    Location location;
    bool is_aside; /* see SEES_ASIDE */
    Span span;
    Expr *expr;
} Arg;

typedef struct {
    const Command *command;
    const char *line; /* the whole command, as typed */
    Arg items[ARGS_LIMIT];
    size_t count;
    bool in_bulk;    /* as in a Scope */
    const Arg *last; /* the one that took the last word */
} Args;

/* The argument with this name in the usage; NULL if it was left out. The name of a choice is its first
 * keyword. */
const Arg *arg(const Args *args, const char *name);
int64_t arg_number(const Args *args, const char *name, int64_t otherwise);

/* NULL if it was left out. */
const char *arg_text(const Args *args, const char *name);

/* Fails unless the count that was given, if any, is from 1 to `most`. */
bool arg_count(const Args *args, const char *name, int64_t otherwise, int64_t most, uint64_t *count,
               Error *error);

/* Replies. */

/* A command never prompts or draws. What it needs from the front end, it asks for. */
typedef enum {
    WANT_NOTHING,
    WANT_RESUME, /* a run is under way: call session_resume until it wants something else */
    WANT_QUIT,
    WANT_SCREEN,  /* `screen` is for the curses front end */
    WANT_EDITOR,  /* let the user change the file `subject`, from `line`; then call edit_resume */
    WANT_CONSENT, /* it has failed, but if the user says yes to `question`, run `subject` */
} Want;

typedef struct {
    enum {
        SCREEN_PANE,
        SCREEN_ZOOM,
        SCREEN_VIEW,
        SCREEN_MEMORY,
        SCREEN_MOUSE,
        SCREEN_RESIZE,
        SCREEN_LAYOUT,
        SCREEN_SAVE_LAYOUT, /* the reply's `subject` is the arrangement, if one was typed */
    } kind;
    char name[64]; /* of a pane or a layout; may be empty */
    Location location;
    uint32_t address;
    bool on;
    bool sideways;
    int cells;
} ScreenRequest;

typedef struct {
    Session *session;
    bool ok;
    json_t *data; /* an object; a "message" in it is shown after whatever the command's `show` writes */
    Rows rows;    /* a further member of the data; as text, they come before all that */
    Error error;
    const Command *command;
    Want want;
    bool paced;        /* the run should go at the game's speed */
    bool stopped;      /* it reports the machine's last stop */
    uint64_t narrated; /* the engine call up to which it has the dialogue */
    char *subject, *question;
    int line; /* for WANT_EDITOR */
    ScreenRequest screen;
} Reply;

/* Each takes over `value`, or copies the string as valid UTF-8. */
void reply_set(Reply *reply, const char *key, json_t *value);
PRINTF_LIKE(2, 3) void reply_say(Reply *reply, const char *format, ...); /* adds a line to the message */
#define reply_fail(reply, ...) fail(&(reply)->error, __VA_ARGS__)

/* Commands. */

enum {
    NO_MACHINE = 1 << 0, /* it works with nothing open */
    REPEATS = 1 << 1,    /* an empty line runs it again */
    MOVES = 1 << 2,      /* it may run the machine */
    SWITCHES = 1 << 3,   /* it changes which machine or which list the next command is for */
    IN_SHELL =
        1 << 4, /* `scenedbg NAME FILE ...` opens FILE and runs it; with NO_MACHINE, nothing is opened */
    SETS_POINT = 1 << 5,
    IS_TEMPORARY = 1 << 6, /* that point goes at its first hit */
    RESUMES = 1 << 7,      /* in a command list, it lets the run go on */
    SEES_ASIDE = 1 << 12,  /* its address may be in a bank that is not mapped, and is then a `location` */
};

struct Command {
    const char *name; /* one word, or two */
    const char *abbreviation;
    const char *usage;
    bool (*run)(Session *session, const Args *args, Reply *reply);
    void (*show)(const json_t *data, Text *text); /* optional */
    unsigned traits;
    const char *summary, *details; /* `details` is optional */
    struct {
        const char *key, *columns;
    } table; /* in place of `show`: the reply's array of rows, and the columns as show_table takes them */
    GoalKind goal;    /* for one that runs the machine, either way */
    EventKind event;  /* for SETS_POINT: what its point is on */
    const Game *game; /* set for a game's verb, and for one of its tables */
    const struct DataTable *data_table;
    char group[32]; /* its heading in help; the session fills it in */
};

/* The rows of one file, which end with a null name. Neighbours may share a title. */
typedef struct {
    const char *title;
    const Command *commands;
} CommandGroup;
