# Fetches a buffer from the address in $4, works on it, and sends it back.
# spuvis: run --reg 4=u64:0x10000 --memory 0x10000=random:128 --dump-memory 0x10000:128

        .equ    address, 4
        .equ    command, 5
        .equ    scratch, 6
        .equ    SIZE, 128
        .equ    GET, 0x40
        .equ    PUT, 0x20

        .text
        .align  3
        .global main
main:
        il      $command, GET
        brsl    $lr, transfer

        lqa     $scratch, buffer
        xorbi   $scratch, $scratch, 0xff
        stqa    $scratch, buffer

        il      $command, PUT
        brsl    $lr, transfer
        stop    0x2000

# Carries out $command on the whole buffer with tag 0, and waits for it.
transfer:
        ila     $scratch, buffer
        wrch    $MFC_LSA, $scratch
        wrch    $MFC_EAH, $address
        rotqbyi $scratch, $address, 4
        wrch    $MFC_EAL, $scratch
        il      $scratch, SIZE
        wrch    $MFC_Size, $scratch
        il      $scratch, 0
        wrch    $MFC_TagID, $scratch
        wrch    $MFC_Cmd, $command
        il      $scratch, 1
        wrch    $MFC_WrTagMask, $scratch
        il      $scratch, 2
        wrch    $MFC_WrTagUpdate, $scratch
        rdch    $scratch, $MFC_RdTagStat
        bi      $lr

        .bss
        .align  7
buffer: .space  SIZE
