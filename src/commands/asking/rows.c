#include "commands/asking/rows.h"

#include "expr/location.h"
#include "shell/present.h"

void reply_set_format(Reply *reply, const Args *args)
{
    if (arg(args, "--csv")) reply_set(reply, "csv", json_true());
}

bool show_csv(const json_t *data, const char *key, const char *columns, Text *text)
{
    Rows rows = rows_of_array(json_object_get(data, key), columns);
    return json_object_get(data, "csv") && rows_add_csv(&rows, text, NULL, IGNORED);
}

void reply_set_scope(Reply *reply, const char *scope)
{
    reply_set(reply, "searched", json_text(scope));
    if (json_object_get(reply->data, "csv"))
        reply_warn(reply, scope);
    else
        reply_say(reply, "%s", scope);
}

bool require_analysis(const Machine *machine, Reply *reply)
{
    if (!machine->game->analysis)
        return reply_fail(reply, "the %s VM does not describe its scripts", machine->game->name);
    const Program *program = machine->program;
    if (!flow_may_walk(program, &reply->error)) return false;
    return program->has_archive || (program->scenes.count && !program->is_blank) ||
           reply_fail(reply, "%s holds no scripts; open it with the game, as `GAME %s %s`", program->title,
                      machine->from_state ? "--state" : "--save", program->title);
}

json_t *json_index(int index)
{
    return index == NOWHERE ? json_null() : json_integer(index);
}

json_t *json_spot(const Machine *machine, Location location)
{
    json_t *row = json_object();
    json_put_location(row, machine, location);
    json_put(row, "entry",
             json_index(location.scene == NOWHERE ? NOWHERE
                                                  : program_scene(machine->program, location.scene)->entry));
    return row;
}

/* A row about the whole game names its scene even if that is the loaded one. */
static json_t *json_full_location(const Machine *machine, Location at)
{
    Text text = {0};
    program_add_location(machine->program, &text, at,
                         program_names_scenes(machine->program) ? NOWHERE : at.scene);
    return json_take_text(&text);
}

json_t *json_usage(const Machine *machine, const Usage *usage, const Instruction *instruction,
                   Startable startable)
{
    const Program *program = machine->program;
    const Reference *reference = &usage->reference;
    Location at = usage->at;
    json_t *row = json_spot(machine, at);
    Text text = {0};
    if (usage->writer) {
        const char *verb = reference->use == USE_READ ? "read" : reference->value ? "set" : "cleared";
        text_printf(&text, "%s by %s", reference_is_switch(reference) ? verb : "written", usage->writer);
        if (at.scene != NOWHERE) text_printf(&text, " in %s", program_scene(program, at.scene)->name);
    } else if (reference->use == USE_GATE) {
        at.pc = program_record(program, at)->entry; /* the header holds no instruction to go to */
        text_printf(&text, "starts only if %s", condition_of_flag(program, at.scene, reference).words);
    } else if (instruction && instruction->mnemonic) {
        Code code = program_code(program, at.scene, at.record);
        code_add_row(&code, instruction, &text);
    }
    if (at.record != NOWHERE) json_put(row, "location", json_full_location(machine, at));
    json_put(row, "kind", json_text(use_word(usage->writer ? USE_ENGINE : reference->use)));
    json_put(row, "instruction", json_take_text(&text));
    json_put(row, "startable",
             startable == STARTABLE_UNKNOWN ? json_null() : json_boolean(startable == STARTABLE_YES));
    if (usage->in_menu) json_put(row, "developer_menu", json_true());
    if (usage->dead) {
        json_put(row, "dead", json_true());
        json_put(row, "can_start", json_sprintf("never runs: %s", ending_words(usage->dead)));
    } else if (usage->in_menu)
        json_put(row, "can_start", json_text("developers' menu"));
    else if (!usage->writer)
        json_put(row, "can_start", json_text(startable_word(startable)));
    return row;
}

json_t *json_starts(const Machine *machine, const SceneIndex *indexed, int record)
{
    static const char *const kinds[] = {"load", "loop", "talk", "tile", "engine", "unknown"};
    json_t *rows = json_array();
    array_each (usage, &indexed->usages) {
        if (usage->reference.use != USE_START || index_started_record(indexed, &usage->reference) != record)
            continue;
        json_t *row = json_spot(machine, usage->at);
        json_put(row, "kind", json_text("script"));
        Text text = {0};
        text_add(&text, "the script at ");
        location_add_text(machine, usage->at, &text);
        text_add(&text, !index_can_happen(indexed, usage) ? ", which never runs"
                        : usage->in_menu                  ? ", in a developers' menu"
                                                          : "");
        json_put(row, "text", json_take_text(&text));
        json_array_append_new(rows, row);
    }
    bool by_script = json_array_size(rows);
    array_each (start, &indexed->starts) {
        if (start->record != record || (start->kind == START_UNKNOWN && by_script)) continue;
        Text text = {0};
        add_start_text(indexed->program, indexed->scene, start, &text);
        json_array_append_new(rows, json_pack("{s:s,s:o,s:o,s:o}", "kind", kinds[start->kind], "x",
                                              json_index(start->x), "z", json_index(start->z), "text",
                                              json_take_text(&text)));
    }
    return rows;
}
