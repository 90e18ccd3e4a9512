/* An instruction's peers are the rows of its routine that equal it or, failing that, have its mnemonic. One
 * of them is taken for it only if it resembles it more than any other peer did when the fingerprint was
 * taken, or if there are as many peers as then and it has the same rank among them.
 *
 * A page of text counts as one row, however many it has, since a translation changes their number.
 *
 * Every member of these structs is a digit of base 64, and they are the file's format. */
#include "notes/fingerprint.h"

#include <zlib.h>

static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_";

enum { BASE = PRINT_BASE, WIDE = 3, REACH = 3 };

/* A neighbour scores 1 for its mnemonic and 1 more for its operands. */
enum { FULL_SCORE = 4 * REACH, FAIR_SCORE = FULL_SCORE / 2, FAINT_SCORE = 2, PLACE_BONUS = 2 };

typedef struct {
    uint8_t mnemonic, bytes[WIDE];
} Mark;

typedef struct {
    uint8_t mnemonic, bytes;
} Neighbour;

typedef struct {
    Neighbour before[REACH], after[REACH]; /* the nearest first */
} Surroundings;

typedef struct {
    uint8_t rank, count;
    uint8_t rival; /* the best score of any other */
} Standing;

typedef struct {
    Mark mark;
    Surroundings around;
    Standing among_equals, among_namesakes;
    uint8_t routine[WIDE]; /* its start */
    uint8_t depth;         /* of the place in its row, which may be of data */
} Print;

_Static_assert(sizeof(Print) == FINGERPRINT_LENGTH, "a fingerprint has a character for each digit");

typedef struct {
    Mark mark;
    size_t first, end; /* the rows of its page; for any other row, itself alone */
} MarkedRow;

typedef ARRAY(MarkedRow) MarkList;

static void spell(const void *print, size_t size, char *text)
{
    for (size_t i = 0; i < size; i++)
        text[i] = digits[((const uint8_t *)print)[i]];
}

static void unspell(const char *text, size_t size, void *print)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)print)[i] = (uint8_t)(strchr(digits, text[i]) - digits);
}

void fingerprint_add(const Fingerprint *fingerprint, Text *text)
{
    if (!fingerprint_is_empty(fingerprint))
        text_printf(text, "@%s%s%s", fingerprint->text, fingerprint->record[0] ? "." : "",
                    fingerprint->record);
}

bool fingerprint_parse(const char *text, Fingerprint *fingerprint)
{
    size_t first = strspn(text, digits);
    const char *record = text + first + (text[first] == '.');
    size_t second = strspn(record, digits);
    if ((first && first != FINGERPRINT_LENGTH) || (second ? second != sizeof(RecordPrint) : !first) ||
        !strchr(" \t", record[second]))
        return false;
    FORMAT(fingerprint->text, "%.*s", (int)first, text);
    FORMAT(fingerprint->record, "%.*s", (int)second, record);
    return true;
}

bool fingerprints_agree(const Fingerprint *a, const Fingerprint *b)
{
    return !a->text[0] || !b->text[0] || memcmp(a->text, b->text, sizeof(Mark)) == 0;
}

/* Routines. */

static void forget_routines(Finder *finder)
{
    array_each (routine, &finder->routines)
        array_free(&routine->rows);
    array_free(&finder->routines);
}

void finder_free(Finder *finder)
{
    forget_routines(finder);
    array_free(&finder->gallery);
}

static void list_routines(Finder *finder, Location at)
{
    const Program *program = finder->program;
    const Editing *editing = program->game->editing;
    bool lists_all = editing && editing->routines;
    if (finder->routines.count && finder->listed.scene == at.scene &&
        (lists_all || finder->listed.record == at.record))
        return;
    forget_routines(finder);
    finder->listed = at;
    Code code = program_code(program, at.scene, at.record);
    if (lists_all)
        editing->routines(program, &finder->routines);
    else if (flow_may_walk(program, IGNORED))
        array_push(&finder->routines, (Routine){.rows = dormant_rows(&code)});
}

/* The row that holds a place, and its routine; NULL if there is none. */
static const Instruction *row_holding(Finder *finder, Location at, const Routine **home)
{
    list_routines(finder, at);
    array_each (routine, &finder->routines) {
        *home = routine;
        array_each (row, &routine->rows)
            if (at.pc >= row->pc && at.pc < instruction_end(row)) return row;
    }
    return NULL;
}

const Instruction *finder_instruction(Finder *finder, Location at)
{
    const Routine *home = NULL;
    const Instruction *row = row_holding(finder, at, &home);
    return row && row->mnemonic ? row : NULL;
}

/* A routine may run through several records. */
static Location place_of(const Finder *finder, int32_t pc)
{
    return program_locate(finder->program, (Location){finder->listed.scene, finder->listed.record, pc});
}

static uint32_t hash(Bytes bytes)
{
    return (uint32_t)crc32_z(0, bytes.data, bytes.size);
}

static Mark mark_of(const Finder *finder, const Instruction *row)
{
    Location at = place_of(finder, row->pc);
    Code code = program_code(finder->program, at.scene, at.record);
    SCOPED Buffer bytes = {0};
    code_add_blanked(&code, row, true, &bytes);
    Mark mark = {hash(bytes_of_string(row->mnemonic ? row->mnemonic : "data")) % BASE};
    print_store(mark.bytes, WIDE, hash(buffer_bytes(&bytes)));
    return mark;
}

static MarkList marks_of(const Finder *finder, const Routine *routine)
{
    MarkList marks = {0};
    array_each (row, &routine->rows) {
        MarkedRow marked = {mark_of(finder, row), marks.count, marks.count + 1};
        if (marks.count && row->passive && row->form == row[-1].form)
            marked.first = array_last(&marks)->first;
        array_push(&marks, marked);
        marks.items[marked.first].end = marked.end;
    }
    array_each (row, &marks)
        row->end = marks.items[row->first].end;
    return marks;
}

/* Resemblance. */

/* Past either end, its mark is zero and it leads no further. */
static MarkedRow page_at(const MarkList *marks, size_t index)
{
    return index < marks->count ? marks->items[marks->items[index].first] : (MarkedRow){.end = marks->count};
}

static Surroundings surroundings_of(const MarkList *marks, size_t index)
{
    Surroundings around;
    MarkedRow before = page_at(marks, index), after = before;
    for (size_t i = 0; i < REACH; i++) {
        before = page_at(marks, before.first - 1);
        after = page_at(marks, after.end);
        around.before[i] = (Neighbour){before.mark.mnemonic, before.mark.bytes[0]};
        around.after[i] = (Neighbour){after.mark.mnemonic, after.mark.bytes[0]};
    }
    return around;
}

static int neighbour_score(Neighbour a, Neighbour b)
{
    return a.mnemonic != b.mnemonic ? 0 : 1 + (a.bytes == b.bytes);
}

/* The best pairing that keeps their order, so a row more or less costs only its own score. */
static int side_score(const Neighbour *a, const Neighbour *b)
{
    int best[REACH + 1][REACH + 1] = {{0}};
    for (int i = 0; i < REACH; i++)
        for (int j = 0; j < REACH; j++) {
            int unpaired = MAX(best[i][j + 1], best[i + 1][j]);
            best[i + 1][j + 1] = MAX(unpaired, best[i][j] + neighbour_score(a[i], b[j]));
        }
    return best[REACH][REACH];
}

typedef struct {
    size_t row;
    int score;
    bool is_snug; /* it is between the same two rows, or has all of one side the same */
} Peer;

typedef ARRAY(Peer) PeerList;

static PeerList peers_of(const Print *print, const MarkList *marks, bool equal)
{
    PeerList peers = {0};
    const Surroundings *then = &print->around;
    for (size_t row = 0; row < marks->count; row++) {
        if (memcmp(&marks->items[row].mark, &print->mark, equal ? sizeof(Mark) : 1) != 0 ||
            (!equal && marks->items[row].first != row))
            continue;
        Surroundings now = surroundings_of(marks, row);
        int flanks = neighbour_score(*then->before, *now.before) + neighbour_score(*then->after, *now.after);
        int before = side_score(then->before, now.before), after = side_score(then->after, now.after);
        bool is_snug = flanks == FULL_SCORE / REACH || MAX(before, after) == FULL_SCORE / 2;
        array_push(&peers, (Peer){row, before + after, is_snug});
    }
    return peers;
}

static Standing standing_of(const Print *print, const MarkList *marks, size_t row, bool equal)
{
    SCOPED PeerList peers = peers_of(print, marks, equal);
    Standing standing = {.count = peers.count % BASE};
    array_each (peer, &peers) {
        if (peer->row == row)
            standing.rank = (uint8_t)((peer - peers.items) % BASE);
        else
            standing.rival = (uint8_t)MAX(standing.rival, peer->score);
    }
    return standing;
}

static const Gallery *gallery_in(Finder *finder, int scene)
{
    if (finder->gallery.count && finder->drawn_scene == scene) return &finder->gallery;
    array_free(&finder->gallery);
    finder->gallery = gallery_of(program_scene(finder->program, scene));
    finder->drawn_scene = scene;
    return &finder->gallery;
}

Fingerprint fingerprint_of_record(Finder *finder, int scene, int record)
{
    Fingerprint fingerprint = {0};
    if (record == NOWHERE || finder->program->type->shares_space ||
        program_scene(finder->program, scene)->loose)
        return fingerprint;
    RecordPrint print = record_print_take(gallery_in(finder, scene), record);
    spell(&print, sizeof print, fingerprint.record);
    return fingerprint;
}

Fingerprint fingerprint_take(Finder *finder, Location at)
{
    Fingerprint fingerprint = fingerprint_of_record(finder, at.scene, at.record);
    const Routine *routine = NULL;
    const Instruction *row = row_holding(finder, at, &routine);
    if (!row || at.pc - row->pc >= BASE || (routine->is_fixed && at.pc == routine->start)) return fingerprint;
    SCOPED MarkList marks = marks_of(finder, routine);
    size_t index = (size_t)(row - routine->rows.items);
    Print print = {mark_of(finder, row), surroundings_of(&marks, index), .depth = (uint8_t)(at.pc - row->pc)};
    print.among_equals = standing_of(&print, &marks, index, true);
    print.among_namesakes = standing_of(&print, &marks, page_at(&marks, index).first, false);
    print_store(print.routine, WIDE, (uint32_t)routine->start);
    spell(&print, sizeof print, fingerprint.text);
    return fingerprint;
}

/* Finding. */

int fingerprint_find_record(Finder *finder, const Fingerprint *fingerprint, int scene)
{
    RecordPrint print;
    unspell(fingerprint->record, sizeof print, &print);
    return record_print_find(gallery_in(finder, scene), &print);
}

/* NULL if there is none, or a tie. */
static const Peer *best_of(const PeerList *peers)
{
    const Peer *best = NULL;
    int score = -1;
    array_each (peer, peers) {
        if (peer->score >= score) best = peer->score > score ? peer : NULL;
        score = MAX(score, peer->score);
    }
    return best;
}

static const Instruction *choose(const Print *print, const Routine *routine, const MarkList *marks,
                                 int32_t pc, bool equal)
{
    Standing then = equal ? print->among_equals : print->among_namesakes;
    SCOPED PeerList peers = peers_of(print, marks, equal), ranked = {0};
    size_t gained = (peers.count - then.count) % BASE;
    int enough = equal && peers.count == 1 ? FAINT_SCORE : FAIR_SCORE;
    array_each (peer, &peers) {
        bool has_rank = !gained && (peer - peers.items) % BASE == then.rank;
        if (has_rank && peer->score >= enough) array_push(&ranked, *peer);
        if (gained ? routine->rows.items[peer->row].pc == pc : has_rank) peer->score += PLACE_BONUS;
    }

    /* If a peer has gone, it may be this one; and its neighbours then make the next look more like it. */
    const Peer *peer = best_of(&peers);
    if (!peer || peer->score <= then.rival || peer->score < FAIR_SCORE ||
        (gained > BASE / 2 && !peer->is_snug))
        peer = best_of(&ranked);
    return peer ? &routine->rows.items[peer->row] : NULL;
}

static bool find_in(const Finder *finder, const Routine *routine, const Print *print, bool equal,
                    Location *at)
{
    if (!routine) return false;
    SCOPED MarkList marks = marks_of(finder, routine);
    const Instruction *row = choose(print, routine, &marks, at->pc - print->depth, equal);
    if (!row || print->depth >= row->size) return false;
    *at = place_of(finder, row->pc + print->depth);
    return true;
}

static const Routine *former_routine(const Finder *finder, const Print *print)
{
    int32_t start = (int32_t)print_load(print->routine, WIDE);
    const Routine *found = NULL;
    array_each (routine, &finder->routines)
        if (routine->start <= start) found = routine;
    return found;
}

/* An edit can cut code off and leave it where it was. */
static bool lies_unreached(const Finder *finder, const Print *print, Location at)
{
    Code code = program_code(finder->program, at.scene, at.record);
    if (!code_holds(&code, at.pc) || at.pc < program_record(finder->program, at)->entry) return false;
    Instruction row = code_decode(&code, at.pc, 0);
    Mark mark = mark_of(finder, &row);
    return memcmp(&mark, &print->mark, sizeof mark) == 0;
}

Found fingerprint_find(Finder *finder, const Fingerprint *fingerprint, Location *at)
{
    Print print;
    unspell(fingerprint->text, sizeof print, &print);
    const Routine *present = NULL;
    bool is_listed = row_holding(finder, *at, &present);
    const Routine *former = former_routine(finder, &print);
    if (find_in(finder, former, &print, true, at)) return FOUND_SAME;
    if (is_listed ? present != former && find_in(finder, present, &print, true, at)
                  : lies_unreached(finder, &print, *at))
        return FOUND_SAME;
    return find_in(finder, former, &print, false, at) ? FOUND_CHANGED : FOUND_NOTHING;
}

bool fingerprint_follow_word(const Program *program, int scene, const char *word, Location *at, Error *error)
{
    const char *mark = strstr(word, "@.");
    Fingerprint fingerprint = {0};
    *at = NO_LOCATION;
    if (!mark || !fingerprint_parse(mark + 1, &fingerprint)) return true;
    SCOPED_BY(finder_free) Finder finder = {program};
    int record = scene == NOWHERE ? NOWHERE : fingerprint_find_record(&finder, &fingerprint, scene);
    if (record == NOWHERE)
        return fail(error, "the record that was %.*s is not found in this scene", (int)(mark - word), word);
    *at = (Location){scene, record, program_record_at(program, scene, record)->entry};
    return true;
}
