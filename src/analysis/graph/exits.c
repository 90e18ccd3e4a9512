/* The map of which scene leads to which. */
#include "analysis/graph/graph.h"

#include <ctype.h>

typedef struct {
    Program *program;
    int subject; /* a scene, or NOWHERE */
    Graph *graph;
    Map arrows; /* by the two nodes that they join, in order */
} Atlas;

/* The two files of a scene are one place, and scripts spell its name in either case. */
static uint64_t place_key(const char *name)
{
    uint64_t key = 0;
    for (; *name; name++)
        key = bytes_hash((Bytes){&(uint8_t){(uint8_t)tolower((uint8_t)*name)}, 1}, key);
    return key;
}

static bool is_subject(const Atlas *atlas, const char *name)
{
    return atlas->subject != NOWHERE &&
           place_key(name) == place_key(program_scene(atlas->program, atlas->subject)->name);
}

static int place_node(Atlas *atlas, const char *name)
{
    int node = graph_find(atlas->graph, place_key(name));
    if (node != NOWHERE) return node;
    int index = program_find_scene(atlas->program, name);
    const Scene *scene = index == NOWHERE ? NULL : program_scene(atlas->program, index);
    bool is_missing = !scene && atlas->program->has_archive;
    NodeStyle style = is_subject(atlas, name) ? NODE_SUBJECT
                      : scene                 ? NODE_THING
                      : is_missing            ? NODE_FAULT
                                              : NODE_OUTSIDE;
    node = graph_add(atlas->graph, place_key(name), style);
    graph_say(atlas->graph, node, "%s", scene ? scene->name : name);
    if (scene && scene->title && !same(scene->title, scene->name))
        graph_say(atlas->graph, node, "%s", scene->title);
    if (is_missing) graph_say(atlas->graph, node, "not on the disc");
    return node;
}

static uint64_t arrow_key(int from, int to)
{
    return (uint64_t)from << 32 | (uint32_t)to;
}

/* One arrow stands for every exit from one place to another. It is dashed while none can be started. */
static void add_exit(Atlas *atlas, int from, int to, bool usable)
{
    const uint64_t *known = map_find(&atlas->arrows, arrow_key(from, to));
    if (known && usable) atlas->graph->arrows.items[*known].style = ARROW_PLAIN;
    if (known) return;
    map_put(&atlas->arrows, arrow_key(from, to), atlas->graph->arrows.count);
    graph_link(atlas->graph, from, to, usable ? ARROW_PLAIN : ARROW_DASHED, "");
}

static void add_exits(void *data, const SceneIndex *indexed)
{
    Atlas *atlas = data;
    const char *here = program_scene(atlas->program, indexed->scene)->name;
    bool wants_all = atlas->subject == NOWHERE || is_subject(atlas, here);
    if (wants_all) place_node(atlas, here);
    array_each (usage, &indexed->usages) {
        const Reference *exit = &usage->reference;
        if (exit->kind != KIND_SCENE || exit->use != USE_EXIT || !exit->name.size) continue;
        SCOPED char *there = copy_chars((const char *)exit->name.data, exit->name.size);
        if (wants_all || is_subject(atlas, there)) {
            int from = place_node(atlas, here);
            add_exit(atlas, from, place_node(atlas, there), index_can_happen(indexed, usage));
        }
    }
}

/* Makes one arrow with two heads of each pair that leads there and back. */
static void join_returns(Atlas *atlas)
{
    Graph *graph = atlas->graph;
    array_each (arrow, &graph->arrows) {
        const uint64_t *back = map_find(&atlas->arrows, arrow_key(arrow->to, arrow->from));
        GraphArrow *other = back && arrow->from < arrow->to ? &graph->arrows.items[*back] : NULL;
        if (!other || arrow->style != ARROW_PLAIN || other->style != ARROW_PLAIN) continue;
        arrow->style = other->style = ARROW_BOTH_WAYS;
    }
    size_t kept = 0;
    array_each (arrow, &graph->arrows) {
        if (arrow->style == ARROW_BOTH_WAYS && arrow->from > arrow->to)
            free(arrow->label);
        else
            graph->arrows.items[kept++] = *arrow;
    }
    graph->arrows.count = kept;
}

bool graph_of_exits(Program *program, int scene, const Progress *progress, Graph *graph, Error *error)
{
    Atlas atlas = {program, scene, graph};
    graph->left_to_right = true;
    text_printf(&graph->title, "The exits of %s",
                scene == NOWHERE ? program->title : program_scene(program, scene)->name);
    bool finished = index_visit(program, NOWHERE, add_exits, &atlas, progress, error);
    join_returns(&atlas);
    map_free(&atlas.arrows);
    return finished;
}
