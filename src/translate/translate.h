/* A game's text as a PO file, and such a file as edits. */
#pragma once

#include "game/wording.h"
#include "program/translation.h"

/* Fails for a game whose text cannot be translated. */
bool require_wording(const Program *program, Error *error);

typedef struct {
    Text text;
    size_t entries, scenes;
} Catalogue;

/* The caller frees its text, even on failure. */
bool translation_export(Program *program, Catalogue *catalogue, const Progress *progress, Error *error);

/* Appends a revision for each scene that the file translates, and sets the program's `translation`. An entry
 * that does not fit is only noted there. */
bool translation_apply(Program *program, const char *path, RevisionList *revisions, const Progress *progress,
                       Error *error);

/* Appends a line on how much is translated, and one for each of the first entries that were refused. */
void translation_add_summary(const Translation *translation, Text *text);
