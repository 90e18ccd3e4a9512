/* The rules of one scene's terrain. */
#include "analysis/logic/reading.h"

static Location whole_scene(const LogicReader *reader)
{
    return (Location){reader->chart->indexed->scene, NOWHERE, 0};
}

static Terrain read_terrain(const LogicReader *reader)
{
    const Flowchart *chart = reader->chart;
    const SceneIndex *indexed = chart->indexed;
    SCOPED PlacedList runnable = {0};
    for (int number = 0; number < (int)chart->vertices.count; number++) {
        const Vertex *vertex = &chart->vertices.items[number];
        if (vertex->instruction->mnemonic && !vertex->dead &&
            indexed->records.items[vertex->record].startable)
            array_push(&runnable, (Placed){flowchart_location(chart, number), vertex->instruction});
    }
    return reader->play->terrain(indexed->program, indexed->scene, &indexed->starts, &runnable);
}

/* Barriers. */

static bool turn_goes_on(const LogicReader *reader, const Barrier *barrier, const Edge *edge)
{
    const Vertex *from = &reader->chart->vertices.items[edge->from];
    return edge->way != WAY_SPAWN && !from->instruction->ends_turn &&
           !(barrier->kind == OBSTACLE_WALL && vertex_stalls(from));
}

enum { LEADS_TO_SETTER = 1, IS_SETTER, IS_PASSED };

/* Marks the vertices from which the turn can get to a setter. */
static Map ways_to_setters(const LogicReader *reader, const Barrier *barrier)
{
    Map marks = {0};
    SCOPED IntList queue = {0};
    array_each (setter, &barrier->setters) {
        array_push(&queue, flowchart_find(reader->chart, setter->record, setter->pc));
        map_put(&marks, (uint64_t)*array_last(&queue), IS_SETTER);
    }
    while (queue.count) {
        int vertex = queue.items[--queue.count];
        edges_each (edge, &reader->chart->in, vertex) {
            if (!turn_goes_on(reader, barrier, edge) || map_find(&marks, (uint64_t)edge->from)) continue;
            map_put(&marks, (uint64_t)edge->from, LEADS_TO_SETTER);
            array_push(&queue, edge->from);
        }
    }
    return marks;
}

/* It is lifted by each branch after which the turn can no longer get to a setter. False if it never could. */
static bool lift_by_skipping(LogicReader *reader, const Barrier *barrier, int lifted)
{
    SCOPED_BY(map_free) Map marks = ways_to_setters(reader, barrier);
    SCOPED IntList queue = {0};
    int entry = flowchart_entry(reader->chart, barrier->record);
    if (!map_find(&marks, (uint64_t)entry)) return false;
    for (array_push(&queue, entry); queue.count;) {
        int vertex = queue.items[--queue.count];
        uint64_t *mark = map_find(&marks, (uint64_t)vertex);
        if (*mark != LEADS_TO_SETTER) continue;
        *mark = IS_PASSED;
        edges_each (edge, &reader->chart->out, vertex) {
            if (map_find(&marks, (uint64_t)edge->to))
                array_push(&queue, edge->to);
            else if (edge->way != WAY_SPAWN)
                add_edge_rule(reader, edge, lifted);
        }
    }
    return true;
}

static void lift_by_gates(LogicReader *reader, const Barrier *barrier, int lifted)
{
    const SceneIndex *indexed = reader->chart->indexed;
    array_each (usage, &indexed->usages) {
        Reference shut = usage->reference;
        if (shut.use != USE_GATE || usage->at.record != barrier->record) continue;
        shut.value = !shut.value;
        int entered = zone_atom(reader->scene, barrier->zone, ZONE_ENTERED);
        add_rule(reader, (Rule){entered, flag_atom(reader, indexed->scene, shut), lifted});
    }
}

static void read_barrier(LogicReader *reader, const Barrier *barrier, int lifted)
{
    const SceneIndex *indexed = reader->chart->indexed;
    array_each (lifter, &barrier->lifters)
        add_step(reader, logic_code_at(reader->logic, *lifter), lifted, TRUST_SURE);
    if (barrier->kind == OBSTACLE_SCRIPT) {
        lift_by_gates(reader, barrier, lifted);
        if (!lift_by_skipping(reader, barrier, lifted) || barrier->may_miss)
            add_step(reader, ALWAYS, lifted, TRUST_DOUBTFUL);
    } else if (barrier->setters.count) {
        bool at_load = index_start(indexed, barrier->record, START_LOAD) ||
                       index_start(indexed, barrier->record, START_LOOP);
        if (!at_load || !lift_by_skipping(reader, barrier, lifted))
            add_step(reader, reader->scene->loaded, lifted, TRUST_SURE);
    }
}

/* Leads from one atom to another, past those of some barriers that are tiles, or else past the others. */
static void pass_barriers(LogicReader *reader, int first, int end, bool of_tiles, int from, int to)
{
    for (int index = first; index < end; index++) {
        ObstacleKind kind = reader->scene->terrain.barriers.items[index].kind;
        if (of_tiles != (kind == OBSTACLE_SCRIPT || kind == OBSTACLE_TELEPORT)) continue;
        int past = add_atom(reader, ATOM_PLAIN, whole_scene(reader), 0);
        add_rule(reader, (Rule){from, reader->scene->first_barrier + index, past});
        from = past;
    }
    add_step(reader, from, to, TRUST_SURE);
}

static void read_zones(LogicReader *reader, int somewhere)
{
    const SceneLogic *scene = reader->scene;
    for (int zone = 0, end = 0; zone < scene->terrain.zone_count; zone++) {
        int first = end, entered = zone_atom(scene, zone, ZONE_ENTERED),
            standing = zone_atom(scene, zone, ZONE_STANDING);
        while (end < (int)scene->terrain.barriers.count && scene->terrain.barriers.items[end].zone == zone)
            end++;
        pass_barriers(reader, first, end, false, zone_atom(scene, zone, ZONE_EDGE), entered);
        pass_barriers(reader, first, end, true, entered, standing);
        add_step(reader, standing, somewhere, TRUST_SURE);
        add_step(reader, scene->everywhere, standing, TRUST_SURE);
    }
}

/* Links. */

static void land_in(LogicReader *reader, const SceneLogic *scene, int atom, int zone, Trust fires)
{
    if (zone == NOWHERE) return;
    add_step(reader, atom, zone_atom(scene, zone, ZONE_STANDING), TRUST_SURE);
    add_step(reader, atom, zone_atom(scene, zone, ZONE_FIRED), fires);
}

void add_arrival(LogicReader *reader, int atom, int scene, Area area)
{
    const SceneLogic *there = &reader->logic->scenes.items[scene];
    SCOPED IntList zones = terrain_landing(&there->terrain, area);
    array_each (zone, &zones)
        land_in(reader, there, atom, *zone, TRUST_SURE);
}

static void add_firing(LogicReader *reader, int zone, int to)
{
    int fired = zone_atom(reader->scene, zone, ZONE_FIRED);
    add_rule(reader, (Rule){zone_atom(reader->scene, zone, ZONE_ENTERED), ALWAYS, fired, .move = MOVE_WALK});
    add_step(reader, fired, to, TRUST_SURE);
}

static void read_teleport(LogicReader *reader, const ZoneLink *link)
{
    Location here = whole_scene(reader);
    int landing = add_atom(reader, ATOM_PLAIN, here, 0);
    add_firing(reader, link->zone, landing);
    land_in(reader, reader->scene, landing, link->other, TRUST_SURE);
    array_each (pad, &reader->scene->terrain.barriers)
        if (pad->zone == link->zone && pad->kind == OBSTACLE_TELEPORT)
            array_push(&reader->logic->destinations,
                       (Destination){landing, here, pad->x / 2, pad->z / 2, here.scene, link->x, link->z});
}

static void read_landing(LogicReader *reader, const ZoneLink *link)
{
    int code = logic_code_at(reader->logic, link->at);
    if (link->zone == ANY_ZONE) {
        add_step(reader, code, reader->scene->everywhere, TRUST_DOUBTFUL);
        return;
    }
    land_in(reader, reader->scene, code, link->zone, TRUST_DOUBTFUL);
    array_push(&reader->logic->destinations,
               (Destination){code, link->at, .scene = link->at.scene, .x = link->x, .z = link->z});
}

static int box_atom(LogicReader *reader, const ZoneLink *link)
{
    int test = logic_code_at(reader->logic, link->at);
    const uint64_t *known = map_find(&reader->boxes, (uint64_t)test);
    if (known) return (int)*known;
    int box = add_atom(reader, link->kind == LINK_BOX ? ATOM_BOX : ATOM_PLAIN, link->at, link->other);
    if (link->kind == LINK_HINT) add_step(reader, test, box, TRUST_DOUBTFUL);
    map_put(&reader->boxes, (uint64_t)test, (uint64_t)box);
    return box;
}

/* A script may also find the player on a tile that they cannot stay on. */
static void read_box(LogicReader *reader, const ZoneLink *link, Rule rule)
{
    rule.to = box_atom(reader, link);
    rule.move = MOVE_WALK;
    add_rule(reader, rule);
    rule.from = zone_atom(reader->scene, link->zone, ZONE_ENTERED);
    rule.trust = TRUST_DOUBTFUL;
    if (link->kind == LINK_BOX) add_rule(reader, rule);
}

static void read_return(LogicReader *reader, const ZoneLink *link)
{
    array_push(&reader->departures, (Departure){logic_code_at(reader->logic, link->at), link->other, true,
                                                true, area_of_tile(link->x, link->z)});
    reader->has_warps = true;
}

static int station_atom(LogicReader *reader, const ZoneLink *link)
{
    int station = add_atom(reader, ATOM_PLAIN, link->at, (int)(link - reader->scene->terrain.links.items));
    add_step(reader, logic_code_at(reader->logic, link->at), station, TRUST_SURE);
    array_push(&reader->scene->stations, station);
    return station;
}

static void read_link(LogicReader *reader, const ZoneLink *link, int somewhere)
{
    const SceneLogic *scene = reader->scene;
    const SceneIndex *indexed = reader->chart->indexed;
    Rule rule = {link->zone < 0 ? somewhere : zone_atom(scene, link->zone, ZONE_STANDING), ALWAYS,
                 .trust = link->doubtful ? TRUST_DOUBTFUL : TRUST_SURE};
    switch (link->kind) {
    case LINK_TELEPORT: read_teleport(reader, link); return;
    case LINK_LANDING: read_landing(reader, link); return;
    case LINK_TRIGGER: add_firing(reader, link->zone, reader->scene->first_record + link->at.record); return;
    case LINK_BOX:
    case LINK_HINT: read_box(reader, link, rule); return;
    case LINK_RETURN: read_return(reader, link); return;
    case LINK_CORNER:
    case LINK_BORDER:
        if (link->kind == LINK_CORNER) rule.trust = TRUST_BEYOND;
        rule.to = zone_atom(scene, link->other, ZONE_EDGE);
        rule.a = link->x;
        rule.b = link->z;
        break;
    case LINK_NEAR:
        if (link->at.record != NOWHERE) rule.needs = station_atom(reader, link);
        rule.to = reader->scene->first_record + link->other;
        rule.move = MOVE_VISIT;
        rule.a = program_record_at(indexed->program, indexed->scene, link->other)->context;
    }
    add_rule(reader, rule);
}

void read_ground(LogicReader *reader)
{
    static const AtomKind kinds[ZONE_ATOMS] = {[ZONE_EDGE] = ATOM_EDGE, [ZONE_STANDING] = ATOM_ZONE};
    SceneLogic *scene = reader->scene;
    Location here = whole_scene(reader);
    scene->terrain = read_terrain(reader);
    scene->everywhere = add_atom(reader, ATOM_PLAIN, here, 0);
    int somewhere = add_atom(reader, ATOM_PLAIN, here, 0);
    scene->first_zone = (int)reader->logic->atoms.count;
    for (int i = 0; i < scene->terrain.zone_count * ZONE_ATOMS; i++)
        add_atom(reader, kinds[i % ZONE_ATOMS], here, i / ZONE_ATOMS);
    scene->first_barrier = (int)reader->logic->atoms.count;
    array_each (barrier, &scene->terrain.barriers)
        add_atom(reader, ATOM_BARRIER,
                 barrier->kind == OBSTACLE_SCRIPT ? record_top(reader, barrier->record) : here,
                 (int)(barrier - scene->terrain.barriers.items));
    add_step(reader, scene->loaded, scene->everywhere, TRUST_THROUGH_WALLS);

    read_zones(reader, somewhere);
    array_each (link, &scene->terrain.links)
        read_link(reader, link, somewhere);
    array_each (barrier, &scene->terrain.barriers)
        read_barrier(reader, barrier, scene->first_barrier + (int)(barrier - scene->terrain.barriers.items));
}
