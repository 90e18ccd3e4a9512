/* Where the user's code goes: into memory, into a ROM's free space, or over its scripts. */
#include "base/lines.h"
#include "games/ffl3/edit/editing.h"
#include "games/ffl3/edit/padding.h"
#include "source/reading.h"

bool acc24_assemble_for(const Acc24Program *program, Source source, int32_t address, Assembled *result,
                        Error *error)
{
    /* A bare machine shows no names, but its source may use them. */
    SCOPED_BY(symbols_free) Symbols names = {0};
    if (program->bare) {
        acc24_add_names(&names);
        array_each (symbol, &program->base.symbols.all)
            symbols_add_copy(&names, *symbol);
    }
    return acc24_assemble(program->bare ? &names : &program->base.symbols, source, (uint16_t)address, result,
                          error);
}

/* Where code goes that does not say. */
static Stretch usual_place(const Acc24Program *program)
{
    if (program->origin != NOWHERE) return (Stretch){program->origin, SPACE_SIZE};
    SCOPED StretchList spaces = acc24_free_stretches(program);
    Stretch largest = {0};
    array_each (space, &spaces)
        if (space->start < ROM_END && stretch_size(*space) > stretch_size(largest)) largest = *space;
    return largest;
}

/* Code that went where scenedbg chose must fit there. Code that the user placed may replace the game's. */
static bool check_place(const Acc24Program *program, int32_t start, size_t size, Text *remarks, Error *error)
{
    size_t end = (size_t)start + size;
    if (end > SPACE_SIZE) return fail(error, "%zu bytes at %04x would run past ffff", size, start);
    if (!program->bare && end > ECHO_RAM && start < HIGH_RAM)
        return fail(error, "code at %04x-%04zx would not be in ROM or RAM", start, end - 1);
    if (!program->rom.count || start >= ROM_END) return true;

    Stretch room = usual_place(program);
    bool chosen = program->origin == NOWHERE && start == room.start;
    if (chosen && end > (size_t)room.end)
        return fail(error,
                    "the code is %zu byte%s too large: it has %zu, and the ROM's largest free space has %d; "
                    ".org or --at places code elsewhere, such as in RAM",
                    end - (size_t)room.end, plural((int64_t)end - room.end), size, stretch_size(room));
    if (end > ROM_END) return fail(error, "%zu bytes at %04x would run past the ROM's bank", size, start);
    if (chosen) text_printf(remarks, "The code is in free space at %04x-%04zx.\n", start, end - 1);
    return true;
}

bool acc24_add_bytes(Acc24Program *program, Bytes bytes, Text *remarks, Error *error)
{
    int32_t origin = usual_place(program).start;
    if (!check_place(program, origin, bytes.size, remarks, error)) return false;
    acc24_program_place(program, (uint16_t)origin, bytes);
    acc24_enter_own_code(program);
    return true;
}

static bool place(Acc24Program *program, Source source, const Assembled *assembled, Text *remarks,
                  Error *error)
{
    array_each (segment, &assembled->segments)
        if (!check_place(program, segment->address, segment->bytes.count, remarks, error))
            return fail_in_source(source, segment->line, 1, error);
    acc24_program_add_assembled(program, assembled);
    array_push_all(&source.map->marks, &assembled->marks);
    program->has_source = true;
    return true;
}

/* The whole bank, as `disasm` lists it. A line more or less in that would shift all that follows, so the
 * subroutines that have changed their size are cut out of the text, and rewritten as `edit` would. */

typedef struct {
    const char *label;
    int32_t drift; /* how far the label is from where it belongs */
    Subroutine subroutine;
    int line; /* of its label */
    bool is_cut;
    Text source; /* of one that is, with its lines at their numbers */
} SourcePiece;

typedef ARRAY(SourcePiece) SourcePieces;

/* Long code from the padding of bank 00 would reach as far, but would not start the interpreter as it is. */
static bool holds_whole_bank(const Acc24Program *program, const Assembled *assembled)
{
    enum { SIGNATURE_SIZE = 8 };
    array_each (segment, &assembled->segments) {
        Bytes bank = bytes_from(buffer_bytes(&segment->bytes), (size_t)(ROM_INTERPRETER - segment->address));
        if (bank.size > ROM_BATTLE - ROM_INTERPRETER && program->rom.count &&
            bytes_match(bank, 0, acc24_space(&program->base) + ROM_INTERPRETER, SIGNATURE_SIZE))
            return true;
    }
    return false;
}

/* It also makes names of the labels that spell an address, for the text that is left to jump to. */
static SourcePieces find_pieces(Acc24Program *program, const Assembled *assembled)
{
    SourcePieces pieces = {0};
    SCOPED_BY(survey_free) Survey survey = survey_new(program, NOWHERE);
    array_each (label, &assembled->names.all) {
        int32_t home =
            label->kind == KIND_CODE ? acc24_label_address(&program->base.symbols, label->name) : NOWHERE;
        Subroutine subroutine;
        if (home == NOWHERE || !survey_subroutine(&survey, home, &subroutine)) continue;
        if (!symbols_named(&program->base.symbols, KIND_CODE, label->name, 0))
            symbols_add(&program->base.symbols, KIND_CODE, home, EVERY_SCENE, label->name, NULL);
        if (home != subroutine.room.start) continue;
        int32_t drift = (int32_t)label->id - home;
        if (pieces.count) array_last(&pieces)->is_cut = array_last(&pieces)->drift != drift;
        array_push(&pieces, (SourcePiece){label->name, drift, subroutine, .is_cut = true});
    }
    return pieces;
}

static bool defines_constant(const char *line)
{
    Lexer lexer = lexer_open(line, IGNORED);
    return lexer_accept_directive(&lexer, ".const");
}

/* The piece that the line belongs to, given that of the line before; NULL from any directive on. */
static SourcePiece *piece_of_line(const SourcePieces *pieces, SourcePiece *current, const char *line)
{
    Lexer lexer = lexer_open(line, IGNORED);
    if (lexer_sees(&lexer, ".") && !defines_constant(line)) return NULL;
    Word word = lexer_dotted(&lexer);
    if (lexer_sees(&lexer, ":"))
        array_each (piece, pieces)
            if (same(piece->label, word.chars)) return piece;
    return current;
}

/* Returns the text that is left. Every part keeps the constants. */
static Text cut_pieces(Bytes source, const SourcePieces *pieces)
{
    Text rest = {0};
    SCOPED Text constants = {0};
    SourcePiece *piece = NULL;
    SCOPED_BY(lines_close) Lines lines = lines_open(source);
    for (const char *line; (line = lines_next(&lines));) {
        piece = piece_of_line(pieces, piece, line);
        if (piece && !piece->line) piece->line = lines.number;
        bool is_cut = piece && piece->is_cut;
        if (is_cut && !piece->source.count) {
            text_add(&piece->source, text_string(&constants));
            text_printf(&rest, ".org 0x%04x", piece->subroutine.room.end);
        }
        text_printf(is_cut ? &piece->source : &rest, "%s\n", line);
        const char *constant = defines_constant(line) ? line : "";
        text_printf(&constants, "%s\n", constant);
        if (is_cut) text_printf(&rest, "%s\n", constant);
    }
    return rest;
}

static bool check_drift(Source source, const SourcePieces *pieces, const Assembled *rest, Error *error)
{
    array_each (piece, pieces) {
        const Symbol *label = symbols_named(&rest->names, KIND_CODE, piece->label, 0);
        if (!label || label->id == piece->subroutine.room.start) continue;
        error_set(error, "`%s` would move from %04x to %04x; the data before it must keep its size",
                  piece->label, piece->subroutine.room.start, (unsigned)label->id);
        return fail_in_source(source, piece->line, 1, error);
    }
    return true;
}

/* The listing stands for the ROM, and is not the user's own code. But padding that it fills is not free. */
static void keep_only_used_padding(Acc24Program *program)
{
    program->own_code = (Stretch){0};
    program->placed.count = 0;
    SCOPED StretchList padding = acc24_padding(program, NULL);
    array_each (run, &padding) {
        Stretch used = acc24_padding_used(program, *run);
        if (used.end) array_push(&program->placed, used);
    }
}

static bool add_bank(Acc24Program *program, Source source, const Assembled *whole, Text *remarks,
                     Error *error)
{
    acc24_follow_renames(program, whole);
    SCOPED SourcePieces pieces = find_pieces(program, whole);
    SCOPED Text text = cut_pieces(source.text, &pieces);
    SCOPED_BY(assembled_free) Assembled rest = {0};
    int32_t usual = usual_place(program).start, origin = program->origin;
    program->origin = usual; /* a listing that starts in free space is meant to run on past it */
    bool ok = acc24_assemble_for(program, (Source){source.path, text_bytes(&text), source.map}, usual, &rest,
                                 error) &&
              check_drift(source, &pieces, &rest, error) && place(program, source, &rest, remarks, error);
    program->origin = origin;
    if (ok) keep_only_used_padding(program);

    array_each (piece, &pieces) {
        Source own = {source.path, text_bytes(&piece->source), source.map};
        ok = ok && (!own.text.size || acc24_rewrite(program, &piece->subroutine, own, remarks, error));
        array_free(&piece->source);
    }
    return ok;
}

static bool add_source(Acc24Program *program, Source source, Text *remarks, Error *error)
{
    SCOPED_BY(assembled_free) Assembled assembled = {0};
    if (!acc24_assemble_for(program, source, usual_place(program).start, &assembled, error)) return false;
    if (holds_whole_bank(program, &assembled)) return add_bank(program, source, &assembled, remarks, error);
    return place(program, source, &assembled, remarks, error);
}

bool acc24_add_source(Acc24Program *program, Source source, Text *remarks, Error *error)
{
    SourceMap *map = source_read(source, program->base.include_folder, error);
    bool ok = map && add_source(program, source_of_map(map, source.progress), remarks, error);
    if (ok && !source.is_fileless) {
        source_map_finish(map);
        scene_use_source(program->base.scenes.items[0], map);
    }
    source_map_release(map);
    return ok;
}
