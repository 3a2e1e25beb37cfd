/* The files that one assembly reads. Each is read once, however often it is included. */
#pragma once
#include "asm/assemble.h"

typedef struct {
    char *path;
    GBytes *bytes;
    const char *text;
    gsize length;
} SourceFile;

typedef struct {
    const SpuAsmOptions *options;
    GPtrArray *files; /* SourceFile; the first is the one being assembled */
    GHashTable *by_path;
} AsmSources;

AsmSources *asm_sources_new(GBytes *source, const SpuAsmOptions *options);
void asm_sources_free(AsmSources *self);

static inline const SourceFile *asm_sources_file(const AsmSources *self, guint32 file)
{
    return self->files->pdata[file];
}

/* The path of the regular file that @name means in an include directive of @including_file, or NULL. */
char *asm_sources_find(const AsmSources *self, guint32 including_file, const char *name);
/* Returns the file's index, or SPU_NONE with an error at @position. */
gint32 asm_sources_load(AsmSources *self, const char *path, const SpuPosition *position, SpuMessages *messages);
/* The position of byte @offset, which lies on @line. */
SpuPosition asm_sources_position(const AsmSources *self, guint32 file, guint32 line, guint32 offset);
/* The position of a line and column that another program has named, which may be absent or wrong. */
SpuPosition asm_sources_line_position(const AsmSources *self, guint32 file, guint32 line, guint32 column);
void asm_sources_report_missing(const char *name, const SpuPosition *position, SpuMessages *messages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AsmSources, asm_sources_free)
