/* libscenedbg: decode, assemble, run and watch a game's scripts from another C program.
 *
 * The library has no global state, and never prints or exits. A function that fails returns false or NULL,
 * and scenedbg_error says why. Locations, expressions and commands are those of the scenedbg program. */
#ifndef SCENEDBG_H
#define SCENEDBG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct scenedbg scenedbg;

/* A debugger with nothing open. */
scenedbg *scenedbg_new(void);
void scenedbg_free(scenedbg *debugger);

/* Why the last call failed. Like every string that the library lends, it is valid until the next call. */
const char *scenedbg_error(const scenedbg *debugger);

/* Opens a file, which is recognised by its content, and stops before its first instruction. `scene` may be
 * null. With no file, it opens the demo. */
bool scenedbg_open(scenedbg *debugger, const char *file, const char *scene);

/* Opens bytecode for the VM called `vm`: "field" or "acc24". A bare machine has no game around it. */
bool scenedbg_open_bytes(scenedbg *debugger, const char *vm, const uint8_t *bytes, size_t size, bool bare);

/* Assembles a source file. The caller frees the bytes. */
uint8_t *scenedbg_assemble(scenedbg *debugger, const char *source_file, size_t *size);

typedef struct {
    int32_t pc;
    size_t size;
    const char *mnemonic, *text;
} scenedbg_instruction;

/* Decodes the instruction at a location, such as "P2[3]+0x1c" or ".". */
bool scenedbg_decode(scenedbg *debugger, const char *location, scenedbg_instruction *instruction);

/* Each returns the point's id, or 0. */
int scenedbg_break(scenedbg *debugger, const char *location);
int scenedbg_watch(scenedbg *debugger, const char *place);

typedef struct {
    const char *reason; /* such as "watch", "choice" or "idle" */
    const char *message;
    const char *location; /* empty if no instruction is concerned */
    uint64_t step, frame;
    int point; /* the one that was hit, or 0 */
    int64_t old_value, new_value;
} scenedbg_stop;

bool scenedbg_step(scenedbg *debugger, uint64_t count, scenedbg_stop *stop);
bool scenedbg_continue(scenedbg *debugger, scenedbg_stop *stop);

bool scenedbg_evaluate(scenedbg *debugger, const char *expression, int64_t *value);
bool scenedbg_set(scenedbg *debugger, const char *place, int64_t value);

/* Runs any command to its end, and returns the line of JSON that `scenedbg --json` would print. */
const char *scenedbg_command(scenedbg *debugger, const char *command);

typedef struct {
    const char *name;
    int64_t value;
    const char *text; /* instead of the value, or NULL */
} scenedbg_argument;

typedef struct {
    const char *name;
    uint64_t frame;
    int context; /* -1 if none made it */
    const scenedbg_argument *arguments;
    size_t argument_count;
    int32_t stub_answer; /* what the host stub would say */
} scenedbg_call;

/* Returns the call's result; `call->stub_answer` leaves it to the stub. It must not call into the library. */
typedef int32_t scenedbg_handler(void *data, const scenedbg_call *call);

/* Has `handler` answer the engine calls that the open machine, and those opened later, make from now on. It
 * is asked once for each call: going back and forth in history reuses what it said. */
void scenedbg_on_call(scenedbg *debugger, scenedbg_handler *handler, void *data);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
