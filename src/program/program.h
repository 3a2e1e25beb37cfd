/* Objects linked into a local store. A Program is immutable and reference-counted. Every part of spuvis names an
 * instruction by its address. */
#pragma once
#include "program/object.h"

typedef enum {
    SPU_WORD_OUTSIDE,   /* in no code section */
    SPU_WORD_UNCLAIMED, /* no statement made it: a binary's word, or the fill at a section's end */
    SPU_WORD_DATA,
    SPU_WORD_CODE,
    SPU_WORD_PADDING, /* a no-op that an alignment directive made */
} SpuWordKind;

typedef struct {
    SpuInsn insn; /* decoded unless OUTSIDE */
    gint32 statement;
    guint8 kind; /* SpuWordKind */
    /* An operand names an undefined symbol, so the field holds nothing. A hint's branch has a flag of its own. */
    bool unknown_operand;
    bool unknown_hinted;
    bool is_relocated;
} SpuWord;

typedef struct {
    guint8 *image;  /* SPU_LOCAL_STORE_SIZE bytes */
    SpuWord *words; /* by address / 4, up to the end of the last code section */
    guint n_words;
    SpuSection *sections; /* the loaded ones, by address */
    guint n_sections;
    SpuSymbol *symbols;
    guint n_symbols;
    SpuRelocation *relocations; /* by address */
    guint n_relocations;
    SpuStatement *statements; /* object after object */
    guint n_statements;
    SpuCompiledLine *compiled_lines; /* by address */
    guint n_compiled_lines;
    GPtrArray *files; /* const char *; the first is the first object's own */
    guint32 entry;    /* or SPU_NO_ADDRESS */
    guint32 end;      /* the first address past every section */
    bool fixed_addresses;

    bool borrows_statements; /* private: they are the one object's own */
    GPtrArray *objects;      /* private: they own the strings */
    GHashTable *by_name;     /* private */
    GArray *labels;          /* private: indexes of the named symbols in sections, by address */
} SpuProgram;

typedef enum {
    SPU_LINK_FRAGMENT, /* a symbol that nothing defines is an unknown address */
    SPU_LINK_WHOLE,    /* it is an error of the kind "undefined-symbol", unless it is weak */
} SpuLinkMode;

/* Lays out .interrupt from address 0 (or after the FIXED sections), and from the objects' base .init, .text, other
 * code, .fini, .rodata*, .data*, .bss* and common symbols, then the rest. Defines the symbols of spu-elf-ld's script,
 * such as _end, for an object that wants them. */
SpuProgram *spu_link(SpuObject *const *objects, guint n_objects, SpuLinkMode mode, SpuMessages *messages);
SpuProgram *spu_program_ref(SpuProgram *self);
void spu_program_unref(SpuProgram *self);

/* Any address will do: past the code it is an OUTSIDE word. */
static inline const SpuWord *spu_program_word(const SpuProgram *self, guint32 address)
{
    return &self->words[MIN(address / 4, self->n_words)];
}

static inline const SpuInsn *spu_program_insn(const SpuProgram *self, guint32 address)
{
    return &spu_program_word(self, address)->insn;
}

/* CODE or PADDING. */
static inline bool spu_program_is_code(const SpuProgram *self, guint32 address)
{
    return spu_program_word(self, address)->kind >= SPU_WORD_CODE;
}

/* Where a branch, hint, lqa or lqr points; SPU_NO_ADDRESS if it has no such operand or the symbol is undefined. */
guint32 spu_program_target(const SpuProgram *self, guint32 address);
/* The branch that the hint at @address names, or SPU_NO_ADDRESS. */
guint32 spu_program_hinted_branch(const SpuProgram *self, guint32 address);
/* The size of the code sections. */
guint32 spu_program_code_bytes(const SpuProgram *self);
const SpuSection *spu_program_section_at(const SpuProgram *self, guint32 address);

/* A defined symbol; a global one wins over a local. NULL if there is none. */
const SpuSymbol *spu_program_find_symbol(const SpuProgram *self, const char *name);
/* The @nth label at @address in source order, or NULL. */
const SpuSymbol *spu_program_label_at(const SpuProgram *self, guint32 address, guint nth);
/* The relocations of the word at @address: a hint may have two. */
const SpuRelocation *spu_program_relocations_at(const SpuProgram *self, guint32 address, guint *count);
const SpuCompiledLine *spu_program_compiled_line(const SpuProgram *self, guint32 address);

/* The statement that made the word, perhaps inside a macro. NULL if none did. */
const SpuStatement *spu_program_statement(const SpuProgram *self, guint32 address);
/* The outermost call that @statement comes from, or itself. */
const SpuStatement *spu_program_outermost(const SpuProgram *self, const SpuStatement *statement);
/* The line of the word's outermost statement, which is what users call its line. 0 if there is none. */
guint spu_program_line(const SpuProgram *self, guint32 address);
/* That line with its file, for a message. */
SpuPosition spu_program_position(const SpuProgram *self, guint32 address);
/* The first instruction that @line of the first file makes, or SPU_NO_ADDRESS. */
guint32 spu_program_address_of_line(const SpuProgram *self, guint line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuProgram, spu_program_unref)
