# Step 3: step 2 unrolled four times.
# Four independent chains, numbered 0 to 3, fill the cycles in which one of them would wait.
#
# brighten(dst, src, count, amount) sets dst[i] = min(src[i] + amount, 255).
# Both buffers are 16-byte aligned, and count is a multiple of 128 above 0.

        .equ    dst, 3
        .equ    src, 4
        .equ    count, 5
        .equ    amount, 6
        .equ    widen_hi, 7
        .equ    widen_lo, 8
        .equ    sums, 9
        .equ    carries, 10
        .equ px0, 20;    .equ px1, 21;    .equ px2, 22;    .equ px3, 23
        .equ hi0, 30;    .equ hi1, 31;    .equ hi2, 32;    .equ hi3, 33
        .equ lo0, 40;    .equ lo1, 41;    .equ lo2, 42;    .equ lo3, 43
        .equ over0, 50;  .equ over1, 51;  .equ over2, 52;  .equ over3, 53

        .text
        .align  3
        .global brighten
        .type   brighten, @function
brighten:
        ilh     $sums, 0x0203                   # to copy the amount to every halfword
        hbrr    repeat, scan
        shufb   $amount, $amount, $amount, $sums
        lqr     $widen_hi, widen_hi_pattern
        lqr     $widen_lo, widen_lo_pattern
        lqr     $sums, sums_pattern
        lqr     $carries, carries_pattern

        .align  3
# spuvis: 64 pixels
scan:
        lqd     $px0, 0($src)                   # 16 pixels
        lqd     $px1, 16($src)
        lqd     $px2, 32($src)
        lqd     $px3, 48($src)
        ai      $count, $count, -64
        hbrp                                    # guards a long hinted stretch against a hardware hang
        ai      $src, $src, 64
        shufb   $lo0, $px0, $px0, $widen_lo     # pixels 1, 3, 5 ... as halfwords
        shufb   $lo1, $px1, $px1, $widen_lo
        shufb   $hi0, $px0, $px0, $widen_hi     # pixels 0, 2, 4 ... as halfwords
        nop
        shufb   $lo2, $px2, $px2, $widen_lo
        ah      $lo0, $lo0, $amount             # 9-bit sums
        shufb   $hi1, $px1, $px1, $widen_hi
        ah      $lo1, $lo1, $amount
        shufb   $lo3, $px3, $px3, $widen_lo
        ah      $hi0, $hi0, $amount
        shufb   $hi2, $px2, $px2, $widen_hi
        ah      $lo2, $lo2, $amount
        shufb   $hi3, $px3, $px3, $widen_hi
        ah      $hi1, $hi1, $amount
        hbrp
        ah      $lo3, $lo3, $amount
        shufb   $over0, $hi0, $lo0, $carries    # 1 where a sum passed 255
        ah      $hi2, $hi2, $amount
        shufb   $over1, $hi1, $lo1, $carries
        ah      $hi3, $hi3, $amount
        shufb   $px0, $hi0, $lo0, $sums         # the low 8 bits of each sum
        shufb   $over2, $hi2, $lo2, $carries
        shufb   $over3, $hi3, $lo3, $carries
        shufb   $px1, $hi1, $lo1, $sums
        shufb   $px2, $hi2, $lo2, $sums
        shufb   $px3, $hi3, $lo3, $sums
        gbb     $over0, $over0                  # the carries, a bit each
        gbb     $over1, $over1
        gbb     $over2, $over2
        gbb     $over3, $over3
        fsmb    $over0, $over0                  # 0xff where there was one
        fsmb    $over1, $over1
        fsmb    $over2, $over2
        fsmb    $over3, $over3
        or      $px0, $px0, $over0              # saturate
        or      $px1, $px1, $over1
        lnop
        or      $px2, $px2, $over2
        stqd    $px0, 0($dst)
        or      $px3, $px3, $over3
        stqd    $px1, 16($dst)
        stqd    $px2, 32($dst)
        stqd    $px3, 48($dst)
        ai      $dst, $dst, 64
repeat:
        brnz    $count, scan
        bi      $lr
        .size   brighten, . - brighten

# A shuffle pattern numbers the bytes of its two sources from 0 to 31; 0x80 gives a zero.
        .section .rodata
        .align  4
widen_hi_pattern:
        .byte   0x80, 0, 0x80, 2, 0x80, 4, 0x80, 6, 0x80, 8, 0x80, 10, 0x80, 12, 0x80, 14
widen_lo_pattern:
        .byte   0x80, 1, 0x80, 3, 0x80, 5, 0x80, 7, 0x80, 9, 0x80, 11, 0x80, 13, 0x80, 15
sums_pattern:
        .byte   1, 17, 3, 19, 5, 21, 7, 23, 9, 25, 11, 27, 13, 29, 15, 31
carries_pattern:
        .byte   0, 16, 2, 18, 4, 20, 6, 22, 8, 24, 10, 26, 12, 28, 14, 30

# What Run does: brighten a random image of 1024x32 pixels.
# spuvis: run --entry brighten --reg 3=0x20000 --reg 4=0x10000 --reg 5=32768 --reg 6=77
# spuvis: run --load 0x10000=random:32768 --dump 0x20000:32
