/* Where bytes go. Each subsection collects its own, at the base that the last pass found for it. */
#pragma once
#include "asm/assembler.h"

struct Subsection {
    gint32 section;
    gint32 number;
    guint32 base, size;
    guint32 runs_on_to; /* the size just after the last instruction that execution goes on from, or 0 */
    GByteArray *bytes;  /* @size of them, and then spare room; NULL in a section of zeros */
    bool is_absolute;   /* after .struct: its labels are numbers */
};

/* Starts in .text. */
void asm_sections_init(Assembler *self);
void asm_sections_free(Sections *sections);

static inline guint32 asm_offset(const Assembler *self)
{
    return self->here->base + self->here->size;
}

static inline SpuSection *asm_section(const Assembler *self)
{
    return spu_object_section(self->object, self->here->section);
}

/* The section of that name. A new one gets the flags that its name implies, and @flags besides. */
gint32 asm_section_named(Assembler *self, const char *name, const guint *flags);
Subsection *asm_subsection(Assembler *self, gint32 section, gint32 number);
/* A place where labels count up from @start, and nothing is stored. */
Subsection *asm_absolute_subsection(Assembler *self, guint32 start);
void asm_enter(Assembler *self, Subsection *subsection);
void asm_push_section(Assembler *self);
/* These two return false if there is nothing to go back to. */
bool asm_pop_section(Assembler *self);
bool asm_enter_previous(Assembler *self);
/* Warns if instructions do not belong in the current section. */
void asm_check_code_section(Assembler *self);

/* These return false after an error. */
bool asm_emit(Assembler *self, const void *bytes, gsize length);
bool asm_emit_word(Assembler *self, guint32 word);
/* The low @size bytes of @number, at most 8, most significant first. */
bool asm_emit_number(Assembler *self, guint64 number, guint size);
bool asm_emit_repeated(Assembler *self, const guint8 *pattern, guint size, guint64 count);
/* Zeros up to a word boundary, then no-ops that can pair. */
bool asm_emit_padding(Assembler *self, guint32 length);

/* The bytes up to the next multiple of @alignment, which the section will now keep. */
guint32 asm_gap_to(Assembler *self, guint32 alignment);

/* Records the subsections' true bases for another pass, and returns whether this one had them right. */
bool asm_bases_hold(Assembler *self);
/* Gives the object's sections their bytes. */
void asm_join_subsections(Assembler *self);
