#include "program/translation.h"

void translation_free(Translation *translation)
{
    if (!translation) return;
    array_each (misfit, &translation->misfits)
        free(misfit->message);
    array_free(&translation->misfits);
    array_free(&translation->tallies);
    map_free(&translation->lines);
    free(translation->path);
    free(translation);
}

SceneTally translation_total(const Translation *translation)
{
    SceneTally total = {NOWHERE};
    array_each (tally, &translation->tallies) {
        total.entries += tally->entries;
        total.translated += tally->translated;
        total.fuzzy += tally->fuzzy;
        total.refused += tally->refused;
    }
    return total;
}

bool translation_covers(const Translation *translation, int scene)
{
    if (translation)
        array_each (tally, &translation->tallies)
            if (tally->scene == scene) return tally->translated > 0;
    return false;
}

size_t translation_count_misfits(const Translation *translation, MisfitKind kind)
{
    size_t count = 0;
    array_each (misfit, &translation->misfits)
        count += misfit->kind == kind;
    return count;
}
