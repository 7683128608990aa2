// The functions of <arm_neon.h>, as Arm's "Neon Intrinsics Reference" defines them for ARMv7-A.
#pragma once

#include "ir/target_intrinsics.h"
#include "targets/armv7/neon/names.h"

namespace dagcc::armv7::neon {

extern const ir::TargetIntrinsics kIntrinsics;

// The type of a lane, as the end of a name gives it.
struct Lane {
  char kind;  // `s`, `u`, `p` for polynomial, or `f`.
  unsigned bits;
};

using Values = SmallVector<ir::ValueId>;

// A call of an intrinsic that is being expanded.
struct Expansion {
  ir::Module& module;
  ir::Builder& build;
  Lane lane;
  NameParts name;
  std::vector<Values> parameters;  // A tuple has several values.
};

// Builds the IR for a row's meaning. In meanings.cpp.
Values evaluate(std::string_view meaning, Expansion& expansion);

}  // namespace dagcc::armv7::neon
