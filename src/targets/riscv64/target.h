// The target as the back end sees it.
#pragma once

#include <memory>

#include "codegen/codegen.h"
#include "ir/target_info.h"

namespace dagcc::riscv64 {

// `info` must outlive the result.
std::shared_ptr<const dag::Target> makeTarget(const ir::TargetInfo& info);

}  // namespace dagcc::riscv64
