/* Compares what an edited text assembles to with the arrangement that it was written from. A .set, a numeric label or a
 * macro that has been crossed can make the same text mean something else, and the proof sees only today's addresses. */
#include "analysis/room.h"
#include "base/search.h"
#include "rewrite/speller.h"
#include "rewrite/text.h"

/* A word of a code section that no alignment directive made. */
typedef struct {
    SpuSpot spot;
    guint32 address; /* in the new Program */
} Item;

typedef struct {
    const SpuArrangement *arrangement;
    const SpuProgram *before, *after;
    guint8 *old_image, *new_image; /* without what relocations put in */
    GArray *items;
    guint32 blamed; /* the word of the old Program that differs */
} Comparison;

static bool is_item(const SpuProgram *program, guint32 address)
{
    const SpuStatement *statement = spu_program_statement(program, address);
    return spu_program_word(program, address)->kind > SPU_WORD_UNCLAIMED && statement &&
           statement->kind != SPU_STATEMENT_ALIGN;
}

static Item *nth_item(const Comparison *self, guint index)
{
    return &g_array_index(self->items, Item, index);
}

static void expect_words(Comparison *self, guint32 begin, guint32 end)
{
    for (guint32 at = begin; at < end; at += 4) {
        if (!is_item(self->before, at))
            continue;
        Item item = {
            .spot = {spu_piece_make(SPU_PIECE_INSTRUCTION), spu_arrangement_place(self->arrangement, at), .old = at}};
        item.spot.piece.insn = *spu_program_insn(self->before, at);
        item.spot.piece.origin = at;
        g_array_append_val(self->items, item);
    }
}

static void expect_spots(Comparison *self, bool of_annex)
{
    for (guint i = 0; i < self->arrangement->spots->len; i++) {
        const SpuSpot *spot = spu_spot_at(self->arrangement, i);
        if (spu_spot_is_word(spot) && spot->is_annexed == of_annex &&
            (spot->state != SPU_SPOT_OLD || is_item(self->before, spot->old)))
            g_array_append_vals(self->items, &((Item){.spot = *spot}), 1);
        if (spu_spot_is_word(spot) && spot->is_annexed && of_annex)
            nth_item(self, self->items->len - 1)->spot.state = SPU_SPOT_NEW;
    }
}

static void expect(Comparison *self)
{
    expect_words(self, 0, self->arrangement->first);
    expect_spots(self, false);
    expect_words(self, self->arrangement->end, 4 * self->before->n_words);
    expect_spots(self, true);
}

static guint8 *blank_relocations(const SpuProgram *program)
{
    guint8 *image = g_memdup2(program->image, MIN(program->end + SPU_QUAD_BYTES, SPU_LOCAL_STORE_SIZE));
    for (guint i = 0; i < program->n_relocations; i++)
        spu_relocation_apply(program->relocations[i].type, image + program->relocations[i].offset, 0, 0);
    return image;
}

/* Without the fields that name places. */
static guint32 fixed_bits(const Comparison *self, const SpuPiece *piece, guint32 word)
{
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++) {
        SpuOperand operand = spu_ops[piece->insn.op].operands[i];
        if (spu_operand_is_distance(operand) || operand == SPU_OPERAND_ABS18 ||
            (operand && operand == spu_immediate_operand(piece->insn.op) &&
             (piece->target || spu_lent_relocation(self->before, piece))))
            word = spu_operand_insert(piece->insn.op, operand, word, 0);
    }
    return word;
}

static bool same_words(Comparison *self)
{
    guint index = 0;
    for (guint32 at = 0; at < 4 * self->after->n_words; at += 4) {
        if (!is_item(self->after, at))
            continue;
        if (index == self->items->len)
            return false;
        Item *item = nth_item(self, index++);
        const SpuPiece *piece = &item->spot.piece;
        item->address = at;
        if (self->before->fixed_addresses && at != item->spot.address)
            return false;
        self->blamed = piece->origin;
        if (item->spot.is_bypassed && memcmp(self->after->image + at, self->before->image + at, 4) != 0)
            return false;
        if (item->spot.is_bypassed)
            continue;
        if (item->spot.state == SPU_SPOT_OLD
                ? spu_read_word(self->new_image + at) != spu_read_word(self->old_image + item->spot.old)
                : fixed_bits(self, piece, spu_read_word(self->after->image + at)) !=
                      fixed_bits(self, piece, piece->insn.word))
            return false;
    }
    self->blamed = SPU_NO_ADDRESS;
    return index == self->items->len;
}

static const SpuSection *find_twin(const SpuProgram *program, const SpuProgram *other, const SpuSection *section)
{
    guint earlier = 0;
    for (const SpuSection *at = other->sections; at < section; at++)
        earlier += g_str_equal(at->name, section->name);
    for (guint i = 0; i < program->n_sections; i++)
        if (g_str_equal(program->sections[i].name, section->name) && earlier-- == 0)
            return &program->sections[i];
    return NULL;
}

static guint item_in_arrangement(const Comparison *self, guint32 address)
{
    guint index;
    SPU_LOWER_BOUND(index, self->items->len, nth_item(self, index)->spot.address < (address & ~3u));
    return index;
}

static guint item_in_program(const Comparison *self, guint32 address)
{
    guint index;
    SPU_LOWER_BOUND(index, self->items->len, nth_item(self, index)->address < (address & ~3u));
    return index;
}

/* A label may stand on either side of what is inserted at its place; which it must is for the proof to say. */
static bool leads_to(const Comparison *self, guint32 address, guint32 expected)
{
    guint is = item_in_program(self, address), wanted = item_in_arrangement(self, expected);
    for (guint i = MIN(is, wanted); i < MAX(is, wanted); i++) {
        const SpuSpot *spot = &nth_item(self, i)->spot;
        if (spot->state != SPU_SPOT_NEW ||
            (spot->stretch &&
             (spot->stretch->kind != SPU_STRETCH_INSERT || (i < wanted) != (spot->stretch->where == SPU_INSERT_AHEAD))))
            return false;
    }
    return true;
}

/* Whether @new names what the old Program calls @symbol plus @addend. */
static bool same_target(const Comparison *self, const SpuProgram *before, const SpuSymbol *symbol, gint32 addend,
                        const SpuRelocation *new)
{
    const SpuSymbol *now = &self->after->symbols[new->symbol];
    guint32 was = symbol->value + (guint32)addend, is = now->value + (guint32) new->addend;
    const SpuSection *section = symbol->section < 0 ? NULL : &before->sections[symbol->section];
    if (!section || now->section < 0 || was - section->address > section->size ||
        (symbol->flags | now->flags) & SPU_SYMBOL_WEAK)
        return g_strcmp0(symbol->name, now->name) == 0 && addend == new->addend;
    const SpuSection *twin = &self->after->sections[now->section];
    if (!(section->flags & SPU_SECTION_CODE))
        return g_str_equal(section->name, twin->name) && was - section->address == is - twin->address &&
               (is - was) % SPU_QUAD_BYTES == 0;
    if (spu_program_word(before, was)->kind == SPU_WORD_DATA && is_item(before, was))
        return (is - was) % SPU_QUAD_BYTES == 0 &&
               item_in_program(self, is) ==
                   item_in_arrangement(self, spu_arrangement_word(self->arrangement, was & ~3u));
    return leads_to(self, is, spu_arrangement_place(self->arrangement, was));
}

static bool names_aim(const Comparison *self, const SpuPiece *piece, const SpuRelocation *new)
{
    const SpuRewrite *rewrite = &self->arrangement->rewrite;
    const SpuAim *aim = spu_rewrite_aim(rewrite, piece->target);
    guint32 is = self->after->symbols[new->symbol].value + (guint32)(new->addend - piece->addend);
    if (aim->kind == SPU_AIM_SYMBOL)
        return same_target(self, rewrite->revision->program, &rewrite->revision->program->symbols[aim->symbol],
                           piece->addend, new);
    if (aim->kind != SPU_AIM_CONSTANT)
        return leads_to(self, is, spu_arrangement_label(self->arrangement, piece->target));
    SpuWords value = spu_words_read(self->after->image + (is & (SPU_LOCAL_STORE_SIZE - SPU_QUAD_BYTES)));
    return spu_words_equal(&value, &aim->value);
}

static bool same_relocations(const Comparison *self, guint32 was, guint32 is)
{
    guint count, new_count;
    const SpuRelocation *old = spu_program_relocations_at(self->before, was, &count);
    const SpuRelocation *new = spu_program_relocations_at(self->after, is, &new_count);
    for (guint i = 0; i < count && count == new_count; i++)
        if (old[i].type != new[i].type ||
            (!spu_relocation_names_hinted_branch(old[i].type) &&
             !same_target(self, self->before, &self->before->symbols[old[i].symbol], old[i].addend, &new[i])))
            return false;
    return count == new_count;
}

static bool names_its_branch(const Comparison *self, const Item *hint)
{
    guint32 expected = spu_spot_hinted(self->arrangement, &hint->spot);
    guint index = item_in_arrangement(self, expected);
    return expected == SPU_NO_ADDRESS || index == self->items->len ||
           !(spu_spot_flags(&nth_item(self, index)->spot) & SPU_IS_BRANCH) ||
           nth_item(self, index)->spot.address != expected ||
           spu_program_hinted_branch(self->after, hint->address) == nth_item(self, index)->address;
}

static bool same_references(const Comparison *self, const Item *item)
{
    const SpuPiece *piece = &item->spot.piece;
    if (item->spot.is_bypassed)
        return true;
    if (spu_program_is_code(self->after, item->address) && !names_its_branch(self, item))
        return false;
    if (item->spot.state == SPU_SPOT_OLD)
        return same_relocations(self, item->spot.old, item->address);
    const SpuRelocation *old = spu_lent_relocation(self->before, piece);
    const SpuRelocation *new =
        spu_lent_relocation(self->after, &(SpuPiece){.insn = piece->insn, .origin = item->address});
    if (piece->target)
        return new &&names_aim(self, piece, new);
    if (!old)
        return !new || spu_spot_target(self->arrangement, &item->spot) != SPU_NO_ADDRESS;
    gint32 added =
        spu_insn_target(&piece->insn, 0) != SPU_NO_ADDRESS && spu_op_has_operand(piece->insn.op, SPU_OPERAND_REL18) ? 0
        : spu_immediate_operand(piece->insn.op) !=
                spu_immediate_operand(spu_program_insn(self->before, piece->origin)->op)
            ? 0
            : piece->insn.immediate - spu_program_insn(self->before, piece->origin)->immediate;
    return new &&same_target(self, self->before, &self->before->symbols[old->symbol], old->addend + added, new);
}

/* New constants may follow the old ones. */
static bool same_data(const Comparison *self, const SpuSection *old)
{
    const SpuSection *new = find_twin(self->after, self->before, old);
    if (!new || new->size < old->size ||
        (new->size > old->size && !g_str_has_suffix(old->name, SPU_ADDED_SECTION_SUFFIX)) ||
        memcmp(self->old_image + old->address, self->new_image + new->address, old->size) != 0)
        return false;
    for (guint32 at = 0; at < old->size && !(old->flags & SPU_SECTION_ZEROS); at += 4)
        if (!same_relocations(self, old->address + at, new->address + at))
            return false;
    return true;
}

static bool is_same(Comparison *self)
{
    expect(self);
    if (!same_words(self))
        return false;
    for (guint i = 0; i < self->items->len; i++) {
        if (!same_references(self, nth_item(self, i))) {
            self->blamed = nth_item(self, i)->spot.piece.origin;
            return false;
        }
    }
    for (guint i = 0; i < self->before->n_sections; i++)
        if (!(self->before->sections[i].flags & SPU_SECTION_CODE) && !same_data(self, &self->before->sections[i]))
            return false;
    return true;
}

/* Padding that an alignment makes keeps its distance from the instruction after it. */
static guint32 real_address(const Comparison *self, guint32 address)
{
    guint index = item_in_arrangement(self, address);
    if (address == SPU_NO_ADDRESS || self->items->len == 0)
        return address;
    const Item *item = nth_item(self, MIN(index, self->items->len - 1));
    return address + item->address - item->spot.address;
}

static void find_moved(const Comparison *self, SpuProposal *proposal)
{
    for (guint pass = 0; pass < 2 && proposal->moved_first == SPU_NO_ADDRESS; pass++) {
        for (guint i = 0; i < self->items->len; i++) {
            const Item *item = nth_item(self, i);
            const SpuStretch *stretch = item->spot.stretch;
            if (!stretch || stretch->is_echo || stretch->kind != SPU_STRETCH_INSERT ||
                (pass == 0 && !item->spot.piece.is_home))
                continue;
            proposal->moved_first = MIN(proposal->moved_first, item->address);
            proposal->moved_last = item->address;
        }
        if (self->arrangement->rewrite.stretches->len > 1)
            break;
    }
}

static void fill_in(const Comparison *self, SpuProposal *proposal)
{
    const SpuRewrite *rewrite = &self->arrangement->rewrite;
    for (SpuLabelId label = 1; label <= rewrite->aims->len; label++) {
        SpuAimKind kind = spu_rewrite_aim(rewrite, label)->kind;
        guint32 address = kind == SPU_AIM_NEW || kind == SPU_AIM_PLACE
                              ? real_address(self, spu_arrangement_label(self->arrangement, label))
                              : SPU_NO_ADDRESS;
        g_array_append_val(proposal->labels, address);
    }
    for (guint i = 0; i < rewrite->anchors->len; i++) {
        const SpuLabelAnchor *anchor = &g_array_index(rewrite->anchors, SpuLabelAnchor, i);
        SpuAnchor placed = {anchor->before, g_array_index(proposal->labels, guint32, anchor->label - 1), anchor->split,
                            spu_rewrite_aim(rewrite, anchor->label)->iterations};
        if (placed.after != SPU_NO_ADDRESS)
            g_array_append_val(proposal->anchors, placed);
    }
    find_moved(self, proposal);
}

bool spu_arrangement_verify(const SpuArrangement *self, SpuProposal *proposal, SpuMessages *messages)
{
    g_autofree guint8 *old_image = blank_relocations(self->program),
                      *new_image = blank_relocations(proposal->after->program);
    g_autoptr(GArray) items = g_array_sized_new(FALSE, FALSE, sizeof(Item), self->program->n_words);
    Comparison comparison = {self,  self->program, proposal->after->program, old_image, new_image,
                             items, SPU_NO_ADDRESS};
    if (is_same(&comparison)) {
        fill_in(&comparison, proposal);
        return true;
    }
    const SpuProgram *program = self->rewrite.revision->program;
    guint line = spu_program_line(program, comparison.blamed);
    return spu_refuse_writing(
        program, comparison.blamed,
        line ? spu_phrase_new(
                   N_("line %u would mean something else after this edit; make the change in the text instead"), line)
             : spu_phrase_new(
                   N_("the text would assemble to other code or data after this edit; make the change in the text "
                      "instead")),
        messages);
}
