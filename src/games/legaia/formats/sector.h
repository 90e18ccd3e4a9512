/* The frame around a CD sector's data, as ECMA-130 and CD-ROM XA lay it out:
 *
 *     mode 1          | sync | address, mode |             data | EDC | zeros | P | Q |
 *     mode 2, form 1  | sync | address, mode | subheader | data | EDC |         P | Q |
 *                     0      0x0C            0x10                             0x81C     */
#pragma once

#include "games/legaia/formats/image.h"

enum { SECTOR_HEADER_SIZE = 0x10 };

/* Computes the EDC and the parity of a raw sector of mode 1, or of mode 2 and form 1. */
void sector_seal(uint8_t sector[static RAW_SECTOR_SIZE], int mode);

/* Gives a raw sector the address of sector `number`. One with no sync pattern is audio, and is left alone. */
void sector_readdress(uint8_t sector[static RAW_SECTOR_SIZE], size_t number);
