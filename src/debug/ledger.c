#include "debug/ledger.h"

static size_t first_reaching(const Ledger *ledger, uint64_t moment)
{
    size_t index = ledger->count;
    while (index > 0 && ledger->items[index - 1].to >= moment)
        index--;
    return index;
}

void ledger_add(Ledger *ledger, const TallyTable *table, uint64_t moment)
{
    size_t index = first_reaching(ledger, table->since + 1);
    if (index < ledger->count && ledger->items[index].from < moment) return;
    array_insert(ledger, index, (Chapter){table->since, moment, tally_summarise(table)});
}

const Chapter *ledger_find(const Ledger *ledger, uint64_t moment)
{
    size_t index = first_reaching(ledger, moment);
    return index < ledger->count && ledger->items[index].from < moment ? &ledger->items[index] : NULL;
}

void ledger_join_at(Ledger *ledger, uint64_t moment)
{
    size_t index = first_reaching(ledger, moment + 1);
    if (index == 0 || index == ledger->count) return;
    Chapter *later = &ledger->items[index], *earlier = later - 1;
    if (earlier->to != moment || later->from != moment) return;
    summary_join(&earlier->writes, &later->writes);
    earlier->to = later->to;
    array_remove(ledger, index);
}

void ledger_cut(Ledger *ledger, uint64_t moment)
{
    while (ledger->count && array_last(ledger)->to > moment)
        summary_free(&ledger->items[--ledger->count].writes);
}

size_t ledger_size(const Ledger *ledger)
{
    size_t size = 0;
    array_each (chapter, ledger)
        size += summary_size(&chapter->writes);
    return size;
}

void ledger_free(Ledger *ledger)
{
    ledger_cut(ledger, 0);
    array_free(ledger);
}
