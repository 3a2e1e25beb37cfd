/* Follows each byte through shuffles, shifts, rotates and masks, and offers every short way to move it there: one shufb
 * on the odd pipe, or shifts and masks on the even. What an instruction moves is learnt by running it on marked bytes.
 */
#include "transform/values/egraph.h"

#define MAX_SOURCES 4
#define MARK 0x20 /* of the first byte of the first operand; no op makes such bytes of its own */
#define WHOLE_WORD 0x000f
#define LOW_HALVES 0xcccc
#define HIGH_HALVES 0x3333

typedef struct {
    guint count; /* MAX_SOURCES + 1 if there are more */
    SpuEClass *values[MAX_SOURCES];
} ByteSources;

/* An instruction that moves the bytes of one value; SPU_OP_INVALID leaves them where they are. */
typedef struct {
    SpuOp op;
    SpuWords count;
} ByteShift;

/* What a control byte of shufb can make from nothing. */
static int control_for(int byte)
{
    return byte == 0 ? 0x80 : byte == 0xff ? 0xc0 : byte == 0x80 ? 0xe0 : -1;
}

static SpuWords marked_bytes(guint operand)
{
    SpuWords words = {0};
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        spu_words_set_byte(&words, i, (guint8)(MARK + operand * SPU_QUAD_BYTES + i));
    return words;
}

static SpuWords run_on(const SpuValueWay *way, guint n_moved, SpuWords first, SpuWords second)
{
    SpuWords inputs[SPU_MAX_READS] = {first, second};
    if (way->operands[n_moved])
        inputs[n_moved] = way->operands[n_moved]->range.ones;
    return spu_op_apply(way->op, inputs);
}

static void trace_move(const SpuValueWay *way, guint n_moved, SpuByteMap *map)
{
    const SpuWords low = spu_words_splat_lanes(0x01, 1), high = spu_words_splat_lanes(0x80, 1);
    SpuWords marks = run_on(way, n_moved, marked_bytes(0), marked_bytes(1));
    SpuWords lows = run_on(way, n_moved, low, low), highs = run_on(way, n_moved, high, high);
    for (guint i = 0; i < SPU_QUAD_BYTES; i++) {
        guint from = spu_words_byte(&marks, i) - MARK;
        if (spu_words_byte(&lows, i) == 0x01 && spu_words_byte(&highs, i) == 0x80 && from < n_moved * SPU_QUAD_BYTES)
            map->at[i] = (SpuByteOrigin){way->operands[from / SPU_QUAD_BYTES], from % SPU_QUAD_BYTES};
    }
}

/* Logic passes a byte on if it does so at every corner of what is known. */
static void trace_logic(const SpuValueWay *way, SpuOp op, SpuByteMap *map)
{
    guint count = spu_op_count_reads(way->op);
    const SpuValueRange *ranges[SPU_MAX_READS] = {NULL};
    SpuWords changed[SPU_MAX_READS] = {0}, inputs[SPU_MAX_READS];
    for (guint operand = 0; operand < count; operand++)
        ranges[operand] = &way->operands[operand]->range;
    for (guint corner = 0; corner < 1u << count; corner++) {
        spu_range_corner(ranges, count, corner, inputs);
        SpuWords result = spu_op_apply(op, inputs);
        for (guint i = 0; i < count * SPU_QUAD_WORDS; i++)
            changed[i / 4].words[i % 4] |= result.words[i % 4] ^ inputs[i / 4].words[i % 4];
    }
    for (guint i = 0; i < count * SPU_QUAD_BYTES; i++)
        if (spu_words_byte(&changed[i / SPU_QUAD_BYTES], i % SPU_QUAD_BYTES) == 0)
            map->at[i % SPU_QUAD_BYTES] = (SpuByteOrigin){way->operands[i / SPU_QUAD_BYTES], i % SPU_QUAD_BYTES};
}

/* A sum of values that have no bit in common. */
static bool joins_parts(const SpuValueWay *way)
{
    if (way->op != SPU_OP_A && way->op != SPU_OP_AH)
        return false;
    SpuWords common = spu_op_apply(
        SPU_OP_AND, (SpuWords[SPU_MAX_READS]){way->operands[0]->range.maybe, way->operands[1]->range.maybe});
    return spu_words_equal(&common, &(SpuWords){0});
}

void spu_eclass_trace_bytes(SpuEClass *self)
{
    for (guint8 i = 0; i < SPU_QUAD_BYTES; i++)
        self->near.at[i] = (SpuByteOrigin){self, i};
    for (guint i = self->n_ways; self->kind == SPU_ECLASS_PURE && i-- > 0;) {
        const SpuValueWay *way = &self->ways[i];
        guint n_moved = spu_op_count_moved(way->op);
        if (way->provisos)
            continue;
        if (spu_op_is_bitwise(way->op))
            trace_logic(way, way->op, &self->near);
        else if (joins_parts(way))
            trace_logic(way, SPU_OP_OR, &self->near);
        else if (n_moved && (!way->operands[n_moved] || way->operands[n_moved]->kind == SPU_ECLASS_CONSTANT))
            trace_move(way, n_moved, &self->near);
    }
    for (guint i = 0; i < SPU_QUAD_BYTES; i++) {
        SpuByteOrigin *origin = &self->near.at[i];
        int known = spu_range_byte(&self->range, i);
        if (control_for(known) >= 0)
            *origin = (SpuByteOrigin){NULL, (guint8)known};
        origin->source = spu_eclass_find(origin->source);
        self->far.at[i] = origin->source && origin->source != self ? origin->source->far.at[origin->byte] : *origin;
    }
}

/* Also brings the map up to date with merges. */
static ByteSources find_sources(SpuByteMap *map)
{
    ByteSources sources = {0};
    for (SpuByteOrigin *origin = map->at; origin < map->at + SPU_QUAD_BYTES; origin++) {
        origin->source = spu_eclass_find(origin->source);
        guint i = 0;
        while (i < MIN(sources.count, MAX_SOURCES) && sources.values[i] != origin->source)
            i++;
        if (!origin->source || i < MIN(sources.count, MAX_SOURCES))
            continue;
        if (i < MAX_SOURCES)
            sources.values[i] = origin->source;
        sources.count = i + 1;
    }
    return sources;
}

static SpuValueWay shuffle_way(SpuEGraph *graph, const SpuByteMap *map, SpuEClass *a, SpuEClass *b, SpuRewriteKind kind)
{
    SpuEClass *first = a->index <= b->index ? a : b, *second = a->index <= b->index ? b : a;
    SpuWords control = {0};
    for (guint i = 0; i < SPU_QUAD_BYTES; i++) {
        SpuByteOrigin origin = map->at[i];
        int byte = origin.source == first    ? origin.byte
                   : origin.source == second ? origin.byte + (int)SPU_QUAD_BYTES
                                             : control_for(origin.source ? 0 : origin.byte);
        spu_words_set_byte(&control, i, (guint8)byte);
    }
    return spu_value_way(kind, SPU_OP_SHUFB, first, second, spu_egraph_constant(graph, control));
}

typedef enum { FITS_NOT, FITS_ITS_BYTES, FITS_ALL } ShiftFit;

/* Whether @shift puts the bytes that @map takes from @source in their places, and whether it gives the rest too. */
static ShiftFit fit_of(const SpuByteMap *map, const SpuEClass *source, const ByteShift *shift)
{
    SpuWords marks = marked_bytes(0);
    if (shift->op != SPU_OP_INVALID)
        marks = spu_op_apply(shift->op, (SpuWords[SPU_MAX_READS]){marks, shift->count});
    ShiftFit fit = FITS_ALL;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++) {
        int from = spu_words_byte(&marks, i) - MARK, known = from < 0 ? 0 : spu_range_byte(&source->range, (guint)from);
        if (map->at[i].source == source && map->at[i].byte != from)
            return FITS_NOT;
        if (map->at[i].source != source && (map->at[i].source || map->at[i].byte != known))
            fit = FITS_ITS_BYTES;
    }
    return fit;
}

static ShiftFit find_shift(const SpuByteMap *map, const SpuEClass *source, SpuPipe pipe, ByteShift *best)
{
    static const struct {
        guint8 op, lane_bytes;
        gint8 unit, most;
    } families[] = {{SPU_OP_SHL, 4, 8, 3},     {SPU_OP_ROTM, 4, -8, 3},   {SPU_OP_ROT, 4, 8, 3},
                    {SPU_OP_SHLH, 2, 8, 1},    {SPU_OP_ROTHM, 2, -8, 1},  {SPU_OP_ROTH, 2, 8, 1},
                    {SPU_OP_ROTQBY, 4, 1, 15}, {SPU_OP_SHLQBY, 4, 1, 15}, {SPU_OP_ROTQMBY, 4, -1, 15}};
    *best = (ByteShift){.op = SPU_OP_INVALID};
    ShiftFit best_fit = fit_of(map, source, best);
    for (guint i = 0; i < G_N_ELEMENTS(families); i++) {
        for (int bytes = 1; spu_unit_pipe(spu_ops[families[i].op].unit) == pipe && bytes <= families[i].most; bytes++) {
            ByteShift shift = {families[i].op,
                               spu_words_splat_lanes((guint32)(bytes * families[i].unit), families[i].lane_bytes)};
            ShiftFit fit = fit_of(map, source, &shift);
            if (fit > best_fit) {
                best_fit = fit;
                *best = shift;
            }
        }
    }
    return best_fit;
}

static SpuValueWay shift_way(SpuEGraph *graph, SpuEClass *source, const ByteShift *shift, SpuRewriteKind kind)
{
    return spu_value_way(kind, shift->op, source, spu_egraph_constant(graph, shift->count), NULL);
}

static SpuEClass *shifted(SpuEGraph *graph, SpuEClass *source, const ByteShift *shift, SpuRewriteKind kind)
{
    return shift->op == SPU_OP_INVALID ? source : spu_egraph_add(graph, shift_way(graph, source, shift, kind));
}

/* The bytes that @map takes from @source; if that is NULL, the constant bytes themselves. */
static SpuWords bytes_from(const SpuByteMap *map, const SpuEClass *source)
{
    SpuWords words = {0};
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        if (map->at[i].source == source)
            spu_words_set_byte(&words, i, source ? 0xff : map->at[i].byte);
    return words;
}

static SpuRewriteKind kind_for(const SpuEClass *value, SpuPipe pipe)
{
    return spu_unit_pipe(spu_ops[value->ways[0].op].unit) == pipe ? SPU_REWRITE_SHUFFLE : SPU_REWRITE_PIPE;
}

static void offer_on_even_pipe(SpuEGraph *graph, SpuEClass *value, const SpuByteMap *map, const ByteSources *sources)
{
    SpuRewriteKind kind = kind_for(value, SPU_PIPE_EVEN);
    ByteShift shifts[2] = {0};
    for (guint i = 0; i < sources->count; i++) {
        ShiftFit fit = find_shift(map, sources->values[i], SPU_PIPE_EVEN, &shifts[i]);
        if (fit == FITS_ALL)
            spu_egraph_offer(graph, value, shift_way(graph, sources->values[i], &shifts[i], kind));
        if (fit != FITS_ITS_BYTES)
            return;
    }
    SpuWords constants = bytes_from(map, NULL), mask = bytes_from(map, sources->values[0]), zero = {0};
    SpuWords filled = spu_op_apply(SPU_OP_OR, (SpuWords[SPU_MAX_READS]){constants, mask}),
             ones = spu_words_splat(G_MAXUINT32);
    SpuEClass *first = shifted(graph, sources->values[0], &shifts[0], kind), *chosen = spu_egraph_constant(graph, mask);
    if (sources->count == 1 && spu_words_equal(&constants, &zero)) {
        spu_egraph_offer(graph, value, spu_value_way(kind, SPU_OP_AND, first, chosen, NULL));
    } else if (sources->count == 1) {
        if (spu_words_equal(&filled, &ones))
            spu_egraph_offer(graph, value,
                             spu_value_way(kind, SPU_OP_OR, first, spu_egraph_constant(graph, constants), NULL));
        spu_egraph_offer(graph, value,
                         spu_value_way(kind, SPU_OP_SELB, spu_egraph_constant(graph, constants), first, chosen));
    } else {
        for (guint i = 0; i < SPU_QUAD_BYTES; i++)
            if (!map->at[i].source)
                return;
        SpuEClass *second = shifted(graph, sources->values[1], &shifts[1], kind);
        spu_egraph_offer(graph, value, spu_value_way(kind, SPU_OP_SELB, second, first, chosen));
    }
}

/* Gathers the bytes from @a and @b in their final places, and has @map take them from there. */
static void gather_pair(SpuEGraph *graph, SpuByteMap *map, SpuEClass *a, SpuEClass *b)
{
    SpuEClass *pair = spu_egraph_add(graph, shuffle_way(graph, map, a, b, SPU_REWRITE_SHUFFLE));
    for (guint8 i = 0; i < SPU_QUAD_BYTES; i++)
        if (map->at[i].source == a || map->at[i].source == b)
            map->at[i] = (SpuByteOrigin){pair, i};
}

static void offer_map(SpuEGraph *graph, SpuEClass *value, SpuByteMap map, bool is_composed)
{
    ByteSources sources = find_sources(&map);
    if (sources.count == 0 || sources.count > MAX_SOURCES || value->merged)
        return;
    for (guint i = 0; i < sources.count; i++)
        if (sources.values[i] == value)
            return;
    if (sources.count > 2) {
        for (guint i = 0; i + 2 < sources.count; i++)
            gather_pair(graph, &map, sources.values[2 * i], sources.values[2 * i + 1]);
        sources = find_sources(&map);
    }
    SpuEClass *first = sources.values[0];
    SpuRewriteKind kind = is_composed ? SPU_REWRITE_SHUFFLE : kind_for(value, SPU_PIPE_ODD);
    ByteShift shift;
    if (sources.count > 1 || find_shift(&map, first, SPU_PIPE_ODD, &shift) != FITS_ALL)
        spu_egraph_offer(graph, value, shuffle_way(graph, &map, first, sources.values[sources.count - 1], kind));
    else if (shift.op != SPU_OP_INVALID)
        spu_egraph_offer(graph, value, shift_way(graph, first, &shift, kind));
    else
        spu_egraph_merge(value, first, is_composed ? SPU_REWRITE_SHUFFLE : SPU_REWRITE_KNOWN_BITS);
    if (!value->merged)
        offer_on_even_pipe(graph, value, &map, &sources);
}

/* Looks through @source, or through every source if that is NULL, to its near or its far bytes. */
static bool look_through(SpuByteMap *map, const SpuEClass *source, bool far)
{
    bool changes = false;
    for (SpuByteOrigin *origin = map->at; origin < map->at + SPU_QUAD_BYTES; origin++) {
        if (!origin->source || (source && origin->source != source))
            continue;
        SpuByteOrigin earlier = (far ? origin->source->far : origin->source->near).at[origin->byte];
        changes |= earlier.source != origin->source;
        *origin = earlier;
    }
    return changes;
}

void spu_egraph_offer_moves(SpuEGraph *self, SpuEClass *value)
{
    SpuByteMap near = value->near;
    ByteSources sources = find_sources(&near);
    for (guint far = 2; far-- > 0;) {
        for (guint i = 0; i <= (sources.count == 2 ? 2 : 0); i++) {
            SpuByteMap map = near;
            if (look_through(&map, i ? sources.values[i - 1] : NULL, far) &&
                (find_sources(&map).count <= 2 || (far && i == 0)))
                offer_map(self, value, map, true);
        }
    }
    offer_map(self, value, near, false);
}

SpuEClass *spu_egraph_gather(SpuEGraph *self, const SpuByteMap *map, SpuRewriteKind kind)
{
    SpuByteMap current = *map;
    ByteSources sources = find_sources(&current);
    if (sources.count == 0 || sources.count > 2)
        return NULL;
    if (fit_of(&current, sources.values[0], &(ByteShift){.op = SPU_OP_INVALID}) == FITS_ALL)
        return sources.values[0];
    return spu_egraph_add(self,
                          shuffle_way(self, &current, sources.values[0], sources.values[sources.count - 1], kind));
}

/* Of a shufb that inserts an element: the bytes of the preferred slot that hold it. */
static guint16 inserted_bytes(const SpuEClass *control)
{
    SpuOp op = control->n_ways ? control->ways[0].op : SPU_OP_INVALID;
    return op == SPU_OP_CBX ? 0x8 : op == SPU_OP_CHX ? 0xc : op == SPU_OP_CWX ? WHOLE_WORD : G_MAXUINT16;
}

/* 1 << byte, for those of @operand that can change the result. */
static guint16 bytes_read(const SpuValueWay *way, guint operand)
{
    switch (way->op) {
    case SPU_OP_MPY:
    case SPU_OP_MPYU:
    case SPU_OP_MPYS:
    case SPU_OP_MPYA:
    case SPU_OP_XSHW:
        return operand < 2 ? LOW_HALVES : G_MAXUINT16;
    case SPU_OP_MPYH:
        return operand == 0 ? HIGH_HALVES : LOW_HALVES;
    case SPU_OP_MPYHH:
    case SPU_OP_MPYHHU:
    case SPU_OP_MPYHHA:
    case SPU_OP_MPYHHAU:
        return operand < 2 ? HIGH_HALVES : G_MAXUINT16;
    case SPU_OP_XSBH:
        return 0xaaaa;
    case SPU_OP_SHUFB:
        return operand == 0 ? inserted_bytes(way->operands[2]) : G_MAXUINT16;
    case SPU_OP_CBX:
    case SPU_OP_CHX:
    case SPU_OP_CWX:
    case SPU_OP_CDX:
    case SPU_OP_FSM:
    case SPU_OP_FSMH:
        return 0x8;
    default:
        if (operand != 1 || spu_op_count_moved(way->op) != 1)
            return G_MAXUINT16;
        return spu_op_lane_bytes(way->op) == SPU_QUAD_BYTES ? 0x8 : spu_op_lane_bytes(way->op) == 4 ? 0x8888 : 0xaaaa;
    }
}

/* The one value that has the @wanted bytes of @map in their places, or NULL. */
static SpuEClass *source_in_place(const SpuByteMap *map, guint16 wanted)
{
    SpuByteMap current = *map;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        if (!(wanted >> i & 1))
            current.at[i].source = NULL;
    ByteSources sources = find_sources(&current);
    for (guint i = 0; sources.count == 1 && i < SPU_QUAD_BYTES; i++) {
        SpuByteOrigin origin = current.at[i];
        if (wanted >> i & 1 && origin.byte != (origin.source ? (int)i : spu_range_byte(&sources.values[0]->range, i)))
            return NULL;
    }
    return sources.count == 1 ? sources.values[0] : NULL;
}

void spu_egraph_offer_unmasked(SpuEGraph *self, SpuEClass *value, const SpuValueWay *way)
{
    for (guint i = 0; i < SPU_MAX_READS && way->operands[i]; i++) {
        guint16 wanted = bytes_read(way, i);
        const SpuEClass *operand = spu_eclass_find(way->operands[i]);
        SpuEClass *source = source_in_place(&operand->far, wanted);
        if (!source)
            source = source_in_place(&operand->near, wanted);
        if (wanted != G_MAXUINT16 && source && source != operand) {
            SpuValueWay unmasked =
                spu_value_way(SPU_REWRITE_KNOWN_BITS, way->op, way->operands[0], way->operands[1], way->operands[2]);
            unmasked.operands[i] = source;
            spu_egraph_offer(self, value, unmasked);
        }
    }
}
