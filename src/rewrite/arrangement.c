/* Lists the old words and the new pieces in the order in which they will stand. */
#include "analysis/room.h"
#include "base/search.h"
#include "rewrite/rewrite-private.h"
#include "rewrite/spacing.h"

/* Old hints and hinted runs this near a change may be affected by it. */
#define MARGIN_BYTES SPU_HINT_REACH_BYTES

typedef struct {
    SpuArrangement *arrangement;
    const SpuProgram *program;
    guint next_stretch;
    guint32 address;
} Lister;

SpuSpot spu_spot_beside(const SpuSpot *beside, SpuPiece piece)
{
    return (SpuSpot){.piece = piece,
                     .old = beside->old,
                     .stretch = beside->stretch,
                     .state = SPU_SPOT_NEW,
                     .is_annexed = beside->is_annexed};
}

static void append(Lister *self, SpuSpot spot)
{
    spot.address = self->address;
    self->address += spu_spot_size(&spot);
    g_array_append_val(self->arrangement->spots, spot);
}

static SpuSpot mark_of(guint32 old, const SpuStretch *stretch)
{
    SpuSpot spot = {spu_piece_make(SPU_PIECE_LABEL), .old = old, .stretch = stretch,
                    .state = stretch ? SPU_SPOT_NEW : SPU_SPOT_OLD};
    spot.piece.origin = old;
    return spot;
}

static const SpuAim *find_place(const SpuArrangement *self, guint32 old)
{
    SpuLabelId label = GPOINTER_TO_UINT(g_hash_table_lookup(self->rewrite.places, GUINT_TO_POINTER(old)));
    return label ? spu_rewrite_aim(&self->rewrite, label) : NULL;
}

static bool needs_mark(const SpuArrangement *self, guint32 old)
{
    const SpuBlock *block = spu_flow_block_at(self->revision->analysis->flow, old);
    return (block && block->first == old) || spu_program_label_at(self->program, old, 0) || find_place(self, old);
}

static const SpuPiece *piece_at(const SpuStretch *stretch, guint index)
{
    return &g_array_index(stretch->pieces, SpuPiece, index);
}

/* By old word: the piece that its labels go before, unless they are placed. Code that is entered there is whole only
 * in a kept copy. */
static guint *find_label_homes(const SpuStretch *stretch)
{
    guint count = (stretch->last - stretch->first) / 4 + 1, none = stretch->pieces->len;
    guint *homes = g_new(guint, count + 1);
    for (guint i = 0; i <= count; i++)
        homes[i] = none;
    for (guint i = 0; i < none; i++) {
        const SpuPiece *piece = piece_at(stretch, i);
        guint *home = spu_stretch_covers(stretch, piece->origin) ? &homes[(piece->origin - stretch->first) / 4] : NULL;
        if (home && (*home == none || 2 * piece->is_kept + piece->is_home >
                                          2 * piece_at(stretch, *home)->is_kept + piece_at(stretch, *home)->is_home))
            *home = i;
    }
    for (guint i = count; i-- > 0;)
        homes[i] = homes[i] == none ? homes[i + 1] : homes[i];
    homes[0] = 0;
    return homes;
}

typedef struct {
    guint piece;
    guint32 old;
} Marking;

static int compare_markings(gconstpointer a, gconstpointer b)
{
    return (int)((const Marking *)a)->piece - (int)((const Marking *)b)->piece;
}

static GArray *list_markings(const SpuArrangement *self, const SpuStretch *stretch)
{
    GArray *markings = g_array_new(FALSE, FALSE, sizeof(Marking));
    g_autofree guint *homes = stretch->kind == SPU_STRETCH_REPLACE ? find_label_homes(stretch) : NULL;
    for (guint32 at = stretch->first + 4; homes && at <= stretch->last; at += 4)
        if (needs_mark(self, at) && !(find_place(self, at) && find_place(self, at)->is_placed))
            g_array_append_vals(markings, &((Marking){homes[(at - stretch->first) / 4], at}), 1);
    g_array_sort(markings, compare_markings);
    return markings;
}

static void append_stretch(Lister *self, const SpuStretch *stretch)
{
    g_autoptr(GArray) markings = list_markings(self->arrangement, stretch);
    g_autoptr(GArray) spots = g_array_sized_new(FALSE, FALSE, sizeof(SpuSpot), stretch->pieces->len);
    bool has_cycles = false;
    for (guint i = 0, marked = 0; i <= stretch->pieces->len; i++) {
        for (; marked < markings->len && g_array_index(markings, Marking, marked).piece == i; marked++) {
            SpuSpot mark = mark_of(g_array_index(markings, Marking, marked).old, stretch);
            g_array_append_val(spots, mark);
        }
        if (i == stretch->pieces->len)
            break;
        SpuSpot spot = {*piece_at(stretch, i), .old = stretch->first, .stretch = stretch, .state = SPU_SPOT_NEW};
        const SpuAim *aim =
            spot.piece.kind == SPU_PIECE_LABEL ? spu_rewrite_aim(&self->arrangement->rewrite, spot.piece.target) : NULL;
        if (aim && aim->kind == SPU_AIM_PLACE &&
            (aim->address == stretch->first || !spu_stretch_covers(stretch, aim->address)))
            continue;
        if (aim && aim->kind == SPU_AIM_PLACE)
            spot = mark_of(aim->address, stretch);
        has_cycles |= spot.piece.cycle != SPU_NONE;
        g_array_append_val(spots, spot);
    }
    guint32 end = stretch->kind == SPU_STRETCH_INSERT ? self->address : stretch->last + 4;
    spu_arrangement_append_padded(self->arrangement, spots, &self->address, has_cycles ? end : SPU_NO_ADDRESS);
}

/* Insertions ahead of a word, those before it, what replaces it, and those after it. */
static guint64 rank_of(SpuStretchKind kind, SpuInsertion where, guint32 address)
{
    return 4 * (guint64)address + (kind != SPU_STRETCH_INSERT ? 2 : where == SPU_INSERT_AFTER ? 3 : where);
}

static guint64 stretch_rank(const SpuStretch *stretch)
{
    return rank_of(stretch->kind, stretch->where, stretch->first);
}

static int compare_stretches(gconstpointer a, gconstpointer b)
{
    return (int)stretch_rank(*(SpuStretch *const *)a) - (int)stretch_rank(*(SpuStretch *const *)b);
}

static const SpuStretch *next_at(const Lister *self, guint64 rank)
{
    const GPtrArray *stretches = self->arrangement->rewrite.stretches;
    const SpuStretch *next = self->next_stretch < stretches->len ? stretches->pdata[self->next_stretch] : NULL;
    return next && stretch_rank(next) == rank ? next : NULL;
}

static void append_insertions(Lister *self, guint32 old, SpuInsertion where)
{
    for (const SpuStretch *stretch; (stretch = next_at(self, rank_of(SPU_STRETCH_INSERT, where, old)));
         self->next_stretch++)
        append_stretch(self, stretch);
}

static void append_alignment(Lister *self, guint32 old, guint power, guint most_skipped)
{
    SpuSpot spot = {spu_piece_make(SPU_PIECE_ALIGNMENT), .old = old, .most_skipped = (guint16)most_skipped};
    spot.piece.alignment_power = (guint8)power;
    append(self, spot);
}

static void append_mark(Lister *self, guint32 old)
{
    SpuSpot mark = mark_of(old, NULL);
    mark.begins_word = true;
    append(self, mark);
}

static bool has_moved(const Lister *self, const SpuStatement *statement)
{
    const GPtrArray *stretches = self->arrangement->rewrite.stretches;
    gint32 index = (gint32)(statement - self->program->statements);
    for (guint i = 0; statement->parent != SPU_NONE && i < stretches->len; i++)
        if (index >= ((const SpuStretch *)stretches->pdata[i])->span.begin &&
            index < ((const SpuStretch *)stretches->pdata[i])->span.end)
            return true;
    return false;
}

/* The last label of the word at @old that something refers to, among the statements from @begin; else NULL. */
static const SpuStatement *find_used_label(const Lister *self, guint32 old, const SpuStatement *begin)
{
    const SpuProgram *program = self->program;
    const SpuStatement *found = NULL;
    for (const SpuRelocation *at = program->relocations; at < program->relocations + program->n_relocations; at++) {
        const SpuSymbol *symbol = &program->symbols[at->symbol];
        if (symbol->value == old && symbol->section >= 0 && symbol->statement >= begin - program->statements &&
            !spu_relocation_names_hinted_branch(at->type) &&
            program->statements[symbol->statement].kind == SPU_STATEMENT_LABEL)
            found = MAX(found, &program->statements[symbol->statement]);
    }
    return found;
}

/* The directives between the word at @old and the one before, those that now make no padding too. */
static void append_heading(Lister *self, guint32 old, guint32 padding)
{
    const SpuStatement *own = spu_program_statement(self->program, old), *begin = own;
    const SpuStatement *anchor =
        next_at(self, rank_of(SPU_STRETCH_INSERT, SPU_INSERT_AHEAD, old)) ? spu_anchor_ahead(self->program, old) : NULL;
    for (; own && own->offset == old && begin > self->program->statements; begin--)
        if (begin[-1].section == own->section && begin[-1].size &&
            (begin[-1].kind == SPU_STATEMENT_INSTRUCTION || begin[-1].kind == SPU_STATEMENT_DATA))
            break;
    bool has_label = false, is_marked = false;
    for (const SpuStatement *at = begin; at < own; at++) {
        if (anchor && at >= anchor)
            append_insertions(self, old, SPU_INSERT_AHEAD);
        has_label |= at->kind == SPU_STATEMENT_LABEL && at->offset == old;
        if (at->kind != SPU_STATEMENT_ALIGN || at->section != own->section || at->offset < padding || at->offset > old)
            continue;
        const SpuStatement *used = has_label && !is_marked ? find_used_label(self, old, begin) : NULL;
        if (at->size > 0 || (used && used < at))
            append_mark(self, at->offset);
        is_marked |= used && used < at;
        if (!has_moved(self, at))
            append_alignment(self, old, at->alignment_power, at->most_skipped);
    }
    append_insertions(self, old, SPU_INSERT_AHEAD);
    if (!is_marked &&
        (needs_mark(self->arrangement, old) || next_at(self, rank_of(SPU_STRETCH_INSERT, SPU_INSERT_BEFORE, old)) ||
         next_at(self, rank_of(SPU_STRETCH_REPLACE, SPU_INSERT_BEFORE, old))))
        append_mark(self, old);
    append_insertions(self, old, SPU_INSERT_BEFORE);
}

static bool is_one_for_one(const SpuStretch *stretch)
{
    return stretch->kind == SPU_STRETCH_REPLACE && stretch->first == stretch->last && stretch->pieces->len == 1 &&
           piece_at(stretch, 0)->kind == SPU_PIECE_INSTRUCTION;
}

/* Returns the last old word that it has dealt with. */
static guint32 append_word(Lister *self, guint32 old)
{
    const SpuStretch *stretch = next_at(self, rank_of(SPU_STRETCH_REPLACE, SPU_INSERT_BEFORE, old));
    SpuSpot spot = {spu_piece_make(SPU_PIECE_INSTRUCTION), .old = old,
                    .is_data = !spu_program_is_code(self->program, old)};
    spot.piece.insn = *spu_program_insn(self->program, old);
    spot.piece.origin = old;
    self->next_stretch += stretch != NULL;
    if (stretch && is_one_for_one(stretch)) {
        spot.piece = *piece_at(stretch, 0);
        spot.state = SPU_SPOT_CHANGED;
    } else if (stretch) {
        /* A stretch that has no pieces is still written. */
        if (stretch->kind == SPU_STRETCH_REPLACE && stretch->pieces->len == 0)
            append(self,
                   (SpuSpot){spu_piece_make(SPU_PIECE_LABEL), .old = old, .stretch = stretch, .state = SPU_SPOT_NEW});
        append_stretch(self, stretch);
        for (guint32 at = old + 4; stretch->kind == SPU_STRETCH_REMOVE && at <= stretch->last; at += 4)
            append(self, mark_of(at, NULL));
        return stretch->last;
    }
    append(self, spot);
    return old;
}

/* Those that end the code. */
static void append_last_alignments(Lister *self, guint32 padding)
{
    for (const SpuStatement *at;
         padding < self->arrangement->end && (at = spu_program_statement(self->program, padding)) && at->size;
         padding += at->size) {
        append_mark(self, padding);
        append_alignment(self, self->arrangement->end, at->alignment_power, at->most_skipped);
    }
}

static guint32 append_bypassed(Lister *self, const SpuAnnexed *function)
{
    const GPtrArray *stretches = self->arrangement->rewrite.stretches;
    for (guint32 at = function->first; at <= function->last; at += 4)
        append(self, (SpuSpot){spu_piece_make(SPU_PIECE_INSTRUCTION), .old = at, .is_data = true, .is_bypassed = true});
    while (self->next_stretch < stretches->len &&
           ((const SpuStretch *)stretches->pdata[self->next_stretch])->first <= function->last)
        self->next_stretch++;
    return function->last;
}

static bool append_annexed(Lister *self, const SpuAnnexed *function)
{
    const GPtrArray *stretches = self->arrangement->rewrite.stretches;
    guint begin = self->arrangement->spots->len;
    SPU_LOWER_BOUND(self->next_stretch, stretches->len,
                    ((const SpuStretch *)stretches->pdata[self->next_stretch])->first < function->first);
    self->address = spu_annex_start(self->address, function->first);
    guint32 at = function->first;
    for (guint32 padding = at; at <= function->last; at += 4) {
        if (spu_program_word(self->program, at)->kind == SPU_WORD_PADDING)
            continue;
        append_heading(self, at, padding);
        at = append_word(self, at);
        append_insertions(self, at, SPU_INSERT_AFTER);
        padding = at + 4;
    }
    for (guint i = begin; i < self->arrangement->spots->len; i++)
        spu_spot_at(self->arrangement, i)->is_annexed = true;
    return at == function->last + 4 &&
           (self->next_stretch == stretches->len ||
            ((const SpuStretch *)stretches->pdata[self->next_stretch])->first > function->last);
}

static bool list_spots(SpuArrangement *arrangement)
{
    Lister self = {arrangement, arrangement->program, 0, arrangement->first};
    const SpuSection *section = spu_program_section_at(self.program, arrangement->first);
    guint32 padding = arrangement->first;
    for (guint32 at = arrangement->first; at < arrangement->end; at += 4) {
        const SpuWord *word = spu_program_word(self.program, at);
        if (word->kind == SPU_WORD_PADDING || (word->kind == SPU_WORD_OUTSIDE && !self.program->fixed_addresses))
            continue;
        if (!self.program->fixed_addresses && at >= section->address + section->size) {
            section = spu_program_section_at(self.program, padding = at);
            append_alignment(&self, at, g_bit_nth_lsf(section->alignment, -1), 0);
        }
        const SpuAnnexed *annexed = spu_arrangement_annexed_at(arrangement, at);
        if (annexed) {
            at = append_bypassed(&self, annexed);
        } else {
            append_heading(&self, at, padding);
            at = append_word(&self, at);
            append_insertions(&self, at, SPU_INSERT_AFTER);
        }
        padding = at + 4;
    }
    if (padding < arrangement->end && spu_program_word(self.program, padding)->kind == SPU_WORD_PADDING)
        append_last_alignments(&self, padding);
    bool is_whole = self.next_stretch == arrangement->rewrite.stretches->len;
    self.address = arrangement->annex;
    for (guint i = 0; i < arrangement->annexed->len; i++)
        is_whole &= append_annexed(&self, &g_array_index(arrangement->annexed, SpuAnnexed, i));
    return is_whole;
}

static guint claim_to_be_home(const SpuSpot *spot)
{
    if (spot->state != SPU_SPOT_NEW && spot->old == spot->piece.origin)
        return 5;
    return spot->piece.is_home ? 4 : spot->piece.is_kept ? 3 : spot->piece.wants_hint ? 2 : 1;
}

static bool has_spot(const SpuArrangement *self, guint32 old)
{
    return old >= self->first && old < self->end;
}

void spu_arrangement_lay_out(SpuArrangement *self)
{
    guint count = (self->end - self->first) / 4;
    g_array_set_size(self->addresses, self->rewrite.aims->len);
    for (guint i = 0; i < self->addresses->len; i++)
        g_array_index(self->addresses, guint32, i) = SPU_NO_ADDRESS;
    memset(self->places, 0xff, (count + 1) * sizeof *self->places);
    memset(self->homes, 0xff, (count + 1) * sizeof *self->homes);
    self->new_end = self->first;
    self->annex_end = self->annex;
    const SpuAnnexed *function = NULL;
    for (guint i = 0; i < self->spots->len; i++) {
        SpuSpot *spot = spu_spot_at(self, i);
        guint word = has_spot(self, spot->piece.origin) ? (spot->piece.origin - self->first) / 4 : count;
        if (spot->is_annexed && (!function || spot->old > function->last)) {
            function = spu_arrangement_annexed_at(self, spot->old);
            self->annex_end = spu_annex_start(self->annex_end, function->first);
        }
        guint32 *end = spot->is_annexed ? &self->annex_end : &self->new_end;
        spot->address = *end;
        *end += spu_spot_size(spot);
        if (spot->piece.kind == SPU_PIECE_LABEL && spot->piece.target)
            g_array_index(self->addresses, guint32, spot->piece.target - 1) = spot->address;
        else if (spot->piece.kind == SPU_PIECE_LABEL && self->places[word] == SPU_NO_ADDRESS)
            self->places[word] = spot->address;
        else if (spu_spot_is_word(spot) &&
                 (self->homes[word] == SPU_NONE ||
                  claim_to_be_home(spot) > claim_to_be_home(spu_spot_at(self, self->homes[word]))))
            self->homes[word] = (gint32)i;
        if (spu_spot_is_word(spot) && spot->state != SPU_SPOT_NEW && !spot->is_bypassed &&
            self->places[(spot->old - self->first) / 4] == SPU_NO_ADDRESS)
            self->places[(spot->old - self->first) / 4] = spot->address;
    }
    self->places[count] = self->new_end;
    for (guint i = count; i-- > 0;)
        if (self->places[i] == SPU_NO_ADDRESS)
            self->places[i] =
                self->homes[i] == SPU_NONE ? self->places[i + 1] : spu_spot_at(self, self->homes[i])->address;
}

guint spu_arrangement_find(const SpuArrangement *self, guint32 address)
{
    guint index;
    SPU_LOWER_BOUND(index, self->spots->len,
                    spu_spot_at(self, index)->address + spu_spot_size(spu_spot_at(self, index)) <= address);
    return index < self->spots->len && spu_spot_at(self, index)->address <= address ? index : self->spots->len;
}

static void cover(SpuArrangement *self, guint32 first, guint32 last)
{
    const SpuFlow *flow = self->revision->analysis->flow;
    const SpuBlock *block = spu_flow_block_at(flow, last);
    self->first = MIN(self->first, first - MIN(first, MARGIN_BYTES));
    if (block && self->program->fixed_addresses)
        self->first = MIN(self->first, flow->functions[block->function].first);
    self->end = MAX(self->end, MAX(last + MARGIN_BYTES, block ? flow->functions[block->function].last : 0) + 4);
}

static guint32 old_target(const SpuArrangement *self, const SpuPiece *piece)
{
    const SpuAim *aim = piece->target ? spu_rewrite_aim(&self->rewrite, piece->target) : NULL;
    if (aim)
        return aim->kind == SPU_AIM_PLACE ? aim->address : SPU_NO_ADDRESS;
    return spu_program_target(self->program, piece->origin);
}

/* A run that gets a hint may need guards, wherever it is. */
static void find_extent(SpuArrangement *self, bool is_whole)
{
    const SpuSite *site = self->rewrite.site;
    self->first = site ? site->first : 4 * self->program->n_words;
    self->end = site ? site->last + 4 : 0;
    for (guint i = 0; !site && i < self->rewrite.stretches->len; i++) {
        const SpuStretch *stretch = self->rewrite.stretches->pdata[i];
        cover(self, stretch->first, stretch->last);
        for (guint k = 0; k < stretch->pieces->len; k++) {
            const SpuPiece *piece = piece_at(stretch, k);
            guint32 target = old_target(self, piece);
            if ((piece->wants_hint || piece->insn.flags & SPU_IS_HINT) && spu_program_is_code(self->program, target))
                cover(self, target, target);
        }
    }
    if (is_whole) {
        self->first = 0;
        self->end = G_MAXUINT32;
    }
    self->end = CLAMP(self->end, self->first, 4 * self->program->n_words);
    while (self->first > 0 && self->first < self->end &&
           spu_program_word(self->program, self->first - 4)->kind == SPU_WORD_PADDING)
        self->first -= 4;
    while (self->first < self->end && spu_program_word(self->program, self->first)->kind == SPU_WORD_OUTSIDE)
        self->first += 4;
    while (self->end > self->first &&
           (spu_program_word(self->program, self->end - 4)->kind == SPU_WORD_OUTSIDE ||
            (!site && spu_program_word(self->program, self->end - 4)->kind == SPU_WORD_PADDING)))
        self->end -= 4;
}

/* Fills each stretch up to the size that it had. */
static bool keep_addresses(SpuArrangement *self)
{
    for (guint i = 1, shift = 0; i <= self->spots->len; i++) {
        const SpuSpot *last = spu_spot_at(self, i - 1);
        const SpuStretch *stretch = last->stretch;
        if (!stretch || stretch->kind != SPU_STRETCH_REPLACE || last->is_annexed ||
            (i < self->spots->len && last[1].stretch == stretch))
            continue;
        for (guint32 at = last->address + spu_spot_size(last) + shift; at <= stretch->last; at += 4, shift += 4, i++) {
            SpuSpot nop = spu_spot_beside(spu_spot_at(self, i - 1), spu_piece_of_word(spu_padding_word(at)));
            g_array_insert_val(self->spots, i, nop);
        }
    }
    spu_arrangement_lay_out(self);
    for (guint i = 0; i < self->spots->len && !(self->rewrite.flags & SPU_WRITING_EXACT); i++)
        if (spu_spot_at(self, i)->state == SPU_SPOT_OLD && !spu_spot_at(self, i)->is_annexed &&
            spu_spot_is_word(spu_spot_at(self, i)) && spu_spot_at(self, i)->address != spu_spot_at(self, i)->old)
            return false;
    return self->new_end == self->end;
}

static void copy_place(gpointer address, gpointer label, gpointer places)
{
    g_hash_table_insert(places, address, label);
}

static bool arrange(SpuArrangement *self, const SpuRewrite *rewrite, SpuMessages *messages)
{
    g_array_set_size(self->spots, 0);
    g_ptr_array_set_size(self->notes, 0);
    g_array_append_vals(g_array_set_size(self->rewrite.aims, 0), rewrite->aims->data, rewrite->aims->len);
    g_hash_table_remove_all(self->rewrite.places);
    g_hash_table_foreach(rewrite->places, copy_place, self->rewrite.places);
    if (!list_spots(self))
        return spu_refuse_writing(self->program, self->first,
                                  spu_phrase_new(N_("the changes overlap, or stand where there is no instruction")),
                                  messages);
    spu_arrangement_lay_out(self);
    if (rewrite->repads)
        spu_arrangement_pad(self, rewrite->padded_first, rewrite->padded_last);
    if (rewrite->flags & SPU_WRITING_EXACT)
        return true;
    spu_arrangement_hint(self);
    if (!spu_arrangement_guard(self, messages))
        return false;
    spu_arrangement_feed_fetch(self);
    if (!self->program->fixed_addresses)
        spu_arrangement_align_data(self);
    return true;
}

static bool may_annex(const SpuArrangement *self)
{
    return self->program->fixed_addresses && !(self->rewrite.flags & (SPU_WRITING_EXACT | SPU_WRITING_IN_PLACE));
}

static bool arrange_at_fixed_addresses(SpuArrangement *self, const SpuRewrite *rewrite, SpuMessages *messages)
{
    const SpuStretch *first = self->rewrite.stretches->len ? self->rewrite.stretches->pdata[0] : NULL;
    while (arrange(self, rewrite, messages)) {
        if (may_annex(self) && spu_arrangement_choose_annexed(self, false))
            continue;
        if (keep_addresses(self))
            return spu_arrangement_has_room(self, messages);
        if (!may_annex(self) || !spu_arrangement_choose_annexed(self, true))
            return spu_refuse_writing(
                self->program, first ? first->first : 0,
                spu_spacing_describe(&(SpuSpacing){.kind = SPU_SPACING_FIXED, .owner = first ? first->first : 0},
                                     rewrite->revision->analysis),
                messages);
    }
    return false;
}

static SpuArrangement *arrangement_new(const SpuRewrite *rewrite, SpuRevision *revision, bool is_for_writing,
                                       SpuMessages *messages)
{
    g_autoptr(SpuArrangement) self = g_new(SpuArrangement, 1);
    bool is_fixed = revision->program->fixed_addresses;
    *self = (SpuArrangement){*rewrite,
                             revision,
                             revision->program,
                             .spots = g_array_new(FALSE, FALSE, sizeof(SpuSpot)),
                             .notes = g_ptr_array_new_with_free_func((GDestroyNotify)spu_phrase_free),
                             .addresses = g_array_new(FALSE, FALSE, sizeof(guint32))};
    self->rewrite.aims = g_array_copy(rewrite->aims);
    self->rewrite.places = g_hash_table_new(NULL, NULL);
    self->rewrite.stretches = g_ptr_array_new();
    g_ptr_array_extend(self->rewrite.stretches, rewrite->stretches, NULL, NULL);
    g_ptr_array_sort(self->rewrite.stretches, compare_stretches);
    self->annexed = g_array_new(FALSE, FALSE, sizeof(SpuAnnexed));
    self->annex = is_fixed && !(rewrite->flags & SPU_WRITING_EXACT) ? spu_room(rewrite->revision->analysis)->first : 0;
    find_extent(self, is_for_writing && may_annex(self));
    self->places = g_new(guint32, (self->end - self->first) / 4 + 1);
    self->homes = g_new(gint32, (self->end - self->first) / 4 + 1);
    if (!(is_fixed ? arrange_at_fixed_addresses : arrange)(self, rewrite, messages))
        return NULL;
    if (!(rewrite->flags & SPU_WRITING_EXACT))
        spu_arrangement_retire_far_hints(self);
    spu_arrangement_aim_at_annex(self);
    return g_steal_pointer(&self);
}

SpuArrangement *spu_arrangement_new_on(const SpuRewrite *rewrite, SpuRevision *revision, SpuMessages *messages)
{
    return arrangement_new(rewrite, revision, true, messages);
}

SpuArrangement *spu_arrangement_new(const SpuRewrite *rewrite)
{
    return arrangement_new(rewrite, rewrite->revision, false, NULL);
}

void spu_arrangement_free(SpuArrangement *self)
{
    if (!self)
        return;
    g_array_unref(self->rewrite.aims);
    g_hash_table_unref(self->rewrite.places);
    g_ptr_array_unref(self->rewrite.stretches);
    g_array_unref(self->annexed);
    g_array_unref(self->spots);
    g_ptr_array_unref(self->notes);
    g_array_unref(self->addresses);
    g_free(self->places);
    g_free(self->homes);
    g_free(self);
}

guint32 spu_arrangement_place(const SpuArrangement *self, guint32 old)
{
    if (has_spot(self, old))
        return self->places[(old - self->first) / 4] + old % 4;
    return old < self->first || old == SPU_NO_ADDRESS ? old : old + self->new_end - self->end;
}

guint32 spu_arrangement_word(const SpuArrangement *self, guint32 old)
{
    if (!has_spot(self, old))
        return spu_arrangement_place(self, old);
    gint32 home = self->homes[(old - self->first) / 4];
    return home == SPU_NONE ? SPU_NO_ADDRESS : spu_spot_at(self, home)->address;
}

guint32 spu_arrangement_unshift(const SpuArrangement *self, guint32 address)
{
    return address < self->first ? address : address + self->end - self->new_end;
}
