// Switch-to-lookup-table conversion, as in LLVM's SimplifyCFG and GCC's switch conversion: a switch
// that only chooses constants becomes loads from tables.
//
//     switch (k) { case 1: return 10; case 2: return 7; ... }     k - 1 < n ? table[k - 1] : ...
#include <algorithm>

#include "ir/branch_weights.h"
#include "ir/builder.h"
#include "opt/passes.h"
#include "support/bits.h"

namespace dagcc::ir {
namespace {

constexpr size_t kFewestCases = 4;
constexpr uint64_t kMostEntriesPerCase = 8;

// The whole effect of one case: it passes constants to the phis of `join` or, without a `join`,
// returns a constant.
struct Outcome {
  BlockId join;
  SmallVector<ValueId> values;
};

class LookupTableBuilder {
 public:
  LookupTableBuilder(Unit& unit, BlockId block)
      : unit_(unit),
        function_(unit.function),
        block_(block),
        switch_(function_.terminator(block)),
        tested_(function_.operand(switch_, 0)) {}

  bool run() {
    if (!fillRows()) return false;
    unit_.remark(switch_, "replaced this switch by a table of {} entries", rows_.size());
    Builder build(function_, switch_);
    const TypeId type = function_[tested_].type;
    const ValueId offset = build.binary(Op::Sub, tested_, build.constant(type, lowest_));
    const ValueId isListed =
        build.compare(Predicate::ULe, offset, build.constant(type, rows_.size() - 1));
    const BlockId lookUp = function_.addBlock();
    const std::optional<double> toDefault = weightedProbability(function_, block_);
    while (function_[block_].succs.size() > 1)
      function_.removeEdge(block_, function_[block_].succs.size() - 1);
    function_.addEdge(block_, lookUp);
    function_.swapSuccessors(block_);
    if (toDefault) setEdgeProbability(function_, block_, 1, *toDefault);
    build.add({.op = Op::Branch}, {isListed});
    function_.erase(switch_);

    build.moveToEnd(lookUp);
    const ValueId index = build.resize(offset, function_.types().intPtr(), false);
    SmallVector<ValueId> results;
    for (size_t i = 0; i < rows_[0].values.size(); ++i)
      results.push_back(loadColumn(build, i, index));
    const BlockId join = rows_[0].join;
    if (join) {
      build.jump(join);
      const ValueId* next = results.begin();
      for (const ValueId phi : function_.phis(join)) function_.addOperand(phi, *next++);
    } else {
      build.ret(results[0]);
    }
    return true;
  }

 private:
  bool fitsTable(ValueId id) const {
    const Type& type = function_.typeOf(id);
    if (function_[id].op != Op::Global)
      return function_[id].op == Op::Constant && !type.isVector() && !type.isAggregate();
    // The alias analysis assumes that no load yields the address of a confined variable.
    const GlobalId global = function_[id].global();
    if (unit_.module[global].isThreadLocal()) return false;
    return unit_.module[global].isConstant || !unit_.effects.isConfined(global);
  }

  // The outcome has no values if the case does anything else.
  Outcome outcomeOf(BlockId succ) const {
    const ValueId first = function_[succ].first;
    Outcome outcome;
    if (function_[first].op == Op::Return) {
      outcome.values.append(function_.operands(first));
    } else {
      const bool onlyJumps = function_[first].op == Op::Jump;
      outcome.join = onlyJumps ? function_[succ].succs[0] : succ;
      for (const ValueId phi : function_.phis(outcome.join))
        outcome.values.push_back(function_.incoming(phi, onlyJumps ? succ : block_));
    }
    return std::ranges::all_of(outcome.values, [&](ValueId id) { return fitsTable(id); })
               ? outcome
               : Outcome();
  }

  bool fillRows() {
    const auto& succs = function_[block_].succs;
    std::vector<int64_t> cases;
    for (const ValueId label : function_.operands(switch_).subspan(1))
      cases.push_back(signExtend(function_[label].payload, function_.typeOf(tested_).bits));
    if (cases.size() < kFewestCases) return false;
    lowest_ = std::ranges::min(cases);
    const uint64_t span = std::ranges::max(cases) - lowest_;
    if (span >= cases.size() * kMostEntriesPerCase) return false;
    rows_.assign(span + 1, outcomeOf(succs[0]));
    for (size_t i = 0; i < cases.size(); ++i) rows_[cases[i] - lowest_] = outcomeOf(succs[i + 1]);
    return std::ranges::all_of(rows_, [&](const Outcome& row) {
      return !row.values.empty() && row.join == rows_[0].join;
    });
  }

  // The narrowest type from which every entry can be zero-extended.
  TypeId entryType(size_t column) const {
    const TypeId type = function_[rows_[0].values[column]].type;
    if (!function_.types()[type].isInteger()) return type;
    uint64_t all = UINT8_MAX;
    for (const Outcome& row : rows_) all |= function_[row.values[column]].payload;
    return function_.types().integer(std::bit_ceil<unsigned>(std::bit_width(all)));
  }

  // Named after its function, like a string, so that no other function's edit renames it.
  Name freeName() const {
    for (unsigned number = 0;; ++number) {
      const Name name = unit_.module.names.intern(
          fmt::format(".table.{}.{}", unit_.module.nameOf(unit_.id), number));
      if (!unit_.module.find(name)) return name;
    }
  }

  ValueId loadColumn(Builder& build, size_t column, ValueId index) {
    Types& types = function_.types();
    const TypeId entry = entryType(column);
    auto entries = std::make_unique<Initializer>(Initializer{.kind = Initializer::Members});
    for (const Outcome& row : rows_) {
      const Value& value = function_[row.values[column]];
      entries->members.push_back(
          value.op == Op::Global ? Initializer{.kind = Initializer::Address, .base = value.global()}
                                 : Initializer{.kind = Initializer::Scalar, .bits = value.payload});
    }
    const uint64_t size = types[entry].size;
    const GlobalId table = unit_.module.add({.name = freeName(),
                                             .linkage = Linkage::Private,
                                             .align = size,
                                             .type = types.array(entry, rows_.size()),
                                             .isConstant = true,
                                             .initializer = std::move(entries)});
    const ValueId bytes =
        build.binary(Op::Shl, index, build.constant(types.intPtr(), floorLog2(size)));
    const ValueId loaded = build.load(entry, build.ptrAdd(function_.global(table), bytes), {size});
    const TypeId wanted = function_[rows_[0].values[column]].type;
    return wanted == entry ? loaded : build.resize(loaded, wanted, false);
  }

  Unit& unit_;
  Function& function_;
  const BlockId block_;
  const ValueId switch_, tested_;
  uint64_t lowest_ = 0;
  std::vector<Outcome> rows_;  // From the lowest case to the highest.
};

}  // namespace

bool makeLookupTables(Unit& unit) {
  Function& function = unit.function;
  bool changed = false;
  for (const BlockId block : std::vector(function.blocks())) {
    if (function[function.terminator(block)].op == Op::Switch)
      changed |= LookupTableBuilder(unit, block).run();
  }
  return changed;
}

}  // namespace dagcc::ir
