// Partial and run-time loop unrolling, like LLVM's LoopUnroll: repeats the body of a small counted
// loop, so that several iterations share one test and branch.
//
//     for (i = 0; i < 64; i++) f(i);    =>    for (i = 0; i < 64; i += 2) f(i), f(i + 1);
//
// Leftover iterations need a remainder loop, which doubles the code. So below -O3 a loop is
// unrolled only if the factor divides its trip count, or the target asks for it, or it passes
// values on from one iteration to the next, as realigned loads do. There two copies let the old and
// the new value alternate between two registers, with no move. A profile tells which loops are
// worth much more code, and how long they run.
#include <algorithm>

#include "analysis/cost.h"
#include "ir/loop_model.h"
#include "opt/passes.h"
#include "opt/utils/each_loop.h"
#include "opt/utils/loop_copy.h"
#include "opt/utils/strip_mining.h"

namespace dagcc::ir {
namespace {

constexpr unsigned kLargestResultAtO3 = 96, kLargestRotating = 48;
constexpr unsigned kMostGuessedCopies = 4;
constexpr unsigned kLargestHotResult = 160, kMostHotCopies = 8;
// In instructions: what an iteration saves without its test, and what entering the strips takes.
constexpr double kSavedPerIteration = 2, kCostOfEntering = 10;

struct Body {
  unsigned cost = 0;
  bool rotates = false;  // It hands a value from one register to another in each iteration.
};

bool isPassedOn(const Function& function, const SimpleLoop& loop, ValueId phi) {
  const Value& next = function[function.incoming(phi, loop.latch)];
  return next.op == Op::Phi && next.block == loop.header;
}

// None if it has a call or its like, or can be left other than through its latch.
std::optional<Body> examine(const Function& function, const SimpleLoop& loop) {
  Body body;
  for (const BlockId block : loop.blocks()) {
    const auto stays = [&](BlockId succ) { return loop.contains(succ); };
    if (block != loop.latch && !std::ranges::all_of(function[block].succs, stays))
      return std::nullopt;
    for (const ValueId id : function.instructions(block)) {
      const Op op = function[id].op;
      if (op != Op::Store &&
          (is(op, kWritesMemory) || op == Op::Alloca || op == Op::IndirectBranch))
        return std::nullopt;
      body.rotates |= op == Op::Slide ||
                      (block == loop.header && op == Op::Phi && isPassedOn(function, loop, id));
    }
    body.cost += costOf(function, block);
  }
  return body;
}

unsigned copiesByGuess(const Unit& unit, const Body& body, std::optional<uint64_t> tripCount) {
  const LoopModel& model = *unit.module.target.loopModel;
  const bool isEager = unit.level() == OptLevel::O3;
  const unsigned largest = isEager ? kLargestResultAtO3 : model.largestUnrolled;
  // With an unknown trip count, more copies would leave too much to the remainder.
  for (unsigned copies = tripCount ? model.mostCopies : kMostGuessedCopies; copies > 1;
       copies /= 2) {
    const bool leavesNone = tripCount && *tripCount % copies == 0;
    const bool isLongEnough = tripCount.value_or(UINT64_MAX) >= 2 * copies;
    if (body.cost * copies <= largest && isLongEnough &&
        (leavesNone || isEager || model.unrollsWithRemainder))
      return copies;
  }
  return body.rotates && body.cost <= kLargestRotating ? 2 : 1;
}

// Takes the factor that saves the most instructions for each entry into the loop.
unsigned copiesByProfile(const Body& body, std::optional<uint64_t> tripCount,
                         double usualTripCount) {
  unsigned best = body.rotates ? 2 : 1;
  double mostSaved = 0;
  for (unsigned copies = 2; copies <= kMostHotCopies && body.cost * copies <= kLargestHotResult;
       copies *= 2) {
    const double inStrips = tripCount ? static_cast<double>(*tripCount - *tripCount % copies)
                                      : usualTripCount - copies / 2.0;
    const double saved =
        kSavedPerIteration * inStrips * (copies - 1) / copies - (tripCount ? 0 : kCostOfEntering);
    if (saved <= mostSaved) continue;
    best = copies;
    mostSaved = saved;
  }
  return best;
}

void unroll(Function& function, const SimpleLoop& loop, ScalarEvolution& evolution,
            const TripCount& count, unsigned copies) {
  // An induction variable's exit value has a closed form, so the unrolled loop need not keep it
  // live.
  std::unordered_map<ValueId, std::optional<AddRec>> closedForms;
  for (const ValueId id : function.instructions(loop.header)) closedForms[id] = evolution.of(id);
  for (const ValueId id : function.instructions(loop.latch)) closedForms[id] = evolution.of(id);

  StripMiner strips(function, loop, evolution, count);
  strips.requireStrip(copies, false);
  strips.beginStrip();
  SmallVector<ValueId> phis, carried;
  for (const ValueId phi : function.phis(loop.header)) {
    phis.push_back(phi);
    carried.push_back(strips.carry(strips.startOf(phi)));
  }
  SmallVector<ValueId> incoming = carried;
  std::optional<LoopCopy> last;
  for (unsigned copy = 0; copy < copies; ++copy) {
    const BlockId before = strips.build.block();
    const LoopCopy& body = last.emplace(strips.build, loop, incoming);
    strips.build.moveToEnd(before);
    strips.build.jump(body[loop.header]);
    const bool isMerged = absorbSuccessor(function, before) && loop.header == loop.latch;
    strips.build.moveToEnd(isMerged ? before : body[loop.latch]);
    for (size_t i = 0; i < phis.size(); ++i)
      incoming[i] = body[function.incoming(phis[i], loop.latch)];
  }
  for (size_t i = 0; i < phis.size(); ++i) strips.setNext(carried[i], incoming[i]);
  strips.endStrip();
  const ValueId lastIteration = strips.buildLastIteration();
  strips.finish([&](ValueId id) {
    const std::optional<AddRec>& closedForm = closedForms[id];
    return closedForm
               ? evolution.buildAt(strips.build, function[id].type, *closedForm, lastIteration)
               : (*last)[id];
  });
}

}  // namespace

bool unrollPartially(Unit& unit) {
  if (!unit.module.target.loopModel) return false;
  Function& function = unit.function;
  // By header. Unrolling outdates the analysis.
  std::unordered_map<BlockId, double> hotTripCounts;
  for (const BlockId block : unit.hotBlocks())
    hotTripCounts[block] = unit.frequencies().tripCountInProfile(block).value_or(1);
  return changeInnermostLoops(unit, [&](const Dominators& dominators, const SimpleLoop& loop) {
    const auto hot = hotTripCounts.find(loop.header);
    if ((loop.header != loop.latch && hot == hotTripCounts.end() && unit.level() != OptLevel::O3) ||
        std::ranges::count(unit.remainderLoops, loop.header) != 0)
      return false;
    const std::optional<Body> body = examine(function, loop);
    ScalarEvolution evolution(function, loop);
    const auto count =
        body ? computeTripCount(function, dominators, loop, evolution) : std::nullopt;
    if (!count) return false;
    const unsigned copies = hot != hotTripCounts.end()
                                ? copiesByProfile(*body, count->asConstant(), hot->second)
                                : copiesByGuess(unit, *body, count->asConstant());
    if (copies == 1) return false;
    unit.remark(function.terminator(loop.latch), "unrolled this loop {} times", copies);
    unroll(function, loop, evolution, *count, copies);
    return true;
  });
}

}  // namespace dagcc::ir
