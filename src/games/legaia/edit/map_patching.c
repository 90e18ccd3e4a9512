/* The part of a patch that is in scenes' maps. */
#include "games/legaia/edit/editing.h"
#include "games/legaia/formats/map_rows.h"

static Bytes rows_of(const Revision *revision)
{
    return scene_files_of(buffer_bytes(&revision->bytes)).rows;
}

/* The block whose map a revision changes, or NULL. */
static const Block *changed_block(const FieldProgram *game, const Revision *revision)
{
    return rows_of(revision).size ? field_scene(&game->base, revision->scene)->block : NULL;
}

static Buffer changed_map(const FieldProgram *game, const Revision *revision)
{
    Buffer map = {0};
    block_read_map(&game->archive, changed_block(game, revision), &map);
    map_put_rows(&map, rows_of(revision));
    return map;
}

static bool write_map(const FieldProgram *game, const Revision *revision, Rebuild *rebuild, Error *error)
{
    const Block *block = changed_block(game, revision);
    SCOPED Buffer old = {0}, new = changed_map(game, revision);
    block_read_map(&game->archive, block, &old);
    const size_t starts[] = {0, MAP_FILE_SIZE, MAP_SIZE};
    for (int i = 0; i < TRIGGER_BLOCKS; i++) {
        Bytes file = bytes_slice(buffer_bytes(&new), starts[i], starts[i + 1] - starts[i]);
        if (!bytes_match(buffer_bytes(&old), starts[i], file.data, file.size) &&
            !rebuild_entry(rebuild, block->first + i, file, error))
            return false;
    }
    return true;
}

bool field_write_maps(const FieldProgram *game, const Patching *patching, Rebuild *rebuild, Error *error)
{
    for (const Revision *each = patching->revisions; each < patching->revisions + patching->count; each++) {
        const Block *block = changed_block(game, each);
        if (!block) continue;
        for (const Revision *other = patching->revisions; other < each; other++)
            if (changed_block(game, other) == block && !bytes_equal(rows_of(other), rows_of(each)))
                return fail(error, "the two files of %s share their map, which has been changed in two ways",
                            block->name);
        if (!write_map(game, each, rebuild, error)) return false;
    }
    return true;
}

bool field_verify_maps(const FieldProgram *game, const Patching *patching, const Archive *written,
                       Error *error)
{
    for (const Revision *each = patching->revisions; each < patching->revisions + patching->count; each++) {
        const Block *block = changed_block(game, each);
        if (!block) continue;
        SCOPED Buffer wanted = changed_map(game, each), found = {0};
        block_read_map(written, block, &found);
        if (!bytes_equal(buffer_bytes(&wanted), buffer_bytes(&found)))
            return fail(error, "the map of %s does not read back as it should", block->name);
    }
    return true;
}
