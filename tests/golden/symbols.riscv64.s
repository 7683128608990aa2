	.option nopic

	.text
	.align 2
	.globl greet
	.type greet, @function
greet:
	addi sp,sp,-16
	sd ra,8(sp)
	lui a0,%hi(.L.str.greet.0)
	addi a0,a0,%lo(.L.str.greet.0)
	call puts
	lui a1,%hi(counter)
	lw a1,%lo(counter)(a1)
	addw a0,a0,a1
	ld ra,8(sp)
	addi sp,sp,16
	ret
	.size greet, .-greet

	.section .sdata,"aw"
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
.L.str.greet.0:
	.ascii "hello"
	.zero 1

	.section .note.GNU-stack,"",@progbits
