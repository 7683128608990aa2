// Inlining, or inline substitution (Scheifler, 1977). It works bottom-up on the call graph, as
// LLVM's inliner does, so a callee is already simplified when its size is measured.
//
//     int twice(int x) { return 2 * x; }  y = twice(a);    =>    y = 2 * a;
//
// A call is inlined if the callee is no larger than the call plus an allowance (the threshold). The
// allowance grows for a hot call, for `inline` and for arguments that will fold, and is zero for a
// cold call or under -Os. The last call of a static function is nearly always inlined, since the
// function can then be deleted. Recursive inlining unfolds a small function that calls itself, so
// that one call does the work of several levels.
#include <algorithm>

#include "analysis/control/call_graph.h"
#include "analysis/cost.h"
#include "opt/ipo/adapt_callee.h"
#include "opt/passes.h"
#include "opt/utils/inline_call.h"

namespace dagcc::ir {
namespace {

// In the units of `costOf`.
constexpr unsigned kAllowance = 8;
constexpr unsigned kAllowanceIfHinted = 40;
constexpr unsigned kAllowanceIfHot = 35, kAllowanceIfHotWithLoop = 15;
constexpr unsigned kAllowanceIfHotInProfile = 300;
constexpr unsigned kAllowancePerFoldingArgument = 8;
constexpr unsigned kGrowthToRemoveCallee = 40;
constexpr unsigned kGrowthToRemoveCalleeForSize = 8;  // What its prologue and epilogue take.
constexpr unsigned kAllowanceIfLeaf = 10, kLargestSmallCaller = 60;
constexpr unsigned kLargestWrapper = 30;
constexpr unsigned kLargestCaller = 4000;
constexpr unsigned kLargestWrapped = 500;
constexpr unsigned kLargestRequired = 20'000;  // Each level of `always_inline` can double a size.
constexpr unsigned kLargestRecursive = 30, kLargestUnfolded = 80, kLargestUnfoldedAtO3 = 110;
constexpr unsigned kMostUnfoldings = 3;
// In bytes. An inlined frame stays allocated for as long as the caller runs, and the caller may be
// recursive.
constexpr uint64_t kLargestFrame = 1024;

struct Site {
  ValueId call;
  bool isHot = false;
  bool isCold = false;
  bool isConditional = false;
  bool isHotInProfile = false;
  unsigned generation = 0;  // How many inlinings it took for this call to appear.
};

// Why the body can never be inlined; empty if it can.
std::string_view obstacle(const Module& module, const Unit& unit, ValueId call, GlobalId id) {
  const Global& callee = module[id];
  if (callee.has(kNoInline)) return "it is 'noinline'";
  if (id != unit.id ? !module.hasExactDefinition(id) : callee.linkage == Linkage::Weak)
    return "another definition may replace it";
  const auto isOffInCaller = [&](const std::string& pass) {
    return std::ranges::count(module[unit.id].disabledPasses, pass) != 0;
  };
  if (!callee.has(kAlwaysInline) && !std::ranges::all_of(callee.disabledPasses, isOffInCaller))
    return "it turns off an optimization that the caller has on";
  if (!callee.has(kAlwaysInline) &&
      (callee.attributes & ~module[unit.id].attributes & kStackProtection) != 0)
    return "it has a stack protector, and the caller has none";
  if (callee.has(kNullIsValid) && !module[unit.id].has(kNullIsValid))
    return "it lets an object be at address 0, and the caller does not";
  if (!callee.has(kAlwaysInline) && callee.section != module[unit.id].section &&
      !callee.section.empty())
    return "it is in another section";
  if (module[callee.signature].isVariadic) {
    if (!canForwardArguments(module, unit.function[call], id)) return "it has '...'";
  } else if (!matchesCallee(module, unit.function[call], id)) {
    return "the call does not match its type";
  }
  if (callsReturnsTwice(module, *callee.body)) return "it calls 'setjmp'";
  return {};
}

// The size of the stack frame. None with a dynamic alloca, whose space only a return would free.
std::optional<uint64_t> frameBytes(const Function& function) {
  uint64_t bytes = 0;
  for (const BlockId block : function.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      if (function[id].op != Op::Alloca) continue;
      if (!isFixedAlloca(function[id])) return std::nullopt;
      bytes += function.types()[function[id].typeArgument()].size;
    }
  }
  return bytes;
}

SmallVector<ValueId> callsToItself(const Module& module, GlobalId id) {
  const Function& function = *module[id].body;
  SmallVector<ValueId> calls;
  forEachGlobalUsed(function, [&](GlobalId used, ValueId address) {
    if (used != id) return;
    for (const Use use : function.uses(address)) {
      if (function[use.user].op == Op::Call && use.position == 0) calls.push_back(use.user);
    }
  });
  return calls;
}

// Whether inlining will let some use of the argument fold.
bool willFold(const Function& caller, ValueId argument, const Function& callee, ValueId parameter) {
  const Op op = caller[argument].op;
  if (op == Op::Alloca) return true;
  for (const Use use : callee.uses(parameter)) {
    const Op user = callee[use.user].op;
    if (op == Op::Global && user == Op::Call && use.position == 0) return true;
    if (op == Op::Constant && (user == Op::ICmp || user == Op::Switch || is(user, kBinary)))
      return true;
  }
  return false;
}

// Whether it is small, and makes no call but on its way out of the program.
bool isSmallLeaf(const Function& function) {
  if (costOf(function, kLargestSmallCaller) > kLargestSmallCaller) return false;
  for (const BlockId block : function.blocks()) {
    if (function[function.terminator(block)].op == Op::Unreachable) continue;
    for (const ValueId id : function.instructions(block)) {
      if (function[id].op == Op::Call) return false;
    }
  }
  return true;
}

bool hasLoop(const Function& function) {
  const Dominators dominators(function);
  return std::ranges::any_of(function.blocks(), [&](BlockId block) {
    return dominators.isTargetOfBackEdge(function, block);
  });
}

class Inliner {
 public:
  Inliner(Unit& unit, bool weighsCost)
      : unit_(unit), module_(unit.module), caller_(unit.function), weighsCost_(weighsCost) {}

  bool run() {
    constexpr unsigned kMostGenerations = 4;
    std::vector<Site> sites = findSites();
    if (sites.empty()) return false;
    originalCost_ = cost_ = costOf(caller_);
    bool changed = false;
    // From the last call to the first, so that splitting a block moves each instruction once.
    while (!sites.empty()) {
      Site site = sites.back();
      sites.pop_back();
      const GlobalId callee = directCallee(module_, caller_, site.call);
      if (!callee || !module_[callee].body || !decide(site, callee)) continue;
      if (weighsCost_) account(callee);
      const std::vector<ValueId> resolved = inlineAt(site.call, callee);
      ++site.generation;
      for (const ValueId call : resolved) {
        site.call = call;
        site.isHot = true;  // Assume that a callback is called often.
        if (site.generation < kMostGenerations) sites.push_back(site);
      }
      changed = true;
    }
    return changed;
  }

 private:
  // Two kinds of call need a copy of the body that is adapted to them.
  std::vector<ValueId> inlineAt(ValueId call, GlobalId id) {
    const Global& callee = module_[id];
    const Signature& declared = module_[callee.signature];
    if (!declared.isVariadic && !caller_[call].has(kHasLandingPad))
      return inlineCall(caller_, call, declared, *callee.body);
    CalleeCopy copy{declared, *callee.body};
    if (declared.isVariadic) forwardArguments(unit_.module, caller_, call, copy);
    if (caller_[call].has(kHasLandingPad)) forwardExceptions(unit_.module, caller_, call, copy);
    return inlineCall(caller_, call, copy.signature, copy.body);
  }

  bool isCandidate(GlobalId id) const {
    return module_[id].body && (weighsCost_ || module_[id].has(kAlwaysInline));
  }

  std::vector<Site> findSites() {
    bool hasAny = false;
    forEachGlobalUsed(caller_,
                      [&](GlobalId id, ValueId /*address*/) { hasAny |= isCandidate(id); });
    std::vector<Site> sites;
    if (!hasAny) return sites;
    // Recursion repeats a call as a loop does, though often too few times to pay below -O3.
    const bool isRecursive =
        weighsCost_ && unit_.level() == OptLevel::O3 && !callsToItself(module_, unit_.id).empty();
    for (const BlockId block : unit_.dominators().reversePostOrder()) {
      for (const ValueId id : caller_.instructions(block)) {
        const GlobalId callee = directCallee(module_, caller_, id);
        if (!callee || !isCandidate(callee)) continue;
        const BlockFrequency& frequencies = unit_.frequencies();
        sites.push_back({id,
                         frequencies.isHot(block) || (isRecursive && !frequencies.isCold(block)),
                         frequencies.isCold(block) || module_[callee].has(kCold),
                         block != caller_.entry(), frequencies.isHotInProfile(block)});
      }
    }
    return sites;
  }

  bool decide(const Site& site, GlobalId id) const {
    const Global& callee = module_[id];
    std::string_view reason =
        id == unit_.id ? "it is recursive" : obstacle(module_, unit_, site.call, id);
    const bool isRequired = callee.has(kAlwaysInline);
    if (reason.empty() && !isRequired) reason = objection(site, id);
    if (reason.empty() && isRequired && costOf(*callee.body, kLargestRequired) > kLargestRequired)
      reason = "it is too large, even for 'always_inline'";
    if (reason.empty()) {
      const auto frame = frameBytes(*callee.body);
      if (!frame) reason = "it has a variable-length array or calls 'alloca'";
      if (frame > kLargestFrame && !isRequired) reason = "its stack frame is large";
    }
    if (reason.empty()) {
      unit_.remark(site.call, "inlined '{}' into '{}'", module_.nameOf(id),
                   module_.nameOf(unit_.id));
    } else {
      unit_.missed(site.call, "did not inline '{}': {}", module_.nameOf(id), reason);
    }
    return reason.empty();
  }

  unsigned allowanceIfHot(const Site& site, const Function& callee, unsigned folding) const {
    if (site.isHotInProfile) return kAllowanceIfHotInProfile;
    // Next to a loop the call costs little, and vector code may yet double the loop's size.
    const bool gainsLittle = folding == 0 && unit_.level() != OptLevel::O3 && hasLoop(callee);
    return gainsLittle ? kAllowanceIfHotWithLoop : kAllowanceIfHot;
  }

  unsigned allowance(const Site& site, const Global& callee) const {
    if (site.isCold || unit_.favorsSize() || unit_.level() == OptLevel::O1) return 0;
    unsigned allowed = callee.has(kInlineHint) ? kAllowanceIfHinted : kAllowance;
    unsigned folding = 0;
    for (unsigned i = 0; i < callee.body->arguments().size(); ++i) {
      if (willFold(caller_, caller_.operand(site.call, i + 1), *callee.body,
                   callee.body->arguments()[i]))
        ++folding;
    }
    allowed += folding * kAllowancePerFoldingArgument;
    if (site.isHot) allowed += allowanceIfHot(site, *callee.body, folding);
    // Without this call a small, shared caller saves fewer registers, and may need no frame at all.
    if (originalCost_ <= kLargestSmallCaller && unit_.program.references[unit_.id] > 1 &&
        isSmallLeaf(*callee.body))
      allowed += kAllowanceIfLeaf;
    return unit_.level() == OptLevel::O3 ? 3 * allowed : allowed;
  }

  // Why inlining is not profitable; empty if it is.
  std::string_view objection(const Site& site, GlobalId id) const {
    const Global& callee = module_[id];
    const unsigned references = unit_.program.references[id];
    const unsigned saved = costOf(caller_, site.call) + 1;
    const bool isRemovable = callee.isLocal() && !callee.has(kUsed);
    const bool isLastCall = isRemovable && references == 1;
    const unsigned limit = saved + allowance(site, callee);
    const unsigned cost =
        costOf(*callee.body, isLastCall ? kLargestCaller : limit + kGrowthToRemoveCallee);
    if (cost <= saved) return {};
    if (!callsToItself(module_, id).empty()) return "it is recursive";
    if (cost > saved + kAllowance &&
        cost_ + cost > std::max(kLargestCaller, originalCost_ + originalCost_ / 2))
      return "the caller has grown too large";
    if (cost <= limit) return {};
    if (unit_.favorsSize()) {
      const bool removesCallee =
          isRemovable && (references - 1) * (cost - saved) <= kGrowthToRemoveCalleeForSize;
      return removesCallee && cost < kLargestCaller ? "" : "the code would grow";
    }
    if (site.isCold) return "the call is rarely reached";
    // If a small function inlines its slow path, it becomes too large to inline, and its fast path
    // needs a prologue.
    const bool isSlowPath = site.isConditional && !site.isHot && originalCost_ <= kLargestWrapper &&
                            unit_.program.references[unit_.id] > 1;
    if (isSlowPath && isLastCall) return "it is the slow path of a small function";
    // Inlining a large body into a small wrapper saves little, and a chain of wrappers would copy
    // the body at each level.
    if (originalCost_ <= kLargestWrapper && !site.isHot && cost > kLargestWrapped)
      return "it is too large";
    if (isRemovable && (references - 1) * (cost - saved) <= kGrowthToRemoveCallee &&
        (isLastCall || cost <= limit + kGrowthToRemoveCallee))
      return {};
    return "it is too large";
  }

  void account(GlobalId id) {
    auto& references = unit_.program.references;
    const Function& body = *module_[id].body;
    cost_ += costOf(body);
    if (references[id] > 0) --references[id];
    // If the callee will be deleted, its references move to the caller and their counts stay the
    // same.
    if (references[id] == 0 && module_[id].isLocal()) return;
    forEachGlobalUsed(
        body, [&](GlobalId used, ValueId address) { references[used] += body.useCount(address); });
  }

  Unit& unit_;
  const Module& module_;
  Function& caller_;
  const bool weighsCost_;
  unsigned originalCost_ = 0, cost_ = 0;
};

}  // namespace

bool inlineRequired(Unit& unit) { return Inliner(unit, false).run(); }
bool inlineCalls(Unit& unit) { return Inliner(unit, true).run(); }

// Recursive inlining. Each round replaces every remaining recursive call by the original body.
bool inlineRecursively(Unit& unit) {
  const Module& module = unit.module;
  const unsigned cost = costOf(unit.function, kLargestRecursive);
  if (cost > kLargestRecursive || callsToItself(module, unit.id).empty() ||
      frameBytes(unit.function) != 0)
    return false;
  const Function original = unit.function;
  unsigned total = cost;
  bool changed = false;
  for (unsigned round = 0; round < kMostUnfoldings; ++round) {
    const SmallVector<ValueId> calls = callsToItself(module, unit.id);
    total += calls.size() * cost;
    if (total > (unit.level() == OptLevel::O3 ? kLargestUnfoldedAtO3 : kLargestUnfolded)) break;
    for (const ValueId call : calls) {
      if (!obstacle(module, unit, call, unit.id).empty() ||
          unit.function[call].has(kHasLandingPad) || module[module[unit.id].signature].isVariadic)
        continue;
      unit.remark(call, "inlined '{}' into itself", module.nameOf(unit.id));
      inlineCall(unit.function, call, module[module[unit.id].signature], original);
      changed = true;
    }
  }
  return changed;
}

}  // namespace dagcc::ir
