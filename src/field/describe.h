/* The machine's state in words and as data, for people to read. Nothing here changes it or trips a watch. */
#pragma once

#include "field/field.h"

void field_contexts(const Machine *machine, ContextList *contexts);
void field_stage(const Machine *machine, uint8_t *tiles);

/* Stops the run as stuck, and says who waits for what. */
void describe_stuck(Field *f);

extern const Variable field_variables[];
extern const StructType field_structs[];
extern const Verb field_verbs[];
