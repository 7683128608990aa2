// The intrinsic functions of a target's own header, such as <arm_neon.h>.
//
// The header declares only types. The front end asks the target about a function when a program
// first calls it, so thousands of them cost nothing to include. A call expands to ordinary IR
// where that can say what it means, and otherwise to *target operations*: calls of `llvm.*`
// functions that only this target's back end knows.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/builder.h"

namespace dagcc::ir {

struct IntrinsicParameter {
  enum Kind : uint8_t { Value, Pointer, ConstPointer, Lane, Count };
  Kind kind = Value;
  std::string type;         // A typedef of the header: its own type, or what it points to.
  int least = 0, most = 0;  // A lane number or a count must be a constant in this range.
};

struct IntrinsicPrototype {
  std::string result;  // Empty for `void`.
  std::vector<IntrinsicParameter> parameters;
};

struct TargetIntrinsics {
  std::optional<IntrinsicPrototype> (*prototypeOf)(std::string_view name);
  // For a name that only other processors have, what it needs. Otherwise empty.
  std::string_view (*missingFeature)(std::string_view name);
  // These two are null if no name has a prototype.
  // A struct among the arguments or as the result has one array, and counts as its elements.
  SmallVector<ValueId> (*expand)(std::string_view name, Module& module, Builder& build,
                                 std::span<const ValueId> arguments) = nullptr;
  // Calls a target operation by its whole name. Gives none if there is none of that name and type.
  ValueId (*callOperation)(std::string_view name, Module& module, Builder& build, TypeId result,
                           std::span<const ValueId> arguments) = nullptr;
};

}  // namespace dagcc::ir
