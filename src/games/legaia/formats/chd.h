/* CHD disc images, which MAME's chdman unpacks for us. */
#pragma once

#include "base/file.h"

bool chd_recognise(Bytes file);

/* How many bytes its header says that it unpacks to. */
uint64_t chd_unpacked_size(Bytes file);

/* Differs between two images, and between two versions of one. It is known without reading either through. */
uint64_t chd_identity(const File *file);

/* Verifies the image, and opens the disc's sectors as `image`. They take room beside `scratch` only for as
 * long as it stays open. `*pregap` is how many of them come before the first track. */
bool chd_extract(const char *path, const char *scratch, const Progress *progress, File *image, size_t *pregap,
                 Error *error);
