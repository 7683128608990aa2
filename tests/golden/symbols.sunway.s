	.set noreorder
	.set noat
	.set nomacro
	.arch sw6b

	.text
	.align 2
	.globl greet
	.ent greet
greet:
	.frame $30,32,$26,0
	.mask 0x4000000,-32
	ldih $29,0($27) !gpdisp!1143354997
	ldi $29,0($29) !gpdisp!1143354997
	ldi $30,-32($30)
	stl $26,0($30)
	.prologue 1
	ldih $16,$L.str.greet.0($29) !gprelhigh
	ldi $16,$L.str.greet.0($16) !gprellow
	ldl $27,puts($29) !literal!2143354997
	call $26,($27),puts !lituse_jsr!2143354997
	ldih $29,0($26) !gpdisp!3143354997
	ldi $29,0($29) !gpdisp!3143354997
	ldih $1,counter($29) !gprelhigh
	ldw $1,counter($1) !gprellow
	addw $0,$1,$0
	ldl $26,0($30)
	ldi $30,32($30)
	ret $31,($26),1
	.end greet

	.data
	.align 2
	.globl counter
	.type counter, @object
	.size counter, 4
counter:
	.4byte 1

	.section .data.rel.ro,"aw"
	.align 3
	.globl address
	.type address, @object
	.size address, 8
address:
	.8byte counter

	.section .rodata
$L.str.greet.0:
	.ascii "hello"
	.zero 1

	.section .note.GNU-stack,"",@progbits
