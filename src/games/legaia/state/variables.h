/* The game's variables and structs, as users name them in expressions. */
#pragma once

#include "machine/variable.h"

extern const Variable field_variables[];

enum { STRUCT_CONTEXT, STRUCT_CHARACTER };
extern const StructType field_structs[];
