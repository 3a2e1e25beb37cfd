/* The constants that a loop works with. */
#include "advice/review-private.h"

#include "semantics/evaluate.h"

#define MAX_BLOCKS_SEARCHED 32
#define MAX_WORDS_SEARCHED 1024

typedef struct {
    const SpuReview *review;
    guint reg;
    const SpuBlock *blocks[MAX_BLOCKS_SEARCHED];
    guint n_blocks, n_words;
    guint32 definition;
} Search;

/* These three return false once the value is known not to have one definition, or the search has gone too far. */
static bool queue_predecessors(Search *search, const SpuBlock *block)
{
    const SpuFlow *flow = search->review->revision->analysis->flow;
    for (guint i = 0; i < block->n_predecessors; i++) {
        const SpuBlock *predecessor = spu_flow_predecessor(flow, block, i);
        guint seen = 0;
        while (seen < search->n_blocks && search->blocks[seen] != predecessor)
            seen++;
        if (seen == MAX_BLOCKS_SEARCHED)
            return false;
        if (seen == search->n_blocks)
            search->blocks[search->n_blocks++] = predecessor;
    }
    return !block->is_entry;
}

static bool note_definition(Search *search, guint32 address)
{
    bool is_first = search->definition == SPU_NO_ADDRESS;
    search->definition = address;
    return is_first;
}

static bool search_block(Search *search, const SpuBlock *block)
{
    for (guint32 end = block->last + 4; end > block->first; end -= 4) {
        const SpuInsn *insn = spu_program_insn(search->review->program, end - 4);
        if (insn->write == search->reg)
            return note_definition(search, end - 4);
        if (insn->flags & SPU_IS_CALL && search->reg < SPU_REGISTER_FIRST_SAVED)
            return false;
    }
    if (block->first < search->review->loop->first || block->last > search->review->loop->last)
        search->n_words += (block->last - block->first) / 4;
    return search->n_words <= MAX_WORDS_SEARCHED && queue_predecessors(search, block);
}

static guint32 find_entry_definition(const SpuReview *review, guint reg)
{
    Search search = {.review = review, .reg = reg, .definition = SPU_NO_ADDRESS};
    bool is_known =
        queue_predecessors(&search, spu_flow_block_at(review->revision->analysis->flow, review->loop->first));
    for (guint i = 0; is_known && i < search.n_blocks; i++)
        is_known = search_block(&search, search.blocks[i]);
    return is_known ? search.definition : SPU_NO_ADDRESS;
}

guint32 spu_entry_definition(SpuReview *review, guint reg)
{
    if (!spu_registers_has(review->looked_up, reg))
        review->entry_definitions[reg] = find_entry_definition(review, reg);
    spu_registers_add(&review->looked_up, reg);
    return review->entry_definitions[reg];
}

static bool load_fixed(const SpuProgram *program, guint32 address, guint8 bytes[16])
{
    const SpuSection *section = address == SPU_NO_ADDRESS ? NULL : spu_program_section_at(program, address);
    if (!section || section->flags & SPU_SECTION_ZEROS)
        return false;
    memcpy(bytes, program->image + (address & (SPU_LOCAL_STORE_SIZE - 16)), 16);
    return true;
}

bool spu_constant_at(const SpuProgram *program, guint32 address, guint8 bytes[16])
{
    const SpuWord *word = spu_program_word(program, address);
    SpuWords value, none[SPU_MAX_READS] = {0};
    if (!spu_program_is_code(program, address) || word->unknown_operand)
        return false;
    if (word->insn.flags & SPU_IS_LOAD)
        return load_fixed(program, spu_program_target(program, address), bytes);
    if (word->insn.reads[0] != SPU_NO_REGISTER || !spu_evaluate(&word->insn, none, &value))
        return false;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        bytes[i] = spu_words_byte(&value, i);
    return true;
}
