#include "opt/utils/induction_variables.h"

namespace dagcc::ir {

ValueId addInductionVariable(Function& function, const SimpleLoop& loop, ValueId first, Value model,
                             ValueId step, BlockId where) {
  Builder build(function, function.terminator(where ? where : loop.latch));
  const ValueId operands[] = {first, first};
  const ValueId phi = build.phi(loop.header, function[first].type, operands);
  model.type = function[first].type;
  function.setOperand(phi, function.predecessorIndex(loop.header, loop.latch),
                      build.add(model, {phi, step}));
  return phi;
}

void exitAtLimit(Function& function, const SimpleLoop& loop, ValueId variable, ValueId limit) {
  const ValueId branch = function.terminator(loop.latch);
  const Predicate goesFirstWay =
      function[loop.latch].succs[0] == loop.header ? Predicate::Ne : Predicate::Eq;
  Builder build(function, branch);
  function.setOperand(branch, 0,
                      build.compare(goesFirstWay, function.incoming(variable, loop.latch), limit));
}

void countDown(Function& function, const SimpleLoop& loop, ValueId tripCount) {
  const TypeId type = function[tripCount].type;
  const ValueId left = addInductionVariable(function, loop, tripCount, {.op = Op::Add},
                                            function.constant(type, UINT64_MAX));
  exitAtLimit(function, loop, left, function.constant(type, 0));
}

}  // namespace dagcc::ir
