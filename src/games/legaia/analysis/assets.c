/* The archive's entries as a whole: what each holds. */
#include "games/legaia/analysis/analysis.h"
#include "games/legaia/formats/map.h"

bool field_asset(const Program *program, size_t index, Asset *asset, Buffer *bytes)
{
    const Archive *archive = &field_program(program)->archive;
    if (index >= (size_t)archive->entry_count) return false;
    *asset = (Asset){.entry = (int)index, .group = "", .total = (size_t)archive->entry_count};
    array_each (block, &archive->blocks)
        if (asset->entry >= block->first && asset->entry < block->end) asset->group = block->name;
    array_each (scene, &field_program(program)->scenes) {
        if (!scene->block) continue;
        asset->holds_script |=
            asset->entry == scene->carrier.entry ||
            (asset->entry == scene->block->first && block_has_map(archive, scene->block)) ||
            (asset->entry == scene->block->first + 1 && block_has_extra_triggers(archive, scene->block));
        if (asset->entry != scene->carrier.entry) continue;
        asset->scene_offset = scene->carrier.payload_offset;
        asset->scene_size = scene->carrier.stored_size;
    }
    Extent entry = archive_entry(archive, asset->entry);
    extent_read(&entry, 0, entry.size, bytes);
    return true;
}
