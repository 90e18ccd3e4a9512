/* What must not be lost or overwritten without the user's word. */
#include "command/edit.h"
#include "command/present.h"
#include "edit/edits.h"
#include "edit/notes.h"

static void add_input(Edits *edits, const char *path)
{
    if (!path) return;
    const char *block = path_exists(path) ? NULL : strrchr(path, ':'); /* as in card.mcr:2 */
    array_push(&edits->inputs, copy_chars(path, block ? (size_t)(block - path) : strlen(path)));
}

void edit_note_inputs(Tab *tab, const OpenOptions *options)
{
    add_input(tab->edits, options->file);
    if (options->scene && path_exists(options->scene)) add_input(tab->edits, options->scene);
    tab->edits->named = tab->edits->inputs.count;
    add_input(tab->edits, options->save);
    add_input(tab->edits, options->state);
    add_input(tab->edits, options->table);
    add_input(tab->edits, tab->notes->path);
    array_each (patch, &options->patches)
        add_input(tab->edits, *patch);
    tab->edits->patched = options->patches.count > 0;
}

/* The reply's error has the reason so far. */
static bool want_consent(const Args *args, const char *question, const char *effect, Reply *reply)
{
    Text text = {0};
    text_printf(&text, "%s. %s", reply->error.message, question);
    reply_set(reply, "question", json_take_text(&text));
    text_printf(&text, "%s --force", args->line);
    reply->subject = text_take(&text);
    reply->want = WANT_CONSENT;
    return reply_fail(reply, "%s; --force %s", reply->error.message, effect);
}

bool edit_may_discard(const Session *session, const Tab *tab, const Args *args, Reply *reply)
{
    const Program *program = tab->debugger->machine->program;
    int scene = edits_unsaved(tab->edits, program);
    if (scene == NOWHERE || !session->interactive || arg(args, "--force")) return true;
    error_set(&reply->error, "%s has edits that `patch` has not written",
              program_scene(program, scene)->name);
    return want_consent(args, "Discard them?", "discards them", reply);
}

static bool is_input(const Tab *tab, const char *path)
{
    array_each (input, &tab->edits->inputs)
        if (path_same_file(path, *input)) return true;
    const Program *program = tab->debugger->machine->program;
    const Editing *editing = program->vm->editing;
    const char *game = editing && editing->game_path ? editing->game_path(program) : NULL;
    return game && path_same_file(path, game);
}

bool edit_may_write(const Session *session, const char *path, bool replace, const Args *args, Reply *reply)
{
    array_each (tab, &session->tabs)
        if (is_input(*tab, path))
            return reply_fail(reply, "%s is the file that is being read; name another", path);
    if (replace || !path_exists(path)) return true;
    error_set(&reply->error, "%s exists", path);
    return want_consent(args, "Replace it?", "replaces it", reply);
}
