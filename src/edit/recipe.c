#include "edit/recipe.h"

#define NO_FILE "(prompt)"

bool splice_revise(const Program *program, const Splice *splice, Revision *revision, Error *error)
{
    const Editing *editing = program->game->editing;
    if (!splice->instruction) return editing->splice(program, splice->at, splice->source, revision, error);
    Excerpt excerpt = {0};
    bool ok =
        editing->extract(program, splice->at, splice->instruction, &excerpt, error) &&
        editing->splice(program, splice->at, (Source){NO_FILE, text_bytes(&excerpt.text)}, revision, error);
    array_free(&excerpt.text);
    return ok;
}

static uint64_t hash_ranges(const Program *program, int scene, const CodeRanges *ranges)
{
    uint64_t hash = 0;
    array_each (range, ranges)
        hash = bytes_hash(bytes_slice(buffer_bytes(&program_scene(program, scene)->bytes),
                                      (size_t)range->start, (size_t)(range->end - range->start)),
                          hash);
    return hash;
}

/* The code that a recipe changes, were it in this record. */
static uint64_t hash_place(const Recipe *recipe, const Program *program, int scene, int record)
{
    if (recipe->at.record == NOWHERE)
        return bytes_hash(buffer_bytes(&program_scene(program, scene)->bytes), 0);
    if (program->type->shares_space) return hash_ranges(program, scene, &recipe->move.before);
    return record == NOWHERE ? 0 : bytes_hash(program_code(program, scene, record).bytes, 0);
}

Recipe recipe_new(const Program *program, const char *title, const Splice *splice, const Revision *revision)
{
    Recipe recipe = {copy_string(title), splice ? splice->at : (Location){revision->scene, NOWHERE},
                     .is_instruction = splice && splice->instruction};
    if (splice) FORMAT(recipe.label, "%s", program_record(program, splice->at)->label);
    if (splice || !revision->draft)
        buffer_add(&recipe.text, !splice                 ? buffer_bytes(&revision->bytes)
                                 : recipe.is_instruction ? bytes_of_string(splice->instruction)
                                                         : splice->source.text);
    array_push(&recipe.text, 0);
    array_push_all(&recipe.move.before, &revision->move.before);
    array_push_all(&recipe.move.after, &revision->move.after);
    recipe.basis = hash_place(&recipe, program, revision->scene, recipe.at.record);
    return recipe;
}

void recipe_free(Recipe *recipe)
{
    free(recipe->title);
    array_free(&recipe->text);
    array_free(&recipe->move.before);
    array_free(&recipe->move.after);
}

/* Finds the code of that hash under the recipe's label or else, as records may have been added, in the only
 * record that has it. */
static bool find_place(const Recipe *recipe, const Program *program, int scene, uint64_t hash, int *record)
{
    const Scene *holder = program_scene(program, scene);
    *record = scene_find_record(holder, recipe->label);
    if (hash_place(recipe, program, scene, *record) == hash) return true;
    size_t count = 0;
    for (int i = 0; i < (int)holder->records.count && recipe->at.record != NOWHERE; i++) {
        if (hash_place(recipe, program, scene, i) != hash) continue;
        *record = i;
        count++;
    }
    return count == 1;
}

bool recipe_is_met(const Recipe *recipe, const Program *old, const Program *new, int scene)
{
    int was = recipe->at.scene, record = scene_find_record(program_scene(old, was), recipe->label);
    if (hash_place(recipe, new, scene, scene_find_record(program_scene(new, scene), recipe->label)) ==
        recipe->basis)
        return false;
    return find_place(recipe, new, scene, hash_place(recipe, old, was, record), &record) &&
           hash_ranges(old, was, &recipe->move.after) == hash_ranges(new, scene, &recipe->move.after);
}

bool recipe_revise(const Recipe *recipe, const Program *program, Splice *splice, Revision *revision,
                   Error *error)
{
    Bytes text = {recipe->text.items, recipe->text.count - 1};
    *splice = (Splice){{revision->scene, NOWHERE, recipe->at.pc},
                       recipe->is_instruction ? (const char *)text.data : NULL,
                       {"(your text)", text}};
    if (!text.size || !find_place(recipe, program, revision->scene, recipe->basis, &splice->at.record))
        return fail(error, "the new file has other code there");
    if (recipe->at.record == NOWHERE) {
        buffer_add(&revision->bytes, text);
        return true;
    }
    splice->at = program_locate(program, splice->at);
    return splice_revise(program, splice, revision, error);
}
