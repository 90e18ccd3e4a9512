#include "game/wording.h"

void passage_free(Passage *passage)
{
    array_free(&passage->lines);
    free(passage->words);
    free(passage->own_words);
    strings_free(&passage->inserts);
}

void passages_free(PassageList *passages)
{
    array_each (passage, passages)
        passage_free(passage);
    array_free(passages);
}

uint64_t passage_key(const Passage *passage)
{
    return bytes_hash(buffer_bytes(&passage->lines), (uint64_t)passage->at.scene);
}

bool passages_insert(const Passage *passages, size_t count, const char *insert)
{
    for (size_t i = 0; i < count; i++)
        if (strings_find(&passages[i].inserts, insert)) return true;
    return false;
}
