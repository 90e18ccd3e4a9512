/* CHD disc images, which MAME's chdman unpacks for us. */
#pragma once

#include "base/file.h"

bool chd_recognise(Bytes file);

/* How many bytes its header says that it unpacks to. */
uint64_t chd_unpacked_size(Bytes file);

/* Differs between two images, and is known without reading either through. */
uint64_t chd_identity(Bytes file);

/* Opens the disc's sectors as `image`. They take room beside `scratch` only for as long as it stays open. */
bool chd_extract(const char *path, const char *scratch, const Progress *progress, File *image, Error *error);
