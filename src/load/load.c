#include "load/load.h"

#include "edit/edits.h"
#include "formats/packing.h"
#include "formats/sniff.h"
#include "source/lexer.h"
#include "source/reading.h"
#include "translate/translate.h"

static const Loader *choose_loader(const Loading *loading)
{
    const char *name = loading->options->vm;
    Suggestion suggestion = {.typed = name ? name : ""};
    for (const Loader *const *each = loaders, *loader; (loader = *each); each++) {
        if (name ? same(name, loader->game->name) : each > loaders && loader->recognises(loading))
            return loader;
        suggestion_offer(&suggestion, loader->game->name);
    }
    if (name) error_set_unknown(loading->error, "VM", &suggestion);
    return name ? NULL : loaders[0];
}

bool is_named_as_source(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (const Loader *const *loader = loaders; dot && *loader; loader++)
        if (strcasecmp(dot + 1, (*loader)->game->name) == 0) return true;
    return path_has_extension(path, ".s");
}

static bool read_input(Loading *loading)
{
    const OpenOptions *options = loading->options;
    Error *error = loading->error;
    if (options->hex) {
        if (!parse_hex_bytes(options->hex, &loading->hex, error)) return fail_at(error, "--hex");
        if (!loading->hex.count) return fail(error, "--hex: no bytes");
    }
    if (!options->file) return true;
    if (!loading_read(loading, &loading->file, options->file)) return false;
    Bytes bytes = file_bytes(&loading->file);
    if (is_named_as_source(options->file) && !check_source_is_text(&loading->file, error)) return false;
    if (!progress_report(loading->progress, "reading", 0, 0, error)) return false;
    if (!options->vm && load_classify(bytes) == FILE_PATCH)
        return fail(error, "%s is a patch; name the game first, as in `GAME --patch %s`", options->file,
                    options->file);
    if (!bytes.size) return fail(error, "%s: the file is empty", options->file);
    return progress_report(loading->progress, "reading", 0, 0, error);
}

/* Text that nothing else claims is tried as source. If not even its start is that, it is something else. */
static void doubt_source(const Loading *loading)
{
    const char *path = loading->file.path;
    if (path && !loading->options->vm && !is_named_as_source(path) &&
        source_fails_at_once(loading_source(loading), loading->error))
        error_set(
            loading->error,
            "%s: not a disc image, scene, save, state, ROM or source; if it is source, add --vm field or "
            "--vm acc24 to see what is wrong",
            path);
}

static void loading_close(Loading *loading)
{
    file_close(&loading->file);
    array_free(&loading->hex);
    revisions_free(&loading->revisions);
}

/* A FILE with a block is a save. */
static OpenOptions move_block_to_save(OpenOptions options)
{
    int block = NOWHERE;
    if (options.file && !options.save) free(split_block(options.file, &block));
    if (block == NOWHERE) return options;
    options.save = options.file;
    options.file = NULL;
    return options;
}

bool load_check_usage(const OpenOptions *options, Error *error)
{
    OpenOptions named = move_block_to_save(*options);
    bool has_both = named.hex && named.file;
    if (!has_both && !named.vm) return true;
    SCOPED_BY(loading_close) Loading loading = {&named, .error = error};
    Error ignored; /* opening it will say */
    if (has_both && !path_is_special(named.file))
        file_open_unpacked(&loading.file, named.file, NULL, &ignored);
    const Loader *loader = choose_loader(&loading);
    return loader && (!has_both || (loader->pastes_into_files && path_exists(named.file)) ||
                      fail(error, "--hex stands in for a file; put the bytes in quotes, as one word"));
}

static bool has_engine(const Loader *loader, const OpenOptions *options, Error *error)
{
    return loader->game->engine || !options->engine || same(options->engine, "stub") ||
           fail(error, "--engine: the %s VM has only its stub", loader->game->name);
}

/* Source may be given with --source, or as the word after FILE. A loader takes only one of the two. */
static bool place_sources(const Loader *loader, OpenOptions *options, Error *error)
{
    if (loader->takes_sources) {
        if (!options->scene || !is_named_as_source(options->scene)) return true;
        array_push(&options->sources, options->scene);
        memmove((void *)(options->sources.items + 1), (void *)options->sources.items,
                (options->sources.count - 1) * sizeof *options->sources.items);
        options->sources.items[0] = options->scene;
        options->scene = NULL;
    } else if (options->sources.count) {
        if (options->scene || options->sources.count > 1)
            return fail(error, "%s takes one source; `.include` joins others to it", loader->game->name);
        options->scene = options->sources.items[0];
    }
    return true;
}

static bool install_sources(Loading *loading)
{
    array_each (revision, &loading->revisions)
        text_add(&loading->opened->notes, text_string(&revision->remarks));
    return !loading->revisions.count ||
           edits_apply_at_opening(loading->opened->machine, &loading->revisions, loading->error);
}

/* It comes after the sources, whose words it may translate. */
static bool install_translation(Loading *loading)
{
    const char *path = loading->options->text;
    Machine *machine = loading->opened->machine;
    if (!path) return true;
    loading_note_input(loading, path);
    SCOPED_BY(revisions_free) RevisionList revisions = {0};
    if (!translation_apply(machine->program, path, &revisions, loading->progress, loading->error))
        return false;
    translation_add_summary(machine->program->translation, &loading->opened->notes);
    return edits_apply_at_opening(machine, &revisions, loading->error);
}

bool load(const OpenOptions *options, const Progress *progress, Opened *opened, Error *error)
{
    *opened = (Opened){0};
    OpenOptions named = move_block_to_save(*options);
    named.sources = (PathList){0};
    array_push_all(&named.sources, &options->sources);
    StringList inputs = {0};
    SCOPED_BY(loading_close)
    Loading loading = {&named,         progress,         .opened = opened, .inputs = &inputs,
                       .error = error, load_is_misplaced};
    const Loader *loader =
        load_check_usage(options, error) && read_input(&loading) ? choose_loader(&loading) : NULL;
    bool ok = loader && has_engine(loader, options, error) && place_sources(loader, &named, error) &&
              loader->open(&loading) && install_sources(&loading) && install_translation(&loading);
    array_free(&named.sources);
    if (ok) {
        opened->machine->program->inputs = inputs;
        inputs = (StringList){0};
        program_allow_includes(opened->machine->program, options->include);
        if (pager_check(opened->machine->program->pager, error)) return true;
    }
    if (loader) doubt_source(&loading);
    strings_free(&inputs);
    machine_free(opened->machine);
    array_free(&opened->notes);
    return false;
}

bool load_assemble(const OpenOptions *options, Buffer *bytes, StringList *inputs, Text *remarks, Error *error)
{
    Opened opened = {0};
    SCOPED_BY(loading_close)
    Loading loading = {options, options->progress, .opened = &opened, .inputs = inputs, .error = error};
    loading_note_input(&loading, options->file);
    bool is_read = options->source ? file_of_text(&loading.file, options->file, options->source, error)
                                   : file_open_text(&loading.file, options->file, error);
    const Loader *loader = is_read ? choose_loader(&loading) : NULL;
    bool ok = loader && (loader->assemble ? loader->assemble(&loading, bytes)
                                          : fail(error, "the %s VM has no assembler", loader->game->name));
    if (remarks) text_add(remarks, text_string(&opened.notes));
    array_free(&opened.notes);
    return ok;
}

bool load_add_game_name(const Program *program, Text *text)
{
    const Loader *const *loader = loaders;
    while ((*loader)->game != program->game)
        loader++;
    text_add(text, program->game->name);
    return (*loader)->add_release && (*loader)->add_release(program, text);
}

bool load_demo(const Loader *loader, Opened *opened, Error *error)
{
    *opened = (Opened){0};
    return loader->open_demo(&(Loading){&(OpenOptions){0}, .opened = opened, .error = error});
}
