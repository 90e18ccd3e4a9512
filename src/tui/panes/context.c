/* A context's struct, with its target's beside it. The fields that have changed come first. */
#include "tui/panes/panes.h"

enum { NAME_COLUMN = 4, NARROW = 48, WORD_WIDTH = 11 };
typedef enum {
    FIELD_OF_STOP,
    FIELD_OF_TARGET,
    FIELD_OF_CALLER,
    FIELD_UNCHANGED,
    FIELD_UNUSED,
    FIELD_RANKS
} FieldRank;

typedef ARRAY(const Variable *) Fields;

/* A narrow pane cuts the names short to have room for two values. */
static int caller_column(const Pane *pane, const View *view)
{
    return NAME_COLUMN + (pane->area.width < NARROW && view->attention.target != NO_CONTEXT ? 10 : 14);
}

static int target_column(const Pane *pane, const View *view)
{
    int spare = pane->area.width - caller_column(pane, view) - 2 * WORD_WIDTH;
    return caller_column(pane, view) + WORD_WIDTH + MAX(spare, 0) / 3;
}

static Span span_of_field(const View *view, const Variable *field, int id)
{
    return (Span){field, view->machine->type->structs, id, 0, 1};
}

static bool has_changed(const View *view, const Variable *field, int id)
{
    Span span = span_of_field(view, field, id);
    Place place;
    int64_t old = 0;
    return id != NO_CONTEXT && span_place(view->machine, &span, 0, &place, IGNORED) &&
           view_item_changed(view, &span, place, &old);
}

/* A script with no body, such as a cutscene, leaves most of its struct at 0. */
static bool is_unused(const View *view, Place place)
{
    const Context *lead = contexts_find(&view->contexts, view->attention.context);
    return view->machine->game->stage && lead && !lead->on_stage && view->attention.target == NO_CONTEXT &&
           !memory_peek(view->machine, place);
}

/* FIELD_RANKS for one that is not shown. An effect has no struct. */
static FieldRank rank_of(const View *view, const Variable *field)
{
    const Attention *attention = &view->attention;
    Span span = span_of_field(view, field, attention->context);
    Place place;
    bool has_own = span_place(view->machine, &span, 0, &place, IGNORED);
    if (field->count || (!has_own && attention->target == NO_CONTEXT)) return FIELD_RANKS;
    if (attention->item.owner == view->machine->type->structs &&
        attention->item.variable->address == field->address)
        return FIELD_OF_STOP;
    if (has_changed(view, field, attention->target)) return FIELD_OF_TARGET;
    if (!field->is_pc && has_changed(view, field, attention->context)) return FIELD_OF_CALLER;
    return has_own && is_unused(view, place) ? FIELD_UNUSED : FIELD_UNCHANGED;
}

static void add_title(Pane *pane, const View *view, int id)
{
    const Context *context = contexts_find(&view->contexts, id);
    const char *name = context ? view_context_name(view, context) : "";
    if (context && (pane->area.width >= NARROW || name == context->role))
        text_printf(&pane->subtitle, "0x%02x ", id);
    text_add(&pane->subtitle, name);
}

static void prepare(Pane *pane, const View *view)
{
    Fields *fields = pane->state;
    const Variable *table = view->machine->type->structs->fields;
    SCOPED IntList ranks = {0};
    for (const Variable *field = table; field->name && view->attention.context != NO_CONTEXT; field++)
        array_push(&ranks, (int)rank_of(view, field));
    fields->count = 0;
    for (int rank = 0; rank < FIELD_RANKS; rank++)
        for (size_t i = 0; i < ranks.count; i++)
            if (ranks.items[i] == rank) array_push(fields, &table[i]);
    pane->row_count = (int)fields->count;

    add_title(pane, view, view->attention.context);
    if (view->attention.target == NO_CONTEXT) return;
    text_printf(&pane->subtitle, " %s ", glyph(GLYPH_TARGET));
    add_title(pane, view, view->attention.target);
}

/* A bank of flags at the address of a word is that word's bits. */
static const Variable *bits_of(const View *view, const Variable *word)
{
    for (const Variable *bank = view->machine->type->structs->fields; bank->name; bank++)
        if (bank->layout == LAYOUT_BITS && bank->address == word->address) return bank;
    return NULL;
}

static void add_bit_names(const View *view, const Variable *bank, int64_t bits, const char *sign, int end,
                          Line *line)
{
    for (uint32_t bit = 0; bit < bank->count; bit++) {
        const Symbol *name =
            bits >> bit & 1 ? symbols_find(&view->machine->program->symbols, bank->kind, bit, EVERY_SCENE)
                            : NULL;
        if (name && line->width + 1 + (int)(strlen(sign) + strlen(name->name)) < end)
            line_printf(line, *sign ? STYLE_ALERT : STYLE_NAME, " %s%s", sign, name->name);
    }
}

static void add_value(const View *view, const Variable *field, int id, int end, Line *line)
{
    Span span = span_of_field(view, field, id);
    Place place;
    if (!span_place(view->machine, &span, 0, &place, IGNORED)) return;
    int64_t value = memory_peek(view->machine, place), old = 0;
    bool changed = view_item_changed(view, &span, place, &old);
    const Variable *bank = bits_of(view, field);
    SCOPED Text text = {0}, was = {0};
    kind_add_number(&text, field->kind, value);
    kind_add_number(&was, field->kind, old);

    line_about_span(line, view, &span);
    if (changed && !bank && line->width + (int)(was.count + 1 + text.count) < end)
        line_printf(line, STYLE_QUIET, "%s%s", text_string(&was), glyph(GLYPH_TARGET));
    line_add(line, view_item_style(view, &span, place, STYLE_PLAIN), text_string(&text));
    line_end_subject(line);
    if (!bank) return;
    if (!changed) old = value;
    add_bit_names(view, bank, value & ~old, "+", end, line);
    add_bit_names(view, bank, old & ~value, "-", end, line);
    add_bit_names(view, bank, value & old, "", end, line);
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Variable *field = ((const Fields *)pane->state)->items[row];
    const Attention *attention = &view->attention;
    if (!field->is_private)
        line_printf(line, STYLE_QUIET, field->address > UINT8_MAX ? "%04x" : "+%02x", field->address);
    line_pad(line, NAME_COLUMN);
    line_add_within(line, STYLE_PLAIN, field->name, caller_column(pane, view) - NAME_COLUMN - 1);
    line_pad(line, caller_column(pane, view));
    if (attention->target != NO_CONTEXT) {
        add_value(view, field, attention->context, target_column(pane, view), line);
        line_pad(line, target_column(pane, view));
    }
    add_value(view, field, attention->target != NO_CONTEXT ? attention->target : attention->context,
              pane->area.width + 1, line);
    if (attention->target != NO_CONTEXT || pane->area.width < NARROW || bits_of(view, field)) return;
    line_pad(line, caller_column(pane, view) + WORD_WIDTH);
    line_add(line, STYLE_QUIET, field->meaning);
}

static Need measure(Pane *pane, const View *view)
{
    enum { LEAST = 3, WANTED = 7 };
    int fields = pane_fit_rows(pane, view).wanted;
    return (Need){CLAMP(fields, 1, LEAST), CLAMP(fields, 1, WANTED), fields > WANTED};
}

const PaneType context_pane = {"context",      "Context",     "no script with a struct is selected",
                               sizeof(Fields), NULL,          prepare,
                               fill_row,       release_block, measure};
