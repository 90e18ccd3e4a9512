#include "analysis/graph/graph.h"

#include "base/utf8.h"

enum { LINE_CHARACTERS = 80, LINES_SHOWN = 5 };

int graph_find(const Graph *graph, uint64_t key)
{
    const uint64_t *node = map_find(&graph->by_key, key);
    return node ? (int)*node : NOWHERE;
}

int graph_add(Graph *graph, uint64_t key, NodeStyle style)
{
    map_put(&graph->by_key, key, graph->nodes.count);
    array_push(&graph->nodes, (GraphNode){style});
    return (int)graph->nodes.count - 1;
}

static void add_short_line(Text *text, const char *line)
{
    for (int count = 0; *line && count < LINE_CHARACTERS; count++) {
        uint32_t character = utf8_next(&line);
        utf8_add(text, character == '\n' ? ' ' : character);
    }
    if (*line) text_add(text, "...");
}

void graph_say(Graph *graph, int node, const char *format, ...)
{
    SCOPED Text line = {0};
    text_add_formatted(&line, format);
    add_short_line(&graph->nodes.items[node].label, text_string(&line));
    text_add_char(&graph->nodes.items[node].label, '\n');
}

void graph_say_some(Graph *graph, int node, StringList *lines)
{
    size_t shown = lines->count > LINES_SHOWN ? LINES_SHOWN - 1 : lines->count;
    for (size_t i = 0; i < shown; i++)
        graph_say(graph, node, "%s", lines->items[i]);
    if (shown < lines->count) graph_say(graph, node, "and %zu more", lines->count - shown);
    strings_free(lines);
}

StringList graph_list_starts(const SceneIndex *indexed, int record, const Start *like)
{
    StringList lines = {0};
    array_each (start, &indexed->starts) {
        if (start->record != record || (like && (start->kind != like->kind || start->pc != like->pc)))
            continue;
        Text line = {0};
        text_add(&line, "started by ");
        add_start_text(indexed->program, indexed->scene, start, &line);
        array_push(&lines, text_take(&line));
    }
    return lines;
}

void graph_link(Graph *graph, int from, int to, ArrowStyle style, const char *label)
{
    Text line = {0};
    add_short_line(&line, label);
    array_push(&graph->arrows, (GraphArrow){from, to, style, text_take(&line)});
}

/* In a label Graphviz reads backslashes as escapes and ampersands as the start of entities. */
static void add_quoted(Text *text, const char *label, const char *line_end)
{
    SCOPED Text printable = {0};
    utf8_add_printable(&printable, label);
    text_add_char(text, '"');
    array_each (c, &printable) {
        if (*c == '"' || *c == '\\') text_add_char(text, '\\');
        if (*c == '\n')
            text_add(text, line_end);
        else
            text_add_char(text, *c);
        if (*c == '&') text_add(text, "amp;");
    }
    text_add_char(text, '"');
}

void graph_add_dot(const Graph *graph, Text *text)
{
    static const char *const node_styles[] = {
        [NODE_CODE] = "",
        [NODE_THING] = " style=\"rounded,filled\" fillcolor=aliceblue",
        [NODE_SUBJECT] = " style=\"rounded,filled,bold\" fillcolor=gold",
        [NODE_OUTSIDE] = " style=\"rounded,dashed\"",
        [NODE_FAULT] = " style=bold color=red",
    };
    static const char *const arrow_styles[] = {"", " style=dashed", " dir=both"};
    text_add(text, "digraph {\n    graph [label=");
    add_quoted(text, text_string(&graph->title), " ");
    text_printf(text, " labelloc=t fontname=Helvetica rankdir=%s];\n", graph->left_to_right ? "LR" : "TB");
    text_add(text, "    node [shape=box fontname=Courier fontsize=10];\n"
                   "    edge [fontname=Helvetica fontsize=10];\n");
    array_each (node, &graph->nodes) {
        text_printf(text, "    n%td [label=", node - graph->nodes.items);
        add_quoted(text, text_string(&node->label), "\\l");
        text_printf(text, "%s];\n", node_styles[node->style]);
    }
    array_each (arrow, &graph->arrows) {
        text_printf(text, "    n%d -> n%d [label=", arrow->from, arrow->to);
        add_quoted(text, arrow->label, " ");
        text_printf(text, "%s];\n", arrow_styles[arrow->style]);
    }
    text_add(text, "}\n");
}

void graph_free(Graph *graph)
{
    array_each (node, &graph->nodes)
        array_free(&node->label);
    array_each (arrow, &graph->arrows)
        free(arrow->label);
    array_free(&graph->title);
    array_free(&graph->nodes);
    array_free(&graph->arrows);
    map_free(&graph->by_key);
}
