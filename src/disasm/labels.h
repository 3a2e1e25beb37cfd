/* The names in a disassembly: the Program's own symbols, and labels invented for the places that need one. */
#pragma once
#include "program/program.h"

/* A section's end has the address of the next one's start, so a place names its section. */
typedef struct {
    gint32 section;
    guint32 address;
} SpuDisasmPlace;

typedef struct {
    SpuDisasmPlace place;
    guint order; /* among those of its place */
    const char *name;
    const SpuSymbol *symbol; /* NULL if it is invented */
} SpuDisasmLabel;

typedef struct SpuLabels SpuLabels;

SpuLabels *spu_labels_new(const SpuProgram *program);
void spu_labels_free(SpuLabels *self);

/* The name of a label at @place, which is invented if there is none. */
const char *spu_labels_at(SpuLabels *self, SpuDisasmPlace place);
/* Appends an expression for @address, which moves as @section does even if it lies outside. */
void spu_labels_append_place(SpuLabels *self, gint32 section, guint32 address, GString *out);
void spu_labels_append_target(SpuLabels *self, const SpuRelocation *relocation, GString *out);
/* NULL for a symbol that the text has no use for. */
const char *spu_labels_name_of(const SpuLabels *self, guint symbol);

/* The first label at or after @place in its section, or NULL. */
const SpuDisasmLabel *spu_labels_from(const SpuLabels *self, SpuDisasmPlace place);
const SpuDisasmLabel *spu_labels_next(const SpuLabels *self, const SpuDisasmLabel *label);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuLabels, spu_labels_free)
