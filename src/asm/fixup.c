#include "asm/fixup.h"

#include "asm/diagnostics.h"
#include "asm/sections.h"
#include "asm/symbols.h"

#define WORD_BYTES 4u

typedef enum { FIXUP_FIELD, FIXUP_DATUM, FIXUP_SYMBOL_SIZE, FIXUP_RELOCATION } FixupKind;

typedef struct {
    Value value;
    Value subject; /* the symbol of a SYMBOL_SIZE, or the place of a RELOCATION */
    Spot spot;
    gint32 section;
    guint32 offset;
    Field field; /* a DATUM uses only the suffix */
    guint8 kind;
    guint8 size; /* of a DATUM */
    guint8 type; /* of a RELOCATION */
} Fixup;

void asm_fixups_init(Assembler *self)
{
    self->fixups = g_array_new(FALSE, FALSE, sizeof(Fixup));
}

static bool defer(Assembler *self, Fixup fixup)
{
    fixup.section = self->here->section;
    fixup.offset = asm_offset(self);
    g_array_append_val(self->fixups, fixup);
    return asm_spend(self, 1, 0);
}

static bool defer_bytes(Assembler *self, Fixup fixup)
{
    if (!self->here->bytes)
        return asm_error(self, fixup.spot, "section", N_("section %s holds only zeros; put this in .data or .text"),
                         asm_section(self)->name);
    return defer(self, fixup);
}

static bool fits(gint64 number, guint size)
{
    return size >= sizeof number || (number > -((gint64)1 << size * 8) && number < (gint64)1 << size * 8);
}

static void check_fit(Assembler *self, gint64 number, guint size, Spot spot)
{
    if (!fits(number, size))
        asm_warning(self, spot, "range", N_("%lld is cut to its low %u bits"), (long long)number, size * 8);
}

static bool check_range(Assembler *self, Field field, gint32 number, Spot spot)
{
    const SpuOperandInfo *info = &spu_operands[field.operand];
    const char *mnemonic = spu_ops[field.op].mnemonic;
    if (number < info->min || number > info->max) {
        if (field.operand == SPU_OPERAND_HINTED || field.operand == SPU_OPERAND_HINTED_I)
            return asm_error(
                self, spot, "range",
                N_("the branch is %d bytes from its hint, which reaches from %d to %d; move the hint nearer"), number,
                info->min, info->max);
        return asm_error(self, spot, "range", N_("%d is out of range for %s; use a value from %d to %d"), number,
                         mnemonic, info->min, info->max);
    }
    if (number < info->warn_min || number > info->warn_max)
        asm_warning(self, spot, "range", N_("%d is outside the range that %s is meant for, %d to %d"), number, mnemonic,
                    info->warn_min, info->warn_max);
    gint32 kept = (gint32)((guint32)number >> info->dropped << info->dropped);
    if (kept != number)
        asm_warning(self, spot, "dropped-bits", N_("%s holds only multiples of %d, so %d acts as %d"), mnemonic,
                    1 << info->dropped, number, kept);
    return true;
}

static bool insert_number(Assembler *self, Field field, gint64 wide, Spot spot, guint32 *word)
{
    gint32 number = (gint32)(guint32)wide;
    if (field.suffix == SUFFIX_HIGH)
        number = (gint16)((guint32)number >> 16);
    else if (field.suffix == SUFFIX_LOW)
        number &= 0xffff;
    else
        check_fit(self, wide, WORD_BYTES, spot);
    if (field.operand == SPU_OPERAND_S14)
        asm_statement(self, spot.statement)->dropped_offset = number & ((1 << spu_operands[field.operand].dropped) - 1);
    *word = spu_operand_insert(field.op, field.operand, *word, number);
    return check_range(self, field, number, spot);
}

bool asm_fill_field(Assembler *self, Field field, Value value, Spot spot, guint32 *word)
{
    if (asm_is_number(value) && !spu_operand_is_distance(field.operand))
        return insert_number(self, field, value.number, spot, word);
    if (asm_is_number(value)) {
        gint32 distance = (gint32)(guint32)value.number;
        value = asm_location(self);
        value.number = distance;
    }
    return defer_bytes(self, (Fixup){value, .spot = spot, .field = field, .kind = FIXUP_FIELD});
}

bool asm_emit_value(Assembler *self, Value value, guint size, Suffix suffix, Spot spot)
{
    if (asm_is_number(value))
        check_fit(self, value.number, size, spot);
    else if (!defer_bytes(self,
                          (Fixup){value, .spot = spot, .field.suffix = suffix, .kind = FIXUP_DATUM, .size = size}))
        return false;
    return asm_emit_number(self, asm_is_number(value) ? (guint64)value.number : 0, size);
}

void asm_defer_symbol_size(Assembler *self, gint32 symbol, Value size, Spot spot)
{
    defer(self, (Fixup){size, asm_address(symbol, 0), spot, .kind = FIXUP_SYMBOL_SIZE});
}

void asm_defer_relocation(Assembler *self, Value place, SpuRelocationType type, Value target, Spot spot)
{
    defer(self, (Fixup){target, place, spot, .kind = FIXUP_RELOCATION, .type = type});
}

static guint8 *bytes_of(const Assembler *self, const Fixup *fixup)
{
    return spu_object_section(self->object, fixup->section)->bytes->data + fixup->offset;
}

static void relocate(Assembler *self, const Fixup *fixup, SpuRelocationType type, Resolved target)
{
    self->statement = fixup->spot.statement;
    gint32 symbol = target.plus != SPU_NONE ? target.plus : asm_origin(self);
    SpuRelocation relocation = {fixup->section, fixup->offset,         type,
                                symbol,         (gint32)target.number, fixup->spot.statement};
    asm_symbol(self, symbol)->is_relocated = true;
    g_array_append_val(self->object->relocations, relocation);
}

static void report_unrelocatable(Assembler *self, const Fixup *fixup, Resolved value)
{
    const gint32 symbols[] = {value.minus, value.plus};
    for (guint i = 0; i < G_N_ELEMENTS(symbols); i++) {
        if (symbols[i] != SPU_NONE && asm_symbol(self, symbols[i])->kind == SYMBOL_UNDEFINED) {
            asm_report_undefined(self, symbols[i], fixup->spot);
            return;
        }
    }
    if (value.minus != SPU_NONE)
        asm_error(self, fixup->spot, "expression", N_("a label can only be subtracted from one in the same section"));
    else
        asm_error(self, fixup->spot, "expression", N_("expected a number here, not an address"));
}

static SpuRelocationType field_relocation(Field field)
{
    if (field.suffix == SUFFIX_NONE)
        return spu_relocation_for_operand(field.operand);
    bool takes_half =
        field.operand == SPU_OPERAND_X16 || field.operand == SPU_OPERAND_S16 || field.operand == SPU_OPERAND_U18;
    if (!takes_half)
        return SPU_RELOCATION_NONE;
    return field.suffix == SUFFIX_HIGH ? SPU_RELOCATION_ADDR16_HI : SPU_RELOCATION_ADDR16_LO;
}

/* The linker would find these too, but only once every other line is right. */
static void check_distance(Assembler *self, const Fixup *fixup, Resolved value)
{
    const Symbol *target = value.plus != SPU_NONE ? asm_symbol(self, value.plus) : NULL;
    if (!target)
        asm_warning(self, fixup->spot, "late-constant",
                    N_("this is address %lld, because it is defined later; defined earlier, it would be a distance"),
                    (long long)value.number);
    else if (target->kind == SYMBOL_LABEL && target->section == fixup->section)
        check_range(self, fixup->field, (gint32)(target->offset + (guint32)value.number - fixup->offset), fixup->spot);
}

static void apply_field(Assembler *self, const Fixup *fixup, Resolved value)
{
    bool relative = spu_operand_is_distance(fixup->field.operand);
    if (asm_resolved_is_number(value) && !relative) {
        guint32 word = spu_read_word(bytes_of(self, fixup));
        insert_number(self, fixup->field, value.number, fixup->spot, &word);
        spu_write_word(bytes_of(self, fixup), word);
        return;
    }
    SpuRelocationType type = field_relocation(fixup->field);
    if (value.minus != SPU_NONE || type == SPU_RELOCATION_NONE) {
        report_unrelocatable(self, fixup, value);
        return;
    }
    if (relative)
        check_distance(self, fixup, value);
    relocate(self, fixup, type, value);
}

static void store_number(Assembler *self, const Fixup *fixup, gint64 number)
{
    check_fit(self, number, fixup->size, fixup->spot);
    guint8 *bytes = bytes_of(self, fixup);
    for (guint i = 0; i < fixup->size; i++)
        bytes[fixup->size - 1 - i] = (guint8)((guint64)number >> 8 * i);
}

static void apply_datum(Assembler *self, Fixup *fixup, Resolved value)
{
    Symbol *base = value.minus != SPU_NONE ? asm_symbol(self, value.minus) : NULL;
    if (asm_resolved_is_number(value)) {
        store_number(self, fixup, value.number);
    } else if (base && value.plus != SPU_NONE && base->kind == SYMBOL_LABEL && base->section == fixup->section &&
               fixup->size == WORD_BYTES) {
        base->flags |=
            spu_object_section(self->object, base->section)->flags & SPU_SECTION_UNLOADED ? 0 : SPU_SYMBOL_MEASURED;
        value.number = (guint32)value.number + fixup->offset - base->offset;
        relocate(self, fixup, SPU_RELOCATION_REL32, value);
    } else if (base || (fixup->size != WORD_BYTES && fixup->size != 2 * WORD_BYTES)) {
        report_unrelocatable(self, fixup, value);
    } else if (fixup->field.suffix == SUFFIX_PPU) {
        relocate(self, fixup, fixup->size == WORD_BYTES ? SPU_RELOCATION_PPU32 : SPU_RELOCATION_PPU64, value);
    } else {
        fixup->offset += fixup->size - WORD_BYTES;
        relocate(self, fixup, SPU_RELOCATION_ADDR32, value);
    }
}

static void apply_relocation(Assembler *self, Fixup *fixup, Resolved target)
{
    Resolved place;
    if (!asm_resolve(self, fixup->subject, &place))
        return;
    const Symbol *label = place.plus != SPU_NONE ? asm_symbol(self, place.plus) : NULL;
    if (target.minus != SPU_NONE || place.minus != SPU_NONE || (label && label->kind != SYMBOL_LABEL)) {
        report_unrelocatable(self, fixup, target.minus != SPU_NONE ? target : place);
        return;
    }
    fixup->section = label ? label->section : fixup->section;
    fixup->offset = (guint32)place.number + (label ? label->offset : 0);
    const SpuSection *section = spu_object_section(self->object, fixup->section);
    if (fixup->type == SPU_RELOCATION_NONE)
        return;
    if (section->flags & SPU_SECTION_ZEROS || (guint64)fixup->offset + WORD_BYTES > spu_section_size(section))
        asm_error(self, fixup->spot, "range", N_("section %s has no word at this place"), section->name);
    else
        relocate(self, fixup, fixup->type, target);
}

static void apply(Assembler *self, Fixup *fixup, Resolved value)
{
    if (fixup->kind == FIXUP_FIELD)
        apply_field(self, fixup, value);
    else if (fixup->kind == FIXUP_DATUM)
        apply_datum(self, fixup, value);
    else if (fixup->kind == FIXUP_RELOCATION)
        apply_relocation(self, fixup, value);
    else if (asm_resolved_is_number(value))
        asm_symbol(self, fixup->subject.symbol)->size = (guint32)value.number;
    else
        report_unrelocatable(self, fixup, value);
}

void asm_apply_fixups(Assembler *self)
{
    for (guint i = 0; i < self->fixups->len && !self->abandoned; i++) {
        Fixup *fixup = &g_array_index(self->fixups, Fixup, i);
        Resolved value;
        if (asm_resolve(self, fixup->value, &value))
            apply(self, fixup, value);
    }
}
