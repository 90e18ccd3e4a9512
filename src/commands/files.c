/* Commands that open files and choose among machines, and those that turn scripts into text and back. */
#include "base/lines.h"
#include "edit/edits.h"
#include "shell/args.h"
#include "shell/consent.h"
#include "shell/present.h"

#define SOURCE_OUTPUT_LIMIT (64 * MIB)

static bool parse_open(const StringList *words, OpenOptions *options, Error *error)
{
    for (size_t i = 0; i < words->count;) {
        const char *value = NULL;
        bool missing = false;
        const Option *option = option_take(open_options, words->items, words->count, &i, &value, &missing);
        if (option)
            open_options_set(options, option, value);
        else if (missing || starts_with(words->items[i], "--"))
            return fail(error, missing ? "a value must follow %s" : "unknown option %s", words->items[i]);
        else if (!open_options_add_word(options, words->items[i++], error))
            return false;
    }
    return true;
}

static bool take_switch(StringList *words, const char *name)
{
    size_t count = words->count;
    for (size_t i = count; i--;) {
        if (!same(words->items[i], name)) continue;
        free(words->items[i]);
        array_remove(words, i);
    }
    return words->count < count;
}

static bool shares_edits(const Tab *tab)
{
    return tab->edits->runners.count > 1;
}

static bool open_file(Session *session, const Args *args, Reply *reply)
{
    SCOPED_BY(strings_free) StringList words = split_words(arg(args, "ARGS") ? arg_text(args, "ARGS") : "");
    bool add = take_switch(&words, "--add"), force = take_switch(&words, "--force");
    OpenOptions options = {0};
    bool ok = parse_open(&words, &options, &reply->error) &&
              (add || force || !session_tab(session) || shares_edits(session_tab(session)) ||
               edit_may_discard(session, session_tab(session), args, reply)) &&
              session_open(session, &options, add, reply);
    if (ok) reply_set(reply, "machine", json_integer((json_int_t)session->selected + 1));
    open_options_free(&options);
    return ok;
}

static bool machine_index(const Session *session, const Args *args, size_t *index, Reply *reply)
{
    uint64_t number = 0;
    bool ok = arg_count(args, "N", (int64_t)session->selected + 1, (int64_t)session->tabs.count, &number,
                        &reply->error);
    *index = (size_t)number - 1;
    return ok;
}

static bool select_machine(Session *session, const Args *args, Reply *reply)
{
    size_t index = 0;
    if (!machine_index(session, args, &index, reply)) return false;
    if (arg(args, "--next")) index = (index + 1) % session->tabs.count;
    session->selected = index;
    json_t *rows = json_put_array(reply->data, "machines");
    for (size_t i = 0; i < session->tabs.count; i++) {
        const Machine *machine = session->tabs.items[i]->debugger->machine;
        int scene = machine_scene(machine);
        json_array_append_new(
            rows, json_pack("{s:i,s:s,s:o,s:o,s:b}", "machine", (int)i + 1, "vm", machine->game->name, "file",
                            json_text(machine->program->title), "scene",
                            json_text(scene == NOWHERE ? NULL : program_scene(machine->program, scene)->name),
                            "selected", i == index));
    }
    return true;
}

static bool close_machine(Session *session, const Args *args, Reply *reply)
{
    size_t index = 0;
    if (!machine_index(session, args, &index, reply)) return false;
    if (session->tabs.count == 1) return reply_fail(reply, "that is the only machine; `open` replaces it");
    const Tab *tab = session->tabs.items[index];
    if (!shares_edits(tab) && !edit_may_discard(session, tab, args, reply)) return false;
    session_close(session, index);
    return true;
}

/* A listing takes 200 bytes for each instruction, and only raw bytecode can have too many. */
static bool may_list_whole(const Machine *machine, int scene, Reply *reply)
{
    enum { INSTRUCTIONS_LIMIT = 3000000 };
    if (!program_scene(machine->program, scene)->loose) return true;
    Code code = program_code(machine->program, scene, 0);
    for (int32_t pc = code.origin, count = 1; code_holds(&code, pc); count++) {
        if (count > INSTRUCTIONS_LIMIT)
            return reply_fail(reply, "a listing may have %d instructions; split the file",
                              INSTRUCTIONS_LIMIT);
        if (!progress_step(&reply->session->progress, "counting", (uint64_t)count, 0, &reply->error))
            return false;
        Instruction instruction = code_decode(&code, pc, 0);
        pc += instruction.mnemonic ? (int32_t)instruction.size : 1;
    }
    return true;
}

static bool disassemble(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    int scene = (int)arg_number(args, "SCENE", machine_scene(machine));
    if (scene == NOWHERE) return reply_fail(reply, "name a scene; `info scenes` lists them");
    if (!machine->game->disassemble)
        return reply_fail(reply, "the %s VM has no source text; `list` shows its code", machine->game->name);
    if (!may_list_whole(machine, scene, reply)) return false;
    const char *out = arg_text(args, "-o");
    SCOPED Text source = {0};
    machine->game->disassemble(machine->program, scene,
                               &(ListingOptions){arg(args, "--linear"), &session->progress}, &source);
    if (!progress_report(&session->progress, "listing", 0, 0, &reply->error)) return false;
    bool ok = !out || write_if_allowed(session, &(Output){out, text_bytes(&source)}, args, reply);
    if (ok && out) edits_mark_saved(session_tab(session)->edits, scene);
    if (!out) reply->rows = rows_of_pieces("source", &source);
    return ok;
}

static bool assemble(Session *session, const Args *args, Reply *reply)
{
    static const char *const of_patch[] = {".ppf", ".ips", ".bps", ".iso", ".cue", ".gb", ".gbc", NULL};
    OpenOptions options = {.file = arg_text(args, "SOURCE"),
                           .vm = arg_text(args, "--vm"),
                           .at = arg_text(args, "--at"),
                           .region = arg_text(args, "--region"),
                           .table = arg_text(args, "--table"),
                           .include = arg_text(args, "--include"),
                           .progress = &session->progress,
                           .output = arg_text(args, "-o")};
    const char *out = options.output;
    if (path_has_any_extension(out, of_patch) && !arg(args, "--force"))
        return reply_fail(
            reply, "%s: `asm` writes only the script's bytes; `patch` writes a patch or a new game", out);
    SCOPED Buffer bytes = {0};
    SCOPED Text remarks = {0};
    bool ok =
        load_assemble(&options, &bytes, &session->inputs, &remarks, &reply->error) &&
        write_and_remember(session, out, buffer_bytes(&bytes), "what `asm` last wrote there", args, reply);
    if (ok && remarks.count) reply_say(reply, "%.*s", (int)remarks.count - 1, remarks.items);
    return ok;
}

static bool source(Session *session, const Args *args, Reply *reply)
{
    SCOPED_BY(file_close) File file = {0};
    if (!file_open_text(&file, arg_text(args, "FILE"), &reply->error)) return false;
    array_push(&session->inputs, copy_string(file.path));
    SCOPED_BY(lines_close) Lines lines = lines_open(file_bytes(&file));
    SCOPED Text output = {0};
    bool ok = true;
    for (const char *line; ok && reply->want != WANT_QUIT && (line = lines_next(&lines));) {
        ok = progress_report(&session->progress, "running commands", file.size - lines.rest.size, file.size,
                             &reply->error) &&
             (output.count <= SOURCE_OUTPUT_LIMIT ||
              reply_fail(reply, "%s:%d: the commands so far print over %zu MiB; run them with -b -x",
                         file.path, lines.number, SOURCE_OUTPUT_LIMIT / MIB));
        if (!ok || line_is_blank(line)) continue;
        SCOPED_BY(reply_free) Reply inner = session_execute_whole(session, line);
        reply_show(&inner, &output);
        if (!(ok = inner.ok))
            error_set(&reply->error, "%s:%d: %s", file.path, lines.number, inner.error.message);
        if (inner.want == WANT_QUIT) reply->want = WANT_QUIT;
    }
    if (output.count) reply_say(reply, "%s", text_string(&output));
    return ok;
}

static bool quit(Session *session, const Args *args, Reply *reply)
{
    array_each (tab, &session->tabs)
        if (!edit_may_discard(session, *tab, args, reply)) return false;
    reply->want = WANT_QUIT;
    return true;
}

const Command file_commands[] = {
    {"open", NULL, "[ARGS...]", open_file, NULL, NO_MACHINE | SWITCHES,
     "Open a file in place of the selected machine.",
     "ARGS are as on the command line: FILE, SCENE and the options that say what to open. With --add, the "
     "machine that was selected stays open. With no file, it opens the demo."},
    {"machine", NULL, "[N] [--next]", select_machine, NULL, SWITCHES, "Select a machine, or list them.",
     .table = {"machines", "machine vm file scene selected"}},
    {"close", NULL, "[N] [--force]", close_machine, NULL, SWITCHES, "Close a machine."},
    {"disasm", NULL, "[SCENE] [--linear] [-o OUT] [--force]", disassemble, NULL, IN_SHELL,
     "Write a scene as source text.",
     "It follows control flow, and keeps the bytes that nothing reaches as data. --linear decodes every byte "
     "in turn instead. Either way, `asm` gives the same file back."},
    {"asm", NULL,
     "SOURCE -o OUT [--vm NAME] [--at WHERE] [--region NAME] [--table FILE] [--include FOLDER] [--force]",
     assemble, NULL, NO_MACHINE | IN_SHELL, "Assemble source text into a file.",
     "It replaces what it last wrote there. Any other file needs --force."},
    {"source", NULL, "FILE", source, NULL, NO_MACHINE | SWITCHES,
     "Run the commands in a file, up to the first that fails."},
    {"quit", "q", "[--force]", quit, NULL, NO_MACHINE | SWITCHES, "Leave scenedbg.",
     "On the screen it asks first if there are unsaved edits, as `open` and `close` do, unless --force is "
     "given."},
    {0},
};
