# Step 2: 16 pixels at a time.
# The SPU has no byte add, so the pixels are widened to halfwords, added, and packed again.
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
        .equ    px, 11
        .equ    hi, 12
        .equ    lo, 13
        .equ    over, 14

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
# spuvis: 16 pixels
scan:
        ai      $count, $count, -16
        lqd     $px, 0($src)                    # 16 pixels
        ai      $src, $src, 16
        shufb   $hi, $px, $px, $widen_hi        # pixels 0, 2, 4 ... as halfwords
        shufb   $lo, $px, $px, $widen_lo        # pixels 1, 3, 5 ... as halfwords
        ah      $hi, $hi, $amount               # 9-bit sums
        ah      $lo, $lo, $amount
        shufb   $over, $hi, $lo, $carries       # 1 where a sum passed 255
        shufb   $px, $hi, $lo, $sums            # the low 8 bits of each sum
        gbb     $over, $over                    # the carries, a bit each
        fsmb    $over, $over                    # 0xff where there was one
        or      $px, $px, $over                 # saturate
        nop
        stqd    $px, 0($dst)
        ai      $dst, $dst, 16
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
