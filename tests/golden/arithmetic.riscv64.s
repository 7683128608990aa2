	.option nopic

	.text
	.align 2
	.globl scaled
	.type scaled, @function
scaled:
	slli a1,a1,3
	add a0,a0,a1
	ret
	.size scaled, .-scaled

	.text
	.align 2
	.globl byte_one
	.type byte_one, @function
byte_one:
	srli a0,a0,8
	andi a0,a0,255
	ret
	.size byte_one, .-byte_one

	.text
	.align 2
	.globl larger
	.type larger, @function
larger:
	mv a2,a0
	bgt a0,a1,1f
	mv a2,a1
	1:
	mv a0,a2
	ret
	.size larger, .-larger

	.section .note.GNU-stack,"",@progbits
