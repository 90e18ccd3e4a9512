/* The Geometry Transformation Engine, the PlayStation's coprocessor for fixed-point vectors and colours. Its
 * registers and commands are as Martin Korth's psx-spx describes them. */
#pragma once

#include "base/base.h"

/* The 32 data registers, then the 32 control registers. Each is kept as it reads. */
enum { GTE_CONTROL = 32, GTE_REGISTERS = 64 };

typedef struct {
    uint32_t r[GTE_REGISTERS];
} Gte;

uint32_t gte_read(const Gte *gte, unsigned index);
void gte_write(Gte *gte, unsigned index, uint32_t value);

/* A number that is no command only clears the flags. */
void gte_command(Gte *gte, uint32_t instruction);
