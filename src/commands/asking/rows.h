/* What the commands that analyse a game share: rows that read as a table or as CSV, and their cells. */
#pragma once

#include "analysis/index.h"
#include "shell/running.h"

/* Notes in the reply whether --csv was given. */
void reply_set_format(Reply *reply, const Args *args);

/* If CSV was asked for, appends the array `key` with these columns and returns true. */
bool show_csv(const json_t *data, const char *key, const char *columns, Text *text);

/* Says what an answer covers, where it could be taken to cover more. Set the format first, as the sentence
 * stays out of CSV. */
void reply_set_scope(Reply *reply, const char *scope);

/* Fails unless the machine has scripts that can be analysed. */
bool require_analysis(const Machine *machine, Reply *reply);

/* A number, or null for NOWHERE. */
json_t *json_index(int index);

/* The members of json_put_location, and the scene's `entry`. */
json_t *json_spot(const Machine *machine, Location location);

/* The same with a usage's `kind`, `instruction` and `startable`. `instruction` may be null. */
json_t *json_usage(const Machine *machine, const Usage *usage, const Instruction *instruction,
                   Startable startable);

/* Each way in which a record can start, by the player, the engine or another script, with its `text`. */
json_t *json_starts(const Machine *machine, const SceneIndex *indexed, int record);
