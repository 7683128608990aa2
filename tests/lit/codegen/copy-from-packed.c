// A struct is copied without an alignment hint, so a pointer to a member of a packed struct, which
// is only aligned to a word, serves as it does under GCC.
// RUN: %dagcc run -O0 %s && %dagcc run -O2 %s
struct wide { short tag; long long value; };
_Alignas(8) struct __attribute__((packed)) { int before; struct wide inner; } outer;
struct wide *volatile pointer = &outer.inner;
struct wide source = {1, 2};

int main(void) {
  *pointer = source;
  return outer.inner.value != 2;
}
