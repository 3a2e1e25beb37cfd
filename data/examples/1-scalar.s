# Step 1: brighten an 8-bit image, one pixel at a time.
# The SPU only loads and stores whole quadwords, so most of this loop fishes a byte out and puts it back.
#
# brighten(dst, src, count, amount) sets dst[i] = min(src[i] + amount, 255).
# Both buffers are 16-byte aligned, and count is a multiple of 128 above 0.

        .equ    dst, 3
        .equ    src, 4
        .equ    count, 5
        .equ    amount, 6
        .equ    px, 7
        .equ    turn, 8
        .equ    over, 9
        .equ    quad, 10
        .equ    slot, 11

        .text
        .align  3
        .global brighten
        .type   brighten, @function
brighten:
        hbrr    repeat, scan

        .align  3
# spuvis: 1 pixel
scan:
        ai      $turn, $src, 13                 # brings the pixel to byte 3
        lqd     $px, 0($src)
        ai      $src, $src, 1
        lqd     $quad, 0($dst)                  # the result and its 15 neighbours
        ai      $count, $count, -1
        cbd     $slot, 0($dst)                  # where it goes among them
        nop
        rotqby  $px, $px, $turn
        andi    $px, $px, 255
        a       $px, $px, $amount
        cgti    $over, $px, 255
        or      $px, $px, $over                 # saturate
        shufb   $quad, $px, $quad, $slot
        stqd    $quad, 0($dst)
        ai      $dst, $dst, 1
repeat:
        brnz    $count, scan
        bi      $lr
        .size   brighten, . - brighten

# What Run does: brighten a random image of 1024x32 pixels.
# spuvis: run --entry brighten --reg 3=0x20000 --reg 4=0x10000 --reg 5=32768 --reg 6=77
# spuvis: run --load 0x10000=random:32768 --dump 0x20000:32
