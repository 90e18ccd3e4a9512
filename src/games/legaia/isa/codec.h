/* The instruction table with its encodings parsed and indexed, and the decoder that uses it. */
#pragma once

#include "games/legaia/isa/forms.h"
#include "games/legaia/isa/numbering.h"

typedef enum {
    TYPE_FIXED,
    TYPE_UNSIGNED,
    TYPE_SIGNED,
    TYPE_LOW_NIBBLE, /* the high nibble selects the form */
    TYPE_TILE,       /* bit 7 adds half a tile */
    TYPE_FLAG,       /* the opcode's low nibble, then a byte */
    TYPE_TARGET,     /* a signed distance */
    TYPE_NAME,       /* ASCII, `n` bytes of it */
    TYPE_TEXT,       /* a line and its terminator, which is any byte up to 1E */
    TYPE_COUNTED,    /* a line in Japanese framing */
} OperandType;

typedef enum {
    REPEAT_NONE,
    REPEAT_FIXED,
    REPEAT_N,        /* `repeat` times the operand n */
    REPEAT_MASK_BITS /* once for each slot that a camera shot names */
} Repeat;

typedef struct {
    char name[12];
    OperandType type;
    Kind kind;
    Numbering numbering; /* if it stands for a record */
    uint8_t size;        /* of one item; 0 for text */
    Repeat repeats;
    uint8_t repeat;
    uint8_t fixed; /* the first value that the selecting byte may have */
    int8_t origin; /* a target counts from here, relative to the operand's first byte */
    bool in_words; /* and in pairs of bytes */
    bool unread, counts;
} Operand;

enum { OPERANDS_LIMIT = 11, SELECTORS_LIMIT = 4, CAMERA_SLOTS = 10 };

/* The values that the byte at `offset` may have. */
typedef struct {
    uint8_t offset;
    uint64_t allowed[4];
} Selector;

typedef struct Codec Codec;

typedef struct {
    const Form *form;
    const Codec *codec;
    bool falls_through, waits;
    size_t mnemonic_length;
    uint8_t operand_count, selector_count;
    uint8_t first_target, target_count;         /* among the operands, where targets are adjacent */
    uint16_t listed;                            /* a bit for each operand that a listing shows */
    bool padded;                                /* some operand is never read */
    bool varies;                                /* in size */
    uint32_t size, offsets[OPERANDS_LIMIT + 1]; /* of each operand and of the end, if it does not */
    Operand operands[OPERANDS_LIMIT];
    Selector selectors[SELECTORS_LIMIT];
} Shape;

struct Codec {
    FormSet set;
    FormTable table;
    Shape *shapes;
    bool prefixed[256];                 /* by opcode: it starts no form */
    uint16_t first_candidate[256][256]; /* by opcode and next byte */
};

Codec *codec_new(FormSet set);
void codec_free(Codec *codec);

/* What comes before an instruction. The Japanese disc frames its lines differently. */
typedef struct {
    bool japanese, after_page;
    bool leftovers; /* take a line in that framing for one in any release, as no game would */
    bool heads_variant;
} Setting;

typedef struct {
    const Shape *shape;
    const uint8_t *start;
    uint32_t size;
    int prefix;                            /* the id that the prelude resolves, or -1 */
    bool prefixed;                         /* by a byte of its own; in D0..FF that byte is part of the flag */
    uint32_t measured[OPERANDS_LIMIT + 1]; /* the offsets, for a shape that varies */
} Decoded;

/* False if the instruction runs past the end of `bytes`. */
bool codec_decode(const Codec *codec, Bytes bytes, Setting setting, Decoded *decoded);

/* The same, for bytes that are known to have this shape. */
bool codec_decode_as(const Shape *shape, Bytes bytes, bool japanese, Decoded *decoded);

/* Where an operand starts; for the operand count, where the instruction ends. */
static inline uint32_t decoded_offset(const Decoded *decoded, size_t operand)
{
    const Shape *shape = decoded->shape;
    return shape->varies ? decoded->measured[operand] : shape->offsets[operand] + decoded->prefixed;
}

static inline Bytes decoded_bytes(const Decoded *decoded, size_t operand)
{
    uint32_t offset = decoded_offset(decoded, operand);
    return (Bytes){decoded->start + offset, decoded_offset(decoded, operand + 1) - offset};
}

/* The value of a number, or of one item of an array. A target gives its distance from the instruction's
 * start. */
static ALWAYS_INLINE int32_t decoded_value(const Decoded *decoded, size_t operand, size_t item)
{
    const Operand *spec = &decoded->shape->operands[operand];
    uint32_t offset = decoded_offset(decoded, operand) + (uint32_t)item * spec->size;
    const uint8_t *at = decoded->start + offset;
    uint32_t raw = load_le(at, spec->size);
    bool high = decoded->prefix >= 0 && !decoded->prefixed;
    switch (spec->type) {
    case TYPE_SIGNED: return sign_extend(raw, spec->size);
    case TYPE_LOW_NIBBLE: return (int32_t)raw & 15;
    case TYPE_FLAG: return (at[0] & 15) << 8 | at[1];
    case TYPE_TARGET: /* D0..FF count from one byte on */
        return (int32_t)offset + spec->origin + high + sign_extend(raw, 2) * (1 + spec->in_words);
    default: return (int32_t)raw;
    }
}

/* The runner treats these bytes as text, and never dispatches them. */
static inline bool starts_text(uint8_t byte)
{
    return (byte & 0x7F) < 0x20;
}

#define CAMERA_SLOT_NAMES "pitch yaw roll eye_x eye_y eye_z focus_x focus_y focus_z distance"

/* Which of a shot's values are present: bit 9 is the first. */
static inline unsigned camera_slots(unsigned control, unsigned mask)
{
    return (control & 3) << 8 | mask;
}

/* Whether `word` is the form's mnemonic or a glob of it, one of its community names, or its leading bytes. */
bool shape_matches(const Shape *shape, const char *word);
