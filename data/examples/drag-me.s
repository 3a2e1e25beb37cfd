# Drag me: one load comes too late, and both pipes wait for it.
# Pick it up and drop it among the other loads. Then try to drop it below the instruction that uses it.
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
        ilh     $low_bytes, 0x00ff
        lqr     $sums, sums_pattern
        lqr     $carries, carries_pattern

        .align  3
# spuvis: 64 pixels
scan:
        lqd     $px0, 0($src)                   # 16 pixels
        lqd     $px1, 16($src)
        lqd     $px2, 32($src)
        ai      $count, $count, -64
        hbrp                                    # guards a long hinted stretch against a hardware hang
        lnop
        and     $lo0, $px0, $low_bytes          # pixels 1, 3, 5 ... as halfwords
        shufb   $hi0, $px0, $px0, $widen_hi     # pixels 0, 2, 4 ... as halfwords
        and     $lo1, $px1, $low_bytes
        shufb   $hi1, $px1, $px1, $widen_hi
        ah      $lo0, $lo0, $amount             # 9-bit sums
        shufb   $hi2, $px2, $px2, $widen_hi
        ah      $lo1, $lo1, $amount
        lqd     $px3, 48($src)                  # too late: drag this up
        ai      $src, $src, 64
        shufb   $hi3, $px3, $px3, $widen_hi
        ah      $hi0, $hi0, $amount
        hbrp
        ah      $hi1, $hi1, $amount
        lnop
        ah      $hi2, $hi2, $amount
        shufb   $over0, $hi0, $lo0, $carries    # 1 where a sum passed 255
        ah      $hi3, $hi3, $amount
        shufb   $over1, $hi1, $lo1, $carries
        and     $lo2, $px2, $low_bytes
        shufb   $px0, $hi0, $lo0, $sums         # the low 8 bits of each sum
        and     $lo3, $px3, $low_bytes
        shufb   $px1, $hi1, $lo1, $sums
        ah      $lo2, $lo2, $amount
        ah      $lo3, $lo3, $amount
        ceqbi   $over0, $over0, 1               # 0xff where there was a carry
        shufb   $over2, $hi2, $lo2, $carries
        ceqbi   $over1, $over1, 1
        shufb   $over3, $hi3, $lo3, $carries
        or      $px0, $px0, $over0              # saturate
        shufb   $px2, $hi2, $lo2, $sums
        or      $px1, $px1, $over1
        shufb   $px3, $hi3, $lo3, $sums
        ceqbi   $over2, $over2, 1
        stqd    $px0, 0($dst)
        ceqbi   $over3, $over3, 1
        stqd    $px1, 16($dst)
        or      $px2, $px2, $over2
        or      $px3, $px3, $over3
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
sums_pattern:
        .byte   1, 17, 3, 19, 5, 21, 7, 23, 9, 25, 11, 27, 13, 29, 15, 31
carries_pattern:
        .byte   0, 16, 2, 18, 4, 20, 6, 22, 8, 24, 10, 26, 12, 28, 14, 30

# What Run does: brighten a random image of 1024x32 pixels.
# spuvis: run --entry brighten --reg 3=0x20000 --reg 4=0x10000 --reg 5=32768 --reg 6=77
# spuvis: run --load 0x10000=random:32768 --dump 0x20000:32
