#include "dag/target.h"

#include <algorithm>

#include "dag/match/pattern_check.h"
#include "support/fault.h"

namespace dagcc::dag {
namespace {

unsigned nodesCovered(const Pattern& pattern) {
  return std::ranges::count_if(pattern.tree.terms,
                               [](const Term& t) { return t.kind != Term::Any; });
}

// A condition on the root's payload is allowed: it picks one member of a family that is complete.
bool takesAnyOperands(const Pattern& pattern) {
  return nodesCovered(pattern) == 1 && std::ranges::none_of(pattern.tree.terms, &Term::test);
}

}  // namespace

void Target::addType(VT type, machine::ClassId cls) {
  if (classes_.size() > kMaxLegalTypes) fault("a target has too many legal types");
  typeIndex_[type.code()] = classes_.size();
  classes_.push_back(cls);
}

void Target::add(std::string_view name, VT type, const Tree& tree, const Output& output) {
  constexpr size_t kUsualPatternCount = 1280;
  patterns_.reserve(kUsualPatternCount);
  bindOperands(*this, patterns_.emplace_back(Pattern{name, type, tree, output}));
}

void Target::custom(Op op, VT type, Values (*lower)(Dag&, Value)) {
  actions_.push_back({.op = op, .type = type, .kind = Action::Custom, .lower = lower});
}

void Target::promote(Op op, VT type, VT promotedType) {
  actions_.push_back(
      {.op = op, .type = type, .kind = Action::Promote, .promotedType = promotedType});
}

void Target::libcall(Op op, VT type, VT operandType, std::string_view routine, unsigned result) {
  actions_.push_back({.op = op,
                      .type = type,
                      .operandType = operandType,
                      .kind = Action::Libcall,
                      .routine = routine,
                      .result = result});
}

void Target::finish() {
  cells_.resize(cellIndex(targetOp(ops.size()), VT()));
  const auto cellOf = [&](const Pattern& p) { return cellIndex(p.tree.terms[0].op, p.type); };
  struct Rank {
    uint16_t cell, fewerNodes, index;
    auto operator<=>(const Rank&) const = default;
  };
  std::vector<Rank> ranks;
  ranks.reserve(patterns_.size());
  for (const Pattern& pattern : patterns_) {
    ranks.push_back({static_cast<uint16_t>(cellOf(pattern)),
                     static_cast<uint16_t>(UINT16_MAX - nodesCovered(pattern)),
                     static_cast<uint16_t>(ranks.size())});
  }
  std::ranges::sort(ranks);

  for (const Rank& rank : ranks) {
    const Pattern& pattern = patterns_[rank.index];
    Cell& cell = cells_[cellOf(pattern)];
    if (cell.patternCount++ == 0) cell.firstPattern = sortedPatterns_.size();
    sortedPatterns_.push_back(&pattern);
    if (!takesAnyOperands(pattern)) continue;
    const VT operandType = pattern.tree.terms.size() > 1 ? pattern.tree.terms[1].type : VT();
    cell.legalOperandTypes |= operandType ? 1 << typeIndex_[operandType.code()] : UINT16_MAX;
  }
  for (const Action& action : actions_) cells_[cellIndex(action.op, action.type)].hasAction = true;
}

bool Target::isLegal(Op op, VT type, VT operandType) const {
  const uint16_t legal = cells_[cellIndex(op, type)].legalOperandTypes;
  return isLegal(type) && (operandType ? legal >> typeIndex_[operandType.code()] & 1 : legal) != 0;
}

const Action* Target::actionFor(Op op, VT type, VT operandType) const {
  if (!cells_[cellIndex(op, type)].hasAction) return nullptr;
  const auto found = std::ranges::find_if(actions_, [&](const Action& action) {
    const bool fitsOperand = action.operandType ? action.operandType == operandType
                                                : operandType == type || isLegal(operandType);
    return action.op == op && action.type == type && fitsOperand;
  });
  return found == actions_.end() ? nullptr : &*found;
}

std::span<const Pattern* const> Target::patternsFor(Op op, VT type) const {
  const Cell& own = cells_[cellIndex(op, type)];
  const bool isShared = own.patternCount == 0 && static_cast<unsigned>(op) >= kFirstTargetOp;
  const Cell& cell = isShared ? cells_[cellIndex(op, kAnyType)] : own;
  return std::span(sortedPatterns_).subspan(cell.firstPattern, cell.patternCount);
}

}  // namespace dagcc::dag
