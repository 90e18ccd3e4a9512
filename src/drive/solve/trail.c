#include "drive/solve/trail.h"

/* It is mostly the last few moves that are taken back, so the older ones keep fewer snapshots. */
enum { SNAPSHOT_SPACING = 16, RECENT_MOVES = 512, OLD_SPACING = 256 };

/* The last move, up to this one, that has a snapshot. */
static const PlayedMove *base_of(const MoveTrail *trail, size_t move)
{
    while (!trail->moves.items[move].before)
        move--;
    return &trail->moves.items[move];
}

static void thin_out(MoveTrail *trail)
{
    if (trail->moves.count % OLD_SPACING == 0) machine_drop_marks(trail->sandbox->machine); /* 1 MB a scene */
    if (trail->moves.count <= RECENT_MOVES || (trail->moves.count - RECENT_MOVES) % OLD_SPACING == 0) return;
    PlayedMove *old = &trail->moves.items[trail->moves.count - RECENT_MOVES];
    snapshot_free(old->before);
    old->before = NULL;
}

void trail_end(MoveTrail *trail)
{
    array_push_all(&trail->acts, &trail->sandbox->acts);
    trail->sandbox->acts.count = 0;

    /* Nobody reads what is said on a copy. */
    conversation_truncate(&trail->sandbox->machine->conversation, 0);
}

PlayedMove *trail_begin(MoveTrail *trail)
{
    const Machine *machine = trail->sandbox->machine;
    size_t count = trail->moves.count;
    trail_end(trail);
    PlayedMove move = {trail->acts.count,      NULL,    machine->game->play->possessions(machine),
                       machine_scene(machine), NOWHERE, NOWHERE};
    if (count % SNAPSHOT_SPACING == 0)
        move.before = snapshot_take(machine, count ? base_of(trail, count - 1)->before : NULL);
    thin_out(trail);
    array_push(&trail->moves, move);
    return array_last(&trail->moves);
}

/* The acts say where each run was cut short, so the replay needs no limit. */
void trail_seek(MoveTrail *trail, size_t move)
{
    Sandbox *sandbox = trail->sandbox;
    const PlayedMove *base = base_of(trail, move);
    const Sandbox usual = *sandbox;
    sandbox_go_back(sandbox, &(Checkpoint){base->before, 0});
    sandbox->stretch = UINT64_MAX;
    sandbox->on_arrive = NULL;
    for (size_t act = base->first_act; act < trail->moves.items[move].first_act; act++)
        sandbox_do(sandbox, trail->acts.items[act]);
    sandbox->stretch = usual.stretch;
    sandbox->on_arrive = usual.on_arrive;
    acts_free(&sandbox->acts);
}

static void forget_from(MoveTrail *trail, size_t move)
{
    while (trail->moves.count > move) {
        PlayedMove *last = &trail->moves.items[--trail->moves.count];
        while (trail->acts.count > last->first_act)
            act_free(&trail->acts.items[--trail->acts.count]);
        snapshot_free(last->before);
        array_free(&last->gains);
        free(last->words);
    }
}

void trail_cut(MoveTrail *trail, size_t move)
{
    trail_seek(trail, move);
    forget_from(trail, move);
}

void trail_free(MoveTrail *trail)
{
    forget_from(trail, 0);
    array_free(&trail->moves);
    acts_free(&trail->acts);
}
