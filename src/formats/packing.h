/* Compression, archives, and the containers that RetroArch puts around states and saves. Loaders see only
 * what is inside them. */
#pragma once

#include "base/file.h"

#define UNPACKED_LIMIT (64 * MIB)

typedef enum { CODEC_NONE, CODEC_ZLIB, CODEC_ZSTD, CODEC_XZ, CODEC_COUNT } Compression;

/* Appends a stream that lies within another format, and must unpack to exactly `size` bytes. With a size of
 * SIZE_MAX, any will do. */
bool unpack_stream(Compression codec, Bytes packed, size_t size, Buffer *out, Error *error);

bool is_packed(Bytes file);

/* Replaces `*bytes` with what is inside all of its packings, if any. It may then lie in `store`, which the
 * caller frees whatever the result. Of an archive it takes the only file, or the only one that is no text. */
bool unpack(Bytes *bytes, Buffer *store, const Progress *progress, Error *error);

/* Opens a file as loaders see it: unpacked, and in UTF-8 if it is text. */
bool file_open_unpacked(File *file, const char *path, const Progress *progress, Error *error);
