// Code generation options that can differ between functions or blocks. The command line gives their
// initial values, and pragmas and the `optimize` attribute change them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"
#include "support/treatment.h"

namespace dagcc::frontend {

struct CodeOptions {
  bool wrapv = false;          // -fwrapv
  bool trapv = false;          // -ftrapv
  bool strictAliasing = true;  // -fstrict-aliasing
  bool fastMath = false;       // -ffast-math
  bool mathErrno = true;       // -fmath-errno
  bool fpContract = true;      // -ffp-contract=fast
  bool fenvAccess = false;     // -frounding-math, or `#pragma STDC FENV_ACCESS ON`.
  uint8_t disabledPasses = 0;  // A bit for each optimization that a function can turn off.
  ir::AttributeSet attributes = 0;

  std::vector<std::string> disabledPassNames() const;
};

// Applies one GCC flag as the `optimize` attribute spells it: "O0", "no-wrapv" or "-fwrapv".
// Returns false if the flag is not supported.
bool applyOptimizeFlag(CodeOptions& options, std::string_view flag);
// The passes that do what GCC calls by this name, such as "tree-dse", separated by spaces.
std::string_view passesOfOptimization(std::string_view name);
Treatments optimizeFlagTreatments();

}  // namespace dagcc::frontend
