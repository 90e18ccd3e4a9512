/* Names for the contexts of a scene that no one has named, made from what the scene itself holds. */
#pragma once

#include "program/program.h"

/* A record takes its label, if that is in Latin letters or kana. Failing that, an actor or an object takes
 * its first words. */
void nicknames_give(Program *program, int scene);
