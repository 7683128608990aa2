// The steps that transfer control.
#include <algorithm>

#include "run/interpreter/machine.h"
#include "run/interpreter/steps.h"

namespace dagcc::interpreter::steps {

// Threads switch only here, so the steps of one instruction are atomic.
const Step* enterBlock(Machine& m, const Step* step) {
  m.instructions += step->immediate;
  if (m.instructions > m.options.mostInstructions) [[unlikely]]
    throw TooManyInstructions{};
  if (--m.timer == 0) [[unlikely]]
    m.process->scheduler.yield();
  return step + 1;
}

const Step* jump(Machine& /*m*/, const Step* step) { return step + step->distances[0]; }

const Step* branch(Machine& m, const Step* step) {
  return step + step->distances[m.defined(step->a, "this condition").bits != 0 ? 0 : 1];
}

const Step* switchOn(Machine& m, const Step* step) {
  const uint64_t value =
      m.defined(step->a, step->op == ir::Op::Switch ? "this switch" : "this jump").bits;
  const auto found = std::ranges::lower_bound(*step->cases, value, {}, &Case::value);
  if (found != step->cases->end() && found->value == value) return step + found->distance;
  if (step->op != ir::Op::Switch)
    fail({}, "invalid pointer: jumping to {:#x}, which is no label of this function", value);
  return step + static_cast<int64_t>(step->immediate);
}

const Step* call(Machine& m, const Step* step) { return m.call(*step); }
const Step* leave(Machine& m, const Step* step) { return m.leave(*step); }

const Step* setJump(Machine& m, const Step* step) {
  m.setJump(m.defined(step->a, "this address").pointer());
  m[step->result] = Value::of(0);
  return step + 1;
}

const Step* longJump(Machine& m, const Step* step) {
  m.longJump(m.defined(step->a, "this address").pointer(), 1);
  return nullptr;
}

const Step* trap(Machine& m, const Step* /*step*/) {
  throw sim::ProgramFault{.signal = m.options.platform.byTarget(
                              sim::Signal::Illegal, sim::Signal::Trap, sim::Signal::Trap),
                          .message = "trap",
                          .isFinal = true};
}

const Step* unreachable(Machine& /*m*/, const Step* step) {
  if (step[-1].execute == call)
    fail({}, "a function that is declared never to return has returned");
  fail({}, "the program has reached a point that it declares to be unreachable");
}

const Step* refuse(Machine& /*m*/, const Step* step) {
  throw Unsupported{"the interpreter cannot run " + step->declaration->what};
}

}  // namespace dagcc::interpreter::steps
