/* scenedbg's files in the user's cache folder. Losing one costs only time, or a question. */
#pragma once

#include "base/file.h"

/* NULL if the user has no home. The caller frees it. */
char *cache_path(const char *name);

/* The paths of the files whose names fit a shell pattern. */
StringList cache_find(const char *pattern);

/* Says that a file has just been of use. */
void cache_touch(const char *path);

/* Removes the files of a pattern that have been longest out of use, until they are within both limits. The
 * newest may stay whatever its size. */
void cache_trim(const char *pattern, size_t most_files, size_t most_bytes);
