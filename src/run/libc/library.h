// The C library of the simulator and the interpreter, as a table of host functions. A function's
// C++ signature drives the marshalling: where each argument is, how to check it, and where the
// result goes. So the host's own `strlen` or `fseek` can be listed directly, and a bad pointer
// faults before it reaches them.
//
//   Process&             takes no slot         const char*, const wchar_t*  a checked string
//   integers             from any width        Scanned                      one read in part
//   float, double        unchanged             FILE*                        an open stream
//   Pointer              unchanged             any other T*                 one writable T
//   Arguments, VaList    variadic arguments    Bytes, Buffer                a pointer and a size
//   Quad, Complex<Quad>  by reference          Int128, other Complex        two slots
//
// A result of more than 8 bytes, unless it is a Complex of two scalars, goes to memory whose
// address is a hidden first argument. Where the platform `passesPairs`, a Quad takes two slots
// instead, and a result of 16 bytes is two words.
#pragma once

#include <cerrno>
#include <optional>
#include <span>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "run/libc/arguments.h"
#include "run/libc/process.h"
#include "support/bits.h"
#include "support/quad.h"

namespace dagcc::sim {

using Bytes = std::string_view;
using Buffer = std::span<char>;

// How most of POSIX reports an error.
inline int fail(int error) {
  errno = error;
  return -1;
}

// The characters before the first null, or `limit` of them if that is fewer.
std::wstring_view wideString(const Memory& memory, Pointer start, uint64_t limit = UINT64_MAX);
// The check of _FORTIFY_SOURCE, which ends the program if it fails.
void checkFits(uint64_t bytes, uint64_t room);

// For a routine whose source and destination may not overlap.
void checkDisjoint(Process& p, Pointer to, uint64_t toBytes, Pointer from, uint64_t fromBytes);

// Bytes to be written to a descriptor, as items of the given size.
Bytes outputBytes(Process& p, int descriptor, Pointer from, uint64_t size, uint64_t itemSize = 1);

// A string of which a routine may read only the beginning.
struct Scanned {
  // Checks the characters up to and including the one at `last`, and points to that one.
  Pointer upTo(const char* last) const {
    memory.view(start, last - text + 1);
    return start + (last - text);
  }
  // For the result of a search, which is null if it has read the whole string.
  Pointer found(const char* at, size_t length = 1) const {
    if (at) memory.view(start, at - text + length);
    if (!at) memory.cString(start);
    return at ? start + (at - text) : Pointer();
  }

  const Memory& memory;
  Pointer start;
  const char* text;
};

// `count * size`, or UINT64_MAX if that overflows.
uint64_t saturatingProduct(uint64_t count, uint64_t size);

// It is passed on the host as C's complex type is.
template <class Real>
struct Complex {
  Real real, imaginary;
};

// A `long double` as the `_Ots` routines take and give it: in two integer registers.
struct QuadPair {
  Quad value;
};

template <class T, class... Choices>
constexpr bool kIsOneOf = (std::is_same_v<T, Choices> || ...);

template <class T>
constexpr bool kMayReturnInMemory = kIsOneOf<T, Quad, Complex<Quad>, Int128, UInt128>;

template <class T>
unsigned slotsOf(const Process& p) {
  if (std::is_same_v<T, Process&>) return 0;
  if (std::is_same_v<T, Quad>) return p.platform.passesPairs ? 2 : 1;
  return kIsOneOf<T, Bytes, Buffer, Int128, UInt128, QuadPair, Complex<float>, Complex<double>> ? 2
                                                                                                : 1;
}

template <class T>
constexpr ScalarType kTypeOf = {
    std::is_floating_point_v<T> ? ScalarType::Real : ScalarType::Integer, sizeof(T)};

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

template <class T>
T readParameter(Process& p, unsigned slot) {
  const Arguments from(p, slot);
  if constexpr (std::is_same_v<T, Process&>) {
    return p;
  } else if constexpr (std::is_base_of_v<Arguments, T>) {
    return T(p, slot);
  } else if constexpr (std::is_same_v<T, Pointer>) {
    return from.pointer(0);
  } else if constexpr (std::is_same_v<T, Quad>) {
    return p.platform.passesPairs ? readParameter<QuadPair>(p, slot).value
                                  : p.memory.load<T>(from.pointer(0));
  } else if constexpr (std::is_same_v<T, Complex<Quad>>) {
    return p.memory.load<T>(from.pointer(0));
  } else if constexpr (kIsOneOf<T, Int128, UInt128, QuadPair>) {
    return std::bit_cast<T>(
        joinWords(readParameter<uint64_t>(p, slot), readParameter<uint64_t>(p, slot + 1)));
  } else if constexpr (kIsOneOf<T, Complex<float>, Complex<double>>) {
    return {readParameter<decltype(T::real)>(p, slot),
            readParameter<decltype(T::real)>(p, slot + 1)};
  } else if constexpr (std::is_integral_v<T>) {
    const Scalar given = from.get(0, {kTypeOf<T>});
    return static_cast<T>(std::is_signed_v<T> ? signExtend(given.bits, 8 * given.type.bytes)
                                              : given.bits);
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(static_cast<BitsOf<T>>(from.get(0, {kTypeOf<T>}).bits));
  } else if constexpr (std::is_same_v<T, const char*>) {
    return p.memory.cString(from.pointer(0));
  } else if constexpr (std::is_same_v<T, Scanned>) {
    return {p.memory, from.pointer(0), p.memory.scannable(from.pointer(0))};
  } else if constexpr (std::is_same_v<T, const wchar_t*>) {
    return wideString(p.memory, from.pointer(0)).data();
  } else if constexpr (std::is_same_v<T, std::FILE*>) {
    return p.streams.file(from.pointer(0));
  } else if constexpr (kIsOneOf<T, Bytes, Buffer>) {
    const auto size = readParameter<uint64_t>(p, slot + 1);
    return {p.memory.bytes(from.pointer(0), size,
                           std::is_same_v<T, Bytes> ? Access::Read : Access::Write),
            size};
  } else {
    using Pointee = std::remove_pointer_t<T>;
    static_assert(sizeof(Pointee) > sizeof(char), "a buffer needs its size");
    const Access access = std::is_const_v<Pointee> ? Access::Read : Access::Write;
    return reinterpret_cast<T>(p.memory.bytes(from.pointer(0), sizeof(Pointee), access));
  }
}

// None, one or two scalars of one type.
struct Result {
  Scalar first = {{}, 0};
  std::optional<uint64_t> second;
};

template <class T>
Result toResult(Process& p, T value) {
  if constexpr (std::is_same_v<T, Pointer>) {
    return {value};
  } else if constexpr (std::is_same_v<T, QuadPair>) {
    const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(value);
    return {{kTypeOf<uint64_t>, low}, high};
  } else if constexpr (kIsOneOf<T, Complex<float>, Complex<double>>) {
    return {toResult(p, value.real).first, toResult(p, value.imaginary).first.bits};
  } else if constexpr (std::is_floating_point_v<T>) {
    return {{kTypeOf<T>, std::bit_cast<BitsOf<T>>(value)}};
  } else if constexpr (std::is_integral_v<T>) {
    return {{kTypeOf<T>,
             static_cast<uint64_t>(sizeof(T) == 4 ? static_cast<int32_t>(value) : int64_t(value))}};
  } else if constexpr (std::is_same_v<T, std::FILE*>) {
    return {p.streams.adopt(value)};
  } else if constexpr (std::is_convertible_v<T, const char*>) {
    // A string either points into an argument, or is in host memory and must be copied for the
    // program.
    return {!value                     ? Pointer()
            : p.memory.contains(value) ? p.memory.addressOf(value)
                                       : p.staticCopy(value)};
  } else {
    return {Pointer(value ? p.memory.addressOf(value) : 0)};
  }
}

using AnyFunction = void (*)();
using Invoker = Result (*)(Process&, AnyFunction);

struct Routine {
  // Calls the function, and then updates the program's `errno`.
  Result call(Process& p) const;

  std::string_view name;  // As the program wrote it.
  Invoker invoker;
  AnyFunction function;
  bool longDoubleIsDouble = false;
};

class Library {
 public:
  explicit Library(const Platform& platform);
  std::optional<Routine> findRoutine(std::string_view name) const;
  static const Variable* findVariable(std::string_view name);

  // `names` are separated by spaces.
  template <class R, class... Parameters>
  void add(std::string_view names, R (*function)(Parameters...)) {
    addRoutine(names, invoke<R, Parameters...>, reinterpret_cast<AnyFunction>(function));
  }
  template <class Lambda>
    requires std::is_class_v<Lambda>
  void add(std::string_view names, Lambda lambda) {
    add(names, +lambda);
  }

  void addRoutine(std::string_view names, Invoker invoker, AnyFunction function);

  template <class R, class... Parameters>
  static Result invoke(Process& p, AnyFunction erased) {
    const auto function = reinterpret_cast<R (*)(Parameters...)>(erased);
    const auto call = [&](unsigned firstSlot) {
      return [&]<size_t... I>(std::index_sequence<I...>) {
        return function(readParameter<Parameters>(p, firstSlot + slotOf<Parameters...>(p, I))...);
      }(std::index_sequence_for<Parameters...>());
    };
    if constexpr (std::is_void_v<R>) {
      call(0);
      return {};
    } else if constexpr (kMayReturnInMemory<R>) {
      if constexpr (sizeof(R) == sizeof(QuadPair)) {
        if (p.platform.passesPairs) return toResult(p, std::bit_cast<QuadPair>(call(0)));
      }
      const Pointer to = readParameter<Pointer>(p, 0);
      p.memory.store(to, call(1));
      return {to};
    } else {
      return toResult(p, call(0));
    }
  }

 private:
  template <class... Parameters>
  static unsigned slotOf(const Process& p, size_t position) {
    const unsigned slots[] = {slotsOf<Parameters>(p)...};
    unsigned slot = 0;
    for (size_t i = 0; i < position; ++i) slot += slots[i];
    return slot;
  }

  bool longDoubleIsDouble_;
  std::unordered_map<std::string_view, Routine> routines_;
};

// The name of the function that does for `double` what this one does for `long double`; for any
// other function, its own.
std::string_view doubleFormOf(std::string_view name);
bool isComplexOfLongDouble(std::string_view name);

// Each is defined in the file with the corresponding name.
void addCharacters(Library& library);
void addAtomics(Library& library);
void addComplex(Library& library);
void addControl(Library& library);
void addEnvironment(Library& library);
void addFenv(Library& library);
void addDirectories(Library& library);
void addFortify(Library& library);
void addGetopt(Library& library);
void addLibgcc(Library& library);
void addLongDouble(Library& library, const Platform& platform);
void addMappings(Library& library);
void addMath(Library& library);
void addPosix(Library& library);
void addPrintf(Library& library);
void addPthread(Library& library);
void addResources(Library& library);
void addScanf(Library& library);
void addSignal(Library& library);
void addStdio(Library& library);
void addStdlib(Library& library);
void addStrings(Library& library);
void addSystem(Library& library);
void addTime(Library& library);

}  // namespace dagcc::sim
