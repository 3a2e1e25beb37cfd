# When a symbol takes its value, and which label a number means.
	.long	a
	.set	a, 1
	.long	a
	.set	a, a + 1
	.long	a
	.equ	b, c + 1
	.def	c, 1
	.eqv	d, c + 1
	e == c * 2
	c = 5
	.long	b, d * 2, e
	.equiv	f, 9
	.long	f
1:	br	1b
	br	1f
1:	br	1b
	br	1$
1$:	nop
scope:	br	1$
	nop
1$:	br	"two words"
"two words": same: same: br same
spaced	: br	spaced
	.set	place, .
	br	place
	.set	place, . + 8
	br	place
	.weakref alias, scope
	br	alias
	.long	(last - scope) / 4, -(scope - last), last > scope, .text + 4
	.reloc	., SPU_ADDR18, last
	ila	$3, 0
	.global	scope, last
	.globl	a
	.xdef	b
	.weak	absent
	.extern	elsewhere
	.xref	elsewhere
	.hidden	scope
	.internal last
	.protected same
	.type	scope, @function
	.type	last STT_OBJECT
	.size	scope, . - scope
last:	ila	$3, absent
