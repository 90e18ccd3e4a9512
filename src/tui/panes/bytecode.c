/* The record of the instruction that the panes are about, with its jumps drawn and what the instruction that
 * is due will do. */
#include "base/file.h"
#include "program/source_map.h"
#include "tui/panes/panes.h"

enum { LANES = 3, LONGEST_ARROW = 48, ARROW_HEAD = 16, NARROWEST_GLOSS = 16 };
enum { WHOLE_SIZE = 65536, NEARBY_ROWS = 8192 };

/* An instruction, or a part of its gloss that had no room beside it. */
typedef struct {
    int index;
    bool is_overflow;
    char gloss[80];
} ListingRow;

typedef struct {
    Code code;
    InstructionList rows;
    ARRAY(ListingRow) shown;
    int first_lane, pc_width, byte_count; /* the margin is no wider than the record needs */
    uint8_t (*arrows)[LANES + 1]; /* for each row, the edges in each lane, then whether a jump lands there */
    Location here, culprit, subject;
    char outlook[96];
} Listing;

static bool lane_is_free(const Listing *listing, int lane, int first, int last)
{
    while (first <= last && !(listing->arrows[first][lane] & (EDGE_UP | EDGE_DOWN)))
        first++;
    return first > last;
}

/* The shorter an arrow, the nearer to the code it is drawn. */
static void draw_arrow(Listing *listing, int from, int to)
{
    int first = MIN(from, to), last = MAX(from, to), lane = LANES - 1;
    while (lane >= 0 && !lane_is_free(listing, lane, first, last))
        lane--;
    if (lane < 0 || from == to) return;
    listing->first_lane = MIN(listing->first_lane, lane);
    for (int row = first; row <= last; row++)
        listing->arrows[row][lane] |= (row > first ? EDGE_UP : 0) | (row < last ? EDGE_DOWN : 0);
    for (int across = lane; across <= LANES; across++) {
        uint8_t edges = across == lane ? EDGE_RIGHT : EDGE_LEFT | EDGE_RIGHT;
        listing->arrows[first][across] |= edges;
        listing->arrows[last][across] |= edges;
    }
    listing->arrows[to][LANES] |= ARROW_HEAD;
}

typedef struct {
    int from, to;
} Arrow;

static int shortest_first(const void *a, const void *b)
{
    const Arrow *first = a, *second = b;
    int difference = abs(first->to - first->from) - abs(second->to - second->from);
    return difference ? difference : first->from - second->from;
}

static void draw_arrows(Listing *listing)
{
    free(listing->arrows);
    listing->arrows = allocate(listing->rows.count, sizeof *listing->arrows);
    listing->first_lane = LANES;
    SCOPED ARRAY(Arrow) arrows = {0};
    array_each (row, &listing->rows) {
        for (size_t i = 0; i < row->target_count && !row->calls; i++) {
            const Instruction *target = flow_find(&listing->rows, row->targets[i]);
            if (target && labs(target - row) <= LONGEST_ARROW)
                array_push(&arrows,
                           (Arrow){(int)(row - listing->rows.items), (int)(target - listing->rows.items)});
        }
    }
    array_sort(&arrows, shortest_first);
    array_each (arrow, &arrows)
        draw_arrow(listing, arrow->from, arrow->to);
}

static void look_ahead(Listing *listing, const View *view)
{
    const Instruction *due = flow_find(&listing->rows, listing->here.pc);
    listing->outlook[0] = '\0';
    array_each (context, &view->contexts)
        if (context->id == view->attention.context && context->waits_for[0])
            FORMAT(listing->outlook, "waits for %s", context->waits_for);

    Location after;
    bool uncertain =
        due && due->mnemonic && !due->calls &&
        (due->target_count ? due->falls_through : due->waits || due->prefix != NO_CONTEXT || due->may_skip);
    if (!uncertain || view->debugger->running || location_is_aside(view->machine->program, listing->here) ||
        !debugger_foresee(view->debugger, &after))
        return;
    bool stays = after.pc == due->pc, goes_on = after.pc == instruction_end(due);
    if (stays) FORMAT(listing->outlook, "will wait");
    if (!stays && (due->target_count || due->may_skip))
        FORMAT(listing->outlook, "will %s%s", goes_on ? "not " : "", due->may_skip ? "skip" : "jump");
}

static int margin_width(const Listing *listing)
{
    return 2 + listing->pc_width + 1 + 3 * listing->byte_count + LANES + 1 - listing->first_lane;
}

/* Gives a row as many of the words as fit, and at least one. Returns the rest. */
static const char *take_gloss(ListingRow *row, const char *words, int room)
{
    size_t length = MIN(strlen(words), MIN((size_t)room, sizeof row->gloss - 1));
    while (length && words[length] && words[length] != ' ')
        length--;
    if (!length) length = strcspn(words, " ");
    FORMAT(row->gloss, "%.*s", (int)length, words);
    return words + length + (words[length] == ' ');
}

static void add_shown_rows(Listing *listing, int index, int room)
{
    const Instruction *row = &listing->rows.items[index];
    SCOPED Text gloss = {0}, text = {0};
    code_add_gloss(&listing->code, row, &gloss);
    if (gloss.count && code_comment(&listing->code, row)) text_truncate(&gloss, 0);
    const char *label = gloss.count ? code_label(&listing->code, row->pc) : NULL;
    if (label) text_printf(&text, "%s: ", label);
    if (gloss.count) code_add_row_as_written(&listing->code, row, &text);
    array_push(&listing->shown, (ListingRow){index});
    const char *words = text_string(&gloss);
    int beside = room - (int)(text.count + strlen("  ; "));
    if (room < NARROWEST_GLOSS) beside = (int)gloss.count;
    if (beside >= MIN((int)gloss.count, NARROWEST_GLOSS))
        words = take_gloss(array_last(&listing->shown), words, beside);
    while (*words) {
        array_push(&listing->shown, (ListingRow){index, true});
        words = take_gloss(array_last(&listing->shown), words, room - (int)strlen("  ; "));
    }
}

static void lay_out_rows(Listing *listing, Pane *pane, int32_t anchor_pc)
{
    SCOPED Text pc = {0};
    program_add_pc(listing->code.program, code_end(&listing->code), true, &pc);
    listing->pc_width = (int)pc.count;
    int width = pane->area.width, anchor = MAX(flow_index_at(&listing->rows, anchor_pc), 0);
    listing->byte_count = width >= 76 ? 7 : width >= 60 ? 5 : width >= 52 ? 3 : 0;
    listing->shown.count = 0;
    for (int index = 0; index < (int)listing->rows.count; index++) {
        if (index == anchor) pane->anchor = (int)listing->shown.count;
        add_shown_rows(listing, index, width - margin_width(listing));
    }
    pane->row_count = (int)listing->shown.count;
}

/* Raw bytecode may be far too long to list at every key. The rows before `pc` are kept if they lead to it. */
static InstructionList rows_around(const Code *code, int32_t pc)
{
    if (code->bytes.size <= WHOLE_SIZE || !program_scene(code->program, code->scene)->loose)
        return flow_rows(code, &pc, 1);
    InstructionList rows = flow_linear(code, MAX(pc - NEARBY_ROWS / 4, code->origin), NEARBY_ROWS);
    if (flow_find(&rows, pc)) return rows;
    array_free(&rows);
    return flow_linear(code, pc, NEARBY_ROWS);
}

static void prepare(Pane *pane, const View *view)
{
    Listing *listing = pane->state;
    const Attention *attention = &view->attention;
    const Context *lead = contexts_find(&view->contexts, attention->context);
    listing->here = lead ? lead->at : NO_LOCATION;
    listing->culprit = attention->is_blamed ? attention->at : NO_LOCATION;
    Location innermost = debugger_innermost(view->debugger);
    bool in_machine_code = !view->debugger->running && location_is_aside(view->machine->program, innermost);
    if (in_machine_code) listing->here = innermost;
    listing->subject = in_machine_code ? innermost : attention->at;
    Location shown = pane->pinned ? pane->location : listing->subject;
    const Record *record = program_record(view->machine->program, shown);
    array_free(&listing->rows);
    pane->row_count = 0;
    if (!record) return;

    listing->code = machine_code(view->machine, shown.scene, shown.record);
    listing->rows = rows_around(&listing->code, shown.pc);
    draw_arrows(listing);
    if (shown.record == listing->here.record && shown.scene == listing->here.scene) look_ahead(listing, view);
    lay_out_rows(listing, pane, shown.pc);

    const char *name = program_record_name(view->machine->program, shown);
    if (shown.scene != machine_scene(view->machine))
        text_printf(&pane->subtitle, "%s:", program_scene(view->machine->program, shown.scene)->name);
    text_printf(&pane->subtitle, "%s %s", record->label,
                name                  ? name
                : record->nickname[0] ? record->nickname
                : record->title       ? record->title
                                      : record->role);
    SourcePlace place;
    if (source_place_of(view->machine->program, shown, false, &place))
        text_printf(&pane->subtitle, ", %s:%d", path_name(place.path), place.line);
    if (record->problem) text_printf(&pane->subtitle, " is damaged: %s", record->problem);
    const char *comment = record_comment(view->machine->program, shown);
    if (comment) text_printf(&pane->subtitle, " ; %s", comment);
}

static void add_marks(const Listing *listing, const View *view, Location at, Line *line)
{
    const Point *point = points_break_at(&view->debugger->points, at);
    line_add(line, STYLE_ALERT, !point ? " " : glyph(point->enabled ? GLYPH_BREAKPOINT : GLYPH_DISABLED));
    if (location_equal(at, listing->here))
        line_add(line, STYLE_STRONG, glyph(GLYPH_CURRENT));
    else if (location_equal(at, listing->culprit))
        line_add(line, STYLE_ALERT, "!");
    else
        line_add(line, STYLE_QUIET, machine_has_run(view->machine, at) ? glyph(GLYPH_OFF) : " ");
}

static void add_bytes(const Listing *listing, const Instruction *row, size_t room, Line *line)
{
    SCOPED Text hex = {0};
    int end = line->width + 3 * (int)room;
    text_add_bytes(&hex, code_bytes(&listing->code, row->pc, row->size > room ? room - 1 : row->size), " ");
    line_printf(line, STYLE_QUIET, "%s%s", text_string(&hex), row->size > room ? " .." : "");
    line_pad(line, end);
}

static void fill_overflow(const Listing *listing, const ListingRow *shown, Line *line)
{
    line_pad(line, margin_width(listing) - (LANES + 1 - listing->first_lane));
    for (int lane = listing->first_lane; lane <= LANES; lane++)
        line_add(line, STYLE_QUIET, box_glyph(listing->arrows[shown->index][lane] & EDGE_DOWN));
    line_printf(line, STYLE_QUIET, "  ; %s", shown->gloss);
}

static void add_margin(const Listing *listing, const View *view, int index, Style style, Line *line)
{
    const Instruction *row = &listing->rows.items[index];
    add_marks(listing, view, (Location){listing->code.scene, listing->code.record, row->pc}, line);
    SCOPED Text pc = {0};
    program_add_pc(view->machine->program, row->pc, true, &pc);
    line_add(line, style, text_string(&pc));
    line_pad(line, 3 + listing->pc_width);
    if (listing->byte_count) add_bytes(listing, row, (size_t)listing->byte_count, line);
    for (int lane = listing->first_lane; lane <= LANES; lane++) {
        uint8_t edges = listing->arrows[index][lane];
        line_add(line, STYLE_QUIET, edges & ARROW_HEAD ? ">" : box_glyph(edges));
    }
}

static void fill_row(Pane *pane, const View *view, int index, Line *line)
{
    const Listing *listing = pane->state;
    const ListingRow *shown = &listing->shown.items[index];
    const Instruction *row = &listing->rows.items[shown->index];
    Location at = {listing->code.scene, listing->code.record, row->pc};
    line_about_location(line, view, at);
    if (shown->is_overflow) {
        fill_overflow(listing, shown, line);
        return;
    }
    /* After a watch or a catch, it is the culprit that stands out, and not what comes next. */
    bool current = location_equal(at, listing->here), stands_out = location_equal(at, listing->subject);
    add_margin(listing, view, shown->index, stands_out ? STYLE_BAR : STYLE_QUIET, line);

    const char *label = code_label(&listing->code, row->pc);
    if (label) line_printf(line, STYLE_NAME, "%s: ", label);
    SCOPED Text text = {0};
    code_add_row_as_written(&listing->code, row, &text);
    line_add_code(line, text_string(&text),
                  row->invalid     ? STYLE_ALERT
                  : !row->mnemonic ? STYLE_QUIET
                  : stands_out     ? STYLE_STRONG
                                   : STYLE_PLAIN);
    if (current && listing->outlook[0]) line_printf(line, STYLE_NAME, "  ; %s", listing->outlook);
    const char *comment = shown->gloss[0] ? shown->gloss : code_comment(&listing->code, row);
    if (comment) line_printf(line, STYLE_QUIET, "  ; %s", comment);
}

static Need measure(Pane *pane, const View *view)
{
    return (Need){5, 20, true};
}

static void close_listing(void *state)
{
    Listing *listing = state;
    array_free(&listing->rows);
    array_free(&listing->shown);
    free(listing->arrows);
}

const PaneType bytecode_pane = {"bytecode",      "Bytecode",    "the selected context has no script",
                                sizeof(Listing), NULL,          prepare,
                                fill_row,        close_listing, measure};
