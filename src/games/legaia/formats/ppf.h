/* PPF, the PlayStation's patch format: runs of new bytes at offsets of the raw image file. */
#pragma once

#include "games/legaia/formats/image.h"

bool ppf_recognise(Bytes patch);

/* Applies a patch of version 1, 2 or 3 to `size` writable bytes, such as a File's. A patch that is damaged,
 * or can be seen to be for another image, changes nothing. The message does not name the file. */
bool ppf_apply(Bytes patch, uint8_t *image, size_t size, Error *error);

/* Brings into a file's data what a patch would change. Call it before the others. */
bool ppf_hold(Bytes patch, const File *image, Error *error);

/* Whether the image has the layout that nearly every patch is made for, and that one with no check block or
 * undo data is taken to mean: raw sectors of mode 2, from the first byte. */
bool ppf_is_usual_layout(const Image *image);

/* Fails if a sound patch may have been made for an image of another layout, where its offsets mean other
 * bytes. */
bool ppf_check_layout(Bytes patch, const Image *image, Error *error);

/* Appends a PPF 3.0 that turns `before` into `after`, which has the same size. */
bool ppf_write(const File *before, Bytes after, const char *description, bool with_undo, Buffer *out,
               const Progress *progress, Error *error);
