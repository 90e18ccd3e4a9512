/* Save states of the emulators that have no fixture, and the wrappers around them. Each appends to `out`. */
#pragma once

#include "base/bytes.h"

typedef void MadeState(Bytes ram, Bytes scratchpad, Buffer *out);
MadeState make_epsxe_state, make_rearmed_state;

typedef void Packing(Bytes inner, Buffer *out);
Packing pack_gzip, pack_rastate, pack_rzip_zlib, pack_rzip_zstd;

typedef struct {
    const char *name;
    Bytes bytes;
} Member;

/* The format and the filter, which may be null, go by libarchive's names. The members end with a null name.
 */
void pack_members(const char *format, const char *filter, const Member *members, Buffer *out);
