/* Commands that list a game's scenes and records. */
#include "command/handlers.h"

static bool info_scenes(Session *session, const Args *args, Reply *reply)
{
    Program *program = session_machine(session)->program;
    IntList order = program_all_scenes(program);
    json_t *rows = json_array();
    array_each (index, &order) {
        const Scene *scene = program_scene(program, *index);
        const Symbol *known = symbols_named(&program->symbols, KIND_SCENE, scene->name, EVERY_SCENE);
        json_t *row = json_object();
        json_put(row, "name", json_text(scene->name));
        json_put(row, "entry", scene->entry == NOWHERE ? json_null() : json_integer(scene->entry));
        json_put(row, "records",
                 json_pack("[i,i,i]", scene->group_sizes[0], scene->group_sizes[1], scene->group_sizes[2]));
        json_put(row, "size", json_integer((json_int_t)scene->bytes.count));
        json_put(row, "title", json_text(scene->title));
        if (known) json_put(row, "meaning", json_text(known->meaning));
        json_array_append_new(rows, row);
    }
    reply_set(reply, "scenes", rows);
    array_free(&order);
    return true;
}

static void show_scenes(const json_t *data, Text *text)
{
    show_table(json_object_get(data, "scenes"), "name entry records size title meaning", text);
}

const Command scene_commands[] = {
    {"info scenes", NULL, "", info_scenes, show_scenes, 0,
     "List every scene file, with its counts of objects, actors and cutscenes."},
    {0},
};
