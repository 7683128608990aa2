// <stdlib.h>: memory, numbers, sorting and random numbers.
#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cwchar>
#include <cwctype>
#include <numeric>

#include "run/libc/library.h"
#include "run/libc/structs.h"
#include "support/bits.h"

namespace dagcc::sim {

namespace {

Pointer orNoMemory(Pointer block) {
  if (block == 0) errno = ENOMEM;
  return block;
}

Pointer reallocate(Process& p, Pointer block, uint64_t size) {
  if (block == 0) return orNoMemory(p.heap.allocate(size));
  if (size != 0) return orNoMemory(p.heap.resize(block, size));
  p.heap.release(block);
  return 0;
}

Pointer allocateAligned(Process& p, uint64_t alignment, uint64_t size) {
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
  library.add("reallocarray", [](Process& p, Pointer block, uint64_t count, uint64_t size) {
    return reallocate(p, block, saturatingProduct(count, size));
  });
  library.add("free", [](Process& p, Pointer block) {
    if (block != 0) p.heap.release(block);
  });
  library.add("aligned_alloc memalign", allocateAligned);
  library.add("posix_memalign", [](Process& p, Pointer result, uint64_t alignment, uint64_t size) {
    if (!isPowerOfTwo(alignment) || alignment < p.memory.wordBytes) return EINVAL;
    const Pointer block = p.heap.allocate(size, alignment);
    if (block != 0) p.memory.storePointer(result, block);
    return block == 0 ? ENOMEM : 0;
  });
  library.add("malloc_usable_size",
              [](Process& p, Pointer block) { return block == 0 ? 0 : p.heap.usableSize(block); });
}

// One of the strto* functions; `Base` is `int` for those that take one.
template <auto Parse, class... Base>
auto parse(Process& p, Scanned string, Pointer endPointer, Base... base) {
  char* end = const_cast<char*>(string.text);
  const auto value = Parse(string.text, &end, base...);
  const Pointer last = string.upTo(end);
  if (endPointer != 0) p.memory.storePointer(endPointer, last);
  return value;
}

template <auto Parse, class... Base>
auto parseWide(Process& p, const wchar_t* text, Pointer endPointer, Base... base) {
  auto* end = const_cast<wchar_t*>(text);
  const auto value = Parse(text, &end, base...);
  if (endPointer != 0) p.memory.storePointer(endPointer, p.memory.addressOf(end));
  return value;
}

// The host's `long` has 64 bits. These two bring its results into the range of the program's.

int64_t toLong(const Process& p, int64_t value) {
  if (p.memory.wordBytes == 8 || fitsSigned(value, 32)) return value;
  errno = ERANGE;
  return value < 0 ? INT32_MIN : INT32_MAX;
}

template <class Char>
uint64_t toUnsignedLong(const Process& p, uint64_t value, const Char* text) {
  if (p.memory.wordBytes == 8 || value == 0) return value;
  while (std::iswspace(*text)) ++text;
  if (errno != ERANGE && (*text == '-' ? -value : value) <= UINT32_MAX) return value;
  errno = ERANGE;
  return UINT32_MAX;
}

int64_t parseLong(Process& p, Scanned string, Pointer end, int base) {
  return toLong(p, parse<strtol>(p, string, end, base));
}

// Each takes the size of its type, or 0 for `long`.

template <unsigned Size>
int64_t absoluteValue(Process& p, int64_t x) {
  const unsigned bits = 8 * (Size != 0 ? Size : p.memory.wordBytes);
  if (x == signExtend(signBit(bits), bits))
    p.processor.undefinedBehaviour(
        fmt::format("signed overflow: the absolute value of {} does not fit in its type", x));
  return static_cast<int64_t>(x < 0 ? -static_cast<uint64_t>(x) : x);
}

// The result is a struct of a quotient and a remainder. Unless that comes in registers, a hidden
// pointer to it is the first argument.
template <unsigned Size>
Result divide(Process& p, AnyFunction /*none*/) {
  const unsigned first = p.platform.passesPairs ? 0 : 1;
  const auto dividend = readParameter<int64_t>(p, first);
  const auto divisor = readParameter<int64_t>(p, first + 1);
  if (divisor == 0) stop(Signal::Arithmetic, "division by zero");
  const uint64_t quotient = divisor == -1 ? -static_cast<uint64_t>(dividend) : dividend / divisor;
  const uint64_t remainder = divisor == -1 ? 0 : dividend % divisor;
  if (p.platform.passesPairs && Size == 4)
    return toResult(p, remainder << 32 | truncateTo(quotient, 32));
  if (p.platform.passesPairs) return {{kTypeOf<uint64_t>, quotient}, remainder};
  const auto to = readParameter<Pointer>(p, 0);
  Struct(p.memory, to, Size == 0 ? "ll" : Size == 4 ? "ii" : "qq").set(quotient, remainder);
  return {to};
}

void addNumbers(Library& library) {
  library.add("atoi",
              [](Process& p, Scanned text) { return static_cast<int>(parseLong(p, text, 0, 10)); });
  library.add("atol", [](Process& p, Scanned text) { return parseLong(p, text, 0, 10); });
  library.add("atoll", [](Process& p, Scanned text) { return parse<strtol>(p, text, 0, 10); });
  library.add("atof", [](Process& p, Scanned text) { return parse<strtod>(p, text, 0); });
  library.add("strtol", parseLong);
  library.add("strtoul", [](Process& p, Scanned string, Pointer end, int base) {
    return toUnsignedLong(p, parse<strtoul>(p, string, end, base), string.text);
  });
  library.add("strtoll strtoimax", parse<strtol, int>);
  library.add("strtoull strtoumax", parse<strtoul, int>);
  library.add("strtod", parse<strtod>);
  library.add("strtof", parse<strtof>);
  library.add("wcstol", [](Process& p, const wchar_t* text, Pointer end, int base) {
    return toLong(p, parseWide<wcstol>(p, text, end, base));
  });
  library.add("wcstoul", [](Process& p, const wchar_t* text, Pointer end, int base) {
    return toUnsignedLong(p, parseWide<wcstoul>(p, text, end, base), text);
  });
  library.add("wcstoll wcstoimax", parseWide<wcstol, int>);
  library.add("wcstoull wcstoumax", parseWide<wcstoul, int>);
  library.add("wcstod", parseWide<wcstod>);
  library.add("wcstof", parseWide<wcstof>);
  library.add("abs", [](Process& p, int x) { return static_cast<int>(absoluteValue<4>(p, x)); });
  library.add("labs", absoluteValue<0>);
  library.add("llabs imaxabs", absoluteValue<8>);
  library.addRoutine("div", divide<4>, nullptr);
  library.addRoutine("ldiv", divide<0>, nullptr);
  library.addRoutine("lldiv imaxdiv", divide<8>, nullptr);
}

// A merge sort, like glibc's, so that it is stable here as it is there. The C++ library's sorts may
// go out of bounds when given an inconsistent comparison.
template <class InOrder>
void mergeSort(std::span<Pointer> items, std::vector<Pointer>& spare, InOrder& inOrder) {
  if (items.size() < 2) return;
  const std::span<Pointer> left = items.first(items.size() / 2);
  const std::span<Pointer> right = items.subspan(left.size());
  mergeSort(left, spare, inOrder);
  mergeSort(right, spare, inOrder);
  spare.clear();
  std::ranges::merge(left, right, std::back_inserter(spare),
                     [&](Pointer later, Pointer earlier) { return !inOrder(earlier, later); });
  std::ranges::copy(spare, items.begin());
}

void sort(Process& p, Pointer base, uint64_t count, uint64_t size, Pointer compare,
          std::optional<Pointer> argument) {
  const uint64_t total = saturatingProduct(count, size);
  if (total == 0) return;
  p.memory.locate(base, total, Access::Write);
  std::vector<Pointer> items(count), spare;
  for (uint64_t i = 0; i < count; ++i) items[i] = base + i * size;
  auto inOrder = [&](Pointer a, Pointer b) {
    return (argument ? p.ask(compare, {a, b, *argument}) : p.ask(compare, {a, b})) <= 0;
  };
  mergeSort(items, spare, inOrder);

  // Each cycle of the permutation is rotated through one temporary.
  const Pointer held = p.staticStorage("qsort", kPageSize);
  for (uint64_t offset = 0; offset < size; offset += kPageSize) {
    const uint64_t bytes = std::min(size - offset, kPageSize);
    std::vector<bool> isPlaced(count);
    for (uint64_t first = 0; first < count; ++first) {
      if (isPlaced[first]) continue;
      p.memory.copy(held, base + first * size + offset, bytes);
      for (uint64_t i = first; !isPlaced[i];) {
        const uint64_t source = (items[i].address - base.address) / size;
        p.memory.copy(base + i * size + offset, source == first ? held : items[i] + offset, bytes);
        isPlaced[std::exchange(i, source)] = true;
      }
    }
  }
}

Pointer search(Process& p, Pointer key, Pointer base, uint64_t count, uint64_t size,
               Pointer compare) {
  for (uint64_t low = 0, high = count; low < high;) {
    const uint64_t middle = std::midpoint(low, high);
    const int order = p.ask(compare, {key, base + middle * size});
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
  library.add("qsort_r",
              [](Process& p, Pointer base, uint64_t count, uint64_t size, Pointer compare,
                 Pointer argument) { sort(p, base, count, size, compare, argument); });
  library.add("qsort", [](Process& p, Pointer base, uint64_t count, uint64_t size,
                          Pointer compare) { sort(p, base, count, size, compare, std::nullopt); });
  library.add("bsearch", search);
  addRandomNumbers(library);
  library.add("__errno_location", [](Process& p) { return p.addressOf(kErrno); });
}

}  // namespace dagcc::sim
