// What the two sides of a call share: where the classifier puts each value, and how a value is cut
// into the parts that go there.
#include "dag/build/builder.h"
#include "dag/parts.h"
#include "ir/abi_classifier.h"

namespace dagcc::dag {

Builder::Layout Builder::layOut(const ir::Signature& signature, bool isResult) const {
  const auto parameters =
      isResult ? std::span(&signature.result, 1) : std::span(signature.parameters);
  ir::AbiClassifier classifier(target_.info, signature.isVariadic);
  Layout layout;
  layout.groups.reserve(parameters.size());
  for (unsigned i = 0; i < parameters.size(); ++i) {
    const ir::AbiRole role = isResult ? ir::AbiRole::Result
                             : signature.isVariadic && i >= signature.namedCount
                                 ? ir::AbiRole::Unnamed
                                 : ir::AbiRole::Named;
    const Leaves leaves = leavesOf(parameters[i].type);
    unsigned firstLeaf = 0;
    for (const ir::AbiArgument& argument : abiArgumentsOf(module_.types, parameters[i])) {
      const VT type = leaves[firstLeaf].type;
      // The field of a flattened struct is not extended.
      const bool isInt32 = type == i32 && target_.info.signExtendsInts &&
                           module_.types[parameters[i].type].kind != ir::TypeKind::Struct;
      const ir::Placement placement = classifier.assign(argument, role);
      layout.groups.push_back({i, firstLeaf, argument, type, typeOfShape(placement.part),
                               isInt32 ? Extension::Sign : parameters[i].extension,
                               registersIn(placement), placement.stackOffset,
                               std::max<uint64_t>(placement.slotBytes, placement.part.bytes())});
      firstLeaf += argument.count;
    }
  }
  layout.end = classifier.state();
  if (isResult && layout.end.stackBytes != 0)
    refuse("a result that does not fit the result registers");
  return layout;
}

// A vector that is not in vector registers goes as its bytes.
VT Builder::viewForCall(const Group& group) {
  const VT type = group.type, part = group.partType;
  if (type == part || (!type.isVector() && !part.isFloat())) return type;
  return type.bits() < part.bits() ? VT::integer(type.bits())
                                   : part.times(type.bits() / part.laneBits());
}

Values Builder::cutForCall(const Group& group, std::span<const Value> leaves) {
  const VT partType = group.partType;
  const VT view = viewForCall(group);
  Values parts;
  for (const Value leaf : leaves.subspan(group.firstLeaf, group.argument.count))
    splitIntoParts(dag_, dag_.cast(Op::Bitcast, leaf, view), partType, group.extension, parts);
  return parts;
}

void Builder::joinFromCall(const Group& group, std::span<const Value> parts, Values& leaves) {
  const VT view = viewForCall(group);
  const unsigned perLeaf = partCount(view, group.partType);
  for (; !parts.empty(); parts = parts.subspan(perLeaf)) {
    const Value joined = joinParts(dag_, view, parts.first(perLeaf), group.extension);
    leaves.push_back(dag_.cast(Op::Bitcast, joined, group.type));
  }
}

Builder::Pointer Builder::stackAt(machine::Slot::Kind kind, int64_t offset) {
  const machine::SlotId slot = function_.frame.slots.add({.kind = kind, .offset = offset});
  return {dag_.make(Op::Slot, dag_.word, {}, slot.index),
          Memory::aligned({}, target_.machine.stackAlign).at(offset, {})};
}

}  // namespace dagcc::dag
