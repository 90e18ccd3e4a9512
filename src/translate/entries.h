/* The ids of a scene's passages. An entry is known by its words and by a context such as
 * "harbor/KEEPER/page#2", which holds no offset and no record's number, so that other edits leave it alone.
 * The files of one scene share their entries. */
#pragma once

#include "game/wording.h"

typedef struct {
    PassageList passages;
    StringList contexts; /* parallel */
} SceneEntries;

SceneEntries scene_entries(const Program *program, int scene);
void scene_entries_free(SceneEntries *entries);

uint64_t entry_key(const char *context, const char *words);

/* The name of the scene that a context is in. The caller frees it. */
char *context_scene(const char *context);
uint64_t context_scene_key(const char *context);

/* Whether two differ in no more than their counts. */
bool contexts_agree(const char *first, const char *second);
