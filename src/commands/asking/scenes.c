/* Commands that list a game's scenes and records. */
#include "commands/asking/rows.h"
#include "game/editing.h"
#include "shell/present.h"

/* Adds how many of its records have gates, and how many tiles start one. */
static void count_conditions(const Program *program, const Scene *scene, json_t *row)
{
    const Analysis *analysis = program->game->analysis;
    if (!analysis || !analysis->gates) return;
    int gated = 0, triggers = 0;
    SCOPED ReferenceList gates = {0};
    for (int record = 0; record < (int)scene->records.count; record++) {
        Code code = program_code(program, scene->index, record);
        gates.count = 0;
        analysis->gates(&code, &gates);
        gated += gates.count > 0;
    }
    SCOPED StartList starts = {0};
    analysis->starts(program, scene->index, &starts);
    array_each (start, &starts)
        triggers += start->kind == START_TILE;
    json_put(row, "gated", json_integer(gated));
    json_put(row, "triggers", json_integer(triggers));
}

static bool info_scenes(Session *session, const Args *args, Reply *reply)
{
    Program *program = session_machine(session)->program;
    const Editing *editing = program->game->editing;
    SCOPED IntList order = program_all_scenes(program);
    json_t *rows = json_put_array(reply->data, "scenes");
    array_each (index, &order) {
        if (!progress_report(&session->progress, "measuring", (uint64_t)(index - order.items), order.count,
                             &reply->error))
            return false;
        const Scene *scene = program_scene(program, *index);
        const Symbol *known = symbols_named(&program->symbols, KIND_SCENE, scene->name, EVERY_SCENE);
        json_t *row = json_object();
        json_put(row, "name", json_text(scene->name));
        json_put(row, "entry", json_index(scene->entry));
        json_t *counts = json_put_array(row, "records");
        array_each (count, &scene->group_sizes)
            json_array_append_new(counts, json_integer(*count));
        json_put(row, "size", json_integer((json_int_t)scene->size));
        int64_t spare = 0;
        if (editing && editing->spare_bytes && editing->spare_bytes(program, *index, &spare))
            json_put(row, "spare", json_integer(spare));
        count_conditions(program, scene, row);
        json_put(row, "title", json_text(scene->title));
        if (known) json_put(row, "meaning", json_text(known->meaning));
        json_array_append_new(rows, row);
    }
    reply_warn_of_damage(reply, program);
    reply_set_format(reply, args);
    return true;
}

static void show_scenes(const json_t *data, Text *text)
{
    static const char columns[] = "name entry records size gated triggers title meaning spare";
    if (!show_csv(data, "scenes", columns, text)) show_table(json_object_get(data, "scenes"), columns, text);
}

/* The first few ways in, for a table's cell. */
static json_t *summarise_starts(const json_t *starts)
{
    enum { SHOWN = 2 };
    Text text = {0};
    for (size_t i = 0; i < MIN(json_array_size(starts), SHOWN); i++)
        text_printf(&text, "%s%s", i ? "; " : "", json_get_text(json_array_get(starts, i), "text"));
    if (json_array_size(starts) > SHOWN) text_printf(&text, "; %zu more", json_array_size(starts) - SHOWN);
    if (json_array_size(starts) == 0) text_add(&text, "nothing");
    return json_take_text(&text);
}

static json_t *json_gates(const SceneIndex *indexed, int record, bool value)
{
    json_t *flags = json_array();
    array_each (usage, &indexed->usages)
        if (usage->at.record == record && usage->reference.use == USE_GATE && usage->reference.value == value)
            json_array_append_new(flags, json_integer(usage->reference.id));
    return flags;
}

static json_t *json_record(const Machine *machine, const SceneIndex *indexed, int index)
{
    Location at = {indexed->scene, index, 0};
    const Record *record = program_record(indexed->program, at);
    at.pc = record->entry;
    json_t *row = json_spot(machine, at), *starts = json_starts(machine, indexed, index);
    json_put(row, "context", json_context(record->context));
    json_put(row, "role", json_text(record->role));
    json_put(row, "name", json_text(program_record_name(indexed->program, at)));
    json_put(row, "title", json_text(record->title));
    json_put(row, "offset", json_integer(record->offset));
    json_put(row, "size", json_integer(record->size));
    json_put(row, "unless", json_gates(indexed, index, false));
    json_put(row, "if", json_gates(indexed, index, true));
    json_put(row, "started_by", summarise_starts(starts));
    json_put(row, "starts", starts);
    json_put(row, "can_start", json_text(startable_word(indexed->records.items[index].startable)));
    json_put(row, "problem", json_text(record->problem));
    return row;
}

static bool info_records(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    int scene = (int)arg_number(args, "SCENE", machine_scene(machine));
    if (scene == NOWHERE) return reply_fail(reply, "name a scene; `info scenes` lists them");
    if (!require_analysis(machine, reply)) return false;
    SCOPED_BY(scene_index_free)
    SceneIndex indexed =
        scene_index_take_with(machine->program, (Location){scene, NOWHERE, 0}, &session->progress);
    if (!index_goes_on(&indexed, &reply->error)) return false;
    json_t *rows = json_put_array(reply->data, "records");
    for (int record = 0; record < (int)indexed.records.count; record++) {
        json_array_append_new(rows, json_record(machine, &indexed, record));
        if (!reply_may_grow(reply, rows)) return false;
    }
    reply_set_format(reply, args);
    return true;
}

static void show_records(const json_t *data, Text *text)
{
    if (show_csv(
            data, "records",
            "scene entry record context role name title offset size unless if can_start started_by problem",
            text))
        return;
    show_table(json_object_get(data, "records"),
               "location context:2 role name title size unless:3 if:3 started_by problem", text);
}

const Command scene_commands[] = {
    {"info scenes", NULL, "[--csv]", info_scenes, show_scenes, 0,
     "List every scene file, with its count of each sort of record.",
     "`gated` counts the records whose header tests flags, and `triggers` the tiles that start a record. "
     "`spare` is how many more bytes its place on the disc holds, as they are stored."},
    {"info records", NULL, "[SCENE] [--csv]", info_records, show_records, 0,
     "List a scene's records, with their gates and what starts them.",
     "Programs that run in the background follow the scripts."},
    {0},
};
