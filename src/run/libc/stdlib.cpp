// <stdlib.h>: memory, numbers, sorting and random numbers.
#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cwchar>
#include <numeric>

#include "run/libc/library.h"
#include "support/bits.h"

namespace dagcc::sim {

namespace {

Address orNoMemory(Address block) {
  if (block == 0) errno = ENOMEM;
  return block;
}

Address reallocate(Process& p, Address block, uint64_t size) {
  if (block == 0) return orNoMemory(p.heap.allocate(size));
  if (size != 0) return orNoMemory(p.heap.resize(block, size));
  p.heap.release(block);
  return 0;
}

Address allocateAligned(Process& p, uint64_t alignment, uint64_t size) {
  if (isPowerOfTwo(alignment)) return orNoMemory(p.heap.allocate(size, alignment));
  errno = EINVAL;
  return 0;
}

void addMemory(Library& library) {
  library.add("malloc", [](Process& p, uint64_t size) { return reallocate(p, 0, size); });
  library.add("calloc", [](Process& p, uint64_t count, uint64_t size) {
    return orNoMemory(p.heap.allocateZeroed(saturatingProduct(count, size)));
  });
  library.add("realloc", reallocate);
  library.add("reallocarray", [](Process& p, Address block, uint64_t count, uint64_t size) {
    return reallocate(p, block, saturatingProduct(count, size));
  });
  library.add("free", [](Process& p, Address block) {
    if (block != 0) p.heap.release(block);
  });
  library.add("aligned_alloc memalign", allocateAligned);
  library.add("posix_memalign", [](Process& p, Address* result, uint64_t alignment, uint64_t size) {
    if (!isPowerOfTwo(alignment) || alignment < sizeof(Address)) return EINVAL;
    const Address block = p.heap.allocate(size, alignment);
    if (block != 0) *result = block;
    return block == 0 ? ENOMEM : 0;
  });
  library.add("malloc_usable_size",
              [](Process& p, Address block) { return block == 0 ? 0 : p.heap.usableSize(block); });
}

// One of the strto* functions; `Base` is `int` for those that take one.
template <auto Parse, class Char, class... Base>
auto parse(Process& p, const Char* text, Address endPointer, Base... base) {
  Char* end = const_cast<Char*>(text);
  const auto value = Parse(text, &end, base...);
  if (endPointer != 0) p.memory.store(endPointer, p.memory.addressOf(end));
  return value;
}

// The result is a struct, so a hidden pointer to it is the first argument.
template <class T>
Address divide(Process& p, Address result, T dividend, T divisor) {
  if (divisor == 0) stop(Signal::Arithmetic, "division by zero");
  const auto negated = static_cast<T>(-static_cast<uint64_t>(dividend));
  p.memory.store(result, divisor == -1 ? std::array<T, 2>{negated, 0}
                                       : std::array<T, 2>{dividend / divisor, dividend % divisor});
  return result;
}

void addNumbers(Library& library) {
  library.add("atoi", [](const char* text) { return static_cast<int>(strtol(text, nullptr, 10)); });
  library.add("atol atoll", [](const char* text) { return strtol(text, nullptr, 10); });
  library.add("atof", [](const char* text) { return strtod(text, nullptr); });
  library.add("strtol strtoll strtoimax", parse<strtol, char, int>);
  library.add("strtoul strtoull strtoumax", parse<strtoul, char, int>);
  library.add("strtod", parse<strtod, char>);
  library.add("strtof", parse<strtof, char>);
  library.add("wcstol wcstoll wcstoimax", parse<wcstol, wchar_t, int>);
  library.add("wcstoul wcstoull wcstoumax", parse<wcstoul, wchar_t, int>);
  library.add("wcstod", parse<wcstod, wchar_t>);
  library.add("wcstof", parse<wcstof, wchar_t>);
  library.add("abs", [](uint32_t x) { return x >> 31 != 0 ? -x : x; });
  library.add("labs llabs imaxabs", [](uint64_t x) { return x >> 63 != 0 ? -x : x; });
  library.add("div", divide<int32_t>);
  library.add("ldiv lldiv imaxdiv", divide<int64_t>);
}

// A merge sort, like glibc's, so that it is stable here as it is there. The C++ library's sorts may
// go out of bounds when given an inconsistent comparison.
template <class InOrder>
void mergeSort(std::span<Address> items, std::vector<Address>& spare, InOrder& inOrder) {
  if (items.size() < 2) return;
  const std::span<Address> left = items.first(items.size() / 2);
  const std::span<Address> right = items.subspan(left.size());
  mergeSort(left, spare, inOrder);
  mergeSort(right, spare, inOrder);
  spare.clear();
  std::ranges::merge(left, right, std::back_inserter(spare),
                     [&](Address later, Address earlier) { return !inOrder(earlier, later); });
  std::ranges::copy(spare, items.begin());
}

void sort(Process& p, Address base, uint64_t count, uint64_t size, Address compare,
          uint64_t argument) {
  const uint64_t total = saturatingProduct(count, size);
  if (total == 0) return;
  p.memory.bytes(base, total, Access::Write);
  std::vector<Address> items(count), spare;
  for (uint64_t i = 0; i < count; ++i) items[i] = base + i * size;
  auto inOrder = [&](Address a, Address b) {
    return static_cast<int32_t>(p.callBack(compare, {a, b, argument})) <= 0;
  };
  mergeSort(items, spare, inOrder);
  std::string sorted;
  for (const Address item : items) sorted += p.memory.view(item, size);
  p.memory.write(base, sorted);
}

Address search(Process& p, Address key, Address base, uint64_t count, uint64_t size,
               Address compare) {
  for (uint64_t low = 0, high = count; low < high;) {
    const uint64_t middle = std::midpoint(low, high);
    const auto order = static_cast<int32_t>(p.callBack(compare, {key, base + middle * size}));
    if (order == 0) return base + middle * size;
    if (order < 0) high = middle;
    if (order > 0) low = middle + 1;
  }
  return 0;
}

void addRandomNumbers(Library& library) {
  library.add("rand random", [](Process& p) {
    int32_t value = 0;
    random_r(&p.random, &value);
    return value;
  });
  library.add("srand srandom", [](Process& p, unsigned seed) { srandom_r(seed, &p.random); });
  library.add("rand_r", rand_r);
  library.add("drand48", [](Process& p) { return erand48(p.random48.data()); });
  library.add("lrand48", [](Process& p) { return nrand48(p.random48.data()); });
  library.add("mrand48", [](Process& p) { return jrand48(p.random48.data()); });
  library.add("srand48", [](Process& p, uint32_t seed) {
    p.random48 = {0x330e, static_cast<uint16_t>(seed), static_cast<uint16_t>(seed >> 16)};
  });
}

}  // namespace

void addStdlib(Library& library) {
  addMemory(library);
  addNumbers(library);
  library.add("qsort qsort_r", sort);
  library.add("bsearch", search);
  addRandomNumbers(library);
  library.add("__errno_location", [] { return kErrno; });
}

}  // namespace dagcc::sim
