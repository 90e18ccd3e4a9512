/* Where a scene's instructions are after an edit. The old and the new are matched as `diff` matches lines, so
 * it does not matter how the edit was made. */
#pragma once

#include "machine/vm.h"

/* Code that was rewritten somewhere else. */
typedef struct {
    Location from, to;
    uint32_t old_size, new_size;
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
} Relocation;

/* Call the first before the scene changes, and the second after. */
Relocation relocation_begin(const Program *program, int scene);
void relocation_finish(Relocation *relocation, const Program *program, const Move *move);
void relocation_free(Relocation *relocation);

/* The new place of an old one, which may be in any scene. Its record is NOWHERE if that is gone. */
Location relocate(const Relocation *relocation, Location location);

/* The same for an offset in the scene's bytes. Those after the last record keep their distance from the end.
 */
uint32_t relocate_offset(const Relocation *relocation, const Program *program, uint32_t offset);
