/* With the keys in the Stage, the arrows walk the player and Enter talks, by whichever verbs the game has for
 * that. */
#include "tui/input/input.h"
#include "tui/panes/panes.h"

enum { TALKING_TILES = 2 };

static const Verb *verb_for(const Screen *screen, VerbRole role)
{
    return game_verb(session_machine(screen->session)->game, role);
}

bool steers_player(const Screen *screen)
{
    return screen->focus && screen->focus->type == &stage_pane && verb_for(screen, VERB_WALK) &&
           verb_for(screen, VERB_ENGAGE);
}

/* The nearest actor within reach. Of two, it is the one that the player faces more. */
static const Context *partner_of(const ContextList *contexts)
{
    static const int sines[] = {0, 1, 1, 1, 0, -1, -1, -1};
    const Context *player = contexts_player(contexts), *best = NULL;
    int best_distance = 0;
    array_each (actor, contexts) {
        if (!player || actor == player || !actor->on_stage) continue;
        int x = actor->x - player->x, z = actor->z - player->z;
        int distance = 2 * (x * x + z * z) - x * sines[player->facing] - z * sines[(player->facing + 2) % 8];
        if (MAX(abs(x), abs(z)) > TALKING_TILES || (best && distance >= best_distance)) continue;
        best = actor;
        best_distance = distance;
    }
    return best;
}

static void talk(Screen *screen, const ContextList *contexts)
{
    const Machine *machine = session_machine(screen->session);
    const Context *partner = partner_of(contexts), *player = contexts_player(contexts);
    if (player && player->state == CONTEXT_FREE) {
        if (!partner) return;
        SCOPED Text command = {0};
        text_printf(&command, "%s ", verb_for(screen, VERB_ENGAGE)->name);
        symbols_add_name(&machine->program->symbols, &command, KIND_CONTEXT, partner->id,
                         machine_scene(machine));
        if (!screen_execute(screen, command.items)) return;
    }
    screen_execute(screen, "play");
}

static void walk(Screen *screen, const Context *player, int x, int z)
{
    screen->focus->browsing = false;
    SCOPED char *command =
        copy_formatted("%s %d %d", verb_for(screen, VERB_WALK)->name, player->x + x, player->z + z);
    screen_execute(screen, command);
}

bool take_player_key(Screen *screen, Key key)
{
    int x = (key == SPECIAL(KEY_RIGHT)) - (key == SPECIAL(KEY_LEFT)),
        z = (key == SPECIAL(KEY_UP)) - (key == SPECIAL(KEY_DOWN));
    if (!steers_player(screen) || !(x || z || (key == ENTER && !screen->focus->browsing))) return false;
    SCOPED ContextList contexts = machine_contexts(session_machine(screen->session));
    const Context *player = contexts_player(&contexts);
    if (player && key == ENTER) talk(screen, &contexts);
    if (player && key != ENTER && player->state == CONTEXT_FREE) walk(screen, player, x, z);
    return player;
}

void add_player_hints(Screen *screen, Line *line)
{
    const Machine *machine = session_machine(screen->session);
    SCOPED ContextList contexts = machine_contexts(machine);
    const Context *player = contexts_player(&contexts), *partner = partner_of(&contexts);
    if (player && player->state != CONTEXT_FREE) {
        add_hint(line, "Enter", "play on; a script has the player");
    } else if (player) {
        add_hint(line, "Arrows", "walk");
        SCOPED char *hint = copy_formatted("%s %s", verb_for(screen, VERB_ENGAGE)->name,
                                           partner ? context_name(machine, partner) : "");
        if (partner) add_hint(line, "Enter", hint);
    }
    add_hint(line, "Shift-arrows", "look");
}
