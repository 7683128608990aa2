// Function specialization, or procedure cloning (Cooper, Hall and Kennedy, 1993): the calls that
// pass a function the same constants get a copy of it in which those are known.
//
//     sort(a, n, compareNames);    =>    sort.specialized.0(a, n, compareNames);
//
// The gain of a constant parameter is what its uses would save in one call, by block frequency. It
// includes the gain of the callees to which it is handed on, which are cloned in their turn. The
// pass `arguments` later stops passing it.
#include <algorithm>
#include <map>

#include "analysis/control/call_graph.h"
#include "analysis/cost.h"
#include "opt/passes.h"
#include "opt/utils/find_instructions.h"

namespace dagcc::ir {
namespace {

// In instructions. An indirect call becomes a direct one, which is then likely to be inlined.
constexpr float kGainOfCall = 8, kGainOfDivision = 12, kGainOfTest = 2, kLeastGain = 100;
// In the units of `costOf`. A smaller function is left to the inliner.
constexpr unsigned kSmallest = 30, kLargest = 4000, kMostGrowth = 8000;
constexpr unsigned kMostClones = 3;

struct ConstantArgument {
  unsigned position;
  Op op;
  uint64_t payload;

  auto operator<=>(const ConstantArgument&) const = default;
};

bool canClone(const Module& module, GlobalId id) {
  const Global& global = module[id];
  if (!global.body || !module.hasExactDefinition(id) || global.favorsSize() ||
      global.highestLevel != OptLevel::O3 || !global.disabledPasses.empty() ||
      global.has(kNoInline | kAlwaysInline | kOptNone | kReturnsTwice) || global.errorIfCalled ||
      global.warningIfCalled || module[global.signature].isVariadic)
    return false;
  // A label is in one function only, and the text of an `asm` may define one.
  const Function& body = *global.body;
  bool hasLabel = false;
  forEachGlobalUsed(body, [&](GlobalId used, ValueId) { hasLabel |= module[used].labelOf == id; });
  const unsigned cost = costOf(body, kLargest);
  return !hasLabel && cost >= kSmallest && cost <= kLargest &&
         std::ranges::none_of(instructionsOf(body, Op::Call),
                              [&](ValueId call) { return isAsmCall(body, call); });
}

class Specializer {
 public:
  explicit Specializer(Program& program)
      : program_(program), module_(program.module), gains_(module_.globalCount()) {}

  bool run() {
    std::vector<GlobalId> callers = calleesFirst(module_);
    for (const GlobalId id : callers) findGains(id);
    for (size_t i = 0; i < callers.size(); ++i) {
      const GlobalId caller = callers[i];
      if (module_[caller].favorsSize() || module_[caller].has(kOptNone)) continue;
      for (const ValueId call : instructionsOf(*module_[caller].body, Op::Call)) {
        if (const GlobalId clone = redirect(caller, call)) callers.push_back(clone);
      }
    }
    return !clones_.empty();
  }

 private:
  // The callee, if it is a candidate and the call matches it.
  GlobalId calleeOf(const Function& function, ValueId call) const {
    const GlobalId callee = directCallee(module_, function, call);
    return gains_.contains(callee) && !gains_[callee].empty() &&
                   function[call].signature() == module_[callee].signature
               ? callee
               : GlobalId();
  }

  float gainOfUse(const Function& function, Use use) const {
    const Op op = function[use.user].op;
    if (op == Op::Call && use.position == 0) return kGainOfCall;
    if (const GlobalId callee = calleeOf(function, use.user))
      return gains_[callee][use.position - 1];
    if (is(op, kBinary) && is(op, kMayTrap) && use.position == 1) return kGainOfDivision;
    const bool decides = op == Op::Switch ||
                         (op == Op::ICmp && function.constantBits(function.operand(use.user, 1)));
    return decides ? kGainOfTest : 0;
  }

  void findGains(GlobalId id) {
    if (!canClone(module_, id)) return;
    Unit unit(program_, id);
    SmallVector<float> gains;
    for (const ValueId argument : unit.function.arguments()) {
      float gain = 0;
      for (const Use use : unit.function.uses(argument)) {
        if (const float each = gainOfUse(unit.function, use); each != 0)
          gain += each * unit.frequencies().frequency(unit.function[use.user].block);
      }
      gains.push_back(gain);
    }
    gains_[id] = gains;
  }

  // Returns the clone if it is new.
  GlobalId redirect(GlobalId callerId, ValueId call) {
    Function& caller = *module_[callerId].body;
    const GlobalId callee = calleeOf(caller, call);
    if (!callee) return {};
    std::vector<ConstantArgument> constants;
    for (unsigned i = 0; i < gains_[callee].size(); ++i) {
      const Value& argument = caller[caller.operand(call, i + 1)];
      const bool isKnown = argument.op == Op::Constant ||
                           (argument.op == Op::Global && module_[argument.global()].isFunction());
      if (isKnown && gains_[callee][i] >= kLeastGain)
        constants.push_back({i, argument.op, argument.payload});
    }
    if (constants.empty()) return {};
    const bool isNew = !clones_.contains({callee, constants});
    if (isNew && (cloneCount_[callee] == kMostClones || growth_ > kMostGrowth)) return {};
    GlobalId& clone = clones_[{callee, constants}];
    if (isNew) clone = makeClone(callee, constants);
    program_.remark(caller[call].loc, "specialized '{}' for the constants of this call",
                    module_.nameOf(callee));
    caller.setOperand(call, 0, caller.global(clone));
    return isNew ? clone : GlobalId();
  }

  GlobalId makeClone(GlobalId id, std::span<const ConstantArgument> constants) {
    const Global& original = module_[id];
    Name name;
    for (unsigned number = cloneCount_[id]++; !name || module_.find(name); ++number)
      name = module_.names.intern(fmt::format("{}.specialized.{}", module_.nameOf(id), number));
    auto body = std::make_unique<Function>(*original.body);
    for (const auto [position, op, payload] : constants) {
      const ValueId argument = body->arguments()[position];
      body->replaceAllUses(argument, body->leaf(op, (*body)[argument].type, payload));
    }
    growth_ += costOf(*body);
    return module_.add({.name = name,
                        .loc = original.loc,
                        .linkage = Linkage::Internal,
                        .attributes = original.attributes & ~kUsed,
                        .align = original.align,
                        .section = original.section,
                        .debugScope = original.debugScope,
                        .signature = original.signature,
                        .body = std::move(body),
                        .allocationSize = original.allocationSize,
                        .entryCount = original.entryCount});
  }

  Program& program_;
  Module& module_;
  IdVector<GlobalId, SmallVector<float>> gains_;  // By parameter; empty if it cannot be cloned.
  std::map<std::pair<GlobalId, std::vector<ConstantArgument>>, GlobalId> clones_;
  std::map<GlobalId, unsigned> cloneCount_;
  unsigned growth_ = 0;
};

}  // namespace

bool specializeFunctions(Program& program) { return Specializer(program).run(); }

}  // namespace dagcc::ir
