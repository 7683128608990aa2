// What NEON intrinsics fold into.
// RUN: %dagcc -O2 --verify -S %s -o - | %check %s
// RUN: %dagcc -O2 -emit-ir %s -o - | %check %s --check-prefix=IR
// RUN: %dagcc -O2 -S %root/examples/base-update-intrinsics.c -o - | %check %s --check-prefix=ROWS
#include <arm_neon.h>

// ROWS-LABEL:   fill_rows:
// ROWS-NEXT:    vld1
// ROWS-COUNT-3: vst1.8 {d16, d17}, [r0]!
// ROWS-NEXT:    vst1.8 {d16, d17}, [r0]{{$}}
// ROWS-NEXT:    bx lr

// IR-LABEL: @constants
// IR-NEXT:  entry:
// IR-NEXT:  ret i32 42
int constants(void) { return vgetq_lane_s32(vmulq_n_s32(vdupq_n_s32(6), 7), 2); }

// IR-LABEL: @saturates
// IR:       call <8 x i16> @llvm.arm.neon.vqrdmulh.v8i16
// IR:       call <8 x i16> @llvm.sadd.sat.v8i16
int16x8_t saturates(int16x8_t a, int16x8_t b) { return vqaddq_s16(a, vqrdmulhq_s16(a, b)); }

// CHECK-LABEL: in_place:
// CHECK-NEXT:  vmlal.s16 q0, d3, d4[2]
// CHECK-NEXT:  bx lr
int32x4_t in_place(int32x4_t sum, int16x8_t a, int16x4_t b) {
  return vmlal_lane_s16(sum, vget_high_s16(a), b, 2);
}

// CHECK-LABEL: multiply_add:
// CHECK-NEXT:  vmla.f32 q0, q1, q2
float32x4_t multiply_add(float32x4_t sum, float32x4_t a, float32x4_t b) {
  return vaddq_f32(sum, vmulq_f32(a, b));
}

// A tuple needs no copy and no memory, and its accesses step their pointers.
// CHECK-LABEL: invert_green:
// CHECK:       vld3.8 {[[FIELDS:d[0-9]+, d[0-9]+, d[0-9]+]]}, [r1]!
// CHECK-NOT:   {{vmov|sp|add r[01]}}
// CHECK:       vst3.8 {[[FIELDS]]}, [r0]!
void invert_green(uint8_t *to, const uint8_t *from, int n) {
  for (int i = 0; i + 8 <= n; i += 8) {
    uint8x8x3_t pixels = vld3_u8(from + 3 * i);
    pixels.val[1] = vmvn_u8(pixels.val[1]);
    vst3_u8(to + 3 * i, pixels);
  }
}

// CHECK-LABEL: zipped:
// CHECK-NEXT:  vzip.16 q0, q1
// CHECK-NEXT:  bx lr
uint16x8x2_t zipped(uint16x8_t a, uint16x8_t b) { return vzipq_u16(a, b); }

// A program may supply a function that only AArch64 has.
// CHECK-LABEL: own:
// CHECK:       vpadd.i32
static inline uint32_t vaddv_u32(uint32x2_t a) { return vget_lane_u32(vpadd_u32(a, a), 0); }
uint32_t own(uint32x2_t a) { return vaddv_u32(a); }
