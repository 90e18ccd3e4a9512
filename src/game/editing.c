#include "game/editing.h"

void revision_free(Revision *revision)
{
    array_free(&revision->bytes);
    symbols_free(&revision->names);
    array_free(&revision->remarks);
    array_free(&revision->move.before);
    array_free(&revision->move.after);
    program_release(revision->draft);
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
