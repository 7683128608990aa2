// A target as the DAG sees it: its legal types, selection patterns and legalization actions.
//
// An operation is legal on a type if some pattern selects it whatever its operands are. So the
// patterns and the legalizer cannot disagree, and the action table lists only the exceptions.
// Whatever is neither legal nor listed is expanded into simpler operations.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "dag/convention.h"
#include "dag/dag.h"
#include "dag/match/pattern.h"
#include "ir/pipeline/pass.h"
#include "ir/target_info.h"
#include "machine/ir/machine.h"

namespace dagcc::dag {

struct Action {
  enum Kind : uint8_t {
    Custom,   // `lower` rewrites the node, or gives nothing to have it treated as usual.
    Promote,  // It is done on `promotedType`, which has the same size.
    Libcall,  // `routine` computes it, as its result number `result`.
  };
  Op op;
  VT type;         // As for a pattern.
  VT operandType;  // Of the first data operand; none matches all.
  Kind kind = Custom;
  Values (*lower)(Dag&, Value) = nullptr;
  VT promotedType;
  std::string_view routine;
  unsigned result = 0;
};

struct BlockUnit;
using DagPass = ir::Pass<void (*)(BlockUnit&)>;
using MachinePass = ir::Pass<void (*)(machine::Function&)>;

// A target's own rows, for the slots of those names in codegen/pipeline.cpp.
struct TargetPasses {
  std::span<const DagPass> beforeSelection;
  std::span<const MachinePass> beforeAllocation, beforePlacement, afterPlacement;
};

struct Target {
  static constexpr unsigned kMaxLegalTypes = 15;

  const ir::TargetInfo& info;
  machine::Machine machine;
  Convention convention;
  SpecialInstrs special;
  VT word;
  std::span<const OpInfo> ops;  // From kFirstTargetOp on.
  TargetPasses passes;

  // How far past a section anchor a variable may lie: an offset that most accesses can encode.
  uint64_t anchorReach = 0;
  // The sizes in bytes, or-ed together, that one instruction loads with each extension.
  unsigned zeroExtendingLoads = 0, signExtendingLoads = 0;
  // Up to this size, the divider gives a remainder about as soon as the two multiplications and
  // four other instructions that could stand for it.
  unsigned quickRemainderBytes = 0;
  // Whether a misaligned access that works is still worth avoiding.
  bool misalignedIsSlow = false;
  // The alignment below which an access must be split, or should be if `avoidSlow`.
  unsigned (*alignmentNeeded)(VT memoryType, bool avoidSlow) = nullptr;
  // While register pressure is below this, the scheduler may raise it to hide latency.
  unsigned registerPressureLimit = 0;

  // Optional. The nodes for a shuffle of two registers, or none to have it done lane by lane.
  Value (*lowerShuffle)(Dag&, Value first, Value second, std::span<const unsigned> lanes) = nullptr;
  // If it has intrinsics: the nodes for a target operation. A store moves the chain on.
  Values (*lowerOperation)(Dag&, std::string_view name, const Values& arguments,
                           std::span<const VT> results, Value& chain) = nullptr;

  explicit Target(const ir::TargetInfo& info) : info(info), word(VT::integer(info.wordBytes * 8)) {}

  // Setting up, in this order, once `machine` and `ops` are set.
  void addType(VT type, machine::ClassId cls);
  void add(std::string_view name, VT type, const Tree& tree, const Output& output);
  void custom(Op op, VT type, Values (*lower)(Dag&, Value));
  void promote(Op op, VT type, VT promotedType);
  void libcall(Op op, VT type, VT operandType, std::string_view routine, unsigned result = 0);
  void finish();

  const OpInfo& infoOf(Op op) const {
    const auto number = static_cast<unsigned>(op);
    return number < kFirstTargetOp ? kOps[number] : ops[number - kFirstTargetOp];
  }
  bool isLegal(VT type) const { return !type.isData() || typeIndex_[type.code()] != 0; }
  machine::ClassId classOf(VT type) const { return classes_[typeIndex_[type.code()]]; }
  bool isLegal(Op op, VT type, VT operandType = {}) const;
  const Action* actionFor(Op op, VT type, VT operandType) const;
  // Those that cover the most nodes come first, and otherwise the one added first. A target's own
  // operation may have one pattern for all types, which is added for kAnyType.
  std::span<const Pattern* const> patternsFor(Op op, VT type) const;
  std::span<const Pattern> patterns() const { return patterns_; }

  // How a narrow integer fills its register between blocks.
  Extension extensionOf(VT type) const {
    return type == i32 && info.signExtendsInts ? Extension::Sign : Extension::Zero;
  }
  bool hasLoad(VT memoryType, Extension extension) const {
    const unsigned sizes = extension == Extension::Sign ? signExtendingLoads : zeroExtendingLoads;
    return (sizes & memoryType.bytes()) != 0;
  }

 private:
  // What is known of one operation on one type.
  struct Cell {
    uint16_t firstPattern = 0, patternCount = 0;
    uint16_t legalOperandTypes = 0;  // A bit for each type index.
    bool hasAction = false;
  };
  size_t cellIndex(Op op, VT type) const {
    return static_cast<size_t>(op) * (kMaxLegalTypes + 1) + typeIndex_[type.code()];
  }

  std::array<uint8_t, 256> typeIndex_{};  // 0 for all that are not legal.
  std::vector<machine::ClassId> classes_{machine::kAnyClass};
  std::vector<Pattern> patterns_;
  std::vector<const Pattern*> sortedPatterns_;
  std::vector<Action> actions_;
  std::vector<Cell> cells_;
};

// The two types by which a node's patterns and action are looked up.
struct NodeKey {
  VT type, operandType;
};
inline NodeKey keyOf(const Dag& dag, Value node) {
  const std::span<const Value> operands = dag.dataOperands(node);
  const VT operandType = operands.empty() ? VT() : dag.type(operands[0]);
  return {dag.type(node).isData() ? dag.type(node) : operandType, operandType};
}

}  // namespace dagcc::dag
