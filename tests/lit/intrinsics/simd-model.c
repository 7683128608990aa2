// Every name of <simd.h> agrees with a scalar model, on seeded operands with edge values.
// RUN: %dagcc run --target=sunway --verify -O0 -ffp-contract=off %s | %check %s
// RUN: %dagcc run --target=sunway --verify -O2 -ffp-contract=off %s | %check %s
// RUN: %dagcc run --target=sunway --verify -O2 -DFUSED %s --stats=%t.json | %check %s
// RUN: grep '"unaligned_traps": 0' %t.json
// No function of the header is left out. The macros are all in MEMORY.
// RUN: %dagcc --target=sunway -E -P %s > %t.i
// RUN: sed '/int only_the_test_follows/q' %t.i | grep -ow 'simd_[a-z0-9_]*' | sort -u > %t.declared
// RUN: sed -n '/int only_the_test_follows/,$p' %t.i | grep -ow 'simd_[a-z0-9_]*' | sort -u > %t.called
// RUN: comm -23 %t.declared %t.called | count 0
#include <limits.h>
#include <math.h>
#include <simd.h>
#include <stdlib.h>
#include <string.h>
int only_the_test_follows;

static unsigned long state = 88172645463325252;
static unsigned long next(void) { return state ^= state << 13, state ^= state >> 7, state ^= state << 17; }
static int word(void) {
  static const int edges[] = {0, 1, -1, 7, INT_MAX, INT_MIN, 0x7f7f8080, 0x7fff8000};
  return next() % 2 ? edges[next() % 8] : (int)next();
}
static double real(void) {
  static const double edges[] = {0, -0.0, 1, -1, 0.5, 1e30};
  return next() % 2 ? edges[next() % 6] : (int)next() / 4096.0;
}

#define LANES(v) (int)(sizeof(v) / sizeof((v)[0]))
#define SAME(found, wanted) \
  do { \
    __auto_type got = (found); \
    __typeof__(got) want = (wanted); \
    if (memcmp(&got, &want, sizeof got) && (got == got || want == want)) printf("wrong: %s\n", #found); \
  } while (0)
#define EACH(call, lane) \
  do { \
    __auto_type all = (call); \
    for (int i = 0; i < LANES(all); i++) SAME(((void)#call, all[i]), lane); \
  } while (0)

static int saturated(int a, int b, int sign, int bits) {
  unsigned result = 0;
  const long most = (1L << (bits - 1)) - 1;
  for (int at = 0; at < 32; at += bits) {
    long sum = ((long)a << (64 - at - bits) >> (64 - bits)) + sign * ((long)b << (64 - at - bits) >> (64 - bits));
    sum = sum > most ? most : sum < -most - 1 ? -most - 1 : sum;
    result |= (sum & (2 * most + 1)) << at;
  }
  return result;
}
static int bit(int256 a, int n) { return n >= 0 && n < 256 && a[n / 64] >> n % 64 & 1; }
static long window(int256 a, int from) {
  unsigned long result = 0;
  for (int n = 0; n < 64; n++) result |= (unsigned long)bit(a, from + n) << n;
  return result;
}
static int by_table(int a, int b, int c, int table) {
  unsigned result = 0;
  for (int n = 0; n < 32; n++) result |= (table >> (4 * (a >> n & 1) + 2 * (b >> n & 1) + (c >> n & 1)) & 1u) << n;
  return result;
}

static void integers(void) {
  intv8 a = simd_set_intv8(word(), word(), word(), word(), word(), word(), word(), word()), b, c;
  for (int i = 0; i < 8; i++) b[i] = word(), c[i] = word();
  const uintv8 u = simd_set_uintv8(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]), v = (uintv8)b;
  const int256 x = (int256)a, y = (int256)b;
  const int n = next() % 32, far = next() % 256, k = word();
#define WITH_CONSTANT(name, T, p, q, model) \
  EACH(simd_##name(p, q), ({ T l = p[i], r = q[i]; model; })); \
  EACH(simd_##name##i(p, 7), ({ T l = p[i], r = 7; model; }))
  WITH_CONSTANT(vaddw, unsigned, a, b, l + r); WITH_CONSTANT(vsubw, unsigned, a, b, l - r);
  WITH_CONSTANT(vaddl, unsigned long, x, y, l + r); WITH_CONSTANT(vsubl, unsigned long, x, y, l - r);
  WITH_CONSTANT(vcmpeqw, int, a, b, l == r); WITH_CONSTANT(vcmplew, int, a, b, l <= r);
  WITH_CONSTANT(vcmpltw, int, a, b, l < r); WITH_CONSTANT(vcmpulew, unsigned, a, b, l <= r);
  WITH_CONSTANT(vcmpultw, unsigned, a, b, l < r);
#define SATURATING(name, sign, bits, sevens) \
  EACH(simd_##name(a, b), saturated(a[i], b[i], sign, bits)); \
  EACH(simd_##name##i(a, 7), saturated(a[i], sevens, sign, bits))
  SATURATING(vucaddw, 1, 32, 7); SATURATING(vucaddh, 1, 16, 0x70007); SATURATING(vucaddb, 1, 8, 0x7070707);
  SATURATING(vucsubw, -1, 32, 7); SATURATING(vucsubh, -1, 16, 0x70007); SATURATING(vucsubb, -1, 8, 0x7070707);
#define SHIFT(name, p, count, model) \
  EACH(simd_##name(p, count), ({ int s = count; model; })); EACH(simd_##name##i(p, 13), ({ int s = 13; model; }))
  SHIFT(vsllw, u, n, u[i] << s); SHIFT(vsrlw, u, n, u[i] >> s); SHIFT(vsraw, a, n, a[i] >> s);
  SHIFT(vrolw, a, n, u[i] << s | u[i] >> (-s & 31));
  SHIFT(sllow, x, far, window(x, 64 * i - s)); SHIFT(srlow, x, far, window(x, 64 * i + s));
  EACH(simd_vandw(a, b), a[i] & b[i]); EACH(simd_vbicw(a, b), a[i] & ~b[i]);
  EACH(simd_vbisw(a, b), a[i] | b[i]); EACH(simd_vornotw(a, b), a[i] | ~b[i]);
  EACH(simd_vxorw(a, b), a[i] ^ b[i]); EACH(simd_veqvw(a, b), a[i] ^ ~b[i]);
  EACH(simd_vlog(a, b, c, 0x96), a[i] ^ b[i] ^ c[i]); EACH(simd_vlog(a, b, c, far), by_table(a[i], b[i], c[i], far));
#define SELECT(name, test) \
  EACH(simd_##name(a, b, c), test ? b[i] : c[i]); EACH(simd_##name##i(a, b, 7), test ? b[i] : 7)
  SELECT(vseleqw, a[i] == 0); SELECT(vsellbcw, !(a[i] & 1)); SELECT(vselltw, a[i] < 0); SELECT(vsellew, a[i] <= 0);
  EACH(simd_vmaxw(a, b), a[i] > b[i] ? a[i] : b[i]); EACH(simd_vminw(a, b), a[i] < b[i] ? a[i] : b[i]);
  EACH(simd_vumaxw(u, v), u[i] > v[i] ? u[i] : v[i]); EACH(simd_vuminw(u, v), u[i] < v[i] ? u[i] : v[i]);
  EACH(simd_vshfw(a, b, k), (k >> 4 * i & 8 ? b : a)[k >> 4 * i & 7]);
  EACH(simd_vconw(a, b, (void *)(4L * n)), n % 8 + i < 8 ? a[n % 8 + i] : b[n % 8 + i - 8]);
  EACH(simd_vcpyw(k), k); EACH(simd_vinsw(k, a, n % 8), i == n % 8 ? k : a[i]); SAME(simd_vextw(a, n % 8), a[n % 8]);
#define LANE(s, p, value, at) EACH(simd_vins##s##at(value, p), i == at ? value : p[i]); SAME(simd_vext##s##at(p), p[at])
  LANE(w, a, k, 0); LANE(w, a, k, 1); LANE(w, a, k, 2); LANE(w, a, k, 3);
  LANE(w, a, k, 4); LANE(w, a, k, 5); LANE(w, a, k, 6); LANE(w, a, k, 7);

  const int256 shifted = simd_srlow(x, far);
  int ones = 0, zeros = 256, any = 0, any_seven = 0, least = INT_MAX, most = INT_MIN;
  unsigned sum = 0, low = UINT_MAX, high = 0;
  for (int i = 0; i < 256; i++) ones += bit(shifted, i), zeros = bit(shifted, i) ? 255 - i : zeros;
  for (int i = 0; i < 8; i++) {
    any |= a[i] >= b[i], any_seven |= a[i] >> 28 >= 7, sum += u[i];
    least = a[i] < least ? a[i] : least, most = a[i] > most ? a[i] : most;
    low = u[i] < low ? u[i] : low, high = u[i] > high ? u[i] : high;
  }
  SAME(simd_ctpopow(shifted), ones); SAME(simd_ctlzow(shifted), zeros);
  SAME(simd_vcmpgew(a, b), any); SAME(simd_vcmpgewi(a >> 28, 7), any_seven);
  SAME(simd_reduc_plusw(a), sum); SAME(simd_reduc_sminw(a), least); SAME(simd_reduc_smaxw(a), most);
  SAME(simd_reduc_uminw(u), low); SAME(simd_reduc_umaxw(u), high);
}

// Only a product that has one use is fused, so each of these has factors of its own.
#ifdef FUSED
#define MULTIPLY_ADD(F, a, b, c) fma##F(a, b, c)
#else
#define MULTIPLY_ADD(F, a, b, c) (a * b + c)
#endif
static double with_exponent(double a, double b) {
  unsigned long x, y;
  memcpy(&x, &a, 8), memcpy(&y, &b, 8);
  x = x >> 52 << 52 | y << 12 >> 12;
  return memcpy(&a, &x, 8), a;
}
#define MOVE(s, by) EACH(simd_vsll##s##by(a), i >= by ? a[i - by] : 0); EACH(simd_vsrl##s##by(a), i + by < 4 ? a[i + by] : 0)
#define FLOATS(V, T, s, F) \
  static void floats_##s(void) { \
    V a = simd_set_##V(real(), real(), real(), real()), b, c, e, odd; \
    for (int i = 0; i < 4; i++) b[i] = real(), c[i] = real(), e[i] = real(), odd[i] = next() % 4 ? b[i] : NAN; \
    const T k = real(); \
    const int n = next() % 4; \
    EACH(simd_vadd##s(a, b), a[i] + b[i]); EACH(simd_vsub##s(a, b), a[i] - b[i]); \
    EACH(simd_vmul##s(a, b), a[i] * b[i]); EACH(simd_vdiv##s(a, b), a[i] / b[i]); \
    EACH(simd_vsqrt##s(a), sqrt##F(a[i])); \
    EACH(simd_vma##s(a, c, b), MULTIPLY_ADD(F, a[i], c[i], b[i])); \
    EACH(simd_vms##s(b, c, a), MULTIPLY_ADD(F, b[i], c[i], -a[i])); \
    EACH(simd_vnma##s(a, e, c), MULTIPLY_ADD(F, -a[i], e[i], c[i])); \
    EACH(simd_vnms##s(b, e, c), MULTIPLY_ADD(F, -b[i], e[i], -c[i])); \
    EACH(simd_vcpys##s(a, b), copysign(b[i], a[i])); EACH(simd_vcpysn##s(a, b), copysign(b[i], -a[i])); \
    EACH(simd_vcpyse##s(a + 3, b), with_exponent((T)(a[i] + 3), b[i])); \
    EACH(simd_vfcmpeq##s(a, odd), 2 * (a[i] == odd[i])); EACH(simd_vfcmple##s(a, odd), 2 * (a[i] <= odd[i])); \
    EACH(simd_vfcmplt##s(a, odd), 2 * (a[i] < odd[i])); EACH(simd_vfcmpun##s(a, odd), 2 * (odd[i] != odd[i])); \
    EACH(simd_vfseleq##s(a, b, c), a[i] == 0 ? b[i] : c[i]); EACH(simd_vfsellt##s(a, b, c), a[i] < 0 ? b[i] : c[i]); \
    EACH(simd_vfselle##s(a, b, c), a[i] <= 0 ? b[i] : c[i]); \
    EACH(simd_vmax##s(a, b), a[i] < b[i] ? b[i] : a[i]); EACH(simd_vmin##s(a, b), a[i] < b[i] ? a[i] : b[i]); \
    EACH(simd_vcpyf##s(k), k); EACH(simd_vinsf##s(k, a, n), i == n ? k : a[i]); SAME(simd_vextf##s(a, n), a[n]); \
    LANE(f##s, a, k, 0); LANE(f##s, a, k, 1); LANE(f##s, a, k, 2); LANE(f##s, a, k, 3); \
    EACH(simd_vcon##s(a, b, (void *)(n * sizeof k)), n + i < 4 ? a[n + i] : b[n + i - 4]); \
    MOVE(s, 1); MOVE(s, 2); MOVE(s, 3); \
    SAME(simd_reduc_plus##s(a), (a[0] + a[1]) + (a[2] + a[3])); \
    SAME(simd_reduc_smax##s(a) == fmax(fmax(a[0], a[1]), fmax(a[2], a[3])), 1); \
    SAME(simd_reduc_smin##s(a) == fmin(fmin(a[0], a[1]), fmin(a[2], a[3])), 1); \
  }
FLOATS(floatv4, float, s, f)
FLOATS(doublev4, double, d, )

#define STORED(store, from, to, lane) \
  memset(out, 0, sizeof out); \
  store; \
  for (int i = 0; i < 3 * L; i++) SAME(((void)#store, out[i]), i >= (from) && i < (to) ? v[i - (lane)] : 0)
#define MEMORY(V, T, ...) \
  { \
    V v; \
    enum { L = LANES(v) }; \
    _Alignas(32) T in[3 * L], out[3 * L]; \
    for (int i = 0; i < 3 * L; i++) in[i] = real(); \
    const int n = next() % L; \
    EACH(simd_load(v, in + L), in[L + i]); EACH(simd_load_u(v, in + L + n), in[L + i]); \
    EACH(simd_loade(v, in + n), in[n]); EACH(simd_loadu(v, in + n), in[n + i]); \
    STORED(simd_store(v, out + L), L, 2 * L, L); STORED(simd_store_u(v, out + L + n), L, 2 * L, L); \
    STORED(simd_storeu(v, out + n), n, n + L, n); \
    STORED(simd_storeul(v, out + n), n, L, n); STORED(simd_storeuh(v, out + n), L, n + L, n); \
    __VA_ARGS__ \
  }
#define UNCACHED EACH(simd_vload_nc(v, in + L), in[L + i]); STORED(simd_vstore_nc(v, out + L), L, 2 * L, L);

int main(void) {
  for (int round = 0; round < 200; round++) {
    integers(), floats_s(), floats_d();
    MEMORY(intv8, int, UNCACHED) MEMORY(floatv4, float) MEMORY(doublev4, double, UNCACHED)
  }
#define PRINT(V, ...) simd_print_##V(simd_set_##V(__VA_ARGS__)), simd_fprint_##V(stdout, (V){0})
  // CHECK-NOT: wrong
  PRINT(intv8, -1, 2, 3, 4, 5, 6, 7, 8);  // CHECK: [ 8, 7, 6, 5, 4, 3, 2, -1 ]
                                          // CHECK-NEXT: [ 0, 0, 0, 0, 0, 0, 0, 0 ]
  PRINT(uintv8, -1, 2, 3, 4, 5, 6, 7, 8); // CHECK: [ 8, 7, 6, 5, 4, 3, 2, 4294967295 ]
  PRINT(longv4, -1, 2, 3, 4);             // CHECK: [ 4, 3, 2, -1 ]
  PRINT(ulongv4, -1, 2, 3, 4);            // CHECK: [ 4, 3, 2, 18446744073709551615 ]
  PRINT(int256, 16, 2, 3, 4);             // CHECK: [ 0x4, 0x3, 0x2, 0x10 ]
  PRINT(uint256, 17, 2, 3, 4);            // CHECK: [ 0x4, 0x3, 0x2, 0x11 ]
  PRINT(floatv4, 1, 2, 3, 4);   // CHECK: [ 4.00000000e+00, 3.00000000e+00, 2.00000000e+00, 1.00000000e+00 ]
  PRINT(doublev4, 1, 2, 3, 4);  // CHECK: [ 4.0000000000000000e+00, 3.0000000000000000e+00,
}
