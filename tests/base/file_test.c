/* Files that change as they are read, and writers that are killed. */
#include "support/test.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void put_byte(const char *path, size_t offset, uint8_t byte)
{
    int descriptor = open(path, O_WRONLY | O_CREAT, 0600);
    ck_assert_int_eq(pwrite(descriptor, &byte, 1, (off_t)offset), 1);
    close(descriptor);
}

TEST(a_large_file_gives_its_own_bytes_or_none)
{
    enum { EARLY = 1000000 };
    const size_t size = 200 * MIB;
    put_byte("large", EARLY, 1);
    put_byte("large", size - 1, 2);
    SCOPED_BY(file_close) File file = {0};
    ck_assert(file_open(&file, "large", IGNORED));
    for (size_t at = 0; at < size - 8 * MIB; at += PAGER_CHUNK - 1)
        ck_assert_ptr_nonnull(pager_peek(file.pager, at, 2));
    ck_assert_int_eq(*pager_peek(file.pager, size - 1, 1), 2);
    ck_assert_int_eq(file.data[size - 1], 0); /* so much is not kept */

    put_byte("large", EARLY, 3);
    ck_assert_int_eq(*pager_peek(file.pager, EARLY, 1), 1);
    ck_assert(pager_check(file.pager, IGNORED));
    ck_assert_ptr_null(pager_peek(file.pager, size - 4 * MIB, 1));
    Error error;
    ck_assert(!pager_check(file.pager, &error));
    assert_contains(error.message, "large has changed");
}

static size_t draft_count(void)
{
    SCOPED_BY(strings_free) StringList drafts = paths_matching("*.part");
    return drafts.count;
}

static void write_and_be_killed(size_t size)
{
    pid_t child = fork();
    if (!child) {
        FileDraft draft;
        setpgid(0, 0);
        if (draft_write(&draft, "out[1].bin", (Bytes){allocate(size, 1), size}, NULL, IGNORED) &&
            draft_count())
            kill(-getpid(), SIGKILL);
        _exit(1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    ck_assert(WIFSIGNALED(status));
}

TEST(a_large_draft_goes_with_its_writer)
{
    write_and_be_killed(MIB);
    for (int tries = 0; draft_count() && tries < 3000; tries++)
        nanosleep(&(struct timespec){0, 10000000}, NULL);
    ck_assert_uint_eq(draft_count(), 0);
}

TEST(any_other_goes_at_the_next_write)
{
    write_and_be_killed(10);
    const char *others[] = {write_text(format("out[1].bin.%d.part", (int)getppid()), "a living writer's"),
                            write_text("out[1].bin.2nd.part", "the user's")};
    ck_assert(file_write("out[1].bin", bytes_of_string("new"), IGNORED));
    ck_assert_uint_eq(draft_count(), COUNT(others));
    ck_assert(path_exists(others[0]) && path_exists(others[1]));
}
