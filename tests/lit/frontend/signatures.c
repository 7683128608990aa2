// How structs and narrow integers are passed on each target.
// RUN: %dagcc -emit-ir --verify %s -o - | %check %s --check-prefix=ARM
// RUN: %dagcc --target=sunway -emit-ir --verify %s -o - | %check %s --check-prefix=SW
struct floats { float x, y, z; };
struct odd { char c[5]; };
struct large { int words[40]; };

// ARM: define [3 x float] @homogeneous([3 x float] %
// SW: define void @homogeneous(ptr sret(%struct.floats) {{.*}}, [2 x i64] %
struct floats homogeneous(struct floats f) { return f; }
// ARM: define signext i16 @others(i8 zeroext %{{.*}}, [2 x i32] %{{.*}}, ptr byval(%struct.large)
// SW: define signext i16 @others(i8 signext %{{.*}}, [1 x i64] %{{.*}}, ptr byval(%struct.large)
short others(char c, struct odd o, struct large l) { return c; }

void unknown();
void outside(long double);
// ARM-LABEL: @caller(
// ARM: call void @unknown(i32 1, double
// ARM: call void @outside(double
// SW: call void @outside(ptr
void caller(void) { unknown((char)1, 2.0f), outside(1); }
