/* The tables that `info` lists and `change` edits: the ROM's, and those who take part. */
#include "game/tables.h"
#include "games/ffl3/data/fields.h"
#include "games/ffl3/isa/machine_code.h"
#include "games/ffl3/run/describe.h"

static void put_number(TableRow *row, const char *key, int64_t number)
{
    array_push(row, (TableCell){key, number});
}

static void put_text(TableRow *row, const char *key, Text *text)
{
    if (text->count) array_push(row, (TableCell){key, .text = text_take(text)});
    array_free(text);
}

static void put_place(TableRow *row, RomPlace place)
{
    array_push(row, (TableCell){"location", .text = copy_formatted("%02x:%04x", place.bank, place.address)});
}

static void put_name(const Program *program, TableRow *row, const char *key, Kind kind, int64_t id)
{
    Text name = {0};
    if (id != NONE) symbols_add_name(&program->symbols, &name, kind, id, EVERY_SCENE);
    put_text(row, key, &name);
}

/* A species' location is that of its statistics. */
static void put_fields(const Program *program, Kind kind, int id, TableRow *row)
{
    RomPlace place = {0};
    int64_t value = 0;
    for (const RomField *field = rom_fields(kind); field->name; field++) {
        if (!rom_field_value(program, field, id, &value)) continue;
        if (field->table != TABLE_REWARDS) table_row_place(program, field->table, id, &place);
        if (field->kind)
            put_name(program, row, field->name, field->kind, value);
        else
            put_number(row, field->name, value);
    }
    if (place.address) put_place(row, place);
}

static void fill_named(const Machine *machine, const DataTable *table, int id, TableRow *row)
{
    Text name = {0};
    text_add_game_name(machine->program, table_row(machine->program, names_table(table->kind, id), id),
                       &name);
    put_text(row, "name", &name);
    put_fields(machine->program, table->kind, id, row);
}

static void fill_species(const Machine *machine, const DataTable *table, int id, TableRow *row)
{
    SCOPED ReferenceList skills = species_skills(machine->program, id);
    Text names = {0};
    fill_named(machine, table, id, row);
    array_each (skill, &skills) {
        text_add(&names, names.count ? " " : "");
        symbols_add_name(&machine->program->symbols, &names, skill->kind, skill->id, EVERY_SCENE);
    }
    put_text(row, "skills", &names);
}

static void fill_formation(const Machine *machine, const DataTable *table, int id, TableRow *row)
{
    put_fields(machine->program, table->kind, id, row);
}

static void fill_message(const Machine *machine, const DataTable *table, int id, TableRow *row)
{
    RomPlace place;
    Text text = {0};
    if (!message_place(machine->program, id, &place)) return;
    text_add_message_line(machine->program, id, &text);
    put_place(row, place);
    put_text(row, "text", &text);
}

static void put_status(unsigned status, TableRow *row)
{
    static const char *const words[16] = {[2] = "cursed", "poisoned",        "blind",  "mute",     "stone",
                                          "fallen",       [13] = "confused", "asleep", "paralysed"};
    Text text = {0};
    for (size_t bit = 0; bit < COUNT(words); bit++)
        if (status >> bit & 1 && words[bit]) text_printf(&text, "%s%s", text.count ? ", " : "", words[bit]);
    put_text(row, "status", &text);
}

static void fill_record(const Machine *machine, const StructType *type, int id, TableRow *row)
{
    Text name = {0};
    if (!type->has(machine, id, NULL)) return;
    type->add_name(machine, id, &name);
    put_text(row, "name", &name);
    for (const Variable *field = type->fields; field->name; field++) {
        int64_t value = 0;
        if (field->count || !type->has(machine, id, field) ||
            !span_peek(machine, &(Span){field, type, id, 0, 1}, &value))
            continue;
        if (field->address == FIELD_STATUS)
            put_status((unsigned)value, row);
        else if (field->kind == KIND_ITEM_OR_SPELL)
            put_name(machine->program, row, field->name, field->kind, value);
        else
            put_number(row, field->name, value);
    }
}

static void fill_combatant(const Machine *machine, const DataTable *table, int id, TableRow *row)
{
    fill_record(machine, &acc24_structs[STRUCT_COMBATANT], id, row);
}

static void fill_member(const Machine *machine, const DataTable *table, int id, TableRow *row)
{
    fill_record(machine, &acc24_structs[STRUCT_MEMBER], id, row);
}

/* Changing a cell. */

static bool read_value(const Program *program, const RomField *field, VerbWord word, int64_t *value,
                       Error *error)
{
    *value = field->kind && same(word.text, "none") ? NONE : word.number;
    if (word.is_number || *value == NONE) return true;
    if (!field->kind) return fail(error, "`%s` is a number", field->name);
    SCOPED IntList named = ids_named(program, field->kind, word.text, 0, NONE);
    return symbols_choose(&program->symbols, field->kind, word.text, &named, value, error);
}

static const RomField *find_field(const Program *program, Kind kind, CellChange change, Error *error)
{
    SCOPED Text names = {0};
    for (const RomField *field = rom_fields(kind); field->name; field++) {
        if (!table_row(program, field->table, change.id).size) continue;
        if (same(field->name, change.key)) return field;
        text_printf(&names, "%s%s", names.count ? ", " : "", field->name);
    }
    if (!names.count) return fail_with(NULL, error, "the ROM has no numbers for that row");
    return fail_with(NULL, error, "that row has %s", text_string(&names));
}

static bool change_cell(const Program *program, const DataTable *table, CellChange change, Location *at,
                        Text *source, Error *error)
{
    bool is_name = same(change.key, "name") && table->kind != KIND_FORMATION;
    const RomField *field = is_name ? NULL : find_field(program, table->kind, change, error);
    if (!is_name && !field) return false;
    RomTable holder = field ? field->table : names_table(table->kind, change.id);
    RomPlace place;
    if (!table_row_place(program, holder, change.id, &place)) return fail(error, "%s", table->if_empty);

    SCOPED Buffer row = {0};
    int64_t value = 0;
    buffer_add(&row, table_row(program, holder, change.id));
    if (field ? !read_value(program, field, change.value, &value, error) ||
                    !rom_field_store(field, change.id, value, row.items, error)
              : !game_name_encode(program, change.value.text, row.items, row.count, error))
        return false;
    *at = machine_code_location(program, place);
    text_add(source, ".byte 0x");
    text_add_bytes(source, buffer_bytes(&row), ", 0x");
    return true;
}

#define ROM_TABLE(name, summary)                                                                             \
    name, "info " name, summary, "that table is in the game's ROM, which is not open"
#define ACTION_COLUMNS "id:2 name power accuracy element status handler"
#define RECORD_COLUMNS "id name level hp max_hp mp max_mp attack defence agility magic exp weapon status"

const DataTable ffl3_tables[] = {
    {ROM_TABLE("battles", "List the formations that `battle` starts."),
     "id first second third counts:2 ambush no_escape location", KIND_FORMATION, 0, FORMATION_COUNT,
     fill_formation, change_cell},
    {ROM_TABLE("species", "List the species, with their statistics and drops."),
     "id:2 name level hp mp attack defence agility magic exp gold drop skills", KIND_SPECIES, 0,
     SPECIES_COUNT, fill_species, change_cell},
    {ROM_TABLE("items", "List the items, weapons and armour."), ACTION_COLUMNS " defence casts location",
     KIND_ITEM_OR_SPELL, SPELL_COUNT, ITEMS_END, fill_named, change_cell},
    {ROM_TABLE("spells", "List the spells."), ACTION_COLUMNS " location", KIND_ITEM_OR_SPELL, 0, SPELL_COUNT,
     fill_named, change_cell},
    {ROM_TABLE("talents", "List the talents."), ACTION_COLUMNS " location", KIND_TALENT, 0, TALENT_COUNT,
     fill_named, change_cell},
    {ROM_TABLE("messages", "List the battle's messages."), "id location text", KIND_MESSAGE, 0, MESSAGE_COUNT,
     fill_message},
    {"party", "info party", "List the party, as it is outside a battle.",
     "there is no party; open a save, a state or the game's ROM", RECORD_COLUMNS, KIND_NUMBER, 0, PARTY_COUNT,
     fill_member},
    {"combatants", "info combatants", "List those who are in the battle.", NO_BATTLE, RECORD_COLUMNS,
     KIND_NUMBER, 0, FIRST_ENEMY + ENEMY_COUNT, fill_combatant},
    {0},
};
