# The ways to write a register, a channel, an offset and half of a value.
	.include "registers.inc"
	il	count, count
	il	$count, 'a'
	il	$(first + 1), 0xffffffff
	il	$first + 1, -32768
	il	$010, 010
	a	3, 4, 5
	AI	$SP, $Fp, -16
	bi	lr
	lqd	$rp, 16 * (-1)($sp)
	stqd	$3, -8192 ( $count + 1 )
	lqd	$3, later($4)
	cwd	$3, -1($4)
	wrch	$ch21, $3
	wrch	mfc_cmd, $3
	rdch	$3, $SPU_RdInMbox
	rchcnt	$3, 29
	mfspr	$3, $sp5
	ilhu	$3, 0x87654321@h
	iohl	$3, 0x87654321@L
	ilhu	$3, here + 0x12340000@h
	iohl	$3, here + 4@l
	ilhu	$3, %hi(0x12345678)
	ila	$3, %pic(here)
here:	il	$3, here
	ai	$3, $3, here
	ilh	$3, here
	rotqbyi	$3, $3, here
	lqa	$3, here
	lqr	$3, -16
	br	16
	hbrr	8, . + 16
	hbra	here, here
	hbr	-1024, $3
	stop	; nop $3 ; iret ; fscrwr $3 ; heq $1, $2 ; hgti $1, 5 ;# optional operands
	lr	$3, /* a comment
		     over two lines */ $4
	later = 32
