# DMA with two buffers.
# main(image, size) inverts an image in main memory, as dma-single.s does. While it computes in one
# buffer, the other is written back and filled again. Run it and look at the strip: the waits are gone.
#
# spuvis: run --reg 3=0x100000 --reg 4=65536 --memory 0x100000=random:65536 --dump-memory 0x100000:32

        .equ    CHUNK, 4096
        .equ    GET, 0x40
        .equ    GET_FENCED, 0x42                # starts after the earlier commands of its tag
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
        .equ    other_buffer, 12
        .equ    other_tag, 13
        .equ    ahead, 14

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
        a       $other_buffer, $buffer, $chunk
        il      $other_tag, 1
        dma     GET, $buffer, $image, $tag
next_chunk:
        a       $ahead, $image, $chunk
        sf      $left, $chunk, $left
        brz     $left, compute
        dma     GET_FENCED, $other_buffer, $ahead, $other_tag
compute:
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
        ori     $image, $ahead, 0
        ori     $scratch, $buffer, 0            # swap the buffers and their tags
        ori     $buffer, $other_buffer, 0
        ori     $other_buffer, $scratch, 0
        xori    $tag, $tag, 1
        xori    $other_tag, $other_tag, 1
        brnz    $left, next_chunk

        wait_for $tag
        wait_for $other_tag
        il      $3, 0
        bi      $lr
        .size   main, . - main

        .bss
        .align  7                               # DMA is fastest between multiples of 128
buffers:
        .space  2 * CHUNK
