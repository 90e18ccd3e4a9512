#include "translate/entries.h"

#include "translate/translate.h"

bool require_wording(const Program *program, Error *error)
{
    return program->game->wording
               ? flow_may_walk(program, error)
               : fail(error, "%s text is not in the scripts, so it has no PO file", program->game->name);
}

SceneEntries scene_entries(const Program *program, int scene)
{
    SceneEntries entries = {0};
    SCOPED_BY(map_free) Map counts = {0};
    program->game->wording->passages(program, scene, &entries.passages);
    array_each (passage, &entries.passages) {
        const Record *record = program_record(program, passage->at);
        Text context = {0};
        text_printf(&context, "%s/%s/%s", program_scene(program, scene)->name,
                    record->title ? record->title : record->role, passage->kind->name);
        uint64_t key = entry_key(context.items, passage->own_words ? passage->own_words : passage->words);
        uint64_t count = map_count_up(&counts, key);
        if (count > 1) text_printf(&context, "#%d", (int)count);
        array_push(&entries.contexts, text_take(&context));
    }
    return entries;
}

void scene_entries_free(SceneEntries *entries)
{
    passages_free(&entries->passages);
    strings_free(&entries->contexts);
}

uint64_t entry_key(const char *context, const char *words)
{
    return bytes_hash(bytes_of_string(words), bytes_hash(bytes_of_string(context), 0));
}

char *context_scene(const char *context)
{
    return copy_chars(context, strcspn(context, "/"));
}

uint64_t context_scene_key(const char *context)
{
    return bytes_hash((Bytes){(const uint8_t *)context, strcspn(context, "/")}, 0);
}

bool contexts_agree(const char *first, const char *second)
{
    size_t length = strcspn(first, "#");
    return length == strcspn(second, "#") && memcmp(first, second, length) == 0;
}
