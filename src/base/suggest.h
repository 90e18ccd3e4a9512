/* "Did you mean": offer every known word, and the nearest to the mistyped one is kept. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *typed;
    char best[64];
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

/* Sets the error "unknown <what> `typed`", with the nearest word if one is near enough. Returns false. */
void error_set_unknown(Error *error, const char *what, const Suggestion *suggestion);
#define fail_unknown(...) (error_set_unknown(__VA_ARGS__), false)
