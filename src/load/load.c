#include "load/loader.h"

#include "source/assembly.h"

/* The first also takes whatever no other recognises. */
static const Loader *const loaders[] = {&legaia_loader, &ffl3_loader};

const Vm *load_vm(size_t index)
{
    return index < COUNT(loaders) ? loaders[index]->vm : NULL;
}

bool is_typed_text(Bytes bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] < ' ' && (!bytes.data[i] || !strchr("\t\n\r\f\x1A", bytes.data[i]))) return false;
    return bytes.size <= TEXT_FILE_LIMIT;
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

static bool refuse_hex(Error *error)
{
    return fail(error, "--hex stands in for a file; put the bytes in quotes, as one word");
}

static bool read_input(Loading *loading)
{
    const OpenOptions *options = loading->options;
    Error *error = loading->error;
    if (options->hex) {
        if (options->file && !path_exists(options->file)) return refuse_hex(error);
        if (!parse_hex_bytes(options->hex, &loading->hex, error)) return fail_at(error, "--hex");
        if (!loading->hex.count) return fail(error, "--hex: no bytes");
    }
    if (!options->file) return true;
    if (!file_open(&loading->file, options->file, error)) return false;
    Bytes bytes = file_bytes(&loading->file);
    if (BYTES_MATCH(bytes, 0, "\xFF\xFE") && bytes.size % 2 == 0 && bytes_le(bytes, 2, 2) - 1 < 0x7F &&
        bytes_le(bytes, 4, 2) - 1 < 0x7F)
        return fail(error, "%s: this is UTF-16; save it again as UTF-8", options->file);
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

bool load(const OpenOptions *options, const Progress *progress, Opened *opened, Error *error)
{
    *opened = (Opened){0};
    OpenOptions named = move_block_to_save(*options);
    Loading loading = {&named, progress, .opened = opened, .error = error};
    const Loader *loader = read_input(&loading) ? choose_loader(&loading) : NULL;
    bool ok = loader && (!options->hex || !options->file || loader->pastes_into_files || refuse_hex(error)) &&
              loader->open(&loading);
    loading_close(&loading);
    if (ok) return true;
    machine_free(opened->machine);
    array_free(&opened->notes);
    return false;
}

bool load_assemble(const OpenOptions *options, Buffer *bytes, Error *error)
{
    Loading loading = {options, .error = error};
    const Loader *loader =
        file_open_text(&loading.file, options->file, error) ? choose_loader(&loading) : NULL;
    bool ok = loader && loader->assemble(&loading, bytes);
    loading_close(&loading);
    return ok;
}

bool load_demo(size_t index, Opened *opened, Error *error)
{
    *opened = (Opened){0};
    return loaders[index]->open_demo(&(Loading){&(OpenOptions){0}, .opened = opened, .error = error});
}
