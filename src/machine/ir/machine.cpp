#include "machine/ir/machine.h"

#include <algorithm>

#include "support/fault.h"

namespace dagcc::machine {

std::string_view describe(OperandSpec::Kind kind) {
  constexpr std::string_view kNames[] = {"a register",   "a register",
                                         "a register",   "a register",
                                         "a register",   "a register or an immediate",
                                         "an immediate", "an immediate or a symbol",
                                         "a condition",  "a shift",
                                         "a lane",       "an element type",
                                         "a symbol",     "a block"};
  static_assert(std::size(kNames) == OperandSpec::Block + 1);
  return kNames[kind];
}

const OperandModifier& AsmSyntax::modifier(std::string_view name) const {
  const auto found = std::ranges::find(modifiers, name, &OperandModifier::name);
  if (found == modifiers.end()) fault("no operand modifier '{}'", name);
  return *found;
}

void Machine::addTupleClass(std::string_view name, ClassId elements, unsigned size) {
  const std::vector<Reg>& members = classes[elements].order;
  RegisterClass cls{.name = name, .tupleSize = size};
  for (size_t first = 0; first + size <= members.size(); ++first) {
    if (members[first + size - 1] != members[first] + (size - 1)) continue;
    PhysicalRegister tuple{.cls = static_cast<ClassId>(classes.size())};
    for (const Reg element : std::span(members).subspan(first, size)) {
      tuple.units |= unitsOf(element);
      tuple.elements.push_back(element);
    }
    cls.order.push_back({static_cast<uint32_t>(registers.size())});
    registers.push_back(std::move(tuple));
  }
  classes.push_back(std::move(cls));
}

}  // namespace dagcc::machine
