#include "games/legaia/isa/nicknames.h"

#include "games/legaia/isa/listing.h"
#include "program/record_names.h"

#include <ctype.h>

enum { WORDS_LENGTH = 14, ROWS_SEARCHED = 64 };

static bool ends_with(const Text *name, const char *ending)
{
    return name->count >= strlen(ending) && same(text_string(name) + name->count - strlen(ending), ending);
}

static void add_character(Text *name, int character)
{
    if (isalnum(character))
        text_add_char(name, (char)tolower(character));
    else if (character != '\'' && name->count && !ends_with(name, "_"))
        text_add_char(name, '_');
}

/* As many whole words as are short to type. In "Val: Hello", that is the speaker's own name. */
static void spell_line(Bytes line, Text *name)
{
    size_t whole = 0;
    for (size_t i = 0; i < line.size && name->count <= WORDS_LENGTH + 1; i++) {
        uint8_t byte = line.data[i];
        i += leads_shown_pair(byte);
        add_character(name, byte < 0x80 ? byte : ' ');
        if (ends_with(name, "_") && (name->count <= WORDS_LENGTH + 1 || !whole)) whole = name->count;
        if (name->count && byte < 0x80 && strchr(":.!?", byte)) break;
    }
    text_truncate(name, whole);
}

static void spell_first_words(const Code *code, Text *name)
{
    int32_t pc = code_record(code)->entry;
    for (int rows = 0; rows < ROWS_SEARCHED && code_holds(code, pc) && !name->count; rows++) {
        Instruction row = field_decode(code, pc, 0);
        Bytes bytes = code_bytes(code, pc, row.size);
        if (!row.mnemonic || row.invalid) return;
        if (form_of(&row)->flow == FLOW_TEXT && BYTES_MATCH(bytes, 0, "\x1F"))
            spell_line(bytes_from(bytes, 1), name);
        pc = instruction_end(&row);
    }
}

static bool is_taken(const Program *program, int scene, const char *name)
{
    for (const char *const *word = program->type->keywords; *word; word++)
        if (same(name, *word)) return true;
    return symbols_named(&program->symbols, KIND_CONTEXT, name, scene);
}

static void give(Program *program, int scene, int index)
{
    const Record *record = program_record_at(program, scene, index);
    if (record->problem || symbols_find(&program->symbols, KIND_CONTEXT, record->context, scene)) return;
    SCOPED Text name = {0};
    if (record->title && !record_title_spell(record->title, &name)) text_truncate(&name, 0);
    bool is_cutscene = field_record_is_cutscene(program, scene, index);
    Code code = program_code(program, scene, index);
    if (!name.count && !is_cutscene && !field_is_japanese(program)) spell_first_words(&code, &name);
    text_truncate(&name, name.count - ends_with(&name, "_"));
    if (!is_name(text_string(&name))) return;

    int number = 0;
    man_partition(&field_scene(program, scene)->man, index, &number);
    if (is_taken(program, scene, text_string(&name))) text_printf(&name, "_%d", number);
    if (is_taken(program, scene, text_string(&name))) return;
    Symbol *symbol = symbols_add(&program->symbols, KIND_CONTEXT, record->context, scene, name.items, NULL);
    symbol->built_in = symbol->is_nickname = true;
}

void nicknames_give(Program *program, int scene)
{
    for (int record = 0; record < field_scene(program, scene)->man.total; record++)
        give(program, scene, record);
}
