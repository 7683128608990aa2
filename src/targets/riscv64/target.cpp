#include "targets/riscv64/target.h"

#include "support/text.h"
#include "targets/riscv64/riscv64.h"

namespace dagcc::riscv64 {
namespace {

using machine::registerRanges;

constexpr dag::OpInfo kOwnOps[] = {
    {kBranchCC, "branch_cc", dag::kChained | dag::kEndsBlock, dag::Payload::Condition},
    {kSelectCC, "select_cc", 0, dag::Payload::Condition},
    {kSllW, "sllw", dag::kOn32Bits},
    {kSrlW, "srlw", dag::kOn32Bits},
    {kSraW, "sraw", dag::kOn32Bits},
    {kDivW, "divw", dag::kOn32Bits},
    {kDivUW, "divuw", dag::kOn32Bits},
    {kRemW, "remw", dag::kOn32Bits},
    {kRemUW, "remuw", dag::kOn32Bits},
    {kRorW, "rorw", dag::kOn32Bits},
    {kToIntW, "to_int_w", dag::kOn32Bits},
};

machine::Machine makeMachine(const ir::TargetInfo& info) {
  machine::Machine machine{.unitCount = kRegisterCount,
                           .registerAliases = {{"fp", kFramePointer}},
                           .instrs = instructions(),
                           .jump = J,
                           .farJump = Jfar,
                           .indirectJump = JR,
                           .mostBytesPerLine = 8,
                           .calleeSaved = kCalleeSaved | unitOf(kRa),
                           .saveCost = 2,
                           .stackPointer = kSp,
                           .framePointer = kFramePointer,
                           .basePointer = kBasePointer,
                           .stackAlign = 16,
                           .buildFrame = buildFrame,
                           .syntax = syntax(info)};
  for (unsigned id = 0; const std::string_view name : splitWords(kRegisterNames)) {
    const Reg reg{id++};
    const bool isFloat = reg.id >= fpr(0).id;
    machine.registers.push_back({std::string(name), unitOf(reg), isFloat ? FPR : GPR, {}, reg.id});
    machine.registerAliases.emplace_back(fmt::format("{}{}", isFloat ? 'f' : 'x', reg.id % 32),
                                         reg);
  }
  // Most compressed instructions can name only registers 8 to 15. So those come first, both among
  // the registers that calls overwrite and among those that must be saved.
  machine.classes = {
      {"gpr", registerRanges(gpr, {{10, 17}, {28, 30}, {5, 7}, {1, 1}, {8, 9}, {18, 27}}), 8, 8, MV,
       LD, SD, kZero},
      {"fpr", registerRanges(fpr, {{10, 17}, {0, 7}, {28, 31}, {8, 9}, {18, 27}}), 8, 8, FMV, FLD,
       FSD},
  };
  return machine;
}

dag::Convention convention() {
  return {
      .integerArguments =
          registerRanges(gpr, {{kFirstArgument, kFirstArgument + kArgumentRegisters - 1}}),
      // The linker sends a call through the procedure linkage table if need be.
      .call = {.direct = CALL, .viaGot = CALL, .indirect = JALR},
      .tailCall = {.direct = TAIL, .viaGot = TAIL, .indirect = JRtail},
      .callWithLandingPad = {.direct = CALLpad, .viaGot = CALLpad, .indirect = JALRpad},
      .exception = kT1,
      .ret = RET,
  };
}

}  // namespace

std::shared_ptr<const dag::Target> makeTarget(const ir::TargetInfo& info) {
  auto target = std::make_shared<dag::Target>(info);
  target->machine = makeMachine(info);
  target->convention = convention();
  target->special = specialInstrs();
  target->ops = kOwnOps;
  target->anchorReach = 1984;  // An offset reaches 2047, and a variable may be 64 bytes long.
  target->zeroExtendingLoads = target->signExtendingLoads = 1 | 2 | 4;
  target->quickRemainderBytes = 4;
  // Many cores trap on a misaligned access, which the firmware then finishes.
  target->misalignedIsSlow = !info.takesAnyAddress;
  target->alignmentNeeded = [](dag::VT type, bool avoidSlow) {
    return avoidSlow ? type.bytes() : 1;
  };
  target->registerPressureLimit = 8;

  target->addType(dag::i64, GPR);
  target->addType(dag::f32, FPR);
  target->addType(dag::f64, FPR);
  addBitManipulation(*target);  // Of two patterns that cover as much, the earlier wins.
  addPatterns(*target);
  addActions(*target);
  target->finish();
  return target;
}

}  // namespace dagcc::riscv64
