/* The selected context's struct, with the target's beside it when its instruction has a prefix. */
#include "tui/panes/panes.h"

enum { VALUE_COLUMN = 16 };

typedef ARRAY(const Variable *) Fields;

static void add_title(Pane *pane, const View *view, int id)
{
    array_each (context, &view->contexts)
        if (context->id == id)
            text_printf(&pane->subtitle, "0x%02x %s", id, context_name(view->machine, context));
}

static void prepare(Pane *pane, const View *view)
{
    Fields *fields = pane->state;
    fields->count = 0;
    for (const Variable *field = view->machine->type->structs->fields;
         field->name && view->debugger->context != NO_CONTEXT; field++)
        if (!field->count) array_push(fields, field);
    pane->row_count = (int)fields->count;
    add_title(pane, view, view->debugger->context);
    if (view->target == NO_CONTEXT) return;
    text_printf(&pane->subtitle, " %s ", glyph(GLYPH_TARGET));
    add_title(pane, view, view->target);
}

/* A bank of flags at the address of a word is that word's bits. */
static void add_bit_names(const View *view, const Variable *word, int64_t value, int end, Line *line)
{
    for (const Variable *bank = view->machine->type->structs->fields; bank->name; bank++) {
        for (uint32_t bit = 0;
             bank->layout == LAYOUT_BITS && bank->address == word->address && bit < bank->count; bit++) {
            const Symbol *name = value >> bit & 1 ? symbols_find(&view->machine->program->symbols, bank->kind,
                                                                 bit, EVERY_SCENE)
                                                  : NULL;
            if (name && line->width + (int)strlen(name->name) < end)
                line_printf(line, STYLE_NAME, " %s", name->name);
        }
    }
}

static void add_value(const View *view, const Variable *field, int id, int end, Line *line)
{
    Span span = {field, view->machine->type->structs, id, 0, 1};
    Place place;
    if (!span_place(view->machine, &span, 0, &place, IGNORED)) return;
    int64_t value = memory_peek(view->machine, place), old = 0;
    SCOPED Text text = {0};
    kind_add_number(&text, field->kind, value);
    line_about_span(line, view, &span);
    line_add(line, view_style(view, place, STYLE_PLAIN), text_string(&text));
    line_end_subject(line);
    add_bit_names(view, field, value, end, line);

    text_truncate(&text, 0);
    if (view_changed(view, place, &old)) kind_add_number(&text, field->kind, old);
    if (text.count && line->width + (int)text.count + 7 < end)
        line_printf(line, STYLE_QUIET, " (was %s)", text_string(&text));
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Variable *field = ((const Fields *)pane->state)->items[row];
    if (!field->is_private)
        line_printf(line, STYLE_QUIET, field->address > UINT8_MAX ? "%04x" : "+%02x", field->address);
    line_pad(line, 4);
    line_add(line, STYLE_PLAIN, field->name);
    line_pad(line, VALUE_COLUMN);
    int middle = MAX((VALUE_COLUMN + pane->area.width) / 2, VALUE_COLUMN + 11);
    add_value(view, field, view->debugger->context, view->target == NO_CONTEXT ? INT16_MAX : middle, line);
    if (view->target == NO_CONTEXT) return;
    line_pad(line, middle);
    add_value(view, field, view->target, INT16_MAX, line);
}

const PaneType context_pane = {
    "context", "Context", "no context is selected", sizeof(Fields), NULL, prepare, fill_row, release_block};
