#include "tui/layout/layouts.h"

#include "base/file.h"
#include "base/lines.h"
#include "source/lexer.h"
#include "tui/panes/panes.h"
#include "tui/view/terminal.h"

#include <dirent.h>

#define EXTENSION ".layout"

/* The first that fits is used. */
static const struct {
    const char *name;
    int columns, rows;      /* the least that it needs */
    const PaneType *around; /* if set, it is only for a machine that this pane suits */
    const char *text;
} plans[] = {
    /* clang-format off */
    {"step", 170, 50, &accumulator_pane, "((bytecode:62 | (accumulator / contexts / dialogue / calls):38) / combatants):75 | (variables / breakpoints):25"},
    {"step", 110, 32, &accumulator_pane, "(bytecode / combatants):57 | (accumulator / contexts / variables / dialogue / calls):43"},
    {"step",  72, 20, &accumulator_pane, "(bytecode:58 | accumulator:42) / (variables:58 | dialogue:42)"},
    {"step", 170, 50, NULL, "((bytecode / contexts):40 | (stage / dialogue / calls):30 | (context / flags / accumulator / breakpoints):30) / timeline"},
    {"step", 110, 32, NULL, "((bytecode / contexts):53 | (stage / context / flags):47) / (dialogue:43 | calls:45 | accumulator:32)"},
    {"step",  72, 20, NULL, "(bytecode / contexts):51 | (context / flags / dialogue):49"},
    {"step",   0,  0, NULL, "bytecode"},

    {"stage", 110, 32, NULL, "(stage:55 | (bytecode / dialogue):45) / contexts / timeline"},
    {"stage",  72, 20, NULL, "stage:48 | (contexts / dialogue / bytecode):52"},
    {"stage",   0,  0, NULL, "stage"},

    {"flags", 110, 32, &accumulator_pane, "(bytecode / accumulator / breakpoints):55 | variables:45"},
    {"flags", 110, 32, NULL, "(bytecode:55 | (contexts / dialogue / breakpoints / calls):45) / flags"},
    {"flags",   0,  0, &accumulator_pane, "bytecode / variables"},
    {"flags",  72, 20, NULL, "(bytecode:51 | (contexts / breakpoints):49) / flags"},
    {"flags",   0,  0, NULL, "flags"},
    /* clang-format on */
};

static bool is_built_in(const char *name)
{
    for (size_t i = 0; i < COUNT(plans); i++)
        if (same(plans[i].name, name)) return true;
    return false;
}

/* With an empty name, their folder. NULL if the user has no home. */
static char *path_of(const char *name)
{
    SCOPED char *file = copy_formatted("layouts/%s%s", name, *name ? EXTENSION : "");
    return path_in_home("XDG_CONFIG_HOME", ".config", file);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

StringList layout_names(void)
{
    StringList names = {0};
    for (size_t i = 0; i < COUNT(plans); i++)
        strings_add_once(&names, copy_string(plans[i].name));
    size_t built_in = names.count;
    SCOPED char *path = path_of("");
    DIR *folder = path ? opendir(path) : NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (path_has_extension(entry->d_name, EXTENSION))
            strings_add_once(&names, copy_chars(entry->d_name, strlen(entry->d_name) - strlen(EXTENSION)));
    if (folder) closedir(folder);
    qsort((void *)(names.items + built_in), names.count - built_in, sizeof *names.items, by_name);
    return names;
}

static bool refuse_unknown(const char *name, Error *error)
{
    SCOPED_BY(strings_free) StringList names = layout_names();
    SCOPED Text list = {0};
    array_each (each, &names)
        text_printf(&list, "%s%s", list.count ? ", " : "", *each);
    return fail(error, "there is no layout `%s`; there are %s", name, text_string(&list));
}

/* The arrangement may go over several lines, and a `;` or a `#` starts a comment. */
static bool read_saved(const char *name, const PaneList *panes, Part *root, Error *error)
{
    SCOPED char *path = is_name(name) ? path_of(name) : NULL;
    if (!path || !path_exists(path)) return refuse_unknown(name, error);
    SCOPED_BY(file_close) File file = {0};
    if (!file_open_text(&file, path, error)) return false;
    SCOPED Text text = {0};
    SCOPED_BY(lines_close) Lines lines = lines_open(file_bytes(&file));
    for (const char *line; (line = lines_next(&lines));)
        text_printf(&text, "%.*s ", (int)strcspn(line, ";#"), line);
    return arrangement_parse(text_string(&text), panes, root, error) || fail_at(error, "%s", path);
}

bool layout_choose(ScreenLayout *layout, const char *name, const PaneList *panes, Error *error)
{
    Arranged own = {0};
    if (!is_built_in(name) && !read_saved(name, panes, &own.root, error)) return false;
    layout_free(layout);
    FORMAT(layout->name, "%s", name);
    if (!is_built_in(name)) array_push(&layout->used, own);
    return true;
}

Part *layout_arrangement(ScreenLayout *layout, const PaneList *panes, const Debugger *debugger)
{
    const char *text = NULL;
    for (size_t i = 0; i < COUNT(plans) && !text; i++)
        if (same(plans[i].name, layout->name) && COLS >= plans[i].columns && LINES >= plans[i].rows &&
            (!plans[i].around || plans[i].around->suits(debugger)))
            text = plans[i].text;
    array_each (each, &layout->used)
        if (each->text == text) return &each->root;
    array_push(&layout->used, (Arranged){text});
    arrangement_parse(text, panes, &array_last(&layout->used)->root, IGNORED);
    return &array_last(&layout->used)->root;
}

bool layout_save(const char *name, const Part *root, Error *error)
{
    if (!is_name(name))
        return fail(error, "`%s` cannot be a name: use letters, digits and _, and no digit first", name);
    if (is_built_in(name) || same(name, "next") || same(name, "save"))
        return fail(error, "`layout %s` already means something; give yours another name", name);
    SCOPED char *path = path_of(name);
    if (!path) return fail(error, "there is no home folder to save it in; set XDG_CONFIG_HOME");
    SCOPED Text text = {0};
    arrangement_add_text(root, &text);
    text_add_char(&text, '\n');
    path_make_folders(path);
    return file_write(path, text_bytes(&text), error);
}

void layout_free(ScreenLayout *layout)
{
    array_each (each, &layout->used)
        arrangement_free(&each->root);
    array_free(&layout->used);
}
