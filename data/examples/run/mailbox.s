# A mailbox server.
# It reads two numbers from the inbound mailbox, answers with their greatest common divisor, and waits
# for the next pair. The run ends when the mail does.
#
# spuvis: run --mailbox 12,18,35,14,1071,462

        .equ    first, 3
        .equ    second, 4
        .equ    larger, 5
        .equ    least, 6
        .equ    most, 7

        .text
        .global _start
        .type   _start, @function
_start:
        hbrr    reduce_repeat, reduce
serve:
        rdch    $first, $SPU_RdInMbox           # blocks until there is mail
        rdch    $second, $SPU_RdInMbox
        brz     $first, answer

# Take the smaller number from the larger until nothing is left.
reduce:
        clgt    $larger, $first, $second
        selb    $least, $first, $second, $larger
        selb    $most, $second, $first, $larger
        ori     $first, $least, 0
        sf      $second, $least, $most
reduce_repeat:
        brnz    $first, reduce

answer:
        wrch    $SPU_WrOutMbox, $second
        br      serve
        .size   _start, . - _start
