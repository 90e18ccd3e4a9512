/* A lane for each context over time. The first row is the ruler, in frames. */
#include "debug/timeline.h"
#include "tui/panes/panes.h"

enum { LABEL_WIDTH = 14, RULER_SPACING = 12 };

typedef struct {
    Site site; /* its context, and the record that it runs */
    bool in_background;
    int ticks; /* in which it did anything */
} Lane;

typedef struct {
    Timeline timeline;
    uint64_t machine; /* the serial of the one that it is for */
    ARRAY(Lane) lanes;
    int scripts, ticks_per_column, columns, present;
} Chart;

static const struct {
    const char *sign, *words;
    Style style;
} signs[] = {
    [DID_NOTHING] = {" ", "", STYLE_PLAIN},       [DID_WAIT] = {"-", "waits", STYLE_QUIET},
    [DID_MOVE] = {"~", "moves", STYLE_NAME},      [DID_RUN] = {"#", "runs", STYLE_PLAIN},
    [DID_SPEAK] = {"\"", "speaks", STYLE_STRING}, [DID_RECEIVE] = {"<", "is driven", STYLE_CROSS},
    [DID_CROSS] = {">", "drives", STYLE_CROSS},   [DID_WRITE_FLAG] = {"F", "changes a flag", STYLE_ALERT},
};

static bool has_history(const Debugger *debugger)
{
    return debugger->target->has_history;
}

static Lane lane_of(const Program *program, int scene, int context)
{
    int record = scene == NOWHERE ? NOWHERE : scene_record_of_context(program_scene(program, scene), context);
    return (Lane){{.context = context, {scene, record}},
                  record != NOWHERE && program_record_at(program, scene, record)->isa->in_background};
}

/* Scripts come before the background, and those that have only set themselves up after the others. */
static int rank_of(const Lane *lane)
{
    return lane->in_background ? 2 : lane->ticks == 1;
}

/* Returns how many are scripts. */
static int find_lanes(Chart *chart, const Program *program)
{
    SCOPED ARRAY(Lane) seen = {0};
    array_each (tick, &chart->timeline.ticks) {
        array_each (deed, &tick->deeds) {
            size_t i = 0;
            while (i < seen.count && seen.items[i].site.context != deed->context)
                i++;
            if (i == seen.count) array_push(&seen, lane_of(program, tick->scene, deed->context));
            if (seen.items[i].site.at.scene != tick->scene)
                seen.items[i] = lane_of(program, tick->scene, deed->context);
            seen.items[i].ticks++;
        }
    }
    int scripts = 0;
    chart->lanes.count = 0;
    for (int rank = 0; rank < 3; rank++) {
        scripts = (int)chart->lanes.count;
        array_each (lane, &seen)
            if (rank_of(lane) == rank) array_push(&chart->lanes, *lane);
    }
    return scripts;
}

static void prepare(Pane *pane, const View *view)
{
    Chart *chart = pane->state;
    array_each (tab, &view->session->tabs) {
        if ((*tab)->debugger != view->debugger || (*tab)->serial == chart->machine) continue;
        timeline_free(&chart->timeline);
        chart->machine = (*tab)->serial;
    }
    if (!view->hurried) timeline_update(&chart->timeline, view->debugger);
    chart->scripts = find_lanes(chart, view->machine->program);

    int count = (int)chart->timeline.ticks.count, room = MAX(pane->area.width - LABEL_WIDTH, 1), tick = 0;
    while (tick + 1 < count &&
           chart->timeline.ticks.items[tick + 1].start.moment <= view->machine->clock.moment)
        tick++;
    chart->ticks_per_column = MAX((count + room - 1) / room, 1);
    chart->columns = (count + chart->ticks_per_column - 1) / chart->ticks_per_column;
    chart->present = tick / chart->ticks_per_column;
    pane->row_count = chart->lanes.count ? (int)chart->lanes.count + 1 : 0;
    if (!pane->browsing) pane->item = chart->present;
    for (size_t i = DID_WAIT; i < COUNT(signs); i++)
        text_printf(&pane->subtitle, " %s %s ", signs[i].sign, signs[i].words);
}

static const TimelineTick *first_tick(const Chart *chart, int column)
{
    return &chart->timeline.ticks.items[column * chart->ticks_per_column];
}

static void fill_ruler(const Chart *chart, Line *line)
{
    char number[24] = "";
    line_add(line, STYLE_QUIET, "frame");
    line_pad(line, LABEL_WIDTH);
    for (int column = 0; column < chart->columns; column++) {
        unsigned long long frame = first_tick(chart, column)->start.frame;
        int within = column % RULER_SPACING;
        if (within == 0) FORMAT(number, "%-*llu", RULER_SPACING, frame);
        bool hidden = chart->present / RULER_SPACING == column / RULER_SPACING &&
                      number[chart->present % RULER_SPACING] != ' ';
        line_subject(line, ABOUT_MOMENT, "frame %llu", frame);
        line_printf(line, column == chart->present ? STYLE_ALERT : STYLE_QUIET, "%c",
                    column == chart->present ? 'v'
                    : hidden                 ? ' '
                                             : number[within]);
    }
}

static Deed main_deed(const Chart *chart, int column, int context)
{
    Deed best = {context, DID_NOTHING};
    const TimelineTick *end =
        MIN(first_tick(chart, column) + chart->ticks_per_column, array_last(&chart->timeline.ticks) + 1);
    for (const TimelineTick *tick = first_tick(chart, column); tick < end; tick++)
        array_each (deed, &tick->deeds)
            if (deed->context == context && deed->doing > best.doing) best = *deed;
    return best;
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Chart *chart = pane->state;
    if (row == 0) {
        fill_ruler(chart, line);
        return;
    }
    Lane lane = chart->lanes.items[row - 1];
    line_add_within(line, lane.in_background ? STYLE_QUIET : STYLE_NAME, view_site_name(view, &lane.site),
                    LABEL_WIDTH - 1);
    line_pad(line, LABEL_WIDTH);

    for (int column = 0; column < chart->columns; column++) {
        Deed deed = main_deed(chart, column, lane.site.context);
        bool at_step = deed.doing >= DID_RUN;
        Subject *subject =
            line_subject(line, ABOUT_MOMENT, "%s %llu", at_step ? "step" : "frame",
                         (unsigned long long)(at_step ? deed.step : first_tick(chart, column)->start.frame));
        FORMAT(subject->detail, "%s", signs[deed.doing].words);
        bool marks_present = column == chart->present && deed.doing == DID_NOTHING;
        line_add(line, marks_present ? STYLE_QUIET : signs[deed.doing].style,
                 marks_present ? box_glyph(EDGE_UP) : signs[deed.doing].sign);
    }
}

/* Only the scripts ask for room. */
static Need measure(Pane *pane, const View *view)
{
    enum { LEAST = 6, MOST = 12 };
    int rows = pane_fit_rows(pane, view).wanted, scripts = ((const Chart *)pane->state)->scripts;
    rows = CLAMP(MIN(rows, 1 + scripts + 1), LEAST, MOST);
    return (Need){LEAST, rows, false};
}

static void close_chart(void *state)
{
    Chart *chart = state;
    timeline_free(&chart->timeline);
    array_free(&chart->lanes);
}

const PaneType timeline_pane = {"timeline", "Timeline", "nothing has run yet", sizeof(Chart), has_history,
                                prepare,    fill_row,   close_chart,           measure};
