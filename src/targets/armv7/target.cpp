#include "targets/armv7/target.h"

#include "dag/unit.h"
#include "targets/armv7/armv7.h"

namespace dagcc::armv7 {
namespace {

constexpr dag::OpInfo kOwnOps[] = {
    {kCompare, "compare"},
    {kTest, "test", dag::kCommutative},
    {kCompareWide, "compare_wide_flags"},
    {kBranchOn, "branch_on", dag::kChained | dag::kEndsBlock, dag::Payload::Condition},
    {kSelectOn, "select_on", 0, dag::Payload::Condition},
    {kLoadPost, "load_post", dag::kChained, dag::Payload::Memory},
    {kLoadPre, "load_pre", dag::kChained, dag::Payload::Memory},
    {kStorePost, "store_post", dag::kChained, dag::Payload::Memory},
    {kStorePre, "store_pre", dag::kChained, dag::Payload::Memory},
    {kLoadLanePost, "load_lane_post", dag::kChained, dag::Payload::Memory},
    {kShiftByByte, "shift_by_byte", 0, dag::Payload::Shift},
    {kMulAddWideS, "mul_add_wide_s"},
    {kMulAddWideU, "mul_add_wide_u"},
    {kTranspose, "transpose", 0, dag::Payload::Element},
    {kZip, "zip", 0, dag::Payload::Element},
    {kUnzip, "unzip", 0, dag::Payload::Element},
    {kSwapHalves, "swap_halves"},
    {kLookUp, "look_up"},
    {kLookUpOrKeep, "look_up_or_keep"},
    {kLoadFieldsToAll, "load_fields_to_all", dag::kChained, dag::Payload::Memory},
    {kLoadFieldsToLane, "load_fields_to_lane", dag::kChained, dag::Payload::Memory},
    {kStoreFieldsFromLane, "store_fields_from_lane", dag::kChained, dag::Payload::Memory},
};

constexpr auto kAllOps = [] {
  std::array<dag::OpInfo, std::size(kOwnOps) + neon::kInstructions.size()> all{};
  dag::OpInfo* next = std::ranges::copy(kOwnOps, all.data()).out;
  for (unsigned i = 0; i < neon::kInstructions.size(); ++i) {
    const std::string_view mnemonic = neon::kInstructions[i].mnemonic;
    next[i] = {neonOp(i), mnemonic.substr(0, mnemonic.find('.')), 0, dag::Payload::Element};
  }
  return all;
}();
static_assert(dag::targetOp(std::size(kOwnOps)) == neonOp(0));

machine::PhysicalRegister describe(Reg reg) {
  constexpr const char* kSpecial[] = {"ip", "sp", "lr", "pc"};
  if (reg.id >= kIp.id && reg.id <= kPc.id)
    return {kSpecial[reg.id - kIp.id], unitsOf(reg), GPR, {}, reg.id};
  constexpr Reg kFirst[] = {r(0), s(0), d(0), q(0)};
  constexpr unsigned kFirstDwarfNumber[] = {0, 64, 256};
  machine::ClassId cls = QPR;
  while (reg.id < kFirst[cls].id) --cls;
  const unsigned number = reg.id - kFirst[cls].id;
  return {"rsdq"[cls] + std::to_string(number), unitsOf(reg), cls,
          cls == QPR ? SmallVector<Reg>{d(2 * number), d(2 * number + 1)} : SmallVector<Reg>(),
          cls == QPR ? std::nullopt : std::optional(kFirstDwarfNumber[cls] + number)};
}

constexpr dag::DagPass kBeforeSelection[] = {
    {[](dag::BlockUnit& unit) { simplifyJoins(unit.dag); },
     {.name = "simplify-joins",
      .summary = "Halves that are only put together again stay in their registers.",
      .group = "subregisters"}},
    {[](dag::BlockUnit& unit) { foldBaseUpdates(unit.dag); },
     {"base-update", "A load or a store takes over the increment of its own address."}},
};
constexpr dag::MachinePass kBeforeAllocation[] = {
    {simplifyTupleAccesses,
     {.name = "tuple-accesses", .summary = "tuples shared", .group = "subregisters"}},
    {foldSubregisters, {"subregisters", "halves and lanes read in place"}},
    // It has the name of the pass that relies on it, so that no flag leaves out only this one.
    {hintPairs, {"merge-accesses", "adjacent words paired"}},
};
constexpr dag::MachinePass kBeforePlacement[] = {
    {mergeAccesses, {"merge-accesses", "adjacent words moved together"}},
    {eliminateCompares,
     {.name = "eliminate-compares", .summary = "compares eliminated", .group = "polish"}},
    {predicateBranches,
     {.name = "predicate", .summary = "short arms predicated", .group = "polish"}},
};
constexpr dag::MachinePass kAfterPlacement[] = {
    {placeConstantIslands,
     {.name = "constant-islands", .summary = "constants in the code", .group = "polish"}},
};

machine::Machine makeMachine(unsigned features) {
  using machine::registerRanges;
  machine::Machine machine{.unitCount = kUnitCount,
                           .instrs = instructions(),
                           .jump = B,
                           .indirectJump = BX,
                           .calleeSaved = kCalleeSaved | unitsOf(kLr),
                           // One more register in a `push` is no more instructions.
                           .saveCost = 0.25F,
                           .stackPointer = kSp,
                           .framePointer = kFramePointer,
                           .basePointer = kBasePointer,
                           .stackAlign = 8,
                           .buildFrame = buildFrame,
                           .syntax = syntax(features)};
  for (uint32_t id = 0; id < kRegisterCount; ++id) machine.registers.push_back(describe({id}));
  machine.registerAliases = {{"sb", r(9)}, {"sl", r(10)}, {"fp", r(11)}, {"r12", kIp},
                             {"r13", kSp}, {"r14", kLr},  {"a1", r(0)},  {"a2", r(1)},
                             {"a3", r(2)}, {"a4", r(3)},  {"v1", r(4)},  {"v2", r(5)},
                             {"v3", r(6)}, {"v4", r(7)},  {"v5", r(8)},  {"v6", r(9)}};
  // Doubles and vectors start from the top, which leaves the s registers to floats.
  machine.classes = {
      {"gpr",
       {r(3), r(2), kIp, r(1), r(0), kLr, r(4), r(5), r(6), r(7), r(8), r(9), r(10), r(11)},
       4,
       4,
       MOVr,
       LDR,
       STR},
      {"spr", registerRanges(s, {{0, 31}}), 4, 4, VMOVs, VLDR, VSTR},
      {"dpr", registerRanges(d, {{16, 31}, {0, 15}}), 8, 8, VMOVd, VLDR, VSTR},
      {"qpr", registerRanges(q, {{8, 15}, {0, 7}}), 16, 8, VMOVq, VLDRq, VSTRq},
      {"qpr-low", registerRanges(q, {{0, 7}}), 16, 8, VMOVq, VLDRq, VSTRq},
      {"dpr-low", registerRanges(d, {{0, 15}}), 8, 8, VMOVd, VLDR, VSTR},
      {"qpr-lowest", registerRanges(q, {{0, 3}}), 16, 8, VMOVq, VLDRq, VSTRq},
      {"dpr-lowest", registerRanges(d, {{0, 7}}), 8, 8, VMOVd, VLDR, VSTR},
  };
  for (const unsigned even : {2, 0, 4, 6, 8, 10}) machine.pairs.push_back({r(even), r(even + 1)});
  machine.classes[DPR].swap = machine.classes[QPR].swap = VSWP;
  machine.addTupleClass("d-pair", DPR, 2);
  machine.addTupleClass("d-triple", DPR, 3);
  machine.addTupleClass("d-quad", DPR, 4);
  machine.addTupleClass("q-pair", QPR, 2);
  machine.addTupleClass("q-triple", QPR, 3);
  machine.addTupleClass("q-quad", QPR, 4);
  return machine;
}

// `ldr` and `vld1` take any address, unless the system forbids it; `vldr` never does.
unsigned alignmentNeeded(dag::VT type, bool avoidSlow) {
  if (type.isVector()) return 1;
  if (type.isFloat()) return 4;
  return avoidSlow ? type.bytes() : 1;
}

}  // namespace

std::shared_ptr<const dag::Target> makeTarget(const ir::TargetInfo& info) {
  auto target = std::make_shared<dag::Target>(info);
  target->machine = makeMachine(info.options.features);
  target->convention = {
      .integerArguments = machine::registerRanges(r, {{0, 3}}),
      .call = {.direct = BL, .viaGot = BL, .indirect = BLX},
      .tailCall = {.direct = Btail, .viaGot = Btail, .indirect = BXtail},
      .callWithLandingPad = {.direct = BLpad, .viaGot = BLpad, .indirect = BLXpad},
      .exception = kIp,
      .ret = RET,
      .libcallsUseSoftFloat = true};
  target->special = specialInstrs();
  target->ops = kAllOps;
  target->passes = {.beforeSelection = kBeforeSelection,
                    .beforeAllocation = kBeforeAllocation,
                    .beforePlacement = kBeforePlacement,
                    .afterPlacement = kAfterPlacement};
  target->anchorReach = 960;  // `vldr` reaches 1020, and a variable may be 64 bytes long.
  target->zeroExtendingLoads = target->signExtendingLoads = 1 | 2;
  target->misalignedIsSlow = !info.takesAnyAddress;
  target->alignmentNeeded = alignmentNeeded;
  target->registerPressureLimit = 8;

  target->addType(dag::i32, GPR);
  target->addType(dag::f32, SPR);
  target->addType(dag::f64, DPR);
  addIntegerPatterns(*target);
  addMemoryPatterns(*target);
  addFloatPatterns(*target);
  if (info.options.simd) {
    for (const dag::VT type : kVectorTypes) target->addType(type, type.bytes() == 8 ? DPR : QPR);
    addNeonPatterns(*target);
    addResizingPatterns(*target);
    addPermutationPatterns(*target);
    addOperationPatterns(*target);
    target->lowerShuffle = lowerShuffle;
    target->lowerOperation = lowerNeonOperation;
  }
  addActions(*target);
  target->finish();
  return target;
}

}  // namespace dagcc::armv7
