/* The field assembler. docs/reference/field-source.md describes its language. */
#pragma once

#include "games/legaia/isa/program.h"
#include "source/assembly.h"

typedef struct {
    Region region;
    Tbl *table;                 /* takes the place of any that the source names; may be null */
    const char *include_folder; /* may be null */
    Map *named;                 /* optional; gets the use_key of each use of a record by its name */
    const Symbol *spare_name;   /* optional; it is known unless the source defines it */
} FieldSettings;

/* Assembles source into a program of one scene, which holds the bytes, the names that the source defines and
 * the map of its lines. Text with no `.record` gives plain bytecode instead of a MAN. NULL on an error. */
FieldProgram *field_assemble_source(Source source, const FieldSettings *settings, Error *error);

/* The same for text that is in no file. */
FieldProgram *field_assemble(const char *name, Bytes text, Region region, Error *error);

/* The same for parts that read as one. They can include nothing, and the scene gets no map. */
FieldProgram *field_assemble_parts(const Source *parts, size_t count, const FieldSettings *settings,
                                   Error *error);

/* A label such as was_1c marks where an instruction was before an edit. A jump to 0x1c then goes to that
 * label. */
#define FORMER_PC_LABEL "was_%x"
