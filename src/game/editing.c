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
