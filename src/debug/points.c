#include "debug/points.h"

#include "base/match.h"
#include "expr/location.h"

#include <fnmatch.h>

static uint64_t location_key(Location at)
{
    return (uint64_t)at.scene << 40 | (uint64_t)at.record << 20 | (uint32_t)(at.pc & 0xFFFFF);
}

static bool is_watch(const Point *point)
{
    return point->event == EVENT_WRITE || point->event == EVENT_READ;
}

static void set_traps(Machine *machine, const Point *point, bool on)
{
    array_each (watched, &point->places)
        memory_set_trap(machine, point->event, watched->place, on);
    if (point->event != EVENT_ARRIVE) return;
    uint8_t *mark = &machine_marks(machine, point->at).flags[point->at.pc];
    *mark = on ? *mark | MARK_BREAK : *mark & ~MARK_BREAK;
}

static int by_offset(const void *a, const void *b)
{
    const WatchedPlace *first = a, *second = b;
    int order = ORDER(first->place.offset, second->place.offset);
    return order ? order : ORDER(first->item, second->item);
}

/* A range can cross a mirror, and so come back to the same bytes. The first item to reach them stands for
 * them. */
static void locate(Points *points, Point *point)
{
    SCOPED PlaceList places = is_watch(point) ? span_places(points->machine, &point->span) : (PlaceList){0};
    point->places.count = 0;
    array_reserve(&point->places, places.count);
    bool ascends = true;
    for (uint32_t i = 0; i < places.count; i++) {
        array_push(&point->places, (WatchedPlace){places.items[i], i});
        ascends &= i == 0 || places.items[i].offset >= places.items[i - 1].offset;
    }
    if (ascends) return;

    array_sort(&point->places, by_offset);
    WatchedPlace *kept = point->places.items;
    array_each (each, &point->places)
        if (each->place.offset != kept->place.offset || each->place.mask != kept->place.mask) *++kept = *each;
    point->places.count = (size_t)(kept - point->places.items) + 1;
}

static void arm(Points *points, int index)
{
    const Point *point = &points->all.items[index];
    if (!point->enabled) return;
    set_traps(points->machine, point, true);
    bool can_move = point->span.owner && !point->span.owner->count;
    points->wanted |= EVENT_BIT(point->event) | (can_move ? EVENT_BIT(EVENT_LAYOUT) : 0);
    if (point->event != EVENT_ARRIVE) return;
    if (program_record(points->machine->program, point->at)->isa->in_background)
        points->wanted |= EVENT_BIT(EVENT_PASS);

    const uint64_t *first = map_find(&points->breaks, location_key(point->at));
    int last = first ? (int)*first : -1;
    while (last >= 0 && points->sharing.items[last] >= 0)
        last = points->sharing.items[last];
    if (first)
        points->sharing.items[last] = index;
    else
        map_put(&points->breaks, location_key(point->at), (uint64_t)index);
}

void points_disarm(Points *points)
{
    array_each (point, &points->all)
        set_traps(points->machine, point, false);
}

/* Two points may share bits, so taking one away means setting all the others again. */
void points_rearm(Points *points)
{
    points_disarm(points);
    map_free(&points->breaks);
    points->sharing.count = 0;
    points->wanted = 0;
    array_each (point, &points->all) {
        if (point->span.owner) locate(points, point);
        array_push(&points->sharing, -1);
        arm(points, (int)(point - points->all.items));
    }
}

void points_relocate(Points *points)
{
    if (points->wanted & EVENT_BIT(EVENT_LAYOUT)) points_rearm(points);
}

bool points_have_room(const Points *points, const Point *point, Error *error)
{
    size_t items = point->span.count;
    array_each (other, &points->all)
        items += other->span.count;
    if (items > WATCHED_ITEMS_LIMIT)
        return fail(error, "the watches may cover %d items in all", WATCHED_ITEMS_LIMIT);
    return points->all.count < POINTS_LIMIT || fail(error, "a machine may have %d points", POINTS_LIMIT);
}

Point *points_add(Points *points, Point point)
{
    point_find_contexts(&point, points->machine);
    point.id = ++points->last_id;
    locate(points, &point);
    array_push(&points->all, point);
    array_push(&points->sharing, -1);
    arm(points, (int)points->all.count - 1);
    return array_last(&points->all);
}

Point *points_find(const Points *points, int id)
{
    array_each (point, &points->all)
        if (point->id == id) return point;
    return NULL;
}

void point_free(Point *point)
{
    expr_free(point->condition);
    strings_free(&point->commands);
    array_free(&point->places);
    free(point->pattern);
    array_free(&point->forms);
    array_free(&point->contexts);
}

void points_remove(Points *points, int id)
{
    Point *point = points_find(points, id);
    if (!point) return;
    set_traps(points->machine, point, false);
    point_free(point);
    array_remove(&points->all, (size_t)(point - points->all.items));
    points_rearm(points);
}

void points_free(Points *points)
{
    points_disarm(points);
    array_each (point, &points->all)
        point_free(point);
    array_free(&points->all);
    array_free(&points->sharing);
    map_free(&points->breaks);
}

/* The index of the first place that ends after `offset`. */
static size_t first_place_after(const Point *point, uint32_t offset)
{
    size_t low = 0, high = point->places.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        Place place = point->places.items[middle].place;
        if (place.offset + place.size <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t point_count_items(const Point *point, Place place)
{
    size_t count = 0;
    for (size_t i = first_place_after(point, place.offset);
         i < point->places.count && point->places.items[i].place.offset < place.offset + place.size; i++)
        count += places_overlap(point->places.items[i].place, place);
    return count;
}

/* Appends a hit for the caller to complete; NULL if the point's condition is false. */
static Hit *offer(Points *points, const Point *point, StopReason reason, Scope scope, HitList *hits)
{
    int64_t holds = 1;
    bool failed = point->condition && !expr_evaluate(point->condition, &scope, &holds, &points->error);
    if (!holds && !failed) return NULL;
    array_push(hits, (Hit){point->id, reason, points->machine->site, scope.has_change, .old = scope.old,
                           .new = scope.new, .target = NO_CONTEXT, .condition_failed = failed});
    return array_last(hits);
}

static Scope scope_of_event(const Points *points)
{
    return (Scope){points->machine, points->machine->site.context};
}

/* One access can touch several watched flags. Each that it changes is a hit; if it changes none, the first
 * is. */
static void match_watch(Points *points, const Point *point, const Event *event, HitList *hits)
{
    size_t before = hits->count;
    for (size_t i = first_place_after(point, event->place.offset); i < point->places.count; i++) {
        Place place = point->places.items[i].place;
        if (place.offset >= event->place.offset + event->place.size) break;
        if (!places_overlap(place, event->place)) continue;

        Scope scope = scope_of_event(points);
        scope.has_change = true;
        scope.old = memory_peek_before(points->machine, place, event);
        scope.new = memory_peek(points->machine, place);
        if (hits->count > before && scope.old == scope.new) continue;
        Hit *hit = offer(points, point, STOP_WATCH, scope, hits);
        if (hit) hit->item = span_item(&point->span, point->places.items[i].item);
        if (hits->count == before + 2 && hits->items[before].old == hits->items[before].new)
            array_remove(hits, before);
    }
}

static bool executes_form(const Machine *machine, const Point *point)
{
    Location at = machine->site.at;
    if (!program_record(machine->program, at)) return false;
    Code code = machine_code(machine, at.scene, at.record);
    if (!code_holds(&code, at.pc)) return false;
    Instruction instruction = code_decode(&code, at.pc, 0);
    return forms_have(&point->forms, &instruction);
}

static bool fits_pattern(const Event *event, const char *pattern)
{
    if (event->text) return has_words(event->text, pattern);
    return !event->call || fnmatch(pattern, event->call->name, 0) == 0;
}

static void match_catch(Points *points, const Point *point, const Event *event, HitList *hits)
{
    if (point->target != NO_CONTEXT && point->target != event->target) return;
    if (point->forms.count && !executes_form(points->machine, point)) return;
    if (point->pattern && !fits_pattern(event, point->pattern)) return;
    Hit *hit = offer(points, point, STOP_CATCH, scope_of_event(points), hits);
    if (hit && event->call) hit->call = event->call->ordinal;
    if (hit && !event->call) hit->target = event->target;
}

static NEVER_INLINE void match_breaks(Points *points, HitList *hits)
{
    const uint64_t *first = map_find(&points->breaks, location_key(points->machine->site.at));
    for (int i = first ? (int)*first : -1; i >= 0; i = points->sharing.items[i])
        offer(points, &points->all.items[i], STOP_BREAKPOINT, scope_of_event(points), hits);
}

static NEVER_INLINE void match_others(Points *points, const Event *event, HitList *hits)
{
    array_each (point, &points->all)
        if (point->enabled && point->event == event->kind)
            (is_watch(point) ? match_watch : match_catch)(points, point, event, hits);
}

void points_match(Points *points, const Event *event, HitList *hits)
{
    if (event_is_arrival(event->kind))
        match_breaks(points, hits);
    else if (event->kind == EVENT_LAYOUT)
        points_relocate(points);
    else if (points->wanted & EVENT_BIT(event->kind))
        match_others(points, event, hits);
}

const Point *points_break_at(const Points *points, Location location)
{
    array_each (point, &points->all)
        if (point->event == EVENT_ARRIVE && location_equal(point->at, location)) return point;
    return NULL;
}

const char *point_kind_word(const Point *point)
{
    return point->event == EVENT_ARRIVE  ? "breakpoint"
           : point->event == EVENT_WRITE ? "watch"
           : point->event == EVENT_READ  ? "rwatch"
                                         : "catch";
}

void point_add_subject(const Machine *machine, const Point *point, Text *text)
{
    static const char *const events[] = {
        [EVENT_EXECUTE] = "op", [EVENT_CROSS] = "cross", [EVENT_CALL] = "call",
        [EVENT_TEXT] = "text",  [EVENT_SPAWN] = "spawn", [EVENT_SCENE] = "scene"};
    if (point->event == EVENT_ARRIVE) {
        location_add_text(machine, point->at, text);
    } else if (is_watch(point)) {
        span_add_name(machine, &point->span, text);
    } else {
        text_add(text, events[point->event]);
        if (point->pattern) text_printf(text, " %s", point->pattern);
        if (point->target == NO_CONTEXT) return;
        text_add_char(text, ' ');
        symbols_add_both(&machine->program->symbols, text, KIND_CONTEXT, point->target,
                         machine_scene(machine));
    }
}
