/* The ways in which a number stands for a record. Each is a distance from some context's id. */
#pragma once

#include "games/legaia/formats/man.h"
#include "games/legaia/isa/ram_map.h"

typedef enum {
    NUMBERS_NOTHING,
    NUMBERS_CONTEXTS,
    NUMBERS_ACTORS, /* from P1[1] */
    NUMBERS_CUTSCENES,
    NUMBERS_EFFECTS,
    NUMBERS_EFFECTS_FROM_1,
} Numbering;

/* The number 0 stands for the id `zero`. The ids from `first` up to `end` are records of the right sort. */
typedef struct {
    int zero, first, end;
    const char *noun;
} NumberedIds;

static inline NumberedIds numbered_ids(Numbering numbering, const int counts[MAN_PARTITIONS])
{
    int actors = counts[PARTITION_OBJECTS] + 1,
        cutscenes = counts[PARTITION_OBJECTS] + counts[PARTITION_PLACEMENTS],
        total = cutscenes + counts[PARTITION_CUTSCENES];
    switch (numbering) {
    case NUMBERS_CONTEXTS: return (NumberedIds){0, 0, total, "a record"};
    case NUMBERS_ACTORS: return (NumberedIds){actors, actors, cutscenes, "an actor"};
    case NUMBERS_CUTSCENES: return (NumberedIds){cutscenes, cutscenes, total, "a cutscene"};
    case NUMBERS_EFFECTS: return (NumberedIds){ID_EFFECTS, ID_EFFECTS + 1, ID_IDLE, "an effect"};
    case NUMBERS_EFFECTS_FROM_1: return (NumberedIds){ID_EFFECTS + 1, ID_EFFECTS + 1, ID_IDLE, "an effect"};
    default: return (NumberedIds){0};
    }
}

static inline bool ids_hold(NumberedIds ids, int64_t id)
{
    return id >= ids.first && id < ids.end;
}
