/* Builds the form. */
#include "rewrite/rewrite-private.h"

static void stretch_free(gpointer data)
{
    g_array_unref(((SpuStretch *)data)->pieces);
    g_free(data);
}

SpuRewrite *spu_rewrite_new(SpuRevision *revision)
{
    SpuRewrite *self = g_new(SpuRewrite, 1);
    *self = (SpuRewrite){.revision = spu_revision_ref(revision),
                         .stretches = g_ptr_array_new_with_free_func(stretch_free),
                         .aims = g_array_new(FALSE, FALSE, sizeof(SpuAim)),
                         .places = g_hash_table_new(NULL, NULL),
                         .anchors = g_array_new(FALSE, FALSE, sizeof(SpuLabelAnchor)),
                         .strings = g_string_chunk_new(256),
                         .definition = SPU_NONE};
    return self;
}

void spu_rewrite_free(SpuRewrite *self)
{
    if (!self)
        return;
    g_string_chunk_free(self->strings);
    g_array_unref(self->anchors);
    g_hash_table_unref(self->places);
    g_array_unref(self->aims);
    g_ptr_array_unref(self->stretches);
    spu_revision_unref(self->revision);
    g_free(self);
}

void spu_rewrite_set_flags(SpuRewrite *self, SpuWritingFlags flags)
{
    self->flags = flags;
}

void spu_rewrite_edit_definition(SpuRewrite *self, gint32 call)
{
    self->definition = call;
}

void spu_stretch_echo(SpuStretch *self)
{
    self->is_echo = true;
}

G_GNUC_PRINTF(2, 0) static const char *keep_text(SpuRewrite *self, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return g_string_chunk_insert_const(self->strings, text);
}

const char *spu_rewrite_text(SpuRewrite *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep_text(self, format, arguments);
    va_end(arguments);
    return text;
}

/* Padding at either end belongs to a directive that stays. */
static SpuStretch *open_stretch(SpuRewrite *self, SpuStretchKind kind, guint32 first, guint32 last)
{
    const SpuProgram *program = self->revision->program;
    while (first < last && spu_program_word(program, first)->kind == SPU_WORD_PADDING)
        first += 4;
    while (first < last && spu_program_word(program, last)->kind == SPU_WORD_PADDING)
        last -= 4;
    SpuStretch *stretch = g_new(SpuStretch, 1);
    *stretch =
        (SpuStretch){self, kind, SPU_INSERT_BEFORE, first, last, .pieces = g_array_new(FALSE, FALSE, sizeof(SpuPiece))};
    g_ptr_array_add(self->stretches, stretch);
    return stretch;
}

SpuStretch *spu_rewrite_replace(SpuRewrite *self, guint32 first, guint32 last)
{
    return open_stretch(self, SPU_STRETCH_REPLACE, first, last);
}

SpuStretch *spu_rewrite_remove(SpuRewrite *self, guint32 first, guint32 last)
{
    return open_stretch(self, SPU_STRETCH_REMOVE, first, last);
}

SpuStretch *spu_rewrite_insert(SpuRewrite *self, guint32 address, SpuInsertion where)
{
    const SpuProgram *program = self->revision->program;
    guint32 step = where == SPU_INSERT_AFTER ? -4u : 4u, at = address;
    while (spu_program_word(program, at)->kind == SPU_WORD_PADDING)
        at += step;
    address = spu_program_is_code(program, at) ? at : address;
    SpuStretch *stretch = open_stretch(self, SPU_STRETCH_INSERT, address, address);
    stretch->where = where;
    return stretch;
}

static SpuLabelId add_aim(SpuRewrite *self, SpuAim aim)
{
    aim.namesake = aim.noted = SPU_NO_ADDRESS;
    aim.role = aim.role ? g_intern_string(aim.role) : NULL;
    g_array_append_val(self->aims, aim);
    return self->aims->len;
}

SpuLabelId spu_rewrite_label(SpuRewrite *self, const char *role)
{
    return add_aim(self, (SpuAim){.kind = SPU_AIM_NEW, .role = role});
}

SpuLabelId spu_rewrite_minor_label(SpuRewrite *self, const char *role)
{
    return add_aim(self, (SpuAim){.kind = SPU_AIM_NEW, .role = role, .is_minor = true});
}

SpuLabelId spu_rewrite_place(SpuRewrite *self, guint32 address)
{
    SpuLabelId label = GPOINTER_TO_UINT(g_hash_table_lookup(self->places, GUINT_TO_POINTER(address)));
    if (!label) {
        label = add_aim(self, (SpuAim){.kind = SPU_AIM_PLACE, .address = address});
        g_hash_table_insert(self->places, GUINT_TO_POINTER(address), GUINT_TO_POINTER(label));
    }
    return label;
}

SpuLabelId spu_rewrite_symbol(SpuRewrite *self, gint32 symbol)
{
    return add_aim(self, (SpuAim){.kind = SPU_AIM_SYMBOL, .symbol = symbol});
}

SpuLabelId spu_rewrite_constant(SpuRewrite *self, const SpuWords *value, const char *role)
{
    for (SpuLabelId label = 1; label <= self->aims->len; label++)
        if (spu_rewrite_aim(self, label)->kind == SPU_AIM_CONSTANT &&
            spu_words_equal(&spu_rewrite_aim(self, label)->value, value))
            return label;
    return add_aim(self, (SpuAim){.kind = SPU_AIM_CONSTANT, .role = role, .value = *value});
}

void spu_rewrite_take_name(SpuRewrite *self, SpuLabelId label, guint32 address)
{
    spu_rewrite_aim(self, label)->namesake = address;
}

void spu_rewrite_note_iterations(SpuRewrite *self, SpuLabelId label, guint32 address, guint iterations)
{
    spu_rewrite_aim(self, label)->noted = address;
    spu_rewrite_aim(self, label)->iterations = iterations;
}

void spu_rewrite_name_register(SpuRewrite *self, guint reg, const char *role)
{
    self->register_roles[reg] = g_intern_string(role);
}

void spu_rewrite_anchor(SpuRewrite *self, SpuLabelId label, guint32 before, SpuRegisters split)
{
    g_array_append_vals(self->anchors, &((SpuLabelAnchor){label, before, split}), 1);
}

SpuPiece spu_piece_make(SpuPieceKind kind)
{
    SpuPiece piece = {.kind = kind, .origin = SPU_NO_ADDRESS, .cycle = SPU_NONE, .statement = SPU_NONE};
    memset(piece.namesakes, SPU_NO_REGISTER, sizeof piece.namesakes);
    return piece;
}

SpuPiece spu_piece_of_word(guint32 word)
{
    SpuPiece piece = spu_piece_make(SPU_PIECE_INSTRUCTION);
    piece.insn = spu_insn_decode(word);
    return piece;
}

static SpuPiece *append(SpuStretch *self, SpuPieceKind kind)
{
    SpuPiece piece = spu_piece_make(kind);
    g_array_append_val(self->pieces, piece);
    return &g_array_index(self->pieces, SpuPiece, self->pieces->len - 1);
}

SpuPiece *spu_stretch_add(SpuStretch *self, SpuInsn insn, guint32 origin)
{
    SpuPiece *piece = append(self, SPU_PIECE_INSTRUCTION);
    piece->insn = insn;
    piece->origin = origin;
    return piece;
}

void spu_stretch_label(SpuStretch *self, SpuLabelId label)
{
    append(self, SPU_PIECE_LABEL)->target = label;
    spu_rewrite_aim(self->rewrite, label)->is_placed = true;
}

void spu_stretch_align(SpuStretch *self, guint power)
{
    append(self, SPU_PIECE_ALIGNMENT)->alignment_power = (guint8)power;
}

void spu_stretch_comment(SpuStretch *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(self, SPU_PIECE_COMMENT)->text = keep_text(self->rewrite, format, arguments);
    va_end(arguments);
}

/* The first copy of code that is replaced gets its own labels, and any other gets new ones. */
static SpuLabelId label_in_copy(SpuStretch *self, guint32 address)
{
    SpuLabelId place = spu_stretch_covers(self, address) && address != self->first
                           ? spu_rewrite_place(self->rewrite, address)
                           : SPU_NO_LABEL;
    return place && !spu_rewrite_aim(self->rewrite, place)->is_placed ? place
                                                                      : spu_rewrite_minor_label(self->rewrite, "part");
}

SpuPiece *spu_stretch_keep(SpuStretch *self, guint32 first, guint32 last)
{
    const SpuProgram *program = self->rewrite->revision->program;
    g_autofree SpuLabelId *labels = g_new0(SpuLabelId, (last - first) / 4 + 1);
    SpuPiece *piece = NULL;
    for (guint32 at = first; at <= last; at += 4) {
        guint32 target = spu_program_target(program, at);
        if (spu_program_insn(program, at)->flags & SPU_IS_BRANCH && target > first && target <= last &&
            !labels[(target - first) / 4])
            labels[(target - first) / 4] = label_in_copy(self, target);
    }
    for (guint32 at = first; at <= last; at += 4) {
        const SpuStatement *statement = spu_program_statement(program, at);
        guint32 target = spu_program_target(program, at);
        if (labels[(at - first) / 4])
            spu_stretch_label(self, labels[(at - first) / 4]);
        if (spu_program_word(program, at)->kind == SPU_WORD_PADDING && at < last) {
            if (statement->offset == at)
                spu_stretch_align(self, statement->alignment_power);
            continue;
        }
        piece = spu_stretch_add(self, *spu_program_insn(program, at), at);
        piece->is_kept = true;
        if (piece->insn.flags & (SPU_IS_BRANCH | SPU_IS_HINT) && target > first && target <= last)
            piece->target = labels[(target - first) / 4];
    }
    return piece;
}

SpuPiece *spu_stretch_quote(SpuStretch *self, gint32 statement, bool moves)
{
    const SpuProgram *program = self->rewrite->revision->program;
    SpuSpan span;
    SpuPiece *piece = NULL;
    spu_span_of_statements(program, statement, statement, &span);
    for (const SpuStatement *at = &program->statements[statement]; at < &program->statements[span.end]; at++) {
        if ((at->kind != SPU_STATEMENT_INSTRUCTION && at->kind != SPU_STATEMENT_ALIGN) ||
            at->section != program->statements[statement].section)
            continue;
        piece = at->kind == SPU_STATEMENT_ALIGN
                    ? append(self, SPU_PIECE_ALIGNMENT)
                    : spu_stretch_add(self, *spu_program_insn(program, at->offset), at->offset);
        piece->alignment_power = at->alignment_power;
        piece->statement = statement;
        piece->is_home = moves;
    }
    if (moves) {
        SpuStretch *removal = spu_rewrite_remove(self->rewrite, span.first, span.last);
        removal->is_echo = self->is_echo;
        removal->span = span;
    }
    return piece;
}

bool spu_refuse_writing(const SpuProgram *program, guint32 address, SpuPhrase *text, SpuMessages *messages)
{
    SpuPosition position = spu_program_position(program, address);
    position.file = position.file ? position.file : program->files->pdata[0];
    spu_messages_add(messages, SPU_SEVERITY_ERROR, "cannot-write", &position, text);
    return false;
}
