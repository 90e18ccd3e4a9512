/* The `graph` command. */
#include "analysis/graph/graph.h"
#include "commands/asking/rows.h"
#include "expr/location.h"
#include "shell/args.h"
#include "shell/consent.h"
#include "shell/present.h"

enum { USUAL_DEPTH = 3, DEPTH_LIMIT = 100 };

static bool draw_flag(Session *session, const Args *args, Reply *reply, Graph *graph)
{
    const Machine *machine = session_machine(session);
    const Variable *bank = span_of_story_flags(machine).variable;
    int64_t flag = 0;
    uint64_t depth = 0;
    if (!bank) return reply_fail(reply, "the %s VM has no story flags", machine->game->name);
    if (!arg(args, "WHICH")) return reply_fail(reply, "say which flag, as in `graph flag 0x142`");
    if (!arg_count(args, "--depth", USUAL_DEPTH, DEPTH_LIMIT, &depth, &reply->error) ||
        !evaluate_number(session_debugger(session), bank->kind, arg_text(args, "WHICH"), &flag,
                         &reply->error))
        return false;
    if (flag < 0 || flag >= bank->count)
        return reply_fail(reply, "story flags run from 0 to 0x%x", bank->count - 1);
    return graph_of_flag(machine, (int)flag, (int)depth, &session->progress, graph, &reply->error);
}

static bool draw_exits(Session *session, const char *name, Reply *reply, Graph *graph)
{
    Program *program = session_machine(session)->program;
    int scene = NOWHERE;
    if (!program->type->has_scenes)
        return reply_fail(reply, "the %s VM has no scenes; name a subroutine instead", program->game->name);
    return (!name || program_require_scene(program, name, &scene, &reply->error)) &&
           graph_of_exits(program, scene, &session->progress, graph, &reply->error);
}

/* From the shell, a scene and a place in it may be two words. */
static bool draw_flow(Session *session, const char *first, const char *second, Reply *reply, Graph *graph)
{
    const Debugger *debugger = session_debugger(session);
    Program *program = debugger->machine->program;
    Location from;
    SCOPED char *place =
        copy_formatted("%s%s%s", first ? first : ".", second ? ":" : "", second ? second : "");
    if (!evaluate_location(debugger, place, &from, &reply->error)) return false;
    if (!first && !program->type->shares_space) from.pc = program_record(program, from)->entry;
    if (!location_settle(debugger->machine, &from, &reply->error)) return false;
    return graph_of_flow(program, from, graph, &session->progress, &reply->error);
}

static bool draw(Session *session, const Args *args, Reply *reply, Graph *graph)
{
    const char *what = arg_text(args, "WHAT"), *which = arg_text(args, "WHICH");
    Program *program = session_machine(session)->program;
    if (what && same(what, "flag")) return draw_flag(session, args, reply, graph);
    if (arg(args, "--depth")) return reply_fail(reply, "--depth is for `graph flag`");
    if (what && (same(what, "scenes") || same(what, "exits")))
        return draw_exits(session, which, reply, graph);
    if (what && same(what, "flow")) return draw_flow(session, which, NULL, reply, graph);
    if (what && !which && program->has_archive && program_find_scene(program, what) != NOWHERE)
        return draw_exits(session, what, reply, graph);
    return draw_flow(session, what, which, reply, graph);
}

static bool is_earlier_graph(const Output *output, Bytes old)
{
    return BYTES_MATCH(old, 0, "digraph {");
}

static bool write_graph(const Session *session, const Args *args, const Text *dot, Reply *reply)
{
    static const char *const pictures[] = {".png", ".svg", ".pdf",  ".jpg", ".jpeg", ".gif", ".webp",
                                           ".bmp", ".tif", ".tiff", ".ps",  ".eps",  NULL};
    const char *path = arg_text(args, "-o");
    if (path_has_any_extension(path, pictures))
        return reply_fail(
            reply, "%s: `graph` writes Graphviz text; name a .dot file, which `dot -T%s -O` then draws", path,
            strrchr(path, '.') + 1);
    if (!write_if_allowed(session, &(Output){path, text_bytes(dot), is_earlier_graph, "a graph"}, args,
                          reply))
        return false;
    reply_say(reply, "wrote %s; `dot -Tsvg -O` draws it", path);
    return true;
}

static void reply_set_graph(Reply *reply, Graph *graph)
{
    json_t *nodes = json_put_array(reply->data, "nodes"), *edges = json_put_array(reply->data, "edges");
    array_each (node, &graph->nodes) {
        text_truncate(&node->label, node->label.count - 1);
        json_array_append_new(nodes, json_text(text_string(&node->label)));
    }
    array_each (arrow, &graph->arrows)
        json_array_append_new(edges, json_pack("{s:i,s:i,s:o,s:b}", "from", arrow->from, "to", arrow->to,
                                               "label", json_text(arrow->label), "both_ways",
                                               arrow->style == ARROW_BOTH_WAYS));
}

static bool graph(Session *session, const Args *args, Reply *reply)
{
    SCOPED_BY(graph_free) Graph drawn = {0};
    SCOPED Text dot = {0};
    const char *path = arg_text(args, "-o");
    if (!require_analysis(session_machine(session), reply) || !draw(session, args, reply, &drawn))
        return false;
    graph_add_dot(&drawn, &dot);
    if (!progress_report(&session->progress, "drawing", 0, 0, &reply->error)) return false;
    if (path && !write_graph(session, args, &dot, reply)) return false;
    reply_set_graph(reply, &drawn);
    reply_warn_of_damage(reply, session_machine(session)->program);
    if (!path) reply->rows = rows_of_pieces("dot", &dot);
    return true;
}

const Command graph_commands[] = {
    {"graph", NULL, "[WHAT] [WHICH] [--depth N] [-o OUT] [--force]", graph, NULL, IN_SHELL,
     "Write a picture of the scripts for Graphviz.",
     "graph LOC            the flow of a record or a subroutine; with nothing, the present one\n"
     "graph scenes [NAME]  the map of exits between all scenes, or around one\n"
     "graph flag N         who sets a story flag and what they need, for --depth generations (3)"},
    {0},
};
