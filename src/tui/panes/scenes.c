/* The game's scenes, and the records of the one that is loaded or being viewed. */
#include "tui/panes/panes.h"

typedef ARRAY(Location) SceneRows; /* a scene's own row has no record */

static void prepare(Pane *pane, const View *view)
{
    SceneRows *rows = pane->state;
    Program *program = view->machine->program;
    int loaded = machine_scene(view->machine), open = pane->pinned ? pane->location.scene : loaded;
    SCOPED IntList scenes = program_all_scenes(program);
    rows->count = 0;
    array_each (scene, &scenes) {
        if (*scene == open) pane->anchor = (int)rows->count;
        array_push(rows, (Location){*scene, NOWHERE, 0});
        if (*scene != open) continue;
        const Scene *listed = program_scene(program, open);
        for (int i = 0; i < (int)listed->records.count; i++)
            array_push(rows, (Location){open, i, listed->records.items[i].entry});
    }
    pane->row_count = (int)rows->count;
    text_printf(&pane->subtitle, "%zu", scenes.count);
    array_each (damage, &program->damaged)
        text_printf(&pane->subtitle, "%s%s", damage == program->damaged.items ? ", and damaged " : ", ",
                    damage->name);
    if (loaded == NOWHERE) text_add(&pane->subtitle, ": type to search, Enter to load");
}

static void fill_scene(const View *view, const Scene *scene, Line *line)
{
    Program *program = view->machine->program;
    SCOPED Text name = {0};
    program_add_scene_name(program, &name, scene->index);
    line_subject(line, ABOUT_SCENE, "%s", text_string(&name));
    line_printf(line, STYLE_STRONG, "%s %s",
                scene->index == machine_scene(view->machine) ? glyph(GLYPH_CURRENT) : " ",
                text_string(&name));
    line_pad(line, 15);
    line_printf(line, STYLE_QUIET, "%4zu record%s", scene->records.count,
                plural((int64_t)scene->records.count));
    line_pad(line, 29);
    const Symbol *known = symbols_named(&program->symbols, KIND_SCENE, scene->name, EVERY_SCENE);
    line_add(line, STYLE_STRING, known ? known->meaning : scene->title ? scene->title : "");
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Program *program = view->machine->program;
    Location at = ((const SceneRows *)pane->state)->items[row];
    const Record *record = program_record(program, at);
    if (!record) {
        fill_scene(view, program_scene(program, at.scene), line);
        return;
    }
    const char *name = program_record_name(program, at);
    line_about_location(line, view, at);
    line_printf(line, STYLE_PLAIN, "    %-8s", record->label);
    line_printf(line, STYLE_QUIET, " %-8s ", record->role);
    if (record->problem)
        line_printf(line, STYLE_ALERT, "damaged: %s", record->problem);
    else
        line_add(line, STYLE_NAME, name ? name : record->title ? record->title : "");
}

const PaneType scenes_pane = {"scenes",          "Scenes",     "this file holds no scene",
                              sizeof(SceneRows), NULL,         prepare,
                              fill_row,          release_block};
