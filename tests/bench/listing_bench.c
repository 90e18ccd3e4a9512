/* The field VM's decoder, with and without a line of text for each instruction. */
#include "support/bench.h"

#include "games/legaia/isa/listing.h"
#include "source/lexer.h"

#include <stdio.h>

enum { SAMPLES = 9, COPIES = 65536 };

static double list(const Code *code, Text *text)
{
    double start = bench_seconds();
    for (int32_t pc = 0; pc < code_end(code);) {
        Instruction instruction = field_decode(code, pc, 0);
        pc += (int32_t)instruction.size;
        if (!text) continue;
        field_format(code, &instruction, NULL, text);
        text_add_char(text, '\n');
    }
    return bench_seconds() - start;
}

int main(void)
{
    Buffer bytes = {0};
    Error error;
    for (int i = 0; i < COPIES; i++)
        parse_hex_bytes(field_workload, &bytes, &error);
    FieldProgram *program = field_program_new("workload", REGION_US);
    Code code =
        program_code(&program->base, field_program_add_code(program, "code", buffer_bytes(&bytes)), 0);
    double decoding[SAMPLES], listing[SAMPLES], again[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        Text text = {0};
        decoding[i] = list(&code, NULL);
        listing[i] = list(&code, &text);
        text_truncate(&text, 0);
        again[i] = list(&code, &text);
        array_free(&text);
    }
    printf("decoding: %.0f MB a second\n", (double)bytes.count / bench_median(decoding, SAMPLES) / 1e6);
    printf("listing as text: %.0f MB a second\n", (double)bytes.count / bench_median(listing, SAMPLES) / 1e6);
    printf("the same, into memory that has been used before: %.0f MB a second\n",
           (double)bytes.count / bench_median(again, SAMPLES) / 1e6);
    program_release(&program->base);
    array_free(&bytes);
    return EXIT_SUCCESS;
}
