#include "support/confine.h"
#include "commands/table.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EVERY_ACCESS ((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1)
#define READING (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define WRITING                                                                                              \
    (LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |             \
     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR)

bool can_confine(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0;
}

static bool allow(int rules, const char *folder, uint64_t access)
{
    struct landlock_path_beneath_attr rule = {access, open(folder, O_PATH | O_CLOEXEC)};
    bool ok = syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
    close(rule.parent_fd);
    return ok;
}

static bool restrict_files(Confinement confinement)
{
    struct landlock_ruleset_attr handled = {EVERY_ACCESS};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    uint64_t running = confinement == WITH_SYSTEM_PROGRAMS ? LANDLOCK_ACCESS_FS_EXECUTE : 0;
    bool ok = rules >= 0 && allow(rules, ".", READING | WRITING) && allow(rules, "/usr", READING | running) &&
              allow(rules, "/proc", READING) && syscall(SYS_landlock_restrict_self, rules, 0) == 0;
    close(rules);
    return ok;
}

static bool forbid_sockets(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(rules), rules}) == 0;
}

bool confine(Confinement confinement, Error *error)
{
    static const char *const folders[] = {"HOME",          "TMPDIR",         "XDG_CONFIG_HOME",
                                          "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"};
    char *here = getcwd(NULL, 0);
    for (size_t i = 0; here && i < COUNT(folders); i++)
        setenv(folders[i], here, true);
    free(here);
    return (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && restrict_files(confinement) && forbid_sockets()) ||
           fail(error, "cannot confine the process, which takes Landlock and seccomp: %s", strerror(errno));
}

void session_drop_command(Session *session, const char *name)
{
    for (size_t i = session->commands.count; i--;)
        if (same(session->commands.items[i].name, name)) array_remove(&session->commands, i);
}

Session *offline_session(void)
{
    Session *session = session_new(command_groups);
    session_drop_command(session, "attach");
    return session;
}
