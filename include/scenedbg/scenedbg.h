/* libscenedbg: decode, assemble, run and watch a game's scripts from another C program.
 *
 * The library has no global state and never prints. It never exits, but it aborts when memory runs out. A
 * function that fails returns false, 0 or NULL, and scenedbg_error says why. One debugger is for one thread
 * at a time. Locations, expressions and commands are those of the scenedbg program.
 *
 * Strings and arrays that a function gives are lent. They last until that function is called again; those of
 * a stop last until the next stop. */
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
void scenedbg_free(scenedbg *handle);

/* Why the last call failed; empty if it did not. It is valid until the next call. */
const char *scenedbg_error(const scenedbg *handle);

/* Runs any command to its end, and returns the line of JSON that `scenedbg --json` would print. That is never
 * NULL: the command has failed if scenedbg_error is not empty. */
const char *scenedbg_command(scenedbg *handle, const char *command);

/* Opening. Each replaces the open machine, or leaves it if it fails. The new one stands before its first
 * instruction, or where its save state does. */

/* Opens a file, which is recognised by its content. `scene` may be null. With neither, it opens the demo. */
bool scenedbg_open(scenedbg *handle, const char *file, const char *scene);

/* As on the command line. Any member may be null. */
typedef struct {
    const char *file, *scene, *vm;
    const char *save, *state;
    const char *const *patches; /* ending with NULL */
} scenedbg_files;

bool scenedbg_open_files(scenedbg *handle, const scenedbg_files *files);

/* Opens bytecode for the VM called `vm`: "field" or "acc24". A bare machine has no game around it. */
bool scenedbg_open_bytes(scenedbg *handle, const char *vm, const uint8_t *bytes, size_t size, bool bare);

/* Code. Only scenedbg_decode needs an open machine. */

/* Each assembles source: a file, or text for the VM called `vm`. The caller frees the bytes. */
uint8_t *scenedbg_assemble(scenedbg *handle, const char *source_file, size_t *size);
uint8_t *scenedbg_assemble_text(scenedbg *handle, const char *vm, const char *source, size_t *size);

typedef struct {
    int32_t pc;
    size_t size;
    const char *mnemonic, *text; /* the mnemonic is ".byte" for bytes that are no instruction */
} scenedbg_instruction;

/* Decodes the instruction at a location, such as "P2[3]+0x1c" or ".". */
bool scenedbg_decode(scenedbg *handle, const char *location, scenedbg_instruction *instruction);

/* A list gives one for each of its items. library.md lists the kinds. */
typedef struct {
    const char *name, *kind;
    int64_t value;
    const char *text; /* as in source */
} scenedbg_operand;

typedef struct {
    scenedbg_instruction instruction;
    const scenedbg_operand *operands;
    size_t operand_count;
    const int32_t *targets; /* each pc that it can jump to or call, as far as the bytes tell */
    size_t target_count;
    bool falls_through; /* the next instruction can follow it */
    int context;        /* the one that its prefix names, or -1 */
} scenedbg_decoded;

/* Decodes all of the bytes in order, with the first at `pc`. They must end within 64 KiB. `instruction_set`
 * is "field", "effect", "idle motion" or "acc24". */
const scenedbg_decoded *scenedbg_decode_bytes(scenedbg *handle, const char *instruction_set,
                                              const uint8_t *bytes, size_t size, int32_t pc, size_t *count);

/* Looking and changing. A change is part of history, and sets off no watch. */

bool scenedbg_evaluate(scenedbg *handle, const char *expression, int64_t *value);
bool scenedbg_set(scenedbg *handle, const char *place, int64_t value);

/* Memory, at the game's own addresses. Each does all of the bytes or fails. Reading also fails where the
 * opened file does not say what memory holds. */
bool scenedbg_read(scenedbg *handle, uint32_t address, void *bytes, size_t size);
bool scenedbg_write(scenedbg *handle, uint32_t address, const void *bytes, size_t size);

/* Answers the field VM's choice that is on offer, counting from 1. */
bool scenedbg_choose(scenedbg *handle, int option);

typedef enum {
    SCENEDBG_CONTEXT_IDLE,
    SCENEDBG_CONTEXT_READY,
    SCENEDBG_CONTEXT_RUNNING,
    SCENEDBG_CONTEXT_WAITING,
    SCENEDBG_CONTEXT_TEXT,
    SCENEDBG_CONTEXT_FREE, /* the player is this or the next */
    SCENEDBG_CONTEXT_LOCKED
} scenedbg_context_state;

typedef struct {
    int id;
    const char *name;
    scenedbg_context_state state;
    const char *location; /* empty if it has no script */
    int32_t pc;
    const char *waits_for; /* in words; may be empty */
    bool on_stage;
    int x, z; /* its tile, if it is on stage */
} scenedbg_context;

/* The scripts that are running, or could. */
const scenedbg_context *scenedbg_contexts(scenedbg *handle, size_t *count);

/* Running. A run succeeds whatever stops it. `stop` may be null. */

/* Each returns the point's id, or 0. The text may end with ` if CONDITION`. */
int scenedbg_break(scenedbg *handle, const char *location);
int scenedbg_watch(scenedbg *handle, const char *place);

typedef struct {
    const char *reason; /* such as "watch", "choice" or "idle"; scenedbg_stop_reason gives its constant */
    const char *message;
    const char *location; /* empty if no instruction is concerned */
    uint64_t step, frame;
    int point; /* the one that was hit, or 0 */
    int64_t old_value, new_value;
} scenedbg_stop;

typedef enum {
    SCENEDBG_STOP_NONE, /* nothing is open */
    SCENEDBG_STOP_STEP, /* the run got as far as it was asked to */
    SCENEDBG_STOP_BREAKPOINT,
    SCENEDBG_STOP_WATCH,
    SCENEDBG_STOP_CATCH,
    SCENEDBG_STOP_INTERRUPT, /* by scenedbg_cancel */
    SCENEDBG_STOP_CHOICE,
    SCENEDBG_STOP_IDLE,  /* nothing more happens until the player acts */
    SCENEDBG_STOP_STUCK, /* a script waits for something that nothing will do */
    SCENEDBG_STOP_SCENE, /* a script leaves for a scene that is not open */
    SCENEDBG_STOP_END,
    SCENEDBG_STOP_START, /* the beginning of history */
    SCENEDBG_STOP_FAULT,
    SCENEDBG_STOP_LIMIT, /* the bound of `set limit` */
    SCENEDBG_STOP_BUDGET,
    SCENEDBG_STOP_SHOP /* one has opened; the next run leaves it */
} scenedbg_reason;

/* Why the machine last stopped. */
scenedbg_reason scenedbg_stop_reason(const scenedbg *handle);

/* Each runs: for `count` instructions; for `count` passes of the game loop; until something stops it. */
bool scenedbg_step(scenedbg *handle, uint64_t count, scenedbg_stop *stop);
bool scenedbg_tick(scenedbg *handle, uint64_t count, scenedbg_stop *stop);
bool scenedbg_continue(scenedbg *handle, scenedbg_stop *stop);

/* Has each call of those three, and of scenedbg_resume, stop after this many units of work; 0 is no bound. A
 * unit is an instruction or less. */
void scenedbg_set_budget(scenedbg *handle, uint64_t units);

/* Goes on with the run that its budget or a cancel has just stopped, toward the same goal. */
bool scenedbg_resume(scenedbg *handle, scenedbg_stop *stop);

/* Ends the run, command or opening that is under way, or else the next one. It may be called from a handler,
 * a signal handler or another thread. */
void scenedbg_cancel(scenedbg *handle);

/* Going back. Running forward from the past repeats what was done there. A change in the past starts a new
 * future, and the old one is forgotten. */

/* Goes back `count` instructions, or until a point or the start of history stops it. */
bool scenedbg_rewind(scenedbg *handle, uint64_t count, scenedbg_stop *stop);

/* A point in one machine's history. It serves as a snapshot, and needs no freeing. */
typedef struct {
    uint64_t step, frame;
    uint64_t identity[3]; /* the library's own */
} scenedbg_moment;

bool scenedbg_now(scenedbg *handle, scenedbg_moment *moment);

/* Goes back or forward to a moment, past any points. It fails if that is in a forgotten future, or was taken
 * from another machine or before an `edit`. */
bool scenedbg_seek(scenedbg *handle, const scenedbg_moment *moment, scenedbg_stop *stop);

/* Starts a new future with no change, so that the handler is asked again from here on. */
bool scenedbg_forget_future(scenedbg *handle);

/* Engine calls. */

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
    int32_t stub_answer;               /* what the host stub would say */
    int32_t least_answer, most_answer; /* at any other, the stub's stands and the run ends in a failure */
    scenedbg *debugger;
} scenedbg_call;

/* Returns the call's result; `call->stub_answer` leaves it to the stub. Only these calls use it:
 *
 *     field  battle_end, minigame_end  1 if the player wins, and 0 if not
 *            choice_answer             the option, from 1; with `set choices ask`, the run stops first
 *            rand                      a random number, from 0 to 0x7fff
 *            encounter_roll            the distance to the next random battle
 *            floor_y                   the floor's height under the actor, where memory holds no map
 *            bag_take                  0x100 if the item is not in the bag
 *            mode_switch               not 0 to make the script wait a tick and ask again
 *     acc24  choose_eater              the member who takes the meat or parts, from 0; above 3 is nobody
 *            a routine with no stub    not 0 if the handler has done its work, so that it does not run;
 *                                      such a call has the one argument `address`
 *
 * acc24's command_menu is answered by writing to menu_choices, where the stub has just put its own answers.
 *
 * A handler may call only scenedbg_read, _write, _evaluate, _set, _error, _cancel and _on_call. Its writes
 * are the engine's: they set off watches. It cannot set a pc, or the registers of acc24's processor. */
typedef int32_t scenedbg_handler(void *data, const scenedbg_call *call);

/* Has `handler`, which may be null, answer the engine calls that the open machine, and those opened later,
 * make from now on; but not those of the opening itself. It is asked once for each call: going back and forth
 * in history repeats what it answered and wrote. */
void scenedbg_on_call(scenedbg *handle, scenedbg_handler *handler, void *data);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
