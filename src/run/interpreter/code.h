// A function, decoded for the interpreter. Each step points to its handler, and works on scalars in
// numbered slots. A vector or a struct takes a slot for each of its scalars, and an operation on a
// vector becomes a step for each lane.
#pragma once

#include <deque>
#include <vector>

#include "ir/module.h"
#include "run/interpreter/objects.h"

namespace dagcc::interpreter {

class Machine;
struct Step;

// An index into the frame's values or, with this bit set, into the function's constants.
using Slot = uint32_t;
constexpr Slot kConstantSlot = 1U << 31;

// Returns the next step, or null to return control to the host.
using Handler = const Step* (*)(Machine&, const Step*);

// The types on one side of a call, scalar by scalar.
struct Prototype {
  // A struct that is passed `byval` is one parameter of no kind, with the size of the struct.
  std::vector<ScalarType> parameters, results;
  bool isVariadic = false;

  bool operator==(const Prototype&) const = default;
};

struct CallSite {
  Prototype prototype;
  std::vector<Slot> arguments;           // Also those that match `...`.
  std::vector<ScalarType> types;         // Of each.
  const Declaration* unnamed = nullptr;  // How those that match `...` lie in memory.
  uint64_t unnamedBytes = 0;
  bool isResultUsed = false;
  bool isCallback = false;       // The library makes it, and may pass more than is taken.
  mutable ir::GlobalId matched;  // The last callee that was found to have the right type.
};

struct Case {
  uint64_t value;
  int32_t distance;  // In steps.
};

struct Step {
  Handler execute;
  Slot result = 0;
  Slot a = kConstantSlot, b = kConstantSlot, c = kConstantSlot;  // The first constant is 0.
  uint64_t immediate = 0;                                        // An offset, a size or a count.
  union {
    uint64_t scale = 0;  // Or an alignment.
    std::array<int32_t, 2> distances;
    const std::vector<Case>* cases;  // Sorted.
    const CallSite* call;
    const Declaration* declaration;
  };
  ir::Op op = ir::Op::Undef;
  ir::Predicate predicate = {};
  uint8_t bits = 0, resultBits = 0;  // Of operand `a`, or of what is stored; and of the result.
  ir::Flags flags = 0;
  SourceLoc loc;
};

struct Code {
  ir::GlobalId function;
  Prototype prototype;
  std::vector<Step> steps;
  std::vector<Value> constants;
  // The arguments come first, and then the variables whose address is never taken.
  Slot variablesEnd = 0, slotCount = 0;
  uint64_t frameBytes = 0;  // What an unoptimized frame would take beside its objects.
  // The bytes of variables in inner blocks, but for the largest. In compiled code they may share
  // space.
  uint64_t sharedBytes = 0;
  // For each `byval` parameter, its slot and what it is called.
  std::vector<std::pair<Slot, const Declaration*>> copiedParameters;
  std::deque<CallSite> calls;
  std::deque<std::vector<Case>> switches;
};

}  // namespace dagcc::interpreter
