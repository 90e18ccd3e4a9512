/* A PROT.DAT and its CDNAME.TXT, put together entry by entry. */
#pragma once

#include "base/text.h"
#include "games/legaia/formats/map.h"

typedef struct {
    Buffer data;
    IntList starts; /* of each entry, in sectors of `data` */
    Text names;
} MadeArchive;

/* Names the block that starts with the next entry. */
void made_block(MadeArchive *entries, const char *name);

/* Starts an entry, whose bytes are to be appended to what this returns. */
Buffer *made_entry(MadeArchive *entries);

/* Adds filler until the next entry has this number. */
void made_filler(MadeArchive *entries, size_t next);

/* The bytes of PROT.DAT. No entry may be added afterwards. */
Buffer made_archive_bytes(MadeArchive *entries);
void made_archive_free(MadeArchive *entries);

/* Writes both files, opens them in the test's session and frees `entries`. */
const Archive *made_archive_open(MadeArchive *entries);

/* Appends zeros up to a multiple of this size. */
void made_padding(Buffer *buffer, size_t multiple);

/* Each appends to `out`. A list of assets ends with one of type 0. */
typedef struct {
    uint32_t type;
    Bytes bytes;
} MadeAsset;

void made_bundle(Buffer *out, const MadeAsset *assets);
void made_stream(Buffer *out, const MadeAsset *assets);

/* Empties the two lists of rows. */
void made_triggers(Buffer *out, Buffer *teleports, Buffer *starts);
void made_row(Buffer *rows, int x, int z, int third, int fourth);

/* These last until the test ends. Each clip has one bone, and `poses` poses. */
Bytes made_clips(size_t count, size_t poses);
Bytes made_man(const char *source);

typedef struct {
    uint8_t grids[MAP_TRIGGERS];
    Buffer rows[TRIGGER_KINDS];
} MadeMap;

/* Makes every tile a wall, and one tile floor. */
void made_map_walls(MadeMap *map);
void made_map_floor(MadeMap *map, int x, int z);

void made_map_teleport(MadeMap *map, int x, int z, int to_x, int to_z);
void made_map_trigger(MadeMap *map, int x, int z, int cutscene);
void made_map_object(MadeMap *map, int x, int z, int record);
void made_map_region(MadeMap *map, int x0, int z0, int x1, int z1, int type);

/* Adds a block with the map, whose rows it empties, and the source's scripts and effects. `clips` may be
 * empty. */
void made_scene(MadeArchive *entries, const char *name, const char *source, MadeMap *map, Bytes clips);
