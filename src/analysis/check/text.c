/* Faults in the words that a game shows: by themselves, in a translation, and beside an original's. */
#include "analysis/check/check.h"
#include "game/wording.h"
#include "program/record_match.h"
#include "program/translation.h"

/* The line of the PO file that a passage comes from; NULL if it is the game's own. */
static const uint64_t *translation_line(const Program *program, const Passage *passage)
{
    return program->translation ? map_find(&program->translation->lines, passage_key(passage)) : NULL;
}

void check_text(Report *report, int scene)
{
    const Program *program = report->program;
    const Wording *wording = program->game->wording;
    SCOPED_BY(passages_free) PassageList passages = {0};
    if (wording) wording->passages(program, scene, &passages);
    array_each (passage, &passages) {
        size_t first = report->findings.count;
        wording->check(program, passage, &report->findings);
        const uint64_t *line = translation_line(program, passage);
        for (size_t i = first; line && i < report->findings.count; i++)
            report->findings.items[i].translation_line = (int)*line;
    }
}

void check_translation(Report *report, int scene)
{
    static const char *const rules[] = {"not-applied", "stale-entry", "dropped-insert"};
    const Program *program = report->program;
    if (!program->translation) return;
    array_each (misfit, &program->translation->misfits) {
        if (scene != NOWHERE && misfit->at.scene != scene) continue;
        findings_add(&report->findings, misfit->kind == MISFIT_REFUSED ? SEVERITY_ERROR : SEVERITY_WARNING,
                     rules[misfit->kind], misfit->at, "%s", misfit->message);
        array_last(&report->findings)->of_header = true;
        array_last(&report->findings)->translation_line = misfit->line;
    }
    findings_add(&report->findings, SEVERITY_NOTE, "measured", NO_LOCATION, "Text is measured %s.",
                 program->game->wording->measure(program));
}

typedef struct {
    const Passage *items;
    size_t count;
} PassageRun;

/* By record. The caller frees them. */
static PassageRun *runs_of(const PassageList *passages, const Scene *scene)
{
    PassageRun *runs = allocate(scene->records.count + 1, sizeof *runs);
    array_each (passage, passages)
        if (!runs[passage->at.record].count++) runs[passage->at.record].items = passage;
    return runs;
}

/* Where pages have been added or taken out, only the record as a whole can be compared. */
static void compare_inserts(Report *report, PassageRun before, PassageRun after)
{
    bool are_paired = before.count == after.count;
    for (size_t i = 0; after.count && i < before.count; i++) {
        const Passage *new = are_paired ? &after.items[i] : after.items;
        array_each (insert, &before.items[i].inserts) {
            if (passages_insert(new, are_paired ? 1 : after.count, *insert) ||
                translation_line(report->program, new) ||
                (!are_paired && passages_insert(before.items, i, *insert)))
                continue;
            findings_add(&report->findings, SEVERITY_WARNING, "dropped-insert", new->at, DROPPED_INSERT,
                         *insert);
            array_last(&report->findings)->of_header = !are_paired;
        }
    }
}

void compare_text(Report *report, const Program *original, const Scene *scene)
{
    const Wording *wording = original->game->wording;
    const Scene *old = wording ? scene_counterpart(original, scene) : NULL;
    if (!old || bytes_equal(buffer_bytes(&old->bytes), buffer_bytes(&scene->bytes))) return;
    SCOPED_BY(passages_free) PassageList before = {0}, after = {0};
    wording->passages(original, old->index, &before);
    wording->passages(report->program, scene->index, &after);
    SCOPED PassageRun *old_runs = runs_of(&before, old), *new_runs = runs_of(&after, scene);
    SCOPED IntList now = scene_match_records(old, scene);
    for (size_t record = 0; record < now.count; record++)
        if (now.items[record] != NOWHERE)
            compare_inserts(report, old_runs[record], new_runs[now.items[record]]);
}
