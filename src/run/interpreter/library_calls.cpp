// Calls of the C library. A routine asks for its arguments one by one, and each is checked against
// what the routine takes it to be.
#include <algorithm>

#include "run/interpreter/machine.h"

namespace dagcc::interpreter {

void Machine::callRoutine(const Step& step, const sim::Routine& routine) {
  frame().routine = &routine;
  const sim::Result result = routine.call(*process);
  const std::vector<ScalarType>& wanted = step.call->prototype.results;
  const ScalarType given = result.first.type;
  const bool isReal = given.kind == ScalarType::Real;
  if (step.call->isResultUsed && !wanted.empty() &&
      (isReal ? wanted[0] != given : wanted[0].kind == ScalarType::Real))
    fail({}, "call through the wrong type: it is called as if it returned {}",
         typeName(wanted[0], memory.wordBytes));
  frame().routine = nullptr;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const uint64_t bits = i == 0 ? result.first.bits : result.second.value_or(0);
    (*this)[step.result + i] = Value::of(truncateTo(bits, 8 * wanted[i].bytes));
  }
  // A routine that finds a place in host memory does not know its provenance.
  if (wanted.size() == 1 && wanted[0].kind == ScalarType::Pointer)
    (*this)[step.result].object = objects.of(result.first.pointer());
}

// `scanf("%f", &x)` with a double stays within bounds, so only the variable's type shows the
// mistake.
void Machine::checkTarget(const Value& pointer, const sim::Expectation& expected) const {
  const Object& object = objects[pointer.object];
  if (expected.target.kind == ScalarType::None || !object.declaration) return;
  const ScalarType declared = object.declaration->scalar;
  const bool isRawStorage = declared.bytes == 1 && object.declaration->elementBytes != 0;
  if (declared.kind == ScalarType::None || declared == expected.target || isRawStorage ||
      !followsC())
    return;
  fail(historyOf(objects, pointer.object), "wrong argument type: '{}' stores {}, but {} holds {}",
       expected.conversion, typeName(expected.target, memory.wordBytes),
       describe(objects, pointer.object), typeName(declared, memory.wordBytes));
}

sim::Scalar Machine::argument(sim::ArgumentList list, unsigned index,
                              const sim::Expectation& expected) {
  const CallSite& site = *current->call;
  const size_t position = size_t{list.first} + index;
  const std::vector<Leaf>* saved =
      list.saved == 0 ? nullptr : &objects[list.saved.provenance].declaration->arguments;
  const auto name = [&] {
    return expected.conversion.empty() ? fmt::format("argument {}", position + 1)
                                       : fmt::format("the argument for '{}'", expected.conversion);
  };
  if (position >= (saved ? saved->size() : site.arguments.size()))
    fail({}, "too few arguments: {} is missing", name());

  const ScalarType type = saved ? (*saved)[position].type : site.types[position];
  // A prototype has converted a named argument to the program's own idea of its type.
  const ScalarType wanted = expected.type;
  const bool isRight =
      wanted.kind == ScalarType::Real ? type == wanted
      : expected.conversion.empty()
          ? type.kind == ScalarType::Integer || type.kind == ScalarType::Pointer
          : type.kind == wanted.kind && (type == wanted || type.kind == ScalarType::Pointer);
  if (!isRight)
    fail({}, "wrong argument type: {} must be {}, but is {}{}", name(),
         typeName(wanted, memory.wordBytes), typeName(type, memory.wordBytes),
         expected.target.kind != ScalarType::None ? "; is an '&' missing?" : "");

  const Value value = saved ? memory.read(list.saved.address + (*saved)[position].offset,
                                          type.bytes, list.saved.provenance)
                            : (*this)[site.arguments[position]];
  if (value.undefined != 0) failUndefined(objects, value.object, name());
  checkTarget(value, expected);
  return {type, value.bits, value.object};
}

sim::ArgumentList Machine::variadicArguments(unsigned slot) {
  constexpr sim::Expectation kAnyWord{{ScalarType::Integer}};
  Pointer next = argument({}, slot, kAnyWord).pointer();
  if (module.target.vaList == ir::VaListStyle::BaseAndOffset) {
    // The rest of its word is padding.
    const Value offset = (*this)[current->call->arguments.at(slot + 1)];
    if (static_cast<uint32_t>(offset.undefined) != 0)
      failUndefined(objects, offset.object, "the va_list");
    next += static_cast<uint32_t>(offset.bits);
  }
  const ObjectId id = objects.of(next);
  const Object& area = objects[id];
  if (area.kind != Object::Automatic || area.ending != Object::Alive)
    fail({}, "the va_list is not one from a va_start whose function is still running");
  const std::vector<Leaf>& leaves = area.declaration->arguments;
  const auto first = std::ranges::lower_bound(leaves, next.address - area.start, {}, &Leaf::offset);
  return {{area.start, id}, static_cast<unsigned>(first - leaves.begin())};
}

}  // namespace dagcc::interpreter
