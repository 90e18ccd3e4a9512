/* Reads a scene's terrain from its map and its scripts. */
#include "games/legaia/formats/idle_rows.h"
#include "games/legaia/play/play.h"
#include "games/legaia/play/zones.h"
#include "games/legaia/state/host.h"
#include "games/legaia/world/footing.h"

/* The farthest that the player can be from someone whom they engage. */
enum { ENGAGING_REACH = PROBE_AHEAD + OBJECT_REACH - 1 };

/* No step leads to within this of a person. An object is larger. */
enum { BODY_RADIUS = PERSON_REACH + PROBE_ASIDE - 1 };

/* Where a context may come to stand. */
typedef struct {
    Location by; /* nowhere for its home */
    Tract tract;
} Station;

typedef struct {
    ARRAY(Station) stations;
    LocationList lifters; /* the instructions that move it, or let the player through it */
    bool wanders;
} Resident;

typedef struct {
    const Program *program;
    int scene;
    const StartList *starts;
    const PlacedList *runnable;
    Buffer map;
    FeatureList features;
    Resident *residents; /* by record */
    Terrain terrain;
} Surveyor;

static Location record_location(const Surveyor *surveyor, int record)
{
    return (Location){surveyor->scene, record, 0};
}

static Reading reading_at(const Surveyor *surveyor, const Placed *placed, Code *code)
{
    *code = program_code(surveyor->program, surveyor->scene, placed->at.record);
    return reading_of(code, placed->instruction);
}

static Tract tract_widened(Tract tract, int32_t by)
{
    return (Tract){{tract.low.x - by, tract.low.z - by}, {tract.high.x + by, tract.high.z + by}};
}

/* Features. */

static Area area_of_tiles(int x0, int z0, int x1, int z1)
{
    return (Area){2 * x0, 2 * z0, 2 * x1 + 1, 2 * z1 + 1};
}

static Area tiles_named(const Reading *reading)
{
    return area_of_tiles(reading_value(reading, "x0"), reading_value(reading, "z0"),
                         reading_value(reading, "x1"), reading_value(reading, "z1"));
}

/* A walk to a tile ends past its middle, so the last tile of such a box is left out, unless it is the only
 * one. */
static Area tiles_between_centres(const Reading *reading)
{
    int x0 = reading_value(reading, "x0") & OFF_STAGE, z0 = reading_value(reading, "z0") & OFF_STAGE,
        x1 = reading_value(reading, "x1") & OFF_STAGE, z1 = reading_value(reading, "z1") & OFF_STAGE;
    return area_of_tiles(MIN(x0, x1), MIN(z0, z1), MAX(x0, x1) - (x0 != x1), MAX(z0, z1) - (z0 != z1));
}

/* Only the system script is sure to look while the player stands free. */
static void add_lookouts(Surveyor *surveyor, const Reading *reading, Location at)
{
    Concern concern = reading->form->effects.concern;
    Feature lookout = {FEATURE_HINT, .at = at, .quarters = WHOLE_TILES};
    MapRegion region;
    if (concern == CONCERN_BOX && reading->target == ID_PLAYER) {
        if (code_record(reading->code)->context == ID_SYSTEM) lookout.kind = FEATURE_BOX;
        lookout.area = tiles_named(reading);
        array_push(&surveyor->features, lookout);
    } else if (concern == CONCERN_PLAYER_BOX ||
               (concern == CONCERN_FINE_BOX && reading->target == ID_PLAYER)) {
        lookout.area = tiles_between_centres(reading);
        lookout.jumps = reading->form->does.value;
        array_push(&surveyor->features, lookout);
    }
    for (size_t i = 0; concern == CONCERN_REGION && map_region(buffer_bytes(&surveyor->map), i, &region);
         i++) {
        lookout.area = area_of_tiles(region.x0, region.z0, region.x1, region.z1);
        lookout.jumps = true;
        if (1U << region.type == flag_mask(reading_value(reading, "region")))
            array_push(&surveyor->features, lookout);
    }
}

static void add_scripted_feature(Surveyor *surveyor, const Reading *reading, Location at)
{
    const Form *form = reading->form;
    Concern concern = form->effects.concern;
    if (concern == CONCERN_OPEN_WALLS || concern == CONCERN_SHUT_WALLS)
        array_push(
            &surveyor->features,
            (Feature){concern == CONCERN_OPEN_WALLS ? FEATURE_OPENS : FEATURE_SHUTS, tiles_named(reading), at,
                      (unsigned)(form->does.value ? form->does.value : reading_value(reading, "mask"))});
    if (concern == CONCERN_RETURN_POINT)
        array_push(&surveyor->terrain.links,
                   (ZoneLink){LINK_RETURN, ANY_ZONE, reading_value(reading, "scene"), at,
                              reading_value(reading, "x") & OFF_STAGE,
                              reading_value(reading, "z") & OFF_STAGE});
}

static void note_resident_change(Surveyor *surveyor, const Reading *reading, Location at)
{
    Tract tract = ANYWHERE;
    bool moves = reading_relocates(reading, &tract);
    bool fades = reading->form->effects.access == SETS &&
                 reading_names(reading, KIND_CFLAG, CFLAG_NO_CONTACT | CFLAG_UNSEEN | CFLAG_DEAD);
    if (!moves && !fades) return;
    int record = scene_record_of_context(program_scene(surveyor->program, surveyor->scene), reading->target);
    if (record == NOWHERE) return;
    array_push(&surveyor->residents[record].lifters, at);
    if (moves) array_push(&surveyor->residents[record].stations, (Station){at, tract});
}

static void read_instructions(Surveyor *surveyor)
{
    array_each (placed, surveyor->runnable) {
        const Effects *effects = &form_of(placed->instruction)->effects;
        if (!effects->concern && !(effects->traits & RELOCATES) && effects->access != SETS) continue;
        Code code;
        Reading reading = reading_at(surveyor, placed, &code);
        add_lookouts(surveyor, &reading, placed->at);
        if (code_set(&code) != SET_FIELD) continue;
        add_scripted_feature(surveyor, &reading, placed->at);
        note_resident_change(surveyor, &reading, placed->at);
    }
}

static void find_wanderers(Surveyor *surveyor)
{
    const FieldScene *details = field_scene(surveyor->program, surveyor->scene);
    for (int record = MAX(details->man.total, 1); record < details->first_effect; record++) {
        IdleRow row = {0};
        Bytes bytes = program_code(surveyor->program, surveyor->scene, record).bytes;
        idle_row_take(&bytes, &row);
        for (size_t i = 0; i < row.actors.size; i += 2)
            if (row.actors.data[i] < details->man.total)
                surveyor->residents[row.actors.data[i]].wanders = true;
    }
}

/* Its body takes the cells that lie wholly within its radius. */
static void add_home(Surveyor *surveyor, int record, MapPoint at)
{
    Resident *resident = &surveyor->residents[record];
    array_push(&resident->stations, (Station){NO_LOCATION, tract_around(at, 0)});
    Area cells = area_of_tract(tract_around(at, BODY_RADIUS + 1));
    if (!resident->wanders)
        array_push(&surveyor->features, (Feature){FEATURE_BODY,
                                                  {cells.x0 + 1, cells.z0 + 1, cells.x1 - 1, cells.z1 - 1},
                                                  record_location(surveyor, record),
                                                  WHOLE_TILES});
}

static void add_homes(Surveyor *surveyor)
{
    const Man *man = &field_scene(surveyor->program, surveyor->scene)->man;
    for (int index = 1; index < MIN(man->counts[PARTITION_PLACEMENTS], 1 + POOL_CONTEXTS); index++) {
        RecordHeader header;
        int record = man_flat_index(man, PARTITION_PLACEMENTS, index);
        if (field_record_header(surveyor->program, surveyor->scene, record, &header))
            add_home(surveyor, record, (MapPoint){tile_centre(header.x), tile_centre(header.z)});
    }
    MapObject object;
    for (int cursor = 0; map_next_object(buffer_bytes(&surveyor->map), &cursor, &object);)
        if (object.record != MAP_SCENERY && object.record < man->total)
            add_home(surveyor, object.record, object.box);
}

static int by_record(const void *a, const void *b)
{
    const Start *first = a, *second = b;
    int order = ORDER(first->record, second->record);
    return order ? order : ORDER(first->z * MAP_TILES + first->x, second->z * MAP_TILES + second->x);
}

static void add_tiles(Surveyor *surveyor)
{
    SCOPED StartList triggers = {0};
    array_each (start, surveyor->starts)
        if (start->kind == START_TILE) array_push(&triggers, *start);
    array_sort(&triggers, by_record);
    array_each (start, &triggers)
        array_push(&surveyor->features, (Feature){FEATURE_TRIGGER, area_of_tile(start->x, start->z),
                                                  record_location(surveyor, start->record), WHOLE_TILES});

    Bytes map = buffer_bytes(&surveyor->map);
    Trigger row;
    for (size_t i = 0; map_trigger(map, TRIGGER_TELEPORT, i, &row); i++)
        if (map_trigger_at(map, TRIGGER_TELEPORT, row.x, row.z, &row))
            array_push(&surveyor->features, (Feature){FEATURE_TELEPORT, area_of_tile(row.x, row.z),
                                                      NO_LOCATION, WHOLE_TILES, teleport_landing(row)});
}

/* The tract is ANYWHERE if it is not known. False for a station that is off the stage. */
static bool engaging_tract(const Station *station, Tract *near)
{
    *near = tract_widened(station->tract, ENGAGING_REACH);
    return !point_is_off_stage(station->tract.low);
}

static void add_surroundings(Surveyor *surveyor, const Resident *resident)
{
    Tract near;
    array_each (station, &resident->stations)
        if (engaging_tract(station, &near) && !tract_is_anywhere(near))
            array_push(&surveyor->features,
                       (Feature){FEATURE_NEAR, area_of_tract(near), NO_LOCATION, WHOLE_TILES});
}

/* Links. */

static void link_zones(Surveyor *surveyor, IntList zones, ZoneLink link)
{
    array_each (zone, &zones) {
        link.zone = *zone;
        array_push(&surveyor->terrain.links, link);
    }
    array_free(&zones);
}

static void link_anywhere(Surveyor *surveyor, ZoneLink link)
{
    link.zone = ANY_ZONE;
    array_push(&surveyor->terrain.links, link);
}

static IntList landing_zones(const Surveyor *surveyor, Tract tract)
{
    IntList zones = terrain_landing(&surveyor->terrain, area_of_tract(tract));
    if (!zones.count) array_push(&zones, NOWHERE);
    return zones;
}

/* Adds to `carriers` those of the record's own instructions that are the last to move the player. */
static void link_carries(Surveyor *surveyor, int record, Tract from, LocationList *carriers)
{
    Carriage carriage = carriage_of(surveyor->program, surveyor->scene, record, from);
    array_each (carry, &carriage.carries) {
        ZoneLink link = {LINK_LANDING, .at = carry->by, .x = carry->to.low.x >> 7, .z = carry->to.low.z >> 7,
                         .doubtful = tract_is_anywhere(carry->to)};
        if (link.doubtful)
            link_anywhere(surveyor, link);
        else
            link_zones(surveyor, landing_zones(surveyor, carry->to), link);
        if (carriers && carry->by.record == record) array_push(carriers, carry->by);
    }
    array_free(&carriage.carries);
}

static void link_resident(Surveyor *surveyor, int record)
{
    const Resident *resident = &surveyor->residents[record];
    bool has_home = false;
    array_each (station, &resident->stations) {
        Tract near;
        has_home |= station->by.record == NOWHERE;
        if (!engaging_tract(station, &near)) continue;
        ZoneLink link = {LINK_NEAR,
                         .other = record,
                         .at = station->by,
                         .x = station->tract.low.x >> 7,
                         .z = station->tract.low.z >> 7,
                         .doubtful = tract_is_anywhere(near)};
        if (link.doubtful)
            link_anywhere(surveyor, link);
        else
            link_zones(surveyor, terrain_zones_in(&surveyor->terrain, area_of_tract(near)), link);
        link_carries(surveyor, record, near, NULL);
    }
    if (has_home && !resident->wanders) return;
    link_anywhere(surveyor, (ZoneLink){LINK_NEAR, .other = record, .at = NO_LOCATION, .doubtful = has_home});
    link_carries(surveyor, record, ANYWHERE, NULL);
}

/* Scripts take a tile to begin at its middle, unless a global flag says otherwise. */
static void link_box(Surveyor *surveyor, const Feature *box)
{
    ZoneLink link = {box->kind == FEATURE_BOX ? LINK_BOX : LINK_HINT, .other = box->jumps ? 0 : NOWHERE,
                     .at = box->at};
    link_zones(surveyor, terrain_zones_in(&surveyor->terrain, box->area), link);
    if (link.kind == LINK_HINT) return;
    Area wider = {box->area.x0, box->area.z0, box->area.x1 + 1, box->area.z1 + 1};
    link.doubtful = true;
    link_zones(surveyor, terrain_zones_in(&surveyor->terrain, wider), link);
}

/* What lies on a zone. */

static void add_wall(Surveyor *surveyor, Barrier wall, const Feature *painter)
{
    wall.kind = OBSTACLE_WALL;
    wall.record = painter ? painter->at.record : NOWHERE;
    if (painter) array_push(&wall.setters, painter->at);
    array_each (feature, &surveyor->features)
        if (feature->kind == FEATURE_OPENS && feature_covers(feature, wall.x, wall.z))
            array_push(&wall.lifters, feature->at);
    array_push(&surveyor->terrain.barriers, wall);
}

static void add_body(Surveyor *surveyor, Barrier body, int record)
{
    body.kind = OBSTACLE_CONTEXT;
    body.record = record;
    array_push_all(&body.lifters, &surveyor->residents[record].lifters);
    array_push(&surveyor->terrain.barriers, body);
}

/* Those tiles of a trigger that are in one zone. */
static Tract trigger_tract(const Surveyor *surveyor, int record, int zone)
{
    Tract all = {ANYWHERE.high, ANYWHERE.low};
    array_each (feature, &surveyor->features) {
        if (feature->kind != FEATURE_TRIGGER || feature->at.record != record) continue;
        Tract tile = tract_of_tile(feature->area.x0 / 2, feature->area.z0 / 2);
        cells_each (x, z, feature->area)
            if (terrain_zone_at(&surveyor->terrain, x, z) == zone)
                all = (Tract){{MIN(all.low.x, tile.low.x), MIN(all.low.z, tile.low.z)},
                              {MAX(all.high.x, tile.high.x), MAX(all.high.z, tile.high.z)}};
    }
    return all;
}

static bool is_by_ledge(const Surveyor *surveyor, Tract tract)
{
    uint8_t tiers[FLOOR_HEIGHTS_SIZE];
    Bytes man = field_scene(surveyor->program, surveyor->scene)->man.bytes,
          map = buffer_bytes(&surveyor->map), heights = {tiers, sizeof tiers};
    for (size_t at = 0; at < sizeof tiers; at += 2)
        store_le(tiers + at, 2, -bytes_le(man, MAN_HEIGHTS + at, 2));
    for (int32_t z = tract.low.z - CELL_SIZE / 2; z < tract.high.z + CELL_SIZE; z += CELL_SIZE)
        for (int32_t x = tract.low.x - CELL_SIZE / 2; x < tract.high.x + CELL_SIZE; x += CELL_SIZE) {
            int32_t y = floor_at(map, heights, x, z);
            if (abs(floor_at(map, heights, x - CELL_SIZE, z) - y) > LEDGE_HEIGHT ||
                abs(floor_at(map, heights, x, z - CELL_SIZE) - y) > LEDGE_HEIGHT)
                return true;
        }
    return false;
}

static void add_trigger(Surveyor *surveyor, Barrier band, Location at)
{
    array_push(&surveyor->terrain.links, (ZoneLink){LINK_TRIGGER, band.zone, .at = at});
    band.kind = OBSTACLE_SCRIPT;
    band.record = at.record;
    Tract tiles = trigger_tract(surveyor, at.record, band.zone);
    link_carries(surveyor, at.record, tiles, &band.setters);
    band.may_miss = is_by_ledge(surveyor, tiles);
    array_each (placed, surveyor->runnable)
        if (placed->at.record == at.record && form_of(placed->instruction)->effects.concern == CONCERN_SCENE)
            array_push(&band.setters, placed->at);
    if (band.setters.count) array_push(&surveyor->terrain.barriers, band);
}

static void add_teleport(Surveyor *surveyor, Barrier pad, MapPoint landing)
{
    SCOPED IntList zones = landing_zones(surveyor, tract_around(landing, 0));
    array_each (zone, &zones)
        array_push(&surveyor->terrain.links,
                   (ZoneLink){LINK_TELEPORT, pad.zone, *zone, NO_LOCATION, landing.x >> 7, landing.z >> 7});
    pad.kind = OBSTACLE_TELEPORT;
    array_push(&surveyor->terrain.barriers, pad);
}

static void furnish_zone(Surveyor *surveyor, int zone, int first_cell)
{
    const Barrier here = {OBSTACLE_NONE, zone, first_cell % GROUND_CELLS, first_cell / GROUND_CELLS, NOWHERE};
    bool is_wall = map_cell_is_wall(buffer_bytes(&surveyor->map), here.x, here.z);
    bool is_open = zone < surveyor->terrain.open_zones;
    if (is_wall && is_open) add_wall(surveyor, here, NULL);
    array_each (feature, &surveyor->features) {
        if (!feature_covers(feature, here.x, here.z) || !(is_open || feature->kind == FEATURE_TRIGGER))
            continue;
        if (feature->kind == FEATURE_SHUTS && !is_wall) add_wall(surveyor, here, feature);
        if (feature->kind == FEATURE_BODY) add_body(surveyor, here, feature->at.record);
        if (feature->kind == FEATURE_TRIGGER) add_trigger(surveyor, here, feature->at);
        if (feature->kind == FEATURE_TELEPORT) add_teleport(surveyor, here, feature->landing);
    }
}

static void link_starts(Surveyor *surveyor)
{
    array_each (start, surveyor->starts) {
        if (start->kind == START_TALK) link_resident(surveyor, start->record);
        if (start->kind == START_LOOP || start->kind == START_UNKNOWN)
            link_carries(surveyor, start->record, ANYWHERE, NULL);
    }
    array_each (feature, &surveyor->features)
        if (feature->kind == FEATURE_BOX || feature->kind == FEATURE_HINT) link_box(surveyor, feature);
}

Terrain field_terrain(const Program *program, int scene, const StartList *starts, const PlacedList *runnable)
{
    size_t records = program_scene(program, scene)->records.count;
    SCOPED Resident *residents = allocate(records + 1, sizeof *residents);
    Surveyor surveyor = {program, scene, starts, runnable, .residents = residents};
    field_read_map(field_program(program), field_scene(program, scene), &surveyor.map);
    read_instructions(&surveyor);
    find_wanderers(&surveyor);
    add_homes(&surveyor);
    add_tiles(&surveyor);
    for (size_t record = 0; record < records; record++)
        add_surroundings(&surveyor, &residents[record]);

    SCOPED IntList firsts = zones_cut(&surveyor.terrain, buffer_bytes(&surveyor.map), &surveyor.features);
    for (int zone = 0; zone < (int)firsts.count; zone++)
        furnish_zone(&surveyor, zone, firsts.items[zone]);
    link_starts(&surveyor);

    for (size_t record = 0; record < records; record++) {
        array_free(&residents[record].stations);
        array_free(&residents[record].lifters);
    }
    array_free(&surveyor.map);
    array_free(&surveyor.features);
    return surveyor.terrain;
}
