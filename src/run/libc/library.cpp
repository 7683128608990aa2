#include "run/libc/library.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "support/text.h"

namespace dagcc::sim {

Library::Library(const Platform& platform) : longDoubleIsDouble_(platform.longDoubleIsDouble) {
  for (const auto addPart :
       {addAtomics,     addCharacters, addComplex, addControl,   addEnvironment, addFenv,
        addDirectories, addFortify,    addGetopt,  addLibgcc,    addMappings,    addMath,
        addPosix,       addPrintf,     addPthread, addResources, addScanf,       addSignal,
        addStdio,       addStdlib,     addStrings, addSystem,    addTime}) {
    addPart(*this);
  }
  if (!platform.longDoubleIsDouble) addLongDouble(*this, platform);
}

std::optional<Routine> Library::findRoutine(std::string_view name) const {
  // glibc has these variants of `printf` and `scanf` for programs whose `long double` is `double`.
  constexpr std::string_view kNoLongDouble = "__nldbl_";
  const bool isVariant = name.starts_with(kNoLongDouble);
  const auto found = routines_.find(isVariant             ? name.substr(kNoLongDouble.size())
                                    : longDoubleIsDouble_ ? doubleFormOf(name)
                                                          : name);
  if (found == routines_.end()) return std::nullopt;
  Routine routine = found->second;
  routine.longDoubleIsDouble = isVariant || longDoubleIsDouble_;
  return routine;
}

const Variable* Library::findVariable(std::string_view name) {
  const auto* found = std::ranges::find_if(
      kNamedVariables, [&](const Variable& each) { return listsWord(each.names, name); });
  return found == std::end(kNamedVariables) ? nullptr : found;
}

void Library::addRoutine(std::string_view names, Invoker invoker, AnyFunction function) {
  constexpr std::string_view kC99 = "__isoc99_";
  for (const std::string_view name : splitWords(names))
    routines_[name] = {name.substr(name.starts_with(kC99) ? kC99.size() : 0), invoker, function};
}

Result Routine::call(Process& p) const {
  p.longDoubleIsDouble = longDoubleIsDouble;
  errno = 0;
  const Result result = invoker(p, function);
  if (const int error = errno; error != 0) {
    if (error == EPIPE) p.raise(kBrokenPipe);
    p.memory.store(p.addressOf(kErrno), toProgramError(p.platform, error));
  }
  return result;
}

std::wstring_view wideString(const Memory& memory, Pointer start, uint64_t limit) {
  if (start.address % sizeof(wchar_t) != 0)
    stop(Signal::Bus, "misaligned wide string at {:#x}", start.address);
  uint64_t length = 0;
  while (length < limit && memory.load<wchar_t>(start + length * sizeof(wchar_t)) != 0) ++length;
  return {reinterpret_cast<const wchar_t*>(memory.view(start, limit ? 1 : 0).data()), length};
}

void checkDisjoint(Process& p, Pointer to, uint64_t toBytes, Pointer from, uint64_t fromBytes) {
  if (toBytes != 0 && fromBytes != 0 && to < from + fromBytes && from < to + toBytes)
    p.processor.undefinedBehaviour("the source and the destination overlap");
}

// A right program may save a struct to a file with its padding and the unused ends of its strings.
// So only standard output and standard error need every byte to be initialized, and a file needs
// some of each item.
Bytes outputBytes(Process& p, int descriptor, Pointer from, uint64_t size, uint64_t itemSize) {
  if (descriptor <= STDERR_FILENO) return p.memory.view(from, size);
  const Bytes bytes(p.memory.locate(from, size, Access::Read), size);
  if (p.memory.isInitialized(from, size)) return bytes;
  if (itemSize == 1) itemSize = size;
  for (uint64_t offset = 0; offset < size; offset += itemSize) {
    if (p.memory.isUninitialized(from + offset, itemSize)) p.memory.view(from + offset, itemSize);
  }
  return bytes;
}

uint64_t saturatingProduct(uint64_t count, uint64_t size) {
  return size != 0 && count > UINT64_MAX / size ? UINT64_MAX : count * size;
}

}  // namespace dagcc::sim
