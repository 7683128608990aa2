// A quick way out of a function builds no frame.
// RUN: %dagcc -O2 --verify -S %s -o - | %check %s --check-prefix=ARM
// RUN: %dagcc --target=sunway -O2 --verify -S %s -o - | %check %s --check-prefix=SW
// RUN: %dagcc -O2 -fno-shrink-wrap -S %s -o - | %check %s --check-prefix=OFF
struct Cache { int is_valid, value; };
int compute(void);

void refresh(struct Cache *cache) {
  if (!cache->is_valid) cache->value = compute();
}
// ARM-LABEL: refresh:
// ARM-NEXT:  ldr
// ARM-NEXT:  cmp
// ARM-NEXT:  bxne lr
// ARM-NEXT:  push {r4, lr}
// ARM-NEXT:  mov r4, r0

// gp is still set by the first two instructions.
// SW-LABEL: refresh:
// SW-NEXT:  .frame
// SW-NEXT:  .mask
// SW-NEXT:  ldih $29,0($27)
// SW-NEXT:  ldi $29,0($29)
// SW-NEXT:  .prologue 1
// SW-NOT:   $30
// SW:       b{{eq|ne}}

// OFF-LABEL: refresh:
// OFF-NEXT:  push
