/* What the assembler makes of one source file, and the binary reader of one ELF file or dump. */
#pragma once
#include "base/message.h"
#include "program/relocation.h"

#define SPU_NONE (-1) /* no index */

typedef enum {
    SPU_SECTION_CODE = 1 << 0,
    SPU_SECTION_WRITABLE = 1 << 1,
    SPU_SECTION_ZEROS = 1 << 2,    /* has a size and no bytes, like .bss */
    SPU_SECTION_UNLOADED = 1 << 3, /* takes no local store, like .debug_info; the linker ignores its relocations */
    SPU_SECTION_FIXED = 1 << 4,    /* lies at its own address, whatever else is linked */
    SPU_SECTION_COMMON = 1 << 5,   /* the linker made it for one common symbol */
} SpuSectionFlags;

typedef struct {
    const char *name;
    guint flags;
    guint32 alignment; /* in bytes, a power of two */
    guint32 address;   /* in an Object, only of a FIXED section */
    guint32 size;      /* of a ZEROS section; in a Program, of any */
    GByteArray *bytes; /* in an Object; NULL in a Program */
} SpuSection;

enum {
    SPU_SYMBOL_UNDEFINED = -1,
    SPU_SYMBOL_ABSOLUTE = -2,
    SPU_SYMBOL_COMMON = -3, /* its value is its alignment, until it is linked */
};

typedef enum {
    SPU_SYMBOL_GLOBAL = 1 << 0,
    SPU_SYMBOL_WEAK = 1 << 1,
    SPU_SYMBOL_FUNCTION = 1 << 2,
    SPU_SYMBOL_OBJECT = 1 << 3,
    /* Stands for a place that has no label: "." in an operand, a bare distance, or an ELF section symbol. */
    SPU_SYMBOL_ANONYMOUS = 1 << 4,
    /* Loaded code or data holds a number computed from its address, such as "end - start", with no relocation. */
    SPU_SYMBOL_MEASURED = 1 << 5,
    SPU_SYMBOL_PROVIDED = 1 << 6, /* no file defines it, and the linker did */
} SpuSymbolFlags;

/* Every label is a symbol, ".L4" and each "1:" (named "1") too. */
typedef struct {
    const char *name;
    gint32 section; /* an index, or one of the three above */
    guint32 value;  /* in an Object the offset in its section; in a Program its address */
    guint32 size;
    guint flags;
    gint32 statement; /* that defines it; for an undefined symbol the first that uses it; or SPU_NONE */
} SpuSymbol;

/* The assembler leaves one for every operand or datum that names a place, even where it could fill in the bits
 * itself: edits must know what refers to what. */
typedef struct {
    gint32 section;
    guint32 offset; /* in a Program, the address */
    guint8 type;    /* SpuRelocationType */
    gint32 symbol;
    gint32 addend;
    gint32 statement; /* or SPU_NONE */
} SpuRelocation;

typedef enum {
    SPU_STATEMENT_LABEL, /* its range includes the colon */
    SPU_STATEMENT_INSTRUCTION,
    /* A macro call, an .include, a whole repeat from .rept to .endr, or a line that cpp has made several statements
     * of. What it expands to follows it, with it as their parent. */
    SPU_STATEMENT_CALL,
    SPU_STATEMENT_ALIGN,
    SPU_STATEMENT_DATA,        /* emits bytes or moves the location, .org and .space included */
    SPU_STATEMENT_ASSIGNMENT,  /* .set, .equ, = and their kin */
    SPU_STATEMENT_SECTION,     /* changes the section or subsection */
    SPU_STATEMENT_CONDITIONAL, /* .if, .else, .endif and their kin, cpp's too; skipped statements are not listed */
    SPU_STATEMENT_DEFINITION,  /* a whole .macro to .endm, .purgem, or cpp's #define, #undef and #include */
    SPU_STATEMENT_ANNOTATION,  /* changes no loaded byte: .global, .type, .size, .file, .loc, .cfi_* */
    SPU_STATEMENT_NOTE,        /* a comment that begins "spuvis:"; its text is the rest */
} SpuStatementKind;

/* Statements are listed in the order in which the assembler met them, after expansion. */
typedef struct {
    /* As assembled: arguments substituted, comments removed, each run of blanks made one space. Valid UTF-8.
     * Outside calls, a register keeps the name that #define gave it. */
    const char *text;
    /* Where it is written, which for a macro's statement is in the definition. The range holds no comment or blank
     * at either end, and counts bytes of the user's file, BOM included, also when cpp has run. */
    guint32 file, line, begin, end;
    gint32 parent; /* the CALL that it comes from, or SPU_NONE */
    gint32 section;
    guint32 offset;         /* in a Program, the address; SPU_NO_ADDRESS in an unloaded section */
    guint32 size;           /* bytes emitted, for a CALL by all that it expands to in its own section */
    guint8 kind;            /* SpuStatementKind */
    guint8 alignment_power; /* of an ALIGN: it pads to 2 to this power bytes, */
    guint16 most_skipped;   /* unless that takes more than these; 0 is no limit */
    /* Of an lqd or stqd: the low four bits of the offset as written, which its word cannot hold. */
    guint8 dropped_offset;
} SpuStatement;

/* From .loc or DWARF: the code from here to the next entry was compiled from this line. */
typedef struct {
    gint32 section;
    guint32 offset; /* in a Program, the address */
    const char *file;
    guint line;
} SpuCompiledLine;

/* Reference-counted. Its maker fills it in; once linked it never changes. */
typedef struct {
    GStringChunk *strings;    /* owns every name and text */
    GPtrArray *files;         /* const char *: the file that was named, then those it includes */
    GArray *sections;         /* SpuSection */
    GArray *symbols;          /* SpuSymbol */
    GArray *relocations;      /* SpuRelocation */
    GArray *compiled_lines;   /* SpuCompiledLine */
    SpuStatement *statements; /* none for a binary */
    guint n_statements, statements_reserved;
    guint32 entry;        /* or SPU_NO_ADDRESS */
    guint32 base;         /* where the program's sections start, but for .interrupt and FIXED ones */
    bool fixed_addresses; /* it has addresses that look like numbers, so no edit may shift code */
} SpuObject;

SpuObject *spu_object_new(const char *file);
SpuObject *spu_object_ref(SpuObject *self);
void spu_object_unref(SpuObject *self);

/* Returns the new section's index. */
gint32 spu_object_add_section(SpuObject *self, const char *name, guint flags, guint32 alignment);

static inline SpuSection *spu_object_section(const SpuObject *self, gint32 index)
{
    return &g_array_index(self->sections, SpuSection, index);
}

static inline guint32 spu_section_size(const SpuSection *self)
{
    return self->bytes && !(self->flags & SPU_SECTION_ZEROS) ? self->bytes->len : self->size;
}

/* Leaves room for @more and no others: a GArray would round the largest list of all up to a power of two. */
void spu_object_reserve_statements(SpuObject *self, guint more);

/* For the caller to fill in. */
static inline SpuStatement *spu_object_add_statement(SpuObject *self)
{
    if (self->n_statements == self->statements_reserved)
        spu_object_reserve_statements(self, self->n_statements);
    return &self->statements[self->n_statements++];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuObject, spu_object_unref)
