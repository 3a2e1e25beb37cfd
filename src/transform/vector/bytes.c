#include "transform/vector/bytes.h"

#define SHUFFLE_ZERO 0x80

SpuBytes spu_bytes_of(SpuRef value)
{
    SpuBytes self;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        self.of[i] = (SpuByte){value, i};
    return self;
}

SpuBytes spu_bytes_any(void)
{
    return spu_bytes_of(SPU_NONE);
}

static guint find(const SpuRef *sources, guint count, SpuRef value)
{
    guint index = 0;
    while (index < count && sources[index] != value)
        index++;
    return index;
}

static SpuRef shuffle(SpuBuilder *builder, const SpuBytes *bytes, SpuRef left, SpuRef right)
{
    SpuWords control = {0};
    bool is_in_place = true;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++) {
        SpuByte byte = bytes->of[i];
        guint index = byte.value == SPU_NONE ? SHUFFLE_ZERO : byte.index + (byte.value == left ? 0 : SPU_QUAD_BYTES);
        spu_words_set_byte(&control, i, (guint8)index);
        is_in_place &= index == i || index == SHUFFLE_ZERO;
    }
    if (is_in_place)
        return left;
    return spu_build(builder, SPU_OP_SHUFB, left, right, spu_routine_constant(builder->routine, control, "pick"), 0);
}

/* Gathers the bytes that come from @sources at the left of one quadword, which takes their place in @bytes. Packed so,
 * the shuffles of one level of the tree share their control. */
static SpuRef pack(SpuBuilder *builder, SpuBytes *bytes, const SpuRef *sources, guint n_sources)
{
    if (n_sources == 1)
        return sources[0];
    SpuBytes packed = spu_bytes_any();
    guint places[SPU_QUAD_BYTES], count = 0;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++) {
        if (find(sources, n_sources, bytes->of[i].value) < n_sources) {
            places[count] = i;
            packed.of[count++] = bytes->of[i];
        }
    }
    SpuRef value = spu_bytes_assemble(builder, &packed);
    for (guint i = 0; i < count; i++)
        bytes->of[places[i]] = (SpuByte){value, i};
    return value;
}

SpuRef spu_bytes_assemble(SpuBuilder *builder, const SpuBytes *bytes)
{
    SpuRef sources[SPU_QUAD_BYTES] = {SPU_NONE};
    guint count = 0;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        if (bytes->of[i].value != SPU_NONE && find(sources, count, bytes->of[i].value) == count)
            sources[count++] = bytes->of[i].value;
    if (count <= 1)
        return shuffle(builder, bytes, sources[0], sources[0]);

    SpuBytes rest = *bytes;
    guint half = (count + 1) / 2;
    SpuRef left = pack(builder, &rest, sources, half);
    SpuRef right = pack(builder, &rest, sources + half, count - half);
    return shuffle(builder, &rest, left, right);
}

SpuRef spu_bytes_splat(SpuBuilder *builder, SpuRef value, guint word, guint bits)
{
    guint size = bits / 8;
    SpuBytes bytes;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        bytes.of[i] = (SpuByte){value, 4 * word + 4 - size + i % size};
    return spu_bytes_assemble(builder, &bytes);
}
