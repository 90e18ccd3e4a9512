/* A scene's trigger tiles, objects and teleports as source. */
#pragma once

#include "games/legaia/isa/listing.h"

void field_disassemble_map(const Program *program, int scene, const Labeller *labeller, Text *text);
