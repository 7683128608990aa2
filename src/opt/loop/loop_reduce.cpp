// Loop strength reduction (Allen, Cocke and Kennedy, "Reduction of Operator Strength", 1981),
// induction variable widening and linear function test replacement, for innermost loops.
//
//     for (i = 0; i < n; i++) s += a[i];      p = a; do s += *p++; while (--n != 0);
//
// There are three kinds of candidate: a pointer induction variable for a family of accesses, a wide
// induction variable in place of an extended narrow one, and a count down to zero as the exit test.
// Where a branch can compare two registers, a limit for one of the pointers replaces that count.
// Each adds a variable and may make others dead, so none can be judged alone. The pass starts with
// all candidates and drops the unprofitable ones, pricing each choice by what stays live in the
// loop.
#include <algorithm>
#include <unordered_set>

#include "analysis/cost.h"
#include "analysis/induction/trip_count.h"
#include "analysis/memory/alignment.h"
#include "ir/edit/reinterpret.h"
#include "ir/loop_model.h"
#include "opt/passes.h"
#include "opt/utils/each_loop.h"
#include "opt/utils/induction_variables.h"

namespace dagcc::ir {
namespace {

constexpr size_t kLargestLoop = 400;
constexpr size_t kMostCandidates = 24;
// Costs are in sixteenths of an instruction per iteration.
constexpr unsigned kOneInstruction = 16, kRegister = 3;
constexpr unsigned kInPreheader = 2, kInRemainderPreheader = 4;
// A value that is live across a call needs a callee-saved register, or a spill.
constexpr unsigned kRegisterOverCalls = 10;

// An access, or an extension, and its distance from the start of its family.
struct Member {
  ValueId id;
  int64_t offset;
};

struct Candidate {
  enum Kind : uint8_t { Pointer, WideInductionVariable, ExitTest };
  Kind kind;
  AddRec value;
  SmallVector<Member> members;
  bool isChosen = true;
  ValueId variable;  // Once it is applied.
};

class StrengthReducer {
 public:
  StrengthReducer(Unit& unit, const Dominators& dominators, const SimpleLoop& loop)
      : unit_(unit),
        function_(unit.function),
        dominators_(dominators),
        loop_(loop),
        model_(*unit.module.target.loopModel),
        evolution_(function_, loop) {}

  bool run() {
    findCandidates();
    const bool isRetested = testForEquality();
    return applyBestCandidates() || isRetested;
  }

 private:
  // Turns `n > 0` into `n != 0` if `n` is sure to reach zero. The decrement can then set the flags
  // for the branch.
  bool testForEquality() {
    if (!count_ || count_->test || count_->asConstant() == 1) return false;
    const ValueId compare = function_.operand(function_.terminator(loop_.latch), 0);
    const Predicate predicate = function_[compare].predicate;
    if (predicate != Predicate::SGt || function_[loop_.latch].succs[0] != loop_.header ||
        function_.constantBits(function_.operand(compare, 1)) != 0 || !function_.hasOneUse(compare))
      return false;
    if (evolution_.of(function_.operand(compare, 0))->step.asConstant() != -1) return false;
    function_[compare].predicate = Predicate::Ne;
    return true;
  }

  bool applyBestCandidates() {
    if (candidates_.empty() || candidates_.size() > kMostCandidates) return false;
    unsigned best = cost();
    for (Candidate& candidate : candidates_) {
      candidate.isChosen = false;
      const unsigned without = cost();
      candidate.isChosen = without > best;
      best = std::min(best, without);
    }
    std::erase_if(candidates_, [](const Candidate& candidate) { return !candidate.isChosen; });
    std::vector<Candidate> chosen = std::exchange(candidates_, {});
    if (best >= cost()) return false;
    candidates_ = std::move(chosen);
    for (Candidate& candidate : candidates_)
      candidate.kind == Candidate::ExitTest ? replaceExitTest() : apply(candidate);
    return true;
  }

  bool isAccess(ValueId id) const {
    return function_[id].op == Op::Load || function_[id].op == Op::Store || isOperationOnMemory(id);
  }
  // Such as NEON's `vld3`. Its first argument is the address.
  bool isOperationOnMemory(ValueId id) const {
    return function_[id].has(kIsOperation) && function_[function_.operand(id, 1)].type == kPtr;
  }
  bool isInLoop(ValueId id) const { return loop_.contains(function_[id].block); }
  bool isInEveryIteration(ValueId id) const {
    return dominators_.dominates(function_[id].block, loop_.latch);
  }
  unsigned weightOf(ValueId id) const {
    if (isInEveryIteration(id)) return kOneInstruction;
    const float share = unit_.frequencies().perIteration(function_[id].block, loop_.header);
    return static_cast<unsigned>(kOneInstruction * share);
  }
  unsigned addressPosition(ValueId access) const {
    return function_[access].op == Op::Load ? 0 : 1;
  }
  ValueId addressOf(ValueId access) const {
    return function_.operand(access, addressPosition(access));
  }

  Shape shapeOf(ValueId access) const {
    if (!isOperationOnMemory(access)) return shapeOfAccess(function_, access);
    uint64_t bytes = function_[access].type == kVoid ? 0 : function_.typeOf(access).size;
    for (const ValueId stored : function_.operands(access)) {
      if (function_[access].type == kVoid && function_.typeOf(stored).isVector())
        bytes += function_.typeOf(stored).size;
    }
    return {false, 8, static_cast<unsigned>(bytes)};
  }
  Addressing modesOf(ValueId access) const { return model_.addressing(shapeOf(access)); }

  // Whether the access can share the family's pointer. One whose addressing mode has no offset must
  // come right after the previous member, which then post-increments the pointer.
  bool canJoin(const Candidate& family, ValueId id, int64_t offset) const {
    if (family.kind == Candidate::WideInductionVariable) return offset == 0;
    const Member& last = family.members.back();
    const int64_t reach = std::min(modesOf(id).reach, modesOf(family.members[0].id).reach);
    if (reach != 0) return offset >= -reach / 2 && offset <= reach / 2;
    const Shape shape = shapeOf(id);
    const bool isOneRegister = std::ranges::count(unit_.module.target.vectorShapes, shape) != 0;
    const int64_t onwards =
        family.value.step.constant < 0 ? -int64_t{shape.bytes()} : shape.bytes();
    const bool isNext =
        offset == last.offset + onwards && offset / onwards < family.value.step.constant / onwards;
    return shape == shapeOf(last.id) && (isNext || (offset == last.offset && isOneRegister));
  }

  void addToFamily(Candidate::Kind kind, ValueId id, const std::optional<AddRec>& value) {
    if (!value || value->step.isZero()) return;
    for (Candidate& family : candidates_) {
      if (family.kind != kind || family.value.step != value->step) continue;
      const auto offset = (value->start - family.value.start).asConstant();
      if (offset && canJoin(family, id, *offset)) return family.members.push_back({id, *offset});
    }
    candidates_.push_back({kind, *value, {Member{id, 0}}});
  }

  // The back end detects a misaligned access only while its address is visibly derived from the
  // variable, so such an access keeps its address.
  bool isAlignedAsClaimed(ValueId access) const {
    const uint64_t promised = function_[access].align();
    return inferAlignment(unit_.module, function_, addressOf(access), promised).bytes() >= promised;
  }

  void findCandidates() {
    for (const BlockId block : loop_.blocks()) {
      for (const ValueId id : function_.instructions(block)) instructions_.push_back(id);
    }
    if (instructions_.size() > kLargestLoop) return;
    for (const ValueId id : instructions_) {
      const Op op = function_[id].op;
      hasCall_ |= op == Op::Call && !function_[id].has(kIsOperation);
      if (isAccess(id) && shapeOf(id).laneBits >= 8 && isAlignedAsClaimed(id))
        addToFamily(Candidate::Pointer, id, evolution_.of(addressOf(id)));
      if ((op == Op::SExt || op == Op::ZExt) && function_[id].type == function_.types().intPtr())
        addToFamily(Candidate::WideInductionVariable, id, evolution_.of(id));
      if (isLiveOut(function_, loop_, id) || !unit_.effects.isRemovable(function_, id))
        roots_.push_back(id);
    }
    count_ = computeTripCount(function_, dominators_, loop_, evolution_);
    if (count_ && !count_->assumesNoOvershoot) candidates_.push_back({Candidate::ExitTest});
  }

  // The parts of an address that do not fold into the addressing mode.
  SmallVector<ValueId> unfoldedParts(ValueId access) const {
    const Addressing modes = modesOf(access);
    const ValueId address = addressOf(access);
    if (function_[address].op != Op::PtrAdd || !isInLoop(address)) return {address};
    const ValueId base = function_.operand(address, 0);
    const ValueId index = function_.operand(address, 1);
    if (function_[index].op == Op::Constant) return {modes.reach != 0 ? base : address};
    if (!modes.takesIndex) return {address};
    const bool isScaled = modes.scalesIndex && function_[index].op == Op::Shl && isInLoop(index);
    return {base, isScaled ? function_.operand(index, 0) : index};
  }

  bool canPostIncrement(ValueId access, std::optional<int64_t> step) const {
    const Addressing modes = modesOf(access);
    return isInEveryIteration(access) &&
           (modes.postIncrementsByAny ||
            (modes.postIncrementsBySize && step == shapeOf(access).bytes()));
  }

  // The access that will post-increment the pointer. Later ones use negative offsets from the new
  // value.
  Member leaderOf(const Candidate& candidate) const {
    Member leader = candidate.members.back();
    if (candidate.kind != Candidate::Pointer) return leader;
    if (const Addressing modes = modesOf(leader.id); modes.reach == 0 || !modes.postIncrementsByAny)
      return leader;
    for (const Member& member : candidate.members) {
      if (isInEveryIteration(member.id)) leader = member;
    }
    return leader;
  }

  // Whether the comparison will be with zero, given that `compareAfterIncrement` makes it test the
  // incremented value.
  bool testsForZero(ValueId compare, uint64_t constant) const {
    const ValueId tested = function_.operand(compare, 0);
    if (function_[tested].op != Op::Phi || function_[tested].block != loop_.header)
      return constant == 0;
    const ValueId next = function_.incoming(tested, loop_.latch);
    return function_[next].op == Op::Add && isEquality(function_[compare].predicate) &&
           function_.constantBits(function_.operand(next, 1)) ==
               truncateTo(-constant, function_.typeOf(tested).bits);
  }

  unsigned costOfKept(ValueId id) const {
    const Op op = function_[id].op;
    if (op == Op::Phi) return function_[id].block == loop_.header ? registerCost() : 0;
    const auto constant = function_[id].operandCount == 2
                              ? function_.constantBits(function_.operand(id, 1))
                              : std::nullopt;
    const bool isFreeExtension = op == Op::SExt && unit_.module.target.signExtendsInts;
    const bool isFreeScale =
        op == Op::Shl && model_.addsScaled && constant && (*constant == 2 || *constant == 3);
    const bool isFreeTest =
        op == Op::ICmp && (model_.comparesAndBranches || (constant && testsForZero(id, *constant)));
    if (isFreeExtension || isFreeScale || isFreeTest) return 0;
    // A narrow induction variable is extended again in every iteration, and a two-word one takes
    // two additions.
    const unsigned bits = function_.typeOf(id).bits;
    const bool isOddWidthInduction =
        op == Op::Add && function_[function_.operand(id, 0)].op == Op::Phi &&
        function_.typeOf(id).isInteger() && (bits < 32 || bits > function_.types()[kPtr].bits);
    if (op != Op::PtrAdd)
      return weightOf(id) * (costOf(function_, id) + (isOddWidthInduction ? 1 : 0));
    const ValueId base = function_.operand(id, 0);
    if (function_[base].op != Op::Phi) return weightOf(id);
    for (const Use use : function_.uses(base)) {
      if (isAccess(use.user) && isInLoop(use.user) && !replaced_.contains(use.user) &&
          canPostIncrement(use.user, constant))
        return 0;
    }
    return weightOf(id);
  }

  unsigned setUpCost(size_t instructions) const {
    const bool isShort = std::ranges::count(unit_.remainderLoops, loop_.header) != 0;
    return instructions * (isShort ? kInRemainderPreheader : kInPreheader);
  }
  unsigned registerCost() const { return hasCall_ ? kRegisterOverCalls : kRegister; }

  // A chosen variable that reaches its value after the last iteration no sooner than that. One that
  // wraps around might, but it cannot do so in 2^32 small steps, or in steps of one.
  const Candidate* limitedCandidate() const {
    if (!model_.comparesAndBranches) return nullptr;
    const bool isShort = count_->distance.bits + 32 <= function_.types()[kPtr].bits;
    const auto found = std::ranges::find_if(candidates_, [&](const Candidate& candidate) {
      const auto step = candidate.value.step.asConstant();
      if (!candidate.isChosen || candidate.kind == Candidate::ExitTest || !step) return false;
      return isShort ? fitsSigned(*step, 31)
                     : *step == 1 || *step == -1 || isSureToAccessAll(candidate);
    });
    return found == candidates_.end() ? nullptr : &*found;
  }
  // Nor can a pointer wrap around if the loop really goes on to access each of its addresses.
  bool isSureToAccessAll(const Candidate& candidate) const {
    const auto leaves = [&](BlockId block) {
      return block != loop_.latch &&
             !std::ranges::all_of(function_[block].succs,
                                  [&](BlockId succ) { return loop_.contains(succ); });
    };
    return candidate.kind == Candidate::Pointer && isInEveryIteration(candidate.members[0].id) &&
           !hasCall_ && std::ranges::none_of(loop_.blocks(), leaves);
  }

  unsigned costOfAdding(const Candidate& candidate) const {
    if (candidate.kind == Candidate::ExitTest) {
      const unsigned setUp = 1 + count_->distance.terms.size() + (count_->test ? 3 : 0) +
                             (count_->stride == 1 ? 0 : 2);
      if (limitedCandidate()) return kOneInstruction + registerCost() + setUpCost(setUp + 2);
      return 2 * kOneInstruction + registerCost() +
             setUpCost(setUp);  // A subtraction and a branch.
    }
    const auto step = candidate.value.step.asConstant();
    const bool isFree =
        candidate.kind == Candidate::Pointer && canPostIncrement(leaderOf(candidate).id, step);
    return (isFree ? 0 : kOneInstruction) + registerCost() +
           setUpCost(candidate.value.start.terms.size() + candidate.value.step.terms.size());
  }

  // The cost of one iteration with the chosen candidates.
  unsigned cost() {
    unsigned total = 0;
    unsigned pointers = 0;
    replaced_.clear();
    for (const Candidate& candidate : candidates_) {
      if (!candidate.isChosen) continue;
      total += costOfAdding(candidate);
      if (candidate.kind == Candidate::Pointer && ++pointers > model_.pointerRegisters)
        total += 2 * kOneInstruction;
      if (candidate.kind == Candidate::ExitTest)
        replaced_.insert(function_.terminator(loop_.latch));
      for (const Member& member : candidate.members) replaced_.insert(member.id);
    }
    std::unordered_set<ValueId> live;
    for (SmallVector<ValueId, 32> pending(roots_); !pending.empty();) {
      const ValueId id = pending.back();
      pending.pop_back();
      if (function_[id].op == Op::Constant || !live.insert(id).second) continue;
      if (!isInLoop(id)) {
        total += registerCost();
      } else if (isAccess(id)) {
        for (unsigned i = isOperationOnMemory(id) ? 1 : 0; i < function_[id].operandCount; ++i) {
          if (i != addressPosition(id)) pending.push_back(function_.operand(id, i));
        }
        if (!replaced_.contains(id)) pending.append(unfoldedParts(id));
      } else if (!replaced_.contains(id)) {
        total += costOfKept(id);
        if (function_[id].op == Op::Phi && function_[id].block == loop_.header) {
          pending.push_back(function_.incoming(id, loop_.latch));
        } else {
          pending.append(function_.operands(id));
        }
      }
    }
    return total;
  }

  void replaceExitTest() {
    Builder preheader(function_, function_.terminator(loop_.preheader));
    const ValueId count = buildTripCount(preheader, evolution_, *count_);
    const Candidate* limited = limitedCandidate();
    unit_.remark(function_.terminator(loop_.latch), "made this loop {}",
                 limited ? "end at a limit for an induction variable" : "count down to zero");
    if (!limited) return countDown(function_, loop_, count);
    const ValueId step = preheader.constant(function_[count].type, limited->value.step.constant);
    const ValueId distance = preheader.binary(Op::Mul, count, step);
    const ValueId first = function_.incoming(limited->variable, loop_.preheader);
    exitAtLimit(function_, loop_, limited->variable,
                limited->kind == Candidate::Pointer ? preheader.ptrAdd(first, distance, 0)
                                                    : preheader.binary(Op::Add, first, distance));
  }

  void apply(Candidate& candidate) {
    Builder preheader(function_, function_.terminator(loop_.preheader));
    // The access that post-increments the pointer must have the offset 0.
    const Member last = leaderOf(candidate);
    const bool isPointer = candidate.kind == Candidate::Pointer;
    const int64_t origin = isPointer && modesOf(last.id).reach != 0 ? last.offset : 0;
    const TypeId type = isPointer ? kPtr : function_[last.id].type;
    const ValueId first = evolution_.buildAt(preheader, type, {candidate.value.start + origin});
    const ValueId variable = candidate.variable =
        addInductionVariable(function_, loop_, first, {.op = isPointer ? Op::PtrAdd : Op::Add},
                             evolution_.buildInteger(preheader, candidate.value.step),
                             isInEveryIteration(last.id) ? function_[last.id].block : BlockId());
    unit_.remark(last.id, "{}",
                 isPointer ? "strength-reduced this address to a pointer induction variable"
                           : "widened this induction variable");
    for (const Member& member : candidate.members) {
      Builder build(function_, member.id);
      if (isPointer) {
        function_.setOperand(member.id, addressPosition(member.id),
                             offsetAddress(build, variable, member.offset - origin));
      } else {
        function_.replaceAllUses(member.id, variable);
      }
    }
  }

  Unit& unit_;
  Function& function_;
  const Dominators& dominators_;
  const SimpleLoop& loop_;
  const LoopModel& model_;
  ScalarEvolution evolution_;
  std::vector<ValueId> instructions_, roots_;
  std::vector<Candidate> candidates_;
  std::unordered_set<ValueId> replaced_;
  std::optional<TripCount> count_;
  bool hasCall_ = false;
};

}  // namespace

bool reduceLoopStrength(Unit& unit) {
  if (!unit.module.target.loopModel) return false;
  return changeInnermostLoops(unit, [&](const Dominators& dominators, const SimpleLoop& loop) {
    return StrengthReducer(unit, dominators, loop).run();
  });
}

}  // namespace dagcc::ir
