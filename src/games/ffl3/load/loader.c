/* Final Fantasy Legend III: from the user's files to an acc24 machine. FILE is a ROM, a state, a save or the
 * user's own code. After a ROM, the second word may be that code, or a symbol file. */
#include "games/ffl3/load/loader.h"

#include "base/lines.h"
#include "embedded.h"
#include "games/ffl3/battle/setup.h"
#include "games/ffl3/data/names.h"
#include "games/ffl3/edit/editing.h"
#include "games/ffl3/formats/battery.h"
#include "games/ffl3/formats/gb_state.h"
#include "games/ffl3/formats/rom_patch.h"
#include "games/ffl3/formats/sym.h"

/* With no ROM, code goes into RAM that the game's scripts leave alone. */
enum { DEFAULT_ORIGIN = 0xC100, BARE_ORIGIN = 0xD000 };

void ffl3_note(const Loading *loading, const char *format, ...)
{
    text_add_formatted(&loading->opened->notes, format);
    text_add_char(&loading->opened->notes, '\n');
}

static bool is_rom(const File *file)
{
    return file->path && (path_has_extension(file->path, ".gb") || path_has_extension(file->path, ".gbc") ||
                          (!is_typed_text(file_bytes(file)) && !gb_state_recognise(file_bytes(file)) &&
                           gb_rom_recognise(file_bytes(file))));
}

static bool has_line(const Loading *loading, Bytes file, bool (*test)(const char *line))
{
    SCOPED_BY(lines_close) Lines lines = lines_open(is_typed_text(file) ? file : bytes_of_string(""));
    for (const char *line; (line = lines_next(&lines)) &&
                           progress_step(loading->progress, "reading", (uint64_t)lines.number, 0, IGNORED);)
        if (test(skip_spaces(line))) return true;
    return false;
}

/* No line of a field script looks like these. */
static bool is_source_line(const char *line)
{
    static const char *const starts[] = {".org",  ".variable", "byte[",   "word[",
                                         "long[", "if (",      "native ", "goto "};
    for (size_t i = 0; i < COUNT(starts); i++)
        if (starts_with(line, starts[i])) return true;
    return false;
}

static bool is_symbol_line(const char *line)
{
    SymLine symbol;
    return sym_parse_line(line, &symbol);
}

static bool recognises(const Loading *loading)
{
    const OpenOptions *options = loading->options;
    Bytes bytes = file_bytes(&loading->file);
    if (!options->file)
        return (options->hex && options->at) || (options->state && ffl3_is_progress(options->state)) ||
               (options->save && ffl3_is_progress(options->save));
    return is_rom(&loading->file) || gb_state_recognise(bytes) || battery_recognise(bytes) ||
           path_has_extension(options->file, ".acc24") || path_has_extension(options->file, ".sym") ||
           has_line(loading, bytes, is_source_line);
}

static bool choose_origin(const Loading *loading, Acc24Program *program)
{
    const char *at = loading->options->at;
    int64_t address = program->rom.count ? NOWHERE : loading->options->bare ? BARE_ORIGIN : DEFAULT_ORIGIN;
    Assembly assembly = {
        .error = loading->error, .final = true, .lexer = lexer_open(at ? at : "", loading->error)};
    CommandSource source = {&assembly, &program->base.symbols, &program->base.symbols};
    bool ok =
        !at || (acc24_parse_address(&source, KIND_CODE, &address, NULL) && lexer_expect_end(&assembly.lexer));
    program->origin = (int32_t)address;
    return ok || fail_at(loading->error, "--at");
}

static bool take_bytes(const Loading *loading, Acc24Program *program, Bytes bytes)
{
    return acc24_add_bytes(program, bytes, &loading->opened->notes, loading->error);
}

static bool take_source(const Loading *loading, Acc24Program *program, Source source, Text *remarks)
{
    program_allow_includes(&program->base, loading->options->include);
    if (!acc24_add_source(program, source, remarks, loading->error)) return false;
    loading_note_source(loading, program_scene(&program->base, 0));
    return true;
}

/* A few bytes of code can be printable too, but they seldom make lines. */
static bool take_code(const Loading *loading, Acc24Program *program, const File *file)
{
    Bytes bytes = file_bytes(file);
    if (!bytes.size) return fail(loading->error, "%s: the file is empty", file->path);
    if (is_typed_text(bytes)) {
        bool ok = take_source(loading, program, (Source){file->path, bytes, .progress = loading->progress},
                              &loading->opened->notes);
        if (ok || memchr(bytes.data, '\n', bytes.size) || bytes.size > 8) return ok;
    }
    return take_bytes(loading, program, bytes) || fail_at(loading->error, "%s", file->path);
}

static bool take_second_file(const Loading *loading, Acc24Program *program, const char *path)
{
    SCOPED_BY(file_close) File file = {0};
    if (loading->is_misplaced(path, loading->error) || !loading_read(loading, &file, path)) return false;
    Bytes bytes = file_bytes(&file);
    if (!path_has_extension(path, ".sym") &&
        (!has_line(loading, bytes, is_symbol_line) || has_line(loading, bytes, is_source_line)))
        return take_code(loading, program, &file);
    ffl3_take_symbols(loading, program, &file);
    return true;
}

static bool take_scripts(Loading *loading, Acc24Program *program, bool file_is_code)
{
    const OpenOptions *options = loading->options;
    bool has_rom = is_rom(&loading->file);
    if (options->patches.count && !has_rom)
        return fail(loading->error, "--patch needs the ROM to apply it to");
    if (options->hex && file_is_code) return fail(loading->error, "--hex stands in for a file of code");
    if (file_is_code && path_has_extension(options->file, ".sym"))
        return fail(loading->error, "%s: a symbol file goes after the name of its ROM", options->file);
    if (has_rom && !ffl3_take_rom(loading, program)) return false;
    if (!choose_origin(loading, program)) return false;
    if (file_is_code && !take_code(loading, program, &loading->file)) return false;
    if (options->scene && !same(options->scene, program_scene(&program->base, 0)->name) &&
        !take_second_file(loading, program, options->scene))
        return false;
    if (options->hex) return take_bytes(loading, program, buffer_bytes(&loading->hex));
    return !options->at || program->own_code.end || fail(loading->error, "--at needs code to place");
}

/* A state replaces all of RAM, but the user's code stays. */
static void restore_own_code(Machine *machine)
{
    const Acc24Program *program = acc24_program(machine->program);
    array_each (stretch, &program->placed)
        memcpy(machine->bytes + stretch->start, acc24_space(machine->program) + stretch->start,
               (size_t)(stretch->end - stretch->start));
}

static Machine *start_machine(Loading *loading, Acc24Program *program)
{
    acc24_program_finish(program);
    return loading->opened->machine = acc24_new_machine(&program->base, loading->options->bare);
}

static Acc24Program *new_program(const char *title, bool named)
{
    Acc24Program *program = acc24_program_new(title);
    if (named) acc24_add_names(&program->base.symbols);
    return program;
}

static bool take_table(const Loading *loading, Acc24Program *program)
{
    const char *path = loading->options->table;
    if (path) loading_note_input(loading, path);
    return !path || (program->characters = tbl_open(path, loading->progress, loading->error));
}

/* A state from the title screen has no party either. */
static void find_party(const Loading *loading, Machine *machine, bool expects_one)
{
    bool is_in_battle = machine->from_state && !acc24_host(machine)->needs_battle;
    if (machine->bare || is_in_battle || !has_battles(machine->program) || has_party(machine)) return;
    Error error;
    if (!start_new_game(machine, &error))
        ffl3_note(loading, "warning: a new game cannot be started: %s.", error.message);
    else if (expects_one)
        ffl3_note(loading, "That file has no party, so a new game's stands in.");
}

static bool open_game(Loading *loading)
{
    const OpenOptions *options = loading->options;
    Bytes bytes = file_bytes(&loading->file);
    bool rom = is_rom(&loading->file);
    const char *state = !rom && gb_state_recognise(bytes) ? options->file : options->state;
    const char *save = !rom && battery_recognise(bytes) ? options->file : options->save;
    if (options->region) return fail(loading->error, "--region is for Legend of Legaia only");
    if (state && save) return fail(loading->error, "a state already holds the save; name only one of them");

    const char *title = options->file ? options->file : options->hex ? "pasted bytes" : state ? state : save;
    Acc24Program *program = new_program(title, !options->bare);
    program->bare = options->bare;
    bool ok = take_table(loading, program) &&
              take_scripts(loading, program,
                           options->file && !rom && options->file != state && options->file != save);
    if (ok) {
        add_rom_names(&program->base);
        Machine *machine = start_machine(loading, program);
        ok = state ? ffl3_take_state(loading, state, machine)
                   : !save || ffl3_take_save(loading, save, machine);
        if (ok) find_party(loading, machine, state || save);
        restore_own_code(machine);
    }
    if (ok && program->own_code.end && !acc24_is_placed(program, acc24_host(loading->opened->machine)->pc))
        ffl3_note(loading, "The machine stands where the state does; `call` runs your code.");
    if (ok && !state && !options->only_reads && has_battles(&program->base))
        ffl3_note(loading, "`battle N` starts a battle with %s.",
                  save && !acc24_host(loading->opened->machine)->is_new_game
                      ? "the save's party"
                      : "a new game's party; --save or --state gives yours");
    program_release(&program->base);
    return ok;
}

/* The bytes from the lowest address to the highest, with zeros in any gap. */
static bool assemble(Loading *loading, Buffer *bytes)
{
    Acc24Program *program = new_program(loading->file.path, true);
    bool ok = choose_origin(loading, program) && take_source(loading, program, loading_source(loading), NULL);
    Stretch all = acc24_placed_extent(program);
    if (ok)
        buffer_add(bytes, (Bytes){acc24_space(&program->base) + all.start, (size_t)(all.end - all.start)});
    program_release(&program->base);
    return ok;
}

static bool open_demo(Loading *loading)
{
    Acc24Program *program = new_program("demo", true);
    bool ok = choose_origin(loading, program) &&
              take_source(loading, program,
                          (Source){"demo", bytes_of_string(embedded_robot_acc24), .is_fileless = true}, NULL);
    acc24_program_name_scene(program, "robot");
    if (ok) start_machine(loading, program);
    program_release(&program->base);
    return ok;
}

/* Bytecode can start as a ROM does by chance, so that must have a fitting size too. */
static FileKind classify(Bytes bytes, bool by_size)
{
    if (gb_state_recognise(bytes)) return FILE_STATE;
    if (is_typed_text(bytes)) return FILE_OTHER;
    if (rom_patch_recognise(bytes)) return FILE_PATCH;
    if (bytes.size % ROM_BANK_SIZE == 0 && gb_rom_recognise(bytes)) return FILE_GAME;
    return by_size && battery_recognise(bytes) ? FILE_SAVE : FILE_OTHER;
}

/* A state or a save by itself is taken for the USA release's, whose addresses the stubs assume too. */
static bool add_release(const Program *base, Text *text)
{
    const Acc24Program *program = acc24_program(base);
    if (!program->rom.count && program->own_code.end) {
        if (program->has_source) release_add_part(text, path_name(program->base.title));
        return program->has_source;
    }
    release_add_part(text, program->rom.count ? program->cartridge.title : "SAGA3");
    if (program->cartridge.japanese) release_add_part(text, "japan");
    return true;
}

static Program *new_blank(void)
{
    Acc24Program *program = new_program("", true);
    acc24_program_finish(program);
    return &program->base;
}

const Loader ffl3_loader = {.classify = classify,
                            .add_release = add_release,
                            .new_blank = new_blank,
                            .game = &ffl3_game,
                            .pastes_into_files = true,
                            .recognises = recognises,
                            .open = open_game,
                            .assemble = assemble,
                            .open_demo = open_demo};
