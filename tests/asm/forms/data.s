# Every directive that stores bytes. They stand in .text, where words are compared.
	.byte	1, -1, 'a, 'b', '\n, '\\, '#, ';
	.2byte	0x1234
	.half	-2
	.hword	3
	.short	end - start
	.4byte	0b101, 017, 0XaB, 1L
	.int	-1
	.long	start, end + 4, .
	.word	7, end - .
start:	.8byte	1 << 40
	.quad	-1, 0xffffffff
	.octa	1, -1, 0x112233445566778899aabbccddeeff00, -0x10000000000000000, 1 + 2, -(3), 1 << 63
	.dc	1, 2
	.dc.b	1, 2, 3, 4
	.dc.w	5, 6
	.dc.l	7
	.dc.a	end
	.uleb128 0, 127, 128, 0xffffffff, end - start
	.sleb128 -1, 63, 64, -64, -65
	.float	1, -0.0, 0.1, 1e-40, 3.4028235e38, 16777217, 8388609.5, 0f1.5, 0e2.5, inf, -inf, nan, snan, 0f:3f8
	.ffloat	.5
	.single	1.e3
	.dc.s	- 2
	.double	0.1, 1e308, 5e-324, nan, 0d2.5
	.dfloat	-3
	.dc.d	4
	.ascii	"a\n\t\\\"\101\x41\0", "b" "c", "d;e#f/*g*/"
	.asciz	"a" "b", "c"
	.string	"d"
	.string8 "e"
	.string16 "fg"
	.string32 "h"
	.string64 "i"
	.space	3, 0xab
	.skip	later
	.zero	2
	.fill	2, 2, 0x1234
	.fill	1, 8, 0x11223344
	.fill	3, 3, 0x123456
	.fill	later
	.dcb	2, 3
	.dcb.b	3, 1
	.dcb.w	1, 2
	.dcb.l	2, 9
	.dcb.s	2, 1.5
	.dcb.d	1, 2.5
	.ds	1
	.ds.b	2
	.ds.w	2, 7
	.ds.l	1, 5
	.ds.s	1
	.ds.d	1, 3
	.ds.p	1
	.ds.x	1
	.incbin	"registers.inc", 2, 9
end:	.align	2
	later = 5
