// Step 5: eight vectors an iteration, so that the pipes fill and drain half as often.
// Both buffers are 16-byte aligned, and count is a multiple of 128.
#include <spu_intrinsics.h>

// Bytes 0 to 15 are the first operand, 16 to 31 the second, and 128 is a zero.
static const vec_uchar16 widen_even = {128, 0, 128, 2, 128, 4, 128, 6, 128, 8, 128, 10, 128, 12, 128, 14};
static const vec_uchar16 low_bytes = {1, 17, 3, 19, 5, 21, 7, 23, 9, 25, 11, 27, 13, 29, 15, 31};
static const vec_uchar16 high_bytes = {0, 16, 2, 18, 4, 20, 6, 22, 8, 24, 10, 26, 12, 28, 14, 30};

// The SPU cannot add bytes, so the pixels are widened to halfwords.
static inline vec_uchar16 add(vec_uchar16 px, vec_ushort8 by)
{
    vec_ushort8 even = (vec_ushort8)spu_shuffle(px, px, widen_even);
    vec_ushort8 odd = spu_and((vec_ushort8)px, 255);
    even = spu_add(even, by);
    odd = spu_add(odd, by);
    vec_uchar16 sums = (vec_uchar16)spu_shuffle(even, odd, low_bytes);
    vec_uchar16 over = (vec_uchar16)spu_shuffle(even, odd, high_bytes);
    over = spu_cmpeq(over, 1);
    return spu_or(sums, over);
}

void brighten(vec_uchar16 *dst, const vec_uchar16 *src, int count, int amount)
{
    vec_ushort8 by = spu_splats((unsigned short)amount);
    for (; count > 0; count -= 128) {
        vec_uchar16 px0 = src[0];
        vec_uchar16 px1 = src[1];
        vec_uchar16 px2 = src[2];
        vec_uchar16 px3 = src[3];
        vec_uchar16 px4 = src[4];
        vec_uchar16 px5 = src[5];
        vec_uchar16 px6 = src[6];
        vec_uchar16 px7 = src[7];
        dst[0] = add(px0, by);
        dst[1] = add(px1, by);
        dst[2] = add(px2, by);
        dst[3] = add(px3, by);
        dst[4] = add(px4, by);
        dst[5] = add(px5, by);
        dst[6] = add(px6, by);
        dst[7] = add(px7, by);
        src += 8;
        dst += 8;
    }
}

// What Run does: brighten a random image of 1024x32 pixels.
// spuvis: run --entry brighten --reg 3=0x20000 --reg 4=0x10000 --reg 5=32768 --reg 6=77
// spuvis: run --load 0x10000=random:32768 --dump 0x20000:32
