#include "targets/sunway/target.h"

#include "targets/sunway/abi.h"
#include "targets/sunway/sunway.h"

namespace dagcc::sunway {
namespace {

constexpr dag::OpInfo kOwnOps[] = {
    {kBranchOnZero, "branch_on_zero", dag::kChained | dag::kEndsBlock, dag::Payload::Condition},
    {kSelectOnZero, "select_on_zero", 0, dag::Payload::Condition},
    {kFloatCompare, "float_compare", 0, dag::Payload::Predicate},
    {kShiftLanes, "shift_lanes", 0, dag::Payload::Shift},
};

machine::Machine makeMachine() {
  machine::Machine machine{.unitCount = kUnitCount,
                           .instrs = instructions(),
                           .jump = BR,
                           .indirectJump = JMP,
                           .calleeSaved = kCalleeSaved | unitOf(kReturnAddress),
                           .saveCost = 2,
                           .stackPointer = kStackPointer,
                           .framePointer = kFramePointer,
                           .basePointer = kBasePointer,
                           .stackAlign = 16,
                           .externalsUseGot = true,
                           .buildFrame = buildFrame,
                           .syntax = syntax()};
  for (const RegisterClass cls : {GPR, FPR, VEC}) {
    for (unsigned number = 0; number < 32; ++number) {
      const Reg reg{cls * 32 + number};
      machine.registers.push_back({(cls == GPR ? "$" : "$f") + std::to_string(number),
                                   unitOf(reg),
                                   cls,
                                   {},
                                   cls == VEC ? std::nullopt : std::optional(reg.id)});
    }
  }
  // A call preserves only the low lane of $f2-$f9, so vectors stay out of them.
  machine.classes = {
      {"gpr",
       machine::registerRanges(gpr,
                               {{1, 8}, {22, 25}, {0, 0}, {16, 21}, {27, 27}, {26, 26}, {9, 15}}),
       8, 8, MOV, LDL, STL, kZero},
      {"fpr", machine::registerRanges(fpr, {{10, 15}, {22, 30}, {0, 1}, {16, 21}, {2, 9}}), 8, 8,
       FMOV, FLDD, FSTD, kFloatZero},
      {"vec", machine::registerRanges(vec, {{10, 15}, {22, 30}, {0, 1}, {16, 21}}), 32, 32, VMOV,
       VLDD, VSTD},
  };
  return machine;
}

dag::Convention convention() {
  constexpr std::pair kArguments{kFirstArgument, kFirstArgument + kRegisterSlots - 1};
  return {
      .integerArguments = machine::registerRanges(gpr, {kArguments}),
      .floatArguments = machine::registerRanges(fpr, {kArguments}),
      .structPointerResult = gpr(0),
      .call = {.direct = BSR, .viaGot = CALL, .indirect = CALLreg},
      // Our own caller may count on gp surviving, so a tail call must go to a function that shares
      // it.
      .tailCall = {.direct = BRtail},
      .ret = RET,
      // Code built by GCC with -msimd assumes this, and our frames keep it once it holds.
      .mainAlign = 32,
  };
}

}  // namespace

std::shared_ptr<const dag::Target> makeTarget(const ir::TargetInfo& info) {
  auto target = std::make_shared<dag::Target>(info);
  target->machine = makeMachine();
  target->convention = convention();
  target->special = specialInstrs();
  target->ops = kOwnOps;
  target->anchorReach = 32000;
  target->zeroExtendingLoads = 1 | 2;
  target->signExtendingLoads = 4;
  // The kernel finishes a misaligned access, at the price of some hundreds of cycles.
  target->misalignedIsSlow = true;
  target->alignmentNeeded = [](dag::VT type, bool avoidSlow) {
    return avoidSlow ? type.bytes() : 1;
  };
  target->registerPressureLimit = 16;

  target->addType(dag::i64, GPR);
  target->addType(dag::f32, FPR);
  target->addType(dag::f64, FPR);
  addScalarPatterns(*target);
  if (info.options.simd) {
    for (const dag::VT type : {v8i32, v4i64, v4f32, v4f64}) target->addType(type, VEC);
    addVectorPatterns(*target);
  }
  addActions(*target);
  target->finish();
  return target;
}

}  // namespace dagcc::sunway
