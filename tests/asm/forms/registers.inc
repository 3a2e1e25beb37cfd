# Names for operands.s.
	.set	count, 3
	.equ	first, 80
