/* Reads the scenes, and joins them by their exits. */
#include "analysis/logic/reading.h"

int add_atom(LogicReader *reader, AtomKind kind, Location at, int index)
{
    array_push(&reader->logic->atoms, (Atom){at, index, (uint8_t)kind});
    return (int)reader->logic->atoms.count - 1;
}

void add_rule(LogicReader *reader, Rule rule)
{
    array_push(&reader->logic->rules, rule);
}

/* Realms. */

static int scene_numbered(const LogicReader *reader, int number)
{
    const uint64_t *scene = number == NOWHERE ? NULL : map_find(&reader->by_number, (uint32_t)number);
    return scene ? (int)*scene : NOWHERE;
}

static void note_exits(void *data, const SceneIndex *indexed)
{
    const LogicReader *reader = data;
    array_each (usage, &indexed->usages) {
        int to = usage->reference.use == USE_EXIT ? scene_numbered(reader, usage->reference.id) : NOWHERE;
        if (to != NOWHERE && index_can_happen(indexed, usage)) array_push(&reader->exits[indexed->scene], to);
    }
}

static size_t pair_number(const LogicReader *reader, int from, int to)
{
    return (size_t)from * reader->logic->scenes.count + (size_t)to;
}

bool scene_reaches(const LogicReader *reader, int from, int to)
{
    size_t pair = pair_number(reader, from, to);
    return reader->reaches[pair / 8] >> pair % 8 & 1;
}

static void flood_exits(LogicReader *reader, int from)
{
    SCOPED IntList queue = {0};
    for (array_push(&queue, from); queue.count;) {
        int scene = queue.items[--queue.count];
        size_t pair = pair_number(reader, from, scene);
        if (scene_reaches(reader, from, scene)) continue;
        reader->reaches[pair / 8] |= (uint8_t)(1 << pair % 8);
        array_push_all(&queue, &reader->exits[scene]);
    }
}

/* The game picks among a scene's files by rules of its own. */
static void number_scenes(LogicReader *reader)
{
    Program *program = reader->logic->program;
    array_each (scene, &program->scenes) {
        int first = program->has_archive ? program_find_scene(program, (*scene)->name) : (*scene)->index;
        map_put(&reader->by_number, (uint32_t)(*scene)->number, (uint64_t)first);
        if (first != (*scene)->index) array_push(&reader->exits[first], (*scene)->index);
    }
}

static void find_realms(LogicReader *reader)
{
    int count = (int)reader->logic->scenes.count;
    reader->reaches = allocate(pair_number(reader, count, 0) / 8 + 1, 1);
    for (int scene = 0; scene < count; scene++) {
        flood_exits(reader, scene);
        int *realm = &reader->logic->scenes.items[scene].realm;
        while (!scene_reaches(reader, scene, *realm) || !scene_reaches(reader, *realm, scene))
            ++*realm;
    }
}

/* Scenes. */

static void read_scene(void *data, const SceneIndex *indexed)
{
    LogicReader *reader = data;
    SCOPED_BY(flowchart_free) Flowchart chart = flowchart_new(indexed);
    SceneLogic *scene = reader->scene = &reader->logic->scenes.items[indexed->scene];
    reader->chart = &chart;
    scene->loaded = add_atom(reader, ATOM_LOADED, (Location){indexed->scene, NOWHERE, 0}, 0);
    reader->scene->first_record = (int)reader->logic->atoms.count;
    for (int record = 0; record < (int)indexed->records.count; record++)
        add_atom(reader, ATOM_PLAIN, record_top(reader, record), 0);
    scene->first_code = (int)reader->logic->atoms.count;
    for (int vertex = 0; vertex < (int)chart.vertices.count; vertex++)
        add_atom(reader, ATOM_CODE, flowchart_location(&chart, vertex), NOWHERE);
    scene->end_of_code = (int)reader->logic->atoms.count;

    read_ground(reader);
    read_scripts(reader);
    map_free(&reader->boxes);
    reader->chart = NULL;
}

/* Returns the atom of the arrival. `area` may be null, for anywhere. */
static int arrive(LogicReader *reader, int scene, const Area *area)
{
    const SceneLogic *there = &reader->logic->scenes.items[scene];
    int arrival = add_atom(reader, ATOM_PLAIN, (Location){scene, NOWHERE, 0}, 0);
    add_step(reader, arrival, there->loaded, TRUST_SURE);
    if (area)
        add_arrival(reader, arrival, scene, *area);
    else
        add_step(reader, arrival, there->everywhere, TRUST_DOUBTFUL);
    return arrival;
}

static void arrive_in_other_files(LogicReader *reader, Rule rule, int scene, const Area *area)
{
    const Program *program = reader->logic->program;
    rule.trust = MAX(rule.trust, TRUST_BEYOND);
    array_each (other, &reader->exits[scene]) {
        if (*other == scene ||
            program_scene(program, *other)->number != program_scene(program, scene)->number)
            continue;
        rule.to = arrive(reader, *other, area);
        add_rule(reader, rule);
    }
}

static void connect_departure(LogicReader *reader, const Departure *departure)
{
    Logic *logic = reader->logic;
    Location by = logic_atom(logic, departure->atom)->at;
    int scene = scene_numbered(reader, departure->number);
    Trust trust = departure->by_menu ? TRUST_BEYOND : TRUST_SURE;
    if (scene == NOWHERE) {
        if (!logic->program->has_archive || departure->number != NOWHERE)
            add_step(reader, departure->atom, OUTSIDE, trust);
        return;
    }
    const Area *area = departure->is_placed ? &departure->area : NULL;
    Rule rule = {departure->atom,
                 ALWAYS,
                 arrive(reader, scene, area),
                 (uint8_t)trust,
                 departure->by_menu ? MOVE_WARP : MOVE_NONE,
                 .one_way = !departure->by_menu && !scene_reaches(reader, scene, by.scene)};
    add_rule(reader, rule);
    if (area && !departure->by_menu)
        array_push(&logic->destinations,
                   (Destination){rule.to, by, .scene = scene, .x = area->x0 / 2, .z = area->z0 / 2});
    arrive_in_other_files(reader, rule, scene, area);
}

static void connect_scenes(LogicReader *reader)
{
    Logic *logic = reader->logic;
    array_each (departure, &reader->departures)
        connect_departure(reader, departure);

    SCOPED WarpList warps = reader->play->warps(logic->program);
    array_each (warp, &warps) {
        int scene = scene_numbered(reader, warp->number);
        if (scene == NOWHERE) continue;
        int flag = flag_atom(reader, NOWHERE, warp->flag);
        add_rule(reader, (Rule){ALWAYS, flag, arrive(reader, scene, &warp->area), TRUST_BEYOND, MOVE_WARP});
        reader->has_warps = true;
    }
    Area start;
    int opening = reader->play->opening(logic->program, &start);
    logic->opening = opening == NOWHERE ? NOWHERE : arrive(reader, opening, &start);
}

/* `member` is the offset in a Rule of the atom to go by. */
static RuleIndex index_rules(const Logic *logic, size_t member)
{
    RuleIndex index = {allocate(logic->rules.count + 1, sizeof(int)),
                       allocate(logic->atoms.count + 2, sizeof(int))};
    array_each (rule, &logic->rules)
        index.first[*(const int *)((const char *)rule + member) + 2]++;
    for (size_t i = 2; i < logic->atoms.count + 2; i++)
        index.first[i] += index.first[i - 1];
    array_each (rule, &logic->rules)
        index.rules[index.first[*(const int *)((const char *)rule + member) + 1]++] =
            (int)(rule - logic->rules.items);
    return index;
}

static void reader_free(LogicReader *reader)
{
    for (size_t scene = 0; scene < reader->logic->scenes.count; scene++)
        array_free(&reader->exits[scene]);
    free(reader->exits);
    free(reader->reaches);
    array_free(&reader->engine);
    array_free(&reader->gifts);
    array_free(&reader->departures);
    map_free(&reader->facts);
    map_free(&reader->first_fact);
    map_free(&reader->by_number);
}

bool logic_read(Logic *logic, const Scope *scope, const Expr *wish, const Progress *progress, Error *error)
{
    Program *program = scope->machine->program;
    free(program_all_scenes(program).items);
    *logic = (Logic){program};
    while (logic->scenes.count < program->scenes.count)
        array_push(&logic->scenes, (SceneLogic){0});
    SCOPED_BY(reader_free)
    LogicReader reader = {logic, program->game->play, engine_usages(program, NOWHERE),
                          .exits = allocate(logic->scenes.count + 1, sizeof(IntList))};
    while (logic->atoms.count <= OUTSIDE)
        add_atom(&reader, ATOM_PLAIN, NO_LOCATION, 0);

    number_scenes(&reader);
    if (!index_visit(program, NOWHERE, note_exits, &reader, progress, error)) return false;
    find_realms(&reader);
    if (!index_visit(program, NOWHERE, read_scene, &reader, progress, error)) return false;
    connect_scenes(&reader);
    logic->wish = wish ? expression_atom(&reader, scope, wish) : NOWHERE;
    connect_gifts(&reader);
    logic->by_from = index_rules(logic, offsetof(Rule, from));
    logic->by_need = index_rules(logic, offsetof(Rule, needs));
    logic->by_to = index_rules(logic, offsetof(Rule, to));
    return true;
}

void logic_free(Logic *logic)
{
    const RuleIndex *indexes[] = {&logic->by_from, &logic->by_need, &logic->by_to};
    for (size_t i = 0; i < COUNT(indexes); i++) {
        free(indexes[i]->rules);
        free(indexes[i]->first);
    }
    array_each (scene, &logic->scenes) {
        terrain_free(&scene->terrain);
        array_free(&scene->stations);
    }
    array_free(&logic->scenes);
    array_free(&logic->atoms);
    array_free(&logic->rules);
    array_free(&logic->facts);
    array_free(&logic->destinations);
}

int logic_code_at(const Logic *logic, Location at)
{
    if (at.scene == NOWHERE || at.record == NOWHERE) return NOWHERE;
    const SceneLogic *scene = &logic->scenes.items[at.scene];
    int low = scene->first_code, high = scene->end_of_code;
    while (low < high) {
        int middle = (low + high) / 2;
        Location other = logic_atom(logic, middle)->at;
        if (other.record < at.record || (other.record == at.record && other.pc <= at.pc))
            low = middle + 1;
        else
            high = middle;
    }
    return low > scene->first_code && logic_atom(logic, low - 1)->at.record == at.record ? low - 1 : NOWHERE;
}
