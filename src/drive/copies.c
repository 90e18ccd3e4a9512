#include "drive/copies.h"

#include "debug/debugger.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { POLL_NANOSECONDS = 10 * 1000 * 1000, NANOSECONDS = 1000 * 1000 * 1000 };

typedef struct CopyQueue {
    const CopyJob *job;
    const Machine *original;
    atomic_uint_fast64_t next;
    atomic_bool cancelled;

    pthread_mutex_t lock; /* of all below */
    pthread_cond_t finished;
    size_t working;
    uint64_t failed_at; /* the lowest index, or UINT64_MAX */
    Error error;
} CopyQueue;

Machine *copy_begin(MachineCopy *copy)
{
    machine_copy_state(copy->after, copy->before);
    return copy->after;
}

void copy_run(MachineCopy *copy, uint64_t moments)
{
    Machine *machine = copy->after;
    uint64_t end = copy->before->clock.moment + moments;
    machine->halted = false;
    do {
        machine_run(machine, MIN(machine->clock.moment + RUN_BUDGET, end));
        if (machine->halted || machine->stop.reason != STOP_NONE) return;
    } while (machine->clock.moment < end && !copy->queue->cancelled);
    machine_stop(machine, STOP_LIMIT, "no end in %llu units of work", (unsigned long long)moments);
}

/* After a failure no more is taken, but all lower indexes are under way already, and finish. */
static void *work(void *data)
{
    MachineCopy *copy = data;
    CopyQueue *queue = copy->queue;
    const CopyJob *job = queue->job;
    Error error;
    uint64_t index = 0;
    bool ok = true;
    while (ok && !queue->cancelled && (index = queue->next++) < job->count) {
        machine_copy_state(copy->before, queue->original);
        copy->before->clock.calls = 0;
        ok = job->work(job->data, copy, index, &error);
    }
    pthread_mutex_lock(&queue->lock);
    if (!ok && index < queue->failed_at) {
        queue->next = job->count;
        queue->failed_at = index;
        queue->error = error;
    }
    queue->working--;
    pthread_cond_signal(&queue->finished);
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

/* The caller's thread only reports, so that a Progress is never called from another. */
static void supervise(CopyQueue *queue, const Progress *progress, Error *error)
{
    const CopyJob *job = queue->job;
    while (queue->working) {
        struct timespec soon;
        uint64_t taken = queue->next;
        if (!queue->cancelled &&
            !progress_report(progress, job->task, MIN(taken, job->count), job->count, error))
            queue->cancelled = true;
        clock_gettime(CLOCK_REALTIME, &soon);
        soon.tv_sec += (soon.tv_nsec + POLL_NANOSECONDS) / NANOSECONDS;
        soon.tv_nsec = (soon.tv_nsec + POLL_NANOSECONDS) % NANOSECONDS;
        pthread_cond_timedwait(&queue->finished, &queue->lock, &soon);
    }
}

bool copies_work(const CopyJob *job, const Machine *original, const Progress *progress, Error *error)
{
    CopyQueue queue = {job, original, .lock = PTHREAD_MUTEX_INITIALIZER, .finished = PTHREAD_COND_INITIALIZER,
                       .failed_at = UINT64_MAX};
    long cores = sysconf(_SC_NPROCESSORS_ONLN); /* more threads would only keep Ctrl-C waiting */
    if (job->threads) cores = MIN(cores, job->threads);
    size_t wanted = (size_t)CLAMP(cores, 1, (long)MIN(job->count, THREADS_LIMIT)), started = 0;
    MachineCopy copies[THREADS_LIMIT];
    pthread_t threads[THREADS_LIMIT];
    for (size_t i = 0; i < wanted; i++)
        copies[i] = (MachineCopy){machine_clone(original), machine_clone(original), &queue};

    pthread_mutex_lock(&queue.lock);
    while (started < wanted && pthread_create(&threads[started], NULL, work, &copies[started]) == 0)
        started++;
    queue.working = started;
    supervise(&queue, progress, error);
    pthread_mutex_unlock(&queue.lock);

    for (size_t i = 0; i < wanted; i++) {
        if (i < started) pthread_join(threads[i], NULL);
        machine_free(copies[i].before);
        machine_free(copies[i].after);
    }
    if (!started) return fail(error, "no thread can be started");
    if (queue.failed_at != UINT64_MAX && !queue.cancelled) *error = queue.error;
    return queue.failed_at == UINT64_MAX && !queue.cancelled;
}
