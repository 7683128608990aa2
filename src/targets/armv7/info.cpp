#include "targets/armv7/info.h"

#include "support/text.h"
#include "targets/armv7/abi.h"
#include "targets/armv7/instructions.h"
#include "targets/armv7/loop_model.h"
#include "targets/armv7/neon/intrinsics.h"

namespace dagcc::armv7 {
namespace {

// GCC's for a Cortex-A9, most of them from the ARM C Language Extensions (ACLE).
constexpr std::string_view kMacros =
    "__arm__=1 __ARMEL__=1 __APCS_32__=1 __THUMB_INTERWORK__=1 __ARM_EABI__=1 __ARM_PCS_VFP=1 "
    "__VFP_FP__=1 __ARM_FP=12 __ARM_32BIT_STATE=1 __ARM_ARCH=7 __ARM_ARCH_7A__=1 "
    "__ARM_ARCH_PROFILE=65 __ARM_ARCH_ISA_ARM=1 __ARM_ARCH_ISA_THUMB=2 "
    "__ARM_ASM_SYNTAX_UNIFIED__=1 "
    "__ARM_FEATURE_CLZ=1 __ARM_FEATURE_DSP=1 __ARM_FEATURE_LDREX=15 __ARM_FEATURE_QBIT=1 "
    "__ARM_FEATURE_SAT=1 __ARM_FEATURE_SIMD32=1 __ARM_SIZEOF_WCHAR_T=4";

constexpr ir::ImmediateConstraint kImmediates[] = {
    {'I', isRotatedByte},
    {'J', isWordOffset},
    {'K', [](int64_t n) { return isRotatedByte(~n); }},
    {'L', [](int64_t n) { return isRotatedByte(-static_cast<uint32_t>(n)); }},
    {'M', [](int64_t n) { return (n >= 0 && n <= 32) || isPowerOfTwo(static_cast<uint32_t>(n)); }},
    {'j', isHalfword},
};

}  // namespace

ir::TargetInfo targetInfo(const ir::TargetOptions& options) {
  ir::TargetInfo info{
      .name = "armv7",
      .triple = "armv7-unknown-linux-gnueabihf",
      .dataLayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-v256:64:128-v512:64:128-a:0:32-n32-S64",
      .options = options,
      .wordBytes = 4,
      .maxVectorAlign = 8,
      .biggestAlign = 8,
      .takesAnyAddress = options.unalignedAccess.value_or(true),
      .hasDivider = (options.features & kDivide) != 0,
      .unnamedBitFieldsAlign = true,
      .leastAtomicBytes = 1,
      .mostAtomicBytes = 8,
      .hasLandingPads = true,
      .macros = splitWords(kMacros),
      .inlineAsm = {"wtxlhk", kImmediates, "sp r13", "mov ${}, #{}", "b {}"},
      .convention = callingConvention(),
      .vaList = ir::VaListStyle::Cursor,
      .cache = {.lineBytes = 32},
      .loopModel = &kLoopModel,
  };
  info.macros.emplace_back(options.shortEnums ? "__ARM_SIZEOF_MINIMAL_ENUM=1"
                                              : "__ARM_SIZEOF_MINIMAL_ENUM=4");
  if (info.takesAnyAddress) info.macros.emplace_back("__ARM_FEATURE_UNALIGNED=1");
  if (info.hasDivider)
    info.macros.insert(info.macros.end(), {"__ARM_FEATURE_IDIV=1", "__ARM_ARCH_EXT_IDIV__=1"});
  if (options.simd) {
    info.macros.insert(info.macros.end(), {"__ARM_NEON=1", "__ARM_NEON__=1", "__ARM_NEON_FP=4"});
    info.intrinsics = &neon::kIntrinsics;
    info.vectorShapes = {{false, 8, 16}, {false, 16, 8}, {false, 32, 4}, {false, 64, 2},
                         {true, 32, 4},  {true, 64, 2},  {false, 8, 8},  {false, 16, 4},
                         {false, 32, 2}, {true, 32, 2}};
  }
  return info;
}

}  // namespace dagcc::armv7
