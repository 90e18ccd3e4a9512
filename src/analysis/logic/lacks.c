/* A second reckoning may do without things, at a price. Its way to an atom shows what the first one lacks. */
#include "analysis/logic/lacks.h"

typedef struct {
    const Logic *logic;
    const Reckoning *strict, *lenient;
    Map seen;
    Impasse impasse;
    Text words;
} Probe;

const char *cause_word(Cause cause)
{
    static const char *const words[] = {"cycle",          "nobody",   "wall",    "one-way",
                                        "developer-menu", "no-start", "too-few", "beyond"};
    return words[cause];
}

void impasse_add_place(Program *program, Location at, Text *text)
{
    if (at.record != NOWHERE)
        program_add_location(program, text, at, program_names_scenes(program) ? NOWHERE : at.scene);
    else if (at.scene != NOWHERE)
        program_add_scene_name(program, text, at.scene);
}

static void add_tile(const Logic *logic, int scene, int cell_x, int cell_z, Text *text)
{
    text_printf(text, "%d, %d", cell_x / 2, cell_z / 2);
    if (!program_names_scenes(logic->program)) return;
    text_add(text, " of ");
    program_add_scene_name(logic->program, text, scene);
}

static void barrier_add_name(const Logic *logic, int atom, Text *text)
{
    const Barrier *barrier = logic_barrier(logic, atom);
    int scene = logic_atom(logic, atom)->at.scene;
    const Record *record = program_record(logic->program, (Location){scene, barrier->record, 0});
    if (barrier->kind == OBSTACLE_CONTEXT)
        symbols_add_both(&logic->program->symbols, text, KIND_CONTEXT, record->context, scene);
    else if (barrier->kind == OBSTACLE_SCRIPT)
        text_printf(text, "the trigger of %s", record->label);
    else
        text_add(text, barrier->kind == OBSTACLE_WALL ? "the wall" : "the teleport");
    text_add(text, " at ");
    add_tile(logic, scene, barrier->x, barrier->z, text);
}

static void add_lack(Probe *probe, int atom, Location at)
{
    const Logic *logic = probe->logic;
    Text words = {0};
    bool is_barrier = logic_barrier(logic, atom);
    if (is_barrier)
        barrier_add_name(logic, atom, &words);
    else
        text_add(&words, logic_fact(logic, atom)->condition.words);
    Lack lack = {atom, is_barrier, is_barrier ? NO_LOCATION : at, text_take(&words)};
    const Rule *nearest = reckoning_has(probe->lenient, atom) ? reckoning_rule(probe->lenient, atom) : NULL;
    if (nearest && logic_atom(logic, nearest->from)->at.record != NOWHERE)
        array_push(&lack.givers, logic_atom(logic, nearest->from)->at);
    rules_each (rule, logic, by_to, atom)
        if (rule != nearest && logic_atom(logic, rule->from)->at.record != NOWHERE)
            array_push(&lack.givers, logic_atom(logic, rule->from)->at);
    array_push(&probe->impasse.lacks, lack);
}

static int conclude(Probe *probe, Cause cause, const char *before, const char *subject, const char *after)
{
    probe->impasse.cause = cause;
    text_printf(&probe->words, "%s%s%s", before, subject, after);
    return NOWHERE;
}

static int conclude_at(Probe *probe, Cause cause, const char *before, Location at, const char *after)
{
    SCOPED Text place = {0};
    impasse_add_place(probe->logic->program, at, &place);
    return conclude(probe, cause, before, text_string(&place), after);
}

static int conclude_by_rule(Probe *probe, const Rule *rule)
{
    Location at = logic_atom(probe->logic, rule->from)->at;
    if (rule->one_way)
        return conclude_at(probe, CAUSE_ONE_WAY, "It is given at ", at, ", from where no exits lead back.");
    if (rule->trust == TRUST_NEVER)
        return conclude_at(probe, CAUSE_MENU, "The only way is the developers' menu at ", at, ".");
    if (rule->move == MOVE_WARP)
        return conclude(probe, CAUSE_BEYOND, "The only way is by an item of the menu.", "", "");
    if (logic_atom(probe->logic, rule->to)->kind == ATOM_EDGE) {
        SCOPED Text tile = {0};
        add_tile(probe->logic, at.scene, 2 * rule->a, 2 * rule->b, &tile);
        return conclude(probe, CAUSE_BEYOND, "The only way is to cut a corner between two triggers, to ",
                        text_string(&tile), ".");
    }
    if (logic_fact(probe->logic, rule->to))
        return conclude(probe, CAUSE_BEYOND, "Only the game's menu can make sure that ",
                        logic_fact(probe->logic, rule->to)->condition.words, ".");
    return conclude_at(probe, CAUSE_BEYOND, "The open files do not say what leads to ",
                       logic_atom(probe->logic, rule->to)->at, ".");
}

/* Names the first script that the way comes to beyond the wall. */
static int conclude_walled_off(Probe *probe, const int *rule, const int *last)
{
    Location at = NO_LOCATION;
    for (; rule <= last && at.record == NOWHERE; rule++)
        at = logic_atom(probe->logic, probe->logic->rules.items[*rule].to)->at;
    return conclude_at(probe, CAUSE_WALL, "Walls keep the player from every place that leads to ", at, ".");
}

/* For an atom that no leniency gets to: goes back to the scene or the script that nothing leads to. */
static int conclude_cut_off(Probe *probe, int atom)
{
    const Logic *logic = probe->logic;
    SCOPED IntList queue = {0};
    SCOPED_BY(map_free) Map seen = {0};
    Location source = logic_atom(logic, atom)->at;
    array_push(&queue, atom);
    for (size_t next = 0; next < queue.count; next++) {
        Location at = logic_atom(logic, queue.items[next])->at;
        if (at.scene != NOWHERE && !reckoning_has(probe->lenient, logic->scenes.items[at.scene].loaded)) {
            source = (Location){at.scene, NOWHERE, 0};
            break;
        }
        if (at.record != NOWHERE) source = at;
        rules_each (rule, logic, by_to, queue.items[next]) {
            int cause = reckoning_has(probe->lenient, rule->from) ? rule->needs : rule->from;
            if (map_find(&seen, (uint64_t)cause) || reckoning_has(probe->lenient, cause)) continue;
            map_put(&seen, (uint64_t)cause, true);
            array_push(&queue, cause);
        }
    }
    return conclude_at(probe, CAUSE_NO_START, "Nothing that a player can get to leads to ", source, ".");
}

/* Returns the next atom to explain, or NOWHERE at the root. */
static int trace_back(Probe *probe, int atom)
{
    if (!reckoning_has(probe->lenient, atom)) return conclude_cut_off(probe, atom);
    SCOPED IntList way = reckoning_way(probe->lenient, atom);
    array_each (number, &way) {
        const Rule *rule = &probe->logic->rules.items[*number];
        if (reckoning_has(probe->strict, rule->to)) continue;
        if (rule->trust == TRUST_THROUGH_WALLS) return conclude_walled_off(probe, number, array_last(&way));
        if (rule->trust > probe->strict->terms.trust) return conclude_by_rule(probe, rule);
        if (reckoning_has(probe->strict, rule->needs)) continue;
        if (!logic_fact(probe->logic, rule->needs) && !logic_barrier(probe->logic, rule->needs))
            return rule->needs;

        const Atom *from = logic_atom(probe->logic, rule->from);
        add_lack(probe, rule->needs,
                 from->kind == ATOM_CODE ? from->at : logic_atom(probe->logic, rule->to)->at);
        return rule->needs;
    }
    return conclude(probe, CAUSE_BEYOND, "Each way there has been tried, and has failed.", "", "");
}

/* Returns the atom if it is worth tracing. */
static int judge_lack(Probe *probe, int atom)
{
    const Logic *logic = probe->logic;
    const Lack *lack = probe->impasse.lacks.count ? array_last(&probe->impasse.lacks) : NULL;
    if (!lack || lack->atom != atom) return atom;
    if (map_find(&probe->seen, (uint64_t)atom))
        return lack->is_barrier ? conclude(probe, CAUSE_CYCLE, "It is a circle: the way to open ",
                                           lack->words, " leads past it.")
                                : conclude(probe, CAUSE_CYCLE, "It is a circle: the way to make sure that ",
                                           lack->words, " needs that already.");
    map_put(&probe->seen, (uint64_t)atom, true);

    const Premise *fact = logic_fact(logic, atom);
    bool has_giver = logic->by_to.first[atom] < logic->by_to.first[atom + 1];
    if (fact && fact->doubt == TRUST_BEYOND)
        return conclude(probe, CAUSE_BEYOND, "No script that is left makes sure that ", lack->words,
                        ". Random battles or the game's menu might.");
    if (has_giver) return atom;
    return fact ? conclude(probe, CAUSE_NOBODY, "No script makes sure that ", lack->words, ".")
                : conclude(probe, CAUSE_WALL, "No script opens a way past ", lack->words, ".");
}

Impasse impasse_explain(const Reckoning *strict, const Reckoning *lenient, int atom)
{
    Probe probe = {strict->logic, strict, lenient};
    if (logic_fact(strict->logic, atom)) add_lack(&probe, atom, NO_LOCATION);
    while (atom != NOWHERE && judge_lack(&probe, atom) != NOWHERE)
        atom = trace_back(&probe, atom);

    probe.impasse.words = text_take(&probe.words);
    map_free(&probe.seen);
    return probe.impasse;
}

void impasse_free(Impasse *impasse)
{
    array_each (lack, &impasse->lacks) {
        free(lack->words);
        array_free(&lack->givers);
    }
    array_free(&impasse->lacks);
    free(impasse->words);
    impasse->words = NULL;
}
