# An image kernel in a whole program.
# main draws a ramp into a 1024x32 image, brightens it row by row, and prints a few pixels.
# Run it: the profile shows which of the loops matters, and the gutter which of its lines.

        .equ    WIDTH, 1024
        .equ    HEIGHT, 32
        .equ    AMOUNT, 77

        .text
        .global main
        .type   main, @function
main:
        stqd    $lr, 16($sp)
        stqd    $sp, -32($sp)
        ai      $sp, $sp, -32

        ila     $3, image
        ila     $4, WIDTH * HEIGHT
        brsl    $lr, draw_ramp

        ila     $3, image
        il      $4, WIDTH
        il      $5, HEIGHT
        il      $6, AMOUNT
        brsl    $lr, brighten

        ila     $3, report
        lqr     $4, image                       # pixels 0 to 3 are in the preferred slot
        lqr     $5, image + 176
        brsl    $lr, printf

        il      $3, 0
        ai      $sp, $sp, 32
        lqd     $lr, 16($sp)
        bi      $lr
        .size   main, . - main

# draw_ramp(image, count) sets image[i] = i % 256.
        .type   draw_ramp, @function
draw_ramp:
        hbrr    ramp_repeat, ramp
        lqr     $5, ramp_start
        ilh     $6, 0x1010
ramp:
        andbi   $7, $5, 0xf0
        ceqbi   $7, $7, 0xf0                    # the last 16 values, after which it starts again
        stqd    $5, 0($3)
        andbi   $8, $5, 0x0f
        a       $5, $5, $6
        selb    $5, $5, $8, $7
        ai      $4, $4, -16
        ai      $3, $3, 16
ramp_repeat:
        brnz    $4, ramp
        bi      $lr
        .size   draw_ramp, . - draw_ramp

# brighten(image, width, height, amount) sets each pixel to min(pixel + amount, 255).
# A pixel gains the amount or the room that it has left, whichever is less, so no sum carries into the next.
        .equ    at, 3
        .equ    width, 4
        .equ    height, 5
        .equ    amount, 6
        .equ    left, 7
        .equ    px, 8
        .equ    room, 9
        .equ    fits, 10

        .type   brighten, @function
brighten:
        ilh     $room, 0x0303
        shufb   $amount, $amount, $amount, $room
        hbrr    pixels_repeat, pixels
row:
        ori     $left, $width, 0
        .align  3
# spuvis: 16 pixels
pixels:
        ai      $left, $left, -16
        lqd     $px, 0($at)
        nor     $room, $px, $px                 # 255 - pixel
        clgtb   $fits, $room, $amount
        selb    $room, $room, $amount, $fits
        a       $px, $px, $room
        stqd    $px, 0($at)
        ai      $at, $at, 16
pixels_repeat:
        brnz    $left, pixels
        ai      $height, $height, -1
        brnz    $height, row
        bi      $lr
        .size   brighten, . - brighten

        .section .rodata
        .align  4
ramp_start:
        .byte   0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
report:
        .string "pixels 0 to 3 are %08x, and 176 to 179 are %08x\n"

        .bss
        .align  4
image:
        .space  WIDTH * HEIGHT
