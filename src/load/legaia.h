/* The parts of Legend of Legaia's loader. */
#pragma once

#include "field/field.h"
#include "load/loader.h"

/* The scripts that the options name: a disc, an archive, a scene, source or bytecode. NULL on an error. */
FieldProgram *legaia_open_scripts(Loading *loading);

/* The region that --region names; the USA if it names none. */
bool legaia_region(const Loading *loading, Region *region);
