// NEON flushes subnormals, so it does arithmetic on floats only under -ffast-math.
// RUN: %dagcc -O2 --verify -S %s -o - | %check %s --check-prefix=EXACT
// RUN: %dagcc -O0 --verify -S %s -o - | %check %s --check-prefix=EXACT
// RUN: %dagcc -O2 -ffast-math --verify -S %s -o - | %check %s --check-prefix=FAST
typedef float v4 __attribute__((vector_size(16)));
typedef int mask __attribute__((vector_size(16)));

v4 arithmetic(v4 a, v4 b, v4 c) { return a * b + c; }
// EXACT-LABEL: arithmetic:
// EXACT-NOT:   .f32 {{[dq][0-9]}}
// EXACT:       vmul.f32 s
// EXACT-NEXT:  vmul.f32 s
// EXACT-NOT:   .f32 {{[dq][0-9]}}
// FAST-LABEL:  arithmetic:
// FAST:        vmla.f32 q

// A comparison orders subnormals by their bits, and asks NEON only to rule out NaNs.
mask comparison(v4 a, v4 b) { return a > b; }
// EXACT-LABEL: comparison:
// EXACT-NOT:   vcgt.f32
// EXACT:       vcge.f32 q
// EXACT:       vcgt.s32 q
// EXACT:       vand q
// FAST-LABEL:  comparison:
// FAST:        vcgt.f32 q

// A sign is only a bit.
v4 negation(v4 a) { return -a; }
// EXACT-LABEL: negation:
// EXACT:       vneg.f32 q

// What the vectorizer adds to such a loop is fast math too.
float ramp(float *p, int n) {
  float x = 1, most = 0;
  for (int i = 0; i < n; i++, x += 0.5f) most = p[i] * x > most ? p[i] * x : most;
  return most;
}
// FAST-LABEL: ramp:
// FAST:       vadd.f32 q
// FAST-NOT:   vmov.f32 s{{[0-9]*[13579]}}, s
