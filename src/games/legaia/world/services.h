/* Work that takes time runs in *service nodes* on the system list. Where such a node stands in the list
 * decides in which tick a script sees it end, so the stub keeps them too. Those that scripts depend on have
 * the game's own layout, and go on from a save state as they were. */
#pragma once

#include "games/legaia/state/ram.h"

/* Gives the node its tick, if it is a service that the stub knows. */
void service_tick(Field *f, Node node);

/* Whether the node is a service whose state can change what scripts do. */
bool service_matters(const Field *f, Node node);

/* Stands for something that only draws, and ends after `frames`. One that stays replaces any other of its
 * kind, since the stub cannot tell when the game would free it. */
enum { UNTIL_RETIRED = 0 };
Node service_show(Field *f, uint32_t tick, int32_t frames);

/* Ends every service with this tick routine. */
void services_retire(Field *f, uint32_t tick);

/* Each of these starts a service. In a bare machine they do nothing. */

/* With no frames the camera cuts, which ends any glide. */
void glide_start(Field *f, int32_t frames);

typedef struct {
    int32_t axes[3];
} Vector;

/* On landing, `released` stops being busy, and so does the actor if it is the player. */
void arc_start(Field *f, Node actor, Node released, Vector landing, int32_t apex, int32_t frames);

/* The player's hop up or down a ledge, which locks them meanwhile. */
void ledge_start(Field *f, Vector landing);

/* A coordinate of -1 stays as it is. */
enum { KEEP_COORDINATE = -1 };
void easing_start(Field *f, Node actor, Vector goal, int32_t frames);

/* `operands` is the address of the instruction's selector. `released` may be 0. */
void palette_fade_start(Field *f, Node released, uint32_t operands);

/* crawl.c. `lines` is the address of their count. A zero in the geometry stands for the default. */
/* An actor has one light at most, until it dies. */
Node light_of(const Field *f, Node actor);
Node light_attach(Field *f, Node actor);

void crawl_start(Field *f, Node released, uint32_t lines);
void crawl_set_geometry(Field *f, int32_t top, int32_t rows, int32_t period);
void crawl_end(Field *f, Node crawl);
bool crawl_is_paused(const Field *f);
void crawl_tick(Field *f, Node crawl);

/* countdown.c. Starts or ends the service, by whether a countdown is set. */
void countdown_show(Field *f);
bool countdown_will_set(const Field *f, int32_t flag);
void countdown_log_end(Field *f);
void countdown_tick(Field *f, Node node);

/* split_party.c. Character n is out of play while flag `out` + n is set. */
void split_party_start(Field *f, const Node *actors, int32_t out, int32_t cutscene);
void split_party_log_lead(Field *f);
void split_party_tick(Field *f, Node node);
