# add_one(out, in, count): adds 1 to each word of count quadwords.
# spuvis: run --entry add_one --reg 3=0x2000 --reg 4=0x1000 --reg 5=4
# spuvis: run --load 0x1000=random:64 --dump 0x2000:64:u32

        .equ    out, 3
        .equ    in, 4
        .equ    count, 5
        .equ    value, 6

        .text
        .align  3
        .global add_one
        .type   add_one, @function
add_one:
        hbrr    again, next
        biz     $count, $lr
next:   # spuvis: 4 words
        ai      $count, $count, -1
        lqd     $value, 0($in)
        ai      $in, $in, 16
        ai      $value, $value, 1
        stqd    $value, 0($out)
        ai      $out, $out, 16
again:  brnz    $count, next
        bi      $lr
        .size   add_one, . - add_one
