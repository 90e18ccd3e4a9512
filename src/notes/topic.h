/* What a name or a comment is about: a flag, a variable, a context, a record, an instruction, or a number of
 * some kind, such as item[0x77]. */
#pragma once

#include "debug/debugger.h"

enum { TOPIC_LIMIT = 128 };

typedef struct {
    Kind kind; /* these four are as in Symbol */
    int64_t id;
    int scene, size;
    Location at;    /* of a record or an instruction; otherwise nowhere */
    bool has_owner; /* it is a field of a context, and the next is the id of that */
    int owner;
    char text[TOPIC_LIMIT]; /* a spelling that uses no name, and means the same whatever scene is loaded */
} Topic;

/* Takes a topic as commands do. `in_bulk` is as in a Scope. */
bool topic_parse(const Debugger *debugger, bool in_bulk, const char *text, Topic *topic, Error *error);

Topic topic_of_instruction(Program *program, Location at);
Topic topic_of_record(Program *program, Location at);

static inline bool topic_equal(const Topic *a, const Topic *b)
{
    return a->kind == b->kind && a->id == b->id && a->scene == b->scene;
}

/* Fails unless source text would read `name` back as this topic. */
bool topic_can_be_named(const Machine *machine, const Topic *topic, const char *name, Error *error);

/* Fails if a thing of another kind has the name, so that an expression could mean either. */
bool topic_name_is_distinct(const Machine *machine, const Topic *topic, const char *name, Error *error);
