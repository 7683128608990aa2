// The simulated C library, as a table of host functions. A function's C++ signature drives the
// marshalling: where each argument is, how to check it, and where the result goes. So the host's
// own `strlen` or `fseek` can be listed directly, and a bad pointer faults before it reaches them.
//
//   Process&             takes no slot         const char*, const wchar_t*  a checked string
//   integers, Address    unchanged             FILE*                        an open stream
//   float, double        from an FP register   any other T*                 one writable T
//   Arguments, VaList    variadic arguments    Bytes, Buffer                a pointer and a size
//   Quad, Complex<Quad>  by reference          Int128, other Complex        two slots
//
// A result of more than 8 bytes, unless it is a Complex of two registers, goes to memory whose
// address is a hidden first argument.
#pragma once

#include <optional>
#include <span>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "run/libc/arguments.h"
#include "run/libc/process.h"
#include "run/sunway/assembler/linker.h"
#include "support/quad.h"

namespace dagcc::sim {

using Bytes = std::string_view;
using Buffer = std::span<char>;

// The characters before the first null, or `limit` of them if that is fewer.
std::wstring_view wideString(const Memory& memory, Address address, uint64_t limit = UINT64_MAX);
// The check of _FORTIFY_SOURCE, which ends the program if it fails.
void checkFits(uint64_t bytes, uint64_t room);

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
constexpr bool kIsReturnedInMemory = kIsOneOf<T, Quad, Complex<Quad>, Int128, UInt128>;

template <class T>
constexpr unsigned kSlotsOf =
    std::is_same_v<T, Process&> ? 0
    : kIsOneOf<T, Bytes, Buffer, VaList, Int128, UInt128, QuadPair, Complex<float>, Complex<double>>
        ? 2
        : 1;

template <class T>
T readParameter(Process& p, unsigned slot) {
  const Arguments from(p, slot);
  if constexpr (std::is_same_v<T, Process&>) {
    return p;
  } else if constexpr (std::is_base_of_v<Arguments, T>) {
    return T(p, slot);
  } else if constexpr (kIsOneOf<T, Quad, Complex<Quad>>) {
    return p.memory.load<T>(from.integer(0));
  } else if constexpr (kIsOneOf<T, Int128, UInt128, QuadPair>) {
    return std::bit_cast<T>(joinWords(from.integer(0), from.integer(1)));
  } else if constexpr (kIsOneOf<T, Complex<float>, Complex<double>>) {
    return {readParameter<decltype(T::real)>(p, slot),
            readParameter<decltype(T::real)>(p, slot + 1)};
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(from.integer(0));
  } else if constexpr (std::is_floating_point_v<T>) {
    return fromRegister<T>(from.real(0));
  } else if constexpr (std::is_same_v<T, const char*>) {
    return p.memory.cString(from.integer(0));
  } else if constexpr (std::is_same_v<T, const wchar_t*>) {
    return wideString(p.memory, from.integer(0)).data();
  } else if constexpr (std::is_same_v<T, std::FILE*>) {
    return p.streams.file(from.integer(0));
  } else if constexpr (std::is_same_v<T, Bytes>) {
    return p.memory.view(from.integer(0), from.integer(1));
  } else if constexpr (std::is_same_v<T, Buffer>) {
    return {p.memory.bytes(from.integer(0), from.integer(1), Access::Write), from.integer(1)};
  } else {
    using Pointee = std::remove_pointer_t<T>;
    static_assert(sizeof(Pointee) > sizeof(char), "a buffer needs its size");
    const Access access = std::is_const_v<Pointee> ? Access::Read : Access::Write;
    return reinterpret_cast<T>(p.memory.bytes(from.integer(0), sizeof(Pointee), access));
  }
}

// What a routine leaves in $0, in $f0 and $f1, and in $16 and $17.
struct Result {
  uint64_t integer = kPoison;
  uint64_t real = kPoison, imaginary = kPoison;
  std::array<uint64_t, 2> pair = {kPoison, kPoison};
};

template <class T>
Result toResult(Process& p, T value) {
  if constexpr (std::is_same_v<T, QuadPair>) {
    return {.pair = std::bit_cast<std::array<uint64_t, 2>>(value)};
  } else if constexpr (kIsOneOf<T, Complex<float>, Complex<double>>) {
    return {.real = toRegister(value.real), .imaginary = toRegister(value.imaginary)};
  } else if constexpr (std::is_floating_point_v<T>) {
    return {.real = toRegister(value)};
  } else if constexpr (std::is_integral_v<T>) {
    return {static_cast<uint64_t>(sizeof(T) == 4 ? static_cast<int32_t>(value) : int64_t(value))};
  } else if constexpr (std::is_same_v<T, std::FILE*>) {
    return {p.streams.adopt(value)};
  } else if constexpr (std::is_convertible_v<T, const char*>) {
    // A string either points into an argument, or is in host memory and must be copied for the
    // program.
    return {!value                     ? 0
            : p.memory.contains(value) ? p.memory.addressOf(value)
                                       : p.staticCopy(value)};
  } else {
    return {value ? p.memory.addressOf(value) : 0};
  }
}

class Library {
 public:
  Library();
  std::optional<LibrarySymbol> find(std::string_view name) const;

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

  using AnyFunction = void (*)();
  using Invoker = Result (*)(Process&, AnyFunction);
  void addRoutine(std::string_view names, Invoker invoker, AnyFunction function);
  void addSymbol(std::string_view name, LibrarySymbol symbol) { symbols_[name] = symbol; }

  template <class R, class... Parameters>
  static Result invoke(Process& p, AnyFunction erased) {
    const auto function = reinterpret_cast<R (*)(Parameters...)>(erased);
    const auto call = [&]<size_t... I>(std::index_sequence<I...>) {
      return function(
          readParameter<Parameters>(p, kIsReturnedInMemory<R> + slotOf<Parameters...>(I))...);
    };
    if constexpr (std::is_void_v<R>) {
      call(std::index_sequence_for<Parameters...>());
      return {};
    } else if constexpr (kIsReturnedInMemory<R>) {
      const Address to = p.r[kFirstArgument];
      p.memory.store(to, call(std::index_sequence_for<Parameters...>()));
      return {to};
    } else {
      return toResult(p, call(std::index_sequence_for<Parameters...>()));
    }
  }

 private:
  struct Routine {
    std::string_view name;
    Invoker invoker;
    AnyFunction function;
  };

  template <class... Parameters>
  static constexpr unsigned slotOf(size_t position) {
    constexpr unsigned kSlots[] = {kSlotsOf<Parameters>...};
    unsigned slot = 0;
    for (size_t i = 0; i < position; ++i) slot += kSlots[i];
    return slot;
  }
  static const Instruction* enter(Machine& machine, const Instruction* in);
  static const Instruction* enterWithoutLongDouble(Machine& machine, const Instruction* in);

  std::vector<Routine> routines_;
  std::unordered_map<std::string_view, LibrarySymbol> symbols_;
};

// Each is defined in the file with the corresponding name.
void addCharacters(Library& library);
void addAtomics(Library& library);
void addComplex(Library& library);
void addControl(Library& library);
void addDivision(Library& library);
void addEnvironment(Library& library);
void addFenv(Library& library);
void addDirectories(Library& library);
void addFortify(Library& library);
void addGetopt(Library& library);
void addLibgcc(Library& library);
void addLongDouble(Library& library);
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
