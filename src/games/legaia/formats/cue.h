/* Cue sheets. The first file of one holds the game, and any others hold further tracks. */
#pragma once

#include "base/text.h"

typedef struct {
    char file[1024]; /* the first, as the sheet spells it */
    size_t start_sectors;
    int track_count;
    int tracks_in_image; /* of those, in the first file */
} CueSheet;

/* False if the text has no FILE line followed by a TRACK line. */
bool cue_parse(Bytes text, CueSheet *sheet);

/* The number of sectors in a time such as 00:02:00. */
size_t cue_parse_time(const char *text);
void cue_add_time(Text *text, size_t sectors);

/* The path of the image that the sheet at `cue_path` means, or NULL. The caller frees it. */
char *cue_find_image(const CueSheet *sheet, const char *cue_path);

/* The paths of its other files, whether or not they exist. */
StringList cue_other_files(Bytes text, const char *cue_path);

/* Appends a sheet again with other names for its files, once the first track has grown by some sectors. */
void cue_add_copy(Bytes text, const StringList *names, size_t growth, Text *out);
