/* What the benchmarks share. They print figures, and never fail for being slow. */
#pragma once

#include "shell/session.h"

/* The processor time that this process has used, in seconds. */
double bench_seconds(void);

/* The most memory that it has held, in megabytes. */
double bench_peak_megabytes(void);

/* Sorts the samples. */
double bench_median(double *samples, size_t count);

/* Runs a command to its end and returns how long that took. A failure ends the program. */
PRINTF_LIKE(2, 3) double bench_run(Session *session, const char *command, ...);

/* A script shaped like a scene's system loop, in hex: 43 instructions that never wait. */
extern const char field_workload[];

/* A bare machine that runs it as the system script, among a player and eight actors. */
Session *bench_open_field_workload(void);
