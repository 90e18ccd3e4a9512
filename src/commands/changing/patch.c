/* `patch`: the edits, and any scenes given as source, as a patch or a new copy of the game. */
#include "edit/edits.h"
#include "edit/output.h"
#include "program/translation.h"
#include "shell/args.h"
#include "shell/consent.h"
#include "shell/present.h"

static bool add_source(Session *session, const char *name, const char *path, RevisionList *revisions,
                       Reply *reply)
{
    Program *program = session_machine(session)->program;
    int scene = NOWHERE;
    if (!program_require_scene(program, name, &scene, &reply->error) ||
        !revisions_add_file(revisions, program, scene, path, &session->inputs, &session->progress,
                            &reply->error))
        return false;
    const Text *remarks = &array_last(revisions)->remarks;
    if (remarks->count) reply_say(reply, "%s", text_string(remarks));
    return true;
}

static bool add_sources(Session *session, const Args *args, RevisionList *revisions, Reply *reply)
{
    if (!arg(args, "SCENE")) return true;
    SCOPED_BY(strings_free) StringList more = split_words(arg(args, "MORE") ? arg_text(args, "MORE") : "");
    bool ok = (arg(args, "SOURCE") && more.count % 2 == 0) ||
              reply_fail(reply, "a source file must follow each scene");
    ok = ok && add_source(session, arg_text(args, "SCENE"), arg_text(args, "SOURCE"), revisions, reply);
    for (size_t i = 0; ok && i < more.count; i += 2)
        ok = add_source(session, more.items[i], more.items[i + 1], revisions, reply);
    return ok;
}

static bool add_edits(const Edits *edits, Program *program, RevisionList *revisions, Reply *reply)
{
    const Editing *editing = program->game->editing;
    array_each (edited, &edits->scenes) {
        const Scene *scene = program_scene(program, edited->scene);
        const Revision *source = revisions_find(revisions, edited->scene);
        if (!source) array_push(revisions, revision_of_scene(program, edited->scene));
        if (!source || bytes_equal(buffer_bytes(&source->bytes), buffer_bytes(&scene->bytes))) continue;
        if (translation_covers(program->translation, edited->scene))
            return reply_fail(reply,
                              "the source would take the place of the translation of %s; give it as --source "
                              "FILE, and it is translated too",
                              scene->name);
        if (edits_are_unsaved(edits, edited->scene))
            return reply_fail(
                reply,
                "the source would take the place of your edits to %s; `disasm -o` writes source that "
                "has them, and `undo` takes them back",
                scene->name);
    }
    if (editing->changes_game && !revisions_find(revisions, 0))
        array_push(revisions, revision_of_scene(program, 0));
    return true;
}

/* Fails if a byte of the machine shows in a listing as other code than the program has. */
static bool check_stored_byte(const Machine *machine, int64_t address, Reply *reply)
{
    Location at;
    if (!machine_locate(machine, (uint32_t)address, &at) || program_record(machine->program, at)->is_ram)
        return true;
    Code listed = machine_code(machine, at.scene, at.record),
         own = program_code(machine->program, at.scene, at.record);
    if (bytes_equal(code_bytes(&listed, at.pc, 1), code_bytes(&own, at.pc, 1))) return true;
    SCOPED Text place = {0};
    program_add_location(machine->program, &place, at, at.scene);
    return reply_fail(
        reply,
        "you have written over the script at %s in this machine's memory, which no patch holds; go back "
        "to before that, and use `edit`",
        text_string(&place));
}

static bool check_stores(const Debugger *debugger, Reply *reply)
{
    array_each (input, &debugger->history.inputs) {
        const Act *act = &input->act;
        bool sets_memory = act->kind == ACT_SET && variable_is_memory(act->item.variable);
        int64_t address = sets_memory ? act->item.first : act->address;
        size_t size = sets_memory ? act->item.variable->size : act->bytes.count;
        for (size_t i = 0; i < size; i++)
            if (!check_stored_byte(debugger->machine, address + (int64_t)i, reply)) return false;
    }
    return true;
}

static bool changes_game(const Edits *edits, const Program *program, int scene, Bytes bytes)
{
    const Editing *editing = program->game->editing;
    return editing->changes_game && scene == 0 ? editing->changes_game(program, bytes)
                                               : !bytes_equal(bytes, edits_original(edits, scene));
}

/* Packing a scene again would change bytes of the game for nothing. */
static void drop_unchanged(const Edits *edits, const Program *program, RevisionList *revisions)
{
    for (size_t i = revisions->count; i--;) {
        Revision *revision = &revisions->items[i];
        if (changes_game(edits, program, revision->scene, buffer_bytes(&revision->bytes))) continue;
        revision_free(revision);
        array_remove(revisions, i);
    }
}

static bool has_changes(const Edits *edits, const Program *program)
{
    return edits->scenes.count || edits->origin.options.patches.count ||
           (program->game->editing->changes_game &&
            changes_game(edits, program, 0, buffer_bytes(&program_scene(program, 0)->bytes)));
}

static void report(Program *program, const Patching *patching, Reply *reply)
{
    json_t *scenes = json_put_array(reply->data, "scenes"), *files = json_put_array(reply->data, "files");
    SCOPED Text names = {0};
    for (size_t i = 0; i < patching->count; i++) {
        text_add(&names, i ? ", " : "");
        size_t start = names.count;
        program_add_scene_name(program, &names, patching->revisions[i].scene);
        json_array_append_new(scenes, json_text(text_string(&names) + start));
    }
    if (patching->remarks.count) reply_say(reply, "%s", text_string(&patching->remarks));
    array_each (file, &patching->files)
        json_array_append_new(files, json_pack("{s:o,s:I}", "path", json_text(file->path), "size",
                                               (json_int_t)file->bytes.count));
    const OutputFile *main = patching->files.items;
    reply_say(reply, "Wrote %s, %zu bytes, and read it back. Changed: %s.", main->path, main->bytes.count,
              names.count ? text_string(&names) : "no scene");
}

static bool write_patch(Session *session, const Args *args, const RevisionList *revisions, Reply *reply)
{
    Program *program = session_machine(session)->program;
    SCOPED ARRAY(Bytes) originals = {0};
    array_each (revision, revisions)
        array_push(&originals, edits_original(session_tab(session)->edits, revision->scene));
    SCOPED_BY(output_free)
    Patching patching = {arg_text(args, "-o"), revisions->items, originals.items, revisions->count,
                         &session->progress};
    bool ok = program->game->editing->build(program, &patching, &reply->error);
    array_each (overflow, &patching.overflows)
        if (patching.overflows.count > 1) reply_say(reply, "%s.", *overflow);
    array_each (file, &patching.files)
        ok = ok && may_write(session, &(Output){file->path}, args, reply);
    ok = ok && output_write(program, &patching, &reply->error);
    if (ok) report(program, &patching, reply);
    return ok;
}

/* A patch without them would look whole. */
static bool check_translation_fits(const Translation *translation, Reply *reply)
{
    if (translation)
        array_each (misfit, &translation->misfits)
            if (misfit->kind == MISFIT_REFUSED)
                return reply_fail(reply,
                                  "%s:%d: %s\nMend each entry that `info text` lists, or mark it fuzzy.",
                                  translation->path, misfit->line, misfit->message);
    return true;
}

static bool patch(Session *session, const Args *args, Reply *reply)
{
    Program *program = session_machine(session)->program;
    Edits *edits = session_tab(session)->edits;
    if (!program->game->editing)
        return reply_fail(reply, "%s scripts cannot be patched", program->game->name);
    if (!check_stores(session_debugger(session), reply) ||
        !check_translation_fits(program->translation, reply))
        return false;
    if (!arg(args, "SCENE") && !has_changes(edits, program))
        return reply_fail(reply,
                          "there is nothing to write; `edit` something, or name a scene and its source");

    SCOPED_BY(revisions_free) RevisionList revisions = {0};
    bool ok = may_write(session, &(Output){arg_text(args, "-o")}, args, reply) &&
              add_sources(session, args, &revisions, reply) && add_edits(edits, program, &revisions, reply);
    if (ok) drop_unchanged(edits, program, &revisions);
    ok = ok && write_patch(session, args, &revisions, reply);
    if (ok) edits_mark_saved(edits, NOWHERE);
    return ok;
}

const Command patch_commands[] = {
    {"patch", NULL, "[SCENE SOURCE [MORE...]] -o OUT [--force]", patch, NULL, IN_SHELL,
     "Write the edits as a patch, or as a new copy of the game.",
     "Each SCENE is replaced by a SOURCE such as `disasm` writes; MORE is further such pairs. The extension "
     "of OUT says the format: .ppf, .bin, .cue, .iso or .man for a disc, and .ips, .bps or .gb for a ROM. An "
     "existing OUT is replaced only with --force, and a file that is open never is."},
    {0},
};
