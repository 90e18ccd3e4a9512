#include "games/legaia/checks/retail.h"

static void compare(RetailTally *tally, const char *found, const char *retail, Text *what)
{
    tally->compared++;
    if (same(found, retail))
        tally->agreed++;
    else
        findings_add(tally->findings, SEVERITY_WARNING, "retail", NO_LOCATION,
                     "%s: %.200s%s, where the retail disc has %s", text_string(what), *found ? found : "none",
                     strlen(found) > 200 ? "..." : "", *retail ? retail : "none");
    array_free(what);
}

void retail_compare_text(RetailTally *tally, const char *found, const char *retail, const char *format, ...)
{
    Text what = {0};
    text_add_formatted(&what, format);
    compare(tally, found, retail, &what);
}

void retail_compare_count(RetailTally *tally, size_t found, size_t retail, const char *format, ...)
{
    char found_text[NUMBER_ROOM + 1], retail_text[NUMBER_ROOM + 1];
    FORMAT(found_text, "%zu", found);
    FORMAT(retail_text, "%zu", retail);
    Text what = {0};
    text_add_formatted(&what, format);
    compare(tally, found_text, retail_text, &what);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *retail_join(StringList *names, size_t *count)
{
    Text joined = {0};
    *count = 0;
    array_sort(names, by_name);
    array_each (name, names)
        if (name == names->items || !same(*name, name[-1]))
            text_printf(&joined, "%s%s", (*count)++ ? " " : "", *name);
    strings_free(names);
    return text_take(&joined);
}

void field_compare_with_retail(Program *program, FindingList *findings)
{
    const FieldProgram *game = field_program(program);
    bool is_disc = archive_block(&game->archive, "init_data") && archive_block(&game->archive, "town01");
    if (is_disc && field_is_japanese(program)) {
        findings_add(findings, SEVERITY_NOTE, "retail", NO_LOCATION,
                     "No figures are known for the Japanese disc.");
        return;
    }
    RetailTally tally = {program, findings, !starts_with(game->serial, "SCES")};
    if (is_disc) {
        retail_compare_files(&tally);
        retail_compare_scripts(&tally);
        retail_compare_idle_motion(&tally);
        retail_compare_runs(&tally);
    }
    array_each (scene, &program->scenes) {
        bool is_alone = !program->has_archive && field_scene(program, (*scene)->index)->from_ram;
        if (is_alone) retail_compare_loaded_scene(&tally, *scene);
        if (is_alone || is_disc) retail_compare_effects(&tally, *scene);
    }
    if (tally.compared)
        findings_add(findings, SEVERITY_NOTE, "retail", NO_LOCATION,
                     "%d of %d figures agree with those reported for the USA disc.", tally.agreed,
                     tally.compared);
}
