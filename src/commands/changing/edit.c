/* Commands that change a script, and run the user's inputs again on the new code. */
#include "commands/changing/edit.h"

#include "base/lines.h"
#include "expr/location.h"
#include "formats/packing.h"
#include "shell/editing.h"
#include "shell/present.h"
#include "shell/reloading.h"
#include "shell/running.h"
#include "shell/typed_notes.h"

static const Editing *editing_of(const Session *session)
{
    return session_machine(session)->game->editing;
}

/* `is_all_kept`, which may be null, says whether its comments and labels all became notes. */
static bool try_splice(Session *session, const Splice *splice, bool *is_all_kept, Reply *reply)
{
    Location at = splice->at;
    Program *program = session_machine(session)->program;
    SCOPED_BY(revisions_free) RevisionList revisions = {0};
    array_push(&revisions, (Revision){at.scene});
    SCOPED Text title = {0};
    text_add(&title, "the edit at ");
    program_add_location(program, &title, at, program_names_scenes(program) ? NOWHERE : at.scene);
    if (!splice_revise(program, splice, revisions.items, &reply->error)) return false;
    SCOPED_BY(typed_notes_free) TypedNotes typed = typed_notes_find(program, splice, revisions.items);
    if (!session_edit(session, &(Edit){text_string(&title), &revisions, .splice = splice}, reply))
        return false;
    bool kept = typed_notes_keep(session, at, &typed, reply);
    if (is_all_kept) *is_all_kept = kept;
    return true;
}

/* Takes the file and the line off a message, and returns the line or 0. */
static int take_place(Error *error)
{
    int line = error->line;
    error_set(error, "%s", error->message + error->cause);
    return line;
}

bool edit_instruction(Session *session, Location at, const char *instruction, Reply *reply)
{
    const Machine *machine = session_machine(session);
    bool ok = (location_is_aside(machine->program, at) ||
               location_settle(machine, &(Location){at.scene, at.record, at.pc}, &reply->error)) &&
              try_splice(session, &(Splice){at, instruction}, NULL, reply);
    if (!ok) take_place(&reply->error);
    return ok;
}

static bool replace_from_file(Session *session, Location at, const char *path, Reply *reply)
{
    SCOPED_BY(file_close) File file = {0};
    return file_open_text(&file, path, &reply->error) &&
           try_splice(session, &(Splice){at, .source = {path, file_bytes(&file)}}, NULL, reply);
}

/* `line` counts the excerpt's lines. The reply is a failure until a front end has served it. */
static bool want_editor(Scratch *scratch, int line, Reply *reply)
{
    Error remark = scratch->problem;
    if (!remark.message[0])
        error_set(&remark, "save this and leave the editor to try it");
    else if (line)
        error_locate(&remark, "error in line %d", line + 1);
    else
        error_locate(&remark, "error");
    if (!scratch_write(scratch, remark.message, &reply->error)) return false;
    free(reply->subject);
    reply->subject = copy_string(scratch->path);
    reply->line = line + 1;
    reply->want = WANT_EDITOR;
    return reply_fail(reply, "no editor can be started from here; give an instruction, or --from FILE");
}

static bool open_in_editor(Session *session, Location at, Reply *reply)
{
    Scratch *scratch = &session_tab(session)->edits->scratch;
    Excerpt excerpt = {0};
    bool ok =
        editing_of(session)->extract(session_machine(session)->program, at, NULL, &excerpt, &reply->error) &&
        scratch_open(scratch, at, &excerpt.text, &reply->error) &&
        want_editor(scratch, scratch->problem.message[0] ? scratch->problem_line : excerpt.line, reply);
    array_free(&excerpt.text);
    return ok;
}

static bool keep_for_later(const Scratch *scratch, const char *cause, Reply *reply)
{
    if (!scratch_has_work(scratch)) return reply_fail(reply, "%s; nothing has changed", cause);
    return reply_fail(reply, "%s\nYour text is kept in %s, and the same `edit` opens it again.", cause,
                      scratch->path);
}

static bool leave_unchanged(const Scratch *scratch, Reply *reply)
{
    reply_set(reply, "changed", json_false());
    reply_say(reply, "Nothing has changed.");
    if (scratch->is_lent)
        reply_say(reply,
                  "If your editor is still open, save %s there and give the same `edit` again. With an "
                  "option such as --wait in EDITOR, it is waited for.",
                  scratch->path);
    return true;
}

static bool take_edited_text(Session *session, Scratch *scratch, const char *failure, Reply *reply)
{
    bool changed = false, is_all_kept = false, was_lent = scratch->is_lent;
    if (!scratch_read(scratch, &changed, &reply->error)) return false;
    if (failure) {
        scratch->is_lent = was_lent;
        return keep_for_later(scratch, failure, reply);
    }
    if (!text_string(&scratch->text)[strspn(text_string(&scratch->text), " \t\n")]) scratch_discard(scratch);
    if (!scratch_has_work(scratch)) return leave_unchanged(scratch, reply);
    Splice splice = {scratch->at, .source = {scratch->path, text_bytes(&scratch->text)}};
    if (try_splice(session, &splice, &is_all_kept, reply)) {
        if (!is_all_kept) reply_say(reply, "Your text is kept in %s.", scratch->path);
        (is_all_kept ? scratch_discard : scratch_leave)(scratch);
        return true;
    }

    /* An editor that is a script, or a user who gives up, must not be asked for ever. */
    int line = take_place(&reply->error);
    bool progress = changed && !same(reply->error.message, scratch->problem.message);
    scratch->problem = reply->error;
    scratch->problem_line = line;
    return progress ? want_editor(scratch, line, reply)
                    : keep_for_later(scratch, scratch->problem.message, reply);
}

void edit_resume(Session *session, Reply *reply, const char *failure)
{
    Scratch *scratch = &session_tab(session)->edits->scratch;
    reply->want = WANT_NOTHING;
    reply->ok = take_edited_text(session, scratch, failure, reply);
}

static bool edit(Session *session, const Args *args, Reply *reply)
{
    const char *instruction = arg_text(args, "INSTRUCTION"), *file = arg_text(args, "--from");
    Location at = arg(args, "LOC") ? arg(args, "LOC")->location : debugger_here(session_debugger(session));
    if (!session_can_edit(session, reply)) return false;
    if (at.record == NOWHERE) return reply_fail(reply, "no script is selected; say which to edit");
    if (instruction && file) return reply_fail(reply, "give an instruction or --from, not both");
    if (instruction) return edit_instruction(session, at, instruction, reply);
    return file ? replace_from_file(session, at, file, reply) : open_in_editor(session, at, reply);
}

/* The source that the machine was opened with, which may have followed a ROM, and all that it includes. */
static StringList source_files(const Program *program)
{
    StringList files = {0};
    const SourceMap *map =
        program->has_archive || !program->scenes.count ? NULL : program_scene(program, 0)->source;
    if (map && !path_is_special(map->paths.items[0]))
        array_each (path, &map->paths)
            array_push(&files, copy_string(*path));
    return files;
}

/* Source alone is an edit, which forks and a state follow. With a disc it is not, as edits of other scenes
 * must outlast it. Nor is it under a translation, or where records change their numbers: only opening it
 * again finds those. */
static bool reload(Session *session, const Args *args, Reply *reply)
{
    Tab *tab = session_tab(session);
    Program *program = tab->debugger->machine->program;
    if (!tab->edits->origin.files.count) return reply_fail(reply, "%s is not from a file", program->title);
    SCOPED_BY(strings_free)
    StringList sources =
        editing_of(session) && !program->translation ? source_files(program) : (StringList){0};
    if (tab_files_have_changed(tab, &sources)) return session_reopen(session, args, reply);
    if (!sources.count) {
        reply_set(reply, "changed", json_false());
        reply_say(reply, "No file has changed.");
        return true;
    }
    SCOPED_BY(revisions_free) RevisionList revisions = {0};
    Edit edit = {"the last `reload`", &revisions, .is_saved = true, .is_reload = true};
    bool ok = session_can_edit(session, reply) && edit_may_discard(session, tab, args, reply) &&
              revisions_add_file(&revisions, program, 0, sources.items[0], &session->inputs,
                                 &session->progress, &reply->error);
    if (ok && revisions.items->renumbers) return session_reopen(session, args, reply);
    ok = ok && session_edit(session, &edit, reply);
    tab_note_reading(tab, &sources, ok);
    return ok;
}

static bool undo(Session *session, const Args *args, Reply *reply)
{
    return session_undo(session, reply);
}

static bool replay(Session *session, const Args *args, Reply *reply)
{
    Tab *tab = session_tab(session);
    if (!tab->waiting.acts.count && !tab->waiting.marks.count)
        return reply_fail(reply, "nothing waits to be replayed");
    if (arg(args, "--drop")) {
        recording_free(&tab->waiting);
        return true;
    }
    if (!recording_resume(&(Driver){tab->debugger, &session->progress}, &tab->waiting, &reply->error))
        return false;
    session_replay(session, tab, reply);
    return true;
}

void show_edit(const json_t *data, Text *text)
{
    if (json_object_get(data, "stop")) show_stop(data, text);
}

static bool list_free(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    if (!editing_of(session) || !editing_of(session)->free_space)
        return reply_fail(reply, "%s scripts grow where they are, so they need no free space",
                          machine->game->name);
    SCOPED FreeList spaces = {0};
    SCOPED Text remarks = {0};
    editing_of(session)->free_space(machine, &spaces, &remarks);
    json_t *rows = json_put_array(reply->data, "free");
    array_each (space, &spaces)
        json_array_append_new(rows, json_pack("{s:s,s:s,s:I}", "kind", space->kind, "where", space->where,
                                              "size", (json_int_t)space->size));
    if (!spaces.count) reply_say(reply, "Nothing is free.");
    if (remarks.count) reply_say(reply, "%s", text_string(&remarks));
    return true;
}

const Command edit_commands[] = {
    {"edit", NULL, "[LOC] [INSTRUCTION...] [--from FILE]", edit, show_edit, SWITCHES,
     "Change a script, and replay your inputs on the new code.",
     "It opens the record or subroutine at LOC in $VISUAL or $EDITOR, or takes its new source from FILE. An "
     "INSTRUCTION replaces only the one at LOC. Breakpoints and names follow their instructions. No file "
     "changes until `patch` writes one."},
    {"undo", NULL, "", undo, show_edit, SWITCHES,
     "Take back the last edit, and replay your inputs on the old code."},
    {"replay", NULL, "[--drop]", replay, show_edit, MOVES,
     "Go on with the inputs that an edit's replay did not reach.",
     "If you have acted since, they go on from the present. --drop forgets them."},
    {"reload", NULL, "[--force]", reload, show_edit, SWITCHES,
     "Take up the files that have changed, and replay your inputs on them.",
     "Breakpoints follow their instructions. Source takes the place of your edits. On a new disc or ROM they "
     "are made again, and --force drops any that no longer fit."},
    {"info free", NULL, "", list_free, NULL, 0, "List the ROM and the variables that nothing uses.",
     .table = {"free", "kind where size"}},
    {0},
};
