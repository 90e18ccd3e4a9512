#include "load/loader.h"

#include "source/assembly.h"

/* The first also takes whatever no other recognises. */
static const Loader *const loaders[] = {&legaia_loader, &ffl3_loader};

const Vm *load_vm(size_t index)
{
    return index < COUNT(loaders) ? loaders[index]->vm : NULL;
}

void loading_note_input(const Loading *loading, const char *path)
{
    if (loading->inputs) array_push(loading->inputs, copy_string(path));
}

bool loading_read(const Loading *loading, File *file, const char *path)
{
    loading_note_input(loading, path);
    return file_open(file, path, loading->error);
}

static const Loader *choose_loader(const Loading *loading)
{
    const char *vm = loading->options->vm;
    Suggestion suggestion = {.typed = vm ? vm : ""};
    for (size_t i = COUNT(loaders); i--;) {
        if (vm ? same(vm, loaders[i]->vm->name) : i == 0 || loaders[i]->recognises(loading))
            return loaders[i];
        suggestion_offer(&suggestion, loaders[i]->vm->name);
    }
    error_set_unknown(loading->error, "VM", &suggestion);
    return NULL;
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
    if (is_utf16(bytes)) return fail(error, "%s: this is UTF-16; save it again as UTF-8", options->file);
    if (!check_source_is_text(&loading->file, error)) return false;
    if (!options->vm && is_patch(bytes))
        return fail(error, "%s is a patch; name the game first, as in `GAME --patch %s`", options->file,
                    options->file);
    return bytes.size || fail(error, "%s: the file is empty", options->file);
}

static void loading_close(Loading *loading)
{
    file_close(&loading->file);
    array_free(&loading->hex);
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
    Loading loading = {&named, .error = error};
    Error ignored; /* opening it will say */
    if (has_both && !path_is_special(named.file)) file_open(&loading.file, named.file, &ignored);
    const Loader *loader = choose_loader(&loading);
    loading_close(&loading);
    return loader && (!has_both || (loader->pastes_into_files && path_exists(named.file)) ||
                      fail(error, "--hex stands in for a file; put the bytes in quotes, as one word"));
}

bool load(const OpenOptions *options, const Progress *progress, Opened *opened, Error *error)
{
    *opened = (Opened){0};
    OpenOptions named = move_block_to_save(*options);
    StringList inputs = {0};
    Loading loading = {&named, progress, .opened = opened, .inputs = &inputs, .error = error};
    const Loader *loader =
        load_check_usage(options, error) && read_input(&loading) ? choose_loader(&loading) : NULL;
    bool ok = loader && loader->open(&loading);
    loading_close(&loading);
    if (ok) {
        opened->machine->program->inputs = inputs;
        return true;
    }
    strings_free(&inputs);
    machine_free(opened->machine);
    array_free(&opened->notes);
    return false;
}

bool load_assemble(const OpenOptions *options, Buffer *bytes, StringList *inputs, Text *remarks, Error *error)
{
    Opened opened = {0};
    Loading loading = {options, .opened = &opened, .inputs = inputs, .error = error};
    loading_note_input(&loading, options->file);
    const Loader *loader =
        file_open_text(&loading.file, options->file, error) ? choose_loader(&loading) : NULL;
    bool ok = loader && loader->assemble(&loading, bytes);
    if (remarks) text_add(remarks, text_string(&opened.notes));
    array_free(&opened.notes);
    loading_close(&loading);
    return ok;
}

bool load_demo(size_t index, Opened *opened, Error *error)
{
    *opened = (Opened){0};
    return loaders[index]->open_demo(&(Loading){&(OpenOptions){0}, .opened = opened, .error = error});
}
