/* The field assembler. docs/field-source.md describes its language. */
#pragma once

#include "game/editing.h"
#include "games/legaia/isa/program.h"
#include "source/assembly.h"

/* Assembles source into a program of one scene, which holds the bytes and the names that the source defines.
 * Text with no `.record` gives plain bytecode instead of a MAN. NULL on an error. */
FieldProgram *field_assemble(const char *path, Bytes source, Region region, Error *error);

/* The same for parts that read as one. A character table takes the place of any that the source names. */
FieldProgram *field_assemble_parts(const Source *parts, size_t count, Region region, Tbl *table,
                                   Error *error);

/* A label such as was_1c marks where an instruction was before an edit. A jump to 0x1c then goes to that
 * label. */
#define FORMER_PC_LABEL "was_%x"

/* What assembling one instruction needs to know. */
typedef struct {
    Assembly *assembly;
    const FieldProgram *program;
    const Symbols *retail; /* names to fall back on, or NULL */
    int scene;
    int scope; /* of labels */
    int32_t pc;
    FormSet set;
} InstructionSource;

/* Takes an instruction, or a line of hex bytes, from the assembly's lexer and appends it. */
bool field_assemble_instruction(const InstructionSource *source, Buffer *out);

/* Takes a tile such as 17 or 17.5, and gives its byte. */
bool field_parse_tile(Lexer *lexer, const char *what, int64_t *byte);

/* Takes `[a, b, ...]` and appends each as `size` bytes. */
bool field_parse_list(const InstructionSource *source, const char *what, Kind kind, size_t size, Buffer *out);
