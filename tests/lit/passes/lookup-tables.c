// A switch that only chooses constants becomes a load.
// RUN: %dagcc -O2 --verify -emit-ir %s -o - | %check %s
// RUN: %dagcc -O2 -fno-lookup-tables -emit-ir %s -o - | not grep '\.table'

// The gap at 4 gets the default, and entries are no wider than they must be.
// CHECK: @.table.days.0 = private constant [5 x i8] [i8 31, i8 28, i8 30, i8 0, i8 29]
// CHECK: @.table.name.0 = private constant [4 x ptr]

// CHECK-LABEL: @days(
// CHECK-NOT: switch i32
// CHECK:     load i8
int days(int month) {
  switch (month) {
    case 1: return 31;
    case 2: return 28;
    case 3: return 30;
    case 5: return 29;
  }
  return 0;
}

// CHECK-LABEL: @name(
// CHECK-NOT: switch i32
// CHECK:     load ptr
// CHECK:     call ptr @unknown
const char *unknown(int);
const char *name(int kind) {
  switch (kind) {
    case -1: return "none";
    case 0: return "int";
    case 1: return "float";
    case 2: return "text";
    default: return unknown(kind);
  }
}

// CHECK-LABEL: @has_work(
// CHECK: switch i32
int has_work(int kind, int x) {
  switch (kind) {
    case 0: return 4;
    case 1: return 9;
    case 2: return x;
    case 3: return 1;
  }
  return 0;
}

// Aliasing relies on no pointer to these being in memory.
// CHECK-LABEL: @confined(
// CHECK: switch i32
static int north, east, south, west;
int confined(int way) {
  int *count = &north;
  switch (way) {
    case 0: count = &east; break;
    case 1: count = &south; break;
    case 2: count = &west; break;
    case 3: count = &east; break;
  }
  return ++*count + east;
}
