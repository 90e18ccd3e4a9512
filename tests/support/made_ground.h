/* A scene whose map is drawn as text. */
#pragma once

#include "support/made_archive.h"

/* Where a drawing's first character lies. Its rows go up in z. */
enum { DRAWING_ORIGIN = 10 };

/* Everything outside the drawing is wall, as is `#`. A digit starts that cutscene, and `a` is the object with
 * record 0, `b` the next. `>` teleports to `<`. Tiles of `^` lie above a ledge. A new game starts on `@`. */
void made_drawn_scene(MadeArchive *entries, const char *name, const char *drawing, const char *source);

/* The start of an archive in which a new game goes straight to a scene. `landing` is a tile, as in "10, 10".
 */
MadeArchive made_opening(const char *scene, const char *landing);

/* Opens an archive with that one scene, and loads it. */
void open_drawn_scene(const char *drawing, const char *source);
