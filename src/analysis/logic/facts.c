/* The flags, items and numbers that scripts test, and the rules that make them true. A fact belongs to one
 * realm, so that nothing is thought to come back through a one-way door. */
#include "analysis/logic/reading.h"

static uint64_t hash_words(const int64_t *words, size_t count)
{
    return bytes_hash((Bytes){(const uint8_t *)words, count * sizeof *words}, 0);
}

/* What a context owns is gone with its scene. */
static uint64_t subject_key(const Reference *subject, int32_t id, int scene)
{
    const int64_t words[] = {(intptr_t)subject->kind, id, subject->owner,
                             subject->owner == NO_CONTEXT ? 0 : scene};
    return hash_words(words, COUNT(words));
}

/* Numbers change in battles and menus, and an item can be used up or thrown away. */
static Trust doubt_of(const LogicReader *reader, const Condition *condition)
{
    const Reference *subject = &condition->subject;
    if (!reference_is_switch(subject)) return TRUST_BEYOND;
    if (!reference_is_flag(subject)) return subject->value ? TRUST_NEVER : TRUST_BEYOND;
    if (!reference_is_story_flag(subject)) return TRUST_DOUBTFUL;
    array_each (write, &reader->engine)
        if (reference_writes(&write->reference) && write->reference.value == subject->value &&
            reference_touches(&write->reference, subject))
            return TRUST_DOUBTFUL;
    return TRUST_NEVER;
}

int fact_atom(LogicReader *reader, int scene, const Condition *condition)
{
    Logic *logic = reader->logic;
    uint64_t subject = subject_key(&condition->subject, condition->subject.id, scene);
    const int64_t words[] = {(int64_t)subject, condition->place.id, condition->low, condition->high,
                             scene == NOWHERE ? NOWHERE : logic->scenes.items[scene].realm};
    uint64_t key = hash_words(words, COUNT(words));
    const uint64_t *known = map_find(&reader->facts, key), *first = map_find(&reader->first_fact, subject);
    if (known) return (int)*known;

    int atom = add_atom(reader, ATOM_FACT, NO_LOCATION, (int)logic->facts.count);
    array_push(&logic->facts, (Premise){*condition, scene, atom, first ? (int)*first : NOWHERE,
                                        doubt_of(reader, condition)});
    map_put(&reader->facts, key, (uint64_t)atom);
    map_put(&reader->first_fact, subject, logic->facts.count - 1);
    return atom;
}

int flag_atom(LogicReader *reader, int scene, Reference flag)
{
    Condition condition = condition_of_flag(reader->logic->program, scene, &flag);
    return fact_atom(reader, scene, &condition);
}

static bool shift_helps(const Shift *shift, const Condition *wanted)
{
    if (shift->low == shift->high) return shift->low >= wanted->low && shift->low <= wanted->high;
    return shift->amount > 0 ? wanted->low > INT32_MIN : shift->amount < 0 && wanted->high < INT32_MAX;
}

static bool gift_helps(const Gift *gift, const Condition *wanted)
{
    const Reference *given = &gift->reference;
    if (reference_is_switch(given)) return (given->value || given->use == USE_SELL) == wanted->subject.value;
    return !gift->has_shift || shift_helps(&gift->shift, wanted);
}

static void connect(LogicReader *reader, const Gift *gift, int fact_number, Rule rule)
{
    Premise *fact = &reader->logic->facts.items[fact_number];
    if (!gift_helps(gift, &fact->condition)) return;
    const Reference *given = &gift->reference;
    if (!reference_is_switch(given) && !gift->has_shift) rule.trust = TRUST_DOUBTFUL;
    if (fact->condition.subject.worn && fact->condition.subject.value && !given->worn)
        rule.trust = TRUST_BEYOND;
    if (given->maybe) fact->doubt = MIN(fact->doubt, TRUST_BEYOND); /* it may be on its way already */

    if (fact->scene != NOWHERE &&
        !scene_reaches(reader, logic_atom(reader->logic, gift->atom)->at.scene, fact->scene)) {
        if (!reference_is_switch(given)) return;
        rule.trust = reader->has_warps ? TRUST_BEYOND : TRUST_NEVER;
        rule.one_way = true;
    }
    rule.to = fact->atom;
    add_rule(reader, rule);
}

void connect_gifts(LogicReader *reader)
{
    array_each (gift, &reader->gifts) {
        const Reference *given = &gift->reference;
        int scene = logic_atom(reader->logic, gift->atom)->at.scene;
        Rule rule = {gift->atom, ALWAYS};
        for (int32_t i = 0; i <= given->more; i++) {
            const uint64_t *first = map_find(&reader->first_fact, subject_key(given, given->id + i, scene));
            for (int fact = first ? (int)*first : NOWHERE; fact != NOWHERE;
                 fact = reader->logic->facts.items[fact].next)
                connect(reader, gift, fact, rule);
        }
    }
}
