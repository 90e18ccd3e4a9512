#include "base/cache.h"

#include <fcntl.h>
#include <unistd.h>

char *cache_path(const char *name)
{
    return path_in_home("XDG_CACHE_HOME", ".cache", name);
}

StringList cache_find(const char *pattern)
{
    SCOPED char *path = cache_path(pattern);
    return path ? paths_matching(path) : (StringList){0};
}

void cache_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

typedef struct {
    const char *path;
    int64_t used;
    size_t size;
} CachedFile;

static int newest_first(const void *a, const void *b)
{
    return ORDER(((const CachedFile *)b)->used, ((const CachedFile *)a)->used);
}

void cache_trim(const char *pattern, size_t most_files, size_t most_bytes)
{
    SCOPED_BY(strings_free) StringList paths = cache_find(pattern);
    SCOPED ARRAY(CachedFile) files = {0};
    array_each (path, &paths) {
        struct stat status;
        if (stat(*path, &status) == 0)
            array_push(&files, (CachedFile){*path, modified_at(&status), (size_t)status.st_size});
    }
    array_sort(&files, newest_first);
    size_t bytes = 0;
    for (size_t i = 0; i < files.count; i++) {
        bytes += files.items[i].size;
        if (i >= most_files || (i > 0 && bytes > most_bytes)) unlink(files.items[i].path);
    }
}
