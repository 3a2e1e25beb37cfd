# An unaligned load and store.
# The SPU ignores the low four bits of an address, without a word. This copies the 16 letters from
# "f" on to the fourth place of a row of dots, first naively and then properly. Run it: the naive
# copy gets two warnings and the wrong letters.

        .equ    to, 3
        .equ    from, 4
        .equ    low, 5
        .equ    high, 6
        .equ    offset, 7
        .equ    rest, 8
        .equ    value, 9
        .equ    mask, 10

        .text
        .global main
        .type   main, @function
main:
        stqd    $lr, 16($sp)
        stqd    $sp, -32($sp)
        ai      $sp, $sp, -32

        ila     $to, naive_row + 3
        ila     $from, letters + 5
        brsl    $lr, copy_naively

        ila     $to, proper_row + 3
        ila     $from, letters + 5
        brsl    $lr, copy_properly

        ila     $3, report
        ila     $4, naive_row
        ila     $5, proper_row
        brsl    $lr, printf

        il      $3, 0
        ai      $sp, $sp, 32
        lqd     $lr, 16($sp)
        bi      $lr
        .size   main, . - main

        .type   copy_naively, @function
copy_naively:
        lqd     $value, 0($from)
        stqd    $value, 0($to)
        bi      $lr
        .size   copy_naively, . - copy_naively

        .type   copy_properly, @function
copy_properly:
        # Load the two quadwords that hold the value, and shift its two parts together.
        andi    $offset, $from, 15
        lqd     $low, 0($from)
        ai      $rest, $offset, -16
        lqd     $high, 16($from)
        shlqby  $low, $low, $offset
        rotqmby $high, $high, $rest             # right, by 16 - offset bytes
        or      $value, $low, $high

        # Turn the value to its new offset, and merge each part into the quadword that it falls in.
        andi    $offset, $to, 15
        fsmbi   $mask, 0xffff
        sfi     $offset, $offset, 0
        lqd     $low, 0($to)
        lqd     $high, 16($to)
        rotqby  $value, $value, $offset
        rotqmby $mask, $mask, $offset           # ones from the offset on
        selb    $low, $low, $value, $mask
        selb    $high, $value, $high, $mask
        stqd    $low, 0($to)
        stqd    $high, 16($to)
        bi      $lr
        .size   copy_properly, . - copy_properly

        .section .rodata
        .align  4
letters:
        .ascii  "abcdefghijklmnopqrstuvwxyz012345"
report:
        .string "naive:  %s\nproper: %s\n"

        .data
        .align  4
naive_row:
        .string "........................"
        .align  4
proper_row:
        .string "........................"
