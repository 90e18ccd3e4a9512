#include "games/legaia/isa/names.h"

#include "embedded.h"
#include "games/legaia/isa/kinds.h"
#include "games/legaia/isa/ram_map.h"

void names_add_engine(Symbols *symbols)
{
    symbols_add_table(symbols, embedded_field_names_tsv,
                      (Kind[]){KIND_GFLAG, KIND_LFLAG, KIND_CFLAG, KIND_ANY});
    symbols_add_built_in(symbols, KIND_CONTEXT, ID_PLAYER, "player", "the party's leader");
    symbols_add_built_in(symbols, KIND_CONTEXT, ID_SYSTEM, "system", "the scene's own script");
}

void names_add_retail(Symbols *symbols)
{
    symbols_add_table(symbols, embedded_field_names_tsv, legaia_kinds);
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
