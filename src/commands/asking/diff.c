/* `diff`: works out what its two sides are, and compares their states or, for two games, their scripts. */
#include "analysis/changes/changes.h"
#include "commands/asking/rows.h"
#include "debug/compare.h"
#include "game/saves.h"
#include "shell/args.h"
#include "shell/moments.h"
#include "shell/present.h"

/* A machine that is the command's own, to be freed. */
typedef struct {
    Machine *machine;
    bool is_game; /* a disc, a scene or a ROM, with no player's progress in it */
} Compared;

static bool side_of_file(Session *session, const Args *args, const char *name, Compared *side, Error *error)
{
    OpenOptions options = {.file = name,
                           .vm = arg_text(args, "--vm"),
                           .at = arg_text(args, "--at"),
                           .region = arg_text(args, "--region"),
                           .table = arg_text(args, "--table")};
    Opened opened;
    if (!load(&options, &session->progress, &opened, error)) return false;
    array_free(&opened.notes);
    Machine *machine = side->machine = opened.machine;
    side->is_game = !machine_has_card(machine) && !machine->from_state;
    return !machine_awaits_save(machine) ||
           fail(error, "%s does not hold just one save; name a block, as %s:1", name, name);
}

static bool side_of_moment(Debugger *debugger, const char *text, Compared *side, Error *error)
{
    if (same(text, "now")) return (side->machine = machine_clone(debugger->machine));
    When when;
    if (!when_parse(debugger, text, &when, error)) return false;
    Snapshot *present = recall_leave(debugger);
    if (when_seek(debugger, when)) side->machine = machine_clone(debugger->machine);
    recall_return(debugger, present);
    return side->machine || fail(error, "history does not reach `%s`; it ends at step %llu", text,
                                 (unsigned long long)debugger->history.end.step);
}

static bool names_a_file(const char *text)
{
    int block = NOWHERE;
    SCOPED char *path = split_block(text, &block);
    return path_exists(path) || strpbrk(text, "./");
}

static bool side_named(Session *session, const Args *args, const char *text, Compared *side, Error *error)
{
    Debugger *debugger = session_debugger(session);
    if (starts_with(text, "machine ")) {
        size_t index = strtoul(text + strlen("machine "), NULL, 10) - 1;
        if (index < session->tabs.count)
            side->machine = machine_clone(session->tabs.items[index]->debugger->machine);
        return side->machine || fail(error, "there is no %s; `machine` lists them", text);
    }
    bool is_moment = debugger && (when_is_keyword(text) || history_bookmark(&debugger->history, text) ||
                                  !names_a_file(text));
    return is_moment ? side_of_moment(debugger, text, side, error)
                     : side_of_file(session, args, text, side, error);
}

/* `machine 2`, `frame 60` and `step 9` are one side each. */
static StringList split_sides(const char *text)
{
    StringList words = split_words(text);
    for (size_t i = 0; i + 1 < words.count; i++) {
        if (!same(words.items[i], "machine") && !same(words.items[i], "frame") &&
            !same(words.items[i], "step"))
            continue;
        char *joined = copy_formatted("%s %s", words.items[i], words.items[i + 1]);
        free(words.items[i]);
        free(words.items[i + 1]);
        words.items[i] = joined;
        array_remove(&words, i + 1);
    }
    return words;
}

static void diff_states(const Machine *before, const Machine *after, Reply *reply)
{
    SCOPED_BY(differences_free) DifferenceList list = compare_machines(before, after);
    reply_set(reply, "same", json_boolean(list.count == 0));
    json_t *rows = json_put_array(reply->data, "differences");
    array_each (each, &list)
        json_array_append_new(rows, json_pack("{s:o,s:o,s:o}", "what", json_text(each->what), "before",
                                              json_text(each->before), "after", json_text(each->after)));
    if (!list.count)
        reply_set_scope(
            reply,
            "Compared: the flags, the named variables and the contexts. Not compared: the rest of memory.");
}

static void add_place(Program *program, const Change *change, bool names_scenes, Text *text)
{
    const Record *record = program_record(program, change->at);
    if (change->at.pc != NOWHERE) {
        program_add_location(program, text, change->at, names_scenes ? NOWHERE : change->at.scene);
        return;
    }
    if (change->at.scene != NOWHERE && names_scenes) program_add_scene_name(program, text, change->at.scene);
    if (record) text_printf(text, "%s%s", text->count ? ":" : "", record->label);
    if (change->entry != NOWHERE) asset_add_number(program, change->entry, text);
    if (*change->name) text_printf(text, "%s%s", text->count ? " " : "", change->name);
}

static json_t *make_change_row(const void *source, size_t index)
{
    const Comparison *comparison = source;
    Program *const *programs = comparison->programs;
    const Change *change = &comparison->changes.items[index];
    Program *program = programs[change_side(change)];
    static const char *const words[] = {"removed", "added", "changed"};
    const Scene *scene = change->at.scene == NOWHERE ? NULL : program_scene(program, change->at.scene);
    const Record *record = program_record(program, change->at);
    int entry = scene ? scene->entry : change->entry;
    Text place = {0};
    add_place(program, change, programs[BEFORE]->has_archive || programs[AFTER]->has_archive, &place);

    json_t *row = json_object();
    json_put(row, "change", json_text(words[change->kind]));
    json_put(row, "what", json_text(change->what));
    json_put(row, "where", json_take_text(&place));
    json_put(row, "text", json_text(change->text));
    if (*change->name) json_put(row, "name", json_text(change->name));
    if (scene) json_put(row, "scene", json_text(scene->name));
    if (entry != NOWHERE) json_put(row, "entry", json_integer(entry));
    if (record) json_put(row, "record", json_text(record->label));
    if (change->at.pc != NOWHERE) json_put(row, "pc", json_integer(change->at.pc));
    return row;
}

static void comparison_free(void *source)
{
    Comparison *comparison = source;
    changes_free(&comparison->changes);
    for (Side side = BEFORE; side < SIDES; side++)
        program_release(comparison->programs[side]);
    free(comparison);
}

static void say_scope(const Comparison *comparison, Reply *reply)
{
    const Program *before = comparison->programs[BEFORE], *after = comparison->programs[AFTER];
    if (before->has_archive != after->has_archive)
        reply_set_scope(reply, "Compared: the file of one scene. Not compared: the rest of the game.");
    else if (before->has_archive && !comparison->has_compared_files)
        reply_set_scope(reply, "Compared: the archives. Not compared: the other files of the discs, which "
                               "need both as .cue, .bin or .iso.");
    else if (comparison->has_compared_files)
        reply_set_scope(reply, "Compared: the data of every file. Not compared: the rest of each sector, and "
                               "sectors in no file.");
}

/* Sets `same`, and `changes`: `change` (removed, added or changed), `what`, `where`, `text`, and where they
 * apply `name`, `scene`, `entry`, `record` and `pc`. What is removed is placed in `before`, the rest in
 * `after`. */
static bool diff_games(Session *session, Program *before, Program *after, bool code_only, Reply *reply)
{
    Comparison *comparison = allocate(1, sizeof *comparison);
    *comparison =
        (Comparison){{program_retain(before), program_retain(after)}, code_only, &session->progress};
    if (!compare_programs(comparison, &reply->error)) {
        comparison_free(comparison);
        return false;
    }
    size_t count = comparison->changes.count;
    reply->rows =
        (Rows){"changes",      "change what where text", "change what where text name scene entry record pc",
               count,          make_change_row,          comparison,
               comparison_free};
    reply_set(reply, "same", json_boolean(count == 0));
    reply_set(reply, "code_only", json_boolean(code_only));
    if (count == 0) say_scope(comparison, reply);
    reply_warn_of_damage(reply, before);
    reply_warn_of_damage(reply, after);
    return true;
}

static bool diff_sides(Session *session, const Args *args, const Compared *sides, Reply *reply)
{
    Machine *before = sides[0].machine, *after = sides[1].machine;
    if (before->game != after->game)
        return reply_fail(reply, "one is for the %s VM and the other for %s", before->game->name,
                          after->game->name);
    reply_set_format(reply, args);
    if (sides[0].is_game || sides[1].is_game || arg(args, "--code-only"))
        return require_analysis(before, reply) && require_analysis(after, reply) &&
               diff_games(session, before->program, after->program, arg(args, "--code-only"), reply);
    diff_states(before, after, reply);
    return true;
}

static bool diff(Session *session, const Args *args, Reply *reply)
{
    SCOPED_BY(strings_free) StringList names = split_sides(arg_text(args, "SIDES"));
    if (names.count == 1 && session_debugger(session)) array_push(&names, copy_string("now"));
    Compared sides[2] = {{0}};
    bool ok = names.count == COUNT(sides) || reply_fail(reply, "name two things to compare");
    for (size_t i = 0; ok && i < COUNT(sides); i++)
        ok = side_named(session, args, names.items[i], &sides[i], &reply->error);
    ok = ok && diff_sides(session, args, sides, reply);
    for (size_t i = 0; ok && i < COUNT(sides); i++)
        ok = pager_check(sides[i].machine->program->pager, &reply->error);
    for (size_t i = 0; i < COUNT(sides); i++)
        machine_free(sides[i].machine);
    return ok;
}

static void show_diff(const json_t *data, Text *text)
{
    static const char columns[] = "what before after";
    if (json_object_get(data, "differences") && !show_csv(data, "differences", columns, text))
        show_table(json_object_get(data, "differences"), columns, text);
    if (json_is_true(json_object_get(data, "same")) && !json_object_get(data, "csv"))
        text_printf(text, "No difference%s.\n",
                    json_is_true(json_object_get(data, "code_only")) ? " in the code" : "");
}

const Command diff_commands[] = {
    {"diff", NULL, "SIDES... [--code-only] [--csv] [--vm NAME] [--at WHERE] [--region NAME] [--table FILE]",
     diff, show_diff, NO_MACHINE | IN_SHELL, "Compare two moments, machines, saves or games.",
     "A side is anything that `seek` takes, `machine N`, a save as FILE[:BLOCK], a state, a disc or a ROM. "
     "With one side, the other is now. Of games it lists the changed scripts, and --code-only ignores "
     "wording; of the rest, the flags, variables and contexts. The other options say how to read the files."},
    {0},
};
