// The walk over a block, the DAG types of IR values, and their passage from block to block.
#include "dag/build/builder.h"

#include <algorithm>

#include "dag/parts.h"
#include "machine/debug/notes.h"

namespace dagcc::dag {
namespace {

using machine::Reg;

// Such a value is rematerialized in each block that reads it.
bool isConstantLike(const ir::Function& fn, ir::ValueId id) {
  return (is(fn[id].op, ir::kLeaf) && fn[id].op != ir::Op::Argument) || isFixedAlloca(fn[id]);
}

}  // namespace

Builder::Builder(Dag& dag, const ir::Function& source, machine::Function& function,
                 const BlockMap& blockOf, const machine::AnchorOffsets& anchorOffsets)
    : dag_(dag),
      target_(dag.target),
      module_(function.module),
      source_(source),
      function_(function),
      blockOf_(blockOf),
      known_(source.valueCount()),
      phiInputs_(source.blockCount()) {
  if (!anchorOffsets.empty()) chooseAnchors(anchorOffsets);
}

VT Builder::typeOf(ir::TypeId id, bool mayPad) const {
  const ir::Type& type = module_.types[id];
  const ir::Type& lane = module_.types[module_.types.scalar(id)];
  const uint64_t lanes = !type.isVector() ? 1 : mayPad ? std::bit_ceil(type.count) : type.count;
  if (!isPowerOfTwo(lanes) || lanes > 1 << 15) refuse(fmt::format("a vector of {} lanes", lanes));
  if (lane.isFloat()) {
    const VT scalar = lane.bits == 32 ? f32 : f64;
    if (!target_.isLegal(scalar))
      refuse(fmt::format("'{}', for which {} has no registers",
                         lane.bits == 32 ? "float" : "double", target_.info.name));
    return scalar.times(lanes);
  }
  if (lane.bits != 1 && (lane.bits < 8 || !isPowerOfTwo(lane.bits)))
    refuse(fmt::format("an integer of {} bits", lane.bits));
  return VT::integer(lane.bits).times(lanes);
}

// A mask's lanes are as wide as those of `type` are in a register, which may be more than in
// memory.
VT Builder::maskFor(VT type) const {
  const VT partType = partTypeOf(target_, type);
  const bool isWidened = partType.isVector() && !target_.isLegal(partType.asInteger());
  return isWidened ? i64.times(type.lanes()) : type.asInteger();
}

// A vector of i1 is the mask for whatever was compared to make it. One whose lanes are not a power
// of two is padded, which serves for moving it about and for nothing else.
VT Builder::typeOf(ir::ValueId id) const {
  const ir::Op op = source_[id].op;
  const bool onlyMoves = op == ir::Op::Load || op == ir::Op::Shuffle || op == ir::Op::Phi ||
                         isConstantLike(source_, id);
  const VT type = typeOf(source_[id].type, onlyMoves);
  if (!type.isVector() || type.lane() != i1) return type;
  while (is(source_[id].op, ir::kBinary)) id = source_.operand(id, 0);
  const bool isCompare = source_[id].op == ir::Op::ICmp || source_[id].op == ir::Op::FCmp;
  return isCompare ? maskFor(typeOf(source_.operand(id, 0))) : i32.times(type.lanes());
}

void Builder::addLeaves(ir::TypeId id, uint64_t offset, Leaves& leaves) const {
  constexpr size_t kMostLeaves = 4096;
  const ir::Type& type = module_.types[id];
  if (!type.isAggregate()) {
    if (type.isVector() && type.bits == 1)
      refuse("a vector of i1 in memory, in a call or in an aggregate");
    if (id != ir::kVoid) leaves.push_back({typeOf(id), offset, type.isVector()});
    return;
  }
  if (leaves.size() + type.memberCount() > kMostLeaves)
    refuse("so large an aggregate outside memory");
  for (uint64_t i = 0; i < type.memberCount(); ++i)
    addLeaves(type.member(i), offset + module_.types.memberOffset(id, i), leaves);
}

Leaves Builder::leavesOf(ir::TypeId type) const {
  Leaves leaves;
  addLeaves(type, 0, leaves);
  return leaves;
}

Leaves Builder::leavesOf(ir::ValueId value) const {
  return source_.typeOf(value).isAggregate() ? leavesOf(source_[value].type)
                                             : Leaves{{typeOf(value)}};
}

// Consecutive ones, for all parts of all leaves.
Reg Builder::newRegisters(ir::ValueId value) {
  const Reg first = Reg::virtualAt(function_.virtualClasses.size());
  for (const Leaf& leaf : leavesOf(value)) {
    const VT partType = partTypeOf(target_, leaf.type);
    for (unsigned i = partCount(leaf.type, partType); i > 0; --i)
      function_.newRegister(target_.classOf(partType));
  }
  return first;
}

Reg Builder::registersOf(ir::ValueId value) {
  if (!known_[value].firstRegister) known_[value].firstRegister = newRegisters(value);
  return known_[value].firstRegister;
}

Value Builder::addressOf(ir::GlobalId global) {
  if (module_[global].isThreadLocal()) return threadLocalAddress(global);
  return dag_.make(function_.needsGot(global) ? Op::GotAddress : Op::Global, dag_.word, {},
                   global.index);
}

// For a value that this block does not compute.
Values Builder::fetch(ir::ValueId id) {
  const ir::Value& value = source_[id];
  if (value.op == ir::Op::Global) return {addressOf(value.global())};
  if (isFixedAlloca(source_[id])) return {allocate(id)};
  const Leaves leaves = leavesOf(id);
  // True is all ones in a mask.
  const bool isMask = source_.typeOf(id).isVector() && source_.typeOf(id).bits == 1;
  const auto constant = [&](const ir::Value& from, VT type) {
    if (from.op == ir::Op::Undef) return dag_.undef(type);
    if (from.op == ir::Op::Global) return addressOf(from.global());
    return dag_.constant(type, isMask ? -from.payload : from.payload);
  };
  Values results;
  if (value.op == ir::Op::ConstantVector) {
    for (const ir::ValueId lane : source_.operands(id))
      results.push_back(constant(source_[lane], leaves[0].type.lane()));
    results.resize(leaves[0].type.lanes(), results[0]);
    return {dag_.buildVector(leaves[0].type, results)};
  }
  if (isConstantLike(source_, id)) {
    for (const Leaf& leaf : leaves) results.push_back(constant(value, leaf.type));
    return results;
  }
  Reg next = registersOf(id);
  for (const Leaf& leaf : leaves) {
    const VT partType = partTypeOf(target_, leaf.type);
    Values parts;
    for (unsigned i = partCount(leaf.type, partType); i > 0; --i, next = next + 1)
      parts.push_back(dag_.make(Op::Register, partType, {}, next.id));
    results.push_back(joinParts(dag_, leaf.type, parts, target_.extensionOf(leaf.type.lane())));
  }
  return results;
}

void Builder::remember(ir::ValueId value, std::span<const Value> leaves) {
  Known& known = known_[value];
  known.block = block_;
  known.firstLeaf = leaves_.size();
  known.leafCount = leaves.size();
  leaves_.insert(leaves_.end(), leaves.begin(), leaves.end());
}

Values Builder::all(ir::ValueId value) {
  if (known_[value].block != block_) remember(value, fetch(value));
  return Values(std::span(leaves_).subspan(known_[value].firstLeaf, known_[value].leafCount));
}

void Builder::exportTo(Reg first, std::span<const Value> leaves) {
  Values parts;
  for (const Value leaf : leaves) {
    const VT type = dag_.type(leaf);
    splitIntoParts(dag_, leaf, partTypeOf(target_, type), target_.extensionOf(type.lane()), parts);
  }
  for (unsigned i = 0; i < parts.size(); ++i)
    dag_.addRoot(dag_.make(Op::Export, kChain, {parts[i]}, (first + i).id));
}

bool Builder::isReadElsewhere(ir::ValueId value) const {
  for (const ir::Use use : source_.uses(value)) {
    if (source_[use.user].block != block_ || source_[use.user].op == ir::Op::Phi) return true;
  }
  return false;
}

void Builder::define(ir::ValueId value, std::span<const Value> leaves) {
  remember(value, leaves);
  if (function_.debug && leaves.size() == 1 && !dag_.type(leaves[0]).isVector() &&
      function_.debug->holders.contains(value))
    dag_.tracked.emplace_back(value, Values{leaves[0]});
  if (leaves.empty() || !isReadElsewhere(value)) return;
  const Reg first = registersOf(value);
  exportTo(first, leaves);
  for (const ir::Use use : source_.uses(value)) {
    if (source_[use.user].op != ir::Op::Phi || !known_[use.user].firstRegister) continue;
    const size_t end = function_.virtualClasses.size();
    phiFedBy_.resize(end);
    for (unsigned i = 0; first.virtualIndex() + i < end; ++i)
      phiFedBy_[first.virtualIndex() + i] = known_[use.user].firstRegister + i;
  }
}

void Builder::feedPhis(ir::BlockId block) {
  const ir::BlockId next = source_[block].succs[0];
  if (source_[source_[next].first].op != ir::Op::Phi) return;
  const unsigned position = source_.predecessorIndex(next, block);
  for (const ir::ValueId phi : source_.phis(next)) {
    const ir::ValueId input = source_.operand(phi, position);
    const bool needsResizing = source_.typeOf(phi).isVector() && typeOf(input) != typeOf(phi);
    if (!needsResizing && !isConstantLike(source_, input)) {
      phiInputs_[block].push_back(registersOf(input));
      continue;
    }
    phiInputs_[block].push_back(newRegisters(phi));
    exportTo(phiInputs_[block].back(),
             needsResizing ? Values{maskAs(get(input), typeOf(phi))} : all(input));
  }
}

void Builder::endBlock(ir::ValueId id) {
  const auto& succs = source_[block_].succs;
  switch (source_[id].op) {
    case ir::Op::Jump: return dag_.addRoot(dag_.make(Op::Jump, kChain, {chain_}));
    case ir::Op::Branch:
      return dag_.addRoot(dag_.make(Op::BranchIf, kChain, {chain_, operand(id, 0)}));
    case ir::Op::Return: return dag_.addRoot(returnFrom(id));
    case ir::Op::IndirectBranch: return dag_.addRoot(indirectBranch(id));
    case ir::Op::Switch: {
      std::vector<machine::BlockId>& table = function_.tables.emplace_back();
      for (const ir::BlockId succ : std::span(succs).subspan(1)) table.push_back(blockOf_[succ]);
      return dag_.addRoot(
          dag_.make(Op::JumpTable, kChain, {chain_, operand(id, 0)}, function_.tables.size() - 1));
    }
    default: return dag_.addRoot(dag_.make(Op::Unreachable, kChain, {chain_}));
  }
}

bool Builder::build(ir::BlockId block) {
  block_ = block;
  leaves_.clear();
  exception_ = threadLocalBlock_ = {};
  dag_.reset(function_);
  dag_.tracked.clear();
  dag_.loc = module_[function_.global].loc;
  chain_ = dag_.make(Op::Entry, kChain);
  if (block == source_.entry()) receiveArguments();
  for (const ir::ValueId id : source_.instructions(block)) {
    const ir::Value& instruction = source_[id];
    ++dag_.sequence;
    if (instruction.loc) dag_.loc = instruction.loc;
    if (instruction.op == ir::Op::Phi) {
      registersOf(id);
    } else if (!is(instruction.op, ir::kTerminator) && !isFixedAlloca(source_[id])) {
      const Values results = translate(id);
      if (!dag_.is(chain_, kEndsBlock)) define(id, results);
    }
  }
  const ir::ValueId terminator = source_.terminator(block);
  if (source_[block].succs.size() == 1) feedPhis(block);
  if (source_[terminator].op == ir::Op::Jump && dag_.nodeCount() == 1) {  // A jump needs no DAG.
    machine::Block& emitted = function_.blocks[blockOf_[block]];
    const machine::Emitter emit{function_, emitted.instrs, dag_.loc};
    emit(function_.machine.jump, {emitted.succs[0]});
    return false;
  }
  if (dag_.is(chain_, kEndsBlock)) {
    dag_.addRoot(chain_);
  } else {
    endBlock(terminator);
  }
  dag_.refresh();
  return true;
}

void Builder::addPhis() {
  for (const ir::BlockId block : source_.blocks()) {
    std::vector<machine::Instr> phis;
    unsigned position = 0;
    for (const ir::ValueId phi : source_.phis(block)) {
      unsigned parts = 0;
      for (const Leaf& leaf : leavesOf(phi))
        parts += partCount(leaf.type, partTypeOf(target_, leaf.type));
      for (unsigned part = 0; part < parts; ++part) {
        SmallVector<machine::Operand> operands{registersOf(phi) + part};
        for (const ir::BlockId pred : source_[block].preds)
          operands.push_back(phiInputs_[pred][position] + part);
        phis.push_back(function_.make(machine::kPhi, operands, source_[phi].loc));
      }
      ++position;
    }
    std::vector<machine::Instr>& instrs = function_.blocks[blockOf_[block]].instrs;
    instrs.insert(instrs.begin(), phis.begin(), phis.end());
  }
}

}  // namespace dagcc::dag
