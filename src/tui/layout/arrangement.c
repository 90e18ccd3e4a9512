#include "tui/layout/arrangement.h"

#include "source/lexer.h"

enum { DEPTH_LIMIT = 16, SHARE_LIMIT = 10000 };

typedef struct {
    Lexer lexer;
    const PaneList *panes;
    uint64_t used; /* a bit for each pane */
    int depth;
} PartReader;

static bool read_split(PartReader *reader, bool side_by_side, Part *split);

static bool read_pane(PartReader *reader, Part *part)
{
    Word name;
    if (!lexer_name(&reader->lexer, "a pane", &name)) return false;
    Suggestion suggestion = {.typed = name.chars};
    array_each (pane, reader->panes) {
        uint64_t bit = UINT64_C(1) << (pane - reader->panes->items);
        suggestion_offer(&suggestion, pane->type->name);
        if (strcasecmp(pane->type->name, name.chars) != 0) continue;
        if (reader->used & bit) return fail(reader->lexer.error, "the pane `%s` is there twice", name.chars);
        reader->used |= bit;
        part->pane = pane;
        return true;
    }
    return fail_unknown(reader->lexer.error, "pane", &suggestion);
}

static bool read_part(PartReader *reader, Part *part)
{
    Lexer *lexer = &reader->lexer;
    if (!lexer_accept(lexer, "(")) {
        if (!read_pane(reader, part)) return false;
    } else {
        if (++reader->depth > DEPTH_LIMIT) return fail(lexer->error, "brackets may go %d deep", DEPTH_LIMIT);
        if (!read_split(reader, true, part) || !lexer_expect(lexer, ")")) return false;
        reader->depth--;
    }
    int64_t share = 0;
    bool ok = !lexer_accept(lexer, ":") || lexer_number(lexer, "a share", 1, SHARE_LIMIT, &share);
    part->share = (int)share;
    return ok;
}

/* A split of one part is that part. */
static bool read_split(PartReader *reader, bool side_by_side, Part *split)
{
    *split = (Part){.side_by_side = side_by_side};
    do {
        array_push(&split->parts, (Part){0});
        Part *part = array_last(&split->parts);
        if (!(side_by_side ? read_split(reader, false, part) : read_part(reader, part))) return false;
    } while (lexer_accept(&reader->lexer, side_by_side ? "|" : "/"));
    if (split->parts.count > 1) return true;
    SCOPED Part *only = split->parts.items;
    *split = *only;
    return true;
}

bool arrangement_parse(const char *text, const PaneList *panes, Part *root, Error *error)
{
    PartReader reader = {lexer_open(text, error), panes};
    if (!read_split(&reader, true, root) || !lexer_expect_end(&reader.lexer)) {
        arrangement_free(root);
        return false;
    }
    Pane *output = array_last(panes);
    bool has_output = arrangement_find(root, output);
    if (root->pane || root->side_by_side || !has_output) {
        Part whole = *root;
        whole.share = 0;
        *root = (Part){0};
        array_push(&root->parts, whole);
    }
    if (!has_output) array_push(&root->parts, (Part){output});
    return true;
}

void arrangement_add_text(const Part *root, Text *text)
{
    array_each (part, &root->parts) {
        if (part > root->parts.items) text_add(text, root->side_by_side ? " | " : " / ");
        text_add(text, part->pane ? part->pane->type->name : "(");
        arrangement_add_text(part, text);
        if (!part->pane) text_add_char(text, ')');
        if (part->share) text_printf(text, ":%d", part->share);
    }
}

void arrangement_free(Part *root)
{
    array_each (part, &root->parts)
        arrangement_free(part);
    array_free(&root->parts);
}

Part *arrangement_find(Part *root, const Pane *pane)
{
    Part *found = root->pane == pane ? root : NULL;
    for (size_t i = 0; i < root->parts.count && !found; i++)
        found = arrangement_find(&root->parts.items[i], pane);
    return found;
}
