#include "games/legaia/progress/saves.h"

#include "games/legaia/state/host.h"

/* clang-format off */
#define RAM_PLACE_NAME 0x80084340U /* the first of RAM that a save holds */
#define RAM_LEFT_AT_X  0x80084568U
#define RAM_LEFT_AT_Z  0x8008456CU
#define RAM_SAVE_END   (RAM_BAG + 2 * BAG_SLOTS)
/* clang-format on */

enum { PLACE_NAME_SIZE = 36, SAVED_SCENE_SIZE = 16 };
enum { CHECKSUM = SAVE_BLOCK_SIZE - 4, FRAMES_PER_MINUTE = 60 * 60 };

bool save_is_legaia(const CardSave *save)
{
    static const char *const products[] = {"BASCUS-94254", "BISCPS-10059", "BISCPS-91246", "BESCES-01752",
                                           "BESCES-01944", "BESCES-01945", "BESCES-01946", "BESCES-01947"};
    for (size_t i = 0; i < COUNT(products); i++)
        if (starts_with(save->name, products[i])) return true;
    return false;
}

static Bytes saved(Bytes block, uint32_t address, size_t size)
{
    return bytes_slice(block, address - RAM_SAVE_BLOCK, size);
}

static uint32_t saved_number(Bytes block, uint32_t address, size_t size)
{
    return bytes_le(block, address - RAM_SAVE_BLOCK, size);
}

static uint32_t checksum(Bytes block)
{
    uint32_t sum = 0;
    for (size_t at = 0; at < CHECKSUM; at += 4)
        sum += bytes_le(block, at, 4);
    return sum;
}

static void add_saved_text(const Field *f, Bytes bytes, Text *text)
{
    SCOPED char *string = copy_chars((const char *)bytes.data, bytes.size);
    charset_add_plain(&f->program->charset, (Bytes){(const uint8_t *)string, strlen(string) + 1},
                      FRAMING_TERMINATED, text);
}

static void add_party(const Field *f, Bytes block, Text *text)
{
    for (uint32_t i = 0; i < MIN(saved_number(block, RAM_PARTY_SIZE, 1), PARTY_LIMIT); i++) {
        uint32_t id = saved_number(block, RAM_PARTY + i, 1), record = RAM_CHARACTERS + id * CHARACTER_SIZE;
        text_add(text, i ? ", " : "");
        if (record + CHARACTER_SIZE > RAM_STORY_FLAGS) { /* the fourth's name would lie among the flags */
            symbols_add_name(&f->machine.program->symbols, text, KIND_CHARACTER, id, EVERY_SCENE);
            continue;
        }
        add_saved_text(f, saved(block, record + CHARACTER_NAME, CHARACTER_NAME_SIZE), text);
        text_printf(text, " L%u", saved_number(block, record + CHARACTER_LEVEL, 1));
    }
}

static SaveSummary summarise(const Field *f, const CardSave *save)
{
    SaveSummary summary = {
        .block = save->block, .of_this_game = save_is_legaia(save), .problem = save->problem};
    FORMAT(summary.file, "%s", save->name);
    if (!summary.of_this_game || summary.problem) return summary;

    Bytes block = card_block(&f->program->card, save);
    summary.checksum_ok = checksum(block) == bytes_le(block, CHECKSUM, 4);
    summary.loaded = save->block == f->host->save_block;
    summary.money = (int32_t)saved_number(block, RAM_GOLD, 4);
    uint32_t minutes = saved_number(block, RAM_PLAY_TIME, 4) / FRAMES_PER_MINUTE;
    FORMAT(summary.time, "%u:%02u", minutes / 60, minutes % 60);
    FORMAT(summary.scene, "%.*s", SAVED_SCENE_SIZE,
           (const char *)saved(block, RAM_SCENE_NAME, SAVED_SCENE_SIZE).data);
    SCOPED Text place = {0}, party = {0};
    add_saved_text(f, saved(block, RAM_PLACE_NAME, PLACE_NAME_SIZE), &place);
    add_party(f, block, &party);
    FORMAT(summary.place, "%s", text_string(&place));
    FORMAT(summary.party, "%s", text_string(&party));
    return summary;
}

static void list(const Machine *machine, SaveList *saves)
{
    array_each (save, &field_program(machine->program)->card.saves)
        array_push(saves, summarise(as_const_field(machine), save));
}

static bool refuse_block(const Card *card, int64_t block, Error *error)
{
    const CardSave *other = card_save(card, block);
    SCOPED Text blocks = {0};
    array_each (save, &card->saves)
        if (save_is_legaia(save)) text_printf(&blocks, "%s%d", blocks.count ? ", " : "", save->block);
    return fail(error, "block %lld holds %s%s; Legend of Legaia's are in: %s", (long long)block,
                other ? "another game's save, " : "no save", other ? other->name : "", text_string(&blocks));
}

void save_await(Field *f)
{
    f->host->unsettled = true;
    machine_set_unknown(&f->machine, ram_offset(RAM_PLACE_NAME, 1), RAM_SAVE_END - RAM_PLACE_NAME,
                        HOST_FIELD(learned));
}

bool save_load(Field *f, int64_t block, int scene, Error *error)
{
    Program *program = f->machine.program;
    const CardSave *save = card_save(&f->program->card, block);
    if (!save || !save_is_legaia(save)) return refuse_block(&f->program->card, block, error);
    if (save->problem) return fail(error, "the save in block %d is %s", save->block, save->problem);
    write_bytes(f, RAM_PLACE_NAME,
                saved(card_block(&f->program->card, save), RAM_PLACE_NAME, RAM_SAVE_END - RAM_PLACE_NAME));
    if (!peek32(f, RAM_CONFIRM_BUTTONS)) install_default_buttons(f); /* or no prompt could be answered */
    f->machine.unknown_size = 0;
    f->host->save_block = save->block;

    /* A lone scene file is what the user wants to run, whatever it is called. */
    int own = program_find_scene(program, summarise(f, save).scene);
    if (scene == NOWHERE) scene = own == NOWHERE && !program->has_archive && program->scenes.count ? 0 : own;
    if (scene == own) {
        write32(f, RAM_ARRIVAL_X, peek32(f, RAM_LEFT_AT_X));
        write32(f, RAM_ARRIVAL_Z, peek32(f, RAM_LEFT_AT_Z));
    }
    field_enter_scene(f, scene);
    return true;
}

static bool load(Machine *machine, const VerbArgs *args, Error *error)
{
    if (!save_load(as_field(machine), args->values[0], NOWHERE, error)) return false;
    scene_load_until_script(as_field(machine));
    return true;
}

static void describe(const Machine *machine, Text *notes)
{
    const Field *f = as_const_field(machine);
    SaveSummary save = summarise(f, card_save(&f->program->card, f->host->save_block));
    text_printf(notes, "Block %d was saved in %s (%s), with %s and %lld gold.\n", save.block, save.scene,
                save.place, save.party, (long long)save.money);
    if (!save.checksum_ok)
        text_add(notes,
                 "Its checksum is wrong, so the game would refuse it; `export save` writes a right one.\n");
    if (!starts_with(save.file, "BA"))
        text_add(notes, "It is not the USA release's, whose layout is the only one confirmed.\n");
    int scene = f->host->world.scene;
    if (scene == NOWHERE && program_find_damage(machine->program, save.scene))
        text_add(notes, "That scene is damaged on the disc; pick another with `scene NAME`.\n");
    else if (scene == NOWHERE && machine->program->has_archive)
        text_add(notes, "The disc has no such scene; pick one with `scene NAME`.\n");
    else if (scene == NOWHERE)
        text_add(notes, "With no disc no script can run; `info flags` and `info variables` show the save.\n");
    else if (scene != program_find_scene(machine->program, save.scene))
        text_printf(notes, "It starts in %s instead.\n", program_scene(machine->program, scene)->name);
}

/* The place and position stay the save's own: where the stub leaves the player may be nowhere to stand. */
static bool write_back(const Machine *machine, const char *path, Buffer *card, Error *error)
{
    static const uint32_t progress[][2] = {
        {RAM_PARTY_SIZE, RAM_GOLD + 4}, {RAM_COINS, RAM_COINS + 4}, {RAM_CHARACTERS, RAM_SAVE_END}};
    const Field *f = as_const_field(machine);
    const CardSave *save = card_save(&f->program->card, f->host->save_block);
    if (!save) return fail(error, "no save is loaded; `info saves` lists them, and `load save N` picks one");
    uint8_t block[CARD_BLOCK_SIZE];
    memcpy(block, card_block(&f->program->card, save).data, sizeof block);
    for (size_t i = 0; i < COUNT(progress); i++)
        memcpy(block + (progress[i][0] - RAM_SAVE_BLOCK), ram_bytes(f, progress[i][0]).data,
               progress[i][1] - progress[i][0]);
    store_le(block + CHECKSUM, 4, checksum((Bytes){block, SAVE_BLOCK_SIZE}));
    return card_export(&f->program->card, save, (Bytes){block, sizeof block}, path, card, error);
}

static const char *card_path(const Program *program)
{
    return field_program(program)->card_path;
}

const Saves field_saves = {card_path, list, {"load save", "N", .perform = load}, describe, write_back};
