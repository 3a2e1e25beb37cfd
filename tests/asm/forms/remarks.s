# Directives that store no byte of the program.
	.file	"scale.c"
	.file	1 "scale.c"
	.loc	1 12 3 is_stmt 0 discriminator 2
	.loc_mark_labels 0
	.brinfo	0, 0
	.func	scale
scale:	nop
	.endfunc
	.ident	"a compiler"
	.version "1"
	.symver	scale, scale@V1
	.line	5
	.stabs	"scale", 36, 0, 0, scale
	.stabn	68, 0, 1, 0
	.stabd	68, 0, 2
	.xstabs	".stab", "scale", 36, 0, 0, 0
	.lsym	unused, 3
	.name	scale
	.debug
	.print	"a note"
	.warning "a warning"
	.fail	500
	.mri	0
	.title	"a title"
	.ttl	"a title"
	.sbttl	"a subtitle"
	.psize	60, 80
	.plen	60
	.llen	80
	.spc	1
	.lflags
	.format
	.noformat
	.nolist
	.list
	.eject
	.page
	.nopage
	.tls_common unused_common, 4, 4
	bi	$lr
	.section .comment.own
	.attach_to_group group
	.linkonce discard
	.linefile 1 "scale.c"
