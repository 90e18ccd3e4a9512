/* Where the camera looks, as far as scripts can tell: an actor that is out of view keeps its height, and
 * has no contact with the player. The stub's camera gets to each place at once, and no room bounds it. */
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"

#define RAM_VIEW_CENTRE 0x80089118U /* x, y and z, a word each, negated */

enum { EDGES = 4, ROWS_BEHIND = 2 };

void view_reset(Field *f)
{
    static const int8_t window[EDGES] = {-8, -6, 6, 10};
    write_bytes(f, RAM_VIEW_WINDOW, (Bytes){(const uint8_t *)window, sizeof window});
    write32(f, RAM_CAMERA_FOCUS, 0);
    view_follow_player(f);
}

void view_aim(Field *f, uint32_t axis, int32_t negated)
{
    if (!f->machine.bare) settle(f, RAM_VIEW_CENTRE + 8 * axis, (uint32_t)negated);
}

void view_follow_player(Field *f)
{
    for (uint32_t axis = 0; axis < 2; axis++) {
        int32_t fixed = peek_s16(f, RAM_CAMERA_FOCUS + 2 * axis);
        view_aim(f, axis, -(fixed ? fixed : peek_s16(f, player(f) + (axis ? NODE_Z : NODE_X))));
    }
}

static bool is_within_window(const Field *f, Node node, uint32_t axis)
{
    int32_t from_centre = (int32_t)((uint32_t)peek_s16(f, node + (axis ? NODE_Z : NODE_X)) +
                                    peek32(f, RAM_VIEW_CENTRE + 8 * axis));
    int32_t tile = from_centre >> 7, margin = peek_s16(f, node + NODE_FIELD58);
    return tile > (int8_t)peek8(f, RAM_VIEW_WINDOW + axis) - margin - (axis ? ROWS_BEHIND : 0) &&
           tile < (int8_t)peek8(f, RAM_VIEW_WINDOW + 2 + axis) + margin;
}

/* A plain dump has no window, and then everyone is in view. */
bool node_is_out_of_view(const Field *f, Node node)
{
    if (f->host->knows_view) return peek32(f, node + NODE_FLAGS) & CFLAG_UNSEEN;
    return peek32(f, RAM_VIEW_WINDOW) && !(is_within_window(f, node, 0) && is_within_window(f, node, 1));
}
