// The calling convention LP64D of the RISC-V psABI.
#pragma once

#include "ir/abi.h"

namespace dagcc::riscv64 {

ir::CallingConvention callingConvention();

}  // namespace dagcc::riscv64
