#include "analysis/route/knowledge.h"

enum { SHIFTS_LIMIT = 32 }; /* so that a search does not go round a counting loop for ever */

Knowledge knowledge_of_present(void)
{
    return (Knowledge){ANY_VALUE, {0, INT32_MIN, INT32_MAX}, ANY_VALUE};
}

Knowledge knowledge_of_values(Interval values)
{
    Knowledge known = knowledge_of_present();
    known.base = known.certain = values;
    known.adrift = true;
    return known;
}

static int64_t shifted(const Shift *shift, int64_t value)
{
    return CLAMP(value + shift->amount, shift->low, shift->high);
}

static Interval shifted_interval(const Shift *shift, Interval interval)
{
    return (Interval){shifted(shift, interval.low), shifted(shift, interval.high)};
}

Interval knowledge_values(const Knowledge *known)
{
    return shifted_interval(&known->shift, known->base);
}

Interval knowledge_origin(const Knowledge *known, Interval values)
{
    const Shift *shift = &known->shift;
    return (Interval){values.low <= shift->low ? INT32_MIN : values.low - shift->amount,
                      values.high >= shift->high ? INT32_MAX : values.high - shift->amount};
}

bool knowledge_predict(const Knowledge *known, int64_t present, int64_t *value)
{
    *value = shifted(&known->shift, present);
    return !known->adrift && !(known->shift.wraps && *value != present + known->shift.amount);
}

/* Two clamped additions make one. */
Knowledge knowledge_after_shift(const Knowledge *known, const Shift *shift)
{
    if (shift->low == shift->high) return knowledge_of_values((Interval){shift->low, shift->high});
    Knowledge after = *known;
    if (known->shifts == SHIFTS_LIMIT) {
        after = knowledge_of_values(ANY_VALUE);
        after.shifts = SHIFTS_LIMIT;
        return after;
    }
    Interval limits = shifted_interval(shift, (Interval){known->shift.low, known->shift.high});
    after.shift = (Shift){known->shift.amount + shift->amount, limits.low, limits.high, shift->wraps};
    after.certain = shifted_interval(shift, known->certain);
    after.shifts++;
    return after;
}

Knowledge knowledge_after_test(const Knowledge *known, Interval values)
{
    if (interval_is_empty(interval_meet(knowledge_values(known), values))) return knowledge_of_values(values);
    Knowledge after = *known;
    after.base = interval_meet(known->base, knowledge_origin(known, values));
    after.certain = interval_meet(known->certain, values);
    return after;
}

uint64_t knowledge_hash(const Knowledge *known, uint64_t seed)
{
    Interval values = knowledge_values(known);
    bool settled = values.low == values.high;
    const int64_t words[] = {values.low, values.high, settled ? 0 : known->shift.amount,
                             !settled && known->adrift};
    return bytes_hash((Bytes){(const uint8_t *)words, sizeof words}, seed);
}
