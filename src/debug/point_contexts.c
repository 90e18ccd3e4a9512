/* A point names a context by its id, which changes when a record is put before that context's. */
#include "debug/points.h"

static void map_contexts(Point *point, ContextMap *map, void *data)
{
    if (point->target != NO_CONTEXT) point->target = (int)map(data, point->target);
    if (point->span.owner && point->span.owner->kind == KIND_CONTEXT)
        point->span.id = map(data, point->span.id);
    if (point->condition) expr_map_contexts(point->condition, map, data);
}

static const NamedContext *find_context(const NamedContexts *contexts, int64_t id)
{
    array_each (context, contexts)
        if (context->id == id) return context;
    return NULL;
}

typedef struct {
    const Program *program;
    int scene;
    NamedContexts known, found;
} ContextSearch;

static int64_t note_context(void *data, int64_t id)
{
    ContextSearch *search = data;
    const NamedContext *known = find_context(&search->known, id);
    Location at = known ? known->at : program_locate_context(search->program, search->scene, id);
    if (at.record != NOWHERE && !find_context(&search->found, id))
        array_push(&search->found, (NamedContext){(int)id, at});
    return id;
}

void point_find_contexts(Point *point, const Machine *machine)
{
    ContextSearch search = {machine->program, machine_scene(machine), point->contexts};
    map_contexts(point, note_context, &search);
    array_free(&point->contexts);
    point->contexts = search.found;
}

static int64_t present_id(void *data, int64_t id)
{
    const ContextSearch *search = data;
    const NamedContext *context = find_context(&search->known, id);
    return context ? program_record(search->program, context->at)->context : id;
}

void point_renumber(Point *point, const Program *program)
{
    map_contexts(point, present_id, &(ContextSearch){program, .known = point->contexts});
    array_each (context, &point->contexts)
        context->id = program_record(program, context->at)->context;
}
