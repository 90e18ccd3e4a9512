#include "analysis/check/story.h"

static Location whole_scene(int scene)
{
    return (Location){scene, NOWHERE, 0};
}

static const char *scene_name(const Logic *logic, int scene)
{
    return program_scene(logic->program, scene)->name;
}

static bool is_prize(const Premise *fact)
{
    const Reference *subject = &fact->condition.subject;
    return subject->value && (reference_is_story_flag(subject) || kind_class(subject->kind) == CLASS_ITEM);
}

/* Where a script that a player can get to asks in vain for a flag or an item; or nowhere. */
static Location asked_in_vain(const Outlook *outlook, const Premise *fact)
{
    if (is_prize(fact) && outlook_rules_out(outlook, fact->atom))
        rules_each (rule, &outlook->logic, by_need, fact->atom)
            if (reckoning_has(&outlook->strict, rule->from))
                return logic_atom(&outlook->logic, logic_atom(&outlook->logic, rule->from)->kind == ATOM_CODE
                                                       ? rule->from
                                                       : rule->to)
                    ->at;
    return NO_LOCATION;
}

/* Locks. */

/* The finding is at the giver of the circle's first flag or item. The message goes round from there. */
static void report_circle(const Impasse *impasse, int scene, Map *reported, FindingList *findings)
{
    const Lack *end = array_last(&impasse->lacks), *circle = impasse->lacks.items;
    if (map_find(reported, (uint64_t)end->atom)) return;
    while (circle->atom != end->atom)
        circle++;
    size_t count = (size_t)(end - circle), prize = 0;
    for (size_t i = count; i--;) {
        map_put(reported, (uint64_t)circle[i].atom, true);
        if (!circle[i].is_barrier) prize = i;
    }
    const LocationList *givers = &circle[prize].givers;
    if (!givers->count || (scene != NOWHERE && givers->items[0].scene != scene)) return;

    SCOPED Text steps = {0};
    for (size_t i = 1; i <= count; i++) {
        const Lack *lack = &circle[(prize + i) % count];
        text_printf(&steps, "%s %s %s", i > 1 ? ", which needs" : "",
                    lack->is_barrier ? "a way past" : "that", lack->words);
    }
    findings_add(findings, SEVERITY_ERROR, "locked-in", givers->items[0],
                 "it is behind its own door: to get here, a player needs%s already", text_string(&steps));
}

void check_locks(const Outlook *outlook, int scene, FindingList *findings)
{
    SCOPED_BY(map_free) Map reported = {0};
    array_each (fact, &outlook->logic.facts) {
        if (asked_in_vain(outlook, fact).scene == NOWHERE) continue;
        SCOPED_BY(impasse_free) Impasse impasse = outlook_explain(outlook, fact->atom);
        if (impasse.cause == CAUSE_CYCLE) report_circle(&impasse, scene, &reported, findings);
    }
}

/* Walls. */

/* Whether the instruction leaves the scene, or gives something that is tested. */
static bool matters(const Logic *logic, int atom)
{
    rules_each (rule, logic, by_from, atom)
        if (logic_fact(logic, rule->to) && is_prize(logic_fact(logic, rule->to))) return true;
    return logic_atom(logic, atom)->leaves;
}

void check_walled_off(const Outlook *outlook, int only, FindingList *findings)
{
    const Logic *logic = &outlook->logic;
    for (int index = 0; index < (int)logic->scenes.count; index++) {
        const SceneLogic *scene = &logic->scenes.items[index];
        if (only != NOWHERE && index != only) continue;
        if (outlook_rules_out(outlook, scene->loaded)) {
            if (index == only)
                findings_add(findings, SEVERITY_NOTE, "not-examined", NO_LOCATION,
                             "No player can get to %s; `solve %s` says why.", scene_name(logic, index),
                             scene_name(logic, index));
            continue;
        }
        for (int atom = scene->first_code, reported = NOWHERE; atom < scene->end_of_code; atom++) {
            Location at = logic_atom(logic, atom)->at;
            if (at.record == reported || !outlook_rules_out(outlook, atom) || !matters(logic, atom) ||
                !outlook_rules_out(outlook, scene->first_record + at.record))
                continue;
            SCOPED_BY(impasse_free)
            Impasse impasse = outlook_explain(outlook, scene->first_record + at.record);
            bool is_barred = impasse.lacks.count && impasse.lacks.items[0].is_barrier;
            if (is_barred || (!impasse.lacks.count && impasse.cause == CAUSE_WALL))
                findings_add(findings, SEVERITY_WARNING, "walled-off", at,
                             "no player can walk to where this record starts%s%s", is_barred ? ", past " : "",
                             is_barred ? impasse.lacks.items[0].words : "");
            reported = at.record;
        }
    }
}

/* Landings. */

typedef struct {
    const Logic *logic;
    bool has_exits; /* or else anything to do is a way on */
} WayOn;

static bool is_way_on(void *data, int atom, int rule)
{
    const WayOn *way = data;
    const Atom *own = logic_atom(way->logic, atom);
    return own->leaves || own->kind == ATOM_BOX ||
           (!way->has_exits && rule >= 0 && way->logic->rules.items[rule].move);
}

static bool has_exits(const Logic *logic, int scene)
{
    for (int atom = logic->scenes.items[scene].first_code; atom < logic->scenes.items[scene].end_of_code;
         atom++)
        if (logic_atom(logic, atom)->leaves) return true;
    return false;
}

/* A scene with no exits is meant to keep whoever is brought there. */
bool check_landings(const Outlook *outlook, FindingList *findings, const Progress *progress, Error *error)
{
    const Logic *logic = &outlook->logic;
    SCOPED_BY(reckoning_free) Reckoning reckoning = reckoning_new(logic);
    SCOPED_BY(map_free) Map seen = {0};
    array_each (place, &logic->destinations) {
        WayOn way = {logic, has_exits(logic, place->scene)};
        bool is_teleport = place->by.record == NOWHERE;
        if (map_find(&seen, (uint64_t)place->atom) || (!way.has_exits && !is_teleport)) continue;
        map_put(&seen, (uint64_t)place->atom, true);
        if (!progress_report(progress, "reasoning", 0, 0, error)) return false;
        reckoning_begin(&reckoning, outlook->strict.machine,
                        (Terms){TRUST_DOUBTFUL, LENIENCY_FULL, NULL, is_way_on, &way});
        reckoning_seed_alone(&reckoning, place->atom);
        if (reckoning_run(&reckoning) != NOWHERE) continue;
        SCOPED char *who = is_teleport
                               ? copy_formatted("the teleport at %d, %d", place->from_x, place->from_z)
                               : copy_string("it");
        findings_add(findings, SEVERITY_ERROR, "no-way-on", place->by,
                     "%s puts the player on tile %d, %d of %s, from where there is no way on", who, place->x,
                     place->z, scene_name(logic, place->scene));
    }
    return true;
}

/* Losses. */

static bool had_scene(const Outlook *original, const char *name)
{
    int scene = program_find_scene(original->logic.program, name);
    return scene != NOWHERE && reckoning_has(&original->strict, original->logic.scenes.items[scene].loaded);
}

static bool had_fact(const Outlook *original, const Premise *fact)
{
    array_each (old, &original->logic.facts)
        if (is_prize(old) && reference_touches(&old->condition.subject, &fact->condition.subject) &&
            reckoning_has(&original->strict, old->atom))
            return true;
    return false;
}

/* Of the losses that have one root, the first stands for all. A flag or item in a circle has its own finding.
 */
static void report_loss(const Outlook *mod, int atom, Location at, const char *what, Map *roots,
                        FindingList *findings)
{
    SCOPED_BY(impasse_free) Impasse impasse = outlook_explain(mod, atom);
    uint64_t root = bytes_hash(bytes_of_string(impasse.words), 0);
    if (map_find(roots, root) || (impasse.cause == CAUSE_CYCLE && logic_fact(&mod->logic, atom))) return;
    map_put(roots, root, true);
    findings_add(findings, SEVERITY_ERROR, "lost-goal", at, "%s, as one can in the original. %s", what,
                 impasse.words);
}

static void check_lost_scenes(const Outlook *mod, const Outlook *original, bool next_door, Map *roots,
                              FindingList *findings)
{
    const Logic *logic = &mod->logic;
    SCOPED bool *is_next_door = allocate(logic->scenes.count + 1, sizeof *is_next_door);
    array_each (place, &logic->destinations)
        is_next_door[place->scene] |= !outlook_rules_out(mod, logic->scenes.items[place->by.scene].loaded);
    for (int scene = 0; scene < (int)logic->scenes.count; scene++) {
        int loaded = logic->scenes.items[scene].loaded;
        if (is_next_door[scene] != next_door || !outlook_rules_out(mod, loaded) ||
            !had_scene(original, scene_name(logic, scene)))
            continue;
        report_loss(mod, loaded, whole_scene(scene), "no player can get to this scene", roots, findings);
    }
}

void check_losses(const Outlook *mod, const Outlook *original, FindingList *findings)
{
    SCOPED_BY(map_free) Map roots = {0};
    if (mod->logic.program->has_archive) {
        check_lost_scenes(mod, original, true, &roots, findings);
        check_lost_scenes(mod, original, false, &roots, findings);
    }
    array_each (fact, &mod->logic.facts) {
        Location at = asked_in_vain(mod, fact);
        if (at.scene == NOWHERE || !had_fact(original, fact)) continue;
        SCOPED char *what = copy_formatted("no player can come here when %s", fact->condition.words);
        report_loss(mod, fact->atom, at, what, &roots, findings);
    }
}
