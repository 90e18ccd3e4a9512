/* `simulate`: a game's contest, played many times and counted. */
#include "drive/copies.h"
#include "drive/simulation.h"
#include "drive/statistics.h"
#include "shell/args.h"
#include "shell/present.h"
#include "shell/running.h"

#include <math.h>

enum { DEFAULT_RUNS = 1000, BAR_WIDTH = 40, MEASURED = -1 /* stands for the user's expression */ };

/* The runs of the open game, and those of the original on the same dice or NULL. */
typedef struct {
    const Contest *contest;
    const SimulatedRun *runs, *original;
    size_t count;
} Census;

static json_t *json_estimate(Estimate estimate)
{
    return json_pack("{s:o?,s:o?,s:o?}", "value", json_real(estimate.value), "low", json_real(estimate.low),
                     "high", json_real(estimate.high));
}

/* Shares. */

typedef bool RunTest(const SimulatedRun *run, int32_t subject);

static bool has_result(const SimulatedRun *run, int32_t result)
{
    return run->score.result == result;
}

static bool has_prize(const SimulatedRun *run, int32_t prize)
{
    for (size_t i = 0; i < PRIZES_LIMIT; i++)
        if (run->score.prizes[i] == prize) return true;
    return false;
}

static json_t *json_share(const Census *census, const char *name, RunTest *test, int32_t subject)
{
    size_t count = 0, gained = 0, lost = 0, example = 0;
    for (size_t i = census->count; i--;) {
        bool holds = test(&census->runs[i], subject),
             held = census->original && test(&census->original[i], subject);
        count += holds;
        gained += holds && !held;
        lost += held && !holds;
        if (holds) example = i + 1;
    }
    json_t *row = json_estimate(estimate_share(count, census->count));
    json_put(row, "name", json_text(name));
    json_put(row, "runs", json_integer((json_int_t)count));
    json_put(row, "example", example ? json_integer((json_int_t)example) : json_null());
    if (!census->original) return row;
    json_put(row, "original", json_estimate(estimate_share(count - gained + lost, census->count)));
    json_put(row, "change", json_estimate(estimate_change_of_share(gained, lost, census->count)));
    return row;
}

static void report_results(const Census *census, Reply *reply)
{
    json_t *rows = json_put_array(reply->data, "results");
    for (int result = 0; result < RESULTS_LIMIT && census->contest->results[result]; result++) {
        json_t *row = json_share(census, census->contest->results[result], has_result, result);
        reply_set(reply, census->contest->results[result], json_integer(json_get_number(row, "runs")));
        json_array_append_new(rows, row);
    }
    json_auto_t *rest = json_share(census, "unfinished", has_result, NOWHERE);
    reply_set(reply, "unfinished", json_integer(json_get_number(rest, "runs")));
    if (json_get_number(rest, "runs") ||
        json_real_value(json_object_get(json_object_get(rest, "original"), "value")) > 0)
        json_array_append(rows, rest);
    if (json_get_number(rest, "runs"))
        reply_say(reply,
                  "An unfinished run met a fault, or had no end in %d units of work. The means leave it out.",
                  CONTEST_MOMENTS);
}

static void report_prizes(const Census *census, const Program *program, Reply *reply)
{
    SCOPED Sample prizes = {0};
    SCOPED_BY(map_free) Map seen = {0};
    for (size_t i = 0; i < census->count * (census->original ? 2 : 1); i++) {
        const Score *score =
            i < census->count ? &census->runs[i].score : &census->original[i - census->count].score;
        for (const int32_t *prize = score->prizes; prize < score->prizes + PRIZES_LIMIT; prize++) {
            if (!*prize || map_find(&seen, (uint32_t)*prize)) continue;
            map_put(&seen, (uint32_t)*prize, true);
            array_push(&prizes, *prize);
        }
    }
    sample_sort(&prizes);
    json_t *rows = json_put_array(reply->data, "drops");
    array_each (prize, &prizes) {
        SCOPED Text name = {0};
        census->contest->add_prize_name(program, (int32_t)*prize, &name);
        json_array_append_new(rows, json_share(census, text_string(&name), has_prize, (int32_t)*prize));
    }
}

/* Measures. Only runs that finished have them. */

static bool is_finished(const SimulatedRun *run)
{
    return run->score.result != NOWHERE;
}

static int64_t measure_of(const SimulatedRun *run, int measure)
{
    return measure == MEASURED ? run->value : run->score.measures[measure];
}

/* It is sorted. `runs` may be null. */
static Sample sample_of(const SimulatedRun *runs, size_t count, int measure)
{
    Sample sample = {0};
    for (size_t i = 0; runs && i < count; i++)
        if (is_finished(&runs[i])) array_push(&sample, measure_of(&runs[i], measure));
    sample_sort(&sample);
    return sample;
}

static json_t *json_measure(const Census *census, const char *name, int measure)
{
    SCOPED Sample own = sample_of(census->runs, census->count, measure),
                  original = sample_of(census->original, census->count, measure), changes = {0};
    json_t *row = json_estimate(estimate_mean(&own));
    json_put(row, "name", json_text(name));
    if (own.count) {
        json_put(row, "least", json_integer(own.items[0]));
        json_put(row, "median", json_integer(own.items[(own.count - 1) / 2]));
        json_put(row, "most", json_integer(*array_last(&own)));
    }
    if (!census->original) return row;
    for (size_t i = 0; i < census->count; i++)
        if (is_finished(&census->runs[i]) && is_finished(&census->original[i]))
            array_push(&changes, (int64_t)((uint64_t)measure_of(&census->runs[i], measure) -
                                           (uint64_t)measure_of(&census->original[i], measure)));
    json_put(row, "original", json_estimate(estimate_mean(&original)));
    json_put(row, "change", json_estimate(estimate_mean(&changes)));
    return row;
}

static void report_histogram(const Census *census, const char *name, int measure, Reply *reply)
{
    SCOPED Sample all = sample_of(census->runs, census->count, measure),
                  original = sample_of(census->original, census->count, measure);
    array_push_all(&all, &original);
    sample_sort(&all);
    json_t *rows = json_put_array(reply->data, "histogram");
    reply_set(reply, "histogram_of", json_text(name));
    if (!all.count) return;

    Bins bins = bins_for(all.items[0], *array_last(&all));
    json_int_t counts[BINS_LIMIT] = {0}, original_counts[BINS_LIMIT] = {0}, examples[BINS_LIMIT] = {0};
    array_each (value, &original)
        original_counts[bin_of(bins, *value)]++;
    for (size_t i = census->count; i--;) {
        if (!is_finished(&census->runs[i])) continue;
        size_t bin = bin_of(bins, measure_of(&census->runs[i], measure));
        counts[bin]++;
        examples[bin] = (json_int_t)i + 1;
    }
    for (size_t bin = 0; bin < bins.count; bin++) {
        int64_t first = (int64_t)((uint64_t)bins.first + bin * bins.width), rest = (int64_t)bins.width - 1;
        json_t *row = json_pack("{s:I,s:I,s:I,s:o}", "first", (json_int_t)first, "last",
                                (json_int_t)(MIN(first, INT64_MAX - rest) + rest), "runs", counts[bin],
                                "example", examples[bin] ? json_integer(examples[bin]) : json_null());
        if (census->original) json_put(row, "original", json_integer(original_counts[bin]));
        json_array_append_new(rows, row);
    }
}

static void report(const Census *census, const Program *program, const Expr *measured, Reply *reply)
{
    const char *const *names = census->contest->measures;
    reply_set(reply, "runs", json_integer((json_int_t)census->count));
    report_results(census, reply);
    json_t *rows = json_put_array(reply->data, "measures");
    for (int measure = 0; measure < MEASURES_LIMIT && names[measure]; measure++)
        json_array_append_new(rows, json_measure(census, names[measure], measure));
    if (measured) json_array_append_new(rows, json_measure(census, expr_text(measured), MEASURED));
    report_prizes(census, program, reply);
    report_histogram(census, measured ? expr_text(measured) : names[0], measured ? MEASURED : 0, reply);
}

/* Running. */

/* WHICH is read as the arguments of the game's own command. */
static bool read_opening(const Session *session, const char *which, Act *act, Error *error)
{
    const Debugger *debugger = session_debugger(session);
    const Game *game = debugger->machine->game;
    const Command *command = session->commands.items;
    while (command->game != game || !same(command->name, game_verb(game, VERB_CONTEST)->name))
        command++;
    SCOPED_BY(args_free) Args args = {.command = command};
    return args_parse(&args, debugger, which, error) && verb_act(debugger, &args, act, error);
}

static bool open_run(const Simulation *simulation, uint64_t run, Reply *reply)
{
    Machine *machine = session_machine(reply->session);
    SCOPED ActList acts = simulation_opening(simulation, machine->game, run);
    array_each (act, &acts)
        if (!reply_act(reply, act)) return false;
    debugger_stop_here(session_debugger(reply->session), STOP_STEP, "");
    reply_set(reply, "commands", json_acts(machine->program, &acts));
    reply_say(reply, "The machine is at the start of run %llu; `continue` plays it.",
              (unsigned long long)run);
    return true;
}

static SimulatedRun *run_original(Session *session, const Simulation *simulation, const char *path,
                                  Error *error)
{
    const Machine *machine = session_machine(session);
    Opened opened = {0};
    if (!simulation->opening)
        return fail_with(NULL, error, "--against starts both games afresh; say which %s",
                         game_verb(machine->game, VERB_CONTEST)->name);
    if (!load(&(OpenOptions){.file = path}, &session->progress, &opened, error)) return NULL;
    SimulatedRun *runs = NULL;
    if (opened.machine->game == machine->game) {
        machine->game->contest->adopt(opened.machine, machine);
        runs = simulation_run(simulation, opened.machine, &session->progress, error);
        if (!runs && error->code != ERROR_INTERRUPTED) error_locate(error, "%s", path);
    } else {
        error_set(error, "%s is another game than %s", path, machine->program->title);
    }
    machine_free(opened.machine);
    array_free(&opened.notes);
    return runs;
}

static bool simulate(Session *session, const Args *args, Reply *reply)
{
    const Debugger *debugger = session_debugger(session);
    const Machine *machine = debugger->machine;
    Error *error = &reply->error;
    if (!machine->game->contest) return fail(error, "the %s VM has nothing to simulate", machine->game->name);
    Act opening;
    const char *which = arg_text(args, "WHICH"), *against = arg_text(args, "--against");
    Simulation simulation = {which && !same(which, ".") ? &opening : NULL,
                             arg(args, "--measure") ? arg(args, "--measure")->expr : NULL, debugger->context};
    uint64_t threads = 0, run = 0;
    if ((simulation.opening && !read_opening(session, which, &opening, error)) ||
        !arg_count(args, "COUNT", DEFAULT_RUNS, SIMULATION_LIMIT, &simulation.count, error) ||
        (arg(args, "--threads") && !arg_count(args, "--threads", 0, THREADS_LIMIT, &threads, error)))
        return false;
    if (arg(args, "--open"))
        return (!against || fail(error, "--open is for a run of the open game; leave out --against")) &&
               arg_count(args, "--open", 0, SIMULATION_LIMIT, &run, error) &&
               open_run(&simulation, run, reply);

    simulation.threads = (int)threads;
    SCOPED SimulatedRun *original = against ? run_original(session, &simulation, against, error) : NULL;
    if (against && !original) return false;
    SCOPED SimulatedRun *runs = simulation_run(&simulation, machine, &session->progress, error);
    if (runs)
        report(&(Census){machine->game->contest, runs, original, simulation.count}, machine->program,
               simulation.measured, reply);
    return runs;
}

/* Showing. */

static void add_figure(const json_t *estimate, const char *key, bool is_share, bool has_sign, Text *text)
{
    double value = json_real_value(json_object_get(estimate, key)) * (is_share ? 100 : 1);
    text_printf(text, has_sign ? "%+.*f%s" : "%.*f%s", is_share || fabs(value) >= 100 ? 1 : 2, value,
                is_share ? "%" : "");
}

static json_t *json_figure(const json_t *estimate, bool is_share, bool has_sign, bool has_range)
{
    Text text = {0};
    if (json_is_real(json_object_get(estimate, "value")))
        add_figure(estimate, "value", is_share, has_sign, &text);
    if (has_range && json_is_real(json_object_get(estimate, "low"))) {
        text_add(&text, " (");
        add_figure(estimate, "low", is_share, has_sign, &text);
        text_add(&text, " to ");
        add_figure(estimate, "high", is_share, has_sign, &text);
        text_add_char(&text, ')');
    }
    return json_take_text(&text);
}

/* Beside an original, what matters is the range of the change. */
static void show_estimates(const json_t *estimates, const char *heading, bool is_share, Text *text)
{
    json_auto_t *rows = json_array();
    json_each (estimate, estimates) {
        const json_t *change = json_object_get(estimate, "change");
        if (!change && !json_is_real(json_object_get(estimate, "value"))) continue;
        json_t *row = change ? json_object() : json_deep_copy(estimate);
        json_put(row, heading, json_text(json_get_text(estimate, "name")));
        json_put(row, is_share ? "share" : "mean", json_figure(estimate, is_share, false, !change));
        json_put(row, "original", json_figure(json_object_get(estimate, "original"), is_share, false, false));
        json_put(row, "change", json_figure(change, is_share, true, true));
        json_put(row, "example", json_deep_copy(json_object_get(estimate, "example")));
        json_array_append_new(rows, row);
    }
    SCOPED char *columns =
        copy_formatted("%s runs share mean least median most original change example", heading);
    text_add(text, json_array_size(rows) ? "\n" : "");
    show_table(rows, columns, text);
}

static void show_histogram(const json_t *data, Text *text)
{
    const json_t *bins = json_object_get(data, "histogram");
    json_auto_t *rows = json_deep_copy(bins);
    int64_t tallest = 1;
    json_each (bin, bins)
        tallest = MAX(tallest, json_get_number(bin, "runs"));
    json_each (bin, bins) {
        long long first = json_get_number(bin, "first"), last = json_get_number(bin, "last");
        size_t length = (size_t)((json_get_number(bin, "runs") * BAR_WIDTH + tallest - 1) / tallest);
        Text bar = {0};
        memset(text_extend(&bar, length), '#', length);
        json_t *row = json_array_get(rows, bin_index);
        json_put(row, "value",
                 first == last ? json_sprintf("%lld", first) : json_sprintf("%lld..%lld", first, last));
        json_put(row, "share", json_take_text(&bar));
    }
    if (json_array_size(rows)) text_printf(text, "\nRuns by %s:\n", json_get_text(data, "histogram_of"));
    show_table(rows, "value runs original example share", text);
}

static void show_simulation(const json_t *data, Text *text)
{
    int64_t runs = json_get_number(data, "runs");
    if (!runs) return;
    text_printf(text, "%lld run%s. A range in brackets is 95%% sure. `--open N` opens an example.\n",
                (long long)runs, plural(runs));
    show_estimates(json_object_get(data, "results"), "result", true, text);
    show_estimates(json_object_get(data, "measures"), "measure", false, text);
    show_estimates(json_object_get(data, "drops"), "drop", true, text);
    show_histogram(data, text);
}

const Command simulate_commands[] = {
    {"simulate", NULL, "[WHICH [COUNT]] [--measure EXPR] [--against FILE] [--open RUN] [--threads N]",
     simulate, show_simulation, IN_SHELL,
     "Fight a battle many times on copies, with different dice, and count what happens.",
     "WHICH is what `battle` takes, in one word or in quotes; with `.` or nothing, the present battle goes "
     "on. COUNT is 1000 unless given. --measure adds any value at the end of each run, and draws its "
     "histogram. --against also fights in that original, with the same party and dice, and shows the change. "
     "--open takes the machine to the start of one run instead."},
    {0},
};
