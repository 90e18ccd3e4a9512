#include "edit/transfer.h"

void pins_free(Pins *pins)
{
    array_free(&pins->all);
    map_free(&pins->by_owner);
}

void transfer_free(Transfer *transfer)
{
    array_each (relocation, &transfer->scenes)
        relocation_free(relocation);
    array_free(&transfer->scenes);
}

Location transfer_place(Transfer *transfer, const char *list, size_t index, Location at)
{
    Location now = transfer->find ? transfer->find(transfer->data, at) : at;
    array_each (relocation, &transfer->scenes)
        if (relocation->scene == at.scene) now = relocate(relocation, at);
    Pins *pins = transfer->pins;
    if (!pins) return now;

    uint64_t owner = bytes_hash(bytes_of_string(list), transfer->machine) + index;
    if (transfer->is_undo) {
        const uint64_t *pin = map_find(&pins->by_owner, owner);
        return pin && location_equal(pins->all.items[*pin].after, at) ? pins->all.items[*pin].before : now;
    }
    map_put(&pins->by_owner, owner, pins->all.count);
    array_push(&pins->all, (Pin){at, now});
    return now;
}

void transfer_act(Transfer *transfer, const char *list, size_t index, Act *act)
{
    if (act->place.scene != NOWHERE)
        act_move(act, transfer->program, transfer_place(transfer, list, index, act->place));
}

/* Frees the point, and is false, if a record that it is about is gone. */
static bool transfer_point(Transfer *transfer, Point *point)
{
    bool stays = true;
    if (point->event == EVENT_ARRIVE) {
        point->at = transfer_place(transfer, "(points)", (size_t)point->id, point->at);
        stays = point->at.record != NOWHERE;
    }
    SCOPED char *list = copy_formatted("(contexts of point %d)", point->id);
    array_each (context, &point->contexts) {
        context->at = transfer_place(transfer, list, (size_t)(context - point->contexts.items), context->at);
        stays = stays && context->at.record != NOWHERE;
    }
    if (stays)
        point_renumber(point, transfer->program);
    else
        point_free(point);
    return stays;
}

void transfer_points(Transfer *transfer, Debugger *from, Debugger *to)
{
    Points *points = &to->points;
    points_free(points);
    *points = from->points;
    from->points = (Points){0};
    points->machine = to->machine;
    array_keep(point, &points->all, transfer_point(transfer, point));
    points_rearm(points);
}
