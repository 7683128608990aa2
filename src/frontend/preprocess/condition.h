// Evaluates the controlling expression of an #if or #elif (C17 6.10.1), in 64-bit arithmetic.
#pragma once

#include "frontend/preprocess/expander.h"
#include "frontend/preprocess/preprocess.h"
#include "ir/target_info.h"

namespace dagcc::frontend {

struct ConditionContext {
  Expander& expander;
  const MacroTable& macros;
  const PreprocessOptions& options;
  const ir::TargetInfo& target;
  const Names& names;
  Diagnostics& diagnostics;
};

// `line` ends in an End. A malformed expression is reported, and counts as 0.
int64_t evaluateCondition(std::span<const Token> line, const ConditionContext& context);

}  // namespace dagcc::frontend
