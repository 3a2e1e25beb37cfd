# A branch against compare-and-select.
# Two functions add up the positive ones among 1024 random numbers, one to a quadword. A branch on
# random data is taken half of the time, and each time costs 18 cycles. Run it, and compare the two
# functions in the profile.
#
# spuvis: run --load numbers=random:16384

        .equ    COUNT, 1024

        .equ    at, 3
        .equ    left, 4
        .equ    sum, 5
        .equ    number, 6
        .equ    positive, 7
        .equ    more, 8
        .equ    first_sum, 80

        .text
        .global main
        .type   main, @function
main:
        stqd    $lr, 16($sp)
        stqd    $first_sum, -16($sp)
        stqd    $sp, -48($sp)
        ai      $sp, $sp, -48

        ila     $at, numbers
        il      $left, COUNT
        brsl    $lr, with_branch
        ori     $first_sum, $3, 0

        ila     $at, numbers
        il      $left, COUNT
        brsl    $lr, with_select

        ori     $5, $3, 0
        ori     $4, $first_sum, 0
        ila     $3, report
        brsl    $lr, printf

        il      $3, 0
        ai      $sp, $sp, 48
        lqd     $lr, 16($sp)
        lqd     $first_sum, -16($sp)
        bi      $lr
        .size   main, . - main

        .align  3
        .type   with_branch, @function
with_branch:
        il      $sum, 0
        hbrr    branch_repeat, branch_loop
branch_loop:
        ai      $left, $left, -1
        lqd     $number, 0($at)
        ai      $at, $at, 16
        cgti    $positive, $number, 0
        brz     $positive, branch_repeat
        a       $sum, $sum, $number
branch_repeat:
        brnz    $left, branch_loop
        ori     $3, $sum, 0
        bi      $lr
        .size   with_branch, . - with_branch

        .align  3
        .type   with_select, @function
with_select:
        il      $sum, 0
        hbrr    select_repeat, select_loop
select_loop:
        ai      $left, $left, -1
        lqd     $number, 0($at)
        ai      $at, $at, 16
        cgti    $positive, $number, 0
        a       $more, $sum, $number            # add in any case,
        nop
        selb    $sum, $sum, $more, $positive    # and keep the result or not
select_repeat:
        brnz    $left, select_loop
        ori     $3, $sum, 0
        bi      $lr
        .size   with_select, . - with_select

        .section .rodata
report:
        .string "with a branch: %u\nwith selb:     %u\n"

        .bss
        .align  4
numbers:
        .space  16 * COUNT
