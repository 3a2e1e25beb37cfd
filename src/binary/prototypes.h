/* What a C function's prototype says about its registers, under the SPU's ABI. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define SPU_FIRST_PASSED_REGISTER 3u
#define SPU_UNKNOWN_COUNT G_MAXUINT

typedef enum {
    SPU_DEBUG_OTHER,
    SPU_DEBUG_UNIT,
    SPU_DEBUG_FUNCTION,
    SPU_DEBUG_PARAMETER,
    SPU_DEBUG_ELLIPSIS,
    SPU_DEBUG_SYNONYM, /* a typedef, const or volatile */
    SPU_DEBUG_RESTRICT,
    SPU_DEBUG_POINTER,
    SPU_DEBUG_ARRAY, /* a vector too */
    SPU_DEBUG_RANGE,
    SPU_DEBUG_SIZED, /* a basic type, enum, struct or union */
} SpuDebugKind;

/* As much of a DWARF entry as that takes. It comes from a binary, or from a compiler's annotated assembly. */
typedef struct {
    SpuDebugKind kind;
    guint64 offset;
    guint64 parent, type, origin; /* the offsets of other entries; or 0 */
    const char *name;             /* the symbol's; or NULL */
    guint64 size;                 /* bytes of a type, or elements of a range; 0 if it is not known */
    bool is_prototyped, is_declaration, is_complex;
} SpuDebugEntry;

typedef struct {
    const char *name;
    guint returns, takes; /* registers; or SPU_UNKNOWN_COUNT */
    /* Parameters, by a bit for their register less 3. All are 0 unless @takes is known. */
    guint64 pointers, restricted, to_vectors;
} SpuPrototype;

/* @entries (SpuDebugEntry) are those of one unit of C, by offset, and @function is among them. False if it has no
 * name, is local to another, or the unit was compiled without types. */
bool spu_prototype_read(const GArray *entries, const SpuDebugEntry *function, SpuPrototype *prototype);
/* Whether @symbol is a copy of the function @name that GCC has specialized. It returns no more, and takes other
 * arguments. */
bool spu_is_clone_of(const char *symbol, const char *name);
