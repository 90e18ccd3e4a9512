/* PPF, the PlayStation's patch format: runs of new bytes at offsets of the raw image file. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

bool ppf_recognise(Bytes patch);

/* Applies a patch of version 1, 2 or 3 to `size` writable bytes, such as a File's. A patch that is damaged,
 * or can be seen to be for another image, changes nothing. The message does not name the file. */
bool ppf_apply(Bytes patch, uint8_t *image, size_t size, Error *error);

/* Appends a PPF 3.0 that turns `before` into `after`, which has the same size. */
void ppf_write(Bytes before, Bytes after, const char *description, Buffer *out);
