#include "game/verdict.h"

#include "machine/memory.h"

void outcomes_compare_place(Outcomes *outcomes, Span span, Place place)
{
    Disagreement *difference = &outcomes->difference;
    uint8_t *at = outcomes->ours->bytes + place.offset;
    uint32_t ours = load_le(at, place.size);
    uint32_t differing = (ours ^ load_le(outcomes->theirs->bytes + place.offset, place.size)) & place.mask;
    if (!differing) return;
    if (difference->mismatch_count < MISMATCHES_LIMIT)
        difference->mismatches[difference->mismatch_count++] =
            (Mismatch){span, memory_peek(outcomes->before, place), memory_peek(outcomes->ours, place),
                       memory_peek(outcomes->theirs, place)};
    store_le(at, place.size, ours ^ differing);
}

void outcomes_compare_named(Outcomes *outcomes)
{
    const Machine *theirs = outcomes->theirs;
    const MachineType *tables = theirs->type;
    SCOPED ContextList contexts = machine_contexts(theirs);
    SCOPED SpanList spans = {0};
    array_each (context, &contexts)
        spans_of_table(tables->structs->fields, tables->structs, context->id, &spans);
    spans_of_structs(theirs, &spans);
    spans_of_table(tables->variables, NULL, 0, &spans);
    array_each (span, &spans) {
        SCOPED PlaceList places = span->variable->is_private ? (PlaceList){0} : span_places(theirs, span);
        for (uint32_t i = 0; i < places.count; i++)
            outcomes_compare_place(outcomes, span_item(span, i), places.items[i]);
    }
}

static bool is_same_difference(const Disagreement *a, const Disagreement *b)
{
    return a->is_tick == b->is_tick &&
           (a->is_tick ? span_equal(&a->mismatches[0].span, &b->mismatches[0].span)
                       : location_equal(a->site.at, b->site.at));
}

Disagreement *verdict_add(Verdict *verdict, const Outcomes *outcomes)
{
    Disagreement difference = outcomes->difference;
    (difference.is_tick ? &verdict->ticks : &verdict->instructions)->differed++;
    array_each (known, &verdict->differences) {
        if (!is_same_difference(known, &difference)) continue;
        known->times++;
        return NULL;
    }
    if (verdict->differences.count == DIFFERENCES_LIMIT) return NULL;
    Location at = difference.site.at;
    if (program_record(outcomes->before->program, at)) {
        Code code = machine_code(outcomes->before, at.scene, at.record);
        if (code_holds(&code, at.pc))
            buffer_add(&difference.bytes, code_bytes(&code, at.pc, code_decode(&code, at.pc, 0).size));
    }
    difference.times = 1;
    array_push(&verdict->differences, difference);
    return array_last(&verdict->differences);
}

void verdict_free(Verdict *verdict)
{
    array_each (difference, &verdict->differences) {
        array_free(&difference->bytes);
        free(difference->instruction);
    }
    array_free(&verdict->differences);
}
