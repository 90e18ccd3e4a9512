/* The fuzz targets and the monkey rely on these. */
#include "support/confine.h"
#include "support/test.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

static void confine_to_a_subfolder(void)
{
    if (!can_confine()) test_skip("the kernel has no Landlock");
    Error error;
    write_text("outside.s", "nop.24\n");
    path_make_folders("inside/");
    ck_assert(chdir("inside") == 0 && symlink("..", "link") == 0);
    ck_assert_msg(confine(WITHOUT_PROGRAMS, &error), "%s", error.message);
}

TEST(commands_reach_only_the_scratch_folder)
{
    confine_to_a_subfolder();
    run("open");
    run("disasm -o here.s");
    assert_contains(run_error("disasm -o ../new.s"), "Permission denied");
    assert_contains(run_error("disasm -o link/outside.s --force"), "Permission denied");
    assert_contains(run_error("open ../outside.s"), "Permission denied");
}

TEST(no_program_starts_and_no_socket_is_made)
{
    confine_to_a_subfolder();
    char program[] = "/usr/bin/false";
    ck_assert(execv(program, (char *[]){program, NULL}) < 0 && errno == EACCES);
    ck_assert(socket(AF_INET, SOCK_STREAM, 0) < 0 && errno == EACCES);
    ck_assert(socket(AF_UNIX, SOCK_STREAM, 0) < 0 && errno == EACCES);
}

TEST(an_offline_session_has_no_attach)
{
    Session *session = offline_session();
    const char *rest = NULL;
    Error error;
    ck_assert(session_find_command(the_session(), "attach", &rest, &error));
    ck_assert(!session_find_command(session, "attach", &rest, &error));
    session_free(session);
}
