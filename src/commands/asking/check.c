/* `check`: faults in the scripts, found by reading them and, if asked, by playing them. */
#include "commands/asking/rows.h"
#include "drive/playtest.h"
#include "drive/solve/story.h"
#include "expr/location.h"
#include "program/source_map.h"
#include "program/translation.h"
#include "shell/present.h"

static bool is_unchanged(const Scene *scene, const Program *other)
{
    const Scene *counterpart = other ? scene_counterpart(other, scene) : NULL;
    return counterpart && bytes_equal(buffer_bytes(&scene->bytes), buffer_bytes(&counterpart->bytes));
}

static void add_missed(const Machine *machine, const Played *played, Text *text)
{
    enum { SHOWN = 8 };
    for (size_t i = 0; i < MIN(played->missed.count, SHOWN); i++) {
        text_add(text, i ? ", " : " No run got to ");
        location_add_text(machine, played->missed.items[i], text);
    }
    if (played->missed.count > SHOWN)
        text_printf(text, " or %zu more branches", played->missed.count - SHOWN);
    if (played->missed.count) text_add_char(text, '.');
}

/* Plays one scene or all, but for those that are the same in `other`, which may be null. */
static bool play(const Machine *machine, int only, const Program *other, Report *report,
                 const Progress *progress, Error *error)
{
    SCOPED IntList scenes = program_all_scenes(machine->program);
    Played played = {0};
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < scenes.count; i++) {
        int scene = scenes.items[i];
        if ((only != NOWHERE && scene != only) || is_unchanged(program_scene(machine->program, scene), other))
            continue;
        const Progress own = {progress_report_part,
                              &(ProgressPart){progress, "playing scenes", i, scenes.count}};
        ok = playtest_scene(machine, scene, &report->findings, &played, &own, error);
        count++;
    }
    SCOPED Text missed = {0};
    add_missed(machine, &played, &missed);
    findings_add(&report->findings, SEVERITY_NOTE, "played", NO_LOCATION,
                 "Played %zu%s scene%s in %zu run%s.%s", count, other ? " changed" : "",
                 plural((int64_t)count), played.runs, plural((int64_t)played.runs), text_string(&missed));
    array_free(&played.missed);
    return ok;
}

static bool examine(Session *session, const Args *args, const Machine *machine, int scene,
                    const Program *other, Report *report, Error *error)
{
    const Program *program = machine->program;
    report->is_excerpt = machine->from_state && program->type->has_scenes && !program->has_archive;
    return check_program(machine->program, scene, report, &session->progress, error) &&
           (!arg(args, "--run") || play(machine, scene, other, report, &session->progress, error));
}

static bool refuse_original(const Machine *machine, const Machine *original, Error *error)
{
    const char *path = original->program->title;
    if (machine->from_state && original->game == machine->game && original->program->has_archive)
        return fail(
            error,
            "--against compares whole games, and a state holds one scene; open it as `%s --state STATE`",
            path);
    return fail(error, "%s is not the same kind of file as %s", path, machine->program->title);
}

static bool examine_against(Session *session, const Args *args, Report *report, Error *error)
{
    const Machine *machine = session_machine(session);
    const char *path = arg_text(args, "--against");
    if (arg(args, "SCENE")) return fail(error, "--against compares whole games; leave out the scene");
    Opened opened = {0};
    if (!load(&(OpenOptions){.file = path}, &session->progress, &opened, error)) return false;
    const Machine *original = opened.machine;
    SCOPED_BY(report_free) Report before = {0};
    SCOPED FindingList losses = {0};
    free(program_all_scenes(original->program).items); /* so that it knows them all */
    bool ok = (original->game == machine->game &&
               original->program->has_archive == machine->program->has_archive) ||
              refuse_original(machine, original, error);
    ok = ok && examine(session, args, machine, NOWHERE, original->program, report, error) &&
         examine(session, args, original, NOWHERE, machine->program, &before, error) &&
         story_compare(machine, original, report, &before, &losses, &session->progress, error) &&
         report_compare(report, &before, &session->progress, error) &&
         pager_check(original->program->pager, error);
    array_push_all(&report->findings, &losses);
    machine_free(opened.machine);
    array_free(&opened.notes);
    return ok;
}

static json_t *json_finding(const Machine *machine, const Finding *finding)
{
    json_t *row = json_spot(machine, finding->at);
    Text instruction = {0};
    if (!finding->of_header) location_add_instruction(machine, finding->at, &instruction);
    json_put(row, "severity", json_text(finding->severity == SEVERITY_ERROR ? "error" : "warning"));
    json_put(row, "rule", json_text(finding->rule));
    json_put(row, "message", json_text(finding->message));
    json_put(row, "instruction", json_take_text(&instruction));
    SourcePlace place = {finding->translation_line ? machine->program->translation->path : NULL,
                         finding->translation_line, 1};
    if (place.path || source_place_of(machine->program, finding->at, finding->of_header, &place)) {
        json_put(row, "file", json_text(place.path));
        json_put(row, "line", json_integer(place.line));
        json_put(row, "column", json_integer(place.column));
    }
    if (finding->acts.count) json_put(row, "commands", json_acts(machine->program, &finding->acts));
    return row;
}

/* `counts` gets the number of findings of each severity. */
static void reply_set_report(Reply *reply, const Machine *machine, const Report *report, size_t *counts)
{
    json_t *rows = json_array(), *notes = json_array();
    array_each (finding, &report->findings) {
        counts[finding->severity]++;
        if (finding->severity == SEVERITY_NOTE)
            json_array_append_new(notes, json_text(finding->message));
        else
            json_array_append_new(rows, json_finding(machine, finding));
    }
    json_object_update_new(reply->data,
                           json_pack("{s:o,s:o,s:I,s:I,s:I,s:I,s:I,s:I}", "findings", rows, "notes", notes,
                                     "errors", (json_int_t)counts[SEVERITY_ERROR], "warnings",
                                     (json_int_t)counts[SEVERITY_WARNING], "scenes",
                                     (json_int_t)report->scenes, "records", (json_int_t)report->records,
                                     "script_bytes", (json_int_t)report->script_bytes, "decoded_bytes",
                                     (json_int_t)report->decoded_bytes));
}

static bool check(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    if (!require_analysis(machine, reply)) return false;
    SCOPED_BY(report_free) Report report = {0};
    int scene = (int)arg_number(args, "SCENE", NOWHERE);
    bool ok = arg(args, "--against")
                  ? examine_against(session, args, &report, &reply->error)
                  : examine(session, args, machine, scene, NULL, &report, &reply->error) &&
                        (!arg(args, "--run") ||
                         story_check(machine, scene, &report, &session->progress, &reply->error));
    if (!ok) return false;

    report_sort(&report);
    reply_set_format(reply, args);
    size_t counts[SEVERITY_ERROR + 1] = {0};
    reply_set_report(reply, machine, &report, counts);
    size_t errors = counts[SEVERITY_ERROR], warnings = counts[SEVERITY_WARNING];
    if (errors) return reply_fail(reply, "the check found %zu error%s", errors, plural((int64_t)errors));
    if (warnings && arg(args, "--strict"))
        return reply_fail(reply, "the check found %zu warning%s", warnings, plural((int64_t)warnings));
    reply_warn_of_damage(reply, machine->program);
    return true;
}

static void show_finding(const json_t *row, Text *text)
{
    const char *where =
        *json_get_text(row, "location") ? json_get_text(row, "location") : json_get_text(row, "scene");
    const char *instruction = json_get_text(row, "instruction");
    bool in_source = json_object_get(row, "line");
    if (in_source)
        source_place_add_text((SourcePlace){json_get_text(row, "file"), (int)json_get_number(row, "line"),
                                            (int)json_get_number(row, "column")},
                              text);
    text_printf(text, "%s%s%s: %s [%s]\n", in_source ? ":" : where, *where || in_source ? " " : "",
                json_get_text(row, "severity"), json_get_text(row, "message"), json_get_text(row, "rule"));
    if (in_source && *where)
        text_printf(text, "    %s%s%s\n", where, *instruction ? ": " : "", instruction);
    else if (*instruction)
        text_printf(text, "    %s\n", instruction);
    const json_t *commands = json_object_get(row, "commands");
    if (commands) text_add(text, "    to see it:\n");
    json_each (command, commands)
        text_printf(text, "        %s\n", json_string_value(command));
}

/* Names a rule in a scene. The caller frees it. */
static char *kind_of(const json_t *finding)
{
    return copy_formatted("[%s] in %s", json_get_text(finding, "rule"), json_get_text(finding, "scene"));
}

/* A flood of one warning must not bury the rest. An editor wants each that has a line. */
static void show_findings(const json_t *data, Text *text)
{
    enum { SHOWN = 10 };
    json_t *counts = json_object(), *count;
    const char *key;
    json_each (finding, json_object_get(data, "findings")) {
        SCOPED char *kind = kind_of(finding);
        bool may_fold =
            !json_object_get(finding, "line") && same(json_get_text(finding, "severity"), "warning");
        if (may_fold) json_put(counts, kind, json_integer(json_get_number(counts, kind) + 1));
        if (!may_fold || json_get_number(counts, kind) <= SHOWN) show_finding(finding, text);
    }
    json_object_foreach (counts, key, count)
        if (json_integer_value(count) > SHOWN)
            text_printf(text, "And %lld more of %s; --csv lists them all.\n",
                        (long long)json_integer_value(count) - SHOWN, key);
    json_decref(counts);
}

static void add_count(const json_t *data, const char *key, const char *after, Text *text)
{
    int64_t count = json_get_number(data, key);
    text_printf(text, "%lld %.*s%s", (long long)count, (int)strlen(key) - (count == 1), key, after);
}

#define COLUMNS "scene entry record pc severity rule message location instruction commands"

static void show_check(const json_t *data, Text *text)
{
    const json_t *findings = json_object_get(data, "findings"), *notes = json_object_get(data, "notes");
    bool has_lines = false;
    json_each (finding, findings)
        has_lines |= json_object_get(finding, "line") != NULL;
    if (!findings || show_csv(data, "findings", has_lines ? COLUMNS " file line column" : COLUMNS, text))
        return;
    show_findings(data, text);
    json_each (note, notes)
        text_printf(text, "%s\n", json_string_value(note));
    add_count(data, "errors", " and ", text);
    add_count(data, "warnings", " in ", text);
    add_count(data, "records", " of ", text);
    add_count(data, "scenes", ". ", text);
    int64_t total = json_get_number(data, "script_bytes"),
            permille = total ? json_get_number(data, "decoded_bytes") * 1000 / total : 1000;
    text_printf(text, "Flow explains %d.%d%% of their %lld bytes.\n", (int)(permille / 10),
                (int)(permille % 10), (long long)total);
}

const Command check_commands[] = {
    {"check", NULL, "[SCENE] [--against FILE] [--run] [--strict] [--csv]", check, show_check, IN_SHELL,
     "Look for faults in the scripts of the whole game, or of one scene.",
     "It fails if it finds errors, and with --strict for warnings too. --against reports only what is new "
     "since that original, and what a player can no longer get to. --run also plays every scene, record and "
     "choice on a copy of the machine, reports those that stick or fault, and plays the story from a new "
     "game."},
    {0},
};
