/* The retail figures of idle motion and effect programs, and two that take a run. */
#include "games/legaia/analysis/analysis.h"
#include "games/legaia/checks/retail.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"

void retail_compare_idle_motion(RetailTally *tally)
{
    enum { TINT = 0x0C, MODEL = 0x0E, BIT_SET = 0x10, BIT_CLEAR = 0x11, SLIDE_HALF = 0x20 };
    size_t counts[UINT8_MAX + 1] = {0}, tinting_scenes = 0;
    array_each (scene, &tally->program->scenes) {
        const FieldScene *details = field_scene(tally->program, (*scene)->index);
        size_t tints = counts[TINT];
        for (int record = details->man.total; details->block && record < details->first_effect; record++) {
            Code code = program_code(tally->program, (*scene)->index, record);
            SCOPED InstructionList rows = flow_linear(&code, (*scene)->records.items[record].entry, SIZE_MAX);
            array_each (row, &rows)
                if (row->mnemonic && form_of(row) >= idle_table.forms + FORM_FIRST_MOTION)
                    counts[code.bytes.data[row->pc]]++;
        }
        tinting_scenes += counts[TINT] > tints;
    }
    retail_compare_count(tally, counts[TINT], 44, "uses of idle.tint");
    retail_compare_count(tally, tinting_scenes, 9, "scenes with idle.tint");
    retail_compare_count(tally, counts[MODEL], 215, "uses of idle.model");
    retail_compare_count(tally, counts[BIT_SET] + counts[BIT_CLEAR] + counts[SLIDE_HALF], 0,
                         "uses of idle.bit_set, idle.bit_clear and idle.slide_half");
}

/* Lists by number the effects that use a flag so, and returns how many do. */
static size_t list_effects(const Program *program, int scene, int32_t flag, Use use, Text *numbers)
{
    const FieldScene *details = field_scene(program, scene);
    size_t count = 0;
    text_truncate(numbers, 0);
    for (int record = details->first_effect; record < details->record_count; record++) {
        Code code = program_code(program, scene, record);
        SCOPED InstructionList reached = flow_reach(&code, NULL, 0);
        SCOPED ReferenceList references = {0};
        bool uses = false;
        array_each (instruction, &reached)
            if (instruction->mnemonic) field_references(&code, instruction, &references);
        array_each (reference, &references)
            uses |= reference->kind == KIND_FLAG && reference->id == flag && reference->use == use;
        if (uses) text_printf(numbers, "%s%d", count++ ? " " : "", record - details->first_effect);
    }
    return count;
}

void retail_compare_effects(RetailTally *tally, const Scene *scene)
{
    static const struct {
        int32_t flag;
        Use use;
        const char *effects;
    } figures[] = {{0x00B, USE_SET, "10 11 12"}, {0x00A, USE_CLEAR, "3"}, {0x63B, USE_TEST, "8"}};
    const FieldScene *details = field_scene(tally->program, scene->index);
    if (!same(scene->name, "teien") || (!details->block && !details->prescript.size)) return;

    SCOPED Text numbers = {0};
    retail_compare_count(tally, (size_t)(details->record_count - details->first_effect), 43,
                         "effect records in teien");
    retail_compare_count(tally, list_effects(tally->program, scene->index, 0x00B, USE_TEST, &numbers), 23,
                         "effects of teien that test flag 0x00b");
    for (size_t i = 0; i < COUNT(figures); i++) {
        list_effects(tally->program, scene->index, figures[i].flag, figures[i].use, &numbers);
        retail_compare_text(tally, text_string(&numbers), figures[i].effects,
                            "effects of teien that %s flag 0x%03x", use_word(figures[i].use),
                            figures[i].flag);
    }
}

/* A cutscene, timed from an offset in it until it frees the player or leaves the scene. */
typedef struct {
    const char *scene;
    int cutscene, tile_x, tile_z;
    int32_t from;
    uint64_t frames;
} RunFigure;

enum { RUN_DT = 3, TOLERANCE_PERCENT = 3, RUN_FRAMES_LIMIT = 20000 };

static bool run_tick(Field *f)
{
    Machine *machine = &f->machine;
    for (uint64_t frame = machine->clock.frame; machine->clock.frame == frame && !machine->stop.reason;)
        machine_run(machine, machine->clock.moment + 1);
    return !machine->stop.reason && !f->host->world.request && machine->clock.frame < RUN_FRAMES_LIMIT;
}

static uint64_t time_cutscene(Field *f, int scene, int record, const RunFigure *figure)
{
    write8(f, RAM_DT, RUN_DT);
    write32(f, RAM_ARRIVAL_X,
            figure->tile_x ? tile_centre(figure->tile_x) : (int32_t)peek32(f, RAM_ARRIVAL_X));
    write32(f, RAM_ARRIVAL_Z,
            figure->tile_z ? tile_centre(figure->tile_z) : (int32_t)peek32(f, RAM_ARRIVAL_Z));
    f->host->world.policy.auto_choices = true;
    field_enter_scene(f, scene);

    Location from = {scene, record,
                     figure->from ? figure->from
                                  : program_record_at(f->machine.program, scene, record)->entry};
    uint64_t began = 0;
    if (run_tick(f) && !machine_has_run(&f->machine, from) && !node_find(f, record))
        node_spawn_cutscene(f, record, true, NULL);
    while (!machine_has_run(&f->machine, from)) {
        began = f->machine.clock.frame;
        if (!run_tick(f)) return 0;
    }
    while (player_is_locked(f) && run_tick(f))
        continue;
    return f->machine.clock.frame - began;
}

void retail_compare_runs(RetailTally *tally)
{
    static const RunFigure figures[] = {{"map01", 9, 37, 109, 0, 294}, {"opdeene", 18, 0, 0, 0x289, 3828}};
    for (const RunFigure *figure = figures; figure < figures + COUNT(figures); figure++) {
        if (figure->from && !tally->has_usa_sizes) continue;
        int scene = program_find_scene(tally->program, figure->scene);
        const Man *man = scene == NOWHERE ? NULL : &field_scene(tally->program, scene)->man;
        uint64_t frames = 0;
        if (man && figure->cutscene < man->counts[PARTITION_CUTSCENES]) {
            Machine *machine = field_new_machine(tally->program, false);
            frames = time_cutscene(as_field(machine), scene,
                                   man_flat_index(man, PARTITION_CUTSCENES, figure->cutscene), figure);
            machine_free(machine);
        }
        bool is_near =
            100 * (uint64_t)llabs((int64_t)(frames - figure->frames)) <= TOLERANCE_PERCENT * figure->frames;
        retail_compare_count(tally, is_near ? figure->frames : frames, figure->frames,
                             "frames that %s:P2[%d] takes", figure->scene, figure->cutscene);
    }
}
