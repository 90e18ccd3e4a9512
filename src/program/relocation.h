/* Where a scene's instructions are after an edit. The old and the new are matched as `diff` matches lines, so
 * it does not matter how the edit was made. */
#pragma once

#include "program/flow.h"

/* The pcs from `start` up to `end`. */
typedef struct {
    int32_t start, end;
    bool is_entry; /* callers come to its start, whatever instruction is there */
} CodeRange;

typedef ARRAY(CodeRange) CodeRanges;

/* Where records share a space, code stays in place unless it is listed here, in the order of its source. */
typedef struct {
    CodeRanges before, after;
} Move;

/* A row of a listing, and where it went. */
typedef struct {
    int32_t pc;
    uint32_t size;
    uint64_t key; /* equal for rows that differ only in where they jump */
    Location now;
    bool kept; /* if not, `now` is what took its place, or else what followed it */
} MovedRow;

typedef ARRAY(MovedRow) MovedRows;

/* A record as it was. */
typedef struct {
    Record record; /* without its strings */
    int now;       /* its index, or NOWHERE if it is gone */
    MovedRows rows;
} MovedRecord;

typedef struct {
    int scene;
    Buffer bytes; /* the scene's, as they were */
    ARRAY(MovedRecord) records;
    ARRAY(Location) entries; /* which stay at their pcs */
} Relocation;

/* Call the first before the scene changes, with the move's `before`, and the second after. */
Relocation relocation_begin(const Program *program, int scene, const CodeRanges *ranges);
void relocation_finish(Relocation *relocation, const Program *program, const Move *move);
void relocation_free(Relocation *relocation);

/* The new place of an old one, which may be in any scene. Its record is NOWHERE if that is gone. */
Location relocate(const Relocation *relocation, Location location);

/* Moves a place that follows an instruction, such as where a call returns to, so that it still does. False if
 * that instruction is gone. */
bool relocate_after(const Relocation *relocation, Location *location);

/* The same as `relocate` for an offset in the scene's bytes. One between records keeps its distance from the
 * one before. */
uint32_t relocate_offset(const Relocation *relocation, const Program *program, uint32_t offset);
