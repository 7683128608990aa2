#define FUNCTION(name) .globl name; .type name, %function; name:
#define TRIPLE(r) add r, r, r, lsl #1

# It's a comment, not a directive.
FUNCTION(triple)
	TRIPLE(r0)
	bx lr

	.section .note.GNU-stack, "", %progbits
