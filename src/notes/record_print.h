/* A record's print finds it again after records have been added, taken out or moved. It is a few short hashes
 * of the record and of its neighbours, so it holds nothing of the game's. */
#pragma once

#include "program/program.h"

/* Every member of these structs is a digit of base 64, and they are the file's format. */
enum { PRINT_BASE = 64, SKETCH_SIZE = 6 };

typedef struct {
    uint8_t role;
    uint8_t whole[3];
    uint8_t header[2];
    uint8_t sketch[SKETCH_SIZE]; /* the more bytes two records share, the more of these are equal */
} Portrait;

typedef struct {
    Portrait own;
    uint8_t before[2], after[2]; /* the start of each neighbour's `whole` */
    uint8_t index[3], count;     /* among the records of its role */
    uint8_t rank, twins;         /* among those that equal it */
    uint8_t rival;               /* the best likeness of any other */
} RecordPrint;

/* One for each record of a scene. */
typedef ARRAY(Portrait) Gallery;

Gallery gallery_of(const Scene *scene);
RecordPrint record_print_take(const Gallery *gallery, int record);

/* NOWHERE if it is gone, or cannot be told from another. */
int record_print_find(const Gallery *gallery, const RecordPrint *print);

/* Stores the low digits of a number, the lowest first. */
void print_store(uint8_t *digits, size_t count, uint64_t value);
uint32_t print_load(const uint8_t *digits, size_t count);
