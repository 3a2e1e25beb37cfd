/* Instructions that do the same work on the other pipe. */
#include "advice/review-private.h"

#define MAX_GROUPS 3

/* In the order in which they are recommended. */
typedef enum { WAY_COPY, WAY_MASK, WAY_SPREAD, WAY_OTHER, WAY_NONE } Way;

typedef struct {
    Way way;
    SpuOp op;
} Equivalent;

typedef struct {
    bool is_constant;
    guint8 bytes[16];
} Value;

typedef struct {
    SpuReview *review;
    guint32 writers[SPU_N_REGISTERS + 1]; /* the loop's latest, or SPU_NO_ADDRESS */
} Scan;

/* What a shuffle puts in a byte, besides byte 0 to 31 of its sources. */
enum { ZERO = 32, ONES, SIGN };

static const Equivalent none = {WAY_NONE, SPU_OP_INVALID};

SpuOp spu_copy_on_other_pipe(const SpuInsn *insn)
{
    if (insn->immediate != 0)
        return SPU_OP_INVALID;
    if (insn->op == SPU_OP_ORI || insn->op == SPU_OP_AI)
        return SPU_OP_ROTQBYI;
    return insn->op == SPU_OP_ROTQBYI || insn->op == SPU_OP_SHLQBYI ? SPU_OP_ORI : SPU_OP_INVALID;
}

static Value value_of(Scan *scan, guint reg)
{
    Value value = {false};
    guint32 writer =
        scan->writers[reg] != SPU_NO_ADDRESS ? scan->writers[reg] : spu_entry_definition(scan->review, reg);
    value.is_constant = spu_constant_at(scan->review->program, writer, value.bytes);
    return value;
}

static bool is_zero(Value value)
{
    return value.is_constant && memcmp(value.bytes, (guint8[16]){0}, 16) == 0;
}

static bool is_byte_mask(Value value)
{
    for (guint i = 0; i < 16; i++)
        value.is_constant &= value.bytes[i] == 0 || value.bytes[i] == 0xff;
    return value.is_constant;
}

/* Numbers the bytes so that a shuffle of one register takes only bytes 0 to 15. */
static bool decode_shuffle(Scan *scan, const SpuInsn *insn, guint8 sources[16])
{
    Value pattern = value_of(scan, insn->rc);
    if (!pattern.is_constant)
        return false;
    bool zeros[2] = {is_zero(value_of(scan, insn->ra)), is_zero(value_of(scan, insn->rb))};
    guint8 numbering = insn->ra == insn->rb || zeros[0] || zeros[1] ? 15 : 31;
    for (guint i = 0; i < 16; i++) {
        guint8 control = pattern.bytes[i];
        if (control >= 0x80)
            sources[i] = control < 0xc0 ? ZERO : control < 0xe0 ? ONES : SIGN;
        else
            sources[i] = zeros[control >> 4 & 1] ? ZERO : control & numbering;
    }
    return true;
}

/* Whether each byte stays where it is, or else is @other; -1 means the second register's byte at that place. */
static bool keeps_places(const guint8 sources[16], int other)
{
    for (int i = 0; i < 16; i++)
        if (sources[i] != i && sources[i] != (other < 0 ? i + 16 : other))
            return false;
    return true;
}

/* Whether it moves the bytes of each element of @width to the left by @distance. */
static bool shifts(const guint8 sources[16], int width, int distance, bool rotates)
{
    for (int i = 0; i < 16; i++) {
        int from = i % width + distance;
        bool is_outside = from < 0 || from >= width;
        if (sources[i] != (is_outside && !rotates ? ZERO : i - i % width + (from + width) % width))
            return false;
    }
    return true;
}

static Equivalent instead_of_shuffle(Scan *scan, const SpuInsn *insn)
{
    static const struct {
        int width;
        SpuOp left, right, round;
    } elements[] = {{2, SPU_OP_SHLHI, SPU_OP_ROTHMI, SPU_OP_ROTHI}, {4, SPU_OP_SHLI, SPU_OP_ROTMI, SPU_OP_ROTI}};
    guint8 sources[16];
    if (!decode_shuffle(scan, insn, sources))
        return none;
    if (keeps_places(sources, ZERO))
        return (Equivalent){WAY_MASK, SPU_OP_AND};
    if (keeps_places(sources, ONES))
        return (Equivalent){WAY_MASK, SPU_OP_OR};
    if (keeps_places(sources, -1))
        return (Equivalent){WAY_MASK, SPU_OP_SELB};
    for (guint i = 0; i < G_N_ELEMENTS(elements); i++) {
        for (int distance = 1; distance < elements[i].width; distance++) {
            if (shifts(sources, elements[i].width, distance, false))
                return (Equivalent){WAY_OTHER, elements[i].left};
            if (shifts(sources, elements[i].width, -distance, false))
                return (Equivalent){WAY_OTHER, elements[i].right};
            if (shifts(sources, elements[i].width, distance, true))
                return (Equivalent){WAY_OTHER, elements[i].round};
        }
    }
    return none;
}

static Equivalent instead_of_spread(const Scan *scan, const SpuInsn *insn, SpuOp gather, SpuOp compare)
{
    guint32 writer = scan->writers[insn->ra];
    bool follows_gather = writer != SPU_NO_ADDRESS && spu_program_insn(scan->review->program, writer)->op == gather;
    return follows_gather ? (Equivalent){WAY_SPREAD, compare} : none;
}

static Equivalent provided(bool condition, SpuOp op)
{
    return condition ? (Equivalent){WAY_OTHER, op} : none;
}

static bool is_mask_of_bytes(gint32 immediate)
{
    return immediate == 0xff || immediate == ~0xff;
}

static Equivalent find_equivalent(Scan *scan, const SpuInsn *insn)
{
    if (spu_copy_on_other_pipe(insn) != SPU_OP_INVALID)
        return (Equivalent){WAY_COPY, spu_copy_on_other_pipe(insn)};
    switch (insn->op) {
    case SPU_OP_SHUFB:
        return instead_of_shuffle(scan, insn);
    case SPU_OP_FSMB:
        return instead_of_spread(scan, insn, SPU_OP_GBB, SPU_OP_CEQBI);
    case SPU_OP_FSMH:
        return instead_of_spread(scan, insn, SPU_OP_GBH, SPU_OP_CEQHI);
    case SPU_OP_FSM:
        return instead_of_spread(scan, insn, SPU_OP_GB, SPU_OP_CEQI);
    case SPU_OP_FSMBI:
        return provided(insn->immediate == 0 || insn->immediate == 0xffff, SPU_OP_IL);
    case SPU_OP_IL:
        return provided(insn->immediate == 0 || insn->immediate == -1, SPU_OP_FSMBI);
    case SPU_OP_ANDI:
    case SPU_OP_ANDHI:
        return provided(is_mask_of_bytes(insn->immediate), SPU_OP_SHUFB);
    case SPU_OP_AND:
        return provided(is_byte_mask(value_of(scan, insn->ra)) || is_byte_mask(value_of(scan, insn->rb)), SPU_OP_SHUFB);
    case SPU_OP_SELB:
        return provided(is_byte_mask(value_of(scan, insn->rc)), SPU_OP_SHUFB);
    case SPU_OP_SHLI:
    case SPU_OP_SHLHI:
    case SPU_OP_ROTI:
    case SPU_OP_ROTHI:
    case SPU_OP_ROTMI:
    case SPU_OP_ROTHMI:
        return provided(insn->immediate % 8 == 0, SPU_OP_SHUFB);
    default:
        return none;
    }
}

static SpuPhrase *name_group(const SpuProgram *program, Equivalent equivalent, const GArray *addresses)
{
    SpuLineList lines = spu_line_list(program, addresses);
    const char *now = spu_mnemonic(spu_program_insn(program, g_array_index(addresses, guint32, 0)));
    const char *instead = spu_ops[equivalent.op].mnemonic;
    if (equivalent.way == WAY_MASK)
        return spu_phrase_new_plural(lines.count, "The %s on line %s only masks, which “%s” can do.",
                                     "Each %s on lines %s only masks, which “%s” can do.", now, lines.text, instead);
    if (equivalent.way == WAY_SPREAD)
        return spu_phrase_new_plural(
            lines.count, "The %s on line %s spreads bits that were just gathered; a compare such as “%s” can do both.",
            "Each %s on lines %s spreads bits that were just gathered; a compare such as “%s” can do both.", now,
            lines.text, instead);
    return spu_phrase_new_plural(lines.count, "The %s on line %s can be “%s”.", "Each %s on lines %s can be “%s”.", now,
                                 lines.text, instead);
}

/* One for each event. The iteration before them shows which registers the loop writes. */
static Equivalent *find_equivalents(SpuReview *review, SpuPipe pipe)
{
    Scan scan = {.review = review};
    Equivalent *found = g_new(Equivalent, review->n_events);
    memset(scan.writers, 0xff, sizeof scan.writers);
    for (const SpuEvent *event = review->events - review->n_events; event < review->events + review->n_events;
         event++) {
        const SpuInsn *insn = &event->step.insn;
        if (event >= review->events) {
            bool counts = spu_insn_pipe(insn) == pipe && spu_review_owns(review, event->step.origin);
            found[event - review->events] = counts ? find_equivalent(&scan, insn) : none;
        }
        scan.writers[insn->write] = event->step.origin;
    }
    return found;
}

/* Takes out of @found the best that is left and all like it, and returns its sentence; NULL if none is left. */
static SpuPhrase *take_group(const SpuReview *review, Equivalent *found, GArray *addresses)
{
    guint best = 0;
    for (guint i = 1; i < review->n_events; i++)
        best = found[i].way < found[best].way ? i : best;
    Equivalent equivalent = found[best];
    if (equivalent.way == WAY_NONE)
        return NULL;

    g_autoptr(GArray) group = spu_addresses_new();
    for (guint i = best; i < review->n_events; i++) {
        if (found[i].op == equivalent.op && review->events[i].step.insn.op == review->events[best].step.insn.op) {
            spu_addresses_add(group, review->events[i].step.origin);
            found[i] = none;
        }
    }
    g_array_append_vals(addresses, group->data, group->len);
    return name_group(review->program, equivalent, group);
}

SpuPhrase *spu_name_equivalents(SpuReview *review, SpuPipe pipe, GArray *addresses)
{
    g_autofree Equivalent *found = find_equivalents(review, pipe);
    SpuPhrase *phrase = NULL;
    for (guint i = 0; i < MAX_GROUPS; i++)
        phrase = spu_phrase_append(phrase, take_group(review, found, addresses));
    return phrase;
}
