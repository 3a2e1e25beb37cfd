/* Tells what a file is, and turns it into source text: a binary opens as its disassembly. */
#pragma once
#include "disasm/disasm.h"
#include "input/compile.h"

typedef enum {
    SPU_INPUT_SOURCE,
    SPU_INPUT_OBJECT,
    SPU_INPUT_EXECUTABLE,
    SPU_INPUT_DUMP,
    SPU_INPUT_LISTING,
    SPU_INPUT_C
} SpuInputKind;

typedef struct {
    bool raw;      /* --raw */
    bool has_base; /* --base, which makes a dump of any file that is neither text nor a known binary */
    guint32 base;
    bool may_be_empty;  /* it is about to be written in */
    const char *member; /* --member, or NULL */
    const SpuMark *marks;
    guint n_marks;
    const char *entry; /* --entry, or NULL; an archive may have to supply it */
} SpuInputOptions;

typedef struct {
    SpuInputKind kind;
    GBytes *source;   /* the file itself, or its disassembly */
    GBytes *original; /* the file itself */
    char *path;
    char *member;             /* the one that was opened, or NULL */
    struct SpuBinary *binary; /* private */
} SpuInput;

/* Where there are several members and none is chosen, fails with an error of the kind "choose-member" that lists
 * them. @options may be NULL. */
SpuInput *spu_input_open(const char *path, const SpuInputOptions *options, SpuMessages *messages);
SpuInput *spu_input_from_bytes(GBytes *bytes, const char *path, const SpuInputOptions *options, SpuMessages *messages);
void spu_input_free(SpuInput *self);
/* @binary as source text. */
GBytes *spu_binary_to_source(struct SpuBinary *binary, const SpuMark *marks, guint n_marks, SpuMessages *messages);
/* Its source; for C, what spu_compile() makes of that. */
GBytes *spu_input_to_assembly(const SpuInput *self, const SpuAsmOptions *options, GPtrArray *dependencies,
                              SpuMessages *messages);

typedef struct {
    char *name;        /* what --member takes */
    char *description; /* for a person choosing: a symbol's name, the size */
} SpuMember;

/* The archive's members or the embedded images (SpuMember *); empty for any other file. */
GPtrArray *spu_input_list_members(const char *path, SpuMessages *messages);

/* A copy of the binary with the bytes that differ in @edited, the Program of its edited disassembly. Fails if
 * anything has changed its size or place. */
GBytes *spu_input_patch(const SpuInput *self, const SpuProgram *edited, SpuMessages *messages);

/* Appends an Object (SpuObject *) for each of @paths to @objects, and from archives the members that define what those
 * need; the compiler's libraries are the last archives. Each has statements, so its lines are those of the source or
 * disassembly. @source_options->path is ignored. */
bool spu_input_load_objects(const char *const *paths, const SpuInputOptions *options,
                            const SpuAsmOptions *source_options, GPtrArray *objects, SpuMessages *messages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuInput, spu_input_free)
