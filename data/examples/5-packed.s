# Step 5: step 4 unrolled eight times.
# The pipes fill and drain once for 128 pixels, and are both busy in between.
#
# brighten(dst, src, count, amount) sets dst[i] = min(src[i] + amount, 255).
# Both buffers are 16-byte aligned, and count is a multiple of 128 above 0.

        .equ    dst, 3
        .equ    src, 4
        .equ    count, 5
        .equ    amount, 6
        .equ    widen_hi, 7
        .equ    low_bytes, 8
        .equ    sums, 9
        .equ    carries, 10
        .equ px0, 20;    .equ px1, 21;    .equ px2, 22;    .equ px3, 23
        .equ px4, 24;    .equ px5, 25;    .equ px6, 26;    .equ px7, 27
        .equ hi0, 30;    .equ hi1, 31;    .equ hi2, 32;    .equ hi3, 33
        .equ hi4, 34;    .equ hi5, 35;    .equ hi6, 36;    .equ hi7, 37
        .equ lo0, 40;    .equ lo1, 41;    .equ lo2, 42;    .equ lo3, 43
        .equ lo4, 44;    .equ lo5, 45;    .equ lo6, 46;    .equ lo7, 47
        .equ over0, 50;  .equ over1, 51;  .equ over2, 52;  .equ over3, 53
        .equ over4, 54;  .equ over5, 55;  .equ over6, 56;  .equ over7, 57

        .text
        .align  3
        .global brighten
        .type   brighten, @function
brighten:
        ilh     $sums, 0x0203                   # to copy the amount to every halfword
        hbrr    repeat, scan
        shufb   $amount, $amount, $amount, $sums
        lqr     $widen_hi, widen_hi_pattern
        ilh     $low_bytes, 0x00ff
        lqr     $sums, sums_pattern
        lqr     $carries, carries_pattern

        .align  3
# spuvis: 128 pixels
scan:
        lqd     $px0, 0($src)                   # 16 pixels
        lqd     $px1, 16($src)
        lqd     $px2, 32($src)
        lqd     $px3, 48($src)
        ai      $count, $count, -128
        hbrp                                    # guards a long hinted stretch against a hardware hang
        nop
        lqd     $px4, 64($src)
        and     $lo0, $px0, $low_bytes          # pixels 1, 3, 5 ... as halfwords
        lqd     $px5, 80($src)
        and     $lo1, $px1, $low_bytes
        lqd     $px6, 96($src)
        and     $lo2, $px2, $low_bytes
        lqd     $px7, 112($src)
        ai      $src, $src, 128
        shufb   $hi0, $px0, $px0, $widen_hi     # pixels 0, 2, 4 ... as halfwords
        and     $lo3, $px3, $low_bytes
        shufb   $hi1, $px1, $px1, $widen_hi
        ah      $lo0, $lo0, $amount             # 9-bit sums
        shufb   $hi2, $px2, $px2, $widen_hi
        and     $lo4, $px4, $low_bytes
        hbrp
        ah      $hi0, $hi0, $amount
        shufb   $hi3, $px3, $px3, $widen_hi
        ah      $hi1, $hi1, $amount
        shufb   $hi4, $px4, $px4, $widen_hi
        ah      $hi2, $hi2, $amount
        shufb   $hi5, $px5, $px5, $widen_hi
        ah      $lo1, $lo1, $amount
        shufb   $hi6, $px6, $px6, $widen_hi
        ah      $hi3, $hi3, $amount
        shufb   $hi7, $px7, $px7, $widen_hi
        ah      $hi4, $hi4, $amount
        shufb   $over0, $hi0, $lo0, $carries    # 1 where a sum passed 255
        ah      $hi5, $hi5, $amount
        shufb   $over1, $hi1, $lo1, $carries
        ah      $hi6, $hi6, $amount
        shufb   $px0, $hi0, $lo0, $sums         # the low 8 bits of each sum
        ah      $hi7, $hi7, $amount
        shufb   $px1, $hi1, $lo1, $sums
        and     $lo5, $px5, $low_bytes
        ah      $lo2, $lo2, $amount
        and     $lo6, $px6, $low_bytes
        lnop
        ah      $lo3, $lo3, $amount
        shufb   $over2, $hi2, $lo2, $carries
        and     $lo7, $px7, $low_bytes
        shufb   $px2, $hi2, $lo2, $sums
        ah      $lo4, $lo4, $amount
        shufb   $over3, $hi3, $lo3, $carries
        ah      $lo5, $lo5, $amount
        shufb   $px3, $hi3, $lo3, $sums
        ah      $lo6, $lo6, $amount
        shufb   $over4, $hi4, $lo4, $carries
        ah      $lo7, $lo7, $amount
        shufb   $over5, $hi5, $lo5, $carries
        ceqbi   $over0, $over0, 1               # 0xff where there was a carry
        shufb   $over6, $hi6, $lo6, $carries
        ceqbi   $over1, $over1, 1
        shufb   $over7, $hi7, $lo7, $carries
        ceqbi   $over2, $over2, 1
        shufb   $px4, $hi4, $lo4, $sums
        ceqbi   $over3, $over3, 1
        shufb   $px5, $hi5, $lo5, $sums
        ceqbi   $over4, $over4, 1
        shufb   $px6, $hi6, $lo6, $sums
        ceqbi   $over5, $over5, 1
        shufb   $px7, $hi7, $lo7, $sums
        ceqbi   $over6, $over6, 1
        ceqbi   $over7, $over7, 1
        or      $px0, $px0, $over0              # saturate
        or      $px1, $px1, $over1
        or      $px2, $px2, $over2
        stqd    $px0, 0($dst)
        or      $px3, $px3, $over3
        stqd    $px1, 16($dst)
        or      $px4, $px4, $over4
        stqd    $px2, 32($dst)
        or      $px5, $px5, $over5
        stqd    $px3, 48($dst)
        or      $px6, $px6, $over6
        stqd    $px4, 64($dst)
        or      $px7, $px7, $over7
        stqd    $px5, 80($dst)
        stqd    $px6, 96($dst)
        stqd    $px7, 112($dst)
        ai      $dst, $dst, 128
repeat:
        brnz    $count, scan
        bi      $lr
        .size   brighten, . - brighten

# A shuffle pattern numbers the bytes of its two sources from 0 to 31; 0x80 gives a zero.
        .section .rodata
        .align  4
widen_hi_pattern:
        .byte   0x80, 0, 0x80, 2, 0x80, 4, 0x80, 6, 0x80, 8, 0x80, 10, 0x80, 12, 0x80, 14
sums_pattern:
        .byte   1, 17, 3, 19, 5, 21, 7, 23, 9, 25, 11, 27, 13, 29, 15, 31
carries_pattern:
        .byte   0, 16, 2, 18, 4, 20, 6, 22, 8, 24, 10, 26, 12, 28, 14, 30

# What Run does: brighten a random image of 1024x32 pixels.
# spuvis: run --entry brighten --reg 3=0x20000 --reg 4=0x10000 --reg 5=32768 --reg 6=77
# spuvis: run --load 0x10000=random:32768 --dump 0x20000:32
