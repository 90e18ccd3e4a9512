#include "analysis/logic/outlook.h"

static bool run_from_beginnings(Reckoning *reckoning, const Logic *logic, const Machine *machine, Terms terms,
                                const Progress *progress, Error *error)
{
    if (!progress_report(progress, "reasoning", 0, 0, error)) return false;
    *reckoning = reckoning_new(logic);
    reckoning_begin(reckoning, machine, terms);
    reckoning_seed_present(reckoning, true);
    reckoning_seed(reckoning, logic->opening);
    reckoning_run(reckoning);
    return progress_report(progress, "reasoning", 0, 0, error);
}

bool outlook_take(Outlook *outlook, const Machine *machine, const Progress *progress, Error *error)
{
    const Logic *logic = &outlook->logic;
    if (!logic_read(&outlook->logic, &(Scope){machine, NO_CONTEXT}, NULL, progress, error) ||
        !run_from_beginnings(&outlook->strict, logic, machine, (Terms){TRUST_BEYOND}, progress, error) ||
        !run_from_beginnings(&outlook->lenient, logic, machine, LENIENT_TERMS, progress, error))
        return false;
    outlook->is_whole = (logic->opening != NOWHERE || machine_scene(machine) != NOWHERE) &&
                        !reckoning_has(&outlook->strict, OUTSIDE);
    return true;
}

void outlook_free(Outlook *outlook)
{
    reckoning_free(&outlook->strict);
    reckoning_free(&outlook->lenient);
    logic_free(&outlook->logic);
}
