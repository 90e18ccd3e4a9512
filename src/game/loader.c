#include "game/loader.h"

#include "formats/packing.h"

#include <ctype.h>

enum { NAME_PART_LIMIT = 64 };

void loading_note_input(const Loading *loading, const char *path)
{
    if (loading->inputs) array_push(loading->inputs, copy_string(path));
}

bool loading_read(const Loading *loading, File *file, const char *path)
{
    loading_note_input(loading, path);
    return file_open_unpacked(file, path, loading->progress, loading->error);
}

Source loading_source(const Loading *loading)
{
    return (Source){loading->file.path, file_bytes(&loading->file), .is_fileless = loading->options->source,
                    .progress = loading->progress};
}

void loading_note_source(const Loading *loading, const Scene *scene)
{
    for (size_t i = 1; scene->source && i < scene->source->paths.count; i++)
        loading_note_input(loading, scene->source->paths.items[i]);
}

char *split_block(const char *name, int *block)
{
    const char *colon = strrchr(name, ':');
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    bool has_block = digits >= 1 && digits <= 4 && !colon[1 + digits] && !path_exists(name);
    *block = has_block ? (int)strtol(colon + 1, NULL, 10) : NOWHERE;
    return copy_chars(name, has_block ? (size_t)(colon - name) : strlen(name));
}

void release_add_part(Text *text, const char *part)
{
    text_add_char(text, '-');
    for (size_t i = 0; part[i] && i < NAME_PART_LIMIT; i++)
        text_add_char(text,
                      (char)(isalnum((uint8_t)part[i]) || part[i] == '-' || part[i] & 0x80 ? part[i] : '_'));
}
