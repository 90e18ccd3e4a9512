/* `info coverage`: which instructions have run. */
#include "shell/present.h"
#include "shell/session.h"

typedef struct {
    json_t *rows;
    int run, total;
} Coverage;

/* Lines of a page and labels of a choice are not steps, and so are not counted. */
static void add_coverage(Machine *machine, int scene, int record, Coverage *all, json_t *missed)
{
    Code code = machine_code(machine, scene, record);
    SCOPED InstructionList reached = flow_reach(&code, NULL, 0);
    int run = 0, total = 0;
    array_each (instruction, &reached) {
        Location at = {scene, record, instruction->pc};
        if (instruction->passive) continue;
        total++;
        run += machine_has_run(machine, at);
        if (!missed || machine_has_run(machine, at)) continue;
        json_array_append_new(missed, json_site(machine, &(Site){BY_SCRIPT, NO_CONTEXT, at, 0}));
    }
    all->run += run;
    all->total += total;
    Location start = {scene, record, 0};
    if (total)
        json_array_append_new(all->rows,
                              json_pack("{s:o,s:s,s:o,s:i,s:i}", "scene",
                                        json_text(program_scene(code.program, scene)->name), "record",
                                        program_record(code.program, start)->label, "name",
                                        json_text(program_record_name(code.program, start)), "run", run,
                                        "instructions", total));
}

static bool info_coverage(Session *session, const Args *args, Reply *reply)
{
    Machine *machine = session_machine(session);
    if (!flow_may_walk(machine->program, &reply->error)) return false;
    const Arg *only = arg(args, "RECORD");
    Coverage all = {json_put_array(reply->data, "coverage")};
    json_t *missed = only ? json_put_array(reply->data, "not_run") : NULL;
    if (only) add_coverage(machine, only->location.scene, only->location.record, &all, missed);
    array_each (scene, &machine->program->scenes) {
        int index = (*scene)->index;
        bool visited = index == machine_scene(machine) ||
                       ((size_t)index + 1 < machine->marks.count && machine->marks.items[index + 1].flags);
        for (int record = 0; !only && visited && !(*scene)->is_aside && record < (int)(*scene)->records.count;
             record++)
            add_coverage(machine, index, record, &all, NULL);
    }
    reply_say(reply, "%d of %d instructions have run.", all.run, all.total);
    return true;
}

static void show_coverage(const json_t *data, Text *text)
{
    const json_t *missed = json_object_get(data, "not_run");
    if (json_array_size(missed)) text_add(text, "Not run:\n");
    show_table(missed ? missed : json_object_get(data, "coverage"),
               missed ? "location instruction" : "scene record name run instructions", text);
}

const Command coverage_commands[] = {
    {"info coverage", NULL, "[RECORD]", info_coverage, show_coverage, 0,
     "Count the instructions that have run, or list those of a record that have not."},
    {0},
};
