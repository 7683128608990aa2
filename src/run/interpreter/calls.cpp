// Calls and returns, callbacks from the library, and `longjmp`.
#include <fmt/format.h>

#include <algorithm>

#include "run/interpreter/machine.h"
#include "run/interpreter/steps.h"

namespace dagcc::interpreter {
namespace {

// Each callback nests on the host's stack, so their depth is limited before that can overflow.
constexpr unsigned kDeepestCallback = 2000;

// What `setjmp` saves. It is also small enough for the five words of `__builtin_setjmp`.
struct JumpBuffer {
  uint32_t depth, serial, step;
  uint32_t stack;  // From the origin.
};

// Thrown by `longjmp`, once it has popped the frames, to unwind the host's stack likewise.
struct Unwind {
  const Step* next;
};

std::string listOf(std::span<const ScalarType> types, unsigned wordBytes) {
  std::vector<std::string_view> names;
  for (const ScalarType type : types) names.push_back(typeName(type, wordBytes));
  return names.empty() ? "nothing" : fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

void Machine::activate(const Frame& frame) {
  bases_ = {frame.slots, const_cast<Value*>(frame.code->constants.data())};
}

void Machine::pushFrame(const Code& code) {
  std::vector<Frame>& frames = thread->frames;
  Value* slots =
      frames.empty() ? thread->slots.get() : frames.back().slots + frames.back().code->slotCount;
  if (code.frameBytes > thread->stack - thread->stackLimit ||
      slots - thread->slots.get() + size_t{code.slotCount} > thread->slotCount)
    failStackOverflow(code.frameBytes);
  if (!frames.empty()) frames.back().call = current;
  frames.push_back({&code, slots, thread->stack, thread->stackLimit, ++lastSerial_});
  thread->stackLimit -= std::min(code.sharedBytes, thread->stackLimit - thread->stackBottom);
  thread->stack -= code.frameBytes;
  activate(frames.back());
}

void Machine::popFrame(SourceLoc loc) {
  popTo(frame().callersStack, Object::Returned, loc);
  thread->stackLimit = frame().callersLimit;
  thread->frames.pop_back();
  if (thread->frames.empty()) return;
  activate(frame());
  current = frame().call;
}

const Code& Machine::codeOf(ir::GlobalId function) {
  std::unique_ptr<Code>& code = code_[function.index];
  if (!code) code = decode(*this, function);
  return *code;
}

void Machine::checkCall(const CallSite& site, const Code& callee) const {
  const Prototype &given = site.prototype, &taken = callee.prototype;
  bool passesRight = given.parameters == taken.parameters && given.isVariadic == taken.isVariadic;
  bool takesRight = given.results == taken.results;
  if (site.isCallback) {
    passesRight =
        std::ranges::mismatch(taken.parameters, given.parameters).in1 == taken.parameters.end();
    takesRight |= !site.isResultUsed || taken.results.empty();
  }
  if (passesRight && takesRight) return;
  const std::string name = image.nameOf(callee.function);
  const std::vector<Note> notes = {{module[callee.function].loc, name + " is defined here"}};
  const auto list = [&](const std::vector<ScalarType>& types, bool isVariadic = false) {
    return listOf(types, memory.wordBytes) + (isVariadic ? ", ..." : "");
  };
  if (!passesRight)
    fail(notes, "call through the wrong type: {} takes {}, but is called with {}", name,
         list(taken.parameters, taken.isVariadic), list(given.parameters, given.isVariadic));
  fail(notes, "call through the wrong type: {} returns {}, but is called as if it returned {}",
       name, list(taken.results), list(given.results));
}

// They are an object of their own, so `va_arg` cannot read more than was passed.
Pointer Machine::pushUnnamed(const CallSite& site) {
  if (!site.unnamed) return {};
  const Pointer area = push(site.unnamedBytes, 2 * uint64_t{memory.wordBytes}, site.unnamed);
  const Value* value = &passed_[site.prototype.parameters.size()];
  for (const Leaf& leaf : site.unnamed->arguments) {
    const Pointer at = area + leaf.offset;
    leaf.type.kind == ScalarType::None ? memory.copy(at, value->pointer(), leaf.type.bytes)
                                       : memory.put(at.address, leaf.type.bytes, *value);
    ++value;
  }
  return area;
}

const Step* Machine::call(const Step& step) {
  const CallSite& site = *step.call;
  collectIfDue();
  const Address address = defined(step.a, "the function that is called").bits;
  const ir::GlobalId function = image.functionAt(address);
  if (address == 0) fail({}, "null pointer: calling a function through a null pointer");
  if (!function)
    fail({}, "invalid pointer: calling the address {:#x}, where there is no function", address);
  if (const sim::Routine* routine = image.routineOf(function)) {
    callRoutine(step, *routine);
    return &step + 1;
  }
  if (!module[function].body)
    throw Unsupported{fmt::format("undefined symbol '{}'", module.nameOf(function))};
  const Code& callee = codeOf(function);
  if (site.matched != function) checkCall(site, callee);
  site.matched = function;

  // The copies are made while the caller is the innermost frame, so that any error is reported
  // there.
  const Address callersStack = thread->stack;
  passed_.clear();
  for (const Slot slot : site.arguments) passed_.push_back((*this)[slot]);
  for (const auto& [slot, declaration] : callee.copiedParameters) {
    const uint64_t size = callee.prototype.parameters[slot].bytes;
    const Pointer copy = push(size, 1, declaration);
    memory.copy(copy, defined(site.arguments[slot], "this address").pointer(), size);
    passed_[slot] = Value::of(copy);
  }
  const Pointer unnamed = pushUnnamed(site);
  pushFrame(callee);
  frame().callersStack = callersStack;
  frame().unnamed = unnamed;
  std::copy_n(passed_.begin(), callee.prototype.parameters.size(), frame().slots);
  return callee.steps.data();
}

// The results are in the slots from `a` on, and `immediate` counts them.
const Step* Machine::leave(const Step& step) {
  const Value* results = &(*this)[step.a];
  popFrame(step.loc);
  const CallSite& site = *current->call;
  const size_t count = std::min<size_t>(step.immediate, site.prototype.results.size());
  if (count == 1 && site.isResultUsed && followsC() && results->undefined != 0) {
    const Object& origin = objects[results->object];
    if (origin.kind == Object::NoResult)
      fail({{origin.declaration->loc, "it ended here, without a 'return' that gives a value"}},
           "missing return value: the result of {} is used, but it did not return one",
           origin.declaration->what);
    if (site.isCallback) {
      current = &step;
      failUndefined(objects, results->object, "the value that is returned");
    }
  }
  std::copy_n(results, count, &(*this)[current->result]);
  return current + 1;
}

// A callback gets a frame of its own, whose code only makes the call. Its slots hold the result,
// the callee and the arguments.
const Code& Machine::callbackCode(std::span<const sim::Scalar> arguments, bool isResultUsed) {
  uint64_t key = isResultUsed ? 2 : 1;
  for (const sim::Scalar& argument : arguments) key = key << 2 | argument.type.kind;
  Code& code = callbacks_[key];
  if (!code.steps.empty()) return code;
  CallSite& site =
      code.calls.emplace_back(CallSite{.isResultUsed = isResultUsed, .isCallback = true});
  code.slotCount = 2;
  for (const sim::Scalar& argument : arguments) {
    site.arguments.push_back(code.slotCount++);
    site.types.push_back({argument.type.kind, argument.type.kind == ScalarType::Pointer
                                                  ? memory.wordBytes
                                                  : argument.type.bytes});
  }
  site.prototype = {site.types, {{ScalarType::Integer, sizeof(int)}}};
  code.steps = {{.execute = steps::call, .result = 0, .a = 1, .call = &site},
                {.execute = [](Machine&, const Step*) -> const Step* { return nullptr; }}};
  return code;
}

sim::Scalar Machine::callBack(Pointer function, std::span<const sim::Scalar> arguments,
                              bool isResultUsed) {
  if (thread->callbacks == kDeepestCallback) failStackOverflow(0);
  pushFrame(callbackCode(arguments, isResultUsed));
  ++thread->callbacks;
  Value* slot = frame().slots;
  *slot++ = Value::of(0);
  *slot++ = Value::of(function);
  for (const sim::Scalar& argument : arguments) *slot++ = Value::of(argument.pointer());
  run(frame().code->steps.data());
  const Value result = (*this)[0];
  if (isResultUsed) defined(0, "the value that is returned");
  --thread->callbacks;
  popFrame({});
  return result.undefined == 0 ? result.pointer() : Pointer();
}

// Runs until the innermost frame, which is a callback's, has made its call.
void Machine::run(const Step* step) {
  const size_t depth = thread->frames.size();
  const unsigned callbacks = thread->callbacks;
  while (step) {
    try {
      while (step) step = (current = step)->execute(*this, step);
    } catch (const Unwind& unwind) {
      if (thread->frames.size() < depth) throw;
      thread->callbacks = callbacks;
      step = unwind.next;
    }
  }
}

void Machine::setJump(Pointer buffer) {
  memory.store(buffer, JumpBuffer{static_cast<uint32_t>(thread->frames.size()), frame().serial,
                                  static_cast<uint32_t>(current - frame().code->steps.data()),
                                  static_cast<uint32_t>(thread->stack - memory.origin)});
}

void Machine::longJump(Pointer buffer, int value) {
  const auto saved = memory.load<JumpBuffer>(buffer);
  const Frame* target =
      saved.depth - 1 < thread->frames.size() ? &thread->frames[saved.depth - 1] : nullptr;
  const Address stack = memory.origin + saved.stack;
  if (!target || target->serial != saved.serial || saved.step >= target->code->steps.size() ||
      target->code->steps[saved.step].op != ir::Op::Call || stack > target->callersStack ||
      stack < thread->stack)
    fail({}, "the function that called setjmp has returned");
  const SourceLoc loc = current->loc;
  while (thread->frames.size() > saved.depth) popFrame(loc);
  popTo(stack, Object::LeftBlock, loc);
  frame().routine = nullptr;
  const Step& step = frame().code->steps[saved.step];
  (*this)[step.result] = Value::of(static_cast<uint32_t>(value));
  throw Unwind{&step + 1};
}

}  // namespace dagcc::interpreter
