// Trees of several nodes become single instructions.
// RUN: %dagcc --target=armv7 -O2 --verify -S %s -o - | %check %s --check-prefix=ARM
// RUN: %dagcc --target=sunway -O2 --verify -S %s -o - | %check %s --check-prefix=SW

long scaled(long from, long steps) { return from + steps * 8; }
// ARM-LABEL: scaled:
// ARM-NEXT:  add r0, r0, r1, lsl #3
// SW-LABEL:  scaled:
// SW:        s8addl $17,$16,$0

int element(const int *p, long i) { return p[i]; }
// ARM-LABEL: element:
// ARM-NEXT:  ldr r0, [r0, r1, lsl #2]
// SW-LABEL:  element:
// SW:        s4addl $17,$16,[[AT:\$[0-9]+]]
// SW-NEXT:   ldw $0,0([[AT]])
// SW-NEXT:   ret

unsigned long field(unsigned long x) { return x >> 8 & 0xffff; }
// ARM-LABEL: field:
// ARM-NEXT:  ubfx r0, r0, #8, #16
// SW-LABEL:  field:
// SW:        extlh $16,1,$0

// An `int` stays sign-extended on Sunway without any instruction just for that.
int arithmetic(int a, int b, int c) { return (a * b + c) ^ a; }
// ARM-LABEL: arithmetic:
// ARM-NEXT:  mla
// SW-LABEL:  arithmetic:
// SW-NOT:    addw $31
// SW:        .end

// Nobody reads the high word.
int low_word(long long a, long long b) { return a * b + a; }
// ARM-LABEL: low_word:
// ARM-NOT:   {{umull|adc}}
// ARM:       bx lr

long long widening(int a, int b) { return (long long)a * b; }
// ARM-LABEL: widening:
// ARM-NEXT:  smull r0, r1, {{r0, r1|r1, r0}}

unsigned tenth(unsigned x) { return x / 10; }
// ARM-LABEL: tenth:
// ARM:       umull
// SW-LABEL:  tenth:
// SW-NOT:    call
// SW:        mull

double fused(double a, double b, double c) { return a * b + c; }
// ARM-LABEL: fused:
// ARM-NEXT:  vmla.f64
// SW-LABEL:  fused:
// SW:        fmad $f16,$f17,$f18,$f0

void count_down(volatile int *p, int n) {
  do *p = n;
  while (--n);
}
// ARM-LABEL: count_down:
// ARM:       subs r1, r1, #1
// ARM-NEXT:  bne

long long accumulate(long long sum, int a, int b) { return sum + (long long)a * b; }
// ARM-LABEL: accumulate:
// ARM-NEXT:  smlal r0, r1, r2, r3

long long twice(long long x) { return x << 1; }
// ARM-LABEL: twice:
// ARM-NEXT:  adds r0, r0, r0
// ARM-NEXT:  adc r1, r1, r1

unsigned odd_bits(unsigned x) { return x >> 1 & 0x55555555; }
// ARM-LABEL: odd_bits:
// ARM:       and r0, {{r[0-9]+}}, r0, lsr #1

// The last word overlaps the one before.
void copy_seven(char *to, const char *from) { __builtin_memcpy(to, from, 7); }
// ARM-LABEL: copy_seven:
// ARM:       ldr {{.*}}, [r1, #3]
// ARM-NOT:   strb
