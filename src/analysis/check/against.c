/* What a mod has introduced, as opposed to what its original had already. */
#include "analysis/check/check.h"
#include "program/record_match.h"

const Scene *scene_counterpart(const Program *program, const Scene *scene)
{
    if (program_is_one_scene(program)) return program->scenes.items[0];
    array_each (each, &program->scenes)
        if ((*each)->entry == scene->entry && strcasecmp((*each)->name, scene->name) == 0) return *each;
    return NULL;
}

/* The words of a finding made by running may hold offsets, so they are left out. */
static uint64_t fingerprint(const Program *program, const Finding *finding, int record)
{
    int entry = finding->at.scene == NOWHERE ? NOWHERE : program_scene(program, finding->at.scene)->entry;
    uint64_t hash = bytes_hash(bytes_of_string(finding->rule), (uint64_t)entry);
    hash += (uint64_t)record;
    return finding->acts.count ? hash : bytes_hash(bytes_of_string(finding->message), hash);
}

/* The numbers that the records of one of the original's scenes have in the mod. */
typedef struct {
    int scene;
    IntList now;
} NewNumbers;

static int record_now(NewNumbers *numbers, const Program *original, const Program *mod, Location at)
{
    if (at.scene == NOWHERE || at.record == NOWHERE) return NOWHERE;
    if (numbers->scene != at.scene) {
        const Scene *old = program_scene(original, at.scene), *new = scene_counterpart(mod, old);
        array_free(&numbers->now);
        *numbers = (NewNumbers){at.scene, scene_match_records(old, new ? new : old)};
    }
    return (size_t)at.record < numbers->now.count ? numbers->now.items[at.record] : at.record;
}

static size_t drop_inherited(Report *report, const Report *original)
{
    SCOPED_BY(map_free) Map counts = {0};
    NewNumbers numbers = {NOWHERE};
    array_each (finding, &original->findings) {
        int record = record_now(&numbers, original->program, report->program, finding->at);
        if (finding->severity != SEVERITY_NOTE)
            map_count_up(&counts, fingerprint(original->program, finding, record));
    }
    array_free(&numbers.now);
    FindingList kept = {0}, dropped = {0};
    array_each (finding, &report->findings) {
        uint64_t *left =
            map_find(&counts, fingerprint(report->program, finding,
                                          finding->at.scene == NOWHERE ? NOWHERE : finding->at.record));
        FindingList *list = left && *left ? &dropped : &kept;
        if (list == &dropped) --*left;
        array_push(list, *finding);
    }
    size_t count = dropped.count;
    array_free(&report->findings);
    report->findings = kept;
    findings_free(&dropped);
    return count;
}

/* Scenes are compared by their numbers, which a scene's two files share. */
static int number_of(const Report *report, int scene)
{
    return program_scene(report->program, scene)->number;
}

static bool has_exit(const Report *report, int from, int to)
{
    array_each (exit, &report->exits)
        if (exit->startable && exit->to != NOWHERE && number_of(report, exit->at.scene) == from &&
            exit->reference.id == to)
            return true;
    return false;
}

static bool leads_to(const Report *report, int from, int to)
{
    SCOPED_BY(map_free) Map seen = {0};
    map_put(&seen, (uint32_t)from, true);
    for (size_t count = 0; count < seen.count && !map_find(&seen, (uint32_t)to);) {
        count = seen.count;
        array_each (exit, &report->exits)
            if (exit->startable && exit->to != NOWHERE &&
                map_find(&seen, (uint32_t)number_of(report, exit->at.scene)))
                map_put(&seen, (uint32_t)exit->reference.id, true);
    }
    return map_find(&seen, (uint32_t)to);
}

static void check_way_back(Report *report, const Report *original, const Exit *exit)
{
    int from = number_of(report, exit->at.scene), to = exit->reference.id;
    if (!exit->startable || exit->to == NOWHERE || from == to || has_exit(report, to, from)) return;
    const char *there = program_scene(report->program, exit->to)->name,
               *here = program_scene(report->program, exit->at.scene)->name;
    bool is_new = !has_exit(original, from, to);
    if (leads_to(report, to, from)) {
        if (is_new || has_exit(original, to, from))
            findings_add(&report->findings, SEVERITY_WARNING, "no-way-back", exit->at,
                         "%s has no exit back to %s; the way back is through other scenes", there, here);
    } else if (is_new || leads_to(original, to, from)) {
        findings_add(&report->findings, is_new ? SEVERITY_WARNING : SEVERITY_ERROR, "no-way-back", exit->at,
                     "no exits lead back from %s to %s%s", there, here, is_new ? "" : " any more");
    }
}

static void check_still_started(Report *report, const Report *original, const Exit *exit)
{
    int from = number_of(report, exit->at.scene), to = exit->reference.id;
    if (!exit->startable && exit->to != NOWHERE && has_exit(original, from, to) &&
        !has_exit(report, from, to))
        findings_add(&report->findings, SEVERITY_WARNING, "lost-exit", exit->at,
                     "nothing leads to this exit to %s any more",
                     program_scene(report->program, exit->to)->name);
}

static bool compare_assets(Report *report, const Program *original, const Progress *progress, Error *error)
{
    const Analysis *analysis = report->program->game->analysis;
    SCOPED Buffer bytes = {0}, old_bytes = {0};
    SCOPED Text name = {0};
    for (size_t i = 0; analysis->asset; i++) {
        Asset asset, old;
        bytes.count = old_bytes.count = 0;
        bool exists = analysis->asset(report->program, i, &asset, &bytes),
             existed = analysis->asset(original, i, &old, &old_bytes);
        if (!exists && !existed) break;
        const Asset *named = exists ? &asset : &old;
        bool lost_script = existed && old.holds_script && !(exists && asset.holds_script);
        text_truncate(&name, 0);
        asset_add_name(original, named->entry, &name);
        if (!(exists && asset.holds_script) && !bytes_equal(buffer_bytes(&bytes), buffer_bytes(&old_bytes)))
            findings_add(&report->findings, SEVERITY_WARNING, "changed-entry", NO_LOCATION,
                         "%s%s%s%s has changed, and %s", text_string(&name), *named->group ? ", in " : "",
                         named->group, *named->group ? "," : "",
                         lost_script ? "no longer holds a script or a map"
                                     : "holds no script that can be checked");
        if (!progress_report(progress, "comparing entries", i, named->total, error)) return false;
    }
    return true;
}

bool report_compare(Report *report, const Report *original, const Progress *progress, Error *error)
{
    size_t inherited = drop_inherited(report, original);
    if (inherited)
        findings_add(&report->findings, SEVERITY_NOTE, "inherited", NO_LOCATION,
                     "Left out: %zu finding%s that the original has too.", inherited,
                     plural((int64_t)inherited));
    array_each (scene, &report->program->scenes) {
        if (!progress_report(progress, "comparing text", 0, 0, error)) return false;
        compare_text(report, original->program, *scene);
    }
    array_each (exit, &report->exits) {
        check_way_back(report, original, exit);
        check_still_started(report, original, exit);
    }
    findings_add(
        &report->findings, SEVERITY_NOTE, "not-examined", NO_LOCATION, "Not examined: %s.",
        report->program->has_archive
            ? "the game's machine code, files outside its archive, and whatever shares an entry with a script"
            : "anything but the scripts");
    return compare_assets(report, original->program, progress, error);
}
