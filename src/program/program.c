#include "program/program.h"

#include "program/source_map.h"
#include "program/translation.h"

void program_init(Program *program, const Game *game, const ProgramType *type, const char *title)
{
    *program =
        (Program){game, type, .references = 1, .title = copy_string(title), .symbols.kinds = type->kinds};
}

Program *program_retain(Program *program)
{
    program->references++;
    return program;
}

void program_allow_includes(Program *program, const char *folder)
{
    free(program->include_folder);
    program->include_folder = folder ? copy_string(folder) : NULL;
}

void scene_clear(Scene *scene)
{
    array_each (record, &scene->records) {
        free(record->title);
        free(record->problem);
    }
    array_free(&scene->records);
    array_free(&scene->bytes);
    array_free(&scene->group_sizes);
    free(scene->title);
    scene->title = NULL;
}

static void scene_free(Scene *scene)
{
    scene_clear(scene);
    source_map_release(scene->source);
    array_free(&scene->original);
    free(scene->name);
    free(scene);
}

void program_release(Program *program)
{
    if (!program || --program->references > 0) return;
    if (program->type->free) program->type->free(program);
    array_each (scene, &program->scenes)
        scene_free(*scene);
    array_free(&program->scenes);
    array_free(&program->damaged);
    symbols_free(&program->symbols);
    strings_free(&program->inputs);
    translation_free(program->translation);
    free(program->include_folder);
    free(program->title);
    free(program);
}

Scene *program_add_scene(Program *program, const char *name, int entry)
{
    Scene *scene = allocate(1, sizeof *scene);
    *scene = (Scene){.index = (int)program->scenes.count, .entry = entry, .number = NOWHERE};
    scene->name = copy_string(name);
    array_push(&program->scenes, scene);
    return scene;
}

int scene_find_record(const Scene *scene, const char *label)
{
    array_each (record, &scene->records)
        if (strcasecmp(record->label, label) == 0) return (int)(record - scene->records.items);
    return NOWHERE;
}

Location program_locate_context(const Program *program, int scene, int64_t context)
{
    int record = scene == NOWHERE || program->type->shares_space || context != (uint16_t)context
                     ? NOWHERE
                     : scene_record_of_context(program_scene(program, scene), (int)context);
    return record == NOWHERE ? NO_LOCATION
                             : (Location){scene, record, program_record_at(program, scene, record)->entry};
}

int scene_record_of_context(const Scene *scene, int context)
{
    if ((size_t)context < scene->records.count && scene->records.items[context].context == context)
        return context;
    array_each (record, &scene->records)
        if (record->context == context) return (int)(record - scene->records.items);
    return NOWHERE;
}

bool scene_locate(const Scene *scene, int64_t offset, Location *location)
{
    array_each (record, &scene->records) {
        if (offset < record->offset || offset >= (int64_t)record->offset + record->size) continue;
        *location = (Location){scene->index, (int)(record - scene->records.items),
                               record->origin + (int32_t)(offset - record->offset)};
        return true;
    }
    return false;
}

Location program_locate(const Program *program, Location location)
{
    if (program->type->shares_space && !location_is_aside(program, location))
        scene_locate(program_scene(program, location.scene), location.pc, &location);
    return location;
}

static int by_entry(const void *a, const void *b)
{
    const Scene *first = *(const Scene *const *)a, *second = *(const Scene *const *)b;
    return first->entry != second->entry ? ORDER(first->entry, second->entry)
                                         : ORDER(first->index, second->index);
}

IntList program_all_scenes(Program *program)
{
    if (program->type->discover) program->type->discover(program, NULL);
    SCOPED ARRAY(const Scene *) sorted = {0};
    array_push_all(&sorted, &program->scenes);
    array_keep(scene, &sorted, !(*scene)->is_aside);
    array_sort(&sorted, by_entry);
    IntList indexes = {0};
    array_each (scene, &sorted)
        array_push(&indexes, (*scene)->index);
    return indexes;
}

static bool is_called(const char *typed, const char *name, int entry)
{
    char with_entry[96];
    FORMAT(with_entry, "%s.%d", name, entry);
    return strcasecmp(typed, name) == 0 || strcasecmp(typed, with_entry) == 0;
}

const DamagedScene *program_find_damage(const Program *program, const char *name)
{
    array_each (damage, &program->damaged)
        if (is_called(name, damage->name, damage->entry)) return damage;
    return NULL;
}

void damage_add_text(const DamagedScene *damage, Text *text)
{
    text_add(text, damage->name);
    if (damage->entry != NOWHERE) text_printf(text, " (entry %d)", damage->entry);
    text_printf(text, " is damaged: %s", damage->problem);
}

static bool refuse_damaged(const DamagedScene *damage, Error *error)
{
    SCOPED Text text = {0};
    damage_add_text(damage, &text);
    return fail(error, "%s", text_string(&text));
}

int program_find_scene(Program *program, const char *name)
{
    size_t length = strcspn(name, ".");
    SCOPED char *stem = copy_chars(name, length);
    if (program->type->discover) program->type->discover(program, stem);

    array_each (each, &program->scenes)
        if (!(*each)->is_aside && is_called(name, (*each)->name, (*each)->entry)) return (*each)->index;
    return NOWHERE;
}

bool program_require_scene(Program *program, const char *name, int *scene, Error *error)
{
    *scene = program_find_scene(program, name);
    if (*scene != NOWHERE) return true;
    const DamagedScene *damage = program_find_damage(program, name);
    if (damage) return refuse_damaged(damage, error);
    if (!program->has_archive && !program->scenes.count)
        return fail(error, "there is no scene `%s`, since no disc is open", name);
    if (program_is_one_scene(program))
        return fail_as(error, ERROR_NO_SCENE, "unknown scene `%s`; the only one is `%s`", name,
                       program_scene(program, 0)->name);

    Suggestion suggestion = {.typed = name};
    SCOPED IntList all = program_all_scenes(program);
    array_each (index, &all)
        suggestion_offer(&suggestion, program_scene(program, *index)->name);
    error_set_unknown(error, "scene", &suggestion);
    error->code = ERROR_NO_SCENE;
    return false;
}

void program_add_scene_name(Program *program, Text *text, int scene)
{
    const Scene *named = program_scene(program, scene);
    text_add(text, named->name);
    if (!named->is_aside && program_find_scene(program, named->name) != scene)
        text_printf(text, ".%d", named->entry);
}

IntList program_ids_named(const Program *program, Kind kind, const char *words, int first, int end)
{
    return program->type->ids_named ? program->type->ids_named(program, kind, words, first, end)
                                    : (IntList){0};
}

void program_add_pc(const Program *program, int32_t pc, bool alone, Text *text)
{
    if (program->type->add_pc) {
        program->type->add_pc(pc, alone, text);
        return;
    }
    text_add(text, pc < 0 ? "-0x" : "+0x");
    text_add_hex(text, (uint64_t)llabs(pc), 2);
}

void program_add_location(Program *program, Text *text, Location location, int current_scene)
{
    const Record *record = program_record(program, location);
    if (!record) {
        text_add(text, "no script");
        return;
    }
    if (location.scene != current_scene && program->type->has_scenes) {
        program_add_scene_name(program, text, location.scene);
        text_add_char(text, ':');
    }
    text_add(text, record->label);
    program_add_pc(program, location.pc, false, text);
}

const char *program_record_name(const Program *program, Location location)
{
    const Record *record = program_record(program, location);
    const Symbol *symbol =
        record ? symbols_find(&program->symbols, KIND_CONTEXT, record->context, location.scene) : NULL;
    return symbol ? symbol->name : NULL;
}
