#include "rewrite/labels.h"

#include "analysis/room.h"
#include "rewrite/lines.h"
#include "rewrite/speller.h"

static const char *keep(SpuLabelling *self, char *text)
{
    const char *known = g_hash_table_lookup(self->given, text);
    if (known)
        g_free(text);
    else
        g_hash_table_add(self->given, text);
    return known ? known : text;
}

static bool is_named(const SpuSymbol *symbol)
{
    return symbol && !(symbol->flags & SPU_SYMBOL_ANONYMOUS) && !g_ascii_isdigit(symbol->name[0]);
}

/* It is made from the label of the code at the @old address, or from its loop's or its function's. */
static const char *make_name(SpuLabelling *self, guint32 old, const char *role)
{
    const SpuProgram *program = self->arrangement->program;
    const SpuFlow *flow = self->arrangement->revision->analysis->flow;
    const SpuBlock *block = spu_flow_block_at(flow, old);
    const char *base = !block                    ? "code"
                       : block->loop != SPU_NONE ? flow->loops[block->loop].label
                                                 : flow->functions[block->function].name;
    base = g_ascii_isdigit(*base) ? "loop" : base + (g_str_has_prefix(base, ".L") ? 2 : 0);
    g_autofree char *stem =
        g_strcanon(g_strconcat(".L", base, "_", role, NULL), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".", '_');
    for (guint number = 1;; number++) {
        g_autofree char *numbered = number > 1 ? g_strdup_printf("%s%u", stem, number) : g_strdup(stem);
        g_autofree char *name = spu_fresh_label(program, numbered);
        if (!g_hash_table_contains(self->given, name))
            return keep(self, g_steal_pointer(&name));
    }
}

static const SpuStretch *find_replacement(const SpuArrangement *arrangement, guint32 old)
{
    for (guint i = 0; i < arrangement->rewrite.stretches->len; i++)
        if (spu_stretch_covers(arrangement->rewrite.stretches->pdata[i], old))
            return arrangement->rewrite.stretches->pdata[i];
    return NULL;
}

static bool can_move(const SpuArrangement *arrangement, const SpuSymbol *label)
{
    const SpuProgram *program = arrangement->program;
    const SpuStatement *statement = label->statement == SPU_NONE ? NULL : &program->statements[label->statement];
    const SpuStretch *stretch = find_replacement(arrangement, label->value);
    const SpuSymbol *other;
    if (!is_named(label) || label->flags || !statement || statement->kind != SPU_STATEMENT_LABEL ||
        statement->parent != SPU_NONE || !stretch || stretch->first == stretch->last ||
        spu_arrangement_annexed_at(arrangement, label->value))
        return false;
    for (guint nth = 0; (other = spu_program_label_at(program, label->value, nth)); nth++)
        if (other->statement != SPU_NONE && program->statements[other->statement].kind == SPU_STATEMENT_ASSIGNMENT)
            return false;
    bool is_used = false;
    for (const SpuRelocation *at = program->relocations; at < program->relocations + program->n_relocations; at++) {
        if (&program->symbols[at->symbol] != label)
            continue;
        guint32 flags = spu_program_is_code(program, at->offset) ? spu_program_insn(program, at->offset)->flags : 0;
        if (!(flags & SPU_IS_HINT) && !(flags & SPU_IS_BRANCH && find_replacement(arrangement, at->offset)))
            return false;
        is_used = true;
    }
    return is_used;
}

static void name_label(SpuLabelling *self, SpuLabelId id, guint32 old)
{
    const SpuProgram *program = self->arrangement->program;
    const SpuAim *aim = spu_rewrite_aim(&self->arrangement->rewrite, id);
    const SpuSymbol *label;
    for (guint nth = 0; aim->namesake != SPU_NO_ADDRESS && (label = spu_program_label_at(program, aim->namesake, nth));
         nth++) {
        if (can_move(self->arrangement, label) &&
            !g_hash_table_contains(self->moved, &program->statements[label->statement])) {
            g_hash_table_insert(self->moved, &program->statements[label->statement], GUINT_TO_POINTER(id));
            self->names[id - 1] = label->name;
            return;
        }
    }
    self->names[id - 1] = make_name(self, aim->namesake == SPU_NO_ADDRESS ? old : aim->namesake, aim->role);
}

static guint32 start_of_stretch(const SpuArrangement *arrangement, const SpuStretch *stretch, guint32 otherwise)
{
    for (guint i = 0; i < arrangement->spots->len; i++)
        if (spu_spot_at(arrangement, i)->stretch == stretch)
            return spu_spot_at(arrangement, i)->address;
    return otherwise;
}

/* Where the user's @label will be. An insertion goes between the labels of one address. */
static guint32 find_label(const SpuLabelling *self, const SpuSymbol *label)
{
    const SpuArrangement *arrangement = self->arrangement;
    const SpuProgram *program = arrangement->program;
    const SpuStatement *statement = label->statement == SPU_NONE ? NULL : &program->statements[label->statement];
    SpuLabelId moved = GPOINTER_TO_UINT(g_hash_table_lookup(self->moved, statement));
    guint32 place = spu_arrangement_place(arrangement, label->value);
    if (spu_arrangement_annexed_at(arrangement, label->value))
        return label->value;
    if (moved)
        return spu_arrangement_label(arrangement, moved);
    for (guint i = 0; statement && i < arrangement->rewrite.stretches->len; i++) {
        const SpuStretch *stretch = arrangement->rewrite.stretches->pdata[i];
        if (stretch->kind == SPU_STRETCH_INSERT && stretch->where == SPU_INSERT_AHEAD &&
            stretch->first == label->value && statement < spu_anchor_ahead(program, stretch->first))
            return start_of_stretch(arrangement, stretch, place);
    }
    guint32 word = spu_arrangement_word(arrangement, label->value);
    if (word == place || word == SPU_NO_ADDRESS || !statement || find_replacement(arrangement, label->value))
        return place;
    const SpuStatement *anchor = spu_anchor_before(program, label->value, SPU_NONE);
    return anchor && statement >= anchor ? word : place;
}

static const char *find_users_name(const SpuLabelling *self, guint32 old, guint32 address)
{
    const SpuSymbol *label;
    const char *name = NULL;
    for (guint nth = 0; (label = spu_program_label_at(self->arrangement->program, old, nth)); nth++)
        if (is_named(label) && !(label->flags & SPU_SYMBOL_WEAK) && find_label(self, label) == address)
            name = label->name;
    return name;
}

static const char *name_address(SpuLabelling *self, guint32 address, guint32 old, const char *role)
{
    const SpuArrangement *arrangement = self->arrangement;
    const char *name = g_hash_table_lookup(self->wanted, GUINT_TO_POINTER(address));
    guint index = spu_arrangement_find(arrangement, address);
    if (!name && index == arrangement->spots->len)
        name = find_users_name(self, spu_arrangement_unshift(arrangement, address), address);
    for (guint i = MIN(index + 1, arrangement->spots->len);
         !name && i-- > 0 && spu_spot_at(arrangement, i)->address == address;) {
        const SpuSpot *spot = spu_spot_at(arrangement, i);
        if (spot->piece.kind == SPU_PIECE_LABEL && spot->piece.target)
            name = self->names[spot->piece.target - 1];
        else if (spot->piece.kind == SPU_PIECE_LABEL || spot->state != SPU_SPOT_NEW)
            name = find_users_name(self, spot->old, address);
    }
    if (!name)
        g_hash_table_insert(self->wanted, GUINT_TO_POINTER(address), (gpointer)(name = make_name(self, old, role)));
    return name;
}

/* Whether the operand as it is written will name @address. */
static bool still_names(const SpuLabelling *self, const SpuRelocation *relocation, guint32 address)
{
    const SpuSymbol *symbol = relocation ? &self->arrangement->program->symbols[relocation->symbol] : NULL;
    return is_named(symbol) &&
           (symbol->section < 0 || find_label(self, symbol) + (guint32)relocation->addend == address);
}

static const char *role_of(const SpuArrangement *arrangement, guint32 old)
{
    const SpuLoop *loop = spu_flow_loop_at(arrangement->revision->analysis->flow, old);
    return loop && loop->first == old ? "top" : "join";
}

static const char *name_aim(SpuLabelling *self, const SpuSpot *spot)
{
    const SpuArrangement *arrangement = self->arrangement;
    const SpuAim *aim = spu_rewrite_aim(&arrangement->rewrite, spot->piece.target);
    const SpuSymbol *symbol =
        aim->kind == SPU_AIM_SYMBOL ? &arrangement->rewrite.revision->program->symbols[aim->symbol] : NULL;
    if (self->names[spot->piece.target - 1])
        return self->names[spot->piece.target - 1];
    if (is_named(symbol) &&
        (symbol->section < 0 || symbol->flags || !spu_program_is_code(arrangement->program, symbol->value)))
        return symbol->name;
    return name_address(self, spu_arrangement_label(arrangement, spot->piece.target),
                        aim->kind == SPU_AIM_PLACE ? aim->address : spot->old,
                        aim->role ? aim->role : role_of(arrangement, aim->address));
}

static const char *spell_target(SpuLabelling *self, const SpuSpot *spot)
{
    const SpuArrangement *arrangement = self->arrangement;
    const SpuPiece *piece = &spot->piece;
    if (piece->target) {
        const char *name = name_aim(self, spot);
        const char *half = piece->insn.op == SPU_OP_ILHU ? "@h" : piece->insn.op == SPU_OP_IOHL ? "@l" : "";
        return keep(self, piece->addend ? g_strdup_printf("%s%+d%s", name, piece->addend, half)
                                        : g_strconcat(name, half, NULL));
    }
    guint32 address = spu_spot_target(arrangement, spot), old = spu_program_target(arrangement->program, piece->origin);
    const SpuRelocation *lent = spu_lent_relocation(arrangement->program, piece);
    if (address == SPU_NO_ADDRESS || old == SPU_NO_ADDRESS || arrangement->rewrite.flags & SPU_WRITING_EXACT ||
        still_names(self, lent, address))
        return NULL;
    if (spu_program_is_code(arrangement->program, old) && piece->insn.flags & (SPU_IS_BRANCH | SPU_IS_HINT))
        return name_address(self, address, old, role_of(arrangement, old));
    bool counts = lent ? arrangement->program->symbols[lent->symbol].flags & SPU_SYMBOL_ANONYMOUS
                       : spu_op_has_operand(piece->insn.op, SPU_OPERAND_REL18);
    return counts ? keep(self, g_strdup_printf(".%+d", (gint32)(address - spot->address))) : NULL;
}

static const char *spell_hinted(SpuLabelling *self, const SpuSpot *spot)
{
    const SpuArrangement *arrangement = self->arrangement;
    guint32 branch = spu_spot_hinted(arrangement, spot);
    guint count = 0;
    const SpuRelocation *relocations = spu_program_relocations_at(arrangement->program, spot->piece.origin, &count);
    if (branch == SPU_NO_ADDRESS || (arrangement->rewrite.flags & SPU_WRITING_EXACT && !spot->piece.hinted))
        return NULL;
    for (guint i = 0; i < count; i++)
        if (spu_relocation_names_hinted_branch(relocations[i].type) && still_names(self, &relocations[i], branch))
            return NULL;
    guint index = spu_arrangement_find(arrangement, branch);
    return name_address(self, branch, spu_spot_at(arrangement, index < arrangement->spots->len ? index : 0)->old,
                        "branch");
}

static void name_copies(SpuLabelling *self)
{
    const SpuArrangement *arrangement = self->arrangement;
    for (guint i = 0; i < arrangement->annexed->len; i++) {
        guint32 first = g_array_index(arrangement->annexed, SpuAnnexed, i).first;
        const SpuSymbol *label = spu_program_label_at(arrangement->program, first, 0);
        g_autofree char *stem = g_strconcat(is_named(label) ? label->name : ".Lcopy", SPU_ADDED_SECTION_SUFFIX, NULL);
        g_hash_table_insert(self->wanted, GUINT_TO_POINTER(spu_arrangement_place(arrangement, first)),
                            (gpointer)keep(self, spu_fresh_label(arrangement->program, stem)));
    }
}

SpuLabelling spu_labelling_make(const SpuArrangement *arrangement)
{
    const SpuRewrite *rewrite = &arrangement->rewrite;
    SpuLabelling self = {arrangement,
                         g_new0(const char *, arrangement->spots->len + 1),
                         g_new0(const char *, arrangement->spots->len + 1),
                         g_new0(const char *, rewrite->aims->len + 1),
                         g_hash_table_new(NULL, NULL),
                         g_hash_table_new(NULL, NULL),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    name_copies(&self);
    for (guint i = 0; i < arrangement->spots->len; i++) {
        const SpuSpot *spot = spu_spot_at(arrangement, i);
        const SpuAim *aim = spot->piece.target ? spu_rewrite_aim(rewrite, spot->piece.target) : NULL;
        if (aim && !self.names[spot->piece.target - 1] &&
            (aim->kind == SPU_AIM_CONSTANT || (spot->piece.kind == SPU_PIECE_LABEL && !aim->is_minor)))
            name_label(&self, spot->piece.target, spot->old);
    }
    for (guint i = 0; i < arrangement->spots->len; i++) {
        const SpuSpot *spot = spu_spot_at(arrangement, i);
        if ((spot->state == SPU_SPOT_OLD && !spot->is_annexed) || !spu_spot_is_word(spot))
            continue;
        self.hinted[i] = spell_hinted(&self, spot);
        self.targets[i] = spell_target(&self, spot);
    }
    return self;
}

void spu_labelling_clear(SpuLabelling *self)
{
    g_free(self->targets);
    g_free(self->hinted);
    g_free(self->names);
    g_hash_table_unref(self->wanted);
    g_hash_table_unref(self->moved);
    g_hash_table_unref(self->given);
}
