# DMA with one buffer.
# main(image, size) inverts an image in main memory, 4096 bytes at a time: get, wait, compute, put, wait.
# Run it and look at the strip: the SPU and the DMA take turns. dma-double.s lets them work together.
#
# spuvis: run --reg 3=0x100000 --reg 4=65536 --memory 0x100000=random:65536 --dump-memory 0x100000:32

        .equ    CHUNK, 4096
        .equ    GET, 0x40
        .equ    PUT, 0x20
        .equ    ALL, 2

        .equ    image, 3                        # the chunk's address in main memory
        .equ    left, 4
        .equ    buffer, 5
        .equ    tag, 6
        .equ    chunk, 7
        .equ    scratch, 8
        .equ    at, 9
        .equ    count, 10
        .equ    px, 11

        .macro  dma     command, local, address, group
        wrch    $MFC_LSA, \local
        wrch    $MFC_EAL, \address
        wrch    $MFC_Size, $chunk
        wrch    $MFC_TagID, \group
        il      $scratch, \command
        wrch    $MFC_Cmd, $scratch
        .endm

        .macro  wait_for group
        il      $scratch, 1
        shl     $scratch, $scratch, \group
        wrch    $MFC_WrTagMask, $scratch
        il      $scratch, ALL
        wrch    $MFC_WrTagUpdate, $scratch
        rdch    $scratch, $MFC_RdTagStat
        .endm

        .text
        .global main
        .type   main, @function
main:
        il      $chunk, CHUNK
        ila     $buffer, buffers
        il      $tag, 0
        hbrr    invert_repeat, invert
next_chunk:
        dma     GET, $buffer, $image, $tag
        wait_for $tag

        ori     $at, $buffer, 0
        ori     $count, $chunk, 0
        .align  3
# spuvis: 16 pixels
invert:
        ai      $count, $count, -16
        lqd     $px, 0($at)
        ai      $at, $at, 16
        lnop
        nor     $px, $px, $px
        stqd    $px, -16($at)
invert_repeat:
        brnz    $count, invert

        dma     PUT, $buffer, $image, $tag
        wait_for $tag
        a       $image, $image, $chunk
        sf      $left, $chunk, $left
        brnz    $left, next_chunk

        il      $3, 0
        bi      $lr
        .size   main, . - main

        .bss
        .align  7                               # DMA is fastest between multiples of 128
buffers:
        .space  CHUNK
