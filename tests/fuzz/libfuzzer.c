/* Drives the target that $FUZZ_TARGET names with libFuzzer, in the current folder. See scripts/fuzz. */
#include "fuzz/fuzz.h"

#include <locale.h>
#include <sanitizer/common_interface_defs.h>
#include <stdio.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const FuzzTarget *target;

static void choose_target(const char *name)
{
    for (size_t i = 0; (target = fuzz_target(i)); i++) {
        if (!name) puts(target->name);
        if (name && same(target->name, name)) return;
    }
    if (name) fprintf(stderr, "there is no target `%s`\n", name);
    exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    choose_target(getenv("FUZZ_TARGET"));

    /* The sanitizers' symbolizer is a program, which cannot be started once we are confined. */
    char name[64];
    __sanitizer_symbolize_pc(__builtin_return_address(0), "%f", name, sizeof name);

    Seeds seeds = fuzz_begin(target);
    path_make_folders("../corpus/");
    for (size_t i = 0; i < seeds.count; i++) {
        FORMAT(name, "../corpus/seed-%zu", i);
        put_file(name, buffer_bytes(&seeds.items[i]));
    }
    seeds_free(&seeds);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_one(target, (Bytes){data, size});
    return 0;
}
