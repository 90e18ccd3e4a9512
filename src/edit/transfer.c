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
    Location now = at;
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
    Location at = act_place(act);
    if (at.scene != NOWHERE) act_move(act, transfer_place(transfer, list, index, at));
}
