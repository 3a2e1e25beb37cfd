# A seed with the syntax that the examples have no use for.
	.file	1 "k.c"
	.equ	count, 4
	.macro	step to:req, by=1, rest:vararg
	.ifb	\rest
	ai	$\to, $\to, \by		/* a comment */
	.else
	step	\rest
	.endif
.Lnext\@:
	.endm

	.section .text.tour, "ax", @progbits
	.global	tour
	.type	tour, @function
tour:	.loc	1 7
	hbrr	2f, 1f
	ila	$12, table; ilhu $5, text@h; iohl $5, text@l
1:	.rept	2
	step	3, 16, 6
	.endr
	.irp	reg, 7, 8
	lqd	$\reg, (\reg - 7) << 4($sp)
	.endr
	.irpc	digit, 12
	rotqbyi	$9, $9, \digit
	.endr
	.if	count > 3 && 'a' == 97
	wrch	$MFC_Cmd, $count
	.endif
2:	brnz	$count, 1b
	lqx	$2, $12, $3
	bi	$2
	.p2align 4
table:	.long	1b - table, 2b - table, elsewhere + 4
	.size	tour, . - tour

	.pushsection .data
	.weak	text
text:	.asciz	"a\n\x41"
	.balign	8, 0xff
	.fill	2, 4, -1
	.double	1.5e3
	.uleb128 300
	.org	. + 8
	.popsection
	.comm	buffer, 128, 16
	.lcomm	scratch, 32

	.section .debug_line
	.long	4f - 3f
3:	.short	2
	.long	6f - 5f
5:	.byte	1, 1, -5, 14, 10, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0
	.string	"k.c"
	.byte	0, 0, 0, 0
6:	.byte	0, 5, 2
	.long	tour
	.byte	3, 6, 1, 2, 8, 0, 1, 1
4:
