// Each ordering gets its barriers, and no access moves across one.
// RUN: %dagcc -O2 -S %s -o - | %check %s --check-prefix=ARM
// RUN: %dagcc -O2 -S %s -o - --target=sunway | %check %s --check-prefix=SW
// RUN: %dagcc -O2 -emit-ir %s -o - | %opt -passes=verify -disable-output

// ARM-LABEL: relaxed:
// ARM-NOT: dmb
// SW-LABEL: relaxed:
// SW-NOT: memb
int relaxed(int *p) { return __atomic_fetch_add(p, 1, __ATOMIC_RELAXED); }

// ARM-LABEL: publish:
// ARM: str
// ARM: dmb ish
// ARM-NEXT: str
// ARM-NOT: dmb
// ARM: str
// SW-LABEL: publish:
// SW: stl
// SW: memb
// SW-NEXT: stw
// SW-NOT: memb
// SW: stl
void publish(long *data, int *flag) {
  *data = 1;
  __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
  *data = 2;
}

// ARM-LABEL: receive:
// ARM: ldr
// ARM: ldr {{r[0-9]+}}, [r1]
// ARM-NEXT: dmb ish
// ARM: ldr
// SW-LABEL: receive:
// SW: ldl
// SW: ldw
// SW-NEXT: memb
// SW: ldl
long receive(long *data, int *flag) {
  long before = *data;
  __atomic_load_n(flag, __ATOMIC_ACQUIRE);
  return *data - before;
}

// ARM-LABEL: sequential:
// ARM: dmb ish
// ARM: ldrexd
// ARM: strexd
// ARM: dmb ish
// SW-LABEL: sequential:
// SW: memb
// SW: lldl
// SW: lstl
// SW: memb
long long sequential(_Atomic long long *p) { return ++*p; }
