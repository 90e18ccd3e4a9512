/* A command is one row of a table: how it is typed, what it does, and how its data reads as text.
 * Parsing, completion, help and the manual's list all follow from the row. */
#pragma once

#include "debug/debugger.h"

#include <jansson.h>

typedef struct Session Session;
typedef struct Command Command;

/* Arguments.
 *
 * A usage such as "LOC [COUNT] [if EXPR]" declares them. Brackets make one optional, `a|b` is a choice of
 * keywords, `--name` a switch, `-o FILE` an option with a value, and `WORDS...` the rest of the line as
 * typed. The type of any other word is in args.c. All are parsed before the command's function runs. */

typedef enum {
    ARG_WORD,
    ARG_FILE,
    ARG_NUMBER,
    ARG_KEYWORD,
    ARG_SWITCH,
    ARG_LOCATION,
    ARG_SCENE,
    ARG_EXPR,
    ARG_SPAN,
    ARG_REST
} ArgType;

typedef struct {
    char name[96]; /* as in the usage; for an option, its own name, such as "-o" or "if" */
    ArgType type;
    Kind kind; /* of a number */
    bool optional, is_option, given;
    char *text;     /* as typed, less any quotes */
    int64_t number; /* a number, or the index of a keyword or a scene */
    Location location;
    Span span;
    Expr *expr;
} Arg;

enum { ARGS_LIMIT = 12 };

typedef struct {
    const Command *command;
    const char *line; /* the whole command, as typed */
    Arg items[ARGS_LIMIT];
    size_t count;
} Args;

/* The argument with this name in the usage; NULL if it was left out. The name of a choice is its first
 * keyword. */
const Arg *arg(const Args *args, const char *name);
int64_t arg_number(const Args *args, const char *name, int64_t otherwise);

/* NULL if it was left out. */
const char *arg_text(const Args *args, const char *name);

/* Replies. */

/* A command never prompts or draws. What it needs from the front end, it asks for. */
typedef enum {
    WANT_NOTHING,
    WANT_RESUME, /* a run is under way: call session_resume until it wants something else */
    WANT_QUIT,
    WANT_SCREEN,  /* `subject` is for the curses front end, such as "pane flags" */
    WANT_EDITOR,  /* let the user change the file `subject`, from `line`; then call edit_resume */
    WANT_CONSENT, /* it has failed, but if the user says yes to the "question" in its data, run `subject` */
} Want;

typedef struct {
    bool ok;
    json_t *data; /* an object; a "message" in it is shown after whatever the command's `show` writes */
    Error error;
    const Command *command;
    Want want;
    bool paced; /* the run should go at the game's speed */
    char *subject;
    int line;          /* for WANT_EDITOR */
    Location location; /* for WANT_SCREEN */
} Reply;

/* Each takes over `value`, or copies the string as valid UTF-8. */
void reply_set(Reply *reply, const char *key, json_t *value);
PRINTF_LIKE(2, 3) void reply_say(Reply *reply, const char *format, ...); /* adds a line to the message */
#define reply_fail(reply, ...) fail(&(reply)->error, __VA_ARGS__)

/* Commands. */

enum {
    NO_MACHINE = 1 << 0, /* it works with nothing open */
    REPEATS = 1 << 1,    /* an empty line runs it again */
    MOVES = 1 << 2,      /* it runs the machine */
    SWITCHES = 1 << 4,   /* it changes which machine or which list the next command is for */
    IN_SHELL =
        1 << 3, /* `scenedbg NAME FILE ...` opens FILE and runs it; with NO_MACHINE, nothing is opened */
};

struct Command {
    const char *name; /* one word, or two */
    const char *abbreviation;
    const char *usage;
    bool (*run)(Session *session, const Args *args, Reply *reply);
    void (*show)(const json_t *data, Text *text); /* optional */
    unsigned traits;
    const char *summary, *details; /* `details` is optional */
    const Vm *vm;                  /* set for a VM's verb */
    char group[32];                /* its heading in help; the session fills it in */
};

/* The rows of one file, which end with a null name. Neighbours may share a title. */
typedef struct {
    const char *title;
    const Command *commands;
} CommandGroup;

/* Every group, in the order of the manual. It ends with a null title. */
extern const CommandGroup command_groups[];
