#include "support/bench.h"

#include "commands/table.h"
#include "games/legaia/state/ram.h"
#include "shell/present.h"

#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

const char field_workload[] =
    "4ccb0001004e0050070009004cca000000552fcdf80a0e3348070066de26040056decdf83c3c464607002e162604002f"
    "16cd211e1e2828070054f2b12115619b619c619d619e71420c005142519bab2103260c006142519cac2103b22115752f"
    "0500261200652fcc224800040000cc2235a322141572250a002b02311e2c02321e4d0000050504005225212674ff";

double bench_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double bench_peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

static int ascending(const void *a, const void *b)
{
    return ORDER(*(const double *)a, *(const double *)b);
}

double bench_median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, ascending);
    return samples[count / 2];
}

double bench_run(Session *session, const char *command, ...)
{
    Text line = {0};
    text_add_formatted(&line, command);

    double start = bench_seconds();
    Reply reply = session_execute_whole(session, text_string(&line));
    double seconds = bench_seconds() - start;
    if (!reply.ok) {
        fprintf(stderr, "%.80s: %s\n", text_string(&line), reply.error.message);
        exit(EXIT_FAILURE);
    }
    reply_free(&reply);
    array_free(&line);
    return seconds;
}

static void place_context(Session *session, uint32_t node, int id, int position)
{
    bench_run(session, "set u16[%u] = %d", node + NODE_ID, id);
    bench_run(session, "set u16[%u] = %d", node + NODE_X, position);
    bench_run(session, "set u16[%u] = %d", node + NODE_Z, position);
}

Session *bench_open_field_workload(void)
{
    Session *session = session_new(command_groups);
    bench_run(session, "open --vm field --bare --hex %s", field_workload);
    const uint32_t hero = RAM_POOL, head = hero + NODE_SIZE;
    place_context(session, HOME_BARE_CONTEXT, ID_SYSTEM, 0x1040);
    place_context(session, hero, ID_PLAYER, 0x1040);
    bench_run(session, "set u32[%u] = %u", RAM_PLAYER, hero);
    bench_run(session, "set u32[%u] = %u", RAM_ACTOR_LIST, head);
    for (uint32_t i = 1; i <= 8; i++) {
        bench_run(session, "set u32[%u] = %u", head + (i - 1) * NODE_SIZE + NODE_NEXT, head + i * NODE_SIZE);
        place_context(session, head + i * NODE_SIZE, 0x1F + (int)i, 0x1140);
    }
    return session;
}
