/* From a file of source to the text that an assembler reads. */
#pragma once

#include "program/source_map.h"

enum { INCLUDE_DEPTH_LIMIT = 16, INCLUDES_LIMIT = 1000 };

/* A new map with no marks yet; NULL on an error. It may include files under the source's own folder, and
 * under `other_folder` unless that is null. Text of another kind, such as a cue sheet, is refused. */
SourceMap *source_read(Source source, const char *other_folder, Error *error);

/* Whether the file's name or its first line says that it is text of another kind. If so, `error` says which.
 */
bool source_is_foreign(Source source, Error *error);

/* Whether an error in a source is in its very first statement, so that it may be no source at all. */
bool source_fails_at_once(Source source, const Error *error);
