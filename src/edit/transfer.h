/* Where an edit, or taking one back, has moved the instructions of every scene that it changed.
 *
 * An edit can bring two places together, as when it deletes an instruction. So each thing that it moves
 * leaves a pin, by which `undo` puts that thing back exactly. */
#pragma once

#include "base/map.h"
#include "debug/debugger.h"

typedef struct {
    Location before, after;
} Pin;

typedef struct {
    ARRAY(Pin) all;
    Map by_owner;
} Pins;

void pins_free(Pins *pins);

typedef struct {
    const Program *program; /* as it is now */
    ARRAY(Relocation) scenes;

    /* In place of those, for things that come from another program. */
    Location (*find)(void *data, Location at);
    void *data;

    Pins *pins; /* may be null */
    bool is_undo;
    uint64_t machine; /* whose things are being moved */
} Transfer;

void transfer_free(Transfer *transfer);

/* The new place of item `index` of the machine's `list`. Its record is NOWHERE if that is gone. */
Location transfer_place(Transfer *transfer, const char *list, size_t index, Location at);

/* The same for the places that an act names. */
void transfer_act(Transfer *transfer, const char *list, size_t index, Act *act);

/* Gives `to` the points of `from` in place of its own, but for those about a record that is gone. */
void transfer_points(Transfer *transfer, Debugger *from, Debugger *to);
