/* Runs a scene to its rest with an engine of our own, which prints each call and wins each battle that the
 * party has the gold for. The player takes the first option of every choice.
 *
 *     cc example.c $(pkg-config --cflags --libs scenedbg) -o example && ./example [FILE [SCENE]] */
#include <scenedbg/scenedbg.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { BATTLE_PRICE = 100, MOST_CHOICES = 100 };

static int32_t engine(void *count, const scenedbg_call *call)
{
    ++*(int *)count;
    printf("%5" PRIu64 " %s", call->frame, call->name);
    for (size_t i = 0; i < call->argument_count; i++) {
        const scenedbg_argument *argument = &call->arguments[i];
        if (argument->text)
            printf(" \"%s\"", argument->text);
        else
            printf(" %s=%" PRId64, argument->name, argument->value);
    }
    putchar('\n');
    if (strcmp(call->name, "battle_end") != 0) return call->stub_answer;

    int64_t gold = 0;
    return scenedbg_evaluate(call->debugger, "gold", &gold) && gold >= BATTLE_PRICE &&
           scenedbg_set(call->debugger, "gold", gold - BATTLE_PRICE);
}

int main(int argc, char **argv)
{
    int calls = 0;
    scenedbg_stop stop;
    scenedbg *debugger = scenedbg_new();
    scenedbg_on_call(debugger, engine, &calls);

    bool ok = scenedbg_open(debugger, argc > 1 ? argv[1] : NULL, argc > 2 ? argv[2] : NULL) &&
              scenedbg_continue(debugger, &stop);
    for (int i = 0; ok && i < MOST_CHOICES && scenedbg_stop_reason(debugger) == SCENEDBG_STOP_CHOICE; i++)
        ok = scenedbg_choose(debugger, 1) && scenedbg_continue(debugger, &stop);
    if (ok)
        printf("%s after %d engine calls\n", stop.reason, calls);
    else
        fprintf(stderr, "%s\n", scenedbg_error(debugger));
    scenedbg_free(debugger);
    return !ok;
}
