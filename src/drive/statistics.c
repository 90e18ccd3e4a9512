#include "drive/statistics.h"

#include <math.h>

static const double z = 1.959964;

static int by_value(const void *a, const void *b)
{
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

void sample_sort(Sample *sample)
{
    array_sort(sample, by_value);
}

/* Past the table, Fisher's expansion is right to two decimals. */
static double student_t(size_t freedom)
{
    static const double small[] = {NAN, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365};
    if (freedom < COUNT(small)) return small[freedom];
    double n = (double)freedom;
    return z + (pow(z, 3) + z) / (4 * n) + (5 * pow(z, 5) + 16 * pow(z, 3) + 3 * z) / (96 * n * n);
}

Estimate estimate_mean(const Sample *sample)
{
    if (!sample->count) return (Estimate){NAN, NAN, NAN};
    double n = (double)sample->count, sum = 0, squares = 0;
    array_each (value, sample)
        sum += (double)*value;
    double mean = sum / n;
    array_each (value, sample)
        squares += ((double)*value - mean) * ((double)*value - mean);
    double margin = sample->count > 1 ? student_t(sample->count - 1) * sqrt(squares / (n - 1) / n) : NAN;
    return (Estimate){mean, mean - margin, mean + margin};
}

Estimate estimate_share(size_t count, size_t total)
{
    double n = (double)total, share = (double)count / n, scale = 1 + z * z / n;
    double centre = (share + z * z / (2 * n)) / scale;
    double margin = z * sqrt(share * (1 - share) / n + z * z / (4 * n * n)) / scale;
    return (Estimate){share, count ? centre - margin : 0, count < total ? centre + margin : 1};
}

Estimate estimate_change_of_share(size_t gained, size_t lost, size_t total)
{
    double n = (double)total + 2, up = ((double)gained + 1) / n, down = ((double)lost + 1) / n;
    double margin = z * sqrt((up + down - (up - down) * (up - down)) / n);
    return (Estimate){((double)gained - (double)lost) / (double)total, fmax(up - down - margin, -1),
                      fmin(up - down + margin, 1)};
}

/* The widths are 1, 2, 5, 10, 20 and so on. */
Bins bins_for(int64_t least, int64_t most)
{
    Bins bins = {least, 1};
    for (unsigned step = 0;; step++) {
        int64_t width = (int64_t)bins.width, excess = (least % width + width) % width;
        bins.first = least < INT64_MIN + excess ? least : least - excess;
        if (bin_of(bins, most) < BINS_LIMIT) break;
        bins.width = step % 3 == 1 ? bins.width / 2 * 5 : bins.width * 2;
    }
    bins.count = bin_of(bins, most) + 1;
    return bins;
}
