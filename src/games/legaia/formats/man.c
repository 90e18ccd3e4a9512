#include "games/legaia/formats/man.h"

static size_t records_size(const Man *man)
{
    SCOPED uint32_t *sizes = man_record_sizes(man);
    size_t sum = 0;
    for (int flat = 0; flat < man->total; flat++)
        sum += sizes[flat];
    return sum;
}

bool man_parse(Bytes bytes, Man *man, Error *error)
{
    *man = (Man){.bytes = bytes};
    if (bytes.size < MAN_TABLE)
        return fail(error, "only %zu bytes, too short for a MAN's header", bytes.size);
    for (size_t i = 0; i < MAN_PARTITIONS; i++) {
        man->counts[i] = (int16_t)bytes_le(bytes, MAN_COUNTS + 2 * i, 2);
        if (man->counts[i] < 0)
            return fail(error, "offset %#zx: a negative record count", MAN_COUNTS + 2 * i);
        if (man->counts[i] > MAN_PARTITION_LIMIT)
            return fail(error, "offset %#zx: a partition may have %d records", MAN_COUNTS + 2 * i,
                        MAN_PARTITION_LIMIT);
        man->total += man->counts[i];
    }
    if (man->total == 0) return fail(error, "offset %#x: no records", MAN_COUNTS);
    man->data_start = MAN_TABLE + 3 * (size_t)man->total;
    if (man->data_start > bytes.size)
        return fail(error, "offset %#x: the table of %d records passes the end", MAN_TABLE, man->total);

    man->sections_start = man->data_start + bytes_le(bytes, MAN_SECTIONS_OFFSET, 3);
    size_t at = man->sections_start;
    for (int i = 0; i < MAN_SECTION_COUNT; i++) {
        size_t size = bytes_le(bytes, at, 3);
        if (!bytes_hold(bytes, at, 3 + size))
            return fail(error, "offset %#zx: section %d passes the end at %#zx", at, i, bytes.size);
        man->sections[i] = (Bytes){bytes.data + at + 3, size};
        at += 3 + size;
    }
    man->trailer = (Bytes){bytes.data + at, bytes.size - at};
    return records_size(man) <= MAX(bytes.size, MAN_SHARING_LIMIT) ||
           fail(error, "offset %#x: records that share their bytes may have %d in all", MAN_TABLE,
                MAN_SHARING_LIMIT);
}

int man_flat_index(const Man *man, Partition partition, int index)
{
    for (Partition before = 0; before < partition; before++)
        index += man->counts[before];
    return index;
}

Partition man_partition(const Man *man, int flat, int *index)
{
    Partition partition = 0;
    while (partition < PARTITION_CUTSCENES && flat >= man->counts[partition])
        flat -= man->counts[partition++];
    *index = flat;
    return partition;
}

size_t man_record_offset(const Man *man, int flat)
{
    return man->data_start + bytes_le(man->bytes, MAN_TABLE + 3 * (size_t)flat, 3);
}

static int ascending(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

uint32_t *man_record_sizes(const Man *man)
{
    SCOPED ARRAY(uint64_t) starts = {0}; /* the offset above the flat index */
    for (int flat = 0; flat < man->total; flat++)
        array_push(&starts, (uint64_t)man_record_offset(man, flat) << 32 | (uint32_t)flat);
    array_sort(&starts, ascending);

    uint32_t *sizes = allocate((size_t)man->total, sizeof *sizes);
    size_t end = man->sections_start, later = end;
    for (size_t i = starts.count; i--;) {
        size_t start = (size_t)(starts.items[i] >> 32);
        if (start >= man->sections_start) continue;
        if (start < later) end = later;
        later = start;
        sizes[(uint32_t)starts.items[i]] = (uint32_t)(end - start);
    }
    return sizes;
}

static Bytes read_counted(Reader *reader, size_t item_size)
{
    return read_bytes(reader, read_le(reader, 1) * item_size);
}

bool record_header_parse(Bytes record, Partition partition, RecordHeader *header)
{
    Reader reader = {.bytes = record};
    *header = (RecordHeader){.label = read_counted(&reader, 2)};
    if (partition == PARTITION_CUTSCENES) {
        header->skipped = read_counted(&reader, 1);
        header->none_of = read_counted(&reader, 2);
        header->all_of = read_counted(&reader, 2);
    } else {
        bool placed = partition == PARTITION_PLACEMENTS;
        if (placed) header->model = (uint8_t)read_le(&reader, 1);
        header->clip = (uint8_t)read_le(&reader, 1);
        if (placed) {
            header->x = (uint8_t)read_le(&reader, 1);
            header->z = (uint8_t)read_le(&reader, 1);
        }
    }
    header->size = reader.at;
    return !reader.overrun;
}

static void write_counted(Bytes items, size_t item_size, Buffer *out)
{
    array_push(out, (uint8_t)(items.size / item_size));
    buffer_add(out, items);
}

void record_header_write(const RecordHeader *header, Partition partition, Buffer *out)
{
    write_counted(header->label, 2, out);
    if (partition == PARTITION_CUTSCENES) {
        write_counted(header->skipped, 1, out);
        write_counted(header->none_of, 2, out);
        write_counted(header->all_of, 2, out);
    } else if (partition == PARTITION_PLACEMENTS) {
        buffer_add(out, (Bytes){(const uint8_t[]){header->model, header->clip, header->x, header->z}, 4});
    } else {
        array_push(out, header->clip);
    }
}
