#include "games/legaia/formats/chd.h"

#include "base/descriptor.h"
#include "base/lines.h"
#include "games/legaia/formats/cue.h"
#include "games/legaia/formats/image.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { HEADER_SIZE = 124, POLL_MILLISECONDS = 50, OUTPUT_LIMIT = 64 * 1024 };

bool chd_recognise(Bytes file)
{
    return BYTES_MATCH(file, 0, "MComprHD");
}

uint64_t chd_unpacked_size(Bytes file)
{
    enum { VERSION = 12, SIZE_BEFORE_V5 = 28, SIZE = 32 };
    size_t at = __builtin_bswap32(bytes_le(file, VERSION, 4)) < 5 ? SIZE_BEFORE_V5 : SIZE;
    return __builtin_bswap64((uint64_t)bytes_le(file, at + 4, 4) << 32 | bytes_le(file, at, 4));
}

/* The header holds a SHA-1 of the contents, but damage leaves that as it is, and an uncompressed image has
 * none. */
uint64_t chd_identity(const File *file)
{
    return bytes_hash(bytes_slice(file_bytes(file), 0, HEADER_SIZE), file->contents_stamp);
}

/* A file with no name, so that nothing is left behind however the work ends. A child inherits it. */
typedef struct {
    int descriptor;
    char path[32];
} Workspace;

static bool scratch_open(Workspace *scratch, const char *beside, Error *error)
{
    SCOPED char *name = copy_formatted("%s.XXXXXX", beside);
    scratch->descriptor = mkstemp(name);
    bool ok = (scratch->descriptor >= 0 && unlink(name) == 0) ||
              fail(error, "cannot unpack it to %s: %s", name, strerror(errno));
    FORMAT(scratch->path, "/dev/fd/%d", scratch->descriptor);
    return ok;
}

static bool start_chdman(const char *const *words, int messages, pid_t *child, Error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    int cause = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause == ENOENT)
        return fail(error, "a CHD image needs `chdman`; install it, as with `sudo apt install mame-tools`");
    return cause == 0 || fail(error, "cannot run chdman: %s", strerror(cause));
}

/* It ends each line of progress with a carriage return, and anything else with a line feed. */
static bool follow_chdman(int messages, const char *task, const Progress *progress, Text *complaint,
                          Error *error)
{
    SCOPED Text line = {0};
    uint64_t percent = 0;
    while (progress_report(progress, task, percent, 100, error)) {
        char chunk[256];
        if (poll(&(struct pollfd){messages, POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0) continue;
        ssize_t got = read(messages, chunk, sizeof chunk);
        if (got <= 0) return true;
        for (ssize_t i = 0; i < got; i++) {
            if (chunk[i] != '\r' && chunk[i] != '\n') {
                if (line.count < OUTPUT_LIMIT) text_add_char(&line, chunk[i]);
                continue;
            }
            const char *figure = strstr(text_string(&line), ", ");
            if (chunk[i] == '\r' && figure)
                percent = strtoul(figure + 1, NULL, 10);
            else if (!complaint->count)
                text_add(complaint, text_string(&line));
            text_truncate(&line, 0);
        }
    }
    return false;
}

/* It reports some errors with a status of 0, such as a wrong SHA-1. */
static bool run_chdman(const char *const *words, const char *task, const char *failure,
                       const Progress *progress, Error *error)
{
    int ends[2], status = 0;
    if (!pipe_open(ends, 0)) return fail(error, "cannot run chdman: %s", strerror(errno));
    pid_t child = 0;
    bool started = start_chdman(words, ends[1], &child, error);
    close(ends[1]);
    SCOPED Text complaint = {0};
    bool ok = started && follow_chdman(ends[0], task, progress, &complaint, error);
    if (started && !ok) kill(child, SIGKILL);
    while (started && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    /* Ctrl-C reaches chdman too, and it may end before we notice. */
    if (ok && (status != 0 || starts_with(text_string(&complaint), "Error"))) {
        ok = progress_report(progress, task, 0, 0, error) &&
             fail(error, "%s: %s", failure, complaint.count ? complaint.items : "it gave no reason");
    }
    close(ends[0]);
    return ok;
}

/* The table of contents is in cdrdao's format. It has a START whether or not the pregap is stored. */
static size_t stored_pregap(const char *contents_path, const File *image)
{
    SCOPED_BY(file_close) File contents = {0};
    Image layout;
    if (image_of_file(image, 0, &layout) || !file_open(&contents, contents_path, IGNORED)) return 0;
    SCOPED_BY(lines_close) Lines lines = lines_open(file_bytes(&contents));
    for (const char *line; (line = lines_next(&lines));)
        if (starts_with(line, "START ")) return cue_parse_time(line + strlen("START "));
    return 0;
}

bool chd_extract(const char *path, const char *scratch, const Progress *progress, File *image, size_t *pregap,
                 Error *error)
{
    Workspace tracks = {.descriptor = -1}, sectors = {.descriptor = -1};
    SCOPED Text input = {0};
    text_printf(&input, "%s%s", path[0] == '-' ? "./" : "", path); /* or it would pass for an option */
    const char *const words[] = {"chdman", "extractcd", "--force", "-i",         input.items,
                                 "-o",     tracks.path, "-ob",     sectors.path, NULL};
    const char *const verify[] = {"chdman", "verify", "-i", input.items, NULL};
    bool ok = scratch_open(&tracks, scratch, error) && scratch_open(&sectors, scratch, error) &&
              run_chdman(words, "unpacking the CHD", "chdman could not unpack it", progress, error) &&
              run_chdman(verify, "checking the CHD", "it is damaged", progress, error) &&
              file_open(image, sectors.path, error);
    if (ok) *pregap = stored_pregap(tracks.path, image);
    if (tracks.descriptor >= 0) close(tracks.descriptor);
    if (sectors.descriptor >= 0) close(sectors.descriptor);
    return ok;
}
