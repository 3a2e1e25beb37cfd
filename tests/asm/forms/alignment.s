# Padding in code, with and without a fill and a limit.
	.byte	1, 2, 3, 4, 5
	.align	3
	stop
	.align	4, , 8
	stop
	.align	4, , 12
	stop
	.p2align
	.balign	0
	.align
	stop
	.align	3, 0xff
	.short	1
	.balignw 16, 0x1234
	stop
	.balignl 16, 0x40200000
	.byte	1
	.balign	2
	.p2alignw 3, 0x5678
	.long	1
	.p2alignl 5, 0x9abcdef0
	.p2align 2
	.org	. + 8, 0xee
	. = . + 4
mark:	.org	mark + 8
	.align	6
	stop
