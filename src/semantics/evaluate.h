/* What an instruction computes from given operands, without a machine. */
#pragma once
#include "isa/isa.h"

#define SPU_QUAD_WORDS 4

/* A quadword as four numbers. The preferred word comes first. */
typedef struct {
    guint32 words[SPU_QUAD_WORDS];
} SpuWords;

/* @inputs are the values of @insn->reads, in that order. False unless the result depends on those and the immediate
 * alone: so not for loads, channels, calls and floating point. */
bool spu_evaluate(const SpuInsn *insn, const SpuWords inputs[SPU_MAX_READS], SpuWords *result);

static inline SpuWords spu_words_splat(guint32 word)
{
    return (SpuWords){{word, word, word, word}};
}

static inline guint8 spu_words_byte(const SpuWords *self, guint index)
{
    return (guint8)(self->words[index / 4] >> (24 - 8 * (index % 4)));
}

static inline void spu_words_set_byte(SpuWords *self, guint index, guint8 byte)
{
    guint shift = 24 - 8 * (index % 4);
    self->words[index / 4] = (self->words[index / 4] & ~(0xffu << shift)) | (guint32)byte << shift;
}

static inline SpuWords spu_words_read(const guint8 *bytes)
{
    return (SpuWords){
        {spu_read_word(bytes), spu_read_word(bytes + 4), spu_read_word(bytes + 8), spu_read_word(bytes + 12)}};
}

/* As 0x and 32 digits. The caller frees the result. */
static inline char *spu_words_spell(const SpuWords *self)
{
    return g_strdup_printf("0x%08x%08x%08x%08x", self->words[0], self->words[1], self->words[2], self->words[3]);
}

static inline bool spu_words_equal(const SpuWords *a, const SpuWords *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}
