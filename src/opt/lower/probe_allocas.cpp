// Stack probing for an alloca whose size is not a constant, under -fstack-clash-protection. A loop
// first touches each page that it will take, so that it cannot step over the guard page. Prologues
// do the same for the fixed part of a frame (machine/frame/probes.h).

#include "ir/builder.h"
#include "opt/passes.h"
#include "opt/utils/find_instructions.h"
#include "opt/utils/split_before.h"

namespace dagcc::ir {
namespace {

// Reads a byte of each page that the alloca is about to take, from the top down.
void probe(Module& module, Function& function, ValueId alloca) {
  const TypeId word = module.types.intPtr();
  Builder build(function);
  const BlockId after = splitBefore(build, alloca);
  const ValueId element = build.constant(word, module.types[function[alloca].typeArgument()].size);
  const ValueId bytes =
      build.binary(Op::Mul, build.resize(function.operand(alloca, 0), word, false), element);
  const ValueId top = build.add({.op = Op::StackSave, .type = kPtr}, {});
  const BlockId loop = function.addBlock(module.names.intern("probe"));
  build.jump(loop);
  build.moveToEnd(loop);
  const ValueId zero = build.constant(word, 0);
  const ValueId done = build.phi(loop, word, {&zero, 1});
  const ValueId step = build.binary(Op::UMin, build.binary(Op::Sub, bytes, done),
                                    build.constant(word, kProbeInterval / 2));
  const ValueId depth = build.binary(Op::Add, done, step);
  build.load(kI8, build.ptrAdd(top, build.binary(Op::Sub, zero, depth), 0), {.isVolatile = true});
  build.branch(build.compare(Predicate::Eq, depth, bytes), after, loop);
  function.addOperand(done, depth);
}

}  // namespace

bool probeAllocas(Unit& unit) {
  if (!unit.module[unit.id].has(kProbesStack)) return false;
  std::vector<ValueId> dynamic = instructionsOf(unit.function, Op::Alloca);
  std::erase_if(dynamic, [&](ValueId id) { return isFixedAlloca(unit.function[id]); });
  for (const ValueId id : dynamic) probe(unit.module, unit.function, id);
  return !dynamic.empty();
}

}  // namespace dagcc::ir
