# Arguments come in $3, $4 and so on, and the result goes in $3.
# $2 to $79 are free to use; $80 to $127 must be kept.
# spuvis: run --entry sum --reg 3=40 --reg 4=2

        .text
        .align  3
        .global sum
        .type   sum, @function
sum:
        a       $3, $3, $4
        bi      $lr
        .size   sum, . - sum
