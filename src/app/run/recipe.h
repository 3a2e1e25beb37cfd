/* How the user wants a document to be run. */
#pragma once
#include "document/document.h"
#include "sim/launch.h"

/* All zeros is empty, which leaves it to the notes in the source. */
typedef struct {
    SpuSetup setup;
    char **files; /* to link with; or NULL */
} SpuRecipe;

SpuRecipe spu_recipe_copy(const SpuRecipe *self);
void spu_recipe_clear(SpuRecipe *self);

/* On any thread. The Launch's first file is @revision's. */
SpuLaunch *spu_recipe_launch(const SpuRecipe *self, const SpuRevision *revision, SpuMessages *messages);
/* The shell command that does the same with the saved file. The caller frees it. */
char *spu_recipe_command_line(const SpuRecipe *self, SpuDocument *document);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuRecipe, spu_recipe_clear)
