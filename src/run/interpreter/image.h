// The program's image: does the work of a linker and a loader for a module. Every global gets an
// address and an object, and what the module only declares is found in the C library.
#pragma once

#include <optional>
#include <unordered_map>

#include "ir/module.h"
#include "run/interpreter/interpreter.h"
#include "run/interpreter/memory.h"
#include "run/libc/library.h"

namespace dagcc::interpreter {

class Image {
 public:
  Image(const ir::Module& module, const Options& options, CheckedMemory& memory, Objects& objects,
        Diagnostics& diagnostics);

  Pointer addressOf(ir::GlobalId id) const { return addresses_[id]; }
  // None if there is no function at this address.
  ir::GlobalId functionAt(Address address) const;
  const sim::Routine* routineOf(ir::GlobalId id) const {
    return routines_[id] ? &*routines_[id] : nullptr;
  }
  // Writes a variable's initial value over zeros.
  void initialize(Address start, const ir::Initializer& value, ir::TypeId type) const;
  // The scalars that make up a type, in order.
  const std::vector<Leaf>& leavesOf(ir::TypeId type);
  Declaration describe(std::string what, SourceLoc loc, ir::TypeId type) const;
  // The name that the source has for a global, in quotes.
  std::string nameOf(ir::GlobalId id) const;

  sim::EntryPoints entryPoints;
  Address end = 0;

 private:
  void place(ir::GlobalId id, Objects& objects);
  bool import(ir::GlobalId id, const sim::Library& library);
  std::string explainMissing(ir::GlobalId id, const SourceFiles& files) const;
  std::vector<Pointer> functionsIn(std::string_view section) const;

  const ir::Module& module_;
  CheckedMemory& memory_;
  Address codeStart_;
  IdVector<ir::GlobalId, Pointer> addresses_;
  IdVector<ir::GlobalId, std::optional<sim::Routine>> routines_;
  std::unordered_map<ir::TypeId, std::vector<Leaf>> leaves_;
};

// Programs cut arrays of bytes into objects of any type, and count on their being well aligned.
constexpr uint64_t generousAlignment(uint64_t size, uint64_t needed) {
  return std::max<uint64_t>(needed, size >= 16 ? 16 : 8);
}

// How far Options::shiftsAddresses moves things.
constexpr uint64_t kAddressShift = 0x10'3040;

}  // namespace dagcc::interpreter
