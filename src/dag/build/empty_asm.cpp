// An `asm` with an empty template. It has no instructions, so it can be taken apart: each register
// of each operand gets a node of its own on the chain, which makes the value needed there and hides
// it from the combiner. A last node clobbers registers and stands for any access to memory.
#include <algorithm>

#include "dag/build/builder.h"
#include "dag/parts.h"

namespace dagcc::dag {

Values Builder::registerParts(std::span<const Value> leaves) {
  Values parts;
  for (const Value leaf : leaves)
    splitIntoParts(dag_, leaf, partTypeOf(target_, dag_.type(leaf)), Extension::None, parts);
  return parts;
}

Value Builder::passThroughAsm(Value leaf) {
  Values parts = registerParts({&leaf, 1});
  for (Value& part : parts) {
    part = dag_.make(Op::InlineAsm, {dag_.type(part), kChain}, {chain_, part});
    chain_ = part.sibling(1);
  }
  return joinParts(dag_, dag_.type(leaf), parts, Extension::None);
}

Values Builder::emptyAsm(ir::ValueId call) {
  const ir::InlineAsm& statement = module_[source_[source_.operand(call, 0)].inlineAsm()];
  Values results;
  for (const Leaf& leaf : leavesOf(source_[call].type)) results.push_back(dag_.undef(leaf.type));
  std::vector<unsigned> resultOf;  // For each output.
  unsigned nextResult = 0, nextArgument = 1;
  CallSite site;
  for (const ir::AsmConstraint& constraint : ir::parseConstraints(statement.constraints)) {
    if (constraint.kind == ir::AsmConstraint::Clobber) {
      if (const machine::Reg reg = registerClobberedBy(constraint.code))
        site.results.push_back(reg);
    }
    if (constraint.kind == ir::AsmConstraint::Output) resultOf.push_back(nextResult);
    if (constraint.isResult()) ++nextResult;
    if (!constraint.isArgument()) continue;
    const Values input = all(source_.operand(call, nextArgument++));
    if (constraint.tiedTo) {
      results[resultOf[*constraint.tiedTo]] = input[0];
    } else if (!constraint.isIndirect && constraint.code != "i") {
      for (const Value part : registerParts(input))
        chain_ = dag_.make(Op::InlineAsm, kChain, {chain_, part});
    }
  }
  for (Value& result : results) result = passThroughAsm(result);
  dag_.calls.push_back(site);
  chain_ = dag_.make(Op::InlineAsm, kChain, {chain_}, dag_.calls.size() - 1);
  return results;
}

}  // namespace dagcc::dag
