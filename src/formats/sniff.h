/* What a file that no game claims may be. */
#pragma once

#include "base/file.h"

/* Whether a file could be something that a person typed: no control characters, and no megabyte for a first
 * line. */
bool is_typed_text(Bytes bytes);

/* Fails for source with a stray control character, which would otherwise be taken for bytecode. */
bool check_source_is_text(const File *file, Error *error);

/* What kind of packed file this is, and how to unpack it; NULL unless it must be unpacked by hand. */
const char *packing_advice(Bytes bytes);
