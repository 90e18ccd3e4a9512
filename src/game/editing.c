#include "game/editing.h"

#include "base/file.h"

void revision_free(Revision *revision)
{
    array_free(&revision->bytes);
    symbols_free(&revision->names);
    array_free(&revision->remarks);
    array_free(&revision->move.before);
    array_free(&revision->move.after);
    program_release(revision->draft);
    source_map_release(revision->source);
}

void revisions_free(RevisionList *revisions)
{
    array_each (revision, revisions)
        revision_free(revision);
    array_free(revisions);
}

Revision *revisions_find(const RevisionList *revisions, int scene)
{
    array_each (revision, revisions)
        if (revision->scene == scene) return revision;
    return NULL;
}

Revision revision_of_scene(const Program *program, int scene)
{
    const Editing *editing = program->game->editing;
    Revision revision = {scene, .draft = editing->draft_of ? editing->draft_of(program) : NULL};
    buffer_add(&revision.bytes, buffer_bytes(&program_scene(program, scene)->bytes));
    return revision;
}

bool revisions_add_file(RevisionList *revisions, Program *program, int scene, const char *path,
                        StringList *inputs, const Progress *progress, Error *error)
{
    SCOPED_BY(file_close) File file = {0};
    if (!file_open_text(&file, path, error)) return false;
    array_push(revisions, (Revision){scene});
    Revision *revision = array_last(revisions);
    if (!program->game->editing->assemble(program, (Source){path, file_bytes(&file), .progress = progress},
                                          revision, error))
        return false;
    strings_add_once(inputs, copy_string(path));
    if (revision->source)
        array_each (included, &revision->source->paths)
            strings_add_once(inputs, copy_string(*included));
    return revisions_find(revisions, revision->scene) == revision ||
           fail(error, "%s is given twice", program_scene(program, revision->scene)->name);
}
