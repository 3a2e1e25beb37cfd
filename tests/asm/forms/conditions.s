# Each branch that is taken stores the next number.
start:	.if	0
	.if	1
	.error	"skipped"
	.endif
	.err
	.abort
	.elseif	0
	.long	0
	.elseif	1
	.long	1
	.else
	.long	0
	.endif
	.ifne	. - start - 4
	.elsec
	.long	2
	.endc
	.iflt	-1 ; .long 3 ; .endif
	.ifle	0 ; .long 4 ; .endif
	.ifgt	0 ; .long 0 ; .endif
	.ifge	0 ; .long 5 ; .endif
	.ifdef	start ; .long 6 ; .endif
	.ifndef	finish ; .long 7 ; .endif
	.ifnotdef start ; .long 0 ; .endif
	.ifb ; .long 8 ; .endif
	.ifnb	x ; .long 9 ; .endif
	.ifc	a , a ; .long 10 ; .endif
	.ifnc	a, A ; .long 11 ; .endif
	.ifeqs	"a", "a" ; .long 12 ; .endif
	.ifnes	"a", "b" ; .long 13 ; .endif
	.if	$3 == $3 && $3 != $4 ; .long 14 ; .endif
	.if	unset == 1 ; .long 0 ; .endif
finish:	.end
This is not read.
