/* Where things are in a scene's source text, so that an edit can replace a part of it. */
#pragma once

#include "games/legaia/isa/program.h"

enum { RECORD_STARTS = -1, RECORD_ENDS = -2 };

typedef struct {
    int record;
    int32_t pc;    /* of the row whose line starts here, or one of the two above */
    size_t offset; /* in the text */
} Landmark;

typedef ARRAY(Landmark) Landmarks;

/* The text lists dormant code as instructions too. */
void field_disassemble_with_landmarks(const Program *program, int scene, const ListingOptions *options,
                                      Text *text, Landmarks *landmarks);
