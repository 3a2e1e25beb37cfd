# Where sections, subsections and reserved storage come to lie.
	.text	1
	.align	3
second:	br	third
	.subsection 2
third:	br	own
	.text
	.long	second, constant, string, variable, zeros, small, large, placed, hidden, shared, field, size
	.section .text.own, "ax", @progbits
own:	.long	variable - .
	.data
	.byte	1
	.data	1
variable: .long	2
	.pushsection .rodata.str1.1, "aMS", @progbits, 1
string:	.string	"x"
	.sect	".rodata"
	.balign	32
constant: .long	3
	.previous
	.string	"y"
	.popsection
	.section.s .bss
	.space	3
zeros:	.space	2
	.lcomm	small, 1
	.lcomm	large, 20
	.bss	placed, 3, 16
	.local	hidden
	.common	hidden, 5, 4
	.comm	shared, 100
	.common.s shared, 100
	.xcom	shared, 100
	.struct	4
	.space	4
field:	.offset	field + 8
size:	.sect.s	.note.GNU-stack, "", @progbits
