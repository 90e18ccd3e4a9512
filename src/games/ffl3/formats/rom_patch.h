/* Applying and writing IPS and BPS patches. */
#pragma once

#include "games/ffl3/formats/gb_rom.h"

bool rom_patch_recognise(Bytes patch);

/* Replaces `rom` with the patched bytes, at most ROM_SIZE_LIMIT of them. A failure leaves it as it was. */
bool rom_patch_apply(Bytes patch, Buffer *rom, Error *error);

/* Each fills an empty buffer with a patch that makes `target` of `source`. */
void ips_write(Bytes source, Bytes target, Buffer *patch);
void bps_write(Bytes source, Bytes target, Buffer *patch);
