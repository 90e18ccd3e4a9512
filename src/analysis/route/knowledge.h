/* What a route knows of one flag, item or variable, from the tests that it has passed and its own writes.
 *
 * The value is `shift` applied to a base value, which tests have narrowed to `base`. The base is the
 * machine's present value, until the route does something to it that cannot be worked out. */
#pragma once

#include "game/analysis.h"

typedef struct {
    int64_t low, high; /* both included, so it is empty if `low` is the greater */
} Interval;

typedef struct {
    Interval base;
    Shift shift;
    Interval certain; /* the value, by what has happened since other scripts last had a chance to change it */
    bool adrift;      /* the base is no longer the present value */
    int shifts;       /* how many went into `shift` */
} Knowledge;

static inline Interval interval_meet(Interval a, Interval b)
{
    return (Interval){MAX(a.low, b.low), MIN(a.high, b.high)};
}

static inline bool interval_is_empty(Interval interval)
{
    return interval.low > interval.high;
}

static inline bool interval_is_within(Interval inner, Interval outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}

#define ANY_VALUE ((Interval){INT32_MIN, INT32_MAX})

/* Of something that the route has not touched; and of something that it has left somewhere in `values`. */
Knowledge knowledge_of_present(void);
Knowledge knowledge_of_values(Interval values);

/* The values that it may have, and the base values that would put it in `values`. */
Interval knowledge_values(const Knowledge *known);
Interval knowledge_origin(const Knowledge *known, Interval values);

/* What has become of the `present` value; false if that cannot be said. */
bool knowledge_predict(const Knowledge *known, int64_t present, int64_t *value);

Knowledge knowledge_after_shift(const Knowledge *known, const Shift *shift);

/* If the test contradicts what is known, something else must have changed the value. */
Knowledge knowledge_after_test(const Knowledge *known, Interval values);

uint64_t knowledge_hash(const Knowledge *known, uint64_t seed);
