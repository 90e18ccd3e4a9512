#include "games/legaia/isa/names.h"

#include "games/legaia/isa/ram_map.h"

#include "embedded.h"
#include "games/legaia/isa/kinds.h"

static bool is_engine_kind(Kind kind)
{
    return kind == KIND_GFLAG || kind == KIND_LFLAG || kind == KIND_CFLAG;
}

/* A row is kind, id, name and meaning. Comments and the heading name no kind. */
static void add_rows(Symbols *symbols, bool engine)
{
    for (const char *row = embedded_field_names_tsv; *row; row = strchr(row, '\n') + 1) {
        size_t kind_length = strcspn(row, "\t\n");
        Kind kind = kind_named(legaia_kinds, row, kind_length);
        if (kind == KIND_ANY || is_engine_kind(kind) != engine) continue;
        char *rest = NULL;
        long id = strtol(row + kind_length, &rest, 0);
        char *name = copy_chars(rest + 1, strcspn(rest + 1, "\n")), *meaning = strchr(name, '\t');
        *meaning++ = '\0';
        bool defined =
            symbols_find(symbols, kind, id, EVERY_SCENE) || symbols_named(symbols, kind, name, EVERY_SCENE);
        if (!defined) symbols_add(symbols, kind, id, EVERY_SCENE, name, meaning)->built_in = true;
        free(name);
    }
}

void names_add_engine(Symbols *symbols)
{
    add_rows(symbols, true);
    symbols_add(symbols, KIND_CONTEXT, ID_PLAYER, EVERY_SCENE, "player", "the party's leader")->built_in =
        true;
    symbols_add(symbols, KIND_CONTEXT, ID_SYSTEM, EVERY_SCENE, "system", "the scene's own script")->built_in =
        true;
}

void names_add_retail(Symbols *symbols)
{
    add_rows(symbols, false);
}

bool names_know_scene(const char *name)
{
    char column[64];
    FORMAT(column, "\t%s\t", name);
    for (const char *found = embedded_field_names_tsv; (found = strstr(found + 1, column));) {
        const char *row = found;
        while (row[-1] != '\n')
            row--;
        if (starts_with(row, "scene\t")) return true;
    }
    return false;
}
