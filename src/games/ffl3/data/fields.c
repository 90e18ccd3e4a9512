#include "games/ffl3/data/fields.h"

enum { FIRST_BOSS = 0xB4, FIRST_GREAT_BOSS = 0xBB };

static int points_unit(int64_t species)
{
    return species >= FIRST_GREAT_BOSS ? 16 : 1;
}

static int experience_unit(int64_t species)
{
    return species >= FIRST_BOSS ? 60 : 1;
}

static int gold_unit(int64_t species)
{
    return species >= FIRST_BOSS ? 60 : 10;
}

/* clang-format off */
static const RomField species_fields[] = {
    {"level",   TABLE_REWARDS,    0, 0x3F},
    {"element", TABLE_REWARDS,    0, 0xC0},
    {"class",   TABLE_STATISTICS, 0, 0x07},
    {"hp",      TABLE_STATISTICS, 1, 0x0FFF, .unit = points_unit},
    {"mp",      TABLE_STATISTICS, 3, 0x0FFF, .unit = points_unit},
    {"attack",  TABLE_STATISTICS, 5, 0xFF},
    {"defence", TABLE_STATISTICS, 6, 0xFF},
    {"agility", TABLE_STATISTICS, 7, 0xFF},
    {"magic",   TABLE_STATISTICS, 8, 0xFF},
    {"exp",     TABLE_REWARDS,    1, 0xFF, .unit = experience_unit},
    {"gold",    TABLE_REWARDS,    2, 0xFF, .unit = gold_unit},
    {"drop",    TABLE_REWARDS,    3, 0xFF, KIND_ITEM_OR_SPELL},
    {0},
};

/* Every action starts alike. */
#define ACTION_FIELDS(table) \
    {"element", table, 0, 0xF0}, {"status", table, 0, 0x0F}, {"power", table, 1, 0xFF}, \
    {"accuracy", table, 2, 0xC0}, {"handler", table, 2, 0x3F}

static const RomField item_fields[] = {
    ACTION_FIELDS(TABLE_SPELLS),
    ACTION_FIELDS(TABLE_WEAPONS),
    ACTION_FIELDS(TABLE_SUPPLIES),
    {"casts",   TABLE_WEAPONS, 5, 0xFF, KIND_ITEM_OR_SPELL},
    {"element", TABLE_ARMOUR,  0, 0xF0},
    {"status",  TABLE_ARMOUR,  0, 0x0F},
    {"defence", TABLE_ARMOUR,  1, 0xF0},
    {"casts",   TABLE_ARMOUR,  3, 0xFF, KIND_ITEM_OR_SPELL},
    {0},
};

static const RomField talent_fields[] = {ACTION_FIELDS(TABLE_TALENTS), {0}};

static const RomField formation_fields[] = {
    {"first",     TABLE_FORMATIONS, 0, 0xFF, KIND_SPECIES},
    {"second",    TABLE_FORMATIONS, 1, 0xFF, KIND_SPECIES},
    {"third",     TABLE_FORMATIONS, 2, 0xFF, KIND_SPECIES},
    {"ambush",    TABLE_FORMATIONS, FORMATION_FLAGS, 0x80},
    {"no_escape", TABLE_FORMATIONS, FORMATION_FLAGS, 0x40},
    {"counts",    TABLE_FORMATIONS, FORMATION_COUNTS, 0xFF},
    {0},
};
/* clang-format on */

const RomField *rom_fields(Kind kind)
{
    static const RomField none = {0};
    if (kind == KIND_SPECIES) return species_fields;
    if (kind == KIND_ITEM_OR_SPELL) return item_fields;
    return kind == KIND_TALENT ? talent_fields : kind == KIND_FORMATION ? formation_fields : &none;
}

static size_t size_of(const RomField *field)
{
    return field->mask > UINT8_MAX ? 2 : 1;
}

static int unit_of(const RomField *field, int64_t id)
{
    return field->unit ? field->unit(id) : 1;
}

bool rom_field_value(const Program *program, const RomField *field, int64_t id, int64_t *value)
{
    Bytes row = table_row(program, field->table, id);
    uint32_t bits = bytes_le(row, field->offset, size_of(field)) & field->mask;
    *value = (int64_t)(bits >> __builtin_ctz(field->mask)) * unit_of(field, id);
    return row.size;
}

bool rom_field_store(const RomField *field, int64_t id, int64_t value, uint8_t *row, Error *error)
{
    int shift = __builtin_ctz(field->mask), unit = unit_of(field, id), most = (field->mask >> shift) * unit;
    if (value < 0 || value > most) return fail(error, "`%s` is from 0 to %d here", field->name, most);
    if (value % unit) return fail(error, "the game keeps `%s` in steps of %d here", field->name, unit);
    uint32_t others = load_le(row + field->offset, size_of(field)) & ~(uint32_t)field->mask;
    store_le(row + field->offset, size_of(field), others | (uint32_t)(value / unit) << shift);
    return true;
}

/* The first byte has a bit for each of the others, which is set for a talent. */
ReferenceList species_skills(const Program *program, int species)
{
    ReferenceList skills = {0};
    Bytes row = table_row(program, TABLE_SKILLS, species);
    for (size_t slot = 1; slot < row.size && row.data[slot] != NONE; slot++)
        array_push(&skills, reference_to(row.data[0] << slot & 0x100 ? KIND_TALENT : KIND_ITEM_OR_SPELL,
                                         row.data[slot], USE_OTHER));
    return skills;
}
