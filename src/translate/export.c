#include "formats/po.h"
#include "translate/entries.h"
#include "translate/translate.h"

static void add_speaker(const Program *program, const Passage *passage, Text *remarks)
{
    const Record *record = program_record(program, passage->at);
    const char *name = program_record_name(program, passage->at),
               *place = program_scene(program, passage->at.scene)->title;
    text_printf(remarks, "Speaker: %s %s", record->role,
                name            ? name
                : record->title ? record->title
                                : record->label);
    if (place) text_printf(remarks, ", in %s", place);
    text_add_char(remarks, '\n');
}

static void add_question(const Passage *question, Text *remarks)
{
    text_add(remarks, "Answers: ");
    for (const char *c = question->words; *c; c++)
        text_add_char(remarks, (char)(*c == '\n' ? ' ' : *c));
    text_add_char(remarks, '\n');
}

static void add_inserts(const Program *program, const Passage *passage, Text *remarks)
{
    array_each (insert, &passage->inserts) {
        SCOPED Text meaning = {0};
        if (program->game->wording->explain(program, *insert, &meaning))
            text_printf(remarks, "%s is %s\n", *insert, text_string(&meaning));
    }
}

static void add_entry(Program *program, const Passage *passage, const char *context, Text *text)
{
    SCOPED Text remarks = {0}, place = {0};
    add_speaker(program, passage, &remarks);
    if (passage->is_answer) add_question(passage - 1, &remarks);
    add_inserts(program, passage, &remarks);
    text_add(&remarks, passage->kind->advice);
    program_add_location(program, &place, passage->at, NOWHERE);
    text_add_char(text, '\n');
    po_add_comment(text, '.', text_string(&remarks));
    po_add_comment(text, ':', text_string(&place));
    po_add_entry(text, context, passage->words, "");
}

bool translation_export(Program *program, Catalogue *catalogue, const Progress *progress, Error *error)
{
    if (!require_wording(program, error)) return false;
    if (program->translation)
        return fail(error, "the game has the words of %s now; open it without --text to export its own",
                    program->translation->path);
    SCOPED IntList scenes = program_all_scenes(program);
    SCOPED_BY(map_free) Map written = {0};
    po_add_header(&catalogue->text, program->game->title);
    for (size_t i = 0; i < scenes.count; i++) {
        if (!progress_report(progress, "exporting", i, scenes.count, error)) return false;
        SCOPED_BY(scene_entries_free) SceneEntries entries = scene_entries(program, scenes.items[i]);
        for (size_t j = 0; j < entries.passages.count; j++) {
            uint64_t key = entry_key(entries.contexts.items[j], entries.passages.items[j].words);
            if (map_find(&written, key)) continue;
            map_put(&written, key, true);
            add_entry(program, &entries.passages.items[j], entries.contexts.items[j], &catalogue->text);
        }
        catalogue->scenes += entries.passages.count > 0;
    }
    catalogue->entries = written.count;
    return true;
}
