/* The field interpreter with history on, with and without points, and its listing. */
#include "support/bench.h"

#include "debug/location.h"
#include "field/listing.h"
#include "source/lexer.h"

#include <stdio.h>

enum { STEPS = 100000000, SAMPLES = 9, COPIES = 65536, QUIET_POINTS = 1000 };

static void set_nothing(Session *session)
{
}

/* Watches on flags that share bytes with those written, and breakpoints on an instruction that never runs. */
static void set_quiet_points(Session *session)
{
    static const int written[] = {0x142, 0x19B, 0x19C, 0x19D, 0x19E, 0x225, 0x4F2, 0x52F, 0x6DE};
    for (int flag = 0x100, count = 0; count < QUIET_POINTS; flag++) {
        bool quiet = true;
        for (size_t i = 0; i < COUNT(written); i++)
            quiet &= flag != written[i];
        if (quiet) bench_run(session, count++ % 10 ? "watch flag[%d]" : "break code+0x88 if step > %d", flag);
    }
}

static void set_false_conditions(Session *session)
{
    Code code = machine_code(session_debugger(session)->machine, 0, 0);
    InstructionList rows = flow_linear(&code, 0, SIZE_MAX);
    array_each (row, &rows)
        bench_run(session, "break code+%d if var[0] == 999", row->pc);
    array_free(&rows);
}

static double measure(const char *what, void (*set_points)(Session *session))
{
    double seconds[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        Session *session = bench_open_field_workload();
        set_points(session);
        seconds[i] = bench_run(session, "step %d", STEPS);
        bench_run(
            session,
            "assert step == %d && pc == 94 && var[0] == 2 && flag[0x142] && ctx[0x21].flags == 0x200000",
            STEPS);
        session_free(session);
    }
    double rate = STEPS / bench_median(seconds, SAMPLES) / 1e6;
    printf("%s: %.0f million instructions a second\n", what, rate);
    return rate;
}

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

static void measure_listing(void)
{
    Buffer bytes = {0};
    Error error;
    for (int i = 0; i < COPIES; i++)
        parse_hex_bytes(field_workload, &bytes, &error);
    FieldProgram *program = field_program_new("workload", REGION_US);
    Code code =
        program_code(&program->base, field_program_add_code(program, "code", buffer_bytes(&bytes)), 0);
    double decoding[SAMPLES], listing[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        Text text = {0};
        decoding[i] = list(&code, NULL);
        listing[i] = list(&code, &text);
        array_free(&text);
    }
    printf("decoding: %.0f MB a second\n", (double)bytes.count / bench_median(decoding, SAMPLES) / 1e6);
    printf("listing as text: %.0f MB a second\n", (double)bytes.count / bench_median(listing, SAMPLES) / 1e6);
    program_release(&program->base);
    array_free(&bytes);
}

int main(void)
{
    double plain = measure("no points", set_nothing),
           quiet = measure("1,000 points that never fire", set_quiet_points);
    printf("  which is %.2f of the speed with none\n", quiet / plain);
    measure("a false condition on every instruction", set_false_conditions);
    measure_listing();
    return EXIT_SUCCESS;
}
