/* Pipes and sockets that the programs which we start do not inherit. */
#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

/* `flags` is 0 or O_NONBLOCK. */
static inline void descriptor_keep_private(int descriptor, int flags)
{
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    fcntl(descriptor, F_SETFL, flags);
}

/* False, with errno set, if there is none to be had. */
static inline bool pipe_open(int ends[2], int flags)
{
    if (pipe(ends) != 0) return false;
    descriptor_keep_private(ends[0], flags);
    descriptor_keep_private(ends[1], flags);
    return true;
}
