/* The compression and the containers that emulators put around their states and cards. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#define UNPACKED_LIMIT (64 * MIB)

typedef enum { CODEC_NONE, CODEC_ZLIB, CODEC_ZSTD, CODEC_XZ, CODEC_COUNT } Compression;

/* Appends one stream, which must unpack to exactly `size` bytes. */
bool unpack_stream(Compression codec, Bytes packed, size_t size, Buffer *out, Error *error);

/* Whether the file starts as gzip, or as either of RetroArch's containers. */
bool is_wrapped(Bytes file);

/* Replaces `*bytes` with what is inside all of those, if any. It may then lie in `store`, which the caller
 * frees whatever the result. */
bool unwrap(Bytes *bytes, Buffer *store, Error *error);
