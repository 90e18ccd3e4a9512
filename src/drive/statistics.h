/* What a sample says, and how surely. Each range holds the true value with a confidence of 95%. */
#pragma once

#include "base/array.h"

typedef ARRAY(int64_t) Sample;

typedef struct {
    double value, low, high;
} Estimate;

void sample_sort(Sample *sample);

/* By Student's t. With fewer than two values, the range is not a number. */
Estimate estimate_mean(const Sample *sample);

/* By Wilson's score, which is sound even for a count of 0. */
Estimate estimate_share(size_t count, size_t total);

/* The change in a share between paired trials, of which `gained` turned to yes and `lost` to no. By the
 * method of Bonett and Price. */
Estimate estimate_change_of_share(size_t gained, size_t lost, size_t total);

/* Bins of one round width that cover some values. */
typedef struct {
    int64_t first;
    uint64_t width;
    size_t count;
} Bins;

enum { BINS_LIMIT = 16 };

Bins bins_for(int64_t least, int64_t most);

static inline size_t bin_of(Bins bins, int64_t value)
{
    return (size_t)(((uint64_t)value - (uint64_t)bins.first) / bins.width);
}
