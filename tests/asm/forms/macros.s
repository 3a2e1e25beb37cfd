# How arguments are separated, named and pasted, and how expansions nest.
	.macro	pair a, b=7
	.long	\a, \b
	.endm
	pair	1 2
	pair	1 + 1, 2
	pair	1 -2
	pair	(1 + 1), 2
	pair	7 % 2
	pair	"1 + 1" "2"
	PAIR	b=1, a=2
	pair	3,
	.macro	load register address
	lqd	\register, \address
	.endm
	load	$3 16($4)
	.macro	listed first:req, rest:vararg
	.long	\first\()0, \rest
	.endm
	listed	1, 2, 3
	.macro	quoted words
	.ascii	"\words"
	.endm
	quoted	"a;b#"
	.macro	numbered
label\@:	br	label\@
	.long	\@
	.endm
	numbered ; numbered
	.macro	down n
	.ifeq	\n
	.exitm
	.endif
	.long	\n
	down	"(\n - 1)"
	.mexit
	stop
	.endm
	down	3
	.macro	maker name, value
	.macro	\name
	.long	\value
	.endm
	.endm
	maker	lnop, 4
	lnop
	.purgem	lnop
	lnop
	.macro	run statements
	\statements
	.endm
	run	"again: nop ; br again"
	i = 0
	.rept	2
	.rep	2
	stqd	$(80 + i), -16 * (i + 1)($sp)
	i = i + 1
	.endr
	.endr
	.irp	r, 3, 4 5
	.irpc	digit, 12
	il	$\r, \r\digit
	.endr
	.endr
	.irep	none
	.long	1\none
	.endr
	.irepc	c, 45
	.long	\c
	.endr
	.altmacro
	.macro	bare value
	local	top
top:	.long	value
	br	top
	.endm
	bare	%i * 2
	bare	<1+2>
	.noaltmacro
