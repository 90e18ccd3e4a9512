#include "drive/solve/story.h"

#include "analysis/check/story.h"
#include "drive/solve/solve.h"

typedef struct {
    Machine *machine;
    Outlook outlook;
    int ending; /* a scene, or NOWHERE if there is none to play to */
    Solvability answer;
} Story;

static void story_free(Story *story)
{
    outlook_free(&story->outlook);
    machine_free(story->machine);
}

static bool has_story(const Machine *machine)
{
    return machine->game->play && !machine->bare;
}

static bool story_read(Story *story, const Machine *machine, const Progress *progress, Error *error)
{
    const Play *play = machine->game->play;
    Area area;
    bool has_opening = play->opening(machine->program, &area) != NOWHERE;
    story->machine =
        has_opening ? machine->game->machines->create(machine->program, false) : machine_clone(machine);
    story->ending = has_opening ? play->ending(machine->program) : NOWHERE;
    return outlook_take(&story->outlook, story->machine, progress, error);
}

static const char *ending_name(const Story *story)
{
    return program_scene(story->machine->program, story->ending)->name;
}

static bool story_play(Story *story, const Progress *progress, Error *error)
{
    SCOPED_BY(solution_free) Solution solution = {0};
    bool ok = story->ending == NOWHERE ||
              solve(&story->outlook.logic, story->machine,
                    objective_of_scene(story->machine->program, story->ending), &solution, progress, error);
    story->answer = solution.answer;
    return ok;
}

static void report_ending(const Story *story, Severity of_giving_up, FindingList *findings)
{
    if (story->ending == NOWHERE)
        findings_add(
            findings, SEVERITY_NOTE, "not-examined", NO_LOCATION,
            "Not examined: whether the story can be finished, as its beginning or its end is not known.");
    else if (story->answer == ANSWER_SOLVED)
        findings_add(findings, SEVERITY_NOTE, "finished", NO_LOCATION,
                     "Played from a new game to its ending, %s.", ending_name(story));
    else if (story->answer == ANSWER_IMPOSSIBLE)
        findings_add(findings, SEVERITY_ERROR, "unfinishable", NO_LOCATION,
                     "no player can get to the ending, %s; `solve` says why", ending_name(story));
    else if (of_giving_up == SEVERITY_NOTE)
        findings_add(findings, SEVERITY_NOTE, "not-examined", NO_LOCATION,
                     "`solve` gave up on the way to the ending, %s.", ending_name(story));
    else
        findings_add(findings, of_giving_up, "unfinished", NO_LOCATION,
                     "`solve` plays the original to its ending, but gives up on this game");
}

bool story_check(const Machine *machine, int scene, Report *report, const Progress *progress, Error *error)
{
    SCOPED_BY(story_free) Story story = {0};
    if (!has_story(machine)) return true;
    if (!story_read(&story, machine, progress, error)) return false;
    check_locks(&story.outlook, scene, &report->findings);
    check_walled_off(&story.outlook, scene, &report->findings);
    if (scene != NOWHERE || !machine->program->has_archive) return true;
    if (!story_play(&story, progress, error)) return false;
    report_ending(&story, SEVERITY_NOTE, &report->findings);
    return true;
}

static bool check_shared(const Story *story, FindingList *findings, const Progress *progress, Error *error)
{
    check_locks(&story->outlook, NOWHERE, findings);
    check_walled_off(&story->outlook, NOWHERE, findings);
    return check_landings(&story->outlook, findings, progress, error);
}

bool story_compare(const Machine *mod, const Machine *original, Report *report, Report *before,
                   FindingList *losses, const Progress *progress, Error *error)
{
    SCOPED_BY(story_free) Story now = {0}, then = {0};
    if (!has_story(mod)) return true;
    if (!story_read(&now, mod, progress, error) || !story_read(&then, original, progress, error) ||
        !story_play(&now, progress, error) ||
        (now.answer != ANSWER_SOLVED && !story_play(&then, progress, error)))
        return false;
    if (!check_shared(&now, &report->findings, progress, error) ||
        !check_shared(&then, &before->findings, progress, error))
        return false;
    check_losses(&now.outlook, &then.outlook, losses);
    if (now.ending != NOWHERE && now.answer != ANSWER_SOLVED && then.answer == ANSWER_IMPOSSIBLE)
        findings_add(losses, SEVERITY_NOTE, "not-examined", NO_LOCATION,
                     "The original cannot be finished either.");
    else if (mod->program->has_archive)
        report_ending(&now, then.answer == ANSWER_SOLVED ? SEVERITY_WARNING : SEVERITY_NOTE, losses);
    return true;
}
