// The operations of operations.h in the DAG: their nodes, and the patterns that select those.
#include "targets/armv7/armv7.h"

namespace dagcc::armv7 {
namespace {

using namespace dag;
using namespace dag::trees;
using machine::ElementType;
using neon::numberOf, neon::Operation;

// A call of an operation. The only vector that the DAG takes for a scalar is a lone 64-bit lane,
// which stays in its d register by passing for a double.
struct Call {
  Dag& dag;
  const Operation& operation;
  neon::NameParts name;
  Values arguments;
  std::span<const VT> results;
  Value& chain;

  Value operator[](size_t i) const { return arguments[i]; }
};

VT inRegister(VT type) { return type == i64 ? f64 : type; }

// The count, if the last argument is one that the instruction can hold.
std::optional<int64_t> countOf(const Call& call) {
  Dag& dag = call.dag;
  const Value last = call.arguments.back();
  const auto given = dag.constantValue(dag.op(last) == Op::Splat ? dag.operand(last, 0) : last);
  if (!given) return std::nullopt;
  const char letter = call.operation.shape.back();
  const int64_t count = letter == '>' ? negative(*given) : *given;
  const int64_t least = letter == '<' ? 0 : 1;
  return count >= least && count < least + call.results[0].laneBits() ? std::optional(count)
                                                                      : std::nullopt;
}

Value asInstruction(const Call& call) {
  Dag& dag = call.dag;
  const Operation& operation = call.operation;
  Values operands = call.arguments;
  const VT own = dag.type(operands[operation.registerCount() - 1]);
  if (operation.takesCount()) {
    const std::optional<int64_t> count = countOf(call);
    if (!count) return {};
    operands.back() = dag.constant(i32, *count);
  }
  for (Value& operand : operands)
    operand = dag.cast(Op::Bitcast, operand, inRegister(dag.type(operand)));
  ElementType element{own.isFloat() ? ElementType::Float : operation.kind, own.laneBits()};
  if (!own.isFloat() && operation.name.find('?') != std::string_view::npos)
    element.kind = call.name.isUnsigned ? ElementType::Unsigned : ElementType::Signed;
  const Value result = dag.node(neonOp(&operation - neon::kOperations),
                                {inRegister(call.results[0])}, operands, payloadFor(element));
  return dag.cast(Op::Bitcast, result, call.results[0]);
}

template <Op Which>
Values flushing(const Call& call) {
  return {call.dag.make(Which, call.results[0], {call[0], call[1]}, kMayFlush)};
}

Values flushingEquality(const Call& call) {
  return {call.dag.compare(call.results[0], Predicate::FOEq, call[0], call[1])};
}

template <Op Which>
Values conversion(const Call& call) {
  return {call.dag.cast(Which, call[0], call.results[0])};
}

// Made only now, the extensions are sure to be in the product's block, where patterns see them.
Values longProduct(const Call& call) {
  const Op extend = call.name.isUnsigned ? Op::ZExt : Op::SExt;
  const Value left = call.dag.cast(extend, call[0], call.results[0]);
  return {call.dag.binary(Op::Mul, left, call.dag.cast(extend, call[1], call.results[0]))};
}

// On ARM a vector select goes bit by bit.
Values bitwiseSelect(const Call& call) {
  Dag& dag = call.dag;
  const VT bytes = i8.times(call.results[0].bytes());
  Values operands = call.arguments;
  for (Value& operand : operands) operand = dag.cast(Op::Bitcast, operand, bytes);
  return {dag.cast(Op::Bitcast, dag.node(Op::Select, {bytes}, operands), call.results[0])};
}

// A table of two is a q register, which unlike a tuple can stay in place through a loop.
template <Op Which>
Values lookUp(const Call& call) {
  Values operands = call.arguments;
  if (call.name.count == 2) {
    Value* table = operands.end() - 3;
    table[0] = call.dag.make(Op::Join, i8.times(16), {table[0], table[1]});
    operands.erase(table + 1);
  }
  return {call.dag.node(Which, {call.results[0]}, operands)};
}

// The node takes the vectors, any lane number, and the address.
template <Op Which>
Values accessFields(const Call& call) {
  Dag& dag = call.dag;
  const bool stores = call.results.empty();
  const bool isWhole = Which == Op::LoadInterleaved || Which == Op::StoreInterleaved;
  const VT type = stores ? dag.type(call[1]) : call.results[0];
  Values operands{call.chain};
  operands.append(std::span(call.arguments).subspan(1, call.arguments.size() - 2));
  if (call.operation.name.ends_with("lane")) {
    const int64_t lane = dag.constantValue(operands.back()).value_or(-1);
    if (lane < 0 || lane >= type.lanes()) dag.refuse("a lane number that is not in the vector");
  }
  operands.push_back(call[0]);
  ResultTypes types;
  VT* next = std::ranges::copy(call.results, types.data()).out;
  if (isWhole) *next++ = dag.word;
  if (stores) *next = kChain;
  const Memory memory = Memory::aligned(isWhole ? type : type.lane(), type.lane().bytes());
  const Value node = dag.node(Which, types, operands, memory.payload());
  if (stores) call.chain = node.sibling(isWhole ? 1 : 0);
  Values results;
  for (unsigned i = 0; i < call.results.size(); ++i) results.push_back(node.sibling(i));
  return results;
}

constexpr std::pair<std::string_view, Values (*)(const Call&)> kLowerings[] = {
    {"dagcc.neon.fadd", flushing<Op::FAdd>},
    {"dagcc.neon.fsub", flushing<Op::FSub>},
    {"dagcc.neon.fmul", flushing<Op::FMul>},
    {"dagcc.neon.fcmpeq", flushingEquality},
    {"fptosi.sat", conversion<Op::FPToSI>},
    {"fptoui.sat", conversion<Op::FPToUI>},
    {"vmull?", longProduct},
    {"vbsl", bitwiseSelect},
    {"vtbl#", lookUp<kLookUp>},
    {"vtbx#", lookUp<kLookUpOrKeep>},
    {"vld#", accessFields<Op::LoadInterleaved>},
    {"vld#dup", accessFields<kLoadFieldsToAll>},
    {"vld#lane", accessFields<kLoadFieldsToLane>},
    {"vst#", accessFields<Op::StoreInterleaved>},
    {"vst#lane", accessFields<kStoreFieldsFromLane>},
};
static_assert(std::ranges::equal(
    kLowerings, std::span(neon::kOperations).subspan(neon::kInstructions.size()), {},
    [](const auto& row) { return row.first; }, &Operation::name));

// These patterns serve every type, since the node's payload gives the instruction its lanes.
void addOneForEach(Target& target) {
  for (unsigned i = 0; i < neon::kInstructions.size(); ++i) {
    const Operation& operation = neon::kInstructions[i];
    const Placeholder last = operation.takesCount() ? n : z;
    const auto addAs = [&](const Tree& tree, std::initializer_list<Output> inputs) {
      target.add("neon-operation", kAnyType, tree, emit(neonOpcode(i), inputs));
    };
    if (operation.shape.size() == 2) addAs({neonOp(i), {x}}, {x, root});
    if (operation.shape.size() == 3) addAs({neonOp(i), {x, last}}, {x, last, root});
    if (operation.shape.size() == 4) addAs({neonOp(i), {x, y, last}}, {x, y, last, root});
  }
}

void addAccumulation(Target& target) {
  const Tree product = oneUse(binary(neonOp(numberOf("vqdmull.s")), x, y)).as(inner);
  for (const auto& [sum, fused] : {std::pair(numberOf("vqadd.*"), numberOf("vqdmlal.s")),
                                   std::pair(numberOf("vqsub.*"), numberOf("vqdmlsl.s"))}) {
    target.add("saturating-mul-add", kAnyType,
               binary(neonOp(sum), z, product).with(ElementType::Signed, kElementKindMask),
               emit(neonOpcode(fused), {z, x, y, inner}));
  }
  const Tree distance = oneUse(binary(neonOp(numberOf("vabd.*")), x, y)).as(inner);
  const Tree rounded = oneUse(binary(neonOp(numberOf("vrshr.*")), x, n)).as(inner);
  for (const VT type : kVectorTypes) {
    if (type.isFloat()) continue;
    target.add("distance-add", type, add(z, distance),
               emit(neonOpcode(numberOf("vaba.*")), {z, x, y, inner}));
    target.add("rounding-shift-add", type, add(z, rounded),
               emit(neonOpcode(numberOf("vrsra.*")), {z, x, n, inner}));
    if (type.bytes() == 8 || type.laneBits() == 8) continue;
    target.add("long-distance", type, unary(Op::ZExt, distance),
               emit(neonOpcode(numberOf("vabdl.*")), {x, y, inner}));
    target.add("long-distance-add", type, add(z, oneUse(unary(Op::ZExt, distance))),
               emit(neonOpcode(numberOf("vabal.*")), {z, x, y, inner}));
  }
}

void addLookUps(Target& target) {
  const auto addAs = [&](const Tree& tree, const Output& output) {
    target.add("table-lookup", i8.times(8), tree, output);
  };
  constexpr Placeholder kIndex = inner, kKept{n.slot};
  addAs({kLookUp, {x, kIndex}}, emit(VTBL, {x, kIndex}));
  addAs({kLookUp, {x, y, z, kIndex}}, emit(VTBL3, {tuple({x, y, z}), kIndex}));
  addAs({kLookUp, {x, y, z, w, kIndex}}, emit(VTBL4, {tuple({x, y, z, w}), kIndex}));
  addAs({kLookUpOrKeep, {kKept, x, kIndex}}, emit(VTBX, {kKept, x, kIndex}));
  addAs({kLookUpOrKeep, {kKept, x, y, z, kIndex}}, emit(VTBX3, {kKept, tuple({x, y, z}), kIndex}));
  addAs({kLookUpOrKeep, {kKept, x, y, z, w, kIndex}},
        emit(VTBX4, {kKept, tuple({x, y, z, w}), kIndex}));
}

template <unsigned Bytes>
bool hasSize(const Dag& dag, Value vector) {
  return dag.type(vector).bytes() == Bytes;
}
template <unsigned Count>
bool hasResults(const Dag& dag, Value node) {
  return dag[node].resultCount() == Count;
}

// `first` is the opcode for a pair. Those for three and four vectors follow it.
void addLaneAccesses(Target& target, Op op, NodeTest size, unsigned first) {
  const Tree one = Tree(x).when(size);
  target.add("lane-fields", kAnyType, {op, {one, y, n, inner}},
             emit(first, {tuple({x, y}), n, inner}));
  target.add("lane-fields", kAnyType, {op, {one, y, z, n, inner}},
             emit(first + 1, {tuple({x, y, z}), n, inner}));
  target.add("lane-fields", kAnyType, {op, {one, y, z, w, n, inner}},
             emit(first + 2, {tuple({x, y, z, w}), n, inner}));
}

}  // namespace

Values lowerNeonOperation(Dag& dag, std::string_view name, const Values& arguments,
                          std::span<const VT> results, Value& chain) {
  for (const Operation& operation : neon::kOperations) {
    const std::optional<neon::NameParts> parts = neon::matchName(operation, name);
    if (!parts) continue;
    const Call call{dag, operation, *parts, arguments, results, chain};
    if (operation.mnemonic.empty())
      return kLowerings[&operation - neon::kOperations - neon::kInstructions.size()].second(call);
    if (const Value result = asInstruction(call)) return {result};
  }
  dag.refuse(fmt::format("'{}' with this count", name));
}

void addOperationPatterns(Target& target) {
  addOneForEach(target);
  addAccumulation(target);
  addLookUps(target);
  addLaneAccesses(target, kLoadFieldsToLane, hasSize<8>, VLD2lane);
  addLaneAccesses(target, kLoadFieldsToLane, hasSize<16>, VLD2laneq);
  addLaneAccesses(target, kStoreFieldsFromLane, hasSize<8>, VST2lane);
  addLaneAccesses(target, kStoreFieldsFromLane, hasSize<16>, VST2laneq);
  const Tree toAll = unary(kLoadFieldsToAll, x);
  target.add("splat-fields", kAnyType, toAll.when(hasResults<2>), emit(VLD2all, {x}));
  target.add("splat-fields", kAnyType, toAll.when(hasResults<3>), emit(VLD3all, {x}));
  target.add("splat-fields", kAnyType, toAll.when(hasResults<4>), emit(VLD4all, {x}));
}

}  // namespace dagcc::armv7
