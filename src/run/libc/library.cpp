#include "run/libc/library.h"

#include <algorithm>
#include <cerrno>

namespace dagcc::sim {

Library::Library() {
  for (const auto addPart :
       {addAtomics, addCharacters,  addComplex, addControl, addDivision,  addEnvironment,
        addFenv,    addDirectories, addFortify, addGetopt,  addLibgcc,    addLongDouble,
        addMath,    addPosix,       addPrintf,  addPthread, addResources, addScanf,
        addSignal,  addStdio,       addStdlib,  addStrings, addSystem,    addTime}) {
    addPart(*this);
  }
}

std::optional<LibrarySymbol> Library::find(std::string_view name) const {
  // glibc has these variants of `printf` and `scanf` for programs whose `long double` is `double`.
  constexpr std::string_view kNoLongDouble = "__nldbl_";
  const bool isVariant = name.starts_with(kNoLongDouble);
  const auto found = symbols_.find(name.substr(isVariant ? kNoLongDouble.size() : 0));
  if (found == symbols_.end()) return std::nullopt;
  LibrarySymbol symbol = found->second;
  if (isVariant && symbol.entry.execute == enter) symbol.entry.execute = enterWithoutLongDouble;
  return symbol;
}

void Library::addRoutine(std::string_view names, Invoker invoker, AnyFunction function) {
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find(' '));
    // A fault names the function as the program wrote it.
    constexpr std::string_view kC99 = "__isoc99_";
    const std::string_view written = name.substr(name.starts_with(kC99) ? kC99.size() : 0);
    const auto index = static_cast<int32_t>(routines_.size());
    addSymbol(name, {{.execute = enter, .immediate = index, .cost = Cost::Library}});
    routines_.push_back({written, invoker, function});
    names.remove_prefix(std::min(name.size() + 1, names.size()));
  }
}

// Checks that the caller follows the calling convention, calls the routine, and then clobbers
// everything that the convention allows a callee to.
const Instruction* Library::enter(Machine& machine, const Instruction* in) {
  auto& p = static_cast<Process&>(machine);
  const Routine& routine = p.library.routines_[in->immediate];
  const Instruction* caller = p.lastJump;
  const Address returnAddress = p.r[kReturnAddress];
  try {
    if (p.r[kCalleeAddress] != in->address()) {
      stop(Signal::Segment, "$27 must hold the callee's address, from which it finds its gp");
    }
    if (p.r[kStackPointer] % 16 != 0) stop(Signal::Bus, "$30 is not a multiple of 16");
    p.clobberBelowStack();
    errno = 0;
    const Result result = routine.invoker(p, routine.function);
    if (const int error = errno; error != 0) {
      if (error == EPIPE) p.raise(kBrokenPipe);
      p.memory.store(kErrno, toSunwayError(error));
    }

    const Address resumeAt = std::exchange(p.jumpTarget, 0);
    p.clobberCallerSavedRegisters();
    p.r[kResult] = result.integer;
    p.setScalar(kFirstFloat + kResult, result.real);
    p.setScalar(kFirstFloat + kResult + 1, result.imaginary);
    std::ranges::copy(result.pair, p.r.begin() + kFirstArgument);
    p.r[kReturnAddress] = resumeAt != 0 ? resumeAt : returnAddress;
    return p.instructionAt(p.r[kReturnAddress]);
  } catch (ProgramFault& fault) {
    if (!fault.at) {
      fault.at = caller;
      fault.message = fmt::format("{}: {}", routine.name, fault.message);
    }
    throw;
  }
}

const Instruction* Library::enterWithoutLongDouble(Machine& machine, const Instruction* in) {
  auto& p = static_cast<Process&>(machine);
  p.longDoubleIsDouble = true;
  const Instruction* next = enter(machine, in);
  p.longDoubleIsDouble = false;
  return next;
}

std::wstring_view wideString(const Memory& memory, Address address, uint64_t limit) {
  if (address % sizeof(wchar_t) != 0) stop(Signal::Bus, "misaligned wide string at {:#x}", address);
  uint64_t length = 0;
  while (length < limit && memory.load<wchar_t>(address + length * sizeof(wchar_t)) != 0) ++length;
  return {reinterpret_cast<const wchar_t*>(memory.view(address, limit ? 1 : 0).data()), length};
}

uint64_t saturatingProduct(uint64_t count, uint64_t size) {
  return size != 0 && count > UINT64_MAX / size ? UINT64_MAX : count * size;
}

}  // namespace dagcc::sim
