// What dagcc cannot compile, it refuses by name.
// RUN: %exits 1 %dagcc -emit-ir %s -o %t.ll 2>%t.err
// RUN: grep -v '^ ' %t.err | %check %s --implicit-check-not=error: --implicit-check-not=warning:
unsigned __int128 huge;
// CHECK: :[[@LINE-1]]:{{.*}} error: '__int128' is not supported on armv7
_BitInt(7) odd;
// CHECK: :[[@LINE-1]]:{{.*}} error: '_BitInt' is not supported
_Decimal64 money;
// CHECK: :[[@LINE-1]]:{{.*}} error: '_Decimal64' is not supported
typedef int three __attribute__((vector_size(12)));
// CHECK: :[[@LINE-1]]:{{.*}} error: vectors of 3 lanes are not supported
void bare(void) __attribute__((naked));
// CHECK: :[[@LINE-1]]:{{.*}} error: the attribute 'naked' is not supported
int wide __attribute__((mode(XF)));
// CHECK: :[[@LINE-1]]:{{.*}} error: the mode 'XF' is not supported
register int pinned __asm__("r4");
// CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}register{{.*}} not supported
void function(int n) {
  int inner(void) { return n; }
  // CHECK: :[[@LINE-1]]:{{.*}} error: nested functions are not supported
  struct { char bytes[n]; int bit : 1; } s;
  // CHECK: :[[@LINE-1]]:{{.*}} error: a bit-field that is more aligned than the variable member before it is not supported
  __builtin_frame_address(1);
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'__builtin_frame_address'{{.*}}
  __asm__("" : "=@cceq"(n));
  // CHECK: :[[@LINE-1]]:{{.*}} error: the constraint '=@cceq' is not supported
}

#pragma GCC optimize("short-enums")
// CHECK: :[[@LINE-1]]:{{.*}} error: 'short-enums' is not supported for part of a file
