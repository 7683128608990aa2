// A struct whose layout has changed is left out, so that gdb shows nothing wrong.
// RUN: %gdb %s -O2 -flto -fwhole-program | %check %s
// RUN: %dagcc -O2 -flto -fwhole-program -g -S %s -o /dev/null -Rpass=data-layout 2>&1 \
// RUN:   | %check %s --check-prefix=REMARK
// REMARK: 'struct Particle': {{.*}}dead field
struct Particle { double unused; int x; } particles[1000];
struct Plain { int a, b; };
volatile struct Plain plain = {1, 2};

int main(void) {
  for (int i = 0; i < 1000; i++) particles[i].x = i * plain.a;
  return particles[plain.b].x - 2;
}

// gdb: ptype particles
// CHECK: <incomplete type>
// gdb: print plain
// CHECK: {a = 1, b = 2}
