/* The engine-call log. It keeps a window of the newest calls; history makes older ones again by replay. */
#pragma once

#include "program/program.h"

typedef enum {
    BY_SCRIPT,
    BY_HOST,
    BY_MOTION, /* the host, carrying out an instruction that ran earlier */
    BY_USER,
    BY_NATIVE
} Agent;

/* Who is acting. Host work on behalf of a context names that context. */
typedef struct {
    Agent agent;
    int context;
    Location at;
    uint32_t native_address; /* of the machine code, with BY_NATIVE */
    Location native_at; /* the same as a location, if a later scene than the first is set aside for those */
} Site;

static inline bool site_has_native_location(const Site *site)
{
    return site->agent == BY_NATIVE && site->native_at.scene > 0 && site->native_at.record != NOWHERE;
}

enum { CALL_ARGS_LIMIT = 12, CALL_LOG_WINDOW = 4096 };

/* What a run must assume of a game in progress is logged under this name, among the run's first calls. */
#define CALL_RESUME "resume"

/* `signature` names the arguments, as in "id:bgm entry". The word after a colon, or else the name itself,
 * gives the Kind. Words that do not start in lower case are passed over, so an instruction's encoding can
 * serve. Arguments of kind text take their values from `text` in order, separated by form feeds. */
typedef struct {
    uint64_t ordinal; /* from 1; 0 marks an empty slot */
    uint64_t moment, step, frame;
    Site site;
    const char *name, *signature;
    int32_t args[CALL_ARGS_LIMIT];
    char *text;
    const char *assumption; /* what the stub had to assume, or NULL */
} Call;

/* What the stub answers to a call, and what an embedder may answer instead. */
typedef struct {
    int32_t stub, least, most;
} Answering;

static inline Answering any_answer(int32_t stub)
{
    return (Answering){stub, INT32_MIN, INT32_MAX};
}

typedef struct {
    char name[24];
    Kind kind;
    int64_t value;
    Bytes text;
} CallArg;

/* Fills `args`, which holds CALL_ARGS_LIMIT, and returns how many there are. */
size_t call_args(const Call *call, const Symbols *symbols, CallArg *args);

/* Appends the call as `name(argument=value, ...)`, on one line. */
void call_add_text(const Call *call, const Symbols *symbols, Text *text);

/* Call n lives in slot n modulo the window. A replay writes the same calls to the same slots again. */
typedef struct {
    Call slots[CALL_LOG_WINDOW];
} CallLog;

/* NULL if that call is outside the window. */
static inline const Call *call_log_find(const CallLog *log, uint64_t ordinal)
{
    const Call *call = &log->slots[ordinal % CALL_LOG_WINDOW];
    return call->ordinal == ordinal ? call : NULL;
}

void call_log_free(CallLog *log);
