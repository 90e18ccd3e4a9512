/* The main of every test program. */
#include "support/test.h"

#include <ftw.h>
#include <locale.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEST_SECONDS = 600, EXIT_SKIPPED = 77 };

static TCase *tests;
static char scratch[] = "/tmp/scenedbg-test-XXXXXX";
static char skip_mark[sizeof scratch + 16]; /* how a test's own process says that it skipped */

void test_add(const TTest *test, int count)
{
    if (!tests) tests = tcase_create("all");
    tcase_add_loop_test(tests, test, 0, count);
}

void test_skip(const char *reason)
{
    printf("skipped: %s\n", reason);
    mkdir(skip_mark, S_IRWXU);
    exit(EXIT_SUCCESS);
}

static void enter_own_folder(void)
{
    char folder[sizeof scratch + 16];
    FORMAT(folder, "%s/XXXXXX", scratch);
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    setenv("HOME", folder, true);
    static const char *const inherited[] = {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
                                            "XDG_CACHE_HOME",  "NO_COLOR",      "VISUAL",
                                            "LINES",           "COLUMNS"};
    for (size_t i = 0; i < COUNT(inherited); i++)
        unsetenv(inherited[i]);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

int main(int argc, char **argv)
{
    setenv("LC_ALL", "C.UTF-8", true);
    setlocale(LC_CTYPE, "");
    if (!mkdtemp(scratch)) return EXIT_FAILURE;
    FORMAT(skip_mark, "%s/skipped", scratch);
    Suite *suite = suite_create(path_name(argv[0]));
    tcase_add_checked_fixture(tests, enter_own_folder, NULL);
    tcase_set_timeout(tests, TEST_SECONDS);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    check_set_max_msg_size(64 * KIB);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    bool skipped = path_exists(skip_mark);
    srunner_free(runner);
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed ? EXIT_FAILURE : skipped ? EXIT_SKIPPED : EXIT_SUCCESS;
}
