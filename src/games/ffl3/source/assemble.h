/* The acc24 assembler. docs/reference/acc24.md describes its language. */
#pragma once

#include "games/ffl3/isa/program.h"
#include "source/assembly.h"

enum { SEGMENT_LIMIT = 1024 };

/* Bytes that belong at one address. Each `.org` starts another. */
typedef struct {
    int32_t address;
    Buffer bytes;
    int line; /* of the source, where it starts */
} Segment;

typedef struct {
    ARRAY(Segment) segments; /* in the source's order; none is empty, and no two overlap */
    IntList entries;         /* the commands that the one before does not lead to */
    Symbols names;           /* the labels, and what `.variable`, `.code` and `.native` define */
    SourceMarks marks;       /* if the source has a map */
} Assembled;

/* Assembles source, which may be one line, from `address` on. It may use the `known` names.
 * The caller frees the result even after an error. */
bool acc24_assemble(const Symbols *known, Source source, uint16_t address, Assembled *result, Error *error);
void assembled_free(Assembled *assembled);

/* Gives a program the bytes, the entries and the names. */
void acc24_program_add_assembled(Acc24Program *program, const Assembled *assembled);

/* What assembling one command needs to know. */
typedef struct {
    Assembly *assembly;
    const Symbols *defined, *known; /* the source's own names come first */
} CommandSource;

/* Takes a command from the assembly's lexer and appends its bytes. */
bool acc24_assemble_command(const CommandSource *source, Buffer *out);

/* Takes an address: hex, a constant, a label or a name of `kind`, with an optional offset. `is_label` may be
 * null. */
bool acc24_parse_address(const CommandSource *source, Kind kind, int64_t *address, bool *is_label);
